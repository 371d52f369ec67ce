"""The members of CuPy's arrays and devices that Warpsmith's own lack."""

import contextlib
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from ..._basics.creation import new_array
from .._array import order_of
from .._transfers import download, upload
from .cuda.device import Device, number_of
from .cuda.memory import ArrayPointer, MemoryPointer
from .cuda.stream import Stream

_get, _set = ws.Array.get, ws.Array.set


def construct(
    shape: Any,
    dtype: DTypeLike = float,
    memptr: Any = None,
    strides: Any = None,
    order: Any = "C",
    **native: Any,
) -> ws.Array:
    """What calling cupy.ndarray does. It also takes the keywords of Warpsmith's own Array."""
    if memptr is not None and not isinstance(memptr, MemoryPointer):
        return new_array(shape, dtype, memptr)  # NumPy has its buffer at this place
    if memptr is not None:
        if native:
            raise TypeError(f"an array over a memptr takes no {', '.join(native)}")
        return memptr._view(shape, np.dtype(dtype), strides or (order or "C").upper())
    if strides is not None and not native:
        raise ValueError("strides need a memptr to the memory that they describe")
    return new_array(shape, dtype, strides=strides, order=order, **native)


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


def _of_device(name: str) -> property:
    return property(lambda self: getattr(Device(self), name))


def install() -> None:
    _adapters.construct_arrays_with(construct)
    _adapters.extend_type(ws.Array, {"data": property(ArrayPointer), "get": get, "set": set_from})
    members = {name: _of_device(name) for name in ("compute_capability", "mem_info", "use")}
    _adapters.extend_type(ws.Device, {"id": property(number_of), **members})
