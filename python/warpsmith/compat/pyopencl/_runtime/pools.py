"""Allocators and pools. Warpsmith's own pool keeps the memory; these keep PyOpenCL's accounts."""

from __future__ import annotations

import operator
import weakref
from typing import Any

from ..._accounts import Accounts
from ..._accounts import bitlog2 as bitlog2
from .._enums import mem_flags
from .buffers import Buffer
from .devices import Context
from .queues import CommandQueue
from .svm import SVMAllocation, SVMAllocator


class AllocatorBase:
    def __init__(self, context: Context, mem_flags: int = mem_flags.READ_WRITE) -> None:
        self._context, self._flags = context, mem_flags

    def __call__(self, size: int) -> Buffer | None:
        return Buffer(self._context, self._flags, size) if size else None


class DeferredAllocator(AllocatorBase):
    pass


class ImmediateAllocator(AllocatorBase):
    def __init__(self, queue: CommandQueue, mem_flags: int = mem_flags.READ_WRITE) -> None:
        super().__init__(queue.context, mem_flags)


class PooledBuffer(Buffer):
    _release: weakref.finalize[Any, Any]

    def release(self) -> None:
        super().release()
        self._release()

    def bind_to_queue(self, queue: CommandQueue) -> None:
        """Warpsmith orders the reuse of memory by itself."""

    def unbind_from_queue(self) -> None:
        pass


class MemoryPool(Accounts):
    def __init__(
        self, allocator: AllocatorBase | SVMAllocator, leading_bits_in_bin_id: int = 4
    ) -> None:
        self._allocator, self._bits = allocator, leading_bits_in_bin_id
        super().__init__()

    def _capacity(self, size: int) -> int:
        return self.alloc_size(self.bin_number(size))

    def allocate(self, size: int) -> Any:
        block = self._allocator(size := operator.index(size))
        if block is not None and not isinstance(block, SVMAllocation):
            block = PooledBuffer._over(block.context, block._native)
        if block is not None:
            vars(block)["_release"] = self._lend(block, size)
        return block

    __call__ = allocate

    def free_held(self) -> None:
        super().free_held()
        self._allocator._context.devices[0]._native.trim()


class SVMPool(MemoryPool):
    pass


PooledSVM = SVMAllocation
