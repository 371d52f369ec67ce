"""Command queues, which are Warpsmith's streams, and events.

An event costs nothing until it is asked about. It then stands for all that its queue holds, unless
the queue profiles: there, a mark is placed before and after each command.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from typing import Any, Self

import warpsmith as ws

from ... import _adapters
from ._devices import Context, Described, Device
from ._enums import (
    command_execution_status,
    command_queue_info,
    command_queue_properties,
    command_type,
    event_info,
    profiling_info,
)
from ._errors import failure, translate

__all__ = [
    "CommandQueue",
    "Event",
    "NannyEvent",
    "UserEvent",
    "enqueue_barrier",
    "enqueue_marker",
    "wait_for_events",
]

WaitList = Iterable["Event"] | None


class CommandQueue(Described):
    """It runs commands in order, even if it need not."""

    _info = command_queue_info

    def __init__(
        self, context: Context, device: Device | None = None, properties: Any = None
    ) -> None:
        self.context, self.device = context, device or context.devices[0]
        if self.device not in context.devices:
            raise failure("CommandQueue", "INVALID_DEVICE", "the context lacks that device")
        if self.device is not context.devices[0]:
            raise NotImplementedError(
                "pyopencl.CommandQueue: Warpsmith uses only a context's first device; "
                "make a context for each device"
            )
        if isinstance(properties, list | tuple):  # keys and values
            pairs = dict(zip(properties[::2], properties[1::2], strict=False))
            properties = pairs.get(command_queue_info.PROPERTIES)
        self.properties: int = properties or 0
        try:
            self._stream = ws.Stream(self.device._native)
            profiles = self.properties & command_queue_properties.PROFILING_ENABLE
            self._epoch = self.device._epoch if profiles else None
        except Exception as error:
            raise translate(error, "clCreateCommandQueue") from None
        self._plain_stream = None if profiles else self._stream

    def finish(self) -> None:
        try:
            self._stream.synchronize()
        except Exception as error:
            raise translate(error, "clFinish") from None

    def flush(self) -> None:
        _ = Event(self).command_execution_status  # asking hands the commands to the device

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.finish()


class _Profile:
    """Nanoseconds by the device's clock."""

    def __init__(self, event: Event) -> None:
        self._event = event

    def __getattr__(self, name: str) -> int:
        if not hasattr(profiling_info, name.upper()) or name.startswith("_"):
            raise AttributeError(f"a profile has no attribute '{name}'")
        return self._event.get_profiling_info(getattr(profiling_info, name.upper()))


class Event(_adapters.EventBase, Described):
    _info = event_info
    command_type: int = command_type.NDRANGE_KERNEL
    _start: ws.Event | None = None
    _end: ws.Event | None = None

    def __init__(self, queue: CommandQueue) -> None:
        self._queue = queue

    @property
    def command_queue(self) -> CommandQueue | None:
        queue: CommandQueue | None = self._queue
        return queue

    @property
    def context(self) -> Context:
        context: Context = self._queue.context
        return context

    @property
    def profile(self) -> _Profile:
        return _Profile(self)

    def _mark(self) -> ws.Event:
        if self._end is None:
            self._end = ws.Event().record(self._queue._stream)
        return self._end

    @property
    def command_execution_status(self) -> int:
        try:
            return int(command_execution_status.SUBMITTED * (not self._mark().done))
        except Exception as error:
            raise translate(error, "clGetEventInfo") from None

    def wait(self) -> None:
        try:
            (self._end or self._queue._stream).synchronize()
        except Exception as error:
            raise translate(error, "clWaitForEvents") from None
        if self._end is None:
            self._end = ws.Event()  # one that was never recorded counts as done

    def _precede(self, queue: CommandQueue) -> None:
        if queue is not self._queue:
            queue._stream.wait(self._mark())

    def get_profiling_info(self, param: int) -> int:
        if self._start is None:
            reason = "the queue was made without PROFILING_ENABLE"
            raise failure("clGetEventProfilingInfo", "PROFILING_INFO_NOT_AVAILABLE", reason)
        self.wait()
        mark = self._mark() if param >= profiling_info.END else self._start
        return round(mark.seconds_since(self._queue._epoch) * 1e9)

    def set_callback(self, type: int, cb: Callable[[int], object]) -> None:
        """Whatever the type, another thread calls it once the command is complete."""

        def call() -> None:
            self.wait()
            cb(type)

        if self._queue is not None:
            self._mark()
        threading.Thread(target=call, daemon=self._queue is None).start()


class NannyEvent(Event):
    _ward: object = None

    def get_ward(self) -> object:
        return self._ward


class UserEvent(Event):
    def __init__(self, context: Context) -> None:
        self._context, self._status = context, command_execution_status.SUBMITTED
        self._is_set = threading.Event()
        self.command_type = command_type.USER

    @property
    def context(self) -> Context:
        return self._context

    @property
    def command_execution_status(self) -> int:
        return int(self._status)

    def set_status(self, status: int) -> None:
        if status > 0 or self._is_set.is_set():
            reason = "it is set once, to COMPLETE or an error"
            raise failure("clSetUserEventStatus", "INVALID_OPERATION", reason)
        self._status = status
        self._is_set.set()

    def wait(self) -> None:
        self._is_set.wait()
        if self._status:
            status = "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"
            raise failure("clWaitForEvents", status, f"the event has status {self._status}")

    def _precede(self, queue: CommandQueue) -> None:
        if not self._is_set.is_set():
            raise NotImplementedError(
                "pyopencl.UserEvent: Warpsmith cannot hold a command back; set the status first"
            )
        self.wait()


class command:
    """Warpsmith's work inside a with statement becomes one command of a queue, with an event."""

    def __init__(
        self,
        queue: CommandQueue,
        wait_for: WaitList = None,
        kind: int = command_type.NDRANGE_KERNEL,
        event_type: type[Event] = Event,
    ) -> None:
        if not isinstance(queue, CommandQueue):
            raise TypeError(f"expected a CommandQueue, not {type(queue).__name__}")
        self.queue, self.wait_for, self.event = queue, wait_for, event_type(queue)
        self.event.command_type = kind

    def __enter__(self) -> Event:
        try:
            for earlier in self.wait_for or ():
                earlier._precede(self.queue)
            if self.queue._epoch:
                self.event._start = ws.Event().record(self.queue._stream)
        except ws.Error as error:
            raise translate(error) from None
        self.queue._stream.__enter__()
        return self.event

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.queue._stream.__exit__()
        if error is None:
            if self.queue._epoch:
                self.event._mark()
        elif (translated := translate(error)) is not error:
            raise translated from None


def _enqueue_mark(queue: CommandQueue, wait_for: WaitList, kind: int) -> Event:
    with command(queue, wait_for, kind) as event:
        event._mark()
    return event


def enqueue_marker(queue: CommandQueue, wait_for: WaitList = None) -> Event:
    return _enqueue_mark(queue, wait_for, command_type.MARKER)


def enqueue_barrier(queue: CommandQueue, wait_for: WaitList = None) -> Event:
    return _enqueue_mark(queue, wait_for, command_type.BARRIER)


def wait_for_events(events: Iterable[Event]) -> None:
    for event in events:
        event.wait()
