"""C's names for dtypes, and the declarations of kernels' arguments."""

import re
import sys
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

# The first name of each is the one that generated code uses. char is left to each language.
_C_NAMES = {
    "f4": "float",
    "f8": "double",
    "i2": "short,signed short,short int,signed short int,int16_t",
    "u2": "unsigned short,unsigned short int,short unsigned int,ushort,uint16_t",
    "i4": "int,signed int,signed,int32_t",
    "u4": "unsigned,unsigned int,uint,uint32_t",
    "i{long}": "long,signed long,long int,signed long int",
    "u{long}": "unsigned long,unsigned long int,long unsigned int,ulong",
    "i8": "ptrdiff_t,int64_t",
    "u8": "size_t,uint64_t",
    "i1": "signed char,char,int8_t",
    "u1": "unsigned char,uchar,uint8_t",
}

_QUALIFIERS = re.compile(
    r"\b(const|volatile|struct|restrict|__restrict|__restrict__|(__)?(global|constant))\b"
)
_DECLARATION = re.compile(r"\s*(.*?)\s*((?:\*\s*)*)\b([A-Za-z_]\w*)\s*(\[\s*\d*\s*\])?\s*", re.S)


__all__ = [
    "DTypeRegistry",
    "TypeNameNotKnown",
    "fill_registry_with_c99_complex_types",
    "fill_registry_with_c99_stdint_types",
    "fill_registry_with_c_types",
    "fill_registry_with_opencl_c_types",
]


class TypeNameNotKnown(RuntimeError, KeyError):
    """PyOpenCL raises the one, and PyCUDA the other."""


class Declaration(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    type_name: str
    is_pointer: bool
    is_const: bool


class DTypeRegistry:
    """A dtype's first name is the one that it gives back."""

    def __init__(self) -> None:
        self.dtypes: dict[str, np.dtype[Any]] = {}
        self.names: dict[np.dtype[Any], str] = {}

    def get_or_register(
        self, names: str | Iterable[str], dtype: DTypeLike | None = None
    ) -> np.dtype[Any]:
        names = [names] if isinstance(names, str) else list(names)
        if dtype is None:
            unknown = [name for name in names if name not in self.dtypes]
            if unknown:
                raise TypeNameNotKnown(unknown[0])
            dtype = self.dtypes[names[0]]
        wanted = np.dtype(dtype)
        for name in names:
            if self.dtypes.get(name, wanted) != wanted:
                raise RuntimeError(f"the name '{name}' stands for {self.dtypes[name]} already")
        known = self.dtypes.get(self.names.setdefault(wanted, names[0]), wanted)
        self.dtypes.update(dict.fromkeys(names, known))
        return known

    def register(
        self, dtype: DTypeLike, c_names: str | Iterable[str], alias_ok: bool = False
    ) -> None:
        if not alias_ok and np.dtype(dtype) in self.names:
            raise RuntimeError(f"{np.dtype(dtype)} is registered already, as {self.name_of(dtype)}")
        self.get_or_register(c_names, dtype)

    def name_of(self, dtype: DTypeLike | None) -> str:
        if dtype is None:
            raise ValueError("the dtype must not be None")
        if np.dtype(dtype) not in self.names:
            raise ValueError(
                f"the dtype {np.dtype(dtype)} has no C name; give it one with get_or_register_dtype"
            )
        return self.names[np.dtype(dtype)]

    # As compyte's registry has them.
    dtype_to_ctype, get_or_register_dtype = name_of, get_or_register
    name_to_dtype, dtype_to_name = (property(attrgetter(name)) for name in ("dtypes", "names"))

    def parse(self, text: str) -> Declaration:
        return _parse(text, self.dtypes.__getitem__)

    def parse_list(self, text: str) -> list[Declaration]:
        bare = re.sub(r"//[^\n]*|/\*.*?\*/", " ", text, flags=re.S)
        return [self.parse(part) for part in re.split(r",(?![^<]*>)", bare) if part.strip()]


def _parse(text: str, find: Callable[[str], np.dtype[Any]]) -> Declaration:
    """Read a declaration such as "const float *x"."""
    match = _DECLARATION.fullmatch(_QUALIFIERS.sub(" ", text))
    if not match or not match[1]:
        raise ValueError(f"cannot read '{text.strip()}'; write a type and a name")
    type_name = re.sub(r" ?([<>:,]) ?", r"\1", " ".join(match[1].split()))
    try:
        dtype, stars = find(type_name), match[2].count("*") + bool(match[4])
    except KeyError:
        raise ValueError(
            f"unknown type '{type_name}'; give it a dtype with get_or_register_dtype"
        ) from None
    is_const = stars < 2 and bool(re.search(r"\bconst\b", text.partition("*")[0]))
    if stars > 1:
        dtype, type_name = np.dtype(np.uintp), type_name + "*" * (stars - 1)
    return Declaration(match[3], dtype, type_name, stars > 0, is_const)


def fill_registry_with_c_types(
    reg: DTypeRegistry, respect_windows: bool = False, include_bool: bool = True
) -> None:
    """With `respect_windows`, long has the 32 bits there that it has in C."""
    if include_bool:
        reg.get_or_register("bool", "?")
    is_narrow = respect_windows and sys.platform == "win32"
    if is_narrow:
        reg.get_or_register("long long", "i8")
        reg.get_or_register("unsigned long long", "u8")
    for code, names in _C_NAMES.items():
        reg.get_or_register(names.split(","), code.format(long=4 if is_narrow else 8))


def fill_registry_with_opencl_c_types(reg: DTypeRegistry) -> None:
    for name, code in {
        "char": "i1",
        "uchar": "u1",
        "ushort": "u2",
        "uint": "u4",
        "ulong": "u8",
    }.items():
        reg.get_or_register(name, code)
    fill_registry_with_c_types(reg, include_bool=False)


def fill_registry_with_c99_stdint_types(reg: DTypeRegistry) -> None:
    sized = {
        f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
    }
    for name, code in (
        sized | {"bool": "?", "uintptr_t": "P", "float": "f4", "double": "f8"}
    ).items():
        reg.get_or_register(name, code)


def fill_registry_with_c99_complex_types(reg: DTypeRegistry) -> None:
    for name, code in {"float": "F", "double": "D", "long double": "G"}.items():
        reg.get_or_register(f"{name} complex", code)


def parse_with(names: Any, c_arg: str, scalar_arg_factory: Any, vec_arg_factory: Any) -> Any:
    """`names` gives each its dtype: it is a registry, a mapping or a function."""
    find = getattr(names, "name_to_dtype", names)
    declared = _parse(c_arg, find if callable(find) else find.__getitem__)
    return (vec_arg_factory if declared.is_pointer else scalar_arg_factory)(
        declared.dtype, declared.name
    )
