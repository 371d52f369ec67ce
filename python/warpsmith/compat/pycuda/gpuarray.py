"""Arrays on the device, and functions of them."""

import builtins
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from .._array import Plan, native, order_of
from .._strides import get_common_dtype
from ._arrays.dtypes import vec as vec
from ._errors import translate
from ._gpuarray import Allocator, from_native
from ._gpuarray import GPUArray as GPUArray
from ._gpuarray import splay as splay
from ._gpuarray import to_gpu as to_gpu
from ._gpuarray import to_gpu_async as to_gpu_async
from ._runtime.contexts import Stream, scope
from ._runtime.memory import mem_alloc
from .characterize import has_double_support as has_double_support

empty = GPUArray
_get_common_dtype = get_common_dtype  # libraries call it, though it is private


def zeros(
    shape: Any, dtype: DTypeLike = np.float64, allocator: Allocator = mem_alloc, order: str = "C"
) -> GPUArray:
    return _cleared(GPUArray(shape, dtype, allocator, order=order))


def ones(
    shape: Any, dtype: DTypeLike = np.float64, allocator: Allocator = mem_alloc, order: str = "C"
) -> GPUArray:
    return GPUArray(shape, dtype, allocator, order=order).fill(1)


def _cleared(array: GPUArray) -> GPUArray:
    return array.fill(np.zeros((), array.dtype)[()])


def empty_like(other_ary: Any, dtype: DTypeLike | None = None, order: str = "K") -> GPUArray:
    if order in ("A", "K"):
        order = "F" if other_ary.flags.f_contiguous and not other_ary.flags.c_contiguous else "C"
    allocator = getattr(other_ary, "allocator", None)
    return GPUArray(
        other_ary.shape, other_ary.dtype if dtype is None else dtype, allocator, order=order
    )


def zeros_like(other_ary: Any, dtype: DTypeLike | None = None, order: str = "K") -> GPUArray:
    return _cleared(empty_like(other_ary, dtype, order))


def ones_like(other_ary: Any, dtype: DTypeLike | None = None, order: str = "K") -> GPUArray:
    return empty_like(other_ary, dtype, order).fill(1)


def arange(*arguments: Any, stream: Stream | None = None, **keywords: Any) -> GPUArray:
    """As NumPy's, but the last of the arguments may be the dtype."""
    if arguments and isinstance(arguments[-1], np.dtype | type):
        arguments, keywords = arguments[:-1], {"dtype": arguments[-1], **keywords}
    names = (
        ("stop",) if len(arguments) == 1 and "stop" not in keywords else ("start", "stop", "step")
    )
    given = {"start": 0, "step": 1, **dict(zip(names, arguments, strict=False)), **keywords}
    if "stop" not in given:
        raise ValueError("arange needs a stop")
    with scope(stream, translate=translate):
        return from_native(
            ws.arange(given.pop("start"), given.pop("stop"), given.pop("step"), **given)
        )


def reshape(a: GPUArray, *shape: Any, order: str = "C") -> GPUArray:
    return a.reshape(*shape, order=order)


def transpose(a: GPUArray, axes: Any = None) -> GPUArray:
    return a.transpose(axes)


def concatenate(
    arrays: Sequence[GPUArray], axis: int = 0, allocator: Allocator | None = None
) -> GPUArray:
    with scope(translate=translate):
        return from_native(ws.concatenate([native(a) for a in arrays], axis=axis), allocator)


def stack(
    arrays: Sequence[GPUArray], axis: int = 0, allocator: Allocator | None = None
) -> GPUArray:
    with scope(translate=translate):
        return from_native(ws.stack([native(a) for a in arrays], axis=axis), allocator)


def _elementwise(
    function: Plan, operands: Sequence[Any], out: GPUArray | None, stream: Stream | None
) -> GPUArray:
    """Apply a function of native arrays that takes out=."""
    first: GPUArray = next(a for a in operands if isinstance(a, GPUArray))._on(stream)
    if out is None:
        return first._map(function, *operands)
    first._compute(functools.partial(function, out=native(out)), *operands)
    return out


