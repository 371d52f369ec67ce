"""Allocators, the registry of dtypes, structs, memoisation and helpers for tests."""

import functools
import os
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from .._types import TypeNameNotKnown
from ._devices import Context, Device, Platform, _match, get_platforms
from ._dtypes import (
    Argument,
    DtypedArgument,
    OtherArg,
    ScalarArg,
    VectorArg,
    dtype_to_ctype,
    get_arg_list_scalar_arg_dtypes,
    get_or_register_dtype,
    parse_arg_list,
    parse_c_arg,
    register_dtype,
    registry,
)
from ._errors import left_out, left_out_class
from ._pools import (
    AllocatorBase,
    DeferredAllocator,
    ImmediateAllocator,
    MemoryPool,
    PooledBuffer,
    bitlog2,
)
from .cltypes import vec_type_to_scalar_and_count

__all__ = [
    "AllocatorBase",
    "Argument",
    "DeferredAllocator",
    "DtypedArgument",
    "ImmediateAllocator",
    "MemoryPool",
    "OtherArg",
    "PooledBuffer",
    "SVMAllocator",
    "SVMPool",
    "ScalarArg",
    "TypeNameNotKnown",
    "VectorArg",
    "bitlog2",
    "clear_first_arg_caches",
    "context_dependent_memoize",
    "dtype_to_c_struct",
    "dtype_to_ctype",
    "first_arg_dependent_memoize",
    "get_arg_list_scalar_arg_dtypes",
    "get_gl_sharing_context_properties",
    "get_or_register_dtype",
    "get_pyopencl_fixture_arg_names",
    "get_pyopencl_fixture_arg_values",
    "get_test_platforms_and_devices",
    "is_spirv",
    "match_dtype_to_c_struct",
    "parse_arg_list",
    "parse_c_arg",
    "pytest_generate_tests_for_pyopencl",
    "register_dtype",
]

_T = TypeVar("_T")
_caches: list[Any] = []

SVMAllocator = left_out_class("tools.SVMAllocator", "shared virtual memory")
SVMPool = left_out_class("tools.SVMPool", "shared virtual memory")
get_gl_sharing_context_properties = left_out(
    "tools.get_gl_sharing_context_properties", "OpenGL interop"
)


def first_arg_dependent_memoize(func: Callable[..., _T]) -> Callable[..., _T]:
    _caches.append(cached := functools.cache(func))
    return cached


context_dependent_memoize = first_arg_dependent_memoize


def clear_first_arg_caches() -> None:
    for cached in _caches:
        cached.cache_clear()


def is_spirv(s: object) -> bool:
    return isinstance(s, bytes) and s[:4] in (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")


def _fields(dtype: np.dtype[Any]) -> list[tuple[str, np.dtype[Any]]]:
    """In the order of memory."""
    fields: Any = dtype.fields
    return [(name, dtype[name]) for name in sorted(dtype.names or (), key=lambda n: fields[n][1])]


def _alignment(dtype: np.dtype[Any]) -> int:
    """In OpenCL C, a number or a vector is aligned to its size."""
    base = dtype.base
    if base.names and base not in vec_type_to_scalar_and_count:
        return max(_alignment(own) for _, own in _fields(base))
    return base.itemsize // 2 if base.kind == "c" else base.itemsize


def _as_struct(dtype: np.dtype[Any]) -> np.dtype[Any]:
    fields, offsets, end = _fields(dtype), [], 0
    for _, own in fields:
        offsets.append(end + -end % _alignment(own))
        end = offsets[-1] + own.itemsize
    size = end + -end % max(_alignment(own) for _, own in fields)
    names, formats = zip(*fields, strict=True)
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})


def _declare(name: str, dtype: np.dtype[Any], declared: set[Hashable]) -> str:
    """The struct's typedef, after those of the structs in it."""
    nested, members = "", ""
    for member, own in _fields(dtype):
        base, bounds = own.base, "".join(f"[{extent}]" for extent in own.shape)
        if base.names and base not in vec_type_to_scalar_and_count and base not in declared:
            declared.add(base)
            nested += _declare(dtype_to_ctype(base), base, declared)
        members += f"  {dtype_to_ctype(base)} {member}{bounds};\n"
    return f"{nested}typedef struct {{\n{members}}} {name};\n\n"


def match_dtype_to_c_struct(
    device: Device, name: str, dtype: DTypeLike, context: Context | None = None
) -> tuple[np.dtype[Any], str]:
    """The dtype with the fields where OpenCL C puts them, and the struct's declaration."""
    given = np.dtype(dtype)
    if not given.names:
        raise ValueError(f"{given} has no fields")
    return _as_struct(given), _declare(name, given, set())


def dtype_to_c_struct(device: Device, dtype: np.dtype[Any]) -> str:
    if not dtype.names or dtype in vec_type_to_scalar_and_count:
        return ""
    if _as_struct(dtype) != dtype:
        raise ValueError(f"{dtype} is not laid out as a struct; use match_dtype_to_c_struct")
    return _declare(registry.name_of(dtype), dtype, set())


def get_test_platforms_and_devices(
    plat_dev_string: str | None = None,
) -> list[tuple[Platform, list[Device]]]:
    """Those that PYOPENCL_TEST names, as in "0:0,1;intel", or else all."""
    chosen = plat_dev_string or os.environ.get("PYOPENCL_TEST")
    if not chosen:
        return [(platform, platform.get_devices()) for platform in get_platforms()]
    found = []
    for entry in chosen.split(";"):
        name, _, listed = entry.partition(":")
        platform = _match("platform", get_platforms(), name)
        devices = platform.get_devices()
        named = [_match("device", devices, answer) for answer in listed.split(",")]
        found.append((platform, named if listed else devices))
    return found


class _ContextFactory:
    def __init__(self, device: Device) -> None:
        self.device = device

    def __call__(self) -> Context:
        return Context([self.device])


def get_pyopencl_fixture_arg_names(
    metafunc: Any, extra_arg_names: list[str] | None = None
) -> list[str]:
    known = ["platform", "device", "ctx_factory", *(extra_arg_names or ())]
    return [name for name in known if name in metafunc.fixturenames]


def get_pyopencl_fixture_arg_values() -> tuple[list[dict[str, Any]], Callable[[Any], str]]:
    """The fixtures' values for each device, and a function that names a value."""
    rows = [
        {"platform": platform, "device": device, "ctx_factory": _ContextFactory(device)}
        for platform, devices in get_test_platforms_and_devices()
        for device in devices
    ]
    return rows, lambda value: str(getattr(value, "device", value).name)


def pytest_generate_tests_for_pyopencl(metafunc: Any) -> None:
    """Runs a test that takes platform, device or ctx_factory for each."""
    names = get_pyopencl_fixture_arg_names(metafunc)
    if names:
        rows, name_of = get_pyopencl_fixture_arg_values()
        values = dict.fromkeys(tuple(row[name] for name in names) for row in rows)
        metafunc.parametrize(names, list(values), ids=name_of)
