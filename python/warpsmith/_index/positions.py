"""Arrays of positions: those of diagonals and triangles, and conversions between their forms."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.operands import as_array, as_arrays, first_array
from .._basics.creation import arange, ones, tri
from .._core import Array
from .._shape.joining import stack

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from numpy.typing import ArrayLike

    from .._core import DeviceLike

__all__ = [
    "diag_indices", "diag_indices_from", "ix_", "mask_indices", "ravel_multi_index", "tril_indices",
    "tril_indices_from", "triu_indices", "triu_indices_from", "unravel_index",
]  # fmt: skip


def as_positions(given: object, like: Array | None = None) -> Array:
    """An array of integers. Bools count as 0 and 1."""
    x = as_array(given, like)
    if x.dtype == bool or (not x.size and not isinstance(given, Array | np.ndarray)):
        return x.astype(np.int64)
    if x.dtype.kind not in "iu":
        raise TypeError(f"positions must be integers, not {x.dtype}")
    return x


def check_bounds(
    positions: Array, start: int, stop: int, error: type[Exception] = IndexError
) -> None:
    """It waits for the device."""
    if positions.size:
        for position in stack((positions.min(), positions.max())).tolist():
            if not start <= position < stop:
                raise error(f"index {position} is out of bounds for size {stop}")


def bounded(positions: Array, extent: int, mode: str) -> Array:
    """Positions from 0 up to the extent, by the mode 'raise', 'wrap' or 'clip'."""
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if mode == "raise" or not extent:
        check_bounds(positions, 0, extent, ValueError)
    positions = positions.astype(np.int64, copy=False)
    if mode == "raise":
        return positions
    return positions % extent if mode == "wrap" else _core.clip(positions, 0, extent - 1)


def _extents(shape: Any, order: str) -> list[int]:
    if order not in ("C", "F"):
        raise ValueError(f"order must be 'C' or 'F', not {order!r}")
    extents = [operator.index(n) for n in (shape if np.iterable(shape) else [shape])]
    if math.prod(extents) >= 2**63:
        raise ValueError(f"shape {tuple(extents)} has too many elements")
    return extents


def unravel_index(indices: ArrayLike, shape: Any, order: str = "C") -> tuple[Array, ...]:
    """The index along each axis of flat positions. It waits for the device, to check them.

    `order` is "C" for row-major positions in `shape`, or "F".
    """
    extents, found = _extents(shape, order), []
    rest = bounded(as_positions(indices), math.prod(extents), "raise")
    for extent in extents if order == "F" else extents[::-1]:
        rest, index = divmod(rest, extent)
        found.append(index)
    return tuple(found if order == "F" else found[::-1])


def ravel_multi_index(
    multi_index: Any, dims: Any, mode: str | Sequence[str] = "raise", order: str = "C"
) -> Array:
    """The flat positions, in an array of the shape `dims`, of the indices `multi_index`.

    `mode` is as for take, and "raise" waits for the device. `order` is "C" for row-major positions,
    or "F".
    """
    extents = _extents(dims, order)
    if len(multi_index) != len(extents) or not extents:
        raise ValueError(
            f"shape {tuple(extents)} needs an index for each axis, not {len(multi_index)}"
        )
    modes = [mode] * len(extents) if isinstance(mode, str) else mode
    axes = list(zip(as_arrays(*multi_index), extents, modes, strict=True))
    position: Any = 0
    for given, extent, own in axes[::-1] if order == "F" else axes:
        position = position * extent + bounded(as_positions(given), extent, own)
    return as_array(position)


def ix_(*args: Any) -> tuple[Array, ...]:
    """Each vector of positions or mask along its own axis, so that together they pick a block."""
    found = []
    for axis, given in enumerate(args):
        x = as_array(given, first_array(args))
        if x.ndim != 1:
            raise ValueError(f"ix_ needs vectors, not shape {x.shape}")
        x = _core.flatnonzero(x) if x.dtype == bool else x if x.size else x.astype(np.int64)
        found.append(x.reshape([x.size if a == axis else 1 for a in range(len(args))]))
    return tuple(found)


def diag_indices(n: int, ndim: int = 2, *, device: DeviceLike = None) -> tuple[Array, ...]:
    """The indices of the main diagonal of ndim axes of extent n.

    They are made on `device`, by default the current one.
    """
    return (arange(n, device=device),) * ndim


def diag_indices_from(arr: ArrayLike) -> tuple[Array, ...]:
    """diag_indices for an array whose axes are equally long."""
    x = as_array(arr)
    if x.ndim < 2 or len(set(x.shape)) > 1:
        raise ValueError(f"expected two or more equal axes, not shape {x.shape}")
    return diag_indices(len(x), x.ndim, device=x.device)


def tril_indices(
    n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None
) -> tuple[Array, ...]:
    """The rows and columns of the elements on diagonal k of an n by m matrix, and below it.

    They are made on `device`, by default the current one.
    """
    return tri(n, m, k, bool, device=device).nonzero()


def triu_indices(
    n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None
) -> tuple[Array, ...]:
    """The rows and columns of the elements on diagonal k of an n by m matrix, and above it.

    They are made on `device`, by default the current one.
    """
    return (~tri(n, m, k - 1, bool, device=device)).nonzero()


def _matrix(arr: ArrayLike) -> Array:
    x = as_array(arr)
    if x.ndim != 2:
        raise ValueError(f"expected a matrix, not shape {x.shape}")
    return x


def tril_indices_from(arr: ArrayLike, k: int = 0) -> tuple[Array, ...]:
    """The rows and columns of the elements on diagonal `k` of the matrix `arr`, and below it."""
    x = _matrix(arr)
    return tril_indices(len(x), k, x.shape[1], device=x.device)


def triu_indices_from(arr: ArrayLike, k: int = 0) -> tuple[Array, ...]:
    """The rows and columns of the elements on diagonal `k` of the matrix `arr`, and above it."""
    x = _matrix(arr)
    return triu_indices(len(x), k, x.shape[1], device=x.device)


def mask_indices(
    n: int, mask_func: Callable[[Array, int], Any], k: int = 0, *, device: DeviceLike = None
) -> tuple[Array, ...]:
    """The indices of the elements of an n by n matrix that a function such as triu keeps.

    The function gets `k`, the diagonal. They are made on `device`, by default the current one.
    """
    return as_array(mask_func(ones((n, n), np.int64, device=device), k)).nonzero()
