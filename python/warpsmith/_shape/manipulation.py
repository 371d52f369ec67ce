"""Views and rearrangements of one array."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .. import _core
from .._base.checks import axis_index, checked, order_letter
from .._base.host import check_cast

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array, Operand, Order, Shape

__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_arrays", "broadcast_shapes",
    "broadcast_to", "copyto", "diagonal", "expand_dims", "fill_diagonal", "flip", "fliplr",
    "flipud", "matrix_transpose", "may_share_memory", "moveaxis", "ndim", "pad", "permute_dims",
    "ravel", "reshape", "roll", "rot90", "shape", "shares_memory", "size", "squeeze", "swapaxes",
    "tile", "transpose",
]  # fmt: skip

_PAD_MODES = ("constant", "edge", "wrap", "reflect", "symmetric")


def shape(x: Array, /) -> tuple[int, ...]:
    """The extent of each axis."""
    return checked(x).shape


def ndim(x: Array, /) -> int:
    """The number of axes."""
    return checked(x).ndim


def size(x: Array, /, axis: int | None = None) -> int:
    """The number of elements, in all or along an axis."""
    return checked(x).size if axis is None else checked(x).shape[axis_index(axis, x.ndim)]


def shares_memory(a: Array, b: Array, /) -> bool:
    """Whether two arrays have bytes in common. True where that is too hard to tell."""
    return _core.overlaps(a, b)


may_share_memory = shares_memory


def reshape(x: Array, /, shape: Shape, order: Order = None, *, copy: bool | None = None) -> Array:
    """Another shape: a view if possible, else a copy."""
    return checked(x).reshape(shape, order=order, copy=copy)


def _flat(x: Array, order: Any, copy: bool) -> Array:
    order = order_letter(x, order)
    if order == "K":
        x, order = x.transpose(sorted(range(x.ndim), key=lambda a: -abs(x.strides[a]))), "C"
    is_packed = x.flags.f_contiguous if order == "F" else x.flags.c_contiguous
    return x.reshape(-1, order=order, copy=copy or not is_packed)


def ravel(x: Array, /, order: Order = None) -> Array:
    """The elements along one contiguous axis: a view if possible, else a copy."""
    return _flat(checked(x), order, False)


def flatten(x: Array, /, order: Order = None) -> Array:
    """A copy of the elements along one axis."""
    return _flat(x, order, True)


def permute_dims(x: Array, /, axes: Shape | None = None) -> Array:
    """A view with the axes permuted, or by default reversed."""
    return checked(x).transpose(axes)


transpose = permute_dims


def matrix_transpose(x: Array, /) -> Array:
    """A view with the last two axes swapped."""
    return checked(x).mT


def moveaxis(x: Array, /, source: Shape, destination: Shape) -> Array:
    """A view with some axes in new places, and the others in their old order."""
    return _core.move_axes(x, source, destination)


def swapaxes(x: Array, /, axis1: int, axis2: int) -> Array:
    """A view with two axes swapped."""
    axes = list(range(checked(x).ndim))
    first, second = axis_index(axis1, x.ndim), axis_index(axis2, x.ndim)
    axes[first], axes[second] = second, first
    return x.transpose(axes)


def expand_dims(x: Array, /, axis: Shape = 0) -> Array:
    """A view with new axes of extent 1, at these positions of the result."""
    return _core.expand_dims(x, axis)


def squeeze(x: Array, /, axis: Shape | None = None) -> Array:
    """A view without these axes of extent 1, or by default without all such."""
    return _core.squeeze(x, axis)


def _at_least(arrays: tuple[Array, ...], *new_axes: Shape) -> Any:
    """new_axes has an item for each rank that is too low."""
    views = [expand_dims(x, new_axes[x.ndim]) if ndim(x) < len(new_axes) else x for x in arrays]
    return views[0] if len(views) == 1 else tuple(views)


def atleast_1d(*arrays: Array) -> Any:
    """Each array with at least one axis."""
    return _at_least(arrays, 0)


def atleast_2d(*arrays: Array) -> Any:
    """Each array with at least two axes. A vector becomes a row."""
    return _at_least(arrays, (0, 1), 0)


def atleast_3d(*arrays: Array) -> Any:
    """Each array with at least three axes. A matrix gains a last one."""
    return _at_least(arrays, (0, 1, 2), (0, 2), 2)


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """The shape that shapes broadcast to."""
    return _core.broadcast_shapes(*shapes)


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    """A read-only view that repeats x to fill the shape."""
    return _core.broadcast_to(checked(x), shape)


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    """The arrays with one shape. Those that had another become read-only views."""
    common = broadcast_shapes(*map(shape, arrays))
    return tuple(x if x.shape == common else broadcast_to(x, common) for x in arrays)


def flip(x: Array, /, axis: Shape | None = None) -> Array:
    """A view with the elements reversed along these axes, or by default along all."""
    return _core.flip(x, axis)


def flipud(x: Array, /) -> Array:
    """flip along the first axis."""
    return flip(x, 0)


def fliplr(x: Array, /) -> Array:
    """flip along the second axis."""
    return flip(x, 1)


def rot90(x: Array, /, k: int = 1, axes: tuple[int, int] = (0, 1)) -> Array:
    """A view turned by k right angles, from the first of the axes towards the second."""
    first, second = axes
    upside_down = flip(x, axes)
    if k % 2:
        return swapaxes(flip(x, second if k % 4 == 1 else first), first, second)
    return upside_down if k % 4 else x[...]


def diagonal(x: Array, /, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view in which two axes give way to a last one, along their diagonal."""
    view = _core.diagonal(x, offset, axis1, axis2)
    return broadcast_to(view, view.shape)


def fill_diagonal(x: Array, /, val: Operand) -> None:
    """Set a matrix's main diagonal, in place."""
    if ndim(x) != 2:
        raise ValueError(f"fill_diagonal needs a matrix, not an array of shape {x.shape}")
    _core.diagonal(x, 0, 0, 1)[...] = val


def roll(x: Array, /, shift: Shape, axis: Shape | None = None) -> Array:
    """Shift the elements along axes, or by default in row-major order, round from end to start."""
    return _core.roll(x, shift, axis)


def tile(x: Array, /, reps: Shape) -> Array:
    """Repeat the whole array along each axis."""
    return _core.tile(x, reps)


def pad(
    x: Array,
    /,
    pad_width: ArrayLike,
    mode: Literal["constant", "edge", "wrap", "reflect", "symmetric"] = "constant",
    *,
    constant_values: ArrayLike = 0,
) -> Array:
    """Add elements before and after each axis. Widths and constants broadcast to (ndim, 2)."""
    if mode not in _PAD_MODES:
        raise ValueError(f"mode must be one of {', '.join(_PAD_MODES)}, not {mode!r}")
    sides = (np.broadcast_to(each, (ndim(x), 2)).flat for each in (pad_width, constant_values))
    return _core.pad(x, _PAD_MODES.index(mode), tuple(zip(*sides, strict=True)))


def copyto(dst: Array, src: Operand, casting: Any = "same_kind", where: Operand = True) -> None:
    """dst[...] = src, where the mask is true."""
    given = getattr(src, "dtype", None) or _core.result_type(dst, src)
    check_cast(given, checked(dst).dtype, casting)
    if where is True:
        dst.fill(src)
    else:
        _core.where(where, _core.cast(src, dst), dst, out=dst)
