"""Views and rearrangements of one array."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index, axis_indices, checked, order_letter
from .._base.host import check_cast, is_for_devices
from .._base.operands import as_array, as_arrays, first_array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array, Order, Shape

__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_arrays", "broadcast_shapes",
    "broadcast_to", "copyto", "diagonal", "expand_dims", "fill_diagonal", "flip", "fliplr",
    "flipud", "matrix_transpose", "may_share_memory", "moveaxis", "ndim", "permute_dims",
    "ravel", "reshape", "roll", "rot90", "shape", "shares_memory", "size", "squeeze", "swapaxes",
    "tile", "transpose",
]  # fmt: skip


def shape(a: ArrayLike) -> tuple[int, ...]:
    """The extent of each axis."""
    return as_array(a).shape if isinstance(a, _core.Array | list | tuple) else np.shape(a)


def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return len(shape(a))


def size(a: ArrayLike, axis: Shape | None = None) -> int:
    """The number of elements of `a`, in all or along `axis`."""
    extents = shape(a)
    return math.prod(extents[own] for own in axis_indices(axis, len(extents)))


def shares_memory(a: object, b: object, /, max_work: int | None = None) -> bool:
    """Whether two arrays have bytes in common. True where that is too hard to tell.

    `max_work` has no effect.
    """
    return isinstance(a, _core.Array) and isinstance(b, _core.Array) and _core.overlaps(a, b)


may_share_memory = shares_memory


def reshape(
    x: ArrayLike, /, shape: Shape, order: Order = None, *, copy: bool | None = None
) -> Array:
    """Another shape: a view if possible, else a copy.

    One length may be -1. `order` is the order in which elements are read and placed. `copy=True`
    always copies, and `copy=False` raises ValueError if a copy is needed.
    """
    return as_array(x).reshape(shape, order=order, copy=copy)


def _flat(x: Array, order: Any, copy: bool) -> Array:
    order = order_letter(x, order)
    if order == "K":
        x, order = x.transpose(sorted(range(x.ndim), key=lambda a: -abs(x.strides[a]))), "C"
    is_packed = x.flags.f_contiguous if order == "F" else x.flags.c_contiguous
    return x.reshape(-1, order=order, copy=copy or not is_packed)


def ravel(a: ArrayLike, order: Order = None) -> Array:
    """The elements along one contiguous axis: a view if possible, else a copy.

    `order` is the order in which the elements are read: "C" (the default), "F", "A" or "K".
    """
    return _flat(as_array(a), order, False)


def flatten(x: Array, /, order: Order = None) -> Array:
    """A copy of the elements along one axis.

    `order` is the order in which the elements are read: "C" (the default), "F", "A" or "K".
    """
    return _flat(x, order, True)


def permute_dims(a: ArrayLike, axes: Shape | None = None) -> Array:
    """A view with the axes permuted, or by default reversed."""
    return as_array(a).transpose(axes)


transpose = permute_dims


def matrix_transpose(x: ArrayLike, /) -> Array:
    """A view with the last two axes swapped."""
    return as_array(x).mT


def moveaxis(a: ArrayLike, source: Shape, destination: Shape) -> Array:
    """A view with some axes in new places, and the others in their old order."""
    return _core.move_axes(as_array(a), source, destination)


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Array:
    """A view with two axes swapped."""
    x = as_array(a)
    axes = list(range(x.ndim))
    first, second = axis_index(axis1, x.ndim), axis_index(axis2, x.ndim)
    axes[first], axes[second] = second, first
    return x.transpose(axes)


def expand_dims(a: ArrayLike, axis: Shape = 0) -> Array:
    """A view with a new axis of length 1 at each position of the result that `axis` names."""
    return _core.expand_dims(as_array(a), axis)


def squeeze(a: ArrayLike, axis: Shape | None = None) -> Array:
    """A view without the axes of length 1 that `axis` names, or by default without all of them."""
    return _core.squeeze(as_array(a), axis)


def _at_least(arrays: tuple[ArrayLike, ...], *new_axes: Shape) -> Any:
    """new_axes has an item for each rank that is too low."""
    views = [
        expand_dims(x, new_axes[x.ndim]) if x.ndim < len(new_axes) else x
        for x in as_arrays(*arrays)
    ]
    return views[0] if len(views) == 1 else tuple(views)


def atleast_1d(*arrays: ArrayLike) -> Any:
    """Each array with at least one axis."""
    return _at_least(arrays, 0)


def atleast_2d(*arrays: ArrayLike) -> Any:
    """Each array with at least two axes. A vector becomes a row."""
    return _at_least(arrays, (0, 1), 0)


def atleast_3d(*arrays: ArrayLike) -> Any:
    """Each array with at least three axes. A matrix gains a last one."""
    return _at_least(arrays, (0, 1, 2), (0, 2), 2)


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """The shape that shapes broadcast to."""
    return _core.broadcast_shapes(*shapes)


def broadcast_to(array: ArrayLike, shape: Shape, subok: bool = False) -> Array:
    """A read-only view that repeats `array` to fill the shape.

    `subok` has no effect.
    """
    return _core.broadcast_to(as_array(array), shape)


def _as_array_or_objects(x: Any, like: Array | None) -> Any:
    try:
        return as_array(x, like)
    except TypeError:
        if like is None or is_for_devices(host := np.asarray(x)):
            raise
        return host


def broadcast_arrays(*arrays: ArrayLike, subok: bool = False) -> tuple[Array, ...]:
    """The arrays with one shape. Those that had another become read-only views.

    Text and objects such as None, which no device holds, become views on the host.

    `subok` has no effect.
    """
    like = first_array(arrays)
    given: list[Any] = [_as_array_or_objects(x, like) for x in arrays]
    common = broadcast_shapes(*(x.shape for x in given))
    for i, x in enumerate(given):
        if x.shape != common:
            given[i] = (
                np.broadcast_to(x, common) if isinstance(x, np.ndarray) else broadcast_to(x, common)
            )
    return tuple(given)


def flip(m: ArrayLike, axis: Shape | None = None) -> Array:
    """A view with the elements reversed along `axis`: one axis, a tuple, or by default all."""
    return _core.flip(as_array(m), axis)


def flipud(m: ArrayLike) -> Array:
    """flip along the first axis."""
    return flip(m, 0)


def fliplr(m: ArrayLike) -> Array:
    """flip along the second axis."""
    return flip(m, 1)


def rot90(m: ArrayLike, k: int = 1, axes: tuple[int, int] = (0, 1)) -> Array:
    """A view turned by k right angles, from the first of the axes towards the second."""
    m, (first, second) = as_array(m), axes
    upside_down = flip(m, axes)
    if k % 2:
        return swapaxes(flip(m, second if k % 4 == 1 else first), first, second)
    return upside_down if k % 4 else m[...]


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view of the diagonal of `axis1` and `axis2`, which becomes the last axis.

    `offset` chooses a diagonal above the main one, or if negative, below it.
    """
    view = _core.diagonal(as_array(a), offset, axis1, axis2)
    return broadcast_to(view, view.shape)


