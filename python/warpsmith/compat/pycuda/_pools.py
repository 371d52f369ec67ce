"""PyCUDA's memory pools."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from .._accounts import Accounts
from ._contexts import scope
from ._errors import LogicError
from ._host_memory import HostPointer, base_over, count_bytes, pagelocked_empty
from ._memory import DeviceAllocation, mem_alloc


class PooledDeviceAllocation(DeviceAllocation):
    def __init__(
        self, pool: "DeviceMemoryPool", array: ws.Array, user: _adapters.Holder | None = None
    ) -> None:
        super().__init__(array, user)
        self._size = array.nbytes
        pool._take(self._size)
        self._release = weakref.finalize(self, pool._give_back, self._size, None)

    def free(self) -> None:
        super().free()
        self._release()

    def __len__(self) -> int:
        return self._size


class DeviceMemoryPool(Accounts):
    """Keeps the accounts only. All device memory comes from Warpsmith's own pool."""

    def allocate(self, size: int) -> PooledDeviceAllocation:
        return PooledDeviceAllocation(self, mem_alloc(size)._native)

    def free_held(self) -> None:
        super().free_held()
        with scope() as stream:
            stream.device.trim()


class PooledHostAllocation(HostPointer):
    _release: "weakref.finalize[Any, Any]"

    def free(self) -> None:
        if not self._release.alive:
            raise LogicError("this memory has been freed")
        self._release()


class PageLockedAllocator:
    def __init__(self, flags: int = 0) -> None:
        self.flags = flags


class PageLockedMemoryPool(Accounts):
    def __init__(self, allocator: PageLockedAllocator | None = None) -> None:
        super().__init__()

    def allocate(self, shape: Any, dtype: DTypeLike, order: Any = "C") -> NDArray[Any]:
        size = count_bytes(shape, dtype)
        fresh = None if self._held[size] else pagelocked_empty(size, np.uint8)
        held = self._take(size)
        memory: Any = fresh if held is None else held
        base = base_over(PooledHostAllocation, memory)
        base._release = weakref.finalize(base, self._give_back, size, memory)
        return np.ndarray(shape, dtype, base, order=order)
