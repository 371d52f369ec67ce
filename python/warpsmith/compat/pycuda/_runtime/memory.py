"""Linear device memory: allocation, copies and fills."""

import operator
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from .... import _adapters, _core
from ..._transfers import download, host_at, host_bytes, upload, view_at
from .._enums import ipc_mem_flags
from .._errors import LogicError
from .contexts import Context, Stream, current_device, scope

__all__ = [
    "DeviceAllocation",
    "IPCMemoryHandle",
    "PointerHolderBase",
    "from_device",
    "from_device_like",
    "mem_alloc",
    "mem_alloc_like",
    "mem_alloc_pitch",
    "mem_get_address_range",
    "mem_get_info",
    "mem_get_ipc_handle",
    "memcpy_dtod",
    "memcpy_dtod_async",
    "memcpy_dtoh",
    "memcpy_dtoh_async",
    "memcpy_htod",
    "memcpy_htod_async",
    "memcpy_peer",
    "memcpy_peer_async",
    "memset_d2d8",
    "memset_d2d8_async",
    "memset_d2d16",
    "memset_d2d16_async",
    "memset_d2d32",
    "memset_d2d32_async",
    "memset_d8",
    "memset_d8_async",
    "memset_d16",
    "memset_d16_async",
    "memset_d32",
    "memset_d32_async",
    "to_device",
]

_PITCH_UNIT = 512


class _Address:
    def as_buffer(self: Any, size: int, offset: int = 0) -> memoryview:
        return host_at(int(self) + offset, size).data


class DeviceAllocation(_adapters.Holder, _Address):
    # The array whose gpudata this is. It lets go of the memory too when that is freed.
    _user: Callable[[], _adapters.Holder | None] | None = None

    def __init__(self, array: ws.Array, user: _adapters.Holder | None = None) -> None:
        self._native = array
        if user is not None:
            self._user = weakref.ref(user)

    def _missing(self) -> ws.Array:
        raise LogicError("this memory has been freed")

    def free(self) -> None:
        memory, user = self._native, self._user and self._user()
        del self._native
        if user is not None and user._native is memory:
            del user._native

    def __index__(self) -> int:
        return _adapters.address_of(self._native)


class IPCMemoryHandle(DeviceAllocation):
    """An allocation of another process, which must keep it for as long as this is open."""

    def __init__(
        self, ipc_handle: bytes | bytearray, flags: int = ipc_mem_flags.LAZY_ENABLE_PEER_ACCESS
    ) -> None:
        with scope() as stream:
            super().__init__(_adapters.import_memory(stream.device, ipc_handle, flags))

    def close(self) -> None:
        """Waits for the device, so that the owner may free the memory afterwards."""
        with scope(device=self._native.device) as stream:
            stream.device.synchronize()
        self.free()


def mem_get_ipc_handle(devptr: Any) -> bytearray:
    """The driver's own handle for the whole allocation, which any CUDA program can open."""
    with scope() as stream:
        return _adapters.export_memory(stream.device, mem_get_address_range(devptr)[0])


