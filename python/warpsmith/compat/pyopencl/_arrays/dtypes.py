"""OpenCL C's names for dtypes, and descriptions of arguments."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..._types import Declaration, DTypeRegistry, fill_registry_with_opencl_c_types

registry = DTypeRegistry()
fill_registry_with_opencl_c_types(registry)
registry.get_or_register("cfloat_t", "c8")
registry.get_or_register("cdouble_t", "c16")


def get_or_register_dtype(
    names: str | Iterable[str], dtype: DTypeLike | None = None
) -> np.dtype[Any]:
    return registry.get_or_register(names, dtype)


register_dtype, dtype_to_ctype = registry.register, registry.name_of


def converted(value: str, dtype: DTypeLike, to: DTypeLike) -> str:
    """An expression in another type."""
    is_complex, name = np.dtype(dtype).kind == "c", dtype_to_ctype(to)
    if np.dtype(to).kind == "c":
        return f"{name.removesuffix('t')}{'cast' if is_complex else 'fromreal'}({value})"
    return value if np.dtype(dtype) == to else f"({name})({value}){'.x' * is_complex}"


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
        pointer = f"__global {dtype_to_ctype(self.dtype)} *{self.name}"
        return f"{pointer}__base, long {self.name}__offset" if self.with_offset else pointer


class ScalarArg(DtypedArgument):
    def declarator(self) -> str:
        return f"{dtype_to_ctype(self.dtype)} {self.name}"


Arguments = str | Iterable[str | Argument]


def has_offset(argument: object) -> bool:
    return isinstance(argument, VectorArg) and argument.with_offset


def without_offset(argument: Any) -> Any:
    """For a kernel that is given whole Arrays, whose offsets Warpsmith applies."""
    return VectorArg(argument.dtype, argument.name) if has_offset(argument) else argument


def declarations(arguments: Arguments) -> tuple[Declaration, ...]:
    if not isinstance(arguments, str):
        plain = map(without_offset, arguments)
        arguments = ",".join(item if isinstance(item, str) else item.declarator() for item in plain)
    return tuple(registry.parse_list(arguments))


def parse_arg_list(arguments: Arguments, with_offset: bool = False) -> list[DtypedArgument]:
    """Arguments that are objects already stay as they are."""
    if not isinstance(arguments, str):
        lists = (
            [a] if not isinstance(a, str) else parse_arg_list(a, with_offset) for a in arguments
        )
        return list[Any](item for items in lists for item in items)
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
    """One for each parameter of the kernel, with None for a pointer."""
    dtypes: list[np.dtype[Any] | None] = []
    for item in arg_types:
        dtypes.append(item.dtype if isinstance(item, ScalarArg) else None)
        dtypes += [np.dtype(np.int64)] * has_offset(item)
    return dtypes


def get_arg_list_arg_types(arg_types: Iterable[DtypedArgument]) -> tuple[Any, ...]:
    return tuple(item.dtype if isinstance(item, ScalarArg) else item for item in arg_types)


def get_arg_offset_adjuster_code(arg_types: Iterable[DtypedArgument]) -> str:
    """Declares each pointer that has an offset under its own name."""
    pointers = (
        (f"__global {dtype_to_ctype(a.dtype)} *", a.name) for a in arg_types if has_offset(a)
    )
    return "\n".join(
        f"{kind}{name} = ({kind})((__global char *){name}__base + {name}__offset);"
        for kind, name in pointers
    )
