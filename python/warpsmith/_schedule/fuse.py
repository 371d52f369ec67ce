"""Fused functions."""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import FunctionType
from typing import ParamSpec, TypeVar

from .. import _core

__all__ = ["fuse"]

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
    """Make a function of arrays and numbers run as few kernels: one, if it is elementwise.

    The function runs once for each signature of dtypes and ranks, with placeholders for its
    arguments. Later calls repeat what it did to them, and run none of its Python.
    """
    from .placeholders import trace  # which most programs never need

    if not callable(function):
        raise TypeError(f"fuse needs a function, not {type(function).__name__}")
    fused = _core.Fused(function, trace)
    functools.update_wrapper(fused, function)
    if isinstance(function, FunctionType):
        vars(fused)["_original"] = _renamed(function, f"{function.__qualname__}._original")
    return fused
