"""Device memory, pointers into it, and the pool, which is Warpsmith's own."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from .... import _adapters, _core
from ...._interop import memory as _own
from ...._interop.dlpack import LEGACY_DEFAULT_STREAM
from ..._left_out import left_out, refuse
from ..._transfers import download, host_at, upload
from .. import _modules
from .device import Device, number_of
from .stream import Stream

__all__ = [
    "BaseMemory",
    "ManagedMemory",
    "Memory",
    "MemoryAsyncPool",
    "MemoryPointer",
    "MemoryPool",
    "OutOfMemoryError",
    "UnownedMemory",
    "alloc",
    "get_allocator",
    "malloc_async",
    "malloc_managed",
    "set_allocator",
    "using_allocator",
]

__getattr__, __dir__ = _modules.completion(__name__)

OutOfMemoryError = MemoryError
ManagedMemory = left_out("cupy.cuda.ManagedMemory", "managed memory for arrays")
malloc_managed = left_out("cupy.cuda.malloc_managed", "managed memory for arrays")


class BaseMemory:
    """A range of a device's memory."""

    _bytes: ws.Array

    @property
    def size(self) -> int:
        return self._bytes.size

    @property
    def ptr(self) -> int:
        """Another library's work on CUDA's default stream then comes after ours."""
        if not self.size:
            return 0
        if self._bytes.device.kind == "cuda":
            with contextlib.suppress(ValueError):  # nothing can wait for work in a capture
                _core.hand_over(self._bytes, LEGACY_DEFAULT_STREAM)
        return _adapters.address_of(self._bytes)

    @property
    def device_id(self) -> int:
        return number_of(self._bytes.device)

    @property
    def device(self) -> Device:
        return Device(self._bytes.device)

    def __int__(self) -> int:
        return self.ptr


class Memory(BaseMemory):
    """New memory of `size` bytes, on the current device."""

    def __init__(self, size: int) -> None:
        self._bytes = ws.empty(size, np.uint8)


class UnownedMemory(BaseMemory):
    """Memory at an address. It and the arrays over it keep `owner` alive."""

    def __init__(self, ptr: int, size: int, owner: object, device_id: int = -1) -> None:
        self._owner = owner
        with Device(None if device_id < 0 else device_id):
            try:
                self._bytes = _adapters.at_address(ptr, size, np.uint8)
            except KeyError:
                device = ws.default_device()
                stream = LEGACY_DEFAULT_STREAM if device.kind == "cuda" else 0
                self._bytes = _core.from_address(
                    owner, device, ptr, np.uint8, (size,), None, False, stream
                )


class MemoryPointer:
    """A place in a device's memory, `offset` bytes into `mem`."""

    def __init__(self, mem: BaseMemory, offset: int) -> None:
        self._given = mem, offset

    @functools.cached_property
    def _place(self) -> tuple[BaseMemory, int]:
        return self._given

    @property
    def mem(self) -> BaseMemory:
        return self._place[0]

    @property
    def _offset(self) -> int:
        return self._place[1]

    def _view(self, shape: Any, dtype: DTypeLike = np.uint8, strides: Any = "C") -> ws.Array:
        return _adapters.overlay(self.mem._bytes, self._offset, shape, dtype, strides)

    @property
    def ptr(self) -> int:
        return self.mem.ptr + self._offset

    @property
    def device_id(self) -> int:
        return self.mem.device_id

    @property
    def device(self) -> Any:
        return self.mem.device

    def __int__(self) -> int:
        return self.ptr

    def __add__(self, offset: int) -> MemoryPointer:
        return MemoryPointer(self.mem, self._offset + offset)

    __radd__ = __add__

    def __sub__(self, offset: int) -> MemoryPointer:
        return self + -offset

    def copy_from_device(self, src: MemoryPointer, size: int, stream: Stream | None = None) -> None:
        with stream or contextlib.nullcontext():
            target = self._view(size)
            target[...] = src._view(size).to_device(target.device)

    def copy_from_host(self, mem: Any, size: int) -> None:
        upload(self._view(size), host_at(mem, size), False)

    def copy_from_host_async(self, mem: Any, size: int, stream: Stream | None = None) -> None:
        with stream or contextlib.nullcontext():
            upload(self._view(size), host_at(mem, size), True)

    def copy_from(self, mem: Any, size: int) -> None:
        is_device = isinstance(mem, MemoryPointer)
        (self.copy_from_device if is_device else self.copy_from_host)(mem, size)

    def copy_from_async(self, mem: Any, size: int, stream: Stream | None = None) -> None:
        is_device = isinstance(mem, MemoryPointer)
        (self.copy_from_device if is_device else self.copy_from_host_async)(mem, size, stream)

    def copy_to_host(self, mem: Any, size: int) -> None:
        download(host_at(mem, size), self._view(size), False)

    def copy_to_host_async(self, mem: Any, size: int, stream: Stream | None = None) -> None:
        with stream or contextlib.nullcontext():
            download(host_at(mem, size), self._view(size), True)

    def memset(self, value: int, size: int, stream: Stream | None = None) -> None:
        with stream or contextlib.nullcontext():
            self._view(size).fill(value & 0xFF)

    copy_from_device_async, memset_async = copy_from_device, memset


