"""Managed memory: NumPy arrays that kernels take as pointers."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from .... import _adapters
from ..._transfers import count_bytes, host_at
from .._enums import mem_attach_flags
from .._errors import LogicError, translate
from .contexts import Stream, scope
from .host_memory import HostPointer, base_over, kin_of

__all__ = [
    "ManagedAllocation",
    "ManagedAllocationOrStub",
    "managed_empty",
    "managed_empty_like",
    "managed_zeros",
    "managed_zeros_like",
]


class ManagedAllocation(HostPointer):
    _memory: ws.Array

    def attach(self, mem_flags: int, stream: Stream | None = None) -> None:
        if mem_flags not in mem_attach_flags.values:
            raise LogicError(f"{mem_flags} is none of mem_attach_flags")
        with scope(stream, self._memory.device):
            if self._memory.device.kind == "cuda":
                _adapters.attach_managed(self._memory, mem_flags)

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


def managed_empty(
    shape: Any, dtype: DTypeLike, order: Any = "C", mem_flags: int = 0
) -> NDArray[Any]:
    size = max(count_bytes(shape, dtype), 1)
    if mem_flags not in (0, mem_attach_flags.GLOBAL, mem_attach_flags.HOST):
        raise LogicError(f"mem_flags must be mem_attach_flags.GLOBAL or HOST, not {mem_flags}")
    with scope(translate=translate) as stream:
        if stream.device.kind == "cuda":
            memory = _adapters.allocate_managed(
                stream.device, size, mem_flags or mem_attach_flags.GLOBAL
            )
        else:
            memory = ws.empty(size, np.uint8)
        base = base_over(ManagedAllocation, host_at(_adapters.address_of(memory), size, memory))
    base._memory = memory
    _adapters.want_care(True)  # launches must look at their NumPy arrays
    weakref.finalize(base, _adapters.want_care, False).atexit = False
    return np.ndarray(shape, dtype, base, order=order)


managed_zeros, managed_empty_like, managed_zeros_like = kin_of(managed_empty)
