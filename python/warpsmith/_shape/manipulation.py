"""Views and rearrangements of one array."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index, axis_indices, checked, order_letter
from .._base.host import check_cast
from .._base.operands import as_array, as_arrays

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


def shape(x: ArrayLike, /) -> tuple[int, ...]:
    """The extent of each axis."""
    return as_array(x).shape if isinstance(x, _core.Array | list | tuple) else np.shape(x)


def ndim(x: ArrayLike, /) -> int:
    """The number of axes."""
    return len(shape(x))


def size(x: ArrayLike, /, axis: Shape | None = None) -> int:
    """The number of elements, in all or along some axes."""
    extents = shape(x)
    return math.prod(extents[a] for a in axis_indices(axis, len(extents)))


def shares_memory(a: object, b: object, /, max_work: int | None = None) -> bool:
    """Whether two arrays have bytes in common. True where that is too hard to tell."""
    return isinstance(a, _core.Array) and isinstance(b, _core.Array) and _core.overlaps(a, b)


may_share_memory = shares_memory


def reshape(
    x: ArrayLike, /, shape: Shape, order: Order = None, *, copy: bool | None = None
) -> Array:
    """Another shape: a view if possible, else a copy."""
    return as_array(x).reshape(shape, order=order, copy=copy)


def _flat(x: Array, order: Any, copy: bool) -> Array:
    order = order_letter(x, order)
    if order == "K":
        x, order = x.transpose(sorted(range(x.ndim), key=lambda a: -abs(x.strides[a]))), "C"
    is_packed = x.flags.f_contiguous if order == "F" else x.flags.c_contiguous
    return x.reshape(-1, order=order, copy=copy or not is_packed)


def ravel(x: ArrayLike, /, order: Order = None) -> Array:
    """The elements along one contiguous axis: a view if possible, else a copy."""
    return _flat(as_array(x), order, False)


def flatten(x: Array, /, order: Order = None) -> Array:
    """A copy of the elements along one axis."""
    return _flat(x, order, True)


def permute_dims(x: ArrayLike, /, axes: Shape | None = None) -> Array:
    """A view with the axes permuted, or by default reversed."""
    return as_array(x).transpose(axes)


transpose = permute_dims


def matrix_transpose(x: ArrayLike, /) -> Array:
    """A view with the last two axes swapped."""
    return as_array(x).mT


def moveaxis(x: ArrayLike, /, source: Shape, destination: Shape) -> Array:
    """A view with some axes in new places, and the others in their old order."""
    return _core.move_axes(as_array(x), source, destination)


def swapaxes(x: ArrayLike, /, axis1: int, axis2: int) -> Array:
    """A view with two axes swapped."""
    x = as_array(x)
    axes = list(range(x.ndim))
    first, second = axis_index(axis1, x.ndim), axis_index(axis2, x.ndim)
    axes[first], axes[second] = second, first
    return x.transpose(axes)


def expand_dims(x: ArrayLike, /, axis: Shape = 0) -> Array:
    """A view with new axes of extent 1, at these positions of the result."""
    return _core.expand_dims(as_array(x), axis)


def squeeze(x: ArrayLike, /, axis: Shape | None = None) -> Array:
    """A view without these axes of extent 1, or by default without all such."""
    return _core.squeeze(as_array(x), axis)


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


def broadcast_to(x: ArrayLike, /, shape: Shape, subok: bool = False) -> Array:
    """A read-only view that repeats x to fill the shape."""
    return _core.broadcast_to(as_array(x), shape)


def broadcast_arrays(*arrays: ArrayLike, subok: bool = False) -> tuple[Array, ...]:
    """The arrays with one shape. Those that had another become read-only views."""
    given = as_arrays(*arrays)
    common = broadcast_shapes(*(x.shape for x in given))
    return tuple(x if x.shape == common else broadcast_to(x, common) for x in given)


def flip(x: ArrayLike, /, axis: Shape | None = None) -> Array:
    """A view with the elements reversed along these axes, or by default along all."""
    return _core.flip(as_array(x), axis)


def flipud(x: ArrayLike, /) -> Array:
    """flip along the first axis."""
    return flip(x, 0)


def fliplr(x: ArrayLike, /) -> Array:
    """flip along the second axis."""
    return flip(x, 1)


def rot90(x: ArrayLike, /, k: int = 1, axes: tuple[int, int] = (0, 1)) -> Array:
    """A view turned by k right angles, from the first of the axes towards the second."""
    x, (first, second) = as_array(x), axes
    upside_down = flip(x, axes)
    if k % 2:
        return swapaxes(flip(x, second if k % 4 == 1 else first), first, second)
    return upside_down if k % 4 else x[...]


def diagonal(x: ArrayLike, /, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view in which two axes give way to a last one, along their diagonal."""
    view = _core.diagonal(as_array(x), offset, axis1, axis2)
    return broadcast_to(view, view.shape)


def fill_diagonal(x: Array, /, val: ArrayLike, wrap: bool = False) -> None:
    """Set the main diagonal in place. With `wrap`, it starts again below a tall matrix's square."""
    if checked(x).ndim < 2 or (x.ndim > 2 and len(set(x.shape)) > 1):
        raise ValueError(f"fill_diagonal needs a matrix or equal axes, not shape {x.shape}")
    if wrap and x.ndim == 2 and x.shape[0] > x.shape[1] + 1:
        x.flat[:: x.shape[1] + 1] = val
        return
    while x.ndim > 1:
        x = _core.diagonal(x, 0, 0, 1)
    if ndim(val):
        x.flat[:] = val
    else:
        x[...] = val


def roll(x: ArrayLike, /, shift: Shape, axis: Shape | None = None) -> Array:
    """Shift the elements along axes, or by default in row-major order, round from end to start."""
    return _core.roll(as_array(x), shift, axis)


def tile(x: ArrayLike, /, reps: Shape) -> Array:
    """Repeat the whole array along each axis."""
    return _core.tile(as_array(x), reps)


def copyto(dst: Array, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    """dst[...] = src, where the mask is true."""
    src = (
        src if isinstance(src, int | float | complex | np.generic) else as_array(src, checked(dst))
    )
    given = getattr(src, "dtype", None) or _core.result_type(dst, src)
    check_cast(given, checked(dst).dtype, casting)
    if where is True:
        dst.fill(src)
    else:
        _core.where(where, _core.cast(src, dst), dst, out=dst)
