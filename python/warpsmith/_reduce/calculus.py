"""Differences between neighbours."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_indices, widest_float
from .._base.kinds import kind_of
from .._base.operands import as_array
from .._basics.creation import empty_like
from .._shape.joining import concat
from .._shape.manipulation import moveaxis

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array, Shape

__all__ = ["ediff1d", "gradient", "unwrap"]


def ediff1d(
    ary: ArrayLike, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None
) -> Array:
    """The differences of neighbours in row-major order, after `to_begin` and before `to_end`."""
    x = as_array(ary).reshape(-1)
    parts = [as_array(part, x) for part in (to_begin, x[1:] - x[:-1], to_end) if part is not None]
    return concat(parts, None, dtype=x.dtype) if len(parts) > 1 else parts[0]


def _floating(x: Array) -> Array:
    return x if kind_of(x.dtype) in "fc" else x.astype(widest_float(x.device))


def _end_slope(f: Array, near: Any, far: Any, order: int) -> Array:
    """At the start of the first axis, whose first two steps are `near` and `far`."""
    slope: Array = (f[1] - f[0]) / near
    return slope if order == 1 else slope - ((f[2] - f[1]) / far - slope) * (near / (near + far))


def _slopes(x: Array, axis: int, spacing: Any, order: int) -> Array:
    if x.shape[axis] <= order:
        raise ValueError(
            f"edge order {order} needs axes of {order + 1} or more, not shape {x.shape}"
        )
    result = empty_like(x)
    f, slopes = moveaxis(x, axis, 0), moveaxis(result, axis, 0)
    if not isinstance(spacing, int | float):
        spacing = _floating(as_array(spacing, x))
    if getattr(spacing, "ndim", 0):
        if spacing.shape != (len(f),):
            raise ValueError(f"coordinates of shape {spacing.shape} do not fit an axis of {len(f)}")
        steps = (spacing[1:] - spacing[:-1]).reshape((-1,) + (1,) * (x.ndim - 1))
        chords = (f[1:] - f[:-1]) / steps
        slopes[1:-1] = (chords[:-1] * steps[1:] + chords[1:] * steps[:-1]) / (
            steps[:-1] + steps[1:]
        )
        ends = [steps[0], steps[order - 1], steps[-1], steps[-order]]
    else:
        slopes[1:-1] = (f[2:] - f[:-2]) / (2.0 * spacing)
        ends = [spacing] * 4
    slopes[0] = _end_slope(f, ends[0], ends[1], order)
    slopes[-1] = _end_slope(f[::-1], -ends[2], -ends[3], order)
    return result


def gradient(f: ArrayLike, *varargs: Any, axis: Shape | None = None, edge_order: int = 1) -> Any:
    """The slopes along each axis, by central differences, given each one's step or coordinates.

    `axis` chooses the axes. `edge_order`, 1 or 2, is the order of the one-sided differences at the
    ends.
    """
    x = _floating(as_array(f))
    axes, spacings = axis_indices(axis, x.ndim), varargs or (1.0,)
    if len(spacings) == 1 and not np.iterable(spacings[0]):
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"gradient got {len(spacings)} spacings for {len(axes)} axes")
    if edge_order not in (1, 2):
        raise ValueError(f"edge_order must be 1 or 2, not {edge_order}")
    slopes = tuple(_slopes(x, *pair, edge_order) for pair in zip(axes, spacings, strict=True))
    return slopes[0] if len(slopes) == 1 else slopes


def unwrap(
    p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi
) -> Array:
    """Add whole periods, so that no step exceeds `discont` or half a period.

    It works along `axis` of `p`, and `period` defaults to a whole turn in radians.
    """
    x = moveaxis(p, axis, -1)
    x = x.astype(_core.result_type(x, period))
    steps = x[..., 1:] - x[..., :-1]
    half = period // 2 if x.dtype.kind in "iu" else period / 2
    short = (steps + half) % period - half
    if 2 * half == period:  # a step of exactly half a period keeps its sign
        short = _core.where((short == -half) & (steps > 0), half, short)
    is_small = abs(steps) < (period / 2 if discont is None else discont)
    x[..., 1:] += _core.where(is_small, 0, short - steps).cumsum(-1)
    return moveaxis(x, -1, axis)
