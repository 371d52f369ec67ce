"""Sorting, searching, sets and counts."""

from ._core import argsort, lexsort, sort, sort_by_key

__all__ = ["argsort", "lexsort", "sort", "sort_by_key"]
