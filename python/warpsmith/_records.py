"""Record and vector dtypes, and what the extension asks of NumPy about records on the host."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._base.kinds import as_dtype
from ._core import c_declaration
from ._pickle import unpickle_array, unpickle_module

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

__all__ = [
    "c_declaration",
    "char2",
    "char3",
    "char4",
    "double2",
    "double3",
    "double4",
    "float2",
    "float3",
    "float4",
    "int2",
    "int3",
    "int4",
    "long2",
    "long3",
    "long4",
    "short2",
    "short3",
    "short4",
    "uchar2",
    "uchar3",
    "uchar4",
    "uint2",
    "uint3",
    "uint4",
    "ulong2",
    "ulong3",
    "ulong4",
    "unpickle_array",
    "unpickle_module",
    "ushort2",
    "ushort3",
    "ushort4",
]


def _vectors(lane: str) -> list[np.dtype[np.void]]:
    return [np.dtype([(name, lane) for name in names]) for names in ("xy", "xyz", "xyzw")]


char2, char3, char4 = _vectors("int8")
uchar2, uchar3, uchar4 = _vectors("uint8")
short2, short3, short4 = _vectors("int16")
ushort2, ushort3, ushort4 = _vectors("uint16")
int2, int3, int4 = _vectors("int32")
uint2, uint3, uint4 = _vectors("uint32")
long2, long3, long4 = _vectors("int64")
ulong2, ulong3, ulong4 = _vectors("uint64")
float2, float3, float4 = _vectors("float32")
double2, double3, double4 = _vectors("float64")


def one_record(value: object, dtype: np.dtype[Any] | None) -> tuple[bytes, np.dtype[Any]] | None:
    """The bytes and dtype of a single record, or None. With a dtype, a tuple is one too."""
    if isinstance(value, np.void | np.ndarray):
        if value.ndim or value.dtype.names is None:
            return None
    elif dtype is None or not isinstance(value, tuple):
        return None
    record = np.zeros((), dtype or np.asarray(value).dtype.newbyteorder("="))
    record[()] = value
    return record.tobytes(), record.dtype


def upload_like(host: Any, like: _core.Array) -> _core.Array:
    return _core.from_host(like.dtype, like.device, None, np.asarray(host, like.dtype))


def operand(array: _core.Array, value: object) -> object:
    if isinstance(value, tuple):
        return upload_like(value, array)
    record = one_record(value, None)
    if record is None:
        return value
    return _core.from_host(record[1], array.device, None, np.frombuffer(*record).reshape(()))


def view_with_axes(array: _core.Array, dtype: DTypeLike) -> _core.Array | None:
    """The view as a dtype that has a shape, or None if it has none."""
    target = as_dtype(dtype)
    if not target.shape:
        return None
    if target.itemsize != array.itemsize:
        raise ValueError(
            f"viewing {array.dtype} as {target} needs equal sizes, "
            f"not {array.itemsize} and {target.itemsize} bytes"
        )
    return array[..., None].view(target.base).reshape(array.shape + target.shape)


def item(array: _core.Array) -> object:
    if array.size != 1:
        raise ValueError(
            f"only an array of one element has an item, not one of shape {array.shape}"
        )
    return array.get().item()
