"""Sorting, searching, sets and counts."""

from typing import Any, NamedTuple

from .. import _core
from .._base.operands import as_arrays, hosted
from .._core import Array

__all__ = [
    "argsort",
    "bincount",
    "isin",
    "lexsort",
    "searchsorted",
    "sort",
    "sort_by_key",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]

argsort = hosted(_core.argsort)
bincount = hosted(_core.bincount, "weights")
isin = hosted(_core.isin)
searchsorted = hosted(_core.searchsorted, "sorter")
sort = hosted(_core.sort)
unique = hosted(_core.unique)


def sort_by_key(keys: Any, /, *payloads: Any, descending: bool = False) -> tuple[Array, ...]:
    """The sorted keys, then each payload with its first axis in their order.

    `keys` is a vector. Each of the `payloads` has any dtype, and a first axis of the same length.
    The sort is stable, also with `descending`. The result is a tuple.

    >>> keys, names = ws.sort_by_key([30, 10, 20], [0, 1, 2])
    >>> names.tolist()
    [1, 2, 0]
    """
    return _core.sort_by_key(*as_arrays(keys, *payloads), descending=descending)


def lexsort(keys: Any, axis: int = -1, *, descending: bool = False) -> Array:
    """The positions that sort by the last key, and where that ties, by earlier ones.

    `keys` is a sequence of arrays of one shape, which are sorted along `axis`. The sort is stable,
    also with `descending`.
    """
    arrays = as_arrays(*keys)
    if arrays and not any(x.ndim for x in arrays):
        return _core.lexsort([x[None] for x in arrays], axis)[0]
    return _core.lexsort(arrays, axis, descending=descending)


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def unique_all(x: Array) -> UniqueAllResult:
    """The distinct elements, where each first occurs, which one each of x is, and their counts."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def unique_counts(x: Array) -> UniqueCountsResult:
    """The distinct elements, ascending, and how often each occurs. No two NaNs are equal."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: Array) -> UniqueInverseResult:
    """The distinct elements, ascending, and which one each of x is. No two NaNs are equal."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_values(x: Array) -> Array:
    """The distinct elements, ascending. No two NaNs are equal."""
    return unique(x, equal_nan=False)
