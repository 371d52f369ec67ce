"""The driver's own calls, for its facts and for objects that are shared with other libraries."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

from ... import _adapters
from ._enums import status_code
from ._errors import failure


@functools.cache
def _entry_point(name: str, result: Any) -> Callable[..., Any]:
    return ctypes.CFUNCTYPE(result)(_adapters.opencl_entry_point(name))


def _words(arguments: tuple[Any, ...]) -> list[Any]:
    """An integer takes a whole word, which suits handles, sizes and flags alike."""
    return [ctypes.c_size_t(item) if isinstance(item, int) else item for item in arguments]


def _check(name: str, code: int) -> None:
    if code:
        raise failure(name, status_code.to_string(code, "INVALID_VALUE%.0s"), "the driver refuses")


def call(name: str, *arguments: Any) -> None:
    _check(name, _entry_point(name, ctypes.c_int)(*_words(arguments)))


def create(name: str, *arguments: Any) -> int:
    """For a function that returns a handle, and whose last parameter is a place for its error."""
    code = ctypes.c_int()
    handle: int = _entry_point(name, ctypes.c_void_p)(*_words(arguments), ctypes.byref(code))
    _check(name, code.value)
    return handle


def listed(name: str, item: Any, *arguments: Any, count_type: Any = ctypes.c_uint) -> Any:
    """For a function whose last parameters are a count, a place, and a place for the count."""
    count = count_type()
    call(name, *arguments, 0, None, ctypes.byref(count))
    items = (item * count.value)()
    if count.value:
        call(name, *arguments, count.value, items, None)
    return items


def info(name: str, handle: int, param: int) -> bytes:
    return bytes(listed(name, ctypes.c_char, handle, param, count_type=ctypes.c_size_t))


def number(name: str, handle: int, param: int, signed: bool = False) -> int:
    return int.from_bytes(info(name, handle, param), "little", signed=signed)


def handles(*items: int) -> Any:
    return (ctypes.c_ssize_t * len(items))(*items)
