"""Elementwise functions, under the Array API standard's names and NumPy's."""

from __future__ import annotations

import builtins
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._checks import dtype_of
from ._core import Array
from ._creation import as_operands, asarray

if TYPE_CHECKING:
    from ._core import Operand

__all__ = [
    "abs", "absolute", "acos", "acosh", "add", "angle", "arccos", "arccosh", "arcsin", "arcsinh",
    "arctan", "arctan2", "arctanh", "around", "asin", "asinh", "atan", "atan2", "atanh",
    "bitwise_and", "bitwise_invert", "bitwise_left_shift", "bitwise_not", "bitwise_or",
    "bitwise_right_shift", "bitwise_xor", "cbrt", "ceil", "clip", "conj", "conjugate", "copysign",
    "cos", "cosh", "deg2rad", "degrees", "divide", "divmod", "equal", "exp", "exp2", "expm1",
    "fabs", "fix", "float_power", "floor", "floor_divide", "fmax", "fmin", "fmod", "gcd", "greater",
    "greater_equal", "heaviside", "hypot", "imag", "invert", "isclose", "iscomplex", "isfinite",
    "isinf", "isnan", "isneginf", "isposinf", "isreal", "lcm", "left_shift", "less", "less_equal",
    "log", "log1p", "log2", "log10", "logaddexp", "logaddexp2", "logical_and", "logical_not",
    "logical_or", "logical_xor", "maximum", "minimum", "mod", "modf", "multiply", "nan_to_num",
    "negative", "nextafter", "not_equal", "positive", "pow", "power", "rad2deg", "radians", "real",
    "reciprocal", "remainder", "right_shift", "rint", "round", "sign", "signbit", "sin", "sinc",
    "sinh", "sqrt", "square", "subtract", "tan", "tanh", "true_divide", "trunc", "where",
]  # fmt: skip

abs = absolute = _core.abs
acos = arccos = _core.acos
acosh = arccosh = _core.acosh
add = _core.add
asin = arcsin = _core.asin
asinh = arcsinh = _core.asinh
atan = arctan = _core.atan
atan2 = arctan2 = _core.atan2
atanh = arctanh = _core.atanh
bitwise_and = _core.bitwise_and
bitwise_invert = invert = bitwise_not = _core.bitwise_invert
bitwise_left_shift = left_shift = _core.bitwise_left_shift
bitwise_or = _core.bitwise_or
bitwise_right_shift = right_shift = _core.bitwise_right_shift
bitwise_xor = _core.bitwise_xor
cbrt = _core.cbrt
ceil = _core.ceil
conj = conjugate = _core.conj
copysign = _core.copysign
cos = _core.cos
cosh = _core.cosh
deg2rad = radians = _core.deg2rad
divide = true_divide = _core.divide
equal = _core.equal
exp = _core.exp
exp2 = _core.exp2
expm1 = _core.expm1
fabs = _core.fabs
float_power = _core.float_power
floor = _core.floor
floor_divide = _core.floor_divide
fmax = _core.fmax
fmin = _core.fmin
fmod = _core.fmod
gcd = _core.gcd
greater = _core.greater
greater_equal = _core.greater_equal
heaviside = _core.heaviside
hypot = _core.hypot
isfinite = _core.isfinite
isinf = _core.isinf
isnan = _core.isnan
lcm = _core.lcm
less = _core.less
less_equal = _core.less_equal
log = _core.log
log10 = _core.log10
log1p = _core.log1p
log2 = _core.log2
logaddexp = _core.logaddexp
logaddexp2 = _core.logaddexp2
logical_and = _core.logical_and
logical_not = _core.logical_not
logical_or = _core.logical_or
logical_xor = _core.logical_xor
maximum = _core.maximum
minimum = _core.minimum
multiply = _core.multiply
negative = _core.negative
nextafter = _core.nextafter
not_equal = _core.not_equal
positive = _core.positive
pow = power = _core.pow
rad2deg = degrees = _core.rad2deg
reciprocal = _core.reciprocal
remainder = mod = _core.remainder
rint = _core.rint
sign = _core.sign
signbit = _core.signbit
sin = _core.sin
sinc = _core.sinc
sinh = _core.sinh
sqrt = _core.sqrt
square = _core.square
subtract = _core.subtract
tan = _core.tan
tanh = _core.tanh
trunc = _core.trunc
where = _core.where
fix = trunc


