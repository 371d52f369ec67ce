"""NumPy's functions and those of scipy.special, when given an Array, call ours of the same name.

Where we have none, NumPy raises TypeError. It never downloads the array and computes on the host.
"""

from __future__ import annotations

import importlib
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

import warpsmith

from .. import _core
from .._core import Array

if TYPE_CHECKING:
    from collections.abc import Callable, Collection

# These come here only for their argument like=, whose device they take.
_TAKE_LIKE = {"arange", "array", "asarray", "ascontiguousarray", "asfortranarray", "empty", "eye"}
_TAKE_LIKE |= {"asanyarray", "full", "identity", "ones", "tri", "zeros", "frombuffer", "fromfile"}
_TAKE_LIKE |= {"fromfunction", "fromiter", "fromstring", "genfromtxt", "loadtxt", "require"}


def _missing(name: str) -> TypeError:
    return TypeError(
        f"Warpsmith has no {name}; to compute it on the host, download the array with get()"
    )


def _is_foreign(kind: type, protocol: str) -> bool:
    return hasattr(kind, protocol) and not issubclass(kind, Array | np.ndarray | np.generic)


def array_ufunc(ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    if any(_is_foreign(type(x), "__array_ufunc__") for x in (*inputs, *options.get("out", ()))):
        return NotImplemented
    name = ufunc.__name__
    function: Any = None
    if getattr(np, name, None) is ufunc:
        function = getattr(warpsmith, name, None)
    elif getattr(sys.modules.get("scipy.special"), name, None) is ufunc:
        function = getattr(importlib.import_module("warpsmith.scipy.special"), name, None)
    if isinstance(function, _core.Function):
        _core.functions_by_ufunc[ufunc] = function
    if not hasattr(function, method):
        raise _missing(f"{name}.{method}".removesuffix(".__call__"))
    if len(options.get("out", ())) == 1:
        (options["out"],) = options["out"]
    return getattr(function, method)(*inputs, **options)


def array_function(
    array: Array,
    function: Callable[..., Any],
    types: Collection[type],
    arguments: tuple[Any, ...],
    options: dict[str, Any],
) -> Any:
    if any(_is_foreign(kind, "__array_function__") for kind in types):
        return NotImplemented
    name = function.__name__
    ours: Any = warpsmith
    for part in (*function.__module__.split(".")[1:], name):
        ours = getattr(ours, part, None) if function.__module__.startswith("numpy") else None
    if not callable(ours):
        raise _missing(f"{function.__module__}.{name}")
    if name in _TAKE_LIKE:
        options = {"like": array, **options}
    return ours(*arguments, **options)
