"""Allocators, the registry of dtypes, structs, memoisation and helpers for tests."""

import functools
import importlib
import os
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from .._left_out import left_out
from .._types import TypeNameNotKnown
from ._arrays.dtypes import (
    Argument,
    DtypedArgument,
    OtherArg,
    ScalarArg,
    VectorArg,
    dtype_to_ctype,
    get_arg_list_arg_types,
    get_arg_list_scalar_arg_dtypes,
    get_arg_offset_adjuster_code,
    get_or_register_dtype,
    parse_arg_list,
    parse_c_arg,
    register_dtype,
)
from ._arrays.structs import dtype_to_c_struct, match_dtype_to_c_struct
from ._arrays.templates import KernelTemplateBase
from ._runtime.devices import (
    Context,
    Device,
    Platform,
    _match,
    get_cl_header_version,
    get_platforms,
)
from ._runtime.pools import (
    AllocatorBase,
    DeferredAllocator,
    ImmediateAllocator,
    MemoryPool,
    PooledBuffer,
    PooledSVM,
    SVMPool,
    bitlog2,
)
from ._runtime.svm import SVMAllocator

__all__ = [
    "AllocatorBase",
    "Argument",
    "DeferredAllocator",
    "DtypedArgument",
    "ImmediateAllocator",
    "KernelTemplateBase",
    "MemoryPool",
    "OtherArg",
    "PooledBuffer",
    "PooledSVM",
    "SVMAllocator",
    "SVMPool",
    "ScalarArg",
    "TypeNameNotKnown",
    "VectorArg",
    "array_module",
    "bitlog2",
    "clear_first_arg_caches",
    "context_dependent_memoize",
    "dtype_to_c_struct",
    "dtype_to_ctype",
    "first_arg_dependent_memoize",
    "first_arg_dependent_memoize_nested",
    "get_arg_list_arg_types",
    "get_arg_list_scalar_arg_dtypes",
    "get_arg_offset_adjuster_code",
    "get_cl_header_version",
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

ArgType = np.dtype[Any] | VectorArg
ArgDType = np.dtype[Any] | None
_T = TypeVar("_T")
_caches: list[Any] = []

get_gl_sharing_context_properties = left_out(
    "pyopencl.tools.get_gl_sharing_context_properties", "OpenGL interop"
)


def first_arg_dependent_memoize(func: Callable[..., _T]) -> Callable[..., _T]:
    _caches.append(cached := functools.cache(func))
    return cached


context_dependent_memoize = first_arg_dependent_memoize


@first_arg_dependent_memoize
def _results_of(code: object) -> dict[Any, Any]:
    return {}


def first_arg_dependent_memoize_nested(nested_func: Callable[..., _T]) -> Callable[..., _T]:
    """For a function that is defined anew in each call of another."""

    @functools.wraps(nested_func)
    def remembered(*arguments: Any) -> _T:
        results: dict[Any, _T] = _results_of(nested_func.__code__)
        if arguments not in results:
            results[arguments] = nested_func(*arguments)
        return results[arguments]

    return remembered


def clear_first_arg_caches() -> None:
    for cached in _caches:
        cached.cache_clear()


def _process_code_for_macro(code: str) -> str:
    """The code as the body of a macro. Libraries call this, though it is private."""
    if "//" in code:
        raise RuntimeError("code for a macro cannot have a // comment; write /* */")
    return code.replace("\n", " \\\n")


def array_module(a: object) -> ModuleType:
    """numpy or pyopencl.array, whichever has the functions for the array."""
    own = importlib.import_module(f"{__package__}.array")
    if not isinstance(a, np.ndarray | own.Array):
        raise TypeError(f"a {type(a).__name__} is no array")
    return np if isinstance(a, np.ndarray) else own


def is_spirv(s: object) -> bool:
    return isinstance(s, bytes) and s[:4] in (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")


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
