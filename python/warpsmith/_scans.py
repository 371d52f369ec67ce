"""Scans."""

__all__: list[str] = []
