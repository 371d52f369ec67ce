"""NumPy's functions that are a few of the others each."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import checked, roomy, widest_float
from .._shape.joining import stack, unstack, vstack
from .._shape.manipulation import atleast_2d, moveaxis
from .creation import as_operands

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import DTypeLike

    from .._core import Array, Operand

__all__ = [
    "corrcoef", "cov", "cross", "interp", "nancumprod", "nancumsum", "ravel_multi_index", "select",
    "trapezoid", "unravel_index",
]  # fmt: skip


def _nan_as(x: Array, value: int) -> Array:
    return _core.where(_core.isnan(x), value, x) if checked(x).dtype.kind in "fc" else x


def nancumsum(
    x: Array, /, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running sums, with NaN as 0."""
    return _nan_as(x, 0).cumsum(axis, dtype, out)


def nancumprod(
    x: Array, /, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running products, with NaN as 1."""
    return _nan_as(x, 1).cumprod(axis, dtype, out)


def select(condlist: Sequence[Array], choicelist: Sequence[Operand], default: Operand = 0) -> Array:
    """For each element, the choice of the first condition that holds."""
    if not len(condlist) == len(choicelist) > 0:
        raise ValueError(f"select got {len(condlist)} conditions for {len(choicelist)} choices")
    zero: Any = np.zeros((), _core.result_type(*choicelist, default))[()]
    result = _core.where(condlist[-1], zero, default)
    for condition, choice in zip(condlist[::-1], choicelist[::-1], strict=True):
        result = _core.where(condition, choice, result)
    return result


def unravel_index(indices: Array, shape: Sequence[int]) -> tuple[Array, ...]:
    """The index along each axis of row-major positions. It waits for the device, to check them."""
    if checked(indices).dtype.kind not in "iu":
        raise TypeError(f"positions must be integers, not {indices.dtype}")
    rest, found = indices.astype(np.int64), []
    if ((rest < 0) | (rest >= math.prod(shape))).any():
        raise ValueError(f"a position is out of bounds for shape {tuple(shape)}")
    for extent in reversed(shape):
        rest, index = divmod(rest, extent)
        found.append(index)
    return tuple(reversed(found))


def ravel_multi_index(multi_index: Sequence[Array], dims: Sequence[int]) -> Array:
    """The reverse of unravel_index. It too waits for the device."""
    if len(multi_index) != len(dims) or not len(dims):
        raise ValueError(
            f"shape {tuple(dims)} needs an index for each axis, not {len(multi_index)}"
        )
    if math.prod(dims) >= 2**63:
        raise ValueError(f"shape {tuple(dims)} has too many elements")
    position: Any = 0
    for given, extent in zip(multi_index, dims, strict=True):
        if checked(given).dtype.kind not in "iu":
            raise TypeError(f"indices must be integers, not {given.dtype}")
        index = given.astype(np.int64, copy=False)
        if ((index < 0) | (index >= extent)).any():
            raise ValueError(f"an index is out of bounds for shape {tuple(dims)}")
        position = position * operator.index(extent) + index
    return checked(position)


def cross(a: Array, b: Array, /, *, axis: int = -1) -> Array:
    """The cross products of the vectors of three elements along an axis."""
    us, vs = unstack(a, axis=axis), unstack(b, axis=axis)
    if len(us) != 3 or len(vs) != 3:
        raise ValueError(f"cross needs 3 elements along axis {axis} of {a.shape} and {b.shape}")
    dtype = _core.result_type(a, b)
    us = tuple(u.astype(roomy(dtype), copy=False) for u in us)
    parts = [us[i - 2] * vs[i - 1] - us[i - 1] * vs[i - 2] for i in range(3)]
    return stack(parts, axis).astype(dtype, copy=False)


def trapezoid(y: Array, x: Array | None = None, dx: float = 1.0, axis: int = -1) -> Array:
    """The integral along an axis by the trapezoidal rule, over points x or with spacing dx."""
    y = moveaxis(y, axis, -1)
    widths: Any = dx
    if x is not None:
        x = x if checked(x).ndim == 1 else moveaxis(x, axis, -1)
        widths = _core.diff(x.astype(roomy(x.dtype), copy=False), 1, -1)
    dtype = _core.result_type(y, dx if x is None else x, 2.0)
    y = y.astype(roomy(y.dtype), copy=False)
    areas: Array = widths * (y[..., 1:] + y[..., :-1]) / 2.0
    return areas.sum(-1).astype(dtype, copy=False)


def interp(
    x: Operand, xp: Array, fp: Array, left: Operand | None = None, right: Operand | None = None
) -> Array:
    """The line through the points (xp, fp), whose xp increase, at x."""
    if checked(xp).ndim != 1 or xp.shape != checked(fp).shape or not xp.size:
        raise ValueError(f"xp and fp must be vectors of one length, not {xp.shape} and {fp.shape}")
    real = widest_float(xp.device)
    x, _ = as_operands(x, xp)
    at = _core.full(real, xp.device, None, getattr(x, "shape", ()), x)
    xp, fp = xp.astype(real), fp.astype(_core.result_type(fp, real))
    below = _core.maximum(xp.searchsorted(at, "right") - 1, 0)
    above = _core.minimum(below + 1, xp.size - 1)
    start, end, value, after = xp.take(below), xp.take(above), fp.take(below), fp.take(above)
    slope = (after - value) / (end - start)
    line = slope * (at - start) + value
    line = _core.where(_core.isnan(line), slope * (at - end) + after, line)  # from an infinity
    line = _core.where(_core.isnan(line) & (value == after) & (at == at), value, line)
    ends = [fp[0] if left is None else left, fp[-1] if right is None else right]
    return select([at < xp[0], at > xp[-1], at == start], [*ends, value], line)


def cov(
    m: Array,
    y: Array | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The covariance matrix of variables, each of which is a row, or a column if not `rowvar`."""
    given = [m] if y is None else [m, y]
    if any(checked(each).ndim > 2 for each in given):
        raise ValueError(f"cov takes vectors and matrices, not {[each.shape for each in given]}")
    dtype = _core.result_type(*given, np.float64) if dtype is None else dtype
    rows = vstack([atleast_2d(each if rowvar else each.T) for each in given], dtype=dtype)
    rows = rows.astype(roomy(rows.dtype), copy=False)
    rows -= rows.mean(1, keepdims=True)
    freedom = max(rows.shape[1] - (int(not bias) if ddof is None else ddof), 0)
    return (rows @ rows.T.conj() / freedom).squeeze().astype(dtype, copy=False)


def corrcoef(
    x: Array, y: Array | None = None, rowvar: bool = True, *, dtype: DTypeLike | None = None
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
