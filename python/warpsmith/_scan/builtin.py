"""Scans."""

from .._core import Scan, cumprod, cumsum, cumulative_prod, cumulative_sum

__all__ = ["Scan", "cumprod", "cumsum", "cumulative_prod", "cumulative_sum"]
