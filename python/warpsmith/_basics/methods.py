"""The methods of Array that are functions of the package under another spelling."""

from __future__ import annotations

import importlib
import math
import operator
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import order_letter
from .._elementwise import composed as _elementwise
from .._interop import dlpack as _dlpack
from .._interop import exchange as _exchange
from .._reduce import statistics as _statistics
from .._shape import manipulation as _manipulation

if TYPE_CHECKING:
    from types import ModuleType

    from .._core import Array, DeviceLike

_REVISIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


def array_namespace(self: Array, /, *, api_version: str | None = None) -> ModuleType:
    """The module warpsmith."""
    if api_version is not None and api_version not in _REVISIONS:
        raise ValueError(f"api_version must be one of {', '.join(_REVISIONS)}, not {api_version!r}")
    return sys.modules["warpsmith"]


def array_function(self: Array, /, *arguments: Any) -> Any:
    return importlib.import_module("warpsmith._interop.dispatch").array_function(self, *arguments)


def to_device_in(x: Array, device: DeviceLike, stream: object) -> Array:
    if not isinstance(stream, _core.Stream):
        raise TypeError(f"stream must be a warpsmith.Stream, not {type(stream).__name__}")
    with stream:
        return x.to_device(device)


def item_at(x: Array, position: Any) -> Any:
    """One number is a position in row-major order."""
    if not isinstance(position, tuple):
        flat, position = operator.index(position), ()
        if not -x.size <= flat < x.size:
            raise IndexError(f"index {flat} is out of bounds for size {x.size}")
        for extent in reversed(x.shape):
            flat, index = divmod(flat, extent)
            position = (index, *position)
    if len(position) != x.ndim:
        raise ValueError(f"an element of shape {x.shape} has {x.ndim} indices, not {len(position)}")
    return x[(*position, ...)].item()


def tolist(self: Array, /) -> Any:
    """Download the elements into nested lists of Python numbers."""
    return self.get().tolist()


def tobytes(self: Array, /, order: Any = "C") -> bytes:
    """Download the elements' bytes, in the given `order`: "C", "F" or "A"."""
    return self.get().tobytes("F" if order_letter(self, order) == "F" else "C")


def conj(self: Array, /) -> Array:
    """The complex conjugates. For a real array, it is the array itself."""
    return _core.conj(self) if self.dtype.kind == "c" else self


def round_number(self: Array, ndigits: int | None = None, /) -> Any:
    """round() of an array of no dimensions, which stands where NumPy has a scalar."""
    if self.ndim:
        raise TypeError(f"round() needs a number, not shape {self.shape}; use the method round")
    return round(self.item(), ndigits)


def _number(x: Array) -> Any:
    if x.ndim:
        raise TypeError(f"expected one number, not an array of shape {x.shape}")
    return x.item()


def is_integer(self: Array, /) -> bool:
    """Whether a value, such as x.sum(), is a whole number. It waits for the device."""
    return float(_number(self)).is_integer()


def as_integer_ratio(self: Array, /) -> tuple[int, int]:
    """Two Python integers whose ratio is exactly a value. It waits for the device."""
    ratio: tuple[int, int] = _number(self).as_integer_ratio()
    return ratio


def bit_count(self: Array, /) -> int:
    """How many bits are set in an integer value's magnitude. It waits for the device."""
    return operator.index(_number(self)).bit_count()


def getfield(self: Array, /, dtype: Any, offset: int = 0) -> Array:
    """A view of the `dtype` that lies `offset` bytes into each element."""
    end = offset + np.dtype(dtype).itemsize
    if offset < 0 or end > self.itemsize:
        raise ValueError(f"bytes {offset} to {end} are not all in an element of {self.dtype}")
    return self[..., None].view(np.uint8)[..., offset:end].view(dtype)[..., 0]


def setfield(self: Array, val: Any, /, dtype: Any, offset: int = 0) -> None:
    """Assign `val` to the `dtype` that lies `offset` bytes into each element."""
    getfield(self, dtype, offset)[...] = val


def _no_ctypes(self: Array, /) -> None:
    """Left out. `data.ptr` is the array's address on its device."""
    raise AttributeError("an Array leaves out NumPy's ctypes; use x.data.ptr, or x.get().ctypes")


def _later(name: str, module: str, function_name: str | None = None) -> Any:
    """A method whose module is imported when it is first called. Its docstring is the stub's."""

    def method(self: Array, /, *arguments: Any, **options: Any) -> Any:
        function = getattr(importlib.import_module(f"warpsmith.{module}"), function_name or name)
        return function(self, *arguments, **options)

    signature, _, method.__doc__ = _core.docstring("Array", name).rpartition("\n--\n\n")
    method.__name__, method.__qualname__ = name, f"Array.{name}"
    vars(method)["__text_signature__"] = signature.removeprefix(name)
    return method


def setflags(
    self: Array, /, write: bool | None = None, align: bool | None = None, uic: bool | None = None
) -> None:
    """Allow or forbid writing through this array and its later views, as `write` says.

    An array always counts as aligned and is never a copy to write back, so `align` can only be
    true and `uic` only false.
    """
    if uic or not (align is None or align):
        raise ValueError(f"cannot set align={align} and uic={uic}: only write can change")
    if write is not None:
        _core.set_writable(self, write)


def install() -> None:
    flat = _later("flat", "_index.flat", "flatiter")
    _core.extend_array(
        {
            "__array_function__": array_function,
            "__array_namespace__": array_namespace,
            "__array_priority__": 100,
            "__cuda_array_interface__": property(_exchange.cuda_array_interface),
            "__dlpack__": _dlpack.export,
            "__dlpack_device__": _dlpack.describe_device,
            "__round__": round_number,
            "__trunc__": lambda self: math.trunc(_number(self)),
            "__floor__": lambda self: math.floor(_number(self)),
            "__ceil__": lambda self: math.ceil(_number(self)),
            "__bytes__": lambda self: bytes(self.get()[()]),
            "as_integer_ratio": as_integer_ratio,
            "bit_count": bit_count,
            "is_integer": is_integer,
            "ctypes": property(_no_ctypes),
            "getfield": getfield,
            "setfield": setfield,
            "argpartition": _later("argpartition", "_sort.selection"),
            "byteswap": _later("byteswap", "_elementwise.bits"),
            "choose": _later("choose", "_index.editing"),
            "compress": _later("compress", "_index.editing", "compress_method"),
            "data": property(_later("data", "_interop.memory", "Memory")),
            "dump": _later("dump", "_basics.files"),
            "dumps": _later("dumps", "_basics.files"),
            "flat": property(flat, lambda self, values: flat(self).__setitem__(..., values)),
            "partition": _later("partition", "_sort.selection", "partition_in_place"),
            "put": _later("put", "_index.editing"),
            "setflags": setflags,
            "tofile": _later("tofile", "_basics.files"),
            "clip": _elementwise.clip,
            "conj": conj,
            "conjugate": conj,
            "diagonal": _manipulation.diagonal,
            "flatten": _manipulation.flatten,
            "ravel": _manipulation.ravel,
            "round": _elementwise.round,
            "squeeze": _manipulation.squeeze,
            "swapaxes": _manipulation.swapaxes,
            "tobytes": tobytes,
            "tolist": tolist,
            "trace": _statistics.trace,
        }
    )
