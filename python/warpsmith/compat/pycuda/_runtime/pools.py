"""PyCUDA's memory pools. They keep the accounts, and Warpsmith's own keep the memory."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from .... import _adapters
from ..._accounts import Accounts
from ..._transfers import count_bytes
from .._errors import LogicError
from .contexts import scope
from .host_memory import PagelockedHostAllocation, pin
from .memory import DeviceAllocation, mem_alloc


class PooledDeviceAllocation(DeviceAllocation):
    def __init__(
        self, pool: "DeviceMemoryPool", array: ws.Array, user: _adapters.Holder | None = None
    ) -> None:
        super().__init__(array, user)
        self._size = array.nbytes
        self._release = pool._lend(self, self._size)

    def free(self) -> None:
        super().free()
        self._release()

    def __len__(self) -> int:
        return self._size


class _Pool(Accounts):
    def free_held(self) -> None:
        super().free_held()
        with scope() as stream:
            stream.device.trim()


class DeviceMemoryPool(_Pool):
    def allocate(self, size: int) -> PooledDeviceAllocation:
        return PooledDeviceAllocation(self, mem_alloc(size)._native)


class PooledHostAllocation(PagelockedHostAllocation):
    _release: "weakref.finalize[Any, Any]"

    def free(self) -> None:
        if not self._release.alive:
            raise LogicError("this memory has been freed")
        self._release()


class PageLockedAllocator:
    def __init__(self, flags: int = 0) -> None:
        self.flags = flags


class PageLockedMemoryPool(_Pool):
    def __init__(self, allocator: PageLockedAllocator | None = None) -> None:
        super().__init__()
        self._flags = allocator.flags if allocator else 0

    def allocate(self, shape: Any, dtype: DTypeLike, order: Any = "C") -> NDArray[Any]:
        base = pin(PooledHostAllocation, count_bytes(shape, dtype), self._flags)
        base._release = self._lend(base, base.size)
        return np.ndarray(shape, dtype, base, order=order)
