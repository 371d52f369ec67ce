"""C's names for dtypes, and the declarations of kernels' arguments."""

import re
from collections.abc import Iterable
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
    "i8": "long,signed long,long int,signed long int,ptrdiff_t,int64_t",
    "u8": "unsigned long,unsigned long int,long unsigned int,ulong,size_t,uint64_t",
    "i1": "signed char,char,int8_t",
    "u1": "unsigned char,uchar,uint8_t",
}

_QUALIFIERS = re.compile(
    r"\b(const|volatile|struct|restrict|__restrict|__restrict__|(__)?(global|constant))\b"
)
_DECLARATION = re.compile(r"\s*(.*?)\s*((?:\*\s*)*)\b([A-Za-z_]\w*)\s*(\[\s*\d*\s*\])?\s*", re.S)


class TypeNameNotKnown(RuntimeError, KeyError):
    """PyOpenCL raises the one, and PyCUDA the other."""


class Declaration(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    type_name: str
    is_pointer: bool
    is_const: bool


class TypeRegistry:
    """Starts with C's numbers. A dtype's first name is the one that it gives back."""

    def __init__(self, first: Iterable[tuple[str, DTypeLike]] = ()) -> None:
        self.dtypes: dict[str, np.dtype[Any]] = {}
        self.names: dict[np.dtype[Any], str] = {}
        for name, dtype in first:
            self.get_or_register(name, dtype)
        for code, names in _C_NAMES.items():
            self.get_or_register(names.split(","), code)

    def get_or_register(
        self, c_names: str | Iterable[str], dtype: DTypeLike | None = None
    ) -> np.dtype[Any]:
        names = [c_names] if isinstance(c_names, str) else list(c_names)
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
        """Read a declaration such as "const float *x"."""
        match = _DECLARATION.fullmatch(_QUALIFIERS.sub(" ", text))
        if not match or not match[1]:
            raise ValueError(f"cannot read '{text.strip()}'; write a type and a name")
        type_name = re.sub(r" ?([<>:,]) ?", r"\1", " ".join(match[1].split()))
        if type_name not in self.dtypes:
            raise ValueError(
                f"unknown type '{type_name}'; give it a dtype with get_or_register_dtype"
            )
        dtype, stars = self.dtypes[type_name], match[2].count("*") + bool(match[4])
        is_const = stars < 2 and bool(re.search(r"\bconst\b", text.partition("*")[0]))
        if stars > 1:
            dtype, type_name = np.dtype(np.uintp), type_name + "*" * (stars - 1)
        return Declaration(match[3], dtype, type_name, stars > 0, is_const)

    def parse_list(self, text: str) -> list[Declaration]:
        bare = re.sub(r"//[^\n]*|/\*.*?\*/", " ", text, flags=re.S)
        return [self.parse(part) for part in re.split(r",(?![^<]*>)", bare) if part.strip()]
