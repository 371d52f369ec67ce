"""Between arrays and the host's forms of data, and NumPy's questions about types."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import dtype_of
from .._base.kinds import is_bfloat16, kind_of
from .._base.operands import as_array, device_like
from .._core import Array
from .._interop.memory import Memory
from .buffers import new_array
from .creation import asarray

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from types import ModuleType

    from numpy.typing import ArrayLike, DTypeLike, NDArray

    from .._core import DeviceLike

__all__ = [
    "asarray_chkfinite", "asnumpy", "base_repr", "binary_repr", "common_type", "dtypes",
    "frombuffer",
    "fromiter", "fromstring", "get_array_module", "isfortran", "iterable", "little_endian",
    "min_scalar_type", "mintypecode", "ndenumerate", "ndindex", "real_if_close", "require",
    "typecodes", "typename",
]  # fmt: skip

dtypes = np.dtypes
iterable = np.iterable
little_endian = np.little_endian
ndindex = np.ndindex
typecodes = np.typecodes
typename = np.typename


def on_host(x: Any) -> Any:
    """The same with its arrays downloaded, also inside lists, tuples and dicts."""
    if isinstance(x, Array):
        return x.get()[()] if _core.is_value(x) else x.get()
    if type(x) is dict:
        return {key: on_host(each) for key, each in x.items()}
    return type(x)(map(on_host, x)) if type(x) in (list, tuple) else x


def asnumpy(a: ArrayLike, /, *, order: Any = "C", out: NDArray[Any] | None = None) -> NDArray[Any]:
    """The array, or any host data, as a NumPy array.

    `order` is the result's layout. With `out`, a NumPy array of the same shape and dtype, it fills
    and returns that.

    >>> ws.asnumpy(ws.arange(3))
    array([0, 1, 2])
    """
    if out is not None:
        return as_array(a).get(out=out)
    return np.asarray(on_host(a), order=order)


def get_array_module(*args: object) -> ModuleType:
    """warpsmith if any argument is an Array, and otherwise numpy.

    Use it to write a function that works for both kinds of array.

    >>> ws.get_array_module(np.ones(2), ws.ones(2)).__name__
    'warpsmith'
    """
    return sys.modules["warpsmith"] if any(isinstance(x, Array) for x in args) else np


def asarray_chkfinite(a: ArrayLike, dtype: DTypeLike | None = None, order: Any = None) -> Array:
    """Like asarray, but it refuses NaN and infinities. It waits for the device."""
    x = asarray(a, dtype, order)
    if kind_of(x.dtype) in "fc" and not _core.isfinite(x).all():
        raise ValueError("the array holds NaN or an infinity")
    return x


_REQUIREMENTS = {"C_CONTIGUOUS": "C", "CONTIGUOUS": "C", "F_CONTIGUOUS": "F", "FORTRAN": "F"}
_REQUIREMENTS |= {"ALIGNED": "A", "WRITEABLE": "W", "OWNDATA": "O", "ENSUREARRAY": "E"}


def require(
    a: ArrayLike,
    dtype: DTypeLike | None = None,
    requirements: Iterable[str] | None = None,
    *,
    like: Array | None = None,
) -> Array:
    """The array with that dtype and those flags, copied only if need be.

    `requirements` holds letters such as "C", "F" and "W". With `like`, the result is on that
    array's device.
    """
    is_name = isinstance(requirements, str) and requirements.upper() in _REQUIREMENTS
    given = [str(requirements)] if is_name else requirements or ()
    wanted = {_REQUIREMENTS.get(flag.upper(), flag.upper()) for flag in given}
    if wanted - set("CFAWOE") or wanted >= {"C", "F"}:
        raise ValueError(
            f"requirements must be C or F, and any of A, W, O and E, not {requirements}"
        )
    order: Any = "F" if "F" in wanted else "C" if "C" in wanted else None
    x = asarray(a, dtype, order, like=like)
    lacks = any(flag in wanted and not x.flags[flag] for flag in "WO")
    return x.copy(order or "K") if lacks or ("A" in wanted and x.base is not None) else x


def frombuffer(
    buffer: Any,
    dtype: DTypeLike = float,
    count: int = -1,
    offset: int = 0,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """Upload the bytes of a buffer as a vector. It is a copy. Of an Array, it is a view.

    It takes `count` elements of `dtype`, or by default all, from the byte `offset` on. It is made
    on `device`, or on that of the array `like`, or else on the current one.
    """
    if isinstance(buffer, Array | Memory):
        size = np.dtype(dtype).itemsize
        if count < 0 and (buffer.nbytes - offset) % size:
            raise ValueError(f"{buffer.nbytes - offset} bytes are not a multiple of {size}")
        count = (buffer.nbytes - offset) // size if count < 0 else count
        return new_array(count, dtype, buffer, offset, device=device_like(like, device))
    return asarray(np.frombuffer(buffer, dtype, count, offset), device=device_like(like, device))


def fromiter(
    iter: Iterable[Any],
    dtype: DTypeLike,
    count: int = -1,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """Upload what an iterable yields.

    It takes `count` elements of `dtype`, or by default all. It is made on `device`, or on that of
    the array `like`, or else on the current one.
    """
    return asarray(np.fromiter(iter, dtype, count), device=device_like(like, device))


def fromstring(
    string: str,
    dtype: DTypeLike = float,
    count: int = -1,
    *,
    sep: str,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """Upload the numbers in a text.

    It takes `count` numbers of `dtype`, or by default all, with `sep` between them. It is made on
    `device`, or on that of the array `like`, or else on the current one.
    """
    return asarray(np.fromstring(string, dtype, count, sep=sep), device=device_like(like, device))


def real_if_close(a: ArrayLike, tol: float = 100) -> Array:
    """The real parts, if every imaginary one is below tol epsilons. It waits for the device."""
    x = as_array(a)
    if x.dtype.kind != "c":
        return x
    limit = tol * float(np.finfo(x.dtype).eps) if tol > 1 else tol
    return x.real if (abs(x.imag) < limit).all() else x


def isfortran(a: Array) -> bool:
    """Whether the array is column-major, and not also row-major."""
    return a.flags.f_contiguous and not a.flags.c_contiguous


def ndenumerate(arr: ArrayLike) -> Iterator[tuple[tuple[int, ...], Array]]:
    """Each element's indices and its value, in row-major order."""
    x = as_array(arr)
    return ((index, x[index]) for index in np.ndindex(x.shape))


