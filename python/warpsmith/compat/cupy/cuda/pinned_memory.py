"""Page-locked host memory."""

from typing import Any

import numpy as np

import warpsmith as ws

__all__ = [
    "PinnedMemoryPointer",
    "PinnedMemoryPool",
    "alloc_pinned_memory",
    "set_pinned_memory_allocator",
]


class PinnedMemoryPointer(np.ndarray[Any, np.dtype[np.uint8]]):
    """Bytes for numpy.frombuffer."""

    @property
    def ptr(self) -> int:
        return self.ctypes.data

    def __int__(self) -> int:
        return self.ptr


def alloc_pinned_memory(size: int) -> PinnedMemoryPointer:
    return ws.pinned_empty(size, np.uint8).view(PinnedMemoryPointer)


class PinnedMemoryPool:
    """It holds no blocks: pinned memory goes back to Warpsmith with its last array."""

    def __init__(self, allocator: object = None) -> None:
        pass

    def malloc(self, size: int) -> PinnedMemoryPointer:
        return alloc_pinned_memory(size)

    def n_free_blocks(self) -> int:
        return 0

    def free_all_blocks(self) -> None:
        pass


def set_pinned_memory_allocator(allocator: object = None) -> None:
    """Does nothing: pinned memory always comes from Warpsmith."""
