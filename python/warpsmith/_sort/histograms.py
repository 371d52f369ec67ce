"""Histograms of any number of dimensions, and rules that choose their bins."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import widest_float
from .._base.operands import as_array, as_arrays, first_array
from .._basics.creation import linspace
from .._core import Array
from .._reduce.quantiles import quantile
from .._shape.joining import stack, unstack

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]

_RULES = ("auto", "doane", "fd", "rice", "scott", "sqrt", "stone", "sturges")


def _ends(x: Array, given: Any) -> tuple[float, float]:
    """The first and last edge."""
    if given is None:
        given = stack((x.min(), x.max())).tolist() if x.size else (0, 1)
    low, high = map(float, given)
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise ValueError(f"the range must be finite and ascending, not from {low} to {high}")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


def _best_count(x: Array, ends: tuple[float, float]) -> int:
    """Stone's rule: the number of bins whose cross-validated squared error is least."""

    def risk(count: int) -> Array:
        shares = _core.histogram(x, count, ends)[0] / x.size
        return (2 - (x.size + 1) * (shares * shares).sum()) * count

    return 1 + int(stack([risk(n + 1) for n in range(max(100, math.isqrt(x.size)))]).argmin())


def _width(x: Array, rule: str, ends: tuple[float, float]) -> float:
    n, span = x.size, float(x.max()) - float(x.min())
    if not span:
        return 0
    if rule in ("fd", "auto"):
        lower, upper = quantile(x, [0.25, 0.75]).tolist()
        width: float = 2 * (upper - lower) * n ** (-1 / 3)
        return (
            width
            if rule == "fd"
            else min(max(width, span / math.sqrt(n) / 2), span / (math.log2(n) + 1))
        )
    if rule == "scott":
        return float(x.std()) * math.cbrt(24 * math.sqrt(math.pi) / n)
    if rule == "doane":
        if n < 3:
            return 0
        skew = abs(float((((x - x.mean()) / x.std()) ** 3).mean()))
        error = math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
        return span / (1 + math.log2(n) + math.log2(1 + skew / error))
    if rule == "stone":
        return span / _best_count(x, ends)
    counts = {"sqrt": math.sqrt(n), "rice": 2 * n ** (1 / 3), "sturges": math.log2(n) + 1}
    return span / float(counts[rule])


def _count_by_rule(x: Array, rule: str, given: Any, weights: object) -> int:
    if rule not in _RULES:
        raise ValueError(
            f"bins must be a number, edges or one of {', '.join(_RULES)}, not {rule!r}"
        )
    if weights is not None:
        raise TypeError(f"the rule {rule!r} cannot choose bins for weighted elements")
    x = x.astype(np.uint8) if x.dtype == bool else x
    low, high = _ends(x, given)
    inside = x if given is None else x[(x >= low) & (x <= high)]
    width = _width(inside, rule, (low, high)) if inside.size else 0
    return (
        math.ceil((high - low) / (max(width, 1) if x.dtype.kind in "iu" else width)) if width else 1
    )


def histogram(
    a: ArrayLike,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array]:
    """How many elements fall in each bin, and the edges. `bins` is a number, edges or a rule.

    `range` gives the outer edges of equal bins, by default the least and greatest element, for
    which it waits for the device. With `weights`, a bin holds their sum. With `density`, the result
    is scaled so that its integral is 1.
    """
    x = as_array(a, first_array((bins, weights)))
    if isinstance(bins, str):
        bins = _count_by_rule(x, bins, range, weights)
    weights = None if weights is None else as_array(weights, x)
    if weights is None or weights.dtype.kind != "c":
        return _core.histogram(x, bins, range, density, weights)
    (real, edges), (imag, _) = (
        _core.histogram(x, bins, range, False, part) for part in (weights.real, weights.imag)
    )
    sums = real.astype(weights.dtype)
    sums.imag = imag
    return sums / (edges[1:] - edges[:-1]) / sums.sum() if density else sums, edges


def histogram_bin_edges(
    a: ArrayLike, bins: Any = 10, range: Any = None, weights: ArrayLike | None = None
) -> Array:
    """The edges that histogram gives.

    `bins`, `range` and `weights` are as for histogram.
    """
    return histogram(a, bins, range, weights=weights)[1]


