"""Names for annotations."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from ._runtime.events import Event

Allocator: TypeAlias = Callable[[int], Any]
HasBufferInterface: TypeAlias = Any
KernelArg: TypeAlias = Any
WaitList: TypeAlias = Sequence[Event] | None
