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
from ..._basics.files import NpzFile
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
    "copy",
    "empty_like",
    "fromDlpack",
    "from_dlpack",
    "full_like",
    "fuse",
    "get_array_module",
    "get_default_memory_pool",
    "get_default_pinned_memory_pool",
    "is_available",
    "load",
    "memoize",
    "ones_like",
    "show_config",
    "zeros_like",
]

_T = TypeVar("_T")
_memos: list[dict[Any, Any]] = []
_pool, _pinned_pool = MemoryPool(), PinnedMemoryPool()


def _order_for(source: Any, order: Any) -> Any:
    """CuPy keeps the layout by default, and raw kernels count on that."""
    if order not in (None, "K", "k"):
        return order
    if isinstance(source, np.ndarray):
        return "F" if np.isfortran(source) else "C"
    return "K"


def asarray(
    a: Any, dtype: DTypeLike | None = None, order: Any = None, *, blocking: bool = False, **own: Any
) -> ws.Array:
    """An upload has always read its source when it returns, so `blocking` changes nothing."""
    return ws.asarray(a, dtype, _order_for(a, order), **own)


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
    return ws.array(obj, dtype, order=_order_for(obj, order), copy=copy or None, ndmin=ndmin)


def _keeping_order(function: Callable[..., ws.Array], place: int) -> Callable[..., ws.Array]:
    """`order` is the argument at that place."""

    @functools.wraps(function)
    def make(*arguments: Any, **keywords: Any) -> ws.Array:
        if len(arguments) <= place:
            keywords.setdefault("order", "K")
        return function(*arguments, **keywords)

    return make


copy, full_like = _keeping_order(ws.copy, 1), _keeping_order(ws.full_like, 3)
empty_like, ones_like = _keeping_order(ws.empty_like, 2), _keeping_order(ws.ones_like, 2)
zeros_like = _keeping_order(ws.zeros_like, 2)


class _Archive(NpzFile):
    def __getitem__(self, name: str) -> ws.Array:
        return asarray(self._archive[name])


def load(file: Any, mmap_mode: Any = None, allow_pickle: bool | None = None) -> Any:
    """What numpy.load reads, uploaded in the layout that the file has."""
    found = np.load(file, mmap_mode, bool(allow_pickle))
    if isinstance(found, np.lib.npyio.NpzFile):
        return _Archive(found, None)
    return asarray(found) if isinstance(found, np.ndarray) else found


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
    """A decorator that remembers results by their arguments, and perhaps by the current device."""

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
    """Forget all that memoize has remembered."""
    for memo in _memos:
        memo.clear()


def get_default_memory_pool() -> MemoryPool:
    """The pool that arrays come from."""
    return _pool


def get_default_pinned_memory_pool() -> PinnedMemoryPool:
    """The pool that pinned memory comes from."""
    return _pinned_pool


def show_config() -> None:
    """Print what `warpsmith info` does."""
    print(_core.info_report(False), end="")
