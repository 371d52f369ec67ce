"""Reductions that pass over NaNs, and summaries that are a few reductions each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index, axis_indices, roomy
from .._base.kinds import kind_of
from .._base.operands import as_array, as_arrays, hosted
from .._basics.creation import as_operands
from .._elementwise.composed import isclose
from .._shape.joining import concat
from .._shape.manipulation import diagonal
from .builtin import max as amax
from .builtin import min as amin

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from .._core import Array, Operand, Shape

__all__ = [
    "allclose", "amax", "amin", "array_equal", "array_equiv", "average", "diff", "nanargmax",
    "nanargmin", "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar", "ptp",
]  # fmt: skip

nanargmax = hosted(_core.nanargmax)
nanargmin = hosted(_core.nanargmin)
nanmax = hosted(_core.nanmax)
nanmean = hosted(_core.nanmean)
nanmin = hosted(_core.nanmin)
nanprod = hosted(_core.nanprod)
nanstd = hosted(_core.nanstd)
nansum = hosted(_core.nansum)
nanvar = hosted(_core.nanvar)


def ptp(
    a: ArrayLike, axis: Shape | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The greatest element less the least.

    `axis`, `out` and `keepdims` are as for sum.
    """
    x = as_array(a)
    return _core.subtract(
        amax(x, axis, keepdims=keepdims), amin(x, axis, keepdims=keepdims), out=out
    )


def average(
    a: ArrayLike,
    axis: Shape | None = None,
    weights: ArrayLike | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """The weighted mean, and if `returned` the sum of the weights too.

    `axis` and `keepdims` are as for sum. `weights` has the shape of `a`, or of its axes in `axis`.
    Weights that sum to zero give NaN or an infinity, where NumPy raises ZeroDivisionError.
    """
    if weights is None:
        a = as_array(a)
        mean = _core.mean(a, axis, keepdims=keepdims)
        total: Operand = a.size / max(mean.size, 1)
    else:
        a, weights = as_arrays(a, weights)
        weights = along_axes(weights, a.shape, axis)
        dtype = _core.result_type(a, weights, a if kind_of(a.dtype) in "fc" else np.float64)
        total = weights.sum(axis, roomy(dtype), keepdims=keepdims)
        mean = (a * weights.astype(roomy(dtype), copy=False)).sum(axis, keepdims=keepdims) / total
        mean = mean.astype(dtype, copy=False)
    if not returned:
        return mean
    return mean, _core.as_result(_core.full(mean.dtype, mean.device, None, mean.shape, total))


def along_axes(weights: Array, shape: tuple[int, ...], axis: Shape | None) -> Array:
    """Weights for each element or along some axes, so that they broadcast to the shape."""
    if weights.shape == shape:
        return weights
    axes = axis_indices(axis, len(shape))
    if weights.shape != tuple(shape[a] for a in axes):
        error = TypeError if axis is None else ValueError
        raise error(f"weights of shape {weights.shape} do not fit axis {axis} of shape {shape}")
    weights = weights.transpose(sorted(range(len(axes)), key=axes.__getitem__))
    return weights.reshape([n if a in axes else 1 for a, n in enumerate(shape)])


def trace(
    a: ArrayLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """The sum along a diagonal.

    The diagonal is that of `axis1` and `axis2`, `offset` places above the main one. `dtype` and
    `out` are as for sum.
    """
    return diagonal(a, offset, axis1, axis2).sum(-1, dtype, out)


def diff(
    a: ArrayLike,
    n: int = 1,
    axis: int = -1,
    prepend: Any = None,
    append: Any = None,
) -> Array:
    """The differences of neighbours along `axis`, taken `n` times.

    `prepend` and `append` are added at the ends first. Unlike NumPy's, it gives a copy for `n=0`.
    """
    x = as_array(a)
    if n and x.ndim and (prepend is not None or append is not None):
        shape = list(x.shape)
        shape[axis_index(axis, x.ndim)] = 1
        parts = [
            part
            if isinstance(part, _core.Array) and part.ndim
            else _core.full(None, x.device, None, shape, part)
            for part in as_operands(prepend, x, append)
            if part is not None
        ]
        x = concat(parts, axis)
    return _core.diff(x, n, axis)


def allclose(
    a: Operand, b: Operand, rtol: Operand = 1e-5, atol: Operand = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether isclose holds everywhere. It waits for the device.

    `rtol` and `atol` are the relative and absolute tolerances. With `equal_nan`, two NaNs are
    close. The result is a Python bool.
    """
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def array_equal(a1: Operand, a2: Operand, equal_nan: bool = False) -> bool:
    """Whether the shapes and all elements are equal. It waits for the device.

    With `equal_nan`, two NaNs are equal. The result is a Python bool.
    """
    a1, a2 = as_operands(a1, a2)
    if getattr(a1, "shape", ()) != getattr(a2, "shape", ()):
        return False
    equal = _core.equal(a1, a2)
    return bool((equal | ((a1 != a1) & (a2 != a2)) if equal_nan else equal).all())


def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    """Whether the two broadcast, and all elements are then equal. It waits for the device."""
    a1, a2 = as_arrays(a1, a2)
    if any(
        m != n and 1 not in (m, n) for m, n in zip(a1.shape[::-1], a2.shape[::-1], strict=False)
    ):
        return False
    return bool((a1 == a2).all())
