"""Buffers, which are Warpsmith arrays of bytes, and local memory."""

from __future__ import annotations

import operator
import weakref
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from .... import _adapters
from ..._transfers import host_bytes
from .._enums import mem_flags, mem_info, mem_object_type
from .._errors import failure, translate
from .devices import Context, Described, ask_number
from .visits import Visit

__all__ = ["Buffer", "LocalMemory", "MemoryObject", "MemoryObjectHolder"]

HOST_FLAGS = mem_flags.USE_HOST_PTR | mem_flags.COPY_HOST_PTR


def host_view(
    memory: Any, shape: Any, dtype: DTypeLike, order: Any = "C", strides: Any = None
) -> NDArray[Any]:
    return np.ndarray(shape, dtype, memory, strides=strides, order=order)


def based_on(owner: object, view: NDArray[Any]) -> NDArray[Any]:
    """The same array, with an object that keeps its memory as its base."""
    # A list of fields would make fields of a record's padding too.
    vars(owner)["__array_interface__"] = view.__array_interface__ | {"descr": view.dtype}
    try:
        return np.asarray(owner)
    finally:
        del vars(owner)["__array_interface__"]


class MemoryObjectHolder(Described):
    _info = mem_info
    context: Context
    flags: int = mem_flags.READ_WRITE
    hostbuf: Any = None  # with USE_HOST_PTR
    associated_memobject: Buffer | None = None
    offset = 0
    map_count = 0
    uses_svm_pointer = False
    properties = ()

    def get_host_array(self, shape: Any, dtype: DTypeLike, order: str = "C") -> NDArray[Any]:
        if self.hostbuf is None:
            reason = "only a memory object with USE_HOST_PTR has one"
            raise failure("MemoryObject.get_host_array", "INVALID_VALUE", reason)
        return based_on(self, host_view(host_bytes(self.hostbuf), shape, dtype, order))


class MemoryObject(MemoryObjectHolder):
    @classmethod
    def _from_handle(cls, handle: int, retain: bool) -> Any:
        def ask(param: int) -> int:
            return ask_number("clGetMemObjectInfo", handle, param)

        if ask(mem_info.TYPE) != mem_object_type.BUFFER:
            return super()._from_handle(handle, retain)
        context = Context.from_int_ptr(ask(mem_info.CONTEXT))
        buffer = Buffer._over(context, _adapters.wrap_memory(context.devices[0]._native, handle))
        buffer.flags = ask(mem_info.FLAGS)
        if not retain:
            _adapters.keep_memory(handle, False)
        return buffer

    def release(self) -> None:
        raise NotImplementedError

    def _check_host(self, routine: str, flags: int, hostbuf: Any) -> None:
        if flags & HOST_FLAGS and hostbuf is None:
            raise failure(routine, "INVALID_HOST_PTR", "the flags ask for a hostbuf")
        if hostbuf is not None and not flags & HOST_FLAGS:
            raise failure(
                routine, "INVALID_HOST_PTR", "a hostbuf needs COPY_HOST_PTR or USE_HOST_PTR"
            )


class Buffer(_adapters.Holder, MemoryObject):
    type = mem_object_type.BUFFER
    _is_alone = False  # nothing else refers to its memory, which may move to another device
    _sub_buffer = 0

    def __init__(self, context: Context, flags: int, size: int = 0, hostbuf: Any = None) -> None:
        self._check_host("clCreateBuffer", flags, hostbuf)
        host = None if hostbuf is None else host_bytes(hostbuf)
        size = operator.index(size) or (0 if host is None else host.size)
        device = context.devices[0]
        if not 0 < size <= device.global_mem_size:
            reason = f"a buffer has 1 to {device.global_mem_size} bytes, not {size}"
            raise failure("clCreateBuffer", "INVALID_BUFFER_SIZE", reason)
        if host is not None and size > host.size:
            raise failure("Buffer", "INVALID_VALUE", f"{size} bytes exceed hostbuf's {host.size}")
        # A GPU's driver keeps a copy of the host's memory too.
        is_shared = flags & mem_flags.USE_HOST_PTR and not device._native.is_gpu
        try:
            if is_shared and host is not None and host.flags.writeable:
                memory = _adapters.wrap_host(device._native, host[:size])
            else:
                with device._stream:
                    memory = ws.empty(size, np.uint8) if host is None else ws.asarray(host[:size])
                self._is_alone = True
        except Exception as error:
            raise translate(error, "clCreateBuffer") from None
        self._native, self.context, self.flags = memory, context, flags
        if flags & mem_flags.USE_HOST_PTR:
            self.hostbuf = hostbuf

    @classmethod
    def _over(cls, context: Context, memory: ws.Array) -> Self:
        buffer = cls.__new__(cls)
        buffer._native, buffer.context = memory, context
        return buffer

    def _shared(self) -> ws.Array:
        """Its bytes, for something that keeps them."""
        self._is_alone = False
        return self._native

    def _visit(self, visit: Visit) -> Buffer:
        if self._is_alone and visit.may_move:
            self._native = self._native.to_device(visit.device)
        return self

    def _stand_in(self, memory: ws.Array) -> Buffer:
        return Buffer._over(self.context, memory)

    def _handle(self) -> int:
        self.context.devices[0]._stream.synchronize()  # it may still be filling the buffer
        memory, start = _adapters.array_memory(self._shared())
        if start and not self._sub_buffer:
            self._sub_buffer = _adapters.sub_buffer(memory, start, self.size)
            weakref.finalize(self, _adapters.keep_memory, self._sub_buffer, False).atexit = False
        return self._sub_buffer or memory

    def _missing(self) -> ws.Array:
        raise failure("MemoryObject", "INVALID_MEM_OBJECT", "the buffer has been released")

    @property
    def size(self) -> int:
        return self._native.size

    def release(self) -> None:
        _ = self._native
        del self._native

    def _range(self, routine: str, offset: int, size: int) -> ws.Array:
        if offset < 0 or size < 0 or offset + size > self.size:
            reason = f"{size} bytes from byte {offset} do not fit a buffer of {self.size}"
            raise failure(routine, "INVALID_VALUE", reason)
        return self._native[offset : offset + size]

    def get_sub_region(self, origin: int, size: int, flags: int = 0) -> Buffer:
        if not size:
            raise failure("clCreateSubBuffer", "INVALID_BUFFER_SIZE", "the region is empty")
        self._shared()
        part = Buffer._over(self.context, self._range("clCreateSubBuffer", origin, size))
        part.associated_memobject, part.offset, part.flags = self, origin, flags or self.flags
        if self.hostbuf is not None:
            part.hostbuf = host_bytes(self.hostbuf)[origin : origin + size]
        return part

    def __getitem__(self, region: slice) -> Buffer:
        start, stop, step = region.indices(self.size)
        if step != 1 or stop <= start:
            reason = "a slice needs a step of 1, and at least one byte"
            raise failure("Buffer.__getitem__", "INVALID_VALUE", reason)
        return self.get_sub_region(start, stop - start)

    def __warpsmith_array__(self) -> ws.Array:
        """What warpsmith.asarray gives: the bytes, without a copy."""
        return self._shared()


class LocalMemory:
    def __init__(self, size: int) -> None:
        self.size = operator.index(size)
        self._argument = ws.LocalMemory(self.size)
