"""Partitions, and the sort of complex numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index
from .._base.operands import as_array
from .._shape.manipulation import moveaxis

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array

__all__ = ["argpartition", "partition", "sort_complex"]

_MOST_RANKS = 16


def _partitioned(
    x: Array,
    kth: Any,
    axis: int | None,
    kind: str,
    order: Any,
    descending: bool | None,
    gives_positions: bool,
) -> Array:
    if kind != "introselect":
        raise ValueError(f"kind must be 'introselect', not {kind!r}")
    ranks = np.asarray(kth)
    if ranks.dtype.kind not in "iu" and ranks.size:
        raise TypeError(f"kth must be an integer or a vector of them, not {ranks.dtype}")
    length = x.size if axis is None else x.shape[axis_index(axis, x.ndim)]
    if x.size and not ((-length <= ranks) & (ranks < length)).all():
        raise ValueError(f"kth={kth} is out of bounds for {length} elements")
    if not 0 < ranks.size <= _MOST_RANKS or not x.size or order is not None or x.dtype.names:
        return (_core.argsort if gives_positions else _core.sort)(
            x, axis, None, order, descending=bool(descending)
        )
    if descending:
        mirrored = _partitioned(
            x, -1 - ranks.astype(np.int64), axis, kind, None, False, gives_positions
        )
        return _core.flip(mirrored, axis).copy()
    ascending = sorted({rank % length for rank in ranks.ravel().tolist()})
    if axis is None:
        return _core.partition(x.reshape(-1), ascending, gives_positions)
    rows = _core.partition(moveaxis(x, axis, -1), ascending, gives_positions)
    return moveaxis(rows, -1, axis).astype(rows.dtype, "C", copy=False)


def partition(
    a: ArrayLike,
    kth: Any,
    axis: int | None = -1,
    kind: str = "introselect",
    order: Any = None,
    descending: bool | None = None,
) -> Array:
    """A copy with the element of rank kth in its place, none greater before and none less after.

    `kth` may be several ranks. With `descending` they count from the greatest, and NaN comes first.
    Records are compared by their fields, first those named in `order`. `axis=None` flattens. The
    order within the parts is not NumPy's, and differs between devices.

    It works along `axis`, or with None on all elements. `kind` has no effect.
    """
    return _partitioned(as_array(a), kth, axis, kind, order, descending, False)


def argpartition(
    a: ArrayLike,
    kth: Any,
    axis: int | None = -1,
    kind: str = "introselect",
    order: Any = None,
    descending: bool | None = None,
) -> Array:
    """The int64 positions along `axis` from which the elements of a partition come.

    It takes the arguments of `partition`. `argpartition(x, k)[:k]` finds the k least elements.

    `kth`, `axis`, `kind`, `order` and `descending` are as for partition.
    """
    x = as_array(a)
    return _partitioned(x, kth, axis if x.ndim else None, kind, order, descending, True)


def partition_in_place(
    self: Array,
    /,
    kth: Any,
    axis: int = -1,
    kind: str = "introselect",
    order: Any = None,
    descending: bool | None = None,
) -> None:
    self[...] = _partitioned(self, kth, axis_index(axis, self.ndim), kind, order, descending, False)


def sort_complex(a: ArrayLike) -> Array:
    """A sorted copy, as complex numbers."""
    x = _core.sort(as_array(a))
    is_short = x.dtype.kind in "iu" and x.itemsize <= 2
    return x if x.dtype.kind == "c" else x.astype(np.complex64 if is_short else np.complex128)
