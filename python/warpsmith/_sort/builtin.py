"""Sorting, searching, sets and counts."""

from typing import NamedTuple

from .._core import (
    Array,
    argsort,
    bincount,
    histogram,
    isin,
    lexsort,
    searchsorted,
    sort,
    sort_by_key,
    unique,
)

__all__ = [
    "argsort",
    "bincount",
    "histogram",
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


def unique_all(x: Array, /) -> UniqueAllResult:
    """The distinct elements, where each first occurs, which one each of x is, and their counts."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def unique_counts(x: Array, /) -> UniqueCountsResult:
    """The distinct elements, ascending, and how often each occurs. No two NaNs are equal."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: Array, /) -> UniqueInverseResult:
    """The distinct elements, ascending, and which one each of x is. No two NaNs are equal."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_values(x: Array, /) -> Array:
    """The distinct elements, ascending. No two NaNs are equal."""
    return unique(x, equal_nan=False)