class PointerHolderBase(_Address):
    """A subclass stands for the device address that its get_pointer returns."""

    def get_pointer(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define get_pointer")

    def __index__(self) -> int:
        return int(self.get_pointer())


def device_view(
    pointer: Any, shape: Any, dtype: DTypeLike = np.uint8, strides: Any = "C", offset: int = 0
) -> ws.Array:
    """An array at anything that stands for a device address. It needs a scope."""
    if isinstance(pointer, _adapters.Holder | ws.Array):
        array = pointer if isinstance(pointer, ws.Array) else pointer._native
        return _adapters.overlay(array, offset, shape, dtype, strides)
    if isinstance(pointer, float | str | bytes | np.floating):
        raise TypeError(f"a {type(pointer).__name__} is no device address")
    return view_at(int(pointer) + offset, shape, dtype, strides)


def mem_get_info() -> tuple[int, int]:
    with scope() as stream:
        memory = stream.device.memory()
        return _core.available_memory(stream.device) + memory.cached, memory.total


def mem_alloc(bytes: int) -> DeviceAllocation:
    with scope():
        return DeviceAllocation(ws.empty(operator.index(bytes), np.uint8))


def mem_alloc_like(ary: Any) -> DeviceAllocation:
    return mem_alloc(ary.nbytes)


def mem_alloc_pitch(width: int, height: int, access_size: int) -> tuple[DeviceAllocation, int]:
    pitch = -(-width // _PITCH_UNIT) * _PITCH_UNIT
    return mem_alloc(pitch * height), pitch


def mem_get_address_range(ptr: Any) -> tuple[int, int]:
    with scope():
        whole = _adapters.allocation_of(_adapters.at_address(int(ptr), 1, np.uint8))[0]
        return _adapters.address_of(whole), whole.size


def _to_device(dest: Any, src: Any, stream: Stream | None, is_async: bool) -> None:
    host = host_bytes(src)
    with scope(stream):
        upload(device_view(dest, host.size), host, is_async)


def _to_host(dest: Any, src: Any, stream: Stream | None, is_async: bool) -> None:
    host = host_bytes(dest)
    if not host.flags.writeable:
        raise BufferError("the destination on the host is read-only")
    with scope(stream):
        download(host, device_view(src, host.size), is_async)


def memcpy_htod(dest: Any, src: Any) -> None:
    _to_device(dest, src, None, False)


def memcpy_htod_async(dest: Any, src: Any, stream: Stream | None = None) -> None:
    _to_device(dest, src, stream, True)


def memcpy_dtoh(dest: Any, src: Any) -> None:
    _to_host(dest, src, None, False)


def memcpy_dtoh_async(dest: Any, src: Any, stream: Stream | None = None) -> None:
    _to_host(dest, src, stream, True)


def memcpy_dtod_async(dest: Any, src: Any, size: int, stream: Stream | None = None) -> None:
    with scope(stream):
        target = device_view(dest, size)
        target[...] = device_view(src, size).to_device(target.device)


def memcpy_dtod(dest: Any, src: Any, size: int) -> None:
    memcpy_dtod_async(dest, src, size)


def memcpy_peer_async(
    dest: Any,
    src: Any,
    size: int,
    dest_context: Context | None = None,
    src_context: Context | None = None,
    stream: Stream | None = None,
) -> None:
    views = []
    for pointer, context in ((dest, dest_context), (src, src_context)):
        with scope(device=context._device if context else current_device()):
            views.append(device_view(pointer, size))
    memcpy_dtod_async(views[0], views[1], size, stream)


def memcpy_peer(
    dest: Any,
    src: Any,
    size: int,
    dest_context: Context | None = None,
    src_context: Context | None = None,
) -> None:
    memcpy_peer_async(dest, src, size, dest_context, src_context)


def _memsets(dtype: type[np.unsignedinteger[Any]]) -> tuple[Callable[..., None], ...]:
    unit = np.dtype(dtype).itemsize

    def rows(
        dest: Any, pitch: int, data: int, width: int, height: int, stream: Stream | None = None
    ) -> None:
        with scope(stream):
            device_view(dest, (height, width), dtype, (pitch, unit)).fill(dtype(data))

    def line(dest: Any, data: int, size: int, stream: Stream | None = None) -> None:
        rows(dest, size * unit, data, size, 1, stream)

    return line, line, rows, rows


memset_d8, memset_d8_async, memset_d2d8, memset_d2d8_async = _memsets(np.uint8)
memset_d16, memset_d16_async, memset_d2d16, memset_d2d16_async = _memsets(np.uint16)
memset_d32, memset_d32_async, memset_d2d32, memset_d2d32_async = _memsets(np.uint32)


def to_device(bf_obj: Any) -> DeviceAllocation:
    """An array goes in row-major order, whatever its own."""
    host = host_bytes(np.ascontiguousarray(bf_obj) if isinstance(bf_obj, np.ndarray) else bf_obj)
    memory = mem_alloc(host.size)
    memcpy_htod(memory, host)
    return memory


def from_device(devptr: Any, shape: Any, dtype: DTypeLike, order: Any = "C") -> NDArray[Any]:
    host = np.empty(shape, dtype, order)
    memcpy_dtoh(host, devptr)
    return host


def from_device_like(devptr: Any, other_ary: NDArray[Any]) -> NDArray[Any]:
    host = np.empty_like(other_ary)
    memcpy_dtoh(host, devptr)
    return host