def _edges(x: Array, bins: Any, given: Any) -> Array:
    if np.iterable(bins):
        edges = as_array(bins, x)
        if edges.ndim != 1 or not edges.size or (edges[1:] < edges[:-1]).any():
            raise ValueError("edges must be an ascending vector")
    elif operator.index(bins) < 1:
        raise ValueError(f"bins must be positive, not {bins}")
    else:
        ends: Any = _ends(x, given)
        if given is None and x.size and x.dtype.kind == "f":
            ends = np.array(ends, x.dtype)
        edges = linspace(ends[0], ends[1], int(bins) + 1, device=x.device)
    return edges


def _histogram_of(
    columns: list[Array], bins: Any, ranges: Any, density: bool | None, weights: ArrayLike | None
) -> tuple[Array, list[Array]]:
    count, like = len(columns), columns[0]
    bins, ranges = (
        bins if np.iterable(bins) else [bins] * count,
        [None] * count if ranges is None else ranges,
    )
    if len(bins) != count or len(ranges) != count:
        raise ValueError(
            f"{count} coordinates need as many bins and ranges, not {len(bins)} and {len(ranges)}"
        )
    real = widest_float(like.device)
    amounts = None if weights is None else as_array(weights, like)
    shapes = [x.shape for x in (*columns, amounts) if x is not None]
    if like.ndim != 1 or len(set(shapes)) > 1:
        raise ValueError(
            f"coordinates and weights must be vectors of one length, not of shapes {shapes}"
        )
    edges = list(map(_edges, columns, bins, ranges))
    is_even = not any(map(np.iterable, bins))
    sums = _core.histogramdd((*columns, *edges), amounts, is_even).astype(real, copy=False)
    if density:
        sums = sums / sums.sum()
        for axis, each in enumerate(edges):
            sums /= (each[1:] - each[:-1]).reshape((-1,) + (1,) * (count - 1 - axis))
    return sums, edges


def histogramdd(
    sample: Any,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, list[Array]]:
    """The histogram of a matrix's rows, or of a sequence of coordinates; and its edges.

    `bins` is one number, or a number or edges for each of up to 32 coordinates. `range` has the
    first and last edge of each, by default its least and greatest element. `weights` has a real
    number for each point, and `density` scales the result so that its integral is 1.

    It waits for the device, unless all bins are numbers with a range. On a GPU the order in which
    weights are added varies, and so may the last bits.

    `bins` is a number or the edges, for all coordinates or for each. `range` has the outer edges
    for each. With `weights`, a bin holds their sum. With `density`, the result is scaled so that
    its integral is 1.
    """
    if isinstance(sample, Array | np.ndarray) or not np.iterable(sample[0]):
        x = as_array(sample)
        columns = list(unstack(x, axis=1)) if x.ndim == 2 else [x]
    else:
        columns = as_arrays(*sample)
    return _histogram_of(columns, bins, range, density, weights)


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Array, Array, Array]:
    """The histogram of the points (x, y), and its edges along each.

    The arguments are those of `histogramdd`. One vector of edges serves both coordinates.

    `bins` is a number or the edges, for all coordinates or for each. `range` has the outer edges
    for each. With `weights`, a bin holds their sum. With `density`, the result is scaled so that
    its integral is 1.
    """
    bins = [bins, bins] if bool(np.iterable(bins)) and len(bins) > 2 else bins
    sums, edges = _histogram_of(as_arrays(x, y), bins, range, density, weights)
    return sums, edges[0], edges[1]


def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Array:
    """Each element's bin among ascending or descending edges. It waits for the device.

    `bins` holds the edges. A bin includes its lower edge, or with `right` its upper one.
    """
    x, bins = as_arrays(x, bins)
    if "c" in (x.dtype.kind, bins.dtype.kind):
        raise TypeError("digitize needs real numbers")
    if bins.ndim != 1:
        raise ValueError(f"edges must be a vector, not of shape {bins.shape}")
    side: Any = "left" if right else "right"
    if not (bins[1:] < bins[:-1]).any():
        return bins.searchsorted(x, side)
    if (bins[1:] > bins[:-1]).any():
        raise ValueError("edges must ascend or descend")
    return len(bins) - bins[::-1].searchsorted(x, side)
