"""Records as OpenCL C's structs."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._runtime.devices import Context, Device
from ..cltypes import vec_type_to_scalar_and_count
from .dtypes import dtype_to_ctype, registry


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
