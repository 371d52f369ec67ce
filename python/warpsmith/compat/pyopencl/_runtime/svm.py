"""Shared virtual memory.

It is the driver's, with a buffer over it: so kernels, copies and arrays take it as any other.
"""

from __future__ import annotations

import contextlib
import operator
import sys
import weakref
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from .... import _adapters
from ..._transfers import count_bytes, host_at, host_bytes
from .._enums import command_type, device_svm_capabilities, map_flags, svm_mem_flags
from .._errors import LogicError, failure, translate
from .buffers import Buffer, based_on, host_view
from .devices import Context, all_devices
from .events import Event, WaitList
from .queues import CommandQueue, command, enqueue_marker
from .transfers import enqueue_fill_buffer

__all__ = [
    "SVM",
    "SVMAllocation",
    "SVMMap",
    "SVMPointer",
    "csvm_empty",
    "csvm_empty_like",
    "enqueue_svm_memfill",
    "enqueue_svm_migrate_mem",
    "fsvm_empty",
    "fsvm_empty_like",
    "svm_empty",
    "svm_empty_like",
]

_LEAST_ALIGNMENT = 128  # that of OpenCL's widest vector
_NEEDS = {
    "COARSE_GRAIN_BUFFER": 0,
    "FINE_GRAIN_BUFFER": svm_mem_flags.SVM_FINE_GRAIN_BUFFER,
    "ATOMICS": svm_mem_flags.SVM_ATOMICS,
}
_allocations: weakref.WeakValueDictionary[int, SVMAllocation] = weakref.WeakValueDictionary()


class SVMMap:
    def __init__(self, svm: SVMPointer, array: Any, queue: CommandQueue, event: Event) -> None:
        self.svm, self.array, self.queue, self.event = svm, array, queue, event
        self._is_mapped = True

    def release(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> Event:
        if not self._is_mapped:
            raise failure("clEnqueueSVMUnmap", "INVALID_VALUE", "it is released already")
        self._is_mapped = False
        return self.svm._enqueue_map(queue or self.queue, 0, wait_for)

    def __del__(self) -> None:
        if self._is_mapped and not sys.is_finalizing():
            with contextlib.suppress(LogicError):  # the memory has been released
                self.release()

    def __enter__(self) -> Any:
        return self.array

    def __exit__(self, *exception: object) -> None:
        self.release()


class SVMPointer(Buffer):
    uses_svm_pointer = True
    buf: NDArray[np.uint8]
    _is_plain_host = False  # the driver knows nothing of it

    @property
    def svm_ptr(self) -> int:
        return self.buf.ctypes.data

    def _mapped(self, size: int | None) -> Any:
        return self.buf[:size]

    def _enqueue_map(
        self, queue: CommandQueue, flags: int, wait_for: WaitList, size: int | None = None
    ) -> Event:
        """Without flags, it unmaps."""
        with command(
            queue, wait_for, command_type.SVM_MAP if flags else command_type.SVM_UNMAP
        ) as event:
            if not self._is_plain_host:
                _adapters.map_shared(self._native[:size], self.svm_ptr, flags)
        return event

    def map(
        self,
        queue: CommandQueue,
        flags: int,
        is_blocking: bool = True,
        wait_for: WaitList = None,
        size: int | None = None,
    ) -> SVMMap:
        event = self._enqueue_map(queue, flags or map_flags.READ | map_flags.WRITE, wait_for, size)
        if is_blocking:
            event.wait()
        return SVMMap(self, self._mapped(size), queue, event)

    def map_ro(self, queue: CommandQueue, *arguments: Any, **keywords: Any) -> SVMMap:
        return self.map(queue, map_flags.READ, *arguments, **keywords)

    def map_rw(self, queue: CommandQueue, *arguments: Any, **keywords: Any) -> SVMMap:
        return self.map(queue, map_flags.READ | map_flags.WRITE, *arguments, **keywords)

    def as_buffer(self, ctx: Context, flags: int | None = None, size: int | None = None) -> Buffer:
        buffer = Buffer._over(ctx, self._native[:size])
        buffer.hostbuf = self.buf[:size]
        return buffer

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SVMPointer) and self.svm_ptr == other.svm_ptr

    def __hash__(self) -> int:
        return hash(self.svm_ptr)


