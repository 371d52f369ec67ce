"""Sorting in place along an axis. It is Warpsmith's sort, so the axis may have any length."""

import warpsmith as ws

from ._array import Array
from ._arrays.dtypes import dtype_to_ctype as dtype_to_ctype
from ._runtime.devices import Context
from ._runtime.events import Event, WaitList
from ._runtime.queues import CommandQueue, command


class BitonicSort:
    def __init__(self, context: Context) -> None:
        self.context = context

    def __call__(
        self,
        arr: Array,
        idx: Array | None = None,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
        axis: int = 0,
    ) -> tuple[Array, Event]:
        """The elements of `idx` move as those of `arr` do."""
        arrays = (arr._native,) if idx is None else (arr._native, idx._native)
        work = command(arr._queue_or(queue), wait_for, uses=arrays)
        with work as event:
            keys = work.local[0]
            if idx is None:
                keys.set(ws.sort(keys, axis=axis))
            else:
                order = ws.argsort(keys, axis=axis)
                for array in work.local:
                    array.set(ws.take_along_axis(array, order, axis=axis))
        return arr, event
