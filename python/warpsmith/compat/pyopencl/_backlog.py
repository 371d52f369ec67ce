"""Commands that wait for a user event, and those behind them in their queues.

They stay on the host until it is set. In the device's queue they would also hold up all later work
on their memory, such as the upload that the event stands for.
"""

from __future__ import annotations

import collections
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from ... import _adapters

if TYPE_CHECKING:
    from ._events import Event
    from ._queues import CommandQueue, command


class Backlog:
    def __init__(self) -> None:
        self.queues: dict[CommandQueue, collections.deque[command]] = {}
        # By allocation: the event of the latest of them that has an Array there as an operand.
        self.array_events: dict[int, Event] = {}
        self._changed = threading.Condition()
        self._is_releasing = False

    def add(self, held: command) -> None:
        with self._changed:
            if not self.queues:
                _adapters.want_care(True)
            self.queues.setdefault(held.queue, collections.deque()).append(held)
        self.release()  # another thread may have set the event meanwhile

    def _find_ready(self) -> command | None:
        firsts = (commands[0] for commands in self.queues.values())
        return next((c for c in firsts if not any(event._is_held for event in c.waits)), None)

    def release(self) -> None:
        """Hands the device every command that no longer waits."""
        with self._changed:
            if self._is_releasing:  # a finaliser has queued something
                return
            self._is_releasing = True
            try:
                while ready := self._find_ready():
                    ready.run_held()
                    self._remove_first(ready.queue)
            finally:
                self._is_releasing = False
                self._changed.notify_all()

    def _remove_first(self, queue: CommandQueue) -> None:
        self.queues[queue].popleft()
        if not self.queues[queue]:
            del self.queues[queue]
        if not self.queues:
            self.array_events.clear()
            _adapters.want_care(False)

    def wait_until(self, is_reached: Callable[[], bool]) -> None:
        with self._changed:
            self._changed.wait_for(is_reached)


backlog = Backlog()
