"""Dtypes and constants, which are NumPy's, and the questions that can be asked of dtypes."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import _core
from .._base.checks import dtype_of
from .._base.kinds import as_dtype, float_info, is_bfloat16
from .._base.operands import as_array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from .._core import Array, DeviceLike

__all__ = [
    "False_", "True_",
    "astype",
    "bool",
    "bool_",
    "byte",
    "can_cast",
    "cdouble",
    "complex64",
    "complex128",
    "complexfloating",
    "csingle",
    "double",
    "dtype",
    "e",
    "euler_gamma",
    "finfo",
    "float16",
    "float32",
    "float64",
    "floating",
    "generic",
    "half",
    "iinfo",
    "inexact",
    "inf",
    "int8",
    "int16",
    "int32",
    "int64",
    "int_",
    "intc",
    "integer",
    "intp",
    "iscomplexobj",
    "isdtype",
    "isrealobj",
    "isscalar",
    "issubdtype",
    "long",
    "longlong",
    "nan",
    "newaxis",
    "number",
    "pi",
    "promote_types",
    "result_type",
    "short",
    "signedinteger",
    "single",
    "ubyte",
    "uint",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "uintc",
    "uintp",
    "ulong",
    "ulonglong",
    "unsignedinteger",
    "ushort",
    "void",
]  # fmt: skip

bool = np.bool
bool_ = np.bool_
int8 = np.int8
int16 = np.int16
int32 = np.int32
int64 = np.int64
uint8 = np.uint8
uint16 = np.uint16
uint32 = np.uint32
uint64 = np.uint64
float16 = np.float16
float32 = np.float32
float64 = np.float64
complex64 = np.complex64
complex128 = np.complex128
intp = np.intp
uintp = np.uintp
half = np.half
single = np.single
double = np.double
csingle = np.csingle
cdouble = np.cdouble
byte = np.byte
ubyte = np.ubyte
short = np.short
ushort = np.ushort
intc = np.intc
uintc = np.uintc
int_ = np.int_
uint = np.uint
long = np.long
ulong = np.ulong
longlong = np.longlong
ulonglong = np.ulonglong
void = np.void

dtype = np.dtype
generic = np.generic
number = np.number
integer = np.integer
signedinteger = np.signedinteger
unsignedinteger = np.unsignedinteger
inexact = np.inexact
floating = np.floating
complexfloating = np.complexfloating

False_ = np.False_
True_ = np.True_
e = np.e
euler_gamma = np.euler_gamma
inf = np.inf
nan = np.nan
newaxis = np.newaxis
pi = np.pi

promote_types = np.promote_types
result_type = _core.result_type


class FloatInfo(NamedTuple):
    """The limits of a floating dtype, or of a complex one's parts."""

    dtype: np.dtype[Any]
    bits: int
    eps: float
    epsneg: float
    max: float
    min: float
    smallest_normal: float
    smallest_subnormal: float
    tiny: float
    resolution: float
    precision: int
    nmant: int
    nexp: int
    maxexp: int
    minexp: int
    machep: int
    negep: int
    iexp: int


def _named(type: DTypeLike | Array) -> np.dtype[Any]:
    return dtype_of(type) if isinstance(type, _core.Array) else as_dtype(type)


def finfo(dtype: DTypeLike | Array) -> FloatInfo:
    """The limits of a floating dtype, as Python numbers."""
    info = float_info(_named(dtype))
    values: list[Any] = [getattr(info, name) for name in FloatInfo._fields]
    return FloatInfo._make(v.item() if isinstance(v, np.generic) else v for v in values)


def iinfo(int_type: DTypeLike | Array) -> np.iinfo[Any]:
    """The limits of an integer dtype."""
    return np.iinfo(_named(int_type))


def can_cast(from_: DTypeLike | Array, to: DTypeLike, casting: Any = "safe") -> builtins.bool:
    """Whether one dtype converts to another by NumPy's rule `casting`."""
    return np.can_cast(_named(from_), as_dtype(to), casting)


def isdtype(dtype: Any, kind: Any) -> builtins.bool:
    """Whether a dtype matches a kind such as "real floating", a dtype, or any of a tuple."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not any(is_bfloat16(np.dtype(t)) for t in (dtype, kind) if isinstance(t, np.dtype | type)):
        return np.isdtype(dtype, kind)
    return np.isdtype(np.float16, kind) if isinstance(kind, str) else np.dtype(dtype) == kind


def issubdtype(arg1: Any, arg2: Any) -> builtins.bool:
    """Whether a dtype is another, or lies under an abstract type. bfloat16 is under `floating`."""
    if not (isinstance(arg1, type) and issubclass(arg1, np.generic)):
        arg1 = as_dtype(arg1).type
    if arg1.__name__ == "bfloat16" and any(arg2 is t for t in (np.floating, np.inexact, np.number)):
        return True
    return np.issubdtype(arg1, arg2)


def astype(
    x: ArrayLike, dtype: DTypeLike, /, *, copy: builtins.bool = True, device: DeviceLike = None
) -> Array:
    """The values as another dtype.

    With `copy=False`, an array that needs no change is returned itself. With `device`, the result
    is there.
    """
    return as_array(x).astype(dtype, copy=copy, device=device)


def isscalar(element: object) -> builtins.bool:
    """Whether it is a number or a string, or an Array that stands where NumPy has a scalar."""
    return _core.is_value(element) or np.isscalar(element)


def iscomplexobj(x: ArrayLike) -> builtins.bool:
    """Whether the dtype is complex."""
    return dtype_of(x).kind == "c"


def isrealobj(x: ArrayLike) -> builtins.bool:
    """Whether the dtype is not complex."""
    return not iscomplexobj(x)
