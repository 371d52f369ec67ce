"""Copies and fills."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

import warpsmith as ws

from .... import _adapters
from ..._transfers import host_bytes
from .._enums import command_type
from .._errors import failure
from .buffers import Buffer, MemoryObject, host_view
from .events import Event, NannyEvent, WaitList
from .images import Image
from .queues import CommandQueue, command

__all__ = [
    "enqueue_copy",
    "enqueue_fill",
    "enqueue_fill_buffer",
    "enqueue_fill_image",
    "enqueue_migrate_mem_objects",
]

_Numbers = Sequence[int]


def move(work: command, to: Any, source: Any, is_blocking: bool = True) -> None:
    """Each is an array on the device or on the host, and they have one shape.

    The driver copies by itself only contiguous bytes, and only those of the queue's device.
    """
    array, host = (to, source) if isinstance(to, ws.Array) else (source, to)
    if isinstance(host, ws.Array):
        to.set(source)
        return
    if host is to and not host.flags.writeable:
        raise ValueError("the host's memory is read-only")
    event = work.event
    is_direct = array.flags.c_contiguous and host.flags.c_contiguous
    if (
        is_direct
        and not is_blocking
        and array.device is work.queue.device._native
        and isinstance(event, NannyEvent)
    ):
        start = _adapters.read_async if host is to else _adapters.write_async
        event._is_in_flight = True
        work.defer(functools.partial(start, array, host_bytes(host)))
    else:
        work.defer(lambda: array.get(out=host) if host is to else array.set(host))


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
    byte_count: int | None = None,
) -> tuple[Any, Any]:
    if region is not None:
        return (
            _rectangle(host, host_origin, region, host_pitches),
            _rectangle(buffer, buffer_origin, region, buffer_pitches),
        )
    flat = host_bytes(host)[:byte_count]
    return flat, buffer._range("enqueue_copy", device_offset or offset, flat.size)


def _read_buffer(
    work: command, dest: Any, src: Buffer, is_blocking: bool, src_offset: int = 0, **options: Any
) -> None:
    host, array = _host_and_buffer(dest, src, src_offset, **options)
    move(work, host, array, is_blocking)


def _write_buffer(
    work: command, dest: Buffer, src: Any, is_blocking: bool, dst_offset: int = 0, **options: Any
) -> None:
    host, array = _host_and_buffer(src, dest, dst_offset, **options)
    move(work, array, host, is_blocking)


def _copy_buffer(
    work: command,
    dest: Buffer,
    src: Buffer,
    is_blocking: bool,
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
        return move(work, _rectangle(dest, dst_origin, region, dst_pitches), source)
    start = dst_offset or dest_offset
    count = min(dest.size - start, src.size - src_offset) if byte_count < 0 else byte_count
    routine = "clEnqueueCopyBuffer"
    return move(work, dest._range(routine, start, count), src._range(routine, src_offset, count))


def _texels(
    memory: Any, image: Image, region: _Numbers, offset: int = 0, pitches: _Numbers | None = None
) -> Any:
    """A buffer or host memory, as the texels of a region."""
    if not isinstance(memory, Buffer):
        return image._host_texels(memory, region, pitches)
    shape = image._texel_shape(region)
    flat = memory._range("enqueue_copy", offset, int(np.prod(shape)) * image._dtype.itemsize)
    return flat.view(image._dtype).reshape(shape)


def _read_image(
    work: command,
    dest: Any,
    src: Image,
    is_blocking: bool,
    origin: _Numbers,
    region: _Numbers,
    **options: Any,
) -> None:
    move(work, _texels(dest, src, region, **options), src._read(origin, region), is_blocking)


def _write_image(
    work: command,
    dest: Image,
    src: Any,
    is_blocking: bool,
    origin: _Numbers,
    region: _Numbers,
    **options: Any,
) -> None:
    texels = _texels(src, dest, region, **options)
    dest._window(origin, region)
    work.defer(lambda: dest._write(origin, region, texels))


def _copy_image(
    work: command,
    dest: Image,
    src: Image,
    is_blocking: bool,
    src_origin: _Numbers,
    dest_origin: _Numbers,
    region: _Numbers,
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
    is_shared = any(getattr(memory, "uses_svm_pointer", False) for memory in (dest, src))
    if getattr(src, "_is_plain_host", False) and isinstance(dest, Buffer):
        src = src.buf
    if getattr(dest, "_is_plain_host", False) and isinstance(src, Buffer):
        dest = dest.buf
    kinds = _kind(dest), _kind(src)
    if kinds not in _COPIES:
        names = f"{type(src).__name__} to {type(dest).__name__}"
        raise TypeError(f"enqueue_copy needs a Buffer or an Image on one side, but got {names}")
    copy, kind = _COPIES[kinds]
    if is_shared and options.get("byte_count", 0) is None:
        del options["byte_count"]
    # The host reaches a buffer on whichever device it is.
    stays = "host" in kinds and "buffer" in kinds
    event_type = NannyEvent if "host" in kinds else Event
    work = command(queue, wait_for, kind, event_type, () if stays else (dest, src))
    with work as event:
        if isinstance(event, NannyEvent):
            event._ward = dest if kinds[0] == "host" else src
        to, source = work.local or (dest, src)
        copy(work, to, source, is_blocking, **options)
    if is_blocking and (is_shared or "host" in kinds):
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
    work = command(queue, wait_for, command_type.FILL_BUFFER, uses=(mem,))
    with work as event:
        work.local[0]._range(routine, offset, size).view(record).fill(unit.view(record)[0])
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
    work = command(queue, wait_for, command_type.FILL_IMAGE, uses=(mem,))
    with work as event:
        work.local[0]._write(origin, region, ws.asarray(mem.format._texel_of(color)))
    return event


def enqueue_migrate_mem_objects(
    queue: CommandQueue,
    mem_objects: Iterable[MemoryObject],
    flags: int = 0,
    wait_for: WaitList = None,
) -> Event:
    """Memory that cannot move stays where it is."""
    movable = tuple(memory for memory in mem_objects if getattr(memory, "_is_alone", False))
    with command(queue, wait_for, command_type.MIGRATE_MEM_OBJECTS, uses=movable) as event:
        return event
