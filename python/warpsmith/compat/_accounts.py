"""The accounts of a memory pool. The memory itself comes from Warpsmith's own."""

import collections
import weakref
from typing import Any


def bitlog2(x: int) -> int:
    return max(int(x).bit_length() - 1, 0)


class Accounts:
    """Counts blocks by their capacity."""

    _bits = 4  # of a size, after its leading one, that tell its bin

    def __init__(self) -> None:
        self._held: collections.Counter[int] = collections.Counter()
        self._is_holding = True
        self._active_capacity = self.active_blocks = self.active_bytes = 0

    def bin_number(self, size: int) -> int:
        """A size's exponent, then the bits that follow its leading one."""
        exponent = bitlog2(size)
        return exponent << self._bits | (size << self._bits >> exponent) & ((1 << self._bits) - 1)

    def alloc_size(self, bin_nr: int) -> int:
        """The largest size of a bin."""
        exponent, rest = divmod(bin_nr, 1 << self._bits)
        first = (1 << self._bits | rest) << exponent >> self._bits
        return first | ((1 << max(exponent - self._bits, 0)) - 1)

    def _capacity(self, size: int) -> int:
        return size

    def _lend(self, block: object, size: int) -> "weakref.finalize[Any, Any]":
        """Counts it as active until it goes, or the result is called."""
        capacity = self._capacity(size)
        self.active_blocks += 1
        self.active_bytes += size
        self._active_capacity += capacity
        if self._held[capacity]:
            self._held[capacity] -= 1
        return weakref.finalize(block, self._give_back, size, capacity)

    def _give_back(self, size: int, capacity: int) -> None:
        self.active_blocks -= 1
        self.active_bytes -= size
        self._active_capacity -= capacity
        self._held[capacity] += self._is_holding

    @property
    def held_blocks(self) -> int:
        return self._held.total()

    @property
    def managed_bytes(self) -> int:
        return self._active_capacity + sum(size * count for size, count in self._held.items())

    def free_held(self) -> None:
        self._held.clear()

    def stop_holding(self) -> None:
        self._is_holding = False
        self.free_held()
