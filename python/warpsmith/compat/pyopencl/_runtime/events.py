"""Events.

One costs nothing until it is asked about. It then stands for all that its queue holds, unless the
queue profiles: there, a mark is placed before and after each command.
"""

from __future__ import annotations

import contextlib
import threading
import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import warpsmith as ws

from .... import _adapters
from .._enums import command_execution_status, command_type, event_info, profiling_info
from .._errors import Error, LogicError, failure, translate
from .devices import Context, Described, ask_number

if TYPE_CHECKING:
    from .queues import CommandQueue

__all__ = ["Event", "NannyEvent", "ProfilingInfoGetter", "UserEvent", "wait_for_events"]

WaitList = Iterable["Event"] | None


class ProfilingInfoGetter:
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
    _own_handle = 0
    _latch: _adapters.Latch | None = None  # if its command had to wait for a user event
    _error: BaseException | None = None  # why that never reached the device

    def __init__(self, queue: CommandQueue) -> None:
        self._queue = queue

    @property
    def _is_held(self) -> bool:
        return self._latch is not None and self._latch.is_closed()

    @property
    def command_queue(self) -> CommandQueue | None:
        queue: CommandQueue | None = self._queue
        return queue

    @property
    def context(self) -> Context:
        context: Context = self._queue.context
        return context

    @property
    def profile(self) -> ProfilingInfoGetter:
        return ProfilingInfoGetter(self)

    def _mark(self) -> ws.Event:
        if self._end is None:
            self._end = ws.Event().record(self._queue._stream)
        return self._end

    @property
    def command_execution_status(self) -> int:
        if self._is_held or self._error:
            return int(command_execution_status.QUEUED) if self._is_held else -1
        try:
            return int(command_execution_status.SUBMITTED * (not self._mark().done))
        except Exception as error:
            raise translate(error, "clGetEventInfo") from None

    def _wait_for_release(self) -> None:
        if self._latch:
            self._latch.wait()
        if self._error:
            raise self._error

    def wait(self) -> None:
        self._wait_for_release()
        try:
            (self._end or self._queue._stream).synchronize()
        except Exception as error:
            raise translate(error, "clWaitForEvents") from None
        if self._end is None:
            self._end = ws.Event()  # one that was never recorded counts as done

    def _precede(self, queue: CommandQueue) -> None:
        """It is not held."""
        if self._error:
            raise self._error
        if queue is not self._queue:
            queue._stream.wait(self._mark())

    def get_profiling_info(self, param: int) -> int:
        if self._start is None:
            reason = "it has not run" if self._is_held else "its queue lacks PROFILING_ENABLE"
            raise failure("clGetEventProfilingInfo", "PROFILING_INFO_NOT_AVAILABLE", reason)
        self.wait()
        mark = self._mark() if param >= profiling_info.END else self._start
        return round(mark.seconds_since(self._queue._epoch) * 1e9)

    def set_callback(self, type: int, cb: Callable[[int], object]) -> None:
        """Whatever the type, another thread calls it once the command is complete."""

        def call() -> None:
            try:
                self.wait()
            except Error:
                cb(-1)
            else:
                cb(type)

        if self._queue is not None and not self._is_held:
            self._mark()
        threading.Thread(target=call, daemon=self._is_held).start()

    def _handle(self) -> int:
        """That of a barrier, which follows the command."""
        if self._is_held or self._queue is None:
            reason = "a user event, and a command that waits for one, are unknown to the driver"
            raise failure("Event.int_ptr", "INVALID_EVENT", reason)
        if not self._own_handle:
            self._own(_adapters.barrier(self._queue.int_ptr))
        return self._own_handle

    def _own(self, handle: int) -> None:
        self._own_handle = handle
        weakref.finalize(self, _adapters.keep_event, handle, False).atexit = False

    @classmethod
    def _from_handle(cls, handle: int, retain: bool) -> Event:
        if retain:
            _adapters.keep_event(handle, True)
        return _ForeignEvent(handle)


class _ForeignEvent(Event):
    """That of a command which another library has queued."""

    def __init__(self, handle: int) -> None:
        self._own(handle)
        self.command_type = self._ask(event_info.COMMAND_TYPE)

    def _ask(self, param: int) -> int:
        return ask_number("clGetEventInfo", self._own_handle, param, signed=True)

    def _handle(self) -> int:
        return self._own_handle

    @property
    def context(self) -> Context:
        context: Context = Context.from_int_ptr(self._ask(event_info.CONTEXT))
        return context

    @property
    def command_execution_status(self) -> int:
        return self._ask(event_info.COMMAND_EXECUTION_STATUS)

    def wait(self) -> None:
        _adapters.wait_for_event(self._own_handle)

    def _precede(self, queue: CommandQueue) -> None:
        try:
            _adapters.barrier(queue.int_ptr, self._own_handle)
        except LogicError:  # it is another device's
            self.wait()

    def get_profiling_info(self, param: int) -> int:
        return ask_number("clGetEventProfilingInfo", self._own_handle, param)


class NannyEvent(Event):
    """It keeps host memory alive, and so waits for the copy before it goes."""

    _ward: object = None
    _is_in_flight = False

    def get_ward(self) -> object:
        return self._ward

    def wait(self) -> None:
        super().wait()
        self._ward, self._is_in_flight = None, False

    def __del__(self) -> None:
        if self._is_in_flight and self._end is not None:
            with contextlib.suppress(ws.Error):  # the next wait tells of a fault
                self._end.synchronize()


class UserEvent(Event):
    _latch: _adapters.Latch

    def __init__(self, context: Context) -> None:
        self._context, self._status = context, command_execution_status.SUBMITTED
        self.command_type, self._latch = command_type.USER, _adapters.Latch()

    @property
    def context(self) -> Context:
        return self._context

    @property
    def command_execution_status(self) -> int:
        return int(self._status)

    def set_status(self, status: int) -> None:
        if status > 0 or not self._is_held:
            kind = "INVALID_VALUE" if self._is_held else "INVALID_OPERATION"
            raise failure("clSetUserEventStatus", kind, "it is set once, to COMPLETE or an error")
        if status:
            kind = "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"
            self._error = failure("clWaitForEvents", kind, f"a user event has status {status}")
        self._status = status
        self._latch.open()

    def wait(self) -> None:
        self._wait_for_release()

    def _precede(self, queue: CommandQueue) -> None:
        self.wait()


def wait_for_events(events: Iterable[Event]) -> None:
    for event in events:
        event.wait()
