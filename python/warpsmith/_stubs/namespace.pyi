from collections.abc import Callable, Mapping
from typing import Any, Self, final

import numpy as np
from numpy.typing import DTypeLike

from .._core import Array, Device, DeviceLike, Function, Shape

functions_by_ufunc: dict[np.ufunc, Function]

@final
class Hosted:
    def __new__(cls, function: Callable[..., Any], otherwise: Callable[..., Any], /) -> Self: ...
    def __call__(self, *arguments: Any, **options: Any) -> Any: ...

def to_capsule(x: Array, is_unversioned: bool, stream: int, copy: bool | None, /) -> Any: ...
def from_capsule(capsule: object, stream: int, /) -> Array: ...
def dlpack_describe(device: DeviceLike, /) -> tuple[int, int]: ...
def dlpack_find(type: int, number: int, /) -> Device: ...
def current_stream_handle(device: DeviceLike, /) -> int: ...
def is_value(x: object, /) -> bool: ...
def as_result(x: Array, /) -> Array: ...
def extend_array(members: Mapping[str, object], /) -> None: ...
def extend_generator(members: Mapping[str, object], /) -> None: ...
def docstring(owner: str, name: str, /) -> str: ...
def set_writable(x: Array, is_writable: bool, /) -> None: ...
def as_strided(x: Array, shape: Shape, strides: Shape, /) -> Array: ...
def correlate(signal: Array, taps: Array, lead: int, count: int, /) -> Array: ...
def combine_at(op: str, x: Array, positions: Array, values: Array, /) -> None: ...
def reduce_at(op: str, x: Array, starts: Array, axis: int, dtype: Any, /) -> Array: ...
def expand_dims(x: Array, axes: Shape, /) -> Array: ...
def squeeze(x: Array, axes: Shape | None, /) -> Array: ...
def flip(x: Array, axes: Shape | None, /) -> Array: ...
def tile(x: Array, repetitions: Shape, /) -> Array: ...
def move_axes(x: Array, sources: Shape, destinations: Shape, /) -> Array: ...
def diagonal(x: Array, offset: int, rows: int, columns: int, /) -> Array: ...
def overlaps(a: Array, b: Array, /) -> bool: ...
def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]: ...
def join(
    arrays: tuple[Array, ...], axis: int, is_new: bool, dtype: DTypeLike | None, /
) -> Array: ...
def roll(x: Array, shifts: Shape, axes: Shape | None, /) -> Array: ...
def pad(x: Array, mode: int, sides: tuple[tuple[Any, ...], ...], /) -> Array: ...
def triangle(x: Array, offset: int, is_upper: bool, /) -> Array: ...
def diff(x: Array, times: int, axis: int, /) -> Array: ...
def vector_norm(x: Array, order: float, axes: Shape | None, keepdims: bool, /) -> Array: ...

