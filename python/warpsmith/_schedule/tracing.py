"""The record of one run of a function that is being fused."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .. import _core

NUMBERS = (int, float, complex, np.number, np.bool_)


class Step(NamedTuple):
    function: Callable[..., Any] | None
    slots: tuple[int, ...]
    pattern: object


class Variant(NamedTuple):
    fusion: _core.Fusion
    keyword_names: tuple[str, ...]
    patterns: tuple[object, ...]
    steps: tuple[Step, ...]
    inputs: tuple[int, ...]
    results: tuple[int, ...]
    pack: Callable[[tuple[Any, ...]], object] | None


def pattern_of(example: object) -> object:
    """What later calls must have in the example's place."""
    if isinstance(example, _core.Array):
        return _core.array_pattern(example)
    return type(example) if isinstance(example, NUMBERS) else (example,)


@dataclass(eq=False)
class Known:
    """What every call has before any kernel runs: an argument, or a function of one or two such."""

    example: Any
    function: Callable[..., Any] | None = None
    operands: tuple[Known, ...] = ()
    slot: int | None = None  # given once something needs it
    term: int | None = None


def derive(function: Callable[..., Any], *operands: object) -> Known:
    known = tuple(item if isinstance(item, Known) else Known(item) for item in operands)
    return Known(function(*(item.example for item in known)), function, known)


class Trace:
    def __init__(self, name: str, argument_count: int) -> None:
        self.name, self.fusion = name, _core.Fusion(name)
        self.slot_count = argument_count
        self.steps: list[Step] = []
        self.inputs: list[int] = []
        # Work that involves no placeholder. Each call replays it, before the fused kernels.
        self.setup = _core.record()
        self._setup_at_write: int | None = None

    def _add_step(self, known: Known, pattern: object) -> int:
        slots = tuple(item.slot or 0 for item in known.operands)
        self.steps.append(Step(known.function, slots, pattern))
        self.slot_count += 1
        return self.slot_count - 1

    def slot(self, known: Known) -> int:
        waiting = [known]  # a chain of numbers may be deeper than Python lets calls be
        while known.slot is None:
            last = waiting[-1]
            if missing := [item for item in last.operands if item.slot is None]:
                waiting.append(missing[0])
            else:
                pattern = pattern_of(last.example) if last.function else (last.example,)
                waiting.pop().slot = self._add_step(last, pattern)
        return known.slot

    def pin(self, function: Callable[[Any], Any], known: Known) -> Any:
        """The function's value. A call in which that differs needs another trace."""
        self.slot(known)
        result = derive(function, known)
        self._add_step(result, (result.example,))
        return result.example

    def note_write(self) -> None:
        """The fused kernels write to an array that the setup might use."""
        if self._setup_at_write is None:
            self._setup_at_write = self.setup._length

    def end_setup(self) -> None:
        if self._setup_at_write not in (None, self.setup._length):
            raise TypeError(
                f"{self.name} is fused, and after updating an array that is no argument it "
                "computes with such arrays alone; pass the array as an argument, or write "
                "y = y + x in place of y += x"
            )
        if self.setup._length:
            self._add_step(Known(None, self.setup.replay), (None,))

    def term(self, known: Known) -> int:
        if known.term is None:
            self.inputs.append(self.slot(known))
            known.term = self.fusion.parameter(known.example)
        return known.term