@functools.cache
def _chooser(test: str, dtype: np.dtype[Any]) -> Plan:
    return ws.Elementwise(f"C c, {dtype} a, {dtype} b", f"{dtype} y", f"y = {test} ? a : b")


def _as_dtype(value: Any, dtype: np.dtype[Any]) -> Any:
    if not isinstance(value, GPUArray):
        return np.asarray(value).astype(dtype)[()]
    return value if value.dtype == dtype else value.astype(dtype)


def _choose(
    test: str, operands: tuple[Any, ...], out: GPUArray | None, stream: Stream | None
) -> GPUArray:
    """The result has the dtype of the first array to choose from."""
    dtypes = [value.dtype for value in operands[1:] if isinstance(value, GPUArray)]
    dtype = dtypes[0] if dtypes else np.result_type(*operands[1:])
    converted = [_as_dtype(value, dtype) for value in operands[1:]]
    return _elementwise(_chooser(test, dtype), [operands[0], *converted], out, stream)


def if_positive(
    criterion: Any,
    then_: Any,
    else_: Any,
    out: GPUArray | None = None,
    stream: Stream | None = None,
) -> GPUArray:
    return _choose("c > 0", (criterion, then_, else_), out, stream)


def where(
    criterion: Any,
    then_: Any,
    else_: Any,
    out: GPUArray | None = None,
    stream: Stream | None = None,
) -> GPUArray:
    return _choose("c != 0", (criterion, then_, else_), out, stream)


def _extreme(name: str) -> Callable[..., Any]:
    def function(a: Any, b: Any, out: GPUArray | None = None, stream: Stream | None = None) -> Any:
        dtypes = [value.dtype for value in (a, b) if isinstance(value, GPUArray)]
        if not dtypes:
            return getattr(np, name)(a, b)
        return _elementwise(
            getattr(ws, name), [_as_dtype(v, dtypes[0]) for v in (a, b)], out, stream
        )

    return function


# As with CUDA's max and min, a NaN gives way to a number.
maximum, minimum = _extreme("fmax"), _extreme("fmin")


def _logical(name: str) -> Callable[..., Any]:
    def function(
        *operands: Any, out: GPUArray | None = None, allocator: Allocator | None = None
    ) -> Any:
        arity = getattr(np, name).nin
        if not builtins.any(isinstance(operand, GPUArray) for operand in operands):
            return getattr(np, name)(*operands)
        return _elementwise(getattr(ws, name), operands[:arity], (*operands[arity:], out)[0], None)

    return function


logical_and, logical_or, logical_not = map(_logical, ["logical_and", "logical_or", "logical_not"])


def _flat(array: ws.Array) -> ws.Array:
    """In the order of memory."""
    return array.reshape(-1, order=order_of(array))


def take(
    a: GPUArray, indices: GPUArray, out: GPUArray | None = None, stream: Stream | None = None
) -> GPUArray:
    taken = a._on(stream)._compute(lambda x, at: _flat(x)[at], a, indices)
    if out is None:
        return from_native(taken, a.allocator)
    out.set(taken, stream=stream)
    return out


def multi_take(
    arrays: Sequence[GPUArray],
    indices: GPUArray,
    out: Sequence[GPUArray] | None = None,
    stream: Stream | None = None,
) -> list[GPUArray]:
    targets: Sequence[Any] = out or [None] * len(arrays)
    return [take(a, indices, to, stream) for a, to in zip(arrays, targets, strict=True)]


