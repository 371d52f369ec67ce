"""Partitions, which are made by sorting, and the sort of complex numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index
from .._base.operands import as_array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array

__all__ = ["argpartition", "partition", "sort_complex"]


def _check(x: Array, kth: Any, axis: int | None, kind: str) -> None:
    if kind != "introselect":
        raise ValueError(f"kind must be 'introselect', not {kind!r}")
    ranks = np.asarray(kth)
    if ranks.dtype.kind not in "iu" and ranks.size:
        raise TypeError(f"kth must be an integer or a vector of them, not {ranks.dtype}")
    length = x.size if axis is None else x.shape[axis_index(axis, x.ndim)]
    if x.size and not ((-length <= ranks) & (ranks < length)).all():
        raise ValueError(f"kth={kth} is out of bounds for {length} elements")


def partition(
    a: ArrayLike, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Array:
    """A copy with the element of rank kth in its place, none greater before and none less after."""
    x = as_array(a)
    _check(x, kth, axis, kind)
    return _core.sort(x, axis, None, order)


def argpartition(
    a: ArrayLike, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Array:
    """The positions from which the elements of a partition come."""
    x = as_array(a)
    _check(x, kth, axis if x.ndim else None, kind)
    return _core.argsort(x, axis, None, order)


def partition_in_place(
    self: Array, /, kth: Any, axis: int = -1, kind: str = "introselect", order: None = None
) -> None:
    _check(self, kth, axis, kind)
    self.sort(axis, None, order)


def sort_complex(a: ArrayLike) -> Array:
    """A sorted copy, as complex numbers."""
    x = _core.sort(as_array(a))
    is_short = x.dtype.kind in "iu" and x.itemsize <= 2
    return x if x.dtype.kind == "c" else x.astype(np.complex64 if is_short else np.complex128)
