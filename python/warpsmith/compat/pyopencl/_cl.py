"""Where PyOpenCL defines its classes, and so where libraries look for them."""

from collections.abc import Callable
from typing import Any

from .._accounts import Accounts
from . import *  # noqa: F403
from ._runtime.devices import NameVersion as NameVersion
from ._runtime.events import Event
from ._runtime.pools import *  # noqa: F403
from ._runtime.queues import CommandQueue
from ._runtime.svm import SVMAllocator as SVMAllocator
from ._runtime.transfers import enqueue_copy


def _copying(*names: str) -> Callable[..., Event]:
    """enqueue_copy, with these of its keywords by position."""

    def copy(queue: CommandQueue, *arguments: Any, **keywords: Any) -> Event:
        return enqueue_copy(queue, **dict(zip(names, arguments, strict=False)), **keywords)

    return copy


_WAITS = "wait_for", "is_blocking"
_enqueue_read_buffer = _copying("src", "dest", "src_offset", *_WAITS)
_enqueue_write_buffer = _copying("dest", "src", "dst_offset", *_WAITS)
_enqueue_copy_buffer = _copying("src", "dest", "byte_count", "src_offset", "dst_offset", "wait_for")
_enqueue_copy_image = _copying("src", "dest", "src_origin", "dest_origin", "region", "wait_for")
_enqueue_copy_image_to_buffer = _copying("src", "dest", "origin", "region", "offset", "wait_for")
_enqueue_copy_buffer_to_image = _copying("src", "dest", "offset", "origin", "region", "wait_for")


class _TestMemoryPool(Accounts):
    """A pool's arithmetic of bins, without any memory."""

    def __init__(self, leading_bits_in_bin_id: int = 4) -> None:
        super().__init__()
        self._bits = leading_bits_in_bin_id

    def allocate(self, size: int) -> None:
        self._lend(self, size)()
