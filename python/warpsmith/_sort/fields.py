"""Sorting records by their fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._core import Array


def _keys(x: Array, names: Any) -> Iterator[Array]:
    """The numbers in those fields, with a nested field's in their own order."""
    for name in names:
        field = x[name]
        for index in np.ndindex(field.shape[x.ndim :]):
            part = field[(..., *index)]
            yield from _keys(part, part.dtype.names) if part.dtype.names else [part]


def sort_records(x: Array, axis: int, order: Any, descending: bool, gives_positions: bool) -> Array:
    """Sorts by the fields named in `order`, and where those tie, by the others in turn."""
    names = x.dtype.names
    if names is None:
        raise ValueError(f"order={order!r} names fields, but {x.dtype} has none")
    first = [] if order is None else [order] if isinstance(order, str) else list(order)
    if len(set(first) & set(names)) < len(first):
        raise ValueError(f"order must name different fields of {names}, not {order!r}")
    keys = list(_keys(x, first + [name for name in names if name not in first]))
    positions = _core.lexsort(keys[::-1], axis, descending=descending)
    return positions if gives_positions else _core.take_along_axis(x, positions, axis, mode="clip")
