"""Medians and quantiles, which are read from the elements of a few ranks."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_indices, roomy, stored, widest_float
from .._base.kinds import kind_of
from .._base.operands import as_array
from .._basics.creation import asarray
from .._shape.manipulation import expand_dims, moveaxis
from .statistics import along_axes

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array, Shape

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

_FEW_RANKS = 16

# The methods that give one of the elements: its position, from their count n and the fraction q.
_PICKS: dict[str, Any] = {
    "lower": lambda n, q: np.floor((n - 1) * q),
    "higher": lambda n, q: np.ceil((n - 1) * q),
    "nearest": lambda n, q: np.rint((n - 1) * q),
    "inverted_cdf": lambda n, q: np.ceil(n * q) - 1,
    "closest_observation": lambda n, q: np.rint(n * q) - 1,
}


def _plotted(alpha: float, beta: float) -> Any:
    """A method of Hyndman and Fan's family."""
    return lambda n, q: n * q + (alpha + q * (1 - alpha - beta)) - 1


# Those whose position may lie between two elements.
_BLENDS: dict[str, Any] = {
    "linear": lambda n, q: (n - 1) * q,
    "midpoint": lambda n, q: (np.floor((n - 1) * q) + np.ceil((n - 1) * q)) / 2,
    "averaged_inverted_cdf": lambda n, q: (np.floor(n * q) + np.ceil(n * q) - 1) / 2,
    "interpolated_inverted_cdf": _plotted(0, 1),
    "hazen": _plotted(0.5, 0.5),
    "weibull": _plotted(0, 0),
    "median_unbiased": _plotted(1 / 3, 1 / 3),
    "normal_unbiased": _plotted(3 / 8, 3 / 8),
}


def _between(low: Array, high: Array, part: Any, dtype: np.dtype[Any]) -> Array:
    """The values that lie `part` of the way from low to high. It is an array or a float."""
    low, high = (x.astype(roomy(dtype), copy=False) for x in (low, high))
    gap = high - low
    if isinstance(part, float):
        part = float(low.real.dtype.type(part))
        near = low + gap * part if part < 0.5 else high - gap * (1 - part)
    else:
        part = part.astype(low.real.dtype)
        near = _core.where(part < 0.5, low + gap * part, high - gap * (1 - part))
    total = low + high
    near = _core.where(_core.isfinite(total) & (part == 0.5), total / 2, near)
    far = low * (1 - part) + high * part  # cannot overflow, and keeps an infinity
    values = _core.where(low == high, low, _core.where(_core.isfinite(gap), near, far))
    return values.astype(dtype, copy=False)


def _locate(count: Any, fractions: Any, method: str) -> tuple[Any, Any]:
    """The whole and fractional parts of the quantiles' positions, on the host or on a device."""
    last = np.maximum(count - 1, 0)
    positions = np.minimum(np.maximum((_PICKS | _BLENDS)[method](count, fractions), 0), last)
    floor = np.floor(positions)
    return np.minimum(floor.astype(np.int64), last), positions - floor


def _as_rows(x: Array, axes: tuple[int, ...]) -> Array:
    """The other axes, and then these as one."""
    kept = [extent for a, extent in enumerate(x.shape) if a not in axes]
    length = math.prod(x.shape[a] for a in axes)
    return moveaxis(x, axes, range(len(kept), x.ndim)).reshape(*kept, length)


def _weighted(rows: Array, weights: Array, fractions: Any, skips_nan: bool) -> Array:
    """The first elements at which the weights so far reach those fractions of their total."""
    real = widest_float(rows.device)
    order = _core.argsort(rows)
    rows, weights = (_core.take_along_axis(x, order) for x in (rows, weights.astype(real)))
    if (weights < 0).any():
        raise ValueError("weights must not be negative")
    sums = (_core.where(rows == rows, weights, 0) if skips_nan else weights).cumsum(-1)
    total = sums[..., -1:]
    if not (_core.isfinite(total) & ((total > 0) | (rows[..., :1] != rows[..., :1]))).all():
        raise ValueError("weights must be finite, and not all zero")
    shares = (sums / total)[..., None, :]
    wanted = asarray(fractions, real, device=rows.device)[:, None]
    places = _core.count_nonzero((shares < wanted) | (shares == 0), -1)
    values = _core.take_along_axis(rows, _core.minimum(places, rows.shape[-1] - 1))
    return values if skips_nan else _nan_if_any(values, rows[..., -1:])


def _nan_if_any(values: Array, greatest: Array) -> Array:
    return (
        _core.where(_core.isnan(greatest), np.nan, values)
        if kind_of(greatest.dtype) in "fc"
        else values
    )


