"""Page-locked host memory."""

from typing import Any

import numpy as np

import warpsmith as ws

from .... import _core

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
    """`size` bytes of page-locked memory."""
    return ws.pinned_empty(size, np.uint8).view(PinnedMemoryPointer)


class PinnedMemoryPool:
    """Each stands for the current device's one pool of pinned memory."""

    def __init__(self, allocator: object = None) -> None:
        pass

    def malloc(self, size: int) -> PinnedMemoryPointer:
        return alloc_pinned_memory(size)

    def n_free_blocks(self) -> int:
        return _core.held_pinned_blocks(None)

    def free_all_blocks(self) -> None:
        ws.default_device().trim()


def set_pinned_memory_allocator(allocator: object = None) -> None:
    """Does nothing: pinned memory always comes from Warpsmith."""
