"""Bringing a command's memory to its device, in a context that works on several.

Memory that nothing else refers to moves. Any other is copied there before the command, and back
after it.
"""

from __future__ import annotations

import collections
import functools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

import warpsmith as ws

from .... import _adapters
from ..._array import native

Step = Callable[[], object]


def copy_across(to: ws.Array, source: ws.Array) -> None:
    to[...] = source.to_device(to.device)


def allocation_key(array: ws.Array) -> int:
    return _adapters.array_memory(array)[0]


def _extent(array: ws.Array) -> tuple[int, int]:
    """The bytes of its allocation that it spans."""
    first = _adapters.allocation_of(array)[1]
    reaches = [stride * (n - 1) for n, stride in zip(array.shape, array.strides, strict=True)]
    low, high = (first + sum(pick(reach, 0) for reach in reaches) for pick in (min, max))
    return (low, high + array.itemsize) if array.size else (first, first)


class Visit:
    """An object with a method `_visit` takes part through it, and gives what stands for it."""

    def __init__(self, device: ws.Device, may_move: bool) -> None:
        self.device, self.may_move = device, may_move
        self.stand_ins: dict[Any, Any] = {}
        self.before: list[Step] = []
        self.after: list[Step] = []

    def bring(self, values: Iterable[Any]) -> tuple[Any, ...]:
        """The values, with what stands for each on the device."""
        local = [value._visit(self) if hasattr(value, "_visit") else value for value in values]
        places = collections.defaultdict(list)
        for place, array in enumerate(map(native, local)):
            if isinstance(array, ws.Array) and array.device is not self.device:
                places[allocation_key(array)].append(place)
        for shared in places.values():
            copies = self._copy([local[place] for place in shared])
            for place, copy in zip(shared, copies, strict=True):
                local[place] = copy
        return tuple(local)

    def _copy(self, values: list[Any]) -> list[Any]:
        """They share an allocation, and so do their copies."""
        arrays = [native(value) for value in values]
        lows, highs = zip(*map(_extent, arrays), strict=True)
        low = min(lows)
        home = _adapters.allocation_of(arrays[0])[0][low : max(highs)]
        away = ws.empty(home.size, np.uint8, device=self.device)
        self.before.append(functools.partial(copy_across, away, home))
        self.after.append(functools.partial(copy_across, home, away))
        copies = []
        for value, array in zip(values, arrays, strict=True):
            start = _adapters.allocation_of(array)[1] - low
            copy = _adapters.overlay(away, start, array.shape, array.dtype, array.strides)
            copies.append(copy if value is array else value._stand_in(copy))
        return copies