def fill_diagonal(a: Array, val: ArrayLike, wrap: bool = False) -> None:
    """Set the main diagonal in place. With `wrap`, it starts again below a tall matrix's square."""
    if checked(a).ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise ValueError(f"fill_diagonal needs a matrix or equal axes, not shape {a.shape}")
    if wrap and a.ndim == 2 and a.shape[0] > a.shape[1] + 1:
        a.flat[:: a.shape[1] + 1] = val
        return
    while a.ndim > 1:
        a = _core.diagonal(a, 0, 0, 1)
    if ndim(val):
        a.flat[:] = val
    else:
        a[...] = val


def roll(a: ArrayLike, shift: Shape, axis: Shape | None = None) -> Array:
    """Move the elements `shift` places along `axis`. Those that pass the end come back at the
    start.

    Both may be tuples. By default, it shifts all elements in row-major order.
    """
    return _core.roll(as_array(a), shift, axis)


def tile(A: ArrayLike, reps: Shape) -> Array:
    """Repeat the whole array along each axis."""
    return _core.tile(as_array(A), reps)


def copyto(dst: Array, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    """dst[...] = src, where the mask is true.

    `src` is broadcast to `dst`, which is on a device. `where` is the mask, and `casting` names the
    conversions that are allowed.
    """
    src = (
        src if isinstance(src, int | float | complex | np.generic) else as_array(src, checked(dst))
    )
    given = getattr(src, "dtype", None) or _core.result_type(dst, src)
    check_cast(given, checked(dst).dtype, casting)
    if where is True:
        dst.fill(src)
    else:
        _core.where(where, _core.cast(src, dst), dst, out=dst)
