"""Filters that pick one of the elements in a window."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .._arguments import on_host
from ._window import (
    Filter,
    Window,
    deliver,
    each,
    image_and_axes,
    result_dtype,
    run,
    spread,
    starts,
)

__all__ = ["maximum_filter", "maximum_filter1d", "median_filter", "minimum_filter"]
__all__ += ["minimum_filter1d", "percentile_filter", "rank_filter"]


def _footprint(size: Any, footprint: Any, count: int) -> NDArray[Any]:
    if footprint is None and size is None:
        raise ValueError("a filter needs a size or a footprint")
    mask = (
        np.ones(each(size, count, "size"), bool) if footprint is None else on_host(footprint, bool)
    )
    if not mask.any():
        raise ValueError(f"the footprint, of shape {mask.shape}, has no element that is true")
    return mask


def extreme(
    kind: Filter,
    input: Any,
    size: Any,
    footprint: Any,
    heights: Any,
    output: Any,
    mode: Any,
    cval: Any,
    origin: Any,
    axes: Any,
    mirrored: bool = False,
) -> ws.Array:
    """The minimum of the elements less the heights, or the maximum of the two added."""
    image, axes = image_and_axes(input, axes)
    dtype = result_dtype(output, image.dtype)
    if heights is not None:
        heights = on_host(heights, float) * (1 if kind == Filter.MAXIMUM else -1)
        size = heights.shape
    mask = _footprint(size, footprint, len(axes))
    if heights is None and mask.all() and mask.ndim == len(axes):
        modes, origins = each(mode, len(axes), "mode"), each(origin, len(axes), "origin")
        lines = []
        for axis, extent, m, o in zip(axes, mask.shape, modes, origins, strict=True):
            if extent > 1:
                line = spread(np.zeros(extent), [axis], image.ndim)
                before = starts(line.shape, o, [axis], mirrored)
                lines.append(Window(kind, line, before, m, is_full=True))
        return deliver(run(lines, image, cval, dtype), output)
    window = spread(np.where(mask, 0.0 if heights is None else heights, np.nan), axes, image.ndim)
    before = starts(window.shape, origin, axes, mirrored)
    window = np.flip(window) if mirrored else window
    if image.dtype.kind != "f":
        # SciPy converts every height but the first to the image's dtype.
        later = np.flatnonzero(~np.isnan(window))[1:]
        window.flat[later] = np.trunc(window.flat[later])
    whole = Window(kind, window, before, mode, 0, heights is not None, bool(mask.all()))
    return deliver(run([whole], image, cval, dtype), output)


def minimum_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The least element in each window."""
    return extreme(Filter.MINIMUM, input, size, footprint, None, output, mode, cval, origin, axes)


def maximum_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The greatest element in each window."""
    return extreme(Filter.MAXIMUM, input, size, footprint, None, output, mode, cval, origin, axes)


def minimum_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> ws.Array:
    """`minimum_filter` along one axis."""
    return minimum_filter(input, size, None, output, mode, cval, origin, axes=operator.index(axis))


def maximum_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> ws.Array:
    """`maximum_filter` along one axis."""
    return maximum_filter(input, size, None, output, mode, cval, origin, axes=operator.index(axis))


def _ranked(
    choose: Callable[[int], int],
    input: Any,
    size: Any,
    footprint: Any,
    output: Any,
    mode: str,
    cval: float,
    origin: Any,
    axes: Any,
) -> ws.Array:
    image, axes = image_and_axes(input, axes)
    mask = _footprint(size, footprint, len(axes))
    count = int(mask.sum())
    rank = choose(count)
    if not -count <= rank < count:
        raise ValueError(f"a footprint of {count} elements has no rank {rank}")
    window = spread(np.where(mask, 0.0, np.nan), axes, image.ndim)
    before, dtype = starts(window.shape, origin, axes), result_dtype(output, image.dtype)
    whole = Window(Filter.RANK, window, before, mode, is_full=bool(mask.all()), rank=rank % count)
    return deliver(run([whole], image, cval, dtype), output)


def rank_filter(
    input: Any,
    rank: int,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The element of each window that is at position `rank` in ascending order."""
    return _ranked(
        lambda _: operator.index(rank), input, size, footprint, output, mode, cval, origin, axes
    )


def median_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The middle element of each window, or the greater of the middle two."""
    return _ranked(
        lambda count: count // 2, input, size, footprint, output, mode, cval, origin, axes
    )


def percentile_filter(
    input: Any,
    percentile: float,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The element of each window at that percentile. A negative one counts from 100."""
    if not -100 <= percentile <= 100:
        raise ValueError(f"percentile must be from -100 to 100, not {percentile}")
    share = percentile + 100 * (percentile < 0)
    return _ranked(
        lambda count: min(int(count * share / 100), count - 1),
        input,
        size,
        footprint,
        output,
        mode,
        cval,
        origin,
        axes,
    )
