"""Sorting, searching, sets and counts."""

__all__: list[str] = []