add: Function
"""The sum, x1 + x2."""
subtract: Function
"""The difference, x1 - x2."""
multiply: Function
"""The product, x1 * x2."""
divide: Function
"""The quotient, x1 / x2."""
floor_divide: Function
"""The quotient rounded down, x1 // x2."""
remainder: Function
"""x1 % x2, with the sign of x2."""
pow: Function
"""The power, x1 ** x2. Unlike NumPy's, an integer to a negative array element is truncated."""
negative: Function
"""The negative, -x."""
positive: Function
"""A copy, +x."""
abs: Function
"""The absolute value; of a complex number, its magnitude."""
square: Function
"""The square, x * x."""
sqrt: Function
"""The square root."""
maximum: Function
"""The greater of two, or NaN if either is."""
minimum: Function
"""The lesser of two, or NaN if either is."""
equal: Function
"""Whether x1 == x2."""
not_equal: Function
"""Whether x1 != x2."""
less: Function
"""Whether x1 < x2."""
less_equal: Function
"""Whether x1 <= x2."""
greater: Function
"""Whether x1 > x2."""
greater_equal: Function
"""Whether x1 >= x2."""
bitwise_and: Function
"""The bitwise and, x1 & x2."""
bitwise_or: Function
"""The bitwise or, x1 | x2."""
bitwise_xor: Function
"""The bitwise exclusive or, x1 ^ x2."""
bitwise_invert: Function
"""The bits inverted, ~x."""
bitwise_left_shift: Function
"""The bitwise shift to the left, x1 << x2."""
bitwise_right_shift: Function
"""The bitwise shift to the right, x1 >> x2."""
logical_and: Function
"""Whether both are true."""
logical_or: Function
"""Whether either is true."""
logical_xor: Function
"""Whether exactly one is true."""
logical_not: Function
"""Whether x is false."""
isnan: Function
"""Whether x is NaN."""
isinf: Function
"""Whether x is infinite."""
isfinite: Function
"""Whether x is neither infinite nor NaN."""
where: Function
"""x1 where the condition holds, and x2 elsewhere. With the condition alone, it is nonzero."""
exp: Function
"""e to the power x."""
expm1: Function
"""exp(x) - 1, accurate near zero."""
exp2: Function
"""2 to the power x."""
log: Function
"""The natural logarithm."""
log1p: Function
"""log(1 + x), accurate near zero."""
log2: Function
"""The logarithm to base 2."""
log10: Function
"""The logarithm to base 10."""
logaddexp: Function
"""log(exp(x1) + exp(x2)), without overflow."""
logaddexp2: Function
"""log2(2**x1 + 2**x2), without overflow."""
sin: Function
"""The sine of an angle in radians."""
cos: Function
"""The cosine of an angle in radians."""
tan: Function
"""The tangent of an angle in radians."""
asin: Function
"""The inverse sine, in radians."""
acos: Function
"""The inverse cosine, in radians."""
atan: Function
"""The inverse tangent, in radians."""
atan2: Function
"""The angle of the point (x2, x1), in radians."""
sinh: Function
"""The hyperbolic sine."""
cosh: Function
"""The hyperbolic cosine."""
tanh: Function
"""The hyperbolic tangent."""
asinh: Function
"""The inverse hyperbolic sine."""
acosh: Function
"""The inverse hyperbolic cosine."""
atanh: Function
"""The inverse hyperbolic tangent."""
sinc: Function
"""sin(pi * x) / (pi * x)."""
deg2rad: Function
"""Degrees as radians."""
rad2deg: Function
"""Radians as degrees."""
hypot: Function
"""sqrt(x1**2 + x2**2), without overflow on the way."""
cbrt: Function
"""The cube root."""
reciprocal: Function
"""1 / x, in the dtype of x."""
float_power: Function
"""x1 ** x2, in float64 or complex128."""
fmod: Function
"""The remainder, with the sign of x1."""
gcd: Function
"""The greatest common divisor."""
lcm: Function
"""The least common multiple."""
ceil: Function
"""The least whole number that is not below x."""
floor: Function
"""The greatest whole number that is not above x."""
trunc: Function
"""The whole part, rounded toward zero."""
rint: Function
"""The nearest whole number; a half goes to the even one."""
round: Function
round_scaled: Function
round_to_multiple: Function
fabs: Function
"""The absolute value, as a float."""
sign: Function
"""-1, 0 or 1; of a complex number, x / abs(x)."""
signbit: Function
"""Whether the sign bit is set."""
copysign: Function
"""The magnitude of x1 with the sign of x2."""
nextafter: Function
"""The float that follows x1 in the direction of x2."""
heaviside: Function
"""0 below zero, 1 above, and x2 at zero."""
fmax: Function
"""The greater of two, ignoring a NaN."""
fmin: Function
"""The lesser of two, ignoring a NaN."""
clip: Function
nan_to_num: Function
isclose: Function
real: Function
imag: Function
conj: Function
"""The complex conjugate."""
cast: Function
bitwise_count: Function
"""How many bits of abs(x) are set."""
ldexp: Function
"""x1 * 2**x2, for an integer x2."""
binary_exponent: Function
i0: Function
"""The modified Bessel function of the first kind and order 0."""
