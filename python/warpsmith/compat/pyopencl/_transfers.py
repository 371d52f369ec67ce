"""Copies, fills and maps. Those that involve the host are done when they return."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from ._buffers import Buffer, MemoryObject, host_bytes, host_view
from ._enums import command_type, map_flags
from ._errors import failure
from ._images import Image
from ._queues import CommandQueue, Event, NannyEvent, WaitList, command

__all__ = [
    "MemoryMap",
    "enqueue_copy",
    "enqueue_fill",
    "enqueue_fill_buffer",
    "enqueue_fill_image",
    "enqueue_map_buffer",
    "enqueue_map_image",
    "enqueue_migrate_mem_objects",
]

_Numbers = Sequence[int]


def _move(to: Any, source: Any) -> None:
    """Each is an array on the device or on the host, and they have one shape."""
    if isinstance(to, ws.Array):
        to.set(source)
    else:
        source.get(out=to)


def _rectangle(memory: Any, origin: _Numbers, region: _Numbers, pitches: _Numbers | None) -> Any:
    (x, y, z), shape = (*origin, 0, 0, 0)[:3], (*region, 1, 1)[2::-1]
    row, plane = (*(pitches or ()), 0, 0)[:2]
    row = row or shape[2]
    strides = plane or row * shape[1], row, 1
    start = z * strides[0] + y * row + x
    end = start + sum(s * (n - 1) for n, s in zip(shape, strides, strict=True)) + 1
    flat = memory._native if isinstance(memory, Buffer) else host_bytes(memory)
    if min(x, y, z) < 0 or min(shape) < 1 or row < shape[2] or end > flat.size:
        reason = f"the region {tuple(region)} at {tuple(origin)} does not fit {flat.size} bytes"
        raise failure("enqueue_copy", "INVALID_VALUE", reason)
    if isinstance(flat, ws.Array):
        return _adapters.overlay(flat, start, shape, np.uint8, strides)
    return host_view(flat[start:], shape, np.uint8, strides=strides)


def _host_and_buffer(
    host: Any,
    buffer: Buffer,
    offset: int,
    device_offset: int | None = None,
    region: _Numbers | None = None,
    buffer_origin: _Numbers = (),
    host_origin: _Numbers = (),
    buffer_pitches: _Numbers | None = None,
    host_pitches: _Numbers | None = None,
) -> tuple[Any, Any]:
    if region is not None:
        return (
            _rectangle(host, host_origin, region, host_pitches),
            _rectangle(buffer, buffer_origin, region, buffer_pitches),
        )
    flat = host_bytes(host)
    return flat, buffer._range("enqueue_copy", device_offset or offset, flat.size)


def _read_buffer(dest: Any, src: Buffer, src_offset: int = 0, **options: Any) -> None:
    _move(*_host_and_buffer(dest, src, src_offset, **options))


def _write_buffer(dest: Buffer, src: Any, dst_offset: int = 0, **options: Any) -> None:
    _move(*_host_and_buffer(src, dest, dst_offset, **options)[::-1])


def _copy_buffer(
    dest: Buffer,
    src: Buffer,
    byte_count: int = -1,
    src_offset: int = 0,
    dst_offset: int = 0,
    dest_offset: int = 0,
    region: _Numbers | None = None,
    src_origin: _Numbers = (),
    dst_origin: _Numbers = (),
    src_pitches: _Numbers | None = None,
    dst_pitches: _Numbers | None = None,
) -> None:
    if region is not None:
        source = _rectangle(src, src_origin, region, src_pitches)
        return _move(_rectangle(dest, dst_origin, region, dst_pitches), source)
    start = dst_offset or dest_offset
    count = min(dest.size - start, src.size - src_offset) if byte_count < 0 else byte_count
    routine = "clEnqueueCopyBuffer"
    return _move(dest._range(routine, start, count), src._range(routine, src_offset, count))


def _texels(
    memory: Any, image: Image, region: _Numbers, offset: int = 0, pitches: _Numbers | None = None
) -> Any:
    """A buffer or host memory, as the texels of a region."""
    if not isinstance(memory, Buffer):
        return image._host_texels(memory, region, pitches)
    shape = image._texel_shape(region)
    flat = memory._range("enqueue_copy", offset, int(np.prod(shape)) * image._dtype.itemsize)
    return flat.view(image._dtype).reshape(shape)


def _read_image(dest: Any, src: Image, origin: _Numbers, region: _Numbers, **options: Any) -> None:
    _move(_texels(dest, src, region, **options), src._read(origin, region))


def _write_image(dest: Image, src: Any, origin: _Numbers, region: _Numbers, **options: Any) -> None:
    dest._write(origin, region, _texels(src, dest, region, **options))


def _copy_image(
    dest: Image, src: Image, src_origin: _Numbers, dest_origin: _Numbers, region: _Numbers
) -> None:
    if dest.format != src.format:
        raise failure("clEnqueueCopyImage", "IMAGE_FORMAT_MISMATCH", f"{src.format}, {dest.format}")
    dest._write(dest_origin, region, src._read(src_origin, region))


# By the kinds of the destination and the source.
_COPIES: dict[tuple[str, str], tuple[Callable[..., None], int]] = {
    ("host", "buffer"): (_read_buffer, command_type.READ_BUFFER),
    ("buffer", "host"): (_write_buffer, command_type.WRITE_BUFFER),
    ("buffer", "buffer"): (_copy_buffer, command_type.COPY_BUFFER),
    ("host", "image"): (_read_image, command_type.READ_IMAGE),
    ("image", "host"): (_write_image, command_type.WRITE_IMAGE),
    ("buffer", "image"): (_read_image, command_type.COPY_IMAGE_TO_BUFFER),
    ("image", "buffer"): (_write_image, command_type.COPY_BUFFER_TO_IMAGE),
    ("image", "image"): (_copy_image, command_type.COPY_IMAGE),
}


def _kind(memory: object) -> str:
    if isinstance(memory, Buffer):
        return "buffer"
    return "image" if isinstance(memory, Image) else "host"


def enqueue_copy(
    queue: CommandQueue,
    dest: Any,
    src: Any,
    *,
    wait_for: WaitList = None,
    is_blocking: bool = True,
    **options: Any,
) -> Event:
    kinds = _kind(dest), _kind(src)
    if kinds not in _COPIES:
        names = f"{type(src).__name__} to {type(dest).__name__}"
        raise TypeError(f"enqueue_copy needs a Buffer or an Image on one side, but got {names}")
    copy, kind = _COPIES[kinds]
    with command(queue, wait_for, kind, NannyEvent if "host" in kinds else Event) as event:
        copy(dest, src, **options)
    if isinstance(event, NannyEvent):
        event._ward = dest if kinds[0] == "host" else src
        if is_blocking:
            event.wait()
    return event


def enqueue_fill_buffer(
    queue: CommandQueue,
    mem: Buffer,
    pattern: Any,
    offset: int,
    size: int,
    wait_for: WaitList = None,
) -> Event:
    routine, unit = "clEnqueueFillBuffer", host_bytes(pattern)
    if not unit.size or size % unit.size or offset % unit.size:
        reason = (
            f"the offset {offset} and size {size} must be multiples of the pattern's {unit.size}"
        )
        raise failure(routine, "INVALID_VALUE", reason)
    record = np.dtype([("bytes", np.uint8, unit.size)])
    with command(queue, wait_for, command_type.FILL_BUFFER) as event:
        mem._range(routine, offset, size).view(record).fill(unit.view(record)[0])
    return event


def enqueue_fill(
    queue: CommandQueue,
    dest: Buffer,
    pattern: Any,
    size: int,
    *,
    offset: int = 0,
    wait_for: WaitList = None,
) -> Event:
    return enqueue_fill_buffer(queue, dest, pattern, offset, size, wait_for)


def enqueue_fill_image(
    queue: CommandQueue,
    mem: Image,
    color: Any,
    origin: _Numbers,
    region: _Numbers,
    wait_for: WaitList = None,
) -> Event:
    with command(queue, wait_for, command_type.FILL_IMAGE) as event:
        mem._write(origin, region, ws.asarray(mem._texel_of(color)))
    return event


def enqueue_migrate_mem_objects(
    queue: CommandQueue,
    mem_objects: Iterable[MemoryObject],
    flags: int = 0,
    wait_for: WaitList = None,
) -> Event:
    """A context has one device, so they are there already."""
    with command(queue, wait_for, command_type.MIGRATE_MEM_OBJECTS) as event:
        return event


class MemoryMap:
    """The base of a mapped array: a copy on the host, which goes back when it is released."""

    def __init__(
        self,
        queue: CommandQueue,
        memory: MemoryObject,
        view: NDArray[Any],
        write_back: Callable[[], object] | None,
    ) -> None:
        self._queue, self._memory, self._view, self._write_back = queue, memory, view, write_back
        self._is_mapped = True
        self.__array_interface__ = view.__array_interface__
        memory.map_count += 1

    def _array(self) -> NDArray[Any]:
        array = np.asarray(self)
        array.dtype = self._view.dtype  # type: ignore[misc]  # the interface forgets padding
        return array

    def release(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> Event:
        if not self._is_mapped:
            raise failure("clEnqueueUnmapMemObject", "INVALID_VALUE", "it is released already")
        self._is_mapped = False
        self._memory.map_count -= 1
        with command(queue or self._queue, wait_for, command_type.UNMAP_MEM_OBJECT) as event:
            if self._write_back:
                self._write_back()
        return event

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def __del__(self) -> None:
        if self._is_mapped and not sys.is_finalizing():
            self.release()


def _span(shape: Any, dtype: DTypeLike, strides: _Numbers | None) -> int:
    extents, size = np.atleast_1d(shape).tolist(), np.dtype(dtype).itemsize
    if strides is None or 0 in extents:
        return int(np.prod(extents)) * size
    return int(size + sum(s * (n - 1) for n, s in zip(extents, strides, strict=True)))


def enqueue_map_buffer(
    queue: CommandQueue,
    buf: Buffer,
    flags: int,
    offset: int,
    shape: Any,
    dtype: DTypeLike,
    order: str = "C",
    strides: _Numbers | None = None,
    wait_for: WaitList = None,
    is_blocking: bool = True,
) -> tuple[NDArray[Any], Event]:
    size = _span(shape, dtype, strides)
    mapped = buf._range("clEnqueueMapBuffer", offset, size)
    if buf.hostbuf is None:
        host = np.empty(size, np.uint8)
    else:
        host = host_bytes(buf.hostbuf)[offset : offset + size]
    with command(queue, wait_for, command_type.MAP_BUFFER) as event:
        if not flags & map_flags.WRITE_INVALIDATE_REGION:
            mapped.get(out=host)
    write_back = None if flags == map_flags.READ else lambda: mapped.set(host)
    view = host_view(host, shape, dtype, order, strides)
    return MemoryMap(queue, buf, view, write_back)._array(), event


def enqueue_map_image(
    queue: CommandQueue,
    img: Image,
    flags: int,
    origin: _Numbers,
    region: _Numbers,
    shape: Any,
    dtype: DTypeLike,
    order: str = "C",
    strides: _Numbers | None = None,
    wait_for: WaitList = None,
    is_blocking: bool = True,
) -> tuple[NDArray[Any], Event, int, int]:
    with command(queue, wait_for, command_type.MAP_IMAGE) as event:
        host = img._read(origin, region).get()
    write_back = None if flags == map_flags.READ else lambda: img._write(origin, region, host)
    view = host_view(host_bytes(host), shape, dtype, order, strides)
    mapped = MemoryMap(queue, img, view, write_back)._array()
    return mapped, event, host.strides[1], host.strides[0] * bool(img.depth)
