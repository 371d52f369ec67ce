"""OpenCL C's types as dtypes: float, float4, make_float4, zeros_float4, ones_float4 and so on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays.dtypes import get_or_register_dtype as get_or_register_dtype
from ._arrays.dtypes import registry

_SCALARS = {
    "char": np.int8,
    "uchar": np.uint8,
    "short": np.int16,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "long": np.int64,
    "ulong": np.uint64,
    "float": np.float32,
    "double": np.float64,
}

half = np.float16
vec_types: dict[tuple[np.dtype[Any], int], np.dtype[Any]] = {}
vec_type_to_scalar_and_count: dict[np.dtype[Any], tuple[np.dtype[Any], int]] = {}
types, type_to_scalar_and_count = vec_types, vec_type_to_scalar_and_count  # as array.vec has them


def _vector_dtype(scalar: np.dtype[Any], count: int) -> np.dtype[Any]:
    """A lane is a field with two names, x and s0, of which one is its title."""
    lanes: list[Any] = [(letter, f"s{i}") for i, letter in enumerate("xyzw"[:count])]
    lanes += ["padding0"] if count == 3 else [f"s{i}" for i in range(4, count)]
    return np.dtype([(lane, scalar) for lane in lanes])


def _define(name: str, scalar: np.dtype[Any], count: int) -> None:
    dtype = registry.get_or_register(name, _vector_dtype(scalar, count))
    vec_types[scalar, count], vec_type_to_scalar_and_count[dtype] = dtype, (scalar, count)

    def make(*lanes: Any, **named: Any) -> NDArray[Any]:
        if len(lanes) > count:
            raise TypeError(f"make_{name} takes at most {count} lanes, not {len(lanes)}")
        vector = np.zeros((), dtype)
        for lane, value in (*zip(dtype.names or (), lanes, strict=False), *named.items()):
            vector[lane] = value
        return vector

    globals().update(
        {
            name: dtype,
            f"make_{name}": make,
            f"filled_{name}": lambda val: make(*[val] * count),
            f"zeros_{name}": lambda: make(),
            f"ones_{name}": lambda: make(*[1] * count),
        }
    )


for _name, _scalar in _SCALARS.items():
    for _count in (2, 3, 4, 8, 16):
        _define(f"{_name}{_count}", np.dtype(_scalar), _count)
globals().update(_SCALARS)
