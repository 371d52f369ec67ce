"""Streams and events. The null stream is Warpsmith's default stream."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, Self

import warpsmith as ws

from .... import _adapters
from ..._left_out import refuse
from ._current import current
from .device import Device, number_of
from .graph import Graph

__all__ = ["Event", "ExternalStream", "Stream", "get_current_stream", "get_elapsed_time"]


class Event:
    """In a capture it does nothing, since a graph's work runs in the order of its calls."""

    def __init__(
        self, block: bool = False, disable_timing: bool = False, interprocess: bool = False
    ) -> None:
        if interprocess:
            refuse("cupy.cuda.Event(interprocess=True)", "sharing between processes")
        self._event: ws.Event | None = None

    def record(self, stream: Stream | None = None) -> None:
        if current.recording is None:
            with stream or contextlib.nullcontext():
                self._event = (self._event or ws.Event()).record()

    def synchronize(self) -> None:
        if self._event:
            self._event.synchronize()

    @property
    def ptr(self) -> NoReturn:
        refuse("cupy.cuda.Event.ptr", "handles of its events to lend")

    @property
    def done(self) -> bool:
        return not self._event or self._event.done


def get_elapsed_time(start_event: Event, end_event: Event) -> float:
    """In milliseconds."""
    if not start_event._event or not end_event._event:
        raise ws.Error("an event has no time until it is recorded")
    return 1e3 * end_event._event.seconds_since(start_event._event)


class Stream:
    """Work that shares an array is ordered across all streams, so they are of one kind."""

    null: ClassVar[Stream]
    ptds: ClassVar[Stream]
    _capture: ws.Recording | None = None
    _owner: object = None

    def __init__(
        self,
        null: bool = False,
        non_blocking: bool = False,
        ptds: bool = False,
        priority: int | None = None,
    ) -> None:
        self._stream = None if null or ptds else ws.Stream()
        self.is_non_blocking, self.priority = non_blocking, priority or 0

    @classmethod
    def from_external(cls, obj: Any) -> Stream:
        """The stream of another library's object that has __cuda_stream__, which it keeps alive."""
        described = obj.__cuda_stream__() if hasattr(obj, "__cuda_stream__") else None
        if not isinstance(described, tuple) or len(described) != 2:
            raise TypeError(f"{type(obj).__name__} has no __cuda_stream__ that gives two numbers")
        if isinstance(obj, Stream):
            return obj
        stream = ExternalStream(described[1])
        stream._owner = obj
        return stream

    @property
    def device_id(self) -> int:
        return number_of(self._stream.device) if self._stream else -1

    @property
    def ptr(self) -> int:
        """The driver's handle, also for the null stream. On the CPU it only tells streams apart."""
        if self._stream:
            return self._stream.handle or id(self._stream)
        with self:
            return _adapters.current_stream_handle(ws.default_device())

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.ptr

    def use(self) -> Self:
        device = self._stream.device if self._stream else ws.default_device()
        others = {key: stream for key, stream in current.streams.items() if key is not device}
        current.choose(current.device, others | {device: self} if self._stream else others)
        return self

    def __enter__(self) -> Self:
        current.save()
        return self.use()

    def __exit__(self, *exception: object) -> None:
        current.restore()

    @property
    def done(self) -> bool:
        return self._stream.done if self._stream else self.record().done

    def synchronize(self) -> None:
        (self._stream or ws.default_device()).synchronize()

    def record(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        """For the null stream, it is the host that waits."""
        if current.recording is not None or not event._event:
            return
        if self._stream:
            self._stream.wait(event._event)
        else:
            event.synchronize()

    def launch_host_func(self, callback: Callable[[Any], object], arg: Any) -> None:
        """Waits for the stream, and then calls it."""
        self.synchronize()
        callback(arg)

    def add_callback(self, callback: Callable[[Stream, int, Any], object], arg: Any) -> None:
        self.launch_host_func(lambda given: callback(self, 0, given), arg)

    def begin_capture(self, mode: int | None = None) -> None:
        """It captures all of this thread's work on the device."""
        if self._stream is None or current.recording is not None:
            raise RuntimeError("a capture needs a stream of its own, and no other capture")
        self._capture = current.recording = ws.record().__enter__()

    def end_capture(self) -> Graph:
        recording = self._capture
        if recording is None:
            raise ws.Error("this stream is not being captured")
        self._capture = current.recording = None
        recording.__exit__(None, None, None)
        return Graph(recording)

    def is_capturing(self) -> bool:
        return self._capture is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stream) and self._stream is other._stream

    def __hash__(self) -> int:
        return hash(self._stream)


Stream.null = Stream.ptds = Stream(null=True)


class ExternalStream(Stream):
    """Another library's stream, by the driver's handle."""

    def __init__(self, ptr: int, device_id: int = -1) -> None:
        super().__init__(null=True)
        device = Device(None if device_id < 0 else device_id)._device
        if ptr:
            self._stream = ws.Stream.from_handle(ptr, device)


def get_current_stream(device_id: int = -1) -> Stream:
    """This thread's stream for a device, or for the current one."""
    device = Device(None if device_id < 0 else device_id)._device
    stream: Stream = current.streams.get(device, Stream.null)
    return stream
