"""Applying a function of two inputs along an axis: reduce, accumulate and reduceat."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_indices
from .._base.kinds import kind_of
from .._base.operands import as_array
from .._basics.creation import arange, full, zeros
from .._index.positions import as_positions
from .._shape.joining import concat, stack
from .._shape.manipulation import expand_dims, moveaxis

if TYPE_CHECKING:
    from .._core import Array, Function

IDENTITIES: dict[str, Any] = {
    "add": 0, "multiply": 1, "logical_and": True, "logical_or": False, "logical_xor": False,
    "bitwise_and": -1, "bitwise_or": 0, "bitwise_xor": 0, "gcd": 0, "hypot": 0,
    "logaddexp": -math.inf, "logaddexp2": -math.inf,
}  # fmt: skip
# These may take their operands in any order and grouping.
_REORDERABLE = {*IDENTITIES, "maximum", "minimum", "fmax", "fmin", "lcm"}
_REDUCTIONS: dict[str, Any] = {
    "add": _core.sum, "multiply": _core.prod, "maximum": _core.max, "minimum": _core.min,
    "fmax": _core.nanmax, "fmin": _core.nanmin,
}  # fmt: skip
# How a scan of real numbers combines them.
_COMBINATIONS = {
    "add": "a + b", "multiply": "a * b", "bitwise_and": "a & b", "bitwise_or": "a | b",
    "bitwise_xor": "a ^ b", "maximum": "(a > b) | (a != a) ? a : b",
    "minimum": "(a < b) | (a != a) ? a : b", "fmax": "(a > b) | (b != b) ? a : b",
    "fmin": "(a < b) | (b != b) ? a : b",
}  # fmt: skip


def _prepared(function: Function, given: Any, dtype: Any) -> Array:
    """The array as the dtype that the function both takes and gives."""
    x = as_array(given)
    if dtype is None and function.__name__ in ("add", "multiply") and x.dtype.kind in "biu":
        dtype = np.uint64 if x.dtype.kind == "u" else np.int64
    if dtype is None:
        nothing = _core.empty(x.dtype, x.device, None, 0)
        dtype = function(nothing, nothing).dtype
        if dtype.kind == "b" != x.dtype.kind and not function.__name__.startswith("logical"):
            raise TypeError(f"{function.__name__} gives bools, and so cannot fold {x.dtype}")
    return x.astype(dtype, copy=False)


def _neutral(name: str, dtype: np.dtype[Any]) -> Any:
    return np.array(IDENTITIES[name]).astype(dtype)[()]


@functools.cache
def _scanner(name: str, dtype: np.dtype[Any]) -> _core.Scan:
    is_maximum = "max" in name
    if name in IDENTITIES:
        identity = str(IDENTITIES[name])
    elif kind_of(dtype) == "f":
        identity = "NAN" if name[0] == "f" else "-INFINITY" if is_maximum else "INFINITY"
    elif dtype.kind == "i":
        identity = f"{'~' if is_maximum else ''}{np.iinfo(dtype).max}"
    else:
        identity = "0" if is_maximum else "-1"
    combine = _COMBINATIONS[name]
    if dtype.kind in "iu" and name in ("add", "multiply"):
        combine = f"(uint64){combine}"  # signed integers must wrap
    return _core.Scan("T x", "T y", map="x", combine=combine, identity=identity)


def _scan(function: Function, x: Array, heads: Array | None) -> Array:
    """The running results of a reorderable function along the first axis, anew at each head."""
    name = function.__name__.replace("logical", "bitwise")
    if name in _COMBINATIONS and x.dtype.kind != "c":
        return _scanner(name, x.dtype)(x, axis=0)
    if heads is not None:
        heads = heads.reshape((len(x),) + (1,) * (x.ndim - 1))
    x, reach = x.copy(), 1
    is_whole = (
        zeros((len(x),) + (1,) * (x.ndim - 1), bool, device=x.device)
        if heads is None
        else heads.copy()
    )
    while reach < len(x):
        x[reach:] = _core.where(is_whole[reach:], x[reach:], function(x[:-reach], x[reach:]))
        is_whole[reach:] |= is_whole[:-reach]
        reach *= 2
    return x


def _halved(function: Function, x: Array) -> Array:
    """A reorderable function over the first axis, which is not empty."""
    while len(x) > 1:
        half = len(x) // 2
        pairs = function(x[:half], x[half : 2 * half])
        x = concat((pairs, x[-1:])) if len(x) % 2 else pairs
    return x[0, ...].copy()


def reduce(
    function: Function, given: Any, axis: Any, dtype: Any, keepdims: bool, initial: Any, where: Any
) -> Array:
    name, x = function.__name__, as_array(given)
    axes = axis_indices(None if not x.ndim and axis in (0, -1) else axis, x.ndim)
    if name in _REDUCTIONS:
        options = {"dtype": dtype} if name in IDENTITIES else {}
        x = x if options or dtype is None else x.astype(dtype, copy=False)
        result: Array = _REDUCTIONS[name](
            x, axes, keepdims=keepdims, initial=initial, where=where, **options
        )
        return result
    x = _prepared(function, x, dtype)
    if name in ("logical_and", "logical_or") and initial is None:
        return (x.all if name == "logical_and" else x.any)(axes, keepdims=keepdims, where=where)
    if len(axes) > 1 and name not in _REORDERABLE:
        raise ValueError(f"{name} depends on the order, and so reduces only one axis")
    if initial is None and name in IDENTITIES:
        initial = _neutral(name, x.dtype)
    kept = [extent for a, extent in enumerate(x.shape) if a not in axes]
    length = math.prod(x.shape[a] for a in axes)
    if initial is None and (where is not True or not length):
        raise ValueError(f"{name} has no identity; give initial= to reduce nothing, or with where=")

    def lines(array: Array) -> Array:
        moved = moveaxis(_core.broadcast_to(array, x.shape), axes, range(len(axes)))
        return moved.reshape(length, *kept)

    if where is not True and name in IDENTITIES:
        x, where = _core.where(where, x, _neutral(name, x.dtype)), True
    rows = lines(x)
    result = (
        rows[0, ...].copy() if initial is None else full(kept, initial, x.dtype, device=x.device)
    )
    if length and where is True and name in _REORDERABLE:
        whole = _halved(function, rows)
        result = whole if initial is None else function(result, whole)
    else:
        masks = None if where is True else lines(as_array(where, x))
        for i in range(initial is None, length):
            following = function(result, rows[i]).astype(x.dtype, copy=False)
            result = following if masks is None else _core.where(masks[i], following, result)
    return expand_dims(result, axes) if keepdims else result


def accumulate(function: Function, given: Any, axis: int, dtype: Any) -> Array:
    name, x = function.__name__, as_array(given)
    if not x.ndim:
        raise TypeError("accumulate needs an array that has axes")
    if name in ("add", "multiply"):
        return (x.cumsum if name == "add" else x.cumprod)(axis, dtype)
    x = moveaxis(_prepared(function, x, dtype), axis, 0)
    if name in _REORDERABLE or not len(x):
        return moveaxis(_scan(function, x, None), 0, axis)
    results = [x[0]]
    for row in x[1:]:
        results.append(function(results[-1], row).astype(x.dtype, copy=False))
    return stack(results, axis)


def reduceat(function: Function, given: Any, indices: Any, axis: int, dtype: Any) -> Array:
    name, x = function.__name__.replace("logical", "bitwise"), as_array(given)
    starts = as_positions(indices, x).astype(np.int64, copy=False)
    dtype = _prepared(function, _core.empty(x.dtype, x.device, None, 0), dtype).dtype
    if name in _COMBINATIONS and (dtype.kind != "c" or name == "add"):
        return _core.reduce_at(name, x, starts, axis, dtype)
    x = moveaxis(x.astype(dtype, copy=False), axis, 0)
    if starts.ndim != 1:
        raise ValueError(f"reduceat needs a vector of positions, not shape {starts.shape}")
    if not starts.size:
        return moveaxis(x[:0].copy(), 0, axis)
    nexts = concat((starts[1:], full(1, len(x), device=x.device)))
    lengths = _core.maximum(nexts - starts, 1)
    facts = stack((starts.min(), starts.max(), (nexts - starts).min(), lengths.max()))
    least, greatest, least_step, longest = facts.tolist()
    if least < 0 or greatest >= len(x):
        raise IndexError(
            f"index {least if least < 0 else greatest} is out of bounds for size {len(x)}"
        )
    if function.__name__ not in _REORDERABLE:
        result, lengths = x.take(starts, 0), lengths.reshape((-1,) + (1,) * (x.ndim - 1))
        for i in range(1, longest):
            following = function(result, x.take(starts + i, 0, mode="clip")).astype(x.dtype)
            result = _core.where(i < lengths, following, result)
        return moveaxis(result, 0, axis)
    if least_step < 0:  # slices may overlap, so they are laid end to end
        laid = lengths.cumsum() - lengths
        shifts = (starts - laid).repeat(lengths)
        x, starts = x.take(arange(len(shifts), device=x.device) + shifts, 0, mode="clip"), laid
    heads = zeros(len(x), bool, device=x.device)
    _core.put_along_axis(heads, starts, True, 0, mode="clip")
    return moveaxis(_scan(function, x, heads).take(starts + lengths - 1, 0, mode="clip"), 0, axis)
