"""The older name of the profiler's benchmark."""

from collections.abc import Callable as _Callable
from typing import Any as _Any

from .profiler import benchmark as _benchmark

repeat: _Callable[..., _Any] = _benchmark
