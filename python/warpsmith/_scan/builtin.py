"""Scans."""

from .. import _core
from .._base.operands import hosted
from .._core import Scan

__all__ = ["Scan", "cumprod", "cumsum", "cumulative_prod", "cumulative_sum"]

cumprod = hosted(_core.cumprod)
cumsum = hosted(_core.cumsum)
cumulative_prod = hosted(_core.cumulative_prod)
cumulative_sum = hosted(_core.cumulative_sum)