def common_type(*arrays: ArrayLike) -> type[Any]:
    """The floating or complex type that the arrays promote to. Integers count as float64."""
    dtypes = [dtype_of(x) for x in arrays]
    if dtypes and all(map(is_bfloat16, dtypes)):
        return dtypes[0].type
    return np.common_type(*(np.empty(0, "f4" if is_bfloat16(t) else t) for t in dtypes))


def min_scalar_type(a: ArrayLike, /) -> np.dtype[Any]:
    """The smallest dtype that holds a number. An array that has axes gives its own."""
    return a.dtype if isinstance(a, Array) and a.ndim else np.min_scalar_type(on_host(a))


def mintypecode(typechars: Iterable[Any], typeset: str = "GDFgdf", default: str = "d") -> str:
    """The letter of the smallest type in `typeset` that holds all these types or arrays.

    `default` stands in for a type that is not in the set.
    """
    letters = [x.dtype.char if isinstance(x, Array) else x for x in typechars]
    return np.mintypecode(letters, typeset, default)


def base_repr(number: Any, base: int = 2, padding: int = 0) -> str:
    """The digits of the integer `number` in `base`, as text, after `padding` zeros."""
    return np.base_repr(on_host(number), base, padding)


def binary_repr(num: Any, width: int | None = None) -> str:
    """An integer's binary digits. With a width, a negative one is in two's complement."""
    return np.binary_repr(on_host(num), width)
