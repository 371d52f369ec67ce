"""Indexing by arrays and masks."""

__all__: list[str] = []
