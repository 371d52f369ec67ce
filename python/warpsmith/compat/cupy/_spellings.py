"""Names and arguments that NumPy has dropped, or never had, and CuPy has."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.exceptions import AxisError, ComplexWarning, RankWarning, TooHardError
from numpy.exceptions import VisibleDeprecationWarning as VisibleDeprecationWarning
from numpy.typing import DTypeLike

import warpsmith as ws

__all__ = [
    "NAN", "NINF", "NZERO", "PINF", "PZERO", "AxisError", "ComplexWarning", "Inf", "Infinity",
    "NaN", "RankWarning", "TooHardError", "VisibleDeprecationWarning", "allclose", "alltrue",
    "argmax", "argmin", "array_equal", "array_equiv", "asfarray", "cfloat", "complex_", "corrcoef",
    "cumproduct", "delete", "float_", "histogram2d", "histogramdd", "in1d", "infty", "msort",
    "nanargmax", "nanargmin", "percentile", "product", "quantile", "reshape", "round_",
    "row_stack", "singlecomplex", "sometrue", "trapz", "unpackbits", "unravel_index",
]  # fmt: skip

Inf = Infinity = PINF = infty = np.inf
NAN = NaN = np.nan
NINF, NZERO, PZERO = -np.inf, -0.0, 0.0
float_, singlecomplex = np.float64, np.complex64
cfloat = complex_ = np.complex128
alltrue, sometrue, product, cumproduct = ws.all, ws.any, ws.prod, ws.cumprod
round_, row_stack, trapz = ws.round, ws.vstack, ws.trapezoid


def asfarray(a: Any, dtype: DTypeLike = np.float64) -> ws.Array:
    """asarray, with float64 in place of a dtype that is neither floating nor complex."""
    return ws.asarray(a, dtype if np.dtype(dtype).kind in "fc" else np.float64)


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> ws.Array:
    """isin, flattened."""
    return ws.isin(ar1, ar2, assume_unique=assume_unique, invert=invert).ravel()


def msort(a: Any) -> ws.Array:
    """A copy that is sorted along the first axis."""
    return ws.sort(a, axis=0)


def _renamed(function: Callable[..., Any], theirs: str, ours: str) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        if (value := keywords.pop(theirs, None)) is not None:
            keywords[ours] = value
        return function(*arguments, **keywords)

    return call


delete = _renamed(ws.delete, "indices", "obj")
percentile = _renamed(ws.percentile, "interpolation", "method")
quantile = _renamed(ws.quantile, "interpolation", "method")
reshape = _renamed(ws.reshape, "newshape", "shape")
unravel_index = _renamed(ws.unravel_index, "dims", "shape")


def _with_dtype(function: Callable[..., ws.Array]) -> Callable[..., ws.Array]:
    def find(
        a: Any,
        axis: int | None = None,
        dtype: DTypeLike | None = None,
        out: ws.Array | None = None,
        keepdims: bool = False,
    ) -> ws.Array:
        found = function(a, axis=axis, out=out, keepdims=keepdims)
        return found if dtype is None or out is not None else found.astype(dtype, copy=False)

    find.__name__, find.__doc__ = function.__name__, function.__doc__
    return find


argmax, argmin = _with_dtype(ws.argmax), _with_dtype(ws.argmin)
nanargmax, nanargmin = _with_dtype(ws.nanargmax), _with_dtype(ws.nanargmin)


def _as_array(function: Callable[..., bool]) -> Callable[..., ws.Array]:
    @functools.wraps(function)
    def compare(*arguments: Any, **keywords: Any) -> ws.Array:
        return ws.asarray(function(*arguments, **keywords))[()]

    return compare


allclose = _as_array(ws.allclose)
array_equal, array_equiv = _as_array(ws.array_equal), _as_array(ws.array_equiv)


def corrcoef(
    a: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: object = None,
    ddof: object = None,
    *,
    dtype: DTypeLike | None = None,
) -> ws.Array:
    """Pearson's coefficients, which `bias` and `ddof` do not change."""
    return ws.corrcoef(a, y, rowvar, dtype=dtype)


def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, weights: Any = None, density: Any = None
) -> Any:
    """NumPy's, with `weights` before `density`."""
    return ws.histogram2d(x, y, bins, range, weights=weights, density=density)


def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, weights: Any = None, density: Any = False
) -> Any:
    """NumPy's, with `weights` before `density`."""
    return ws.histogramdd(sample, bins, range, weights=weights, density=density)


def unpackbits(a: Any, axis: int | None = None, bitorder: Any = "big") -> ws.Array:
    """NumPy's, without `count`."""
    return ws.unpackbits(a, axis, bitorder=bitorder)
