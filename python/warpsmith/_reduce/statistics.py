"""Reductions that pass over NaNs, and summaries that are a few reductions each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index, axis_indices, checked, roomy
from .._basics.creation import as_operands
from .._core import nanargmax, nanargmin, nanmax, nanmean, nanmin, nanprod, nanstd, nansum, nanvar
from .._elementwise.composed import isclose
from .._shape.joining import concat
from .._shape.manipulation import diagonal

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from .._core import Array, Operand, Shape

__all__ = [
    "allclose", "amax", "amin", "array_equal", "average", "diff", "nanargmax", "nanargmin",
    "nanmax", "nanmean", "nanmin", "nanprod", "nanstd", "nansum", "nanvar", "ptp",
]  # fmt: skip

amax = _core.max
amin = _core.min


def ptp(
    x: Array, /, axis: Shape | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The greatest element less the least."""
    return _core.subtract(
        amax(x, axis, keepdims=keepdims), amin(x, axis, keepdims=keepdims), out=out
    )


def average(
    x: Array,
    /,
    axis: Shape | None = None,
    weights: Array | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """The weighted mean, and if `returned` the sum of the weights too."""
    if weights is None:
        mean = _core.mean(x, axis, keepdims=keepdims)
        total: Operand = x.size / max(mean.size, 1)
    else:
        if checked(weights).shape != checked(x).shape:
            weights = _along_axes(weights, x.shape, axis)
        dtype = _core.result_type(x, weights, x if x.dtype.kind in "fc" else np.float64)
        total = weights.sum(axis, roomy(dtype), keepdims=keepdims)
        mean = (x * weights.astype(roomy(dtype), copy=False)).sum(axis, keepdims=keepdims) / total
        mean = mean.astype(dtype, copy=False)
    if not returned:
        return mean
    return mean, _core.as_result(_core.full(mean.dtype, mean.device, None, mean.shape, total))


def _along_axes(weights: Array, shape: tuple[int, ...], axis: Shape | None) -> Array:
    axes = axis_indices(axis, len(shape))
    if weights.shape != tuple(shape[a] for a in axes):
        error = TypeError if axis is None else ValueError
        raise error(f"weights of shape {weights.shape} do not fit axis {axis} of shape {shape}")
    weights = weights.transpose(sorted(range(len(axes)), key=axes.__getitem__))
    return weights.reshape([n if a in axes else 1 for a, n in enumerate(shape)])


def trace(
    x: Array,
    /,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """The sum along a diagonal."""
    return diagonal(x, offset, axis1, axis2).sum(-1, dtype, out)


def diff(
    x: Array,
    /,
    n: int = 1,
    axis: int = -1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Array:
    """The differences of neighbours, taken n times, after adding elements at either end."""
    if n and checked(x).ndim and (prepend is not None or append is not None):
        shape = list(x.shape)
        shape[axis_index(axis, x.ndim)] = 1
        parts = [
            part
            if isinstance(part, _core.Array) and part.ndim
            else _core.full(None, x.device, None, shape, part)
            for part in (prepend, x, append)
            if part is not None
        ]
        x = concat(parts, axis)
    return _core.diff(x, n, axis)


def allclose(
    a: Operand, b: Operand, rtol: Operand = 1e-5, atol: Operand = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether isclose holds everywhere. It waits for the device."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def array_equal(a: Operand, b: Operand, /, equal_nan: bool = False) -> bool:
    """Whether the shapes and all elements are equal. It waits for the device."""
    a, b = as_operands(a, b)
    if getattr(a, "shape", ()) != getattr(b, "shape", ()):
        return False
    equal = _core.equal(a, b)
    return bool((equal | ((a != a) & (b != b)) if equal_nan else equal).all())
