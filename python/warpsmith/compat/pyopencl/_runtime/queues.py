"""Command queues, which are Warpsmith's streams, and their commands."""

from __future__ import annotations

import threading
import warnings
import weakref
from collections.abc import Iterable
from typing import Any, Self

import warpsmith as ws

from .... import _adapters
from ..._array import native
from .._enums import command_queue_info, command_queue_properties, command_type
from .._errors import CommandQueueUsedAfterExit, failure, translate
from .devices import Context, Described, Device
from .events import Event, WaitList
from .visits import Step, Visit, allocation_key

__all__ = ["CommandQueue", "enqueue_barrier", "enqueue_marker"]


class CommandQueue(Described):
    """It runs commands in order, even if it need not."""

    _info = command_queue_info
    properties_array = ()
    _has_exited = False
    _last_held: _adapters.Latch | None = None

    def __init__(
        self, context: Context, device: Device | None = None, properties: Any = None
    ) -> None:
        self.context, self.device = context, device or context.devices[0]
        if self.device not in context.devices:
            raise failure("CommandQueue", "INVALID_DEVICE", "the context lacks that device")
        if self.device is not context.devices[0]:
            context._take_care()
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

    def _handle(self) -> int:
        return self._stream.handle

    def _is_held(self) -> bool:
        return self._last_held is not None and self._last_held.is_closed()

    def _catch_up(self) -> None:
        """Waits until none of its commands is held back."""
        if self._last_held:
            self._last_held.wait()

    def _check_open(self) -> None:
        if self._has_exited:
            warnings.warn(
                "the queue's with statement has ended", CommandQueueUsedAfterExit, stacklevel=3
            )

    def finish(self) -> None:
        self._check_open()
        self._catch_up()
        try:
            self._stream.synchronize()
        except Exception as error:
            raise translate(error, "clFinish") from None

    def flush(self) -> None:
        self._check_open()
        _ = Event(self).command_execution_status  # asking hands the commands to the device

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.finish()
        self._has_exited, self._plain_stream = True, None


class _Recording(threading.local):
    command: command | None = None


_recording = _Recording()
# By allocation: the event of the latest held command that has an Array there as an operand.
_held_arrays: weakref.WeakValueDictionary[int, Event] = weakref.WeakValueDictionary()


def array_events(values: Iterable[Any]) -> list[Event]:
    """Those of the held commands that the Arrays among the values must follow."""
    found = map(_held_arrays.get, _array_keys(values) if _held_arrays else ())
    return [event for event in found if event and event._is_held]


def _array_keys(values: Iterable[Any]) -> list[int]:
    arrays = (native(value) for value in values if not isinstance(value, Described))
    return [allocation_key(array) for array in arrays if isinstance(array, ws.Array)]


class command:
    """Warpsmith's work inside a with statement becomes one command of a queue, with an event.

    The work takes the memory in `uses` from `local`, which has it on `device`: by default, the
    queue's. A command that must be held back is recorded, so whatever cannot be goes to `defer`.
    """

    _visit: Visit | None = None
    _outer: command | None = None
    _steps: list[Step] | None = None  # of a held command

    def __init__(
        self,
        queue: CommandQueue,
        wait_for: WaitList = None,
        kind: int = command_type.NDRANGE_KERNEL,
        event_type: type[Event] = Event,
        uses: tuple[Any, ...] = (),
        device: ws.Device | None = None,
    ) -> None:
        if not isinstance(queue, CommandQueue):
            raise TypeError(f"expected a CommandQueue, not {type(queue).__name__}")
        queue._check_open()
        self.queue, self.waits, self.event = queue, list(wait_for or ()), event_type(queue)
        self.event.command_type = kind
        self.uses = self.local = uses
        self._device = device

    def defer(self, step: Step) -> None:
        steps = (self._outer or self)._steps
        if steps is None:
            step()
        else:
            steps.append(step)

    def produce(self, *results: Any) -> None:
        """Says which Arrays the work has made."""
        if (self._outer or self)._steps is not None:
            _held_arrays.update(dict.fromkeys(_array_keys(results), self.event))

    def _is_held(self) -> bool:
        if _adapters.backlog():
            self.waits += array_events(self.uses)
        return self.queue._is_held() or any(event._is_held for event in self.waits)

    def __enter__(self) -> Event:
        self._outer = _recording.command
        is_held = not self._outer and bool(_adapters.backlog() or self.waits) and self._is_held()
        try:
            if self.queue.context._needs_care:
                may_move = not (is_held or self._outer or _adapters.backlog())
                self._visit = Visit(self._device or self.queue.device._native, may_move)
                self.local = self._visit.bring(self.uses)
            if self._outer:
                self._join(self._outer)
            elif is_held:
                self._steps, self._record = [], ws.record().__enter__()
                self.event._latch, _recording.command = _adapters.Latch(), self
            else:
                self._begin()
        except ws.Error as error:
            raise translate(error) from None
        self.queue._stream.__enter__()
        return self.event

    def _join(self, outer: command) -> None:
        """It becomes a part of the held command inside whose with statement it is."""
        self.event = outer.event
        outer.waits += [e for e in self.waits + array_events(self.uses) if e is not outer.event]
        if self._visit and outer._visit:
            outer._visit.before += self._visit.before
            outer._visit.after += self._visit.after

    def _begin(self) -> None:
        for earlier in self.waits:
            earlier._precede(self.queue)
        if self._visit:
            self._run(self._visit.before)
        if self.queue._epoch:
            self.event._start = ws.Event().record(self.queue._stream)

    def _end(self) -> None:
        if self.queue._epoch or getattr(self.event, "_is_in_flight", False):
            self.event._mark()
        if self._visit:
            self._run(self._visit.after)

    def _run(self, steps: Iterable[Step]) -> None:
        with self.queue._stream:
            for step in steps:
                step()

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        self.queue._stream.__exit__()
        if self._steps is not None:
            _recording.command = None
            self._record.__exit__(kind, error, traceback)
        try:
            if error is not None:
                if self.event._latch and not self._outer:
                    self.event._latch.open()
            elif self._outer or self._steps is not None:
                self.produce(*self.uses)
                if self.event._latch and not self._outer:
                    self._hold(self.event._latch)
            else:
                self._end()
        except ws.Error as late:
            raise translate(late) from None
        if error is not None and (translated := translate(error)) is not error:
            raise translated from None

    def _hold(self, latch: _adapters.Latch) -> None:
        earlier = [self.queue._last_held, *(event._latch for event in self.waits)]
        self.queue._last_held = latch
        latch.open_after([other for other in earlier if other], self._run_held)

    def _run_held(self) -> None:
        try:
            self._begin()
            self._run([self._record.replay, *(self._steps or ())])
            self._end()
            self.event._mark()
        except Exception as error:
            self.event._error = translate(error)


def _enqueue_mark(queue: CommandQueue, wait_for: WaitList, kind: int) -> Event:
    work = command(queue, wait_for, kind)
    with work as event:
        work.defer(event._mark)
    return event


def enqueue_marker(queue: CommandQueue, wait_for: WaitList = None) -> Event:
    return _enqueue_mark(queue, wait_for, command_type.MARKER)


def enqueue_barrier(queue: CommandQueue, wait_for: WaitList = None) -> Event:
    return _enqueue_mark(queue, wait_for, command_type.BARRIER)
