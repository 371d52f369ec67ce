"""Applying a function in place at positions that may repeat, as the method `at` does."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import roomy
from .._base.kinds import kind_of
from .._base.operands import as_array
from .._basics.creation import arange, as_operands, asarray
from .._core import Array
from .positions import check_bounds

if TYPE_CHECKING:
    from .._core import Function

_ATOMIC = {"add", "multiply", "maximum", "minimum", "fmax", "fmin"}
_ATOMIC |= {"bitwise_and", "bitwise_or", "bitwise_xor"}
_OF_BOOLS = {"add": "bitwise_or", "logical_or": "bitwise_or", "logical_and": "bitwise_and"}
_OF_BOOLS |= {"logical_xor": "bitwise_xor"}


def _flat_positions(x: Array, index: Any) -> Array:
    """The row-major position of each element of x[index]. A negative one counts from the end."""
    if x.ndim == 1 and isinstance(index, Array) and index.dtype.kind in "iu":
        check_bounds(index, -len(x), len(x))
        return index
    if not x.ndim:
        return asarray(0, device=x.device)[index]
    offsets = []
    for axis, extent in enumerate(x.shape):
        steps = arange(extent, device=x.device) * math.prod(x.shape[axis + 1 :])
        along = steps.reshape((extent,) + (1,) * (x.ndim - 1 - axis))
        offsets.append(_core.broadcast_to(along, x.shape)[index])
    return sum(offsets[1:], offsets[0])


def _combine(name: str, x: Array, positions: Array, values: Array) -> None:
    if x.dtype.kind == "c":
        _combine(name, x.real, positions, values.real)
        _combine(name, x.imag, positions, values.imag)
    elif x.itemsize >= 4:
        _core.combine_at(name, x, positions, values)
    else:
        wide = x.astype(roomy(x.dtype) if kind_of(x.dtype) == "f" else np.int32)
        _core.combine_at(name, wide, positions, values)
        x[...] = wide


def _in_rounds(function: Function, x: Array, positions: Array, values: list[Any]) -> None:
    """Round k makes the kth update of each element, so no round has a position twice."""
    flat, positions = x.flatten(), positions.reshape(-1).astype(np.int64) % x.size
    numbers = arange(positions.size, device=x.device)
    positions, sources = _core.sort_by_key(positions, numbers)
    rounds = numbers - positions.searchsorted(positions)
    rounds, positions, sources = _core.sort_by_key(rounds, positions, sources)
    values = [v.reshape(-1).take(sources) if isinstance(v, Array) and v.ndim else v for v in values]
    start = 0
    for count in _core.bincount(rounds).tolist():
        part, start = slice(start, start + count), start + count
        others = [v[part] if isinstance(v, Array) and v.ndim else v for v in values]
        updated = function(flat.take(positions[part], mode="clip"), *others)
        _core.put_along_axis(flat, positions[part], updated, 0, mode="clip")
    x[...] = flat.reshape(x.shape)


def apply_at(function: Function, x: Array, index: Any, b: Any) -> None:
    positions = _flat_positions(x, index)
    if b is None:
        return _in_rounds(function, x, positions, []) if positions.size else None
    b, _ = as_operands(b, x)
    if isinstance(b, Array) and b.ndim:
        b = _core.broadcast_to(b, positions.shape)
    nothing = _core.empty(x.dtype, x.device, None, 0)
    common = function(nothing, b.dtype.type(0) if isinstance(b, Array) else b).dtype
    if not positions.size:
        return None
    name = (
        _OF_BOOLS.get(function.__name__, function.__name__)
        if x.dtype == bool
        else function.__name__
    )
    is_atomic = name in ("add", "subtract") or (name in _ATOMIC and x.dtype.kind != "c")
    # Converting the values first must not change the result, beyond rounding.
    wraps = name in ("add", "subtract", "multiply") and {common.kind, x.dtype.kind} <= {"i", "u"}
    converts = common == x.dtype or wraps or kind_of(common) == kind_of(x.dtype) in "fc"
    # OpenCL's devices without float64 tend to lack atomic operations of 64 bits too.
    if is_atomic and converts and (x.itemsize < 8 or x.device.supports(np.float64)):
        values = as_array(b, x).astype(x.dtype, copy=False)
        if name == "subtract":
            name, values = "add", -values
        return _combine(name, x, positions, values)
    return _in_rounds(function, x, positions, [b])
