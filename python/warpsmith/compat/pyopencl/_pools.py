"""Allocators and pools. Warpsmith's own pool keeps the memory; these keep PyOpenCL's accounts."""

from __future__ import annotations

import operator

from .._accounts import Accounts
from .._accounts import bitlog2 as bitlog2
from ._buffers import Buffer
from ._devices import Context
from ._enums import mem_flags
from ._queues import CommandQueue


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
    _pool: MemoryPool | None = None
    _asked = 0

    def release(self) -> None:
        super().release()
        self.__del__()

    def __del__(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool._give_back(self._asked)

    def bind_to_queue(self, queue: CommandQueue) -> None:
        """Warpsmith orders the reuse of memory by itself."""

    def unbind_from_queue(self) -> None:
        pass


class MemoryPool(Accounts):
    def __init__(self, allocator: AllocatorBase, leading_bits_in_bin_id: int = 4) -> None:
        self._allocator, self._bits = allocator, leading_bits_in_bin_id
        super().__init__()

    def bin_number(self, size: int) -> int:
        """A size's exponent, then the bits that follow its leading one."""
        exponent = bitlog2(size)
        return exponent << self._bits | (size << self._bits >> exponent) & ((1 << self._bits) - 1)

    def alloc_size(self, bin_nr: int) -> int:
        """The largest size of a bin."""
        exponent, rest = divmod(bin_nr, 1 << self._bits)
        first = (1 << self._bits | rest) << exponent >> self._bits
        return first | ((1 << max(exponent - self._bits, 0)) - 1)

    def _capacity(self, size: int) -> int:
        return self.alloc_size(self.bin_number(size))

    def allocate(self, size: int) -> PooledBuffer | None:
        size = operator.index(size)
        plain = self._allocator(size)
        if plain is None:
            return None
        block = PooledBuffer._over(plain.context, plain._native)
        block._pool, block._asked = self, size
        self._take(size)
        return block

    __call__ = allocate

    def free_held(self) -> None:
        super().free_held()
        self._allocator._context.devices[0]._native.trim()