def _extremes(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    if dtype.kind in "iu":
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    if dtype.kind == "c":
        return complex(-np.inf, -np.inf), complex(np.inf, np.inf)
    return (False, True) if dtype.kind == "b" else (-np.inf, np.inf)


def clip(
    x: Operand,
    /,
    min: Operand | None = None,
    max: Operand | None = None,
    out: Array | None = None,
    *,
    a_min: Operand | None = None,
    a_max: Operand | None = None,
) -> Array:
    """Limit the values to a range. They keep their dtype, unless a bound is of a higher kind."""
    if (min is not None and a_min is not None) or (max is not None and a_max is not None):
        raise TypeError("a_min and a_max mean the same as min and max; give only one of each")
    x, low, high = as_operands(x, a_min if min is None else min, a_max if max is None else max)
    given = (getattr(each, "dtype", each) for each in (x, low, high) if each is not None)
    common = _core.result_type(*given)
    least, greatest = _extremes(common)
    if low is None or (type(low) is int and common.kind in "iu" and low < least):
        low = least
    if high is None or (type(high) is int and common.kind in "iu" and high > greatest):
        high = greatest
    return _core.clip(x, low, high, out=out)


def round(x: Operand, /, decimals: int = 0, out: Array | None = None) -> Array:
    """Round to a number of decimal places, and a half to the even neighbour."""
    dtype = dtype_of(x)
    if not decimals or (decimals > 0 and dtype.kind in "iu"):
        return _core.round(x, out=out)
    places = builtins.abs(operator.index(decimals))
    if dtype.kind in "iu":
        step = 10 ** builtins.min(places, 20)
        return _core.round_to_multiple(x, step if step <= np.iinfo(dtype).max else 0, out=out)
    scale = float(f"1e{places}")
    factors = (scale, 1.0) if decimals > 0 else (1.0, scale)
    if dtype == np.float16 and scale > np.finfo(dtype).max:
        wide = _core.round_scaled(_core.cast(x, np.float32(0)), *factors)
        return _core.cast(wide, dtype.type(0), out=out)
    if dtype.kind in "fc":
        return _core.round_scaled(x, *factors, out=out)
    return _core.cast(_core.round_scaled(x, *factors), dtype.type(0), out=out)


around = round


def nan_to_num(
    x: Array,
    /,
    copy: bool = True,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Array:
    """Replace NaN, by default with 0, and the infinities, by default with the largest numbers."""
    dtype, out = dtype_of(x), None if copy else x
    if dtype.kind not in "fc":
        return _core.nan_to_num(x, 0, 0, 0, out=out)
    largest = float(np.finfo(dtype).max)
    high, low = largest if posinf is None else posinf, -largest if neginf is None else neginf
    return _core.nan_to_num(x, nan, high, low, out=out)


def isclose(
    a: Operand, b: Operand, rtol: Operand = 1e-5, atol: Operand = 1e-8, equal_nan: bool = False
) -> Array:
    """Whether abs(a - b) <= atol + rtol * abs(b)."""
    a, b = as_operands(a, b)
    narrow = [x for x in (a, b) if isinstance(x, Array) and not x.device.supports(np.float64)]
    if narrow and dtype_of(a).kind in "iu" and dtype_of(b).kind in "iu":
        # float32 would take large neighbours for equal, so their distance is found first.
        u, v = (asarray(x, device=narrow[0].device).astype(np.int64) for x in (a, b))
        distance = where(greater(a, b), u - v, v - u).view(np.uint64)
        return distance <= abs(v.astype(np.float32)) * rtol + atol
    close = _core.isclose(a, b, rtol, atol)
    return close | ((a != a) & (b != b)) if equal_nan else close


def real(x: Operand, /) -> Array:
    """The real parts: of an array, a view."""
    return x.real if isinstance(x, Array) else _core.real(x)


def imag(x: Operand, /) -> Array:
    """The imaginary parts: of an array, a view."""
    return x.imag if isinstance(x, Array) else _core.imag(x)


def angle(z: Operand, /, deg: bool = False) -> Array:
    """The argument of complex numbers, in radians or degrees."""
    result = atan2(imag(z), real(z)) if dtype_of(z).kind == "c" else atan2(0, z)
    return rad2deg(result) if deg else result


def _real_only(name: str, x: Operand) -> Operand:
    if dtype_of(x).kind == "c":
        raise TypeError(f"{name} does not apply to {dtype_of(x)}")
    return x


def isposinf(x: Operand, /, out: Array | None = None) -> Array:
    """Whether each element is positive infinity."""
    return equal(_real_only("isposinf", x), np.float16("inf"), out=out)


def isneginf(x: Operand, /, out: Array | None = None) -> Array:
    """Whether each element is negative infinity."""
    return equal(_real_only("isneginf", x), np.float16("-inf"), out=out)


def isreal(x: Operand, /) -> Array:
    """Whether each element's imaginary part is zero."""
    return imag(x) == 0


def iscomplex(x: Operand, /) -> Array:
    """Whether each element's imaginary part is not zero."""
    return imag(x) != 0


def divmod(x1: Operand, x2: Operand, /) -> tuple[Array, Array]:
    """floor_divide and remainder."""
    return floor_divide(x1, x2), remainder(x1, x2)


def modf(x: Operand, /) -> tuple[Array, Array]:
    """The fractional and whole parts, each with the sign of x."""
    x = _core.cast(x, np.promote_types(dtype_of(x), np.float16).type(0))
    whole = trunc(x)
    return copysign(where(isinf(x), 0, x - whole), x), whole
