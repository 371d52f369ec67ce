"""The methods of Array that are functions of the package under another spelling."""

from __future__ import annotations

import importlib
import operator
import sys
from typing import TYPE_CHECKING, Any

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
    """Download into nested lists of Python numbers."""
    return self.get().tolist()


def tobytes(self: Array, /, order: Any = "C") -> bytes:
    """Download the elements' bytes."""
    return self.get().tobytes("F" if order_letter(self, order) == "F" else "C")


def conj(self: Array, /) -> Array:
    """The complex conjugates. A real array is its own."""
    return _core.conj(self) if self.dtype.kind == "c" else self


def round_number(self: Array, ndigits: int | None = None, /) -> Any:
    """round() of an array of no dimensions, which stands where NumPy has a scalar."""
    if self.ndim:
        raise TypeError(f"round() needs a number, not shape {self.shape}; use the method round")
    return round(self.item(), ndigits)


def _later(module: str, name: str, doc: str) -> Any:
    """A method whose module is imported when it is first called."""

    def method(self: Array, /, *arguments: Any, **options: Any) -> Any:
        function = getattr(importlib.import_module(f"warpsmith.{module}"), name)
        return function(self, *arguments, **options)

    method.__name__, method.__doc__ = name, doc
    return method


def setflags(self: Array, /, write: bool | None = None) -> None:
    """Allow or forbid writing through this array and its later views."""
    if write is not None:
        _core.set_writable(self, write)


def install() -> None:
    flat = _later("_index.flat", "flatiter", "The elements in row-major order, to read and assign.")
    _core.extend_array(
        {
            "__array_function__": array_function,
            "__array_namespace__": array_namespace,
            "__array_priority__": 100,
            "__cuda_array_interface__": property(_exchange.cuda_array_interface),
            "__dlpack__": _dlpack.export,
            "__dlpack_device__": _dlpack.describe_device,
            "__round__": round_number,
            "argpartition": _later("_sort.selection", "argpartition", "See the function."),
            "byteswap": _later("_elementwise.bits", "byteswap", "Reverse each number's bytes."),
            "choose": _later("_index.editing", "choose", "See the function."),
            "compress": _later("_index.editing", "compress_method", "See the function."),
            "data": property(_later("_interop.memory", "Memory", "Where the elements lie.")),
            "dump": _later("_basics.files", "dump", "Pickle into a file."),
            "dumps": _later("_basics.files", "dumps", "The array's pickle."),
            "flat": property(flat, lambda self, values: flat(self).__setitem__(..., values)),
            "partition": _later("_sort.selection", "partition_in_place", "Partition in place."),
            "put": _later("_index.editing", "put", "See the function."),
            "setflags": setflags,
            "tofile": _later("_basics.files", "tofile", "Write the bare elements, or text."),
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
