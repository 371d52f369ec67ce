"""CUDA's names for dtypes, its vector types, and kernels' arguments as objects."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ... import _types
from ..._types import Declaration, fill_registry_with_c_types


class DTypeRegistry(_types.DTypeRegistry):
    def get_or_register_dtype(self, c_names: Any, dtype: DTypeLike | None = None) -> np.dtype[Any]:
        return self.get_or_register(c_names, dtype)


registry = DTypeRegistry()
fill_registry_with_c_types(registry, respect_windows=True)
registry.get_or_register("pycuda::complex<float>", "c8")
registry.get_or_register("pycuda::complex<double>", "c16")
registry.get_or_register(["long long", "signed long long", "long long int"], "i8")
registry.get_or_register(["unsigned long long", "unsigned long long int"], "u8")
registry.get_or_register(["__half", "half"], "f2")

get_or_register_dtype, register_dtype = registry.get_or_register_dtype, registry.register

_TEXTURE_TYPES = {"f": "float", "d": "double", "F": "cfloat", "D": "cdouble"}


def dtype_to_ctype(dtype: DTypeLike | None, with_fp_tex_hack: bool = False) -> str:
    name = registry.name_of(dtype)
    if with_fp_tex_hack and np.dtype(dtype).char in _TEXTURE_TYPES:
        return f"fp_tex_{_TEXTURE_TYPES[np.dtype(dtype).char]}"
    return name


class Argument:
    def __init__(self, dtype: DTypeLike, name: str) -> None:
        self.dtype, self.name = np.dtype(dtype), name

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {self.dtype})"


class VectorArg(Argument):
    struct_char = "P"

    def declarator(self) -> str:
        return f"{dtype_to_ctype(self.dtype)} *{self.name}"


class ScalarArg(Argument):
    def declarator(self) -> str:
        return f"{dtype_to_ctype(self.dtype)} {self.name}"

    @property
    def struct_char(self) -> str:
        return f"{self.dtype.itemsize}s" if self.dtype.kind == "V" else self.dtype.char


def parse_c_arg(c_arg: str) -> VectorArg | ScalarArg:
    declared = registry.parse(c_arg)
    return (VectorArg if declared.is_pointer else ScalarArg)(declared.dtype, declared.name)


def get_arg_type(c_arg: str) -> str:
    return parse_c_arg(c_arg).struct_char


def declarations(arguments: str | Iterable[VectorArg | ScalarArg]) -> tuple[Declaration, ...]:
    text = arguments if isinstance(arguments, str) else ", ".join(a.declarator() for a in arguments)
    return tuple(registry.parse_list(text))


class _Vectors:
    """The dtypes, such as float4, and a function that makes a value of each: make_float4."""

    def __init__(self) -> None:
        lanes = {"char": "i1", "short": "i2", "int": "i4", "longlong": "i8"}
        lanes["long"] = f"i{np.dtype('l').itemsize}"
        lanes |= {f"u{name}": "u" + code[1] for name, code in lanes.items()}
        self.types: dict[tuple[np.dtype[Any], int], np.dtype[Any]] = {}
        for name, code in {**lanes, "float": "f4", "double": "f8"}.items():
            for count in range(1, 5):
                dtype = get_or_register_dtype(f"{name}{count}", [(f, code) for f in "xyzw"[:count]])
                self.types[np.dtype(code), count] = dtype
                setattr(self, f"{name}{count}", dtype)
                setattr(self, f"make_{name}{count}", self._maker(dtype))

    @staticmethod
    def _maker(dtype: np.dtype[Any]) -> Callable[..., NDArray[Any]]:
        def make(*lanes: Any, **named: Any) -> NDArray[Any]:
            names = dtype.names or ()
            if len(lanes) > len(names):
                raise TypeError(f"the vector has {len(names)} lanes, but got {len(lanes)}")
            vector = np.zeros((), dtype)
            for name, value in (dict(zip(names, lanes, strict=False)) | named).items():
                vector[name] = value
            return vector

        return make


vec: Any = _Vectors()
