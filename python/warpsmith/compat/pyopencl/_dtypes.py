"""OpenCL C's names for dtypes, and descriptions of arguments."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._types import Declaration, TypeRegistry

registry = TypeRegistry(
    [
        ("char", "i1"),
        ("uchar", "u1"),
        ("ushort", "u2"),
        ("uint", "u4"),
        ("ulong", "u8"),
        ("cfloat_t", "c8"),
        ("cdouble_t", "c16"),
    ]
)


def get_or_register_dtype(
    names: str | Iterable[str], dtype: DTypeLike | None = None
) -> np.dtype[Any]:
    return registry.get_or_register(names, dtype)


def register_dtype(dtype: DTypeLike, c_names: str | Iterable[str], alias_ok: bool = False) -> None:
    if not alias_ok and np.dtype(dtype) in registry.names:
        raise RuntimeError(f"{np.dtype(dtype)} is registered as {registry.name_of(dtype)} already")
    registry.get_or_register(c_names, dtype)


def dtype_to_ctype(dtype: DTypeLike | None) -> str:
    return registry.name_of(dtype)


class Argument:
    name: str

    def declarator(self) -> str:
        raise NotImplementedError


class OtherArg(Argument):
    def __init__(self, decl: str, name: str) -> None:
        self.decl, self.name = decl, name

    def declarator(self) -> str:
        return self.decl


class DtypedArgument(Argument):
    def __init__(self, dtype: DTypeLike, name: str) -> None:
        self.dtype, self.name = np.dtype(dtype), name

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {self.dtype})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((self.dtype, self.name))


class VectorArg(DtypedArgument):
    def __init__(self, dtype: DTypeLike, name: str, with_offset: bool = False) -> None:
        super().__init__(dtype, name)
        self.with_offset = with_offset

    def declarator(self) -> str:
        return f"__global {dtype_to_ctype(self.dtype)} *{self.name}"


class ScalarArg(DtypedArgument):
    def declarator(self) -> str:
        return f"{dtype_to_ctype(self.dtype)} {self.name}"


Arguments = str | Iterable[str | Argument]


def declarations(arguments: Arguments) -> tuple[Declaration, ...]:
    if not isinstance(arguments, str):
        arguments = ",".join(
            item if isinstance(item, str) else item.declarator() for item in arguments
        )
    return tuple(registry.parse_list(arguments))


def parse_arg_list(arguments: Arguments, with_offset: bool = False) -> list[DtypedArgument]:
    return [
        VectorArg(item.dtype, item.name, with_offset)
        if item.is_pointer
        else ScalarArg(item.dtype, item.name)
        for item in declarations(arguments)
    ]


def parse_c_arg(c_arg: str, with_offset: bool = False) -> DtypedArgument:
    return parse_arg_list(c_arg, with_offset)[0]


def get_arg_list_scalar_arg_dtypes(
    arg_types: Iterable[DtypedArgument],
) -> list[np.dtype[Any] | None]:
    return [item.dtype if isinstance(item, ScalarArg) else None for item in arg_types]
