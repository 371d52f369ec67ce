"""Grids of coordinates, and arrays that are built from ranges and rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import widest_float
from .._base.operands import as_array, as_arrays, device_like, first_array
from .._shape.joining import concat, stack
from .._shape.manipulation import broadcast_arrays, moveaxis
from .creation import arange, array, as_operands, asarray, diag, empty, linspace, meshgrid

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from numpy.typing import ArrayLike, DTypeLike

    from .._core import Array, DeviceLike

__all__ = [
    "c_", "diagflat", "fromfunction", "geomspace", "index_exp", "indices", "mgrid", "ogrid", "r_",
    "s_", "vander",
]  # fmt: skip

s_ = np.s_
index_exp = np.index_exp


def _range_of(key: slice, device: DeviceLike = None) -> Array:
    """An imaginary step is a number of points, which then include the stop."""
    start = 0 if key.start is None else key.start
    if isinstance(key.step, complex | np.complexfloating):
        points: Array = linspace(start, key.stop, int(abs(complex(key.step))), device=device)
        return points
    return arange(start, key.stop, key.step, device=device)


class _Grid:
    """Indexed by slices, it gives the coordinates along each: stacked, or for ogrid as a tuple."""

    def __init__(self, is_sparse: bool) -> None:
        self._is_sparse = is_sparse

    def __getitem__(self, key: slice | Sequence[slice]) -> Any:
        if isinstance(key, slice):
            return _range_of(key)
        ranges = [_range_of(each) for each in key]
        dtype = _core.result_type(*ranges)
        ranges = [x.astype(dtype, copy=False) for x in ranges]
        grids = meshgrid(*ranges, indexing="ij", sparse=self._is_sparse, copy=False)
        return grids if self._is_sparse else stack(grids)


class _Joiner:
    """Indexed by arrays, numbers and slices, it joins them.

    A first item such as "0,2,0" gives the axis, the least rank, and where the axes of an item of
    lower rank begin.
    """

    def __init__(self, *settings: int) -> None:
        self._settings = settings

    def __getitem__(self, key: Any) -> Array:
        items, settings = list(key) if isinstance(key, tuple) else [key], self._settings
        if items and isinstance(items[0], str):
            directive = items.pop(0)
            if directive in ("r", "c"):
                raise ValueError("there is no matrix class; write '0,2' for rows, or use c_")
            given = tuple(map(int, directive.split(",")))
            settings = given + settings[len(given) :]
        axis, rank, start = settings
        like = first_array(items)
        device = None if like is None else like.device
        items = as_operands(*(_range_of(x, device) if isinstance(x, slice) else x for x in items))
        dtype, parts = _core.result_type(*items), []
        for item in items:
            x = asarray(item, dtype, device=device)
            lacking = rank - x.ndim
            if x.ndim and lacking > 0:
                first = start + lacking + 1 if start < 0 else start
                x = x.reshape((1,) * first + x.shape + (1,) * (lacking - first))
            parts.append(array(x, copy=None, ndmin=rank))
        return concat(parts, axis)


mgrid, ogrid = _Grid(False), _Grid(True)
r_, c_ = _Joiner(0, 1, -1), _Joiner(-1, 2, 0)


def indices(
    dimensions: Sequence[int],
    dtype: DTypeLike = int,
    sparse: bool = False,
    *,
    device: DeviceLike = None,
) -> Any:
    """For each axis of a shape, every element's index along it.

    The result has the given `dtype`, and is on `device`. With `sparse`, it is a tuple of arrays
    that broadcast to that shape.
    """
    shape = _core.broadcast_shapes(dimensions)
    ranges = (arange(extent, dtype=dtype, device=device) for extent in shape)
    grids = meshgrid(*ranges, indexing="ij", sparse=sparse, copy=False)
    return grids if sparse else stack(grids) if grids else empty(0, dtype, device=device)


def fromfunction(
    function: Callable[..., Any],
    shape: Sequence[int],
    *,
    dtype: DTypeLike = float,
    device: DeviceLike = None,
    like: Array | None = None,
    **kwargs: Any,
) -> Any:
    """Call the function once, with an array of indices for each axis.

    The indices have the given `shape` and `dtype`, and `kwargs` go to the function. It is made on
    `device`, or on that of the array `like`, or else on the current one.
    """
    return function(*indices(shape, dtype, device=device_like(like, device)), **kwargs)


def geomspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Array:
    """num values from start to stop, each a constant multiple of the one before.

    `stop` is the last value, unless `endpoint` is false. If `start` and `stop` are arrays, the
    values run along `axis` of the result. That has the given `dtype`, and is on `device`.
    """
    ends = as_arrays(*(asarray(x, device=device) if device else x for x in (start, stop)))
    work = _core.result_type(*ends, widest_float(ends[0].device), dtype or bool)
    first, last = broadcast_arrays(*(x.astype(work)[None] for x in ends))
    if ((first == 0) | (last == 0)).any():
        raise ValueError("a geometric sequence cannot include zero")
    sign = _core.sign(first)
    exponents = linspace(_core.log10(first / sign), _core.log10(last / sign), num, endpoint)
    values = (_core.pow(10.0, exponents) * sign)[:, 0]
    values[:1] = first
    if endpoint and num > 1:
        values[-1:] = last
    return asarray(moveaxis(values, 0, axis), dtype)


def diagflat(v: ArrayLike, k: int = 0) -> Array:
    """The matrix that has all the elements on diagonal k."""
    return diag(as_array(v).reshape(-1), k)


def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> Array:
    """A column for each of the first N powers of a vector, by default the highest first.

    `N` defaults to the length of `x`. With `increasing`, the lowest power is first.
    """
    x = as_array(x)
    if x.ndim != 1:
        raise ValueError(f"vander needs a vector, not shape {x.shape}")
    powers = empty(
        (len(x), len(x) if N is None else N), _core.result_type(x, np.int64), device=x.device
    )
    powers[:, :1] = 1
    powers[:, 1:] = x[:, None]
    powers = powers.cumprod(1)
    return powers if increasing else powers[:, ::-1].copy()
