"""PyCUDA's memory pools."""

import collections
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from ._contexts import scope
from ._errors import LogicError
from ._host_memory import HostPointer, base_over, count_bytes, pagelocked_empty
from ._memory import DeviceAllocation, mem_alloc


def bitlog2(x: int) -> int:
    return max(int(x).bit_length() - 1, 0)


class _Pool:
    """Counts blocks by their size."""

    def __init__(self) -> None:
        self._active: collections.Counter[int] = collections.Counter()
        self._held: dict[int, list[Any]] = collections.defaultdict(list)
        self._is_holding = True

    def _take(self, size: int) -> Any:
        self._active[size] += 1
        return self._held[size].pop() if self._held[size] else None

    def _give_back(self, size: int, memory: Any) -> None:
        self._active[size] -= 1
        if self._is_holding:
            self._held[size].append(memory)

    @property
    def active_blocks(self) -> int:
        return self._active.total()

    @property
    def held_blocks(self) -> int:
        return sum(map(len, self._held.values()))

    @property
    def active_bytes(self) -> int:
        return sum(size * count for size, count in self._active.items())

    @property
    def managed_bytes(self) -> int:
        return self.active_bytes + sum(size * len(held) for size, held in self._held.items())

    def free_held(self) -> None:
        self._held.clear()

    def stop_holding(self) -> None:
        self._is_holding = False
        self.free_held()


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


class DeviceMemoryPool(_Pool):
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


class PageLockedMemoryPool(_Pool):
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