class ArrayPointer(MemoryPointer, _own.Memory):
    """An array's `data`, which is still all that it is where CuPy is not imported."""

    device: Any = None  # it hides the property, so that this is Warpsmith's own device

    def __init__(self, array: ws.Array) -> None:
        _own.Memory.__init__(self, array)

    @functools.cached_property
    def _place(self) -> tuple[BaseMemory, int]:
        mem = BaseMemory()
        mem._bytes, offset = _adapters.allocation_of(self.obj)
        if not self.obj.size:
            mem._bytes, offset = mem._bytes[:0], 0
        return mem, offset


def alloc(size: int) -> MemoryPointer:
    """A pointer to `size` new bytes from the pool."""
    return MemoryPointer(Memory(size), 0)


malloc_async = alloc


def _check_allocator(allocator: object) -> None:
    is_pool = isinstance(getattr(allocator, "__self__", None), MemoryPool)
    if not (allocator is None or allocator is alloc or is_pool):
        refuse("cupy.cuda.set_allocator", "allocators other than a MemoryPool's malloc")


class MemoryPool:
    """Each stands for the current device's one pool."""

    def __init__(self, allocator: object = None) -> None:
        _check_allocator(allocator)

    def malloc(self, size: int) -> MemoryPointer:
        return alloc(size)

    def _memory(self) -> Any:
        ws.evaluate()  # a result has no memory until its work is issued
        return ws.default_device().memory()

    def used_bytes(self) -> int:
        return int(self._memory().used)

    def free_bytes(self) -> int:
        return int(self._memory().cached)

    def total_bytes(self) -> int:
        return self.used_bytes() + self.free_bytes()

    def free_all_blocks(self, stream: Stream | None = None) -> None:
        ws.default_device().trim()

    free_all_free = free_all_blocks

    def set_limit(self, size: int | None = None, fraction: float | None = None) -> None:
        """A limit of 0 is none."""
        if size is not None and fraction is not None:
            raise ValueError("pass size or fraction, not both")
        if not 0 <= (fraction or 0) <= 1:
            raise ValueError(f"a fraction is from 0 to 1, not {fraction}")
        device = ws.default_device()
        device.memory_limit = size or int((fraction or 0) * device.memory().total) or None

    def get_limit(self) -> int:
        return ws.default_device().memory_limit or 0

    n_free_blocks = left_out("cupy.cuda.MemoryPool.n_free_blocks", "that count; use free_bytes")


class MemoryAsyncPool(MemoryPool):
    """The same pool, which is ordered by streams already."""

    def __init__(self, pool_handles: object = "current") -> None:
        pass


def set_allocator(allocator: Callable[[int], MemoryPointer] | None = None) -> None:
    """It takes only allocators that stand for Warpsmith's pool, and so changes nothing."""
    _check_allocator(allocator)


def get_allocator() -> Callable[[int], MemoryPointer]:
    """The function that allocates from Warpsmith's pool."""
    return alloc


@contextlib.contextmanager
def using_allocator(allocator: Callable[[int], MemoryPointer] | None = None) -> Iterator[None]:
    """set_allocator, for a block."""
    _check_allocator(allocator)
    yield
