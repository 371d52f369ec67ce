"""The members of CuPy's arrays and devices that Warpsmith's own lack."""

import contextlib
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from .._array import order_of
from .._transfers import download, upload
from .cuda.device import Device, number_of
from .cuda.memory import MemoryPointer
from .cuda.stream import Stream

_get, _set = ws.Array.get, ws.Array.set


def construct(
    shape: Any,
    dtype: DTypeLike = float,
    memptr: MemoryPointer | None = None,
    strides: Any = None,
    order: Any = "C",
) -> ws.Array:
    """What calling cupy.ndarray does."""
    if memptr is not None:
        return memptr._view(shape, np.dtype(dtype), strides or (order or "C").upper())
    if strides is not None:
        raise ValueError("strides need a memptr to the memory that they describe")
    return ws.empty(shape, dtype, order)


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
    _adapters.extend_type(
        ws.Array, {"data": property(MemoryPointer._to), "get": get, "set": set_from}
    )
    members = {name: _of_device(name) for name in ("compute_capability", "mem_info", "use")}
    _adapters.extend_type(ws.Device, {"id": property(number_of), **members})