def _unweighted(
    rows: Array, fractions: Any, method: str, dtype: np.dtype[Any], skips_nan: bool
) -> Array:
    real, device, length = widest_float(rows.device), rows.device, rows.shape[-1]
    if skips_nan and kind_of(rows.dtype) in "fc":
        rows = _core.sort(rows)
        present = _core.count_nonzero(rows == rows, -1, keepdims=True)  # NaNs are sorted last
        floor, part = _locate(present, asarray(fractions, real, device=device), method)
    else:
        floor, part = _locate(length, fractions.astype(np.float64), method)
        needed = {*floor.tolist(), *(floor + (part > 0)).tolist()}
        ranks = sorted(needed | {length - 1} if kind_of(rows.dtype) in "fc" else needed)
        if len(ranks) <= _FEW_RANKS:
            rows, floor = _core.select_ranks(rows, ranks), np.searchsorted(ranks, floor)
        else:
            rows = _core.sort(rows)
        if fractions.size == 1:
            floor, part = int(floor[0]), float(part[0])
        else:
            floor, part = asarray(floor, device=device), asarray(part, real, device=device)
            floor = _core.broadcast_to(floor, (*rows.shape[:-1], fractions.size))

    def at(places: Array | int) -> Array:
        if isinstance(places, int):
            return rows[..., places : places + 1].copy()
        return _core.take_along_axis(rows, places, mode="clip")

    values = at(floor)
    if method in _BLENDS:
        values = _between(values, at(floor + (part > 0)), part, dtype)
    return values if skips_nan else _nan_if_any(values, rows[..., -1:])


def _quantiles(
    x: Array,
    q: Any,
    scale: int,
    axis: Shape | None,
    method: str,
    keepdims: bool,
    skips_nan: bool,
    weights: ArrayLike | None = None,
) -> Array:
    if method not in _PICKS and method not in _BLENDS:
        raise ValueError(f"method must be one of {', '.join(_BLENDS | _PICKS)}, not {method!r}")
    if weights is not None and method != "inverted_cdf":
        raise ValueError(f"weights need the method 'inverted_cdf', not {method!r}")
    fractions = np.asarray(q) / scale
    if not ((fractions >= 0) & (fractions <= 1)).all():
        raise ValueError(f"q must lie between 0 and {scale}, but is {q}")
    dtype = x.dtype
    if method not in _PICKS:
        dtype = _core.result_type(x, 0.0 if type(q) in (int, float) else fractions.dtype)
    axes = axis_indices(axis, x.ndim)
    rows = _as_rows(x, axes)
    kept = rows.shape[:-1]
    if not rows.shape[-1]:
        values = _core.full(
            _core.result_type(x, dtype, 0.0), x.device, None, (*kept, fractions.size), np.nan
        )
    elif weights is None:
        values = _unweighted(rows, fractions.ravel(), method, dtype, skips_nan)
    else:
        weights = _core.broadcast_to(along_axes(as_array(weights, x), x.shape, axis), x.shape)
        values = _weighted(rows, _as_rows(weights, axes), fractions.ravel(), skips_nan)
    values = moveaxis(values, -1, 0).reshape((*fractions.shape, *kept))
    return expand_dims(values, [a + fractions.ndim for a in axes]) if keepdims else values


def _real(x: ArrayLike) -> Array:
    x = as_array(x)
    if kind_of(x.dtype) not in "biuf":
        raise TypeError(f"quantiles need real numbers, not {x.dtype}")
    return x


def median(
    a: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """The middle one of the elements, or the mean of the middle two.

    `axis`, `out` and `keepdims` are as for sum. `overwrite_input` has no effect.
    """
    return stored(_quantiles(as_array(a), 0.5, 1, axis, "midpoint", keepdims, False), out)


def quantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """The values below which lie the fractions q of the elements.

    `method` is one of NumPy's thirteen, and "inverted_cdf" also takes `weights`. `axis`, `out` and
    `keepdims` are as for sum. `overwrite_input` has no effect.

    Unlike NumPy's, it gives NaN for no elements, and the infinity itself on or beside an infinite
    element.
    """
    return stored(_quantiles(_real(a), q, 1, axis, method, keepdims, False, weights), out)


def percentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """The values below which lie the percentages q of the elements.

    `method` is one of NumPy's thirteen, and "inverted_cdf" also takes `weights`. `axis`, `out` and
    `keepdims` are as for sum. `overwrite_input` has no effect.

    Unlike NumPy's, it gives NaN for no elements, and the infinity itself on or beside an infinite
    element.
    """
    return stored(_quantiles(_real(a), q, 100, axis, method, keepdims, False, weights), out)


def nanmedian(
    a: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """The middle one of the elements that are not NaN, or the mean of the middle two.

    `axis`, `out` and `keepdims` are as for sum. `overwrite_input` has no effect.
    """
    return stored(_quantiles(as_array(a), 0.5, 1, axis, "midpoint", keepdims, True), out)


def nanquantile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """The values below which lie the fractions q of the elements that are not NaN.

    `method` is one of NumPy's thirteen, and "inverted_cdf" also takes `weights`. `axis`, `out` and
    `keepdims` are as for sum. `overwrite_input` has no effect.

    Unlike NumPy's, it gives NaN for no elements, and the infinity itself on or beside an infinite
    element.
    """
    return stored(_quantiles(_real(a), q, 1, axis, method, keepdims, True, weights), out)


def nanpercentile(
    a: ArrayLike,
    q: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: ArrayLike | None = None,
) -> Array:
    """The values below which lie the percentages q of the elements that are not NaN.

    `method` is one of NumPy's thirteen, and "inverted_cdf" also takes `weights`. `axis`, `out` and
    `keepdims` are as for sum. `overwrite_input` has no effect.

    Unlike NumPy's, it gives NaN for no elements, and the infinity itself on or beside an infinite
    element.
    """
    return stored(_quantiles(_real(a), q, 100, axis, method, keepdims, True, weights), out)