class SVMAllocation(SVMPointer):
    """It lasts until the work that uses it is done, with or without a queue."""

    def __init__(
        self,
        context: Context,
        size: int,
        alignment: int,
        flags: int,
        queue: CommandQueue | None = None,
    ) -> None:
        if size < 0 or alignment < 0 or alignment & (alignment - 1):
            reason = f"there is no memory of {size} bytes that is aligned to {alignment}"
            raise failure("clSVMAlloc", "INVALID_VALUE", reason)
        device, size = context.devices[0], operator.index(size)
        grain = flags & (svm_mem_flags.SVM_FINE_GRAIN_BUFFER | svm_mem_flags.SVM_ATOMICS)
        for name, flag in _NEEDS.items():
            if flag & grain == flag and not device.svm_capabilities & getattr(
                device_svm_capabilities, name
            ):
                reason = f"the svm_capabilities of {device.name} lack {name}"
                raise failure("clSVMAlloc", "INVALID_VALUE", reason)
        spare = alignment if alignment > _LEAST_ALIGNMENT else 0
        try:  # Warpsmith's own kernels fill and read it, whatever a program's may do
            memory, address = _adapters.allocate_shared(
                device._native, max(size + spare, 1), grain | svm_mem_flags.READ_WRITE
            )
        except Exception as error:
            raise translate(error, "clSVMAlloc") from None
        start = -address % (spare or 1)
        self.context, self._native = context, memory[start : start + size]
        self.buf = host_at(address + start, size, memory)
        self.flags, self._queue = flags, queue
        _allocations[self.svm_ptr] = self

    def enqueue_release(
        self, queue: CommandQueue | None = None, wait_for: WaitList = None
    ) -> Event:
        if (queue := queue or self._queue) is None:
            raise failure("clEnqueueSVMFree", "INVALID_VALUE", "it needs a queue")
        event = enqueue_marker(queue, wait_for)
        self.release()
        return event

    def bind_to_queue(self, queue: CommandQueue) -> None:
        self._queue = queue

    def unbind_from_queue(self) -> None:
        queue, self._queue = self._queue, None
        if queue is not None:
            queue.finish()


class SVM(SVMPointer):
    """Marks host memory: a part of an allocation, or any other, which a GPU can only copy."""

    def __init__(self, mem: Any) -> None:
        self.mem, self.buf = mem, host_bytes(mem)
        for start, whole in list(_allocations.items()):
            if 0 <= (offset := self.svm_ptr - start) < whole.buf.size:
                self.context = whole.context
                self._native = whole._range("SVM", offset, self.buf.size)
                return
        self._is_plain_host = True
        device = next((d for d in all_devices() if not d._native.is_gpu), None)
        if device and self.buf.size and self.buf.flags.writeable:
            self.context = Context([device])
            self._native = _adapters.wrap_host(device._native, self.buf)

    def _missing(self) -> ws.Array:
        reason = "a kernel cannot work in this memory; allocate it with csvm_empty or fsvm_empty"
        raise failure("clSetKernelArgSVMPointer", "INVALID_ARG_VALUE", reason)

    @property
    def size(self) -> int:
        return self.buf.size

    def _mapped(self, size: int | None) -> Any:
        return self.mem


class SVMAllocator:
    def __init__(
        self,
        context: Context,
        alignment: int = 0,
        flags: int = svm_mem_flags.READ_WRITE,
        queue: CommandQueue | None = None,
    ) -> None:
        self._context, self._settings = context, (alignment, flags, queue)

    def __call__(self, size: int) -> SVMAllocation:
        return SVMAllocation(self._context, size, *self._settings)


def svm_empty(
    ctx: Context,
    flags: int,
    shape: Any,
    dtype: DTypeLike,
    order: Any = "C",
    alignment: int | None = None,
    queue: CommandQueue | None = None,
) -> NDArray[Any]:
    """The array's base is its allocation."""
    memory = SVMAllocation(ctx, count_bytes(shape, dtype), alignment or 0, flags, queue)
    return based_on(memory, host_view(memory.buf, shape, dtype, order))


def svm_empty_like(
    ctx: Context, flags: int, ary: NDArray[Any], alignment: int | None = None
) -> NDArray[Any]:
    return svm_empty(ctx, flags, ary.shape, ary.dtype, "F" if ary.flags.fnc else "C", alignment)


def _with_flags(function: Callable[..., NDArray[Any]], flags: int) -> Callable[..., NDArray[Any]]:
    return lambda ctx, *arguments, **keywords: function(ctx, flags, *arguments, **keywords)


_COARSE = svm_mem_flags.READ_WRITE
_FINE = _COARSE | svm_mem_flags.SVM_FINE_GRAIN_BUFFER
csvm_empty, csvm_empty_like = _with_flags(svm_empty, _COARSE), _with_flags(svm_empty_like, _COARSE)
fsvm_empty, fsvm_empty_like = _with_flags(svm_empty, _FINE), _with_flags(svm_empty_like, _FINE)


def enqueue_svm_memfill(
    queue: CommandQueue,
    dest: SVMPointer,
    pattern: Any,
    byte_count: int | None = None,
    wait_for: WaitList = None,
) -> Event:
    size = dest.size if byte_count is None else byte_count
    return enqueue_fill_buffer(queue, dest, pattern, 0, size, wait_for)


def enqueue_svm_migrate_mem(
    queue: CommandQueue, svms: Iterable[SVMPointer], flags: int, wait_for: WaitList = None
) -> Event:
    """A hint, which is left to the driver."""
    with command(queue, wait_for, command_type.SVM_MIGRATE_MEM) as event:
        return event
