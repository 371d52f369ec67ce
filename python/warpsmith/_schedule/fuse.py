"""Saying when deferred work runs."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any, ParamSpec, TypeVar

from .. import _core
from .._core import evaluate

__all__ = ["eager", "evaluate", "fuse"]

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _renamed(function: FunctionType, name: str) -> FunctionType:
    """A copy that pickle finds by that name, since a decorator takes the function's own."""
    parts = function.__code__, function.__globals__, function.__name__, function.__defaults__
    copy = FunctionType(*parts, function.__closure__)
    copy.__kwdefaults__, copy.__qualname__ = function.__kwdefaults__, name
    copy.__module__, copy.__doc__ = function.__module__, function.__doc__
    return copy


def fuse(function: Callable[_P, _R], /) -> _core.Fused[_P, _R]:
    """A decorator that makes `function` issue its work, fused, as soon as it returns.

    Plain code fuses without it, once its results are needed. The function still runs as ordinary
    Python in every call. Its new method `count_steps` takes the same arguments, and says how many
    kernels and reductions a call takes.

    >>> @ws.fuse
    ... def step(x, velocity):
    ...     x += 0.5 * velocity
    >>> step.count_steps(ws.zeros(8), ws.ones(8))
    1
    """
    if not callable(function):
        raise TypeError(f"fuse needs a function, not {type(function).__name__}")
    fused = _core.Fused(function)
    functools.update_wrapper(fused, function)
    if isinstance(function, FunctionType):
        vars(fused)["_original"] = _renamed(function, f"{function.__qualname__}._original")
    return fused


def count_steps(fused: Callable[..., object], arguments: Any, keywords: Any) -> int:
    with _core.record():  # which is never replayed
        before = _core.step_count()
        fused(*arguments, **(keywords or {}))
        return _core.step_count() - before


@contextlib.contextmanager
def eager() -> Iterator[None]:
    """In a with statement, this thread issues each call at once, so nothing is deferred or fused.

    WARPSMITH_EAGER=1 does the same for a whole program.

    >>> with ws.eager():
    ...     y = ws.arange(3) * 2 + 1  # three kernels
    """
    _core.eager_begin()
    try:
        yield
    finally:
        _core.eager_end()
