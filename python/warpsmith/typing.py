"""The names of numpy.typing."""

from numpy.typing import ArrayLike, DTypeLike

from ._core import Array as NDArray

__all__ = ["ArrayLike", "DTypeLike", "NDArray"]
