"""Fused functions."""

__all__: list[str] = []
