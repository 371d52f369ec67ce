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
def set_writable(x: Array, is_writable: bool, /) -> None: ...
def as_strided(x: Array, shape: Shape, strides: Shape, /) -> Array: ...
def correlate(signal: Array, taps: Array, lead: int, count: int, /) -> Array: ...
def combine_at(op: str, x: Array, positions: Array, values: Array, /) -> None: ...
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
subtract: Function
multiply: Function
divide: Function
floor_divide: Function
remainder: Function
pow: Function
negative: Function
positive: Function
abs: Function
square: Function
sqrt: Function
maximum: Function
minimum: Function
equal: Function
not_equal: Function
less: Function
less_equal: Function
greater: Function
greater_equal: Function
bitwise_and: Function
bitwise_or: Function
bitwise_xor: Function
bitwise_invert: Function
bitwise_left_shift: Function
bitwise_right_shift: Function
logical_and: Function
logical_or: Function
logical_xor: Function
logical_not: Function
isnan: Function
isinf: Function
isfinite: Function
where: Function
exp: Function
expm1: Function
exp2: Function
log: Function
log1p: Function
log2: Function
log10: Function
logaddexp: Function
logaddexp2: Function
sin: Function
cos: Function
tan: Function
asin: Function
acos: Function
atan: Function
atan2: Function
sinh: Function
cosh: Function
tanh: Function
asinh: Function
acosh: Function
atanh: Function
sinc: Function
deg2rad: Function
rad2deg: Function
hypot: Function
cbrt: Function
reciprocal: Function
float_power: Function
fmod: Function
gcd: Function
lcm: Function
ceil: Function
floor: Function
trunc: Function
rint: Function
round: Function
round_scaled: Function
round_to_multiple: Function
fabs: Function
sign: Function
signbit: Function
copysign: Function
nextafter: Function
heaviside: Function
fmax: Function
fmin: Function
clip: Function
nan_to_num: Function
isclose: Function
real: Function
imag: Function
conj: Function
cast: Function
bitwise_count: Function
ldexp: Function
binary_exponent: Function
i0: Function

def documented(name: str, doc: str, /) -> Function: ...
