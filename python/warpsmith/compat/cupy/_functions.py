"""The functions that CuPy has and NumPy lacks, or to which it adds arguments."""

import functools
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _core
from ..._interop.dlpack import LEGACY_DEFAULT_STREAM
from ._members import get
from .cuda import Stream, is_available
from .cuda.memory import MemoryPool
from .cuda.pinned_memory import PinnedMemoryPool

__all__ = [
    "array",
    "asanyarray",
    "asarray",
    "asnumpy",
    "clear_memo",
    "fromDlpack",
    "from_dlpack",
    "fuse",
    "get_array_module",
    "get_default_memory_pool",
    "get_default_pinned_memory_pool",
    "is_available",
    "memoize",
    "show_config",
]

_T = TypeVar("_T")
_memos: list[dict[Any, Any]] = []
_pool, _pinned_pool = MemoryPool(), PinnedMemoryPool()


def asarray(
    a: Any, dtype: DTypeLike | None = None, order: Any = None, *, blocking: bool = False, **own: Any
) -> ws.Array:
    """An upload has always read its source when it returns, so `blocking` changes nothing."""
    return ws.asarray(a, dtype, order, **own)


asanyarray = asarray


def array(
    obj: Any,
    dtype: DTypeLike | None = None,
    copy: bool | None = True,
    order: Any = "K",
    subok: bool = False,
    ndmin: int = 0,
    *,
    blocking: bool = False,
) -> ws.Array:
    """Without `copy`, it still copies where it must."""
    return ws.array(obj, dtype, order=order, copy=copy or None, ndmin=ndmin)


def asnumpy(
    a: Any,
    stream: Stream | None = None,
    order: Any = "C",
    out: NDArray[Any] | None = None,
    *,
    blocking: bool = True,
) -> NDArray[Any]:
    """A NumPy array of anything that is on a device or on the host."""
    if isinstance(a, ws.Array) or hasattr(a, "__cuda_array_interface__"):
        return get(a if isinstance(a, ws.Array) else ws.asarray(a), stream, order, out, blocking)
    if out is None:
        return np.asarray(a, order=order)
    out[...] = a
    return out


def from_dlpack(array: Any, **options: Any) -> ws.Array:
    """It also takes a capsule, as toDlpack gives."""
    if type(array).__name__ != "PyCapsule":
        return ws.from_dlpack(array, **options)
    stream = LEGACY_DEFAULT_STREAM if ws.default_device().kind == "cuda" else 0
    return ws.asarray(_core.from_capsule(array, stream), **options)


fromDlpack = from_dlpack


def is_on_device(value: object) -> bool:
    """Whether it is an array or a sparse matrix of Warpsmith's."""
    return isinstance(value, ws.Array) or type(value).__module__.startswith("warpsmith.scipy.")


def get_array_module(*args: Any) -> ModuleType:
    """cupy if an argument is on a device, and numpy if none is."""
    return sys.modules[str(__package__)] if any(map(is_on_device, args)) else np


def fuse(function: Callable[..., Any] | None = None, /, *, kernel_name: str | None = None) -> Any:
    """Plain code is fused too, so the function stays as it is. It also takes NumPy's arrays."""
    if function is None:
        return fuse

    @functools.wraps(function)
    def fused(*arguments: Any, **keywords: Any) -> Any:
        values = [*arguments, *keywords.values()]
        if any(map(is_on_device, values)) or not any(isinstance(v, np.ndarray) for v in values):
            return function(*arguments, **keywords)
        return _to_host(function(*arguments, **keywords))

    return fused


def _to_host(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_to_host, result))
    return result.get() if isinstance(result, ws.Array) else result


def memoize(for_each_device: bool = False) -> Callable[[Callable[..., _T]], Callable[..., _T]]:
    def decorate(function: Callable[..., _T]) -> Callable[..., _T]:
        memo: dict[Any, _T] = {}
        _memos.append(memo)

        @functools.wraps(function)
        def remembered(*arguments: Any, **keywords: Any) -> _T:
            key = for_each_device and ws.default_device(), arguments, frozenset(keywords.items())
            if key not in memo:
                memo[key] = function(*arguments, **keywords)
            return memo[key]

        return remembered

    return decorate


def clear_memo() -> None:
    for memo in _memos:
        memo.clear()


def get_default_memory_pool() -> MemoryPool:
    return _pool


def get_default_pinned_memory_pool() -> PinnedMemoryPool:
    return _pinned_pool


def show_config() -> None:
    print(_core.info_report(False), end="")