def multi_put(
    arrays: Sequence[GPUArray],
    dest_indices: GPUArray,
    dest_shape: Any = None,
    out: Sequence[GPUArray] | None = None,
    stream: Stream | None = None,
) -> list[GPUArray]:
    targets = list(out or [GPUArray(dest_shape, a.dtype, a.allocator) for a in arrays])
    for array, target in zip(arrays, targets, strict=True):
        with target._scope(stream):
            flat = target._native.reshape(-1, order=order_of(target._native), copy=False)
            flat[dest_indices._native] = _flat(array._native)[: dest_indices.size]
    return targets


def multi_take_put(
    arrays: Sequence[GPUArray],
    dest_indices: GPUArray,
    src_indices: GPUArray,
    dest_shape: Any = None,
    out: Sequence[GPUArray] | None = None,
    stream: Stream | None = None,
    src_offsets: Sequence[int] | None = None,
) -> list[GPUArray]:
    sources = (
        [a.ravel()[offset:] for a, offset in zip(arrays, src_offsets, strict=True)]
        if src_offsets
        else arrays
    )
    return multi_put(
        multi_take(sources, src_indices, stream=stream), dest_indices, dest_shape, out, stream
    )


def _reduce(
    function: Plan, arrays: Sequence[GPUArray], stream: Stream | None, allocator: Allocator | None
) -> GPUArray:
    first = arrays[0]._on(stream)
    return from_native(first._compute(function, *arrays), allocator or first._settings)


def sum(
    a: GPUArray,
    dtype: DTypeLike | None = None,
    stream: Stream | None = None,
    allocator: Allocator | None = None,
) -> GPUArray:
    return _reduce(
        lambda x: ws.sum(x, dtype=x.dtype if dtype is None else dtype), [a], stream, allocator
    )


def dot(
    a: GPUArray,
    b: GPUArray,
    dtype: DTypeLike | None = None,
    stream: Stream | None = None,
    allocator: Allocator | None = None,
) -> GPUArray:
    """The sum of all the products, whatever the shapes."""
    own = np.result_type(a.dtype, b.dtype) if dtype is None else dtype

    def total(x: ws.Array, y: ws.Array) -> ws.Array:
        return ws.sum(x * y if x.shape == y.shape else _flat(x) * _flat(y), dtype=own)

    return _reduce(total, [a, b], stream, allocator)


def max(a: GPUArray, stream: Stream | None = None) -> GPUArray:
    return _reduce(ws.max, [a], stream, None)


def min(a: GPUArray, stream: Stream | None = None) -> GPUArray:
    return _reduce(ws.min, [a], stream, None)


def any(a: GPUArray, stream: Stream | None = None, allocator: Allocator | None = None) -> GPUArray:
    return a.any(stream, allocator)


def all(a: GPUArray, stream: Stream | None = None, allocator: Allocator | None = None) -> GPUArray:
    return a.all(stream, allocator)


def subset_sum(
    subset: GPUArray,
    a: GPUArray,
    dtype: DTypeLike | None = None,
    stream: Stream | None = None,
    allocator: Allocator | None = None,
) -> GPUArray:
    return sum(take(a, subset, stream=stream), dtype, stream, allocator)


def subset_dot(
    subset: GPUArray,
    a: GPUArray,
    b: GPUArray,
    dtype: DTypeLike | None = None,
    stream: Stream | None = None,
    allocator: Allocator | None = None,
) -> GPUArray:
    left, right = multi_take([a, b], subset, stream=stream)
    return dot(left, right, dtype, stream, allocator)


def subset_max(subset: GPUArray, a: GPUArray, stream: Stream | None = None) -> GPUArray:
    return max(take(a, subset, stream=stream), stream)


def subset_min(subset: GPUArray, a: GPUArray, stream: Stream | None = None) -> GPUArray:
    return min(take(a, subset, stream=stream), stream)


def _memcpy_discontig(
    dst: Any, src: Any, async_: bool = False, stream: Stream | None = None
) -> None:
    """Libraries call this, though it is private."""
    if isinstance(dst, GPUArray):
        dst.set(src, async_, stream)
    else:
        src.get(dst, False, async_, stream)
