"""Elementwise functions that are a few operations each."""

from __future__ import annotations

import builtins
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import dtype_of
from .._base.kinds import as_dtype, float_info, is_half, kind_of
from .._base.operands import as_array
from .._basics.creation import as_operands, asarray
from .._core import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Operand

__all__ = [
    "angle", "around", "clip", "divmod", "frexp", "imag", "isclose", "iscomplex", "isneginf",
    "isposinf", "isreal", "modf", "nan_to_num", "real", "round", "spacing",
]  # fmt: skip


def _extremes(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    if dtype.kind in "iu":
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    if dtype.kind == "c":
        return complex(-np.inf, -np.inf), complex(np.inf, np.inf)
    return (False, True) if dtype.kind == "b" else (-np.inf, np.inf)


def clip(
    a: Operand,
    min: Operand | None = None,
    max: Operand | None = None,
    out: Array | None = None,
    *,
    a_min: Operand | None = None,
    a_max: Operand | None = None,
    **options: Any,
) -> Array:
    """Limit the values to a range. They keep their dtype, unless a bound is of a higher kind.

    `min` and `max`, also named `a_min` and `a_max`, are numbers, arrays or None. `out` receives the
    result, and the other options are those of a ufunc. Unlike NumPy's, a bound of a wider dtype of
    the same kind does not widen the result.
    """
    if (min is not None and a_min is not None) or (max is not None and a_max is not None):
        raise TypeError("a_min and a_max mean the same as min and max; give only one of each")
    x, low, high = as_operands(a, a_min if min is None else min, a_max if max is None else max)
    given = (getattr(each, "dtype", each) for each in (x, low, high) if each is not None)
    common = _core.result_type(*given)
    least, greatest = _extremes(common)
    if low is None or (type(low) is int and common.kind in "iu" and low < least):
        low = least
    if high is None or (type(high) is int and common.kind in "iu" and high > greatest):
        high = greatest
    return _core.clip(x, low, high, out=out, **options)


def round(a: Operand, decimals: int = 0, out: Array | None = None) -> Array:
    """Round to a number of decimal places, and a half to the even neighbour.

    `decimals` may be negative, to round to tens or hundreds. `out` receives the result. Unlike
    NumPy's, it is exact for large integers.
    """
    (a,) = as_operands(a)
    dtype = dtype_of(a)
    if not decimals or (decimals > 0 and dtype.kind in "iu"):
        return _core.round(a, out=out)
    places = builtins.abs(operator.index(decimals))
    if dtype.kind in "iu":
        step = 10 ** builtins.min(places, 20)
        return _core.round_to_multiple(a, step if step <= np.iinfo(dtype).max else 0, out=out)
    scale = float(f"1e{places}")
    factors = (scale, 1.0) if decimals > 0 else (1.0, scale)
    if is_half(dtype) and scale > float(float_info(dtype).max):
        wide = _core.round_scaled(_core.cast(a, np.float32(0)), *factors)
        return _core.cast(wide, dtype.type(0), out=out)
    if kind_of(dtype) in "fc":
        return _core.round_scaled(a, *factors, out=out)
    return _core.cast(_core.round_scaled(a, *factors), dtype.type(0), out=out)


around = round


def nan_to_num(
    x: ArrayLike,
    copy: bool = True,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Array:
    """Replace NaN, by default with 0, and the infinities, by default with the largest numbers.

    `nan`, `posinf` and `neginf` are the replacements. With `copy=False`, the array itself is
    changed.
    """
    x = as_array(x)
    dtype, out = x.dtype, None if copy else x
    if kind_of(dtype) not in "fc":
        return _core.nan_to_num(x, 0, 0, 0, out=out)
    largest = float(float_info(dtype).max)
    high, low = largest if posinf is None else posinf, -largest if neginf is None else neginf
    return _core.nan_to_num(x, nan, high, low, out=out)


def isclose(
    a: Operand, b: Operand, rtol: Operand = 1e-5, atol: Operand = 1e-8, equal_nan: bool = False
) -> Array:
    """Whether abs(a - b) <= atol + rtol * abs(b).

    `rtol` is the relative tolerance, and `atol` the absolute one. With `equal_nan`, two NaNs are
    close.
    """
    a, b = as_operands(a, b)
    narrow = [x for x in (a, b) if isinstance(x, Array) and not x.device.supports(np.float64)]
    if narrow and dtype_of(a).kind in "iu" and dtype_of(b).kind in "iu":
        # float32 would take large neighbours for equal, so their distance is found first.
        u, v = (asarray(x, device=narrow[0].device).astype(np.int64) for x in (a, b))
        distance = _core.where(_core.greater(a, b), u - v, v - u).view(np.uint64)
        return distance <= _core.abs(v.astype(np.float32)) * rtol + atol
    close = _core.isclose(a, b, rtol, atol)
    return close | ((a != a) & (b != b)) if equal_nan else close


def real(val: Operand) -> Array:
    """The real parts: of an array, a view."""
    return val.real if isinstance(val, Array) else _core.real(val)


def imag(val: Operand) -> Array:
    """The imaginary parts: of an array, a view."""
    return val.imag if isinstance(val, Array) else _core.imag(val)


def angle(z: Operand, deg: bool = False) -> Array:
    """The angle of each complex number in `z`, in radians, or with `deg` in degrees."""
    result = _core.atan2(imag(z), real(z)) if dtype_of(z).kind == "c" else _core.atan2(0, z)
    return _core.rad2deg(result) if deg else result


def _real_only(name: str, x: Operand) -> Operand:
    if dtype_of(x).kind == "c":
        raise TypeError(f"{name} does not apply to {dtype_of(x)}")
    return x


def isposinf(x: Operand, out: Array | None = None) -> Array:
    """Whether each element is positive infinity.

    `out` receives the result.
    """
    return _core.equal(_real_only("isposinf", x), np.float16("inf"), out=out)


def isneginf(x: Operand, out: Array | None = None) -> Array:
    """Whether each element is negative infinity.

    `out` receives the result.
    """
    return _core.equal(_real_only("isneginf", x), np.float16("-inf"), out=out)


def isreal(x: Operand) -> Array:
    """Whether each element's imaginary part is zero."""
    return imag(x) == 0


def iscomplex(x: Operand) -> Array:
    """Whether each element's imaginary part is not zero."""
    return imag(x) != 0


def _floating(x: Operand, dtype: Any = None) -> Array:
    dtype = as_dtype(dtype or dtype_of(x))
    return _core.cast(x, (dtype if is_half(dtype) else np.promote_types(dtype, np.float16)).type(0))


def _both(
    results: tuple[Array, Array], outs: tuple[Array | None, ...], options: dict[str, Any]
) -> tuple[Array, Array]:
    """Treats two results as the options of an elementwise function say."""
    if not outs and not options:
        return results
    one, other = (*(outs or options.pop("out", None) or ()), None, None)[:2]
    return _core.positive(results[0], out=one, **options), _core.positive(
        results[1], out=other, **options
    )


def divmod(
    x1: Operand, x2: Operand, /, *outs: Array | None, dtype: Any = None, **options: Any
) -> tuple[Array, Array]:
    """The pair of floor_divide(x1, x2) and remainder(x1, x2).

    It takes two outputs, by position or as `out`. `dtype` and the other options are those of a
    ufunc.
    """
    typed = {} if dtype is None else {"dtype": dtype}
    return _both(
        (_core.floor_divide(x1, x2, **typed), _core.remainder(x1, x2, **typed)), outs, options
    )


def modf(
    x: Operand, /, *outs: Array | None, dtype: Any = None, **options: Any
) -> tuple[Array, Array]:
    """The fractional and whole parts, each with the sign of x.

    It takes two outputs, by position or as `out`. `dtype` and the other options are those of a
    ufunc.
    """
    x = _floating(x, dtype)
    whole = _core.trunc(x)
    return _both(
        (_core.copysign(_core.where(_core.isinf(x), 0, x - whole), x), whole), outs, options
    )


def frexp(
    x: Operand, /, *outs: Array | None, dtype: Any = None, **options: Any
) -> tuple[Array, Array]:
    """A fraction of magnitude from 0.5 up to 1, and the power of two that scales it to x.

    It takes two outputs, by position or as `out`. `dtype` and the other options are those of a
    ufunc.
    """
    x = _floating(x, dtype)
    exponent = _core.binary_exponent(x)
    return _both((_core.ldexp(x, -exponent), exponent), outs, options)


def spacing(x: Operand, /, out: Array | None = None, *, dtype: Any = None, **options: Any) -> Array:
    """The distance to the next float that is further from zero.

    `out`, `dtype` and the other options are those of a ufunc.
    """
    x = _floating(x, dtype)
    far = _core.where(x < 0, x.dtype.type(-np.inf), x.dtype.type(np.inf))
    return _core.subtract(_core.nextafter(x, far), x, out=out, **options)
