"""Managed memory: NumPy arrays that kernels take as pointers.

On a GPU it is page-locked host memory, which the GPU reaches in place. It never migrates.
"""

import contextlib
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from .._transfers import count_bytes, host_at
from ._contexts import Stream, scope
from ._errors import translate
from ._host_memory import HostPointer, base_over, kin_of

__all__ = [
    "ManagedAllocation",
    "ManagedAllocationOrStub",
    "managed_empty",
    "managed_empty_like",
    "managed_zeros",
    "managed_zeros_like",
]


class ManagedAllocation(HostPointer):
    def attach(self, mem_flags: int, stream: Stream | None = None) -> None:
        """Does nothing: all streams and the host can always reach it."""

    def as_buffer(self, size: int, offset: int = 0) -> memoryview:
        return self.data[offset : offset + size]

    def __index__(self) -> int:
        return self.get_device_pointer()

    __int__ = __index__


ManagedAllocationOrStub = ManagedAllocation


def managed_address(value: NDArray[Any]) -> int | None:
    """That of an array in managed memory."""
    base: Any = value
    while isinstance(base, np.ndarray) and not isinstance(base, ManagedAllocation):
        base = base.base
    return value.ctypes.data if isinstance(base, ManagedAllocation) else None


def _free(device: ws.Device, memory: object) -> None:
    """A kernel knows the memory only by its address, so it must end first."""
    _adapters.want_care(False)
    with contextlib.suppress(ws.Error):
        device.synchronize()


def managed_empty(
    shape: Any, dtype: DTypeLike, order: Any = "C", mem_flags: int = 0
) -> NDArray[Any]:
    size = max(count_bytes(shape, dtype), 1)
    with scope(translate=translate) as stream:
        memory: Any
        if stream.device.kind == "cuda":
            memory = host = ws.pinned_empty(size, np.uint8)
        else:
            memory = ws.empty(size, np.uint8)
            host = host_at(_adapters.address_of(memory), size)
            stream.device.synchronize()  # earlier work may still use this block of the pool
    base = base_over(ManagedAllocation, host)
    _adapters.want_care(True)  # launches must look at their NumPy arrays
    weakref.finalize(base, _free, stream.device, memory).atexit = False
    return np.ndarray(shape, dtype, base, order=order)


managed_zeros, managed_empty_like, managed_zeros_like = kin_of(managed_empty)
