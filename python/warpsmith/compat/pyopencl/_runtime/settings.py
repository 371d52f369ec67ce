"""Where an Array's work goes, and where its memory comes from."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .devices import Context
from .pools import AllocatorBase, MemoryPool, SVMPool
from .queues import CommandQueue

Allocator = Callable[[int], Any]


class Settings(NamedTuple):
    context: Context
    queue: CommandQueue | None
    allocator: Allocator | None

    @property
    def shares_pool(self) -> bool:
        """Whether any of Warpsmith's memory is as good as the allocator's."""
        if isinstance(self.allocator, SVMPool):
            return False
        return self.allocator is None or isinstance(self.allocator, AllocatorBase | MemoryPool)


def settings_for(cq: CommandQueue | Context, allocator: Allocator | None) -> Settings:
    return (
        Settings(cq, None, allocator)
        if isinstance(cq, Context)
        else Settings(cq.context, cq, allocator)
    )


def default_queue(context: Context) -> CommandQueue:
    """For arrays without a queue."""
    if "_queue" not in vars(context):
        vars(context)["_queue"] = CommandQueue(context)
    queue: CommandQueue = vars(context)["_queue"]
    return queue
