"""Medians and quantiles, which are read from the sorted elements."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .. import _core
from .._base.checks import axis_indices, checked, roomy, stored, widest_float
from .._basics.creation import asarray
from .._shape.manipulation import expand_dims, moveaxis

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array, Shape

    Method = Literal["linear", "lower", "higher", "nearest", "midpoint"]

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# The methods that give one of the elements, and how each rounds a position.
_ROUNDINGS = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}


def _between(rows: Array, floor: Array, part: Array, dtype: np.dtype[Any]) -> Array:
    """The values of sorted rows at the positions floor + part."""
    low, high = (
        _core.take_along_axis(rows, whole, axis=-1).astype(roomy(dtype), copy=False)
        for whole in (floor, floor + (part > 0))
    )
    part, gap = part.astype(low.dtype), high - low
    near = _core.where(part < 0.5, low + gap * part, high - gap * (1 - part))
    near = _core.where((part == 0.5) & _core.isfinite(low + high), (low + high) / 2, near)
    far = low * (1 - part) + high * part  # cannot overflow, and keeps an infinity
    values = _core.where(low == high, low, _core.where(_core.isfinite(gap), near, far))
    return values.astype(dtype, copy=False)


def _locate(last: Any, fractions: Any, method: str) -> tuple[Any, Any]:
    """The whole and fractional parts of the quantiles' positions, on the host or on a device."""
    positions = last * fractions
    if method in _ROUNDINGS:
        positions = _ROUNDINGS[method](positions)
    floor = np.floor(positions)
    part = positions - floor
    return np.minimum(floor.astype(np.int64), last), np.ceil(
        part
    ) / 2 if method == "midpoint" else part


def _quantiles(
    x: Array, q: Any, scale: int, axis: Shape | None, method: str, keepdims: bool, skips_nan: bool
) -> Array:
    if method not in (*_ROUNDINGS, "linear", "midpoint"):
        raise ValueError(
            f"method must be linear, lower, higher, nearest or midpoint, not {method!r}"
        )
    if checked(x).dtype.kind not in "biuf":
        raise TypeError(f"quantiles need real numbers, not {x.dtype}")
    fractions = np.asarray(q) / scale
    if not ((fractions >= 0) & (fractions <= 1)).all():
        raise ValueError(f"q must lie between 0 and {scale}, but is {q}")
    dtype = x.dtype
    if method not in _ROUNDINGS:
        dtype = _core.result_type(x, 0.0 if type(q) in (int, float) else fractions.dtype)
    axes = axis_indices(axis, x.ndim)
    kept = [extent for a, extent in enumerate(x.shape) if a not in axes]
    length = math.prod(x.shape[a] for a in axes)
    if length:
        rows = _core.sort(moveaxis(x, axes, range(len(kept), x.ndim)).reshape(*kept, length))
    else:
        rows = _core.full(_core.result_type(x, dtype, 0.0), x.device, None, (*kept, 1), np.nan)
    real = widest_float(x.device)
    if skips_nan and x.dtype.kind == "f":
        present = _core.count_nonzero(rows == rows, -1, keepdims=True)  # NaNs are sorted last
        wanted = asarray(fractions.ravel(), real, device=x.device)
        floor, part = _locate(_core.maximum(present - 1, 0), wanted, method)
    else:
        floor, part = _locate(max(length - 1, 0), fractions.ravel().astype(np.float64), method)
        floor, part = asarray(floor, device=x.device), asarray(part, real, device=x.device)
        floor = _core.broadcast_to(floor, (*kept, fractions.size))
    if method in _ROUNDINGS:
        values = _core.take_along_axis(rows, floor, axis=-1)
    else:
        values = _between(rows, floor, part, dtype)
    if not skips_nan and x.dtype.kind == "f":
        values = _core.where(_core.isnan(rows[..., -1:]), np.nan, values)
    values = moveaxis(values, -1, 0).reshape((*fractions.shape, *kept))
    return expand_dims(values, [a + fractions.ndim for a in axes]) if keepdims else values


def median(
    x: Array, /, axis: Shape | None = None, out: Array | None = None, *, keepdims: bool = False
) -> Array:
    """The middle one of the elements, or the mean of the middle two."""
    return stored(_quantiles(x, 0.5, 1, axis, "midpoint", keepdims, False), out)


def quantile(
    x: Array,
    /,
    q: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
) -> Array:
    """The values below which lie the fractions q of the elements."""
    return stored(_quantiles(x, q, 1, axis, method, keepdims, False), out)


def percentile(
    x: Array,
    /,
    q: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
) -> Array:
    """The values below which lie the percentages q of the elements."""
    return stored(_quantiles(x, q, 100, axis, method, keepdims, False), out)


def nanmedian(
    x: Array, /, axis: Shape | None = None, out: Array | None = None, *, keepdims: bool = False
) -> Array:
    """The middle one of the elements that are not NaN, or the mean of the middle two."""
    return stored(_quantiles(x, 0.5, 1, axis, "midpoint", keepdims, True), out)


def nanquantile(
    x: Array,
    /,
    q: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
) -> Array:
    """The values below which lie the fractions q of the elements that are not NaN."""
    return stored(_quantiles(x, q, 1, axis, method, keepdims, True), out)


def nanpercentile(
    x: Array,
    /,
    q: ArrayLike,
    axis: Shape | None = None,
    out: Array | None = None,
    *,
    method: Method = "linear",
    keepdims: bool = False,
) -> Array:
    """The values below which lie the percentages q of the elements that are not NaN."""
    return stored(_quantiles(x, q, 100, axis, method, keepdims, True), out)
