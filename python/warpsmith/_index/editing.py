"""Picking, placing, inserting and deleting elements."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index, axis_indices, checked, order_letter, stored
from .._base.operands import as_array, as_arrays, first_array
from .._basics.creation import arange, as_operands, asarray, empty, ones, zeros
from .._shape.joining import concat, stack
from .._shape.manipulation import broadcast_arrays, moveaxis
from .positions import as_positions, bounded, check_bounds

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array, Shape

__all__ = [
    "choose",
    "compress",
    "delete",
    "extract",
    "insert",
    "place",
    "put",
    "putmask",
    "resize",
    "trim_zeros",
]


def _cycled(values: Array, count: int) -> Array:
    """The first `count` of the elements, which start again as often as needed."""
    flat = values.reshape(-1)
    if flat.size == 1:
        return _core.broadcast_to(flat, count)
    return (flat if flat.size >= count else _core.tile(flat, -(-count // flat.size)))[:count]


def _values_for(x: Array, values: Any) -> Array:
    if isinstance(values, _core.Array):
        return values.astype(checked(x).dtype, copy=False)
    return asarray(values, checked(x).dtype, device=x.device)


def put(a: Array, ind: ArrayLike, v: ArrayLike, mode: Any = "raise") -> None:
    """Assign to row-major positions. Too few values are repeated.

    `ind` holds the positions in `a`, and `v` the values. `mode` says what a position out of range
    does, as for take.
    """
    values, positions = _values_for(a, v), as_positions(ind, a).reshape(-1)
    if values.size:
        _core.put_along_axis(a, positions, _cycled(values, positions.size), None, mode=mode)


def _mask_for(x: Array, mask: ArrayLike) -> Array:
    mask = as_array(mask, x)
    if mask.size != x.size:
        raise ValueError(f"a mask of shape {mask.shape} does not fit shape {x.shape}")
    return mask.astype(bool, copy=False).reshape(x.shape)


def putmask(a: Array, /, mask: ArrayLike, values: ArrayLike) -> None:
    """Where the mask holds, assign the value at the same row-major position. Values repeat."""
    values, mask = _values_for(a, values), _mask_for(a, mask)
    if values.size:
        _core.where(mask, _cycled(values, a.size).reshape(a.shape), a, out=a)


def place(arr: Array, mask: ArrayLike, vals: ArrayLike) -> None:
    """Assign the values in turn to the elements where the mask holds. Values repeat."""
    vals, mask = _values_for(arr, vals), _mask_for(arr, mask)
    if vals.size:
        turns = mask.cumsum().reshape(arr.shape) - 1
        _core.where(mask, vals.take(turns, mode="wrap"), arr, out=arr)
    elif mask.any():
        raise ValueError("there are no values to place")


def compress(
    condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: Array | None = None
) -> Array:
    """The slices along an axis for which the condition holds.

    `condition` is a vector of bools. By default, `axis` means all elements in row-major order.
    `out` receives the result. It waits for the device to learn the result's size.
    """
    condition, a = as_arrays(condition, a)
    if condition.ndim != 1:
        raise ValueError(f"the condition must be a vector, not of shape {condition.shape}")
    return a.take(_core.flatnonzero(condition), axis, out)


def compress_method(
    self: Array, /, condition: ArrayLike, axis: int | None = None, out: Array | None = None
) -> Array:
    return compress(condition, self, axis, out)


def extract(condition: ArrayLike, arr: ArrayLike) -> Array:
    """The elements for which the condition holds, both in row-major order."""
    condition, arr = as_arrays(condition, arr)
    return compress(condition.reshape(-1), arr)


def choose(a: ArrayLike, choices: Any, out: Array | None = None, mode: str = "raise") -> Array:
    """For each element of a, that of the choice which it numbers.

    `mode` says what a number out of range does, as for take. `out` receives the result.
    """
    if not len(choices):
        raise ValueError("there is nothing to choose from")
    is_stacked = isinstance(choices, _core.Array | np.ndarray)
    numbers = as_positions(a, first_array([choices] if is_stacked else choices))
    numbers = bounded(numbers, len(choices), mode)
    if not is_stacked:
        _, *given = as_operands(numbers, *choices)
        dtype = _core.result_type(*given)
        choices = stack(
            broadcast_arrays(*(asarray(x, dtype, device=numbers.device) for x in given))
        )
    table = moveaxis(as_array(choices, numbers), 0, -1)
    shape = _core.broadcast_shapes(numbers.shape, table.shape[:-1])
    table, numbers = (
        _core.broadcast_to(table, (*shape, len(choices))),
        _core.broadcast_to(numbers, shape),
    )
    return stored(_core.take_along_axis(table, numbers[..., None], mode="clip")[..., 0], out)


def _along(arr: ArrayLike, axis: int | None, other: object) -> tuple[Array, int]:
    x = as_array(arr, first_array([other]))
    return (x.reshape(-1), 0) if axis is None else (x, axis_index(axis, x.ndim))


def _position(given: Any, extent: int, limit: int) -> int:
    position = int(given)
    if not -extent <= position < limit:
        raise IndexError(f"index {position} is out of bounds for size {extent}")
    return position + extent if position < 0 else position


def delete(arr: ArrayLike, obj: Any, axis: int | None = None) -> Array:
    """A copy without some slices along an axis, given by positions, a slice or a mask."""
    x, axis = _along(arr, axis, obj)
    extent, before = x.shape[axis], (slice(None),) * axis
    if type(obj) is int or isinstance(obj, np.integer):
        at = _position(obj, extent, extent)
        return concat((x[(*before, slice(at))], x[(*before, slice(at + 1, None))]), axis)
    stays = ones(extent, bool, device=x.device)
    if not isinstance(obj, slice):
        obj = as_array(obj, x)
        if obj.dtype == bool and obj.shape != (extent,):
            raise ValueError(f"a mask of shape {obj.shape} does not fit an axis of {extent}")
    stays[obj if isinstance(obj, slice) or obj.size else slice(0)] = False
    return compress(stays, x, axis)


def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> Array:
    """A copy with values before some positions along an axis."""
    x, axis = _along(arr, axis, obj)
    extent, before, values = x.shape[axis], (slice(None),) * axis, _values_for(x, values)
    given = (
        arange(*obj.indices(extent), device=x.device)
        if isinstance(obj, slice)
        else as_array(obj, x)
    )
    if given.ndim > 1:
        raise ValueError(f"insert needs a position or a vector of them, not shape {given.shape}")
    given = (
        _core.flatnonzero(given)
        if given.dtype == bool
        else as_positions(given)
        if given.size
        else given
    )
    if given.size == 1:
        at = _position(
            given.item() if isinstance(obj, slice) or given.ndim else obj, extent, extent + 1
        )
        values = values[(None,) * (x.ndim - values.ndim) + (...,)]
        values = values if given.ndim else moveaxis(values, 0, axis)
        block = empty(
            (*x.shape[:axis], values.shape[axis], *x.shape[axis + 1 :]), x.dtype, device=x.device
        )
        block[...] = values
        return concat((x[(*before, slice(at))], block, x[(*before, slice(at, None))]), axis)
    check_bounds(given, -extent, extent + 1)
    places = given.astype(np.int64)
    places = _core.where(places < 0, places + extent, places)
    places += places.argsort().argsort()
    is_old = ones(extent + places.size, bool, device=x.device)
    is_old[places] = False
    result = empty((*x.shape[:axis], is_old.size, *x.shape[axis + 1 :]), x.dtype, device=x.device)
    result[(*before, places)] = values
    result[(*before, is_old)] = x
    return result


def resize(a: ArrayLike, new_shape: Any) -> Array:
    """A copy of another shape, in which the elements start again as often as needed."""
    x, shape = as_array(a), _core.broadcast_shapes(new_shape)
    if not x.size:
        return zeros(shape, x.dtype, device=x.device)
    return _cycled(x, math.prod(shape)).reshape(shape, copy=True)


def resized(x: Array, shape: Any, is_held: bool) -> Array:
    """What x.resize(shape) turns x into."""
    if not x.flags.forc or _core.is_value(x):
        raise ValueError("resize in place needs a contiguous array; use the function resize")
    shape = x.shape if shape is None else _core.broadcast_shapes(shape)
    order: Any = order_letter(x, "A")
    if math.prod(shape) == x.size:
        return x.reshape(shape, order=order)
    if x.base is not None or is_held or not x.flags.writeable:
        raise ValueError(
            "cannot resize an array that is read-only, is a view, or has views or other names; "
            "use the function resize, or give refcheck=False"
        )
    flat = zeros(math.prod(shape), x.dtype, device=x.device)
    flat[: x.size] = x.ravel(order)[: flat.size]
    return flat.reshape(shape, order=order)


def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Shape | None = None) -> Array:
    """A view without the slices of zeros at the front or back or both. It waits for the device.

    `trim` has "f" for the front and "b" for the back. `axis` chooses the axes, by default all.
    """
    x, sides = as_array(filt), trim.lower()
    if sides not in ("f", "b", "fb", "bf"):
        raise ValueError(f"trim must be 'f', 'b' or 'fb', not {trim!r}")
    index = [slice(None)] * x.ndim
    for own in axis_indices(axis, x.ndim):
        used = _core.flatnonzero(x.any(tuple(a for a in range(x.ndim) if a != own)))
        first, last = stack((used[0], used[-1] + 1)).tolist() if used.size else (x.shape[own], 0)
        index[own] = slice(first if "f" in sides else None, last if "b" in sides else None)
    return x[(*index, ...)]
