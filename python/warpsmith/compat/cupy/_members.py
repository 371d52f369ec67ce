"""The members of CuPy's arrays and devices that Warpsmith's own lack."""

import contextlib
import functools
import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from ..._basics.buffers import new_array
from .._array import order_of
from .._left_out import left_out
from .._transfers import download, upload
from .cuda.device import Device, number_of
from .cuda.memory import ArrayPointer, MemoryPointer
from .cuda.stream import Stream

_astype, _get, _set = ws.Array.astype, ws.Array.get, ws.Array.set
_attributes = vars(ws.Device)["attributes"]


def construct(*arguments: Any, **keywords: Any) -> ws.Array:
    """What calling cupy.ndarray does. Every call that Warpsmith's own Array takes still goes there.

    After the shape and the dtype, NumPy has a buffer and an offset, and CuPy a pointer and strides.
    """
    has_pointer = any(isinstance(x, MemoryPointer) for x in arguments[2:3])
    is_cupys = has_pointer or not all(isinstance(x, int | np.integer) for x in arguments[3:4])
    return (_over_memory if is_cupys or "memptr" in keywords else new_array)(*arguments, **keywords)


def _over_memory(
    shape: Any,
    dtype: DTypeLike = float,
    memptr: MemoryPointer | None = None,
    strides: Any = None,
    order: Any = "C",
) -> ws.Array:
    if memptr is not None:
        return memptr._view(shape, np.dtype(dtype), strides or (order or "C").upper())
    if strides is not None:
        raise ValueError("strides need a memptr to the memory that they describe")
    return new_array(shape, dtype, order=order)


def get(
    self: ws.Array,
    stream: Stream | None = None,
    order: Any = "C",
    out: NDArray[Any] | None = None,
    blocking: bool = True,
) -> NDArray[Any]:
    """Download into a NumPy array. Only a copy into pinned memory can return before it is done."""
    if stream is None and order == "C" and blocking:
        return _get(self, out=out)
    if out is None:
        out = np.empty(self.shape, self.dtype, order_of(self) if order in ("A", "K") else order)
    with stream or contextlib.nullcontext():
        if blocking:
            return _get(self, out=out)
        download(out, self, True)
    return out


def set_from(self: ws.Array, arr: Any, stream: Stream | None = None) -> None:
    """Upload host data. With a stream, a copy from pinned memory returns before it is done."""
    if stream is None:
        return _set(self, arr)
    with stream:
        upload(self, arr, True)


@functools.wraps(_astype)
def astype(self: ws.Array, *arguments: Any, **keywords: Any) -> ws.Array:
    # By default CuPy's result keeps the layout and Warpsmith's is row-major. Kernels count on
    # either, so the code that calls decides: it is Warpsmith's if it has imported that.
    if self.ndim > 1 and len(arguments) < 2 and not self.flags.c_contiguous:
        names = sys._getframe(1).f_globals
        is_own = str(names.get("__package__")).startswith("warpsmith")
        if not is_own and not any(value is ws for value in tuple(names.values())):
            keywords.setdefault("order", "K")
    return _astype(self, *arguments, **keywords)


def _to_capsule(self: ws.Array) -> Any:
    """A DLPack capsule of the array."""
    return self.__dlpack__()


def _scatter(function: Any) -> Any:
    def method(self: ws.Array, slices: Any, value: Any) -> None:
        """Update these elements in place. An index that repeats counts each time."""
        function.at(self, slices, value)

    return method


def _of_device(name: str) -> property:
    return property(lambda self: getattr(Device(self), name), doc=f"cupy.cuda.Device.{name}")


class _Attributes(dict[str, Any]):
    """A device's own attributes, which also answers to the names that CUDA's runtime gives them."""

    def __init__(self, device: ws.Device) -> None:
        super().__init__(_attributes.__get__(device))
        self._device = device

    def __missing__(self, name: str) -> int:
        return Device(self._device).attributes[name]


def _to_numpys(self: ws.poly1d, stream: Stream | None = None) -> np.poly1d:
    """Download into a numpy.poly1d."""
    return np.poly1d(get(self.coeffs, stream), variable=self.variable)


def install() -> None:
    type.__setattr__(ws.poly1d, "get", _to_numpys)
    _adapters.extend_type(type(ws.add), {"name": vars(type(ws.add))["__name__"]})
    _adapters.construct_arrays_with(construct)
    members = {
        "data": property(ArrayPointer, doc="Where the elements lie."),
        "astype": astype,
        "get": get,
        "set": set_from,
        "ptp": ws.ptp,
        "toDlpack": _to_capsule,
        "scatter_add": _scatter(ws.add),
        "scatter_max": _scatter(ws.maximum),
        "scatter_min": _scatter(ws.minimum),
    }
    for name in ("mdspan", "reduced_view"):
        members[name] = left_out(f"cupy.ndarray.{name}", "it")
    _adapters.extend_type(ws.Array, members)
    names = "compute_capability", "mem_info", "pci_bus_id", "use"
    members = {name: _of_device(name) for name in names}
    members["id"] = property(number_of, doc="Its number among the devices of its kind.")
    members["attributes"] = property(_Attributes, doc=_attributes.__doc__)
    _adapters.extend_type(ws.Device, members)
