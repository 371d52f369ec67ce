"""Maps. Each is a copy on the host, which goes back when it is released."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._array import span
from ..._transfers import host_bytes
from .._enums import command_type, map_flags
from .._errors import LogicError, failure
from .buffers import Buffer, MemoryObject, based_on, host_view
from .events import Event, WaitList
from .images import Image
from .queues import CommandQueue, enqueue_marker
from .transfers import enqueue_copy

__all__ = ["MemoryMap", "enqueue_map_buffer", "enqueue_map_image"]

_Numbers = Sequence[int]


class MemoryMap:
    """The base of a mapped array."""

    _is_mapped = False

    def __init__(
        self,
        queue: CommandQueue,
        memory: MemoryObject,
        flags: int,
        host: NDArray[np.uint8],
        view: NDArray[Any],
        where: dict[str, Any],
    ) -> None:
        """`where` has the keywords of enqueue_copy that say which part is mapped."""
        self._queue, self._memory, self._flags = queue, memory, flags
        self._host, self._view, self._where = host, view, where

    def _map(self, kind: int, wait_for: WaitList, is_blocking: bool) -> tuple[NDArray[Any], Event]:
        # The map keeps the event, so that dropping it does not wait.
        if self._flags & map_flags.WRITE_INVALIDATE_REGION:
            self._event = enqueue_marker(self._queue, wait_for)
        else:
            self._event = enqueue_copy(
                self._queue,
                self._host,
                self._memory,
                wait_for=wait_for,
                is_blocking=is_blocking,
                **self._where,
            )
        if is_blocking:
            self._event.wait()
        self._event.command_type, self._is_mapped = kind, True
        self._memory.map_count += 1
        return based_on(self, self._view), self._event

    def release(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> Event:
        if not self._is_mapped:
            raise failure("clEnqueueUnmapMemObject", "INVALID_VALUE", "it is released already")
        self._is_mapped = False
        self._memory.map_count -= 1
        queue, earlier = queue or self._queue, [self._event, *(wait_for or ())]
        if self._flags == map_flags.READ:
            event = enqueue_marker(queue, earlier)
        else:
            is_held = queue._is_held() or any(event._is_held for event in earlier)
            event = enqueue_copy(
                queue,
                self._memory,
                self._host,
                wait_for=earlier,
                is_blocking=not is_held,
                **self._where,
            )
        event.command_type = command_type.UNMAP_MEM_OBJECT
        return event

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def __del__(self) -> None:
        if self._is_mapped and not sys.is_finalizing():
            with contextlib.suppress(LogicError):  # the memory has been released
                self.release()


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
    size = span(
        tuple(np.atleast_1d(shape).tolist()), np.dtype(dtype), order if strides is None else strides
    )
    buf._range("clEnqueueMapBuffer", offset, size)
    if buf.hostbuf is None or not host_bytes(buf.hostbuf).flags.writeable:
        host = np.empty(size, np.uint8)
    else:
        host = host_bytes(buf.hostbuf)[offset : offset + size]
    view = host_view(host, shape, dtype, order, strides)
    mapping = MemoryMap(queue, buf, flags, host, view, {"device_offset": offset})
    return mapping._map(command_type.MAP_BUFFER, wait_for, is_blocking)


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
    planes, rows, width, _ = img._texel_shape(region)
    row = width * img.element_size
    host = np.empty(planes * rows * row, np.uint8)
    view = host_view(host, shape, dtype, order, strides)
    mapping = MemoryMap(queue, img, flags, host, view, {"origin": origin, "region": region})
    array, event = mapping._map(command_type.MAP_IMAGE, wait_for, is_blocking)
    return array, event, row, row * (rows if len(img.shape) == 3 else bool(img.array_size))
