"""Page-locked, aligned and registered host memory. Each is the base of the NumPy array over it."""

import ctypes
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .... import _core
from ..._transfers import count_bytes, host_bytes
from .._enums import host_alloc_flags
from .._errors import LogicError, translate
from .contexts import scope

__all__ = [
    "AlignedHostAllocation",
    "HostAllocation",
    "HostPointer",
    "PagelockedHostAllocation",
    "RegisteredHostMemory",
    "aligned_empty",
    "aligned_empty_like",
    "aligned_zeros",
    "aligned_zeros_like",
    "pagelocked_empty",
    "pagelocked_empty_like",
    "pagelocked_zeros",
    "pagelocked_zeros_like",
    "register_host_memory",
]


class HostPointer(np.ndarray[Any, np.dtype[np.uint8]]):
    def get_device_pointer(self) -> int:
        return self.ctypes.data

    def free(self) -> None:
        """The memory goes with the last array over it, and not before."""


class PagelockedHostAllocation(HostPointer):
    _flags = 0

    def get_flags(self) -> int:
        return self._flags


HostAllocation = PagelockedHostAllocation


class AlignedHostAllocation(HostPointer):
    pass


class RegisteredHostMemory(HostPointer):
    _release: "weakref.finalize[Any, Any]"
    _registered: Any = None

    @property
    def base(self) -> Any:
        return self._registered

    def unregister(self) -> None:
        if not self._release.alive:
            raise LogicError("this memory is not registered any more")
        self._release()


_Base = TypeVar("_Base", bound=HostPointer)
_Locked = TypeVar("_Locked", bound=PagelockedHostAllocation)


def base_over(kind: type[_Base], memory: NDArray[np.uint8]) -> _Base:
    # Through ctypes, so that NumPy does not take `memory` for the base of arrays over this.
    buffer: Any = (ctypes.c_char * memory.size).from_buffer(memory.data)
    return kind(memory.size, np.uint8, buffer)


def pin(kind: type[_Locked], size: int, flags: int) -> _Locked:
    """With unified addressing, all pinned memory is portable and mapped."""
    if not 0 <= flags <= sum(host_alloc_flags.values):
        raise LogicError(f"{flags} is no combination of host_alloc_flags")
    with scope(translate=translate) as stream:
        memory: Any = _core.PinnedMemory(
            size, stream.device, bool(flags & host_alloc_flags.WRITECOMBINED)
        )
    base = kind(size, np.uint8, memory)
    base._flags = flags
    return base


def pagelocked_empty(
    shape: Any, dtype: DTypeLike, order: Any = "C", mem_flags: int = 0
) -> NDArray[Any]:
    base = pin(PagelockedHostAllocation, count_bytes(shape, dtype), mem_flags)
    return np.ndarray(shape, dtype, base, order=order)


def aligned_empty(
    shape: Any, dtype: DTypeLike, order: Any = "C", alignment: int = 4096
) -> NDArray[Any]:
    if alignment < 1 or alignment & (alignment - 1):
        raise ValueError(f"an alignment must be a power of two, not {alignment}")
    size = count_bytes(shape, dtype)
    room = np.empty(size + alignment, np.uint8)
    base = base_over(AlignedHostAllocation, room[-room.ctypes.data % alignment :][:size])
    return np.ndarray(shape, dtype, base, order=order)


def _order_like(array: NDArray[Any]) -> Any:
    return "F" if array.flags.fnc else "C"


def kin_of(empty: Callable[..., NDArray[Any]]) -> tuple[Callable[..., NDArray[Any]], ...]:
    def zeros(*arguments: Any, **keywords: Any) -> NDArray[Any]:
        array = empty(*arguments, **keywords)
        host_bytes(array).fill(0)
        return array

    def like(make: Callable[..., NDArray[Any]]) -> Callable[..., NDArray[Any]]:
        return lambda array, *rest, **keywords: make(
            array.shape, array.dtype, _order_like(array), *rest, **keywords
        )

    return zeros, like(empty), like(zeros)


pagelocked_zeros, pagelocked_empty_like, pagelocked_zeros_like = kin_of(pagelocked_empty)
aligned_zeros, aligned_empty_like, aligned_zeros_like = kin_of(aligned_empty)


def _unregister(memory: NDArray[np.uint8]) -> None:
    _core.unregister_pinned(memory.ctypes.data)


def register_host_memory(ary: NDArray[Any], flags: int = 0) -> NDArray[Any]:
    memory = host_bytes(ary)
    with scope() as stream:
        _core.register_pinned(memory.ctypes.data, memory.size, stream.device)
    base = base_over(RegisteredHostMemory, memory)
    base._registered = ary
    base._release = weakref.finalize(base, _unregister, memory)
    base._release.atexit = False
    return np.ndarray(ary.shape, ary.dtype, base, order=_order_like(ary))
