"""An array's elements in row-major order, as x.flat gives them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._basics.creation import arange
from .editing import put
from .subscript import upload_index

if TYPE_CHECKING:
    from .._core import Array

__all__ = ["flatiter"]


class flatiter:
    """Iterates over an array's elements, and reads and assigns them by their flat positions."""

    def __init__(self, base: Array) -> None:
        self.base, self.index = base, 0

    def _coordinates(self, position: Any) -> tuple[int, ...]:
        size = self.base.size
        if not -size <= position < size:
            raise IndexError(f"index {position} is out of bounds for size {size}")
        return tuple(map(int, np.unravel_index(position % size, self.base.shape)))

    @property
    def coords(self) -> tuple[int, ...]:
        """The indices of the next element."""
        return self._coordinates(self.index)

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> flatiter:
        return self

    def __next__(self) -> Array:
        if self.index >= len(self):
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def __getitem__(self, key: Any) -> Array:
        if type(key) is int or isinstance(key, np.integer):
            return self.base[self._coordinates(int(key))]
        picked = self.base.reshape(-1)[key]
        return picked if picked.base is None else picked.copy()

    def __setitem__(self, key: Any, values: Any) -> None:
        if type(key) is int or isinstance(key, np.integer):
            self.base[self._coordinates(int(key))] = values
        elif key is Ellipsis or isinstance(key, slice):
            bounds = (slice(None) if key is Ellipsis else key).indices(len(self))
            put(self.base, arange(*bounds, device=self.base.device), values, "clip")
        else:
            index = key if isinstance(key, type(self.base)) else upload_index(key, self.base)
            if index.dtype == bool and index.shape != (len(self),):
                raise IndexError(f"a mask of shape {index.shape} does not fit {len(self)} elements")
            put(self.base, index.nonzero()[0] if index.dtype == bool else index, values)

    def copy(self) -> Array:
        """The elements along one axis."""
        return self.base.flatten()

    def __warpsmith_array__(self) -> Array:
        return self.base.ravel()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.base.ravel().__array__(dtype, copy)

    def __eq__(self, other: Any) -> Any:
        return self.base.ravel() == other

    def __ne__(self, other: Any) -> Any:
        return self.base.ravel() != other

    def __lt__(self, other: Any) -> Any:
        return self.base.ravel() < other

    def __le__(self, other: Any) -> Any:
        return self.base.ravel() <= other

    def __gt__(self, other: Any) -> Any:
        return self.base.ravel() > other

    def __ge__(self, other: Any) -> Any:
        return self.base.ravel() >= other
