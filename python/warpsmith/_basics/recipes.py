"""NumPy's functions that are a few of the others each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import roomy, widest_float
from .._base.kinds import kind_of
from .._base.operands import as_array, as_arrays
from .._shape.joining import concat, stack, unstack, vstack
from .._shape.manipulation import atleast_2d, moveaxis
from .creation import as_operands

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import ArrayLike, DTypeLike

    from .._core import Array, Operand

__all__ = ["corrcoef", "cov", "cross", "interp", "nancumprod", "nancumsum", "select", "trapezoid"]


def _nan_as(x: ArrayLike, value: int) -> Array:
    x = as_array(x)
    return _core.where(_core.isnan(x), value, x) if kind_of(x.dtype) in "fc" else x


def nancumsum(
    a: ArrayLike,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """The running sums, with NaN as 0.

    `axis`, `dtype` and `out` are as for cumsum.
    """
    return _nan_as(a, 0).cumsum(axis, dtype, out)


def nancumprod(
    a: ArrayLike,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """The running products, with NaN as 1.

    `axis`, `dtype` and `out` are as for cumsum.
    """
    return _nan_as(a, 1).cumprod(axis, dtype, out)


def select(condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Array:
    """For each element, the choice of the first condition that holds.

    `condlist` holds the conditions, and `choicelist` a choice for each. Where none holds, the
    result is `default`.
    """
    if not len(condlist) == len(choicelist) > 0:
        raise ValueError(f"select got {len(condlist)} conditions for {len(choicelist)} choices")
    default, *given = as_operands(default, *condlist, *choicelist)
    condlist, choicelist = given[: len(condlist)], given[len(condlist) :]
    zero: Any = np.zeros((), _core.result_type(*choicelist, default))[()]
    result = _core.where(condlist[-1], zero, default)
    for condition, choice in zip(condlist[::-1], choicelist[::-1], strict=True):
        result = _core.where(condition, choice, result)
    return result


def cross(
    a: ArrayLike,
    b: ArrayLike,
    axisa: int = -1,
    axisb: int = -1,
    axisc: int = -1,
    axis: int | None = None,
) -> Array:
    """The cross products of the vectors along an axis. Two vectors in a plane give a number.

    The vectors lie along `axisa` of `a`, `axisb` of `b` and `axisc` of the result. `axis` sets all
    three.
    """
    if axis is not None:
        axisa = axisb = axisc = axis
    a, b = as_arrays(a, b)
    dtype = _core.result_type(a, b)
    us, vs = unstack(a.astype(roomy(dtype), copy=False), axis=axisa), unstack(b, axis=axisb)
    if not {len(us), len(vs)} <= {2, 3}:
        raise ValueError(
            f"cross needs vectors of 2 or 3 elements, not shapes {a.shape} and {b.shape}"
        )
    if len(us) == len(vs) == 2:
        return (us[0] * vs[1] - us[1] * vs[0]).astype(dtype, copy=False)
    u: Any = (*us, 0)[:3]
    v: Any = (*vs, 0)[:3]
    parts = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
    return stack(parts, axisc).astype(dtype, copy=False)


def trapezoid(y: ArrayLike, x: ArrayLike | None = None, dx: float = 1.0, axis: int = -1) -> Array:
    """The integral along an axis by the trapezoidal rule, over points x or with spacing dx."""
    y = moveaxis(y, axis, -1)
    widths: Any = dx
    if x is not None:
        x = as_array(x, y)
        x = x if x.ndim == 1 else moveaxis(x, axis, -1)
        widths = _core.diff(x.astype(roomy(x.dtype), copy=False), 1, -1)
    dtype = _core.result_type(y, dx if x is None else x, 2.0)
    y = y.astype(roomy(y.dtype), copy=False)
    areas: Array = widths * (y[..., 1:] + y[..., :-1]) / 2.0
    return areas.sum(-1).astype(dtype, copy=False)


def interp(
    x: Any,
    xp: ArrayLike,
    fp: ArrayLike,
    left: Operand | None = None,
    right: Operand | None = None,
    period: float | None = None,
) -> Array:
    """The values at `x` of the straight segments through the points `(xp, fp)`, whose `xp`
    increase.

    `left` and `right` are the values outside them, by default the first and last of `fp`. With
    `period`, the coordinates wrap around.
    """
    x, xp, fp = as_operands(x, xp, fp)
    xp, fp = as_arrays(xp, fp)
    if xp.ndim != 1 or xp.shape != fp.shape or not xp.size:
        raise ValueError(f"xp and fp must be vectors of one length, not {xp.shape} and {fp.shape}")
    real = widest_float(xp.device)
    at = _core.full(real, xp.device, None, getattr(x, "shape", ()), x)
    xp, fp = xp.astype(real), fp.astype(_core.result_type(fp, real))
    if period is not None:
        if not period:
            raise ValueError("the period must not be zero")
        period, left, right = abs(period), None, None
        at, (xp, fp) = at % period, _core.sort_by_key(xp % period, fp)
        xp, fp = concat((xp[-1:] - period, xp, xp[:1] + period)), concat((fp[-1:], fp, fp[:1]))
    below = _core.maximum(xp.searchsorted(at, "right") - 1, 0)
    above = _core.minimum(below + 1, xp.size - 1)
    start, end, value, after = xp.take(below), xp.take(above), fp.take(below), fp.take(above)
    slope = (after - value) / (end - start)
    line = slope * (at - start) + value
    line = _core.where(_core.isnan(line), slope * (at - end) + after, line)  # from an infinity
    line = _core.where(_core.isnan(line) & (value == after) & (at == at), value, line)
    ends = [fp[0] if left is None else left, fp[-1] if right is None else right]
    return select([at < xp[0], at > xp[-1], at == start], [*ends, value], line)


def _weights(given: ArrayLike | None, rows: Array, name: str) -> Array:
    if given is None:
        return _core.full(rows.real.dtype, rows.device, None, rows.shape[1], 1)
    weights = as_array(given, rows).astype(rows.real.dtype)
    if weights.shape != rows.shape[1:]:
        raise RuntimeError(f"{name} of shape {weights.shape} do not fit {rows.shape[1]} samples")
    if name == "fweights" and (weights != _core.rint(weights)).any():
        raise TypeError("fweights must be whole numbers")
    if (weights < 0).any():
        raise ValueError(f"{name} must not be negative")
    return weights


def cov(
    m: ArrayLike,
    y: ArrayLike | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ArrayLike | None = None,
    aweights: ArrayLike | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The covariance matrix of variables, each of which is a row, or a column if not `rowvar`.

    `y` holds more variables. The sums are divided by the number of observations less `ddof`, which
    is 1, or with `bias` 0. `fweights` are counts of the observations, and `aweights` their relative
    weights. `dtype` is the result's.
    """
    given = as_arrays(m) if y is None else as_arrays(m, y)
    if any(each.ndim > 2 for each in given):
        raise ValueError(f"cov takes vectors and matrices, not {[each.shape for each in given]}")
    dtype = _core.result_type(*given, np.float64) if dtype is None else dtype
    rows = vstack([atleast_2d(each if rowvar else each.T) for each in given], dtype=dtype)
    rows = rows.astype(roomy(rows.dtype), copy=False)
    freedom: Any
    lost = int(not bias) if ddof is None else ddof
    if fweights is None and aweights is None:
        rows -= rows.mean(1, keepdims=True)
        weighted, freedom = rows, max(rows.shape[1] - lost, 0)
    else:
        counts, trust = _weights(fweights, rows, "fweights"), _weights(aweights, rows, "aweights")
        weights = counts * trust
        total = weights.sum()
        rows -= (rows * weights).sum(1, keepdims=True) / total
        weighted, freedom = (
            rows * weights,
            _core.maximum(total - lost * (weights * trust).sum() / total, 0),
        )
    matrix: Array = rows @ weighted.T.conj() / freedom
    return matrix.squeeze().astype(dtype, copy=False)


def corrcoef(
    x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, *, dtype: DTypeLike | None = None
) -> Array:
    """Pearson's correlation coefficients of variables, given as for cov."""
    matrix = cov(x, y, rowvar, dtype=dtype)
    if not matrix.ndim:
        return matrix / matrix
    deviations = _core.sqrt(matrix.diagonal().real)
    matrix = matrix / deviations[:, None] / deviations
    for part in [matrix.real, matrix.imag] if matrix.dtype.kind == "c" else [matrix]:
        part.clip(-1, 1, out=part)
    return matrix
