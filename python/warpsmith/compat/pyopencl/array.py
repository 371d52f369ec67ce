"""Arrays on a device, and functions of them."""

from __future__ import annotations

import builtins
import functools
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from .._array import order_of
from .._strides import get_common_dtype
from . import cltypes as vec
from ._array import SAME, Allocator, Array, ArrayHasOffsetError, from_native
from ._runtime.events import Event, WaitList
from ._runtime.queues import CommandQueue, command
from .characterize import has_double_support

__all__ = [
    "Array",
    "ArrayHasOffsetError",
    "DoubleDowncastWarning",
    "InconsistentOpenCLQueueWarning",
    "all",
    "any",
    "arange",
    "as_strided",
    "concatenate",
    "cumsum",
    "diff",
    "dot",
    "elwise_kernel_runner",
    "empty",
    "empty_like",
    "has_double_support",
    "hstack",
    "if_positive",
    "logical_and",
    "logical_not",
    "logical_or",
    "max",
    "maximum",
    "min",
    "minimum",
    "multi_put",
    "multi_take",
    "multi_take_put",
    "reshape",
    "stack",
    "subset_dot",
    "subset_max",
    "subset_min",
    "sum",
    "take",
    "to_device",
    "transpose",
    "vdot",
    "vec",
    "zeros",
    "zeros_like",
]


class DoubleDowncastWarning(UserWarning):
    """Never issued: float64 on a device without it is an error."""


class InconsistentOpenCLQueueWarning(UserWarning):
    """Never issued: commands that share memory are ordered across queues."""


_Queue = CommandQueue | None
_Slice = builtins.slice | None

SCALAR_CLASSES = (numbers.Number, np.bool_, bool)
ScalarLike = int | float | complex | np.bool_ | np.number
empty = Array


def elwise_kernel_runner(kernel_getter: Callable[..., Any]) -> Callable[..., Event]:
    """From a function that gives a kernel for some arguments, one that runs it on them.

    The first is the result, whose size the kernel gets last.
    """

    @functools.wraps(kernel_getter)
    def run(
        out: Array, *args: Any, queue: _Queue = None, wait_for: WaitList = None, **kwargs: Any
    ) -> Event:
        queue, kernel = out._queue_or(queue), kernel_getter(out, *args, **kwargs)
        event: Event = kernel(
            queue, *out._get_sizes(queue), out, *args, out.size, wait_for=wait_for
        )
        return event

    return run


def _get_common_dtype(obj1: Any, obj2: Any, queue: CommandQueue) -> np.dtype[Any]:
    """Libraries call this, though it is private."""
    return get_common_dtype(obj1, obj2, has_double_support(queue.device))


def to_device(
    queue: CommandQueue,
    ary: Any,
    allocator: Allocator | None = None,
    async_: bool = False,
    array_queue: _Queue = SAME,
) -> Array:
    """Upload a NumPy array. A Warpsmith array on the queue's device is shared, not copied."""
    if isinstance(ary, ws.Array):
        with command(queue):
            result = from_native(ary.to_device(queue.device._native), queue, allocator)
    else:
        host = np.asarray(ary)
        result = Array(queue, host.shape, host.dtype, order_of(host), allocator)  # type: ignore[arg-type]
        result.set(host, async_=async_)
    if array_queue is not SAME:
        result.queue = array_queue
    return result


def zeros(
    queue: CommandQueue,
    shape: Any,
    dtype: DTypeLike,
    order: str = "C",
    allocator: Allocator | None = None,
) -> Array:
    return Array(queue, shape, dtype, order, allocator).fill(0)


def empty_like(ary: Array, queue: _Queue = SAME, allocator: Allocator | None = None) -> Array:
    cq = (ary.queue if queue is SAME else queue) or ary.context
    order = order_of(ary._native)
    return ary._in_own_class(Array(cq, ary.shape, ary.dtype, order, allocator or ary.allocator))


def zeros_like(ary: Array) -> Array:
    return ary._new_like_me().fill(0)


def arange(
    queue: CommandQueue,
    *args: Any,
    dtype: DTypeLike | None = None,
    allocator: Allocator | None = None,
    wait_for: WaitList = None,
    **bounds: Any,
) -> Array:
    """The bounds are [start,] stop [, step], and a dtype may follow them."""
    if args and isinstance(args[-1], np.dtype | type):
        args, dtype = args[:-1], args[-1]
    names = ("stop",) if len(args) == 1 and "stop" not in bounds else ("start", "stop", "step")
    given = dict(zip(names, args, strict=False)) | bounds
    if dtype is None or "stop" not in given:
        raise TypeError("arange needs a stop and a dtype")
    work = command(queue, wait_for)
    with work:
        values = ws.arange(given.get("start", 0), given["stop"], given.get("step", 1), dtype)
        work.produce(values)
    return from_native(values, queue, allocator)


def as_strided(ary: Array, shape: Any = None, strides: Any = None) -> Array:
    return Array(
        ary.queue or ary.context,
        ary.shape if shape is None else shape,
        ary.dtype,
        allocator=ary.allocator,
        data=ary.base_data,
        offset=ary.offset,
        strides=ary.strides if strides is None else strides,
    )


def reshape(a: Array, shape: Any) -> Array:
    return a.reshape(shape)


def transpose(a: Array, axes: Any = None) -> Array:
    return a.transpose(axes)


def _join(
    function: Callable[..., ws.Array],
    arrays: Sequence[Array],
    queue: _Queue,
    allocator: Allocator | None = None,
) -> Array:
    if not len(arrays):
        raise ValueError("need at least one array to join")
    first = arrays[0]._on(queue)
    joined = first._compute(lambda *parts: function(parts), *arrays)
    return from_native(joined, first.queue or first.context, allocator or first.allocator)


def concatenate(
    arrays: Sequence[Array], axis: int = 0, queue: _Queue = None, allocator: Allocator | None = None
) -> Array:
    return _join(lambda parts: ws.concatenate(parts, axis=axis), arrays, queue, allocator)


def stack(arrays: Sequence[Array], axis: int = 0, queue: _Queue = None) -> Array:
    return _join(lambda parts: ws.stack(parts, axis=axis), arrays, queue)


def hstack(arrays: Sequence[Array], queue: _Queue = None) -> Array:
    return _join(lambda parts: ws.concatenate(parts, axis=-1), arrays, queue)


def diff(array: Array, queue: _Queue = None, allocator: Allocator | None = None) -> Array:
    return _join(lambda parts: ws.diff(parts[0]), [array], queue, allocator)


def _elementwise(
    function: Callable[..., Any], out: Array | None, queue: _Queue, *operands: Any
) -> Any:
    arrays = [item for item in (*operands, out) if isinstance(item, Array)]
    if out is None:
        return arrays[0]._on(queue)._map(function, *operands)
    out._on(queue)._compute(lambda y, *x: y.__setitem__(..., function(*x)), out, *operands)
    return out


def _are_numbers(*operands: Any) -> bool:
    return not builtins.any(isinstance(operand, Array) for operand in operands)


def _if_positive(criterion: Any, then: Any, otherwise: Any) -> ws.Array:
    return ws.where(criterion > 0, then, otherwise)


def if_positive(
    criterion: Any, then_: Any, else_: Any, out: Array | None = None, queue: _Queue = None
) -> Any:
    if _are_numbers(criterion):
        chosen = then_ if criterion > 0 else else_
        return chosen if _are_numbers(chosen, out) else _elementwise(_itself, out, queue, chosen)
    return _elementwise(_if_positive, out, queue, criterion, then_, else_)


def _itself(x: Any) -> Any:
    return x.copy() if isinstance(x, ws.Array) else x


def _binary(name: str, is_truth: bool = False) -> Callable[..., Any]:
    plain = getattr(ws, name)
    function = (lambda *x: plain(*x).view(np.int8)) if is_truth else plain

    def apply(a: Any, b: Any, out: Array | None = None, queue: _Queue = None) -> Any:
        return (
            getattr(np, name)(a, b)
            if _are_numbers(a, b, out)
            else _elementwise(function, out, queue, a, b)
        )

    apply.__name__ = apply.__qualname__ = name
    return apply


maximum, minimum = _binary("maximum"), _binary("minimum")
logical_and, logical_or = _binary("logical_and", True), _binary("logical_or", True)


def logical_not(x: Any, /, out: Array | None = None, queue: _Queue = None) -> Any:
    if _are_numbers(x, out):
        return np.logical_not(x)
    return _elementwise(lambda x: ws.logical_not(x).view(np.int8), out, queue, x)


def take(
    a: Array,
    indices: Array,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: WaitList = None,
) -> Any:
    source = a._on(queue, wait_for)
    taken = source._compute(ws.take, a, indices)
    if out is None:
        return source._result(taken)
    source._compute(ws.Array.set, out, taken)
    return out


def multi_take(
    arrays: Sequence[Array],
    indices: Array,
    out: Sequence[Array] | None = None,
    queue: _Queue = None,
) -> list[Array]:
    return [take(a, indices, out[i] if out else None, queue) for i, a in enumerate(arrays)]


def multi_put(
    arrays: Sequence[Array],
    dest_indices: Array,
    dest_shape: Any = None,
    out: Sequence[Array] | None = None,
    queue: _Queue = None,
    wait_for: WaitList = None,
) -> list[Array]:
    results = list(
        out or (Array(a._queue_or(queue), dest_shape, a.dtype, "C", a.allocator) for a in arrays)
    )
    for result, values in zip(results, arrays, strict=True):
        result.setitem(dest_indices, values, queue, wait_for)
    return results


def multi_take_put(
    arrays: Sequence[Array],
    dest_indices: Array,
    src_indices: Array,
    dest_shape: Any = None,
    out: Sequence[Array] | None = None,
    queue: _Queue = None,
    src_offsets: Sequence[int] | None = None,
) -> list[Array]:
    offsets = src_offsets or [0] * len(arrays)
    taken = [take(a, src_indices + at, None, queue) for a, at in zip(arrays, offsets, strict=True)]
    return multi_put(taken, dest_indices, dest_shape, out, queue)


def any(a: Array, queue: _Queue = None, wait_for: WaitList = None) -> Any:
    return a.any(queue, wait_for)


def all(a: Array, queue: _Queue = None, wait_for: WaitList = None) -> Any:
    return a.all(queue, wait_for)


def _part(a: Array, slice: _Slice) -> Array:
    return a if slice is None else a.ravel()[slice]


def sum(
    a: Array,
    dtype: DTypeLike | None = None,
    queue: _Queue = None,
    slice: _Slice = None,
    initial: Any = None,
) -> Any:
    """Small integers do not widen."""
    own = a.dtype if dtype is None else np.dtype(dtype)
    total = _part(a, slice)._on(queue)._reduced(lambda x: ws.sum(x, dtype=own))
    return total if initial is None else total + own.type(initial)


def _dot(x: ws.Array, y: ws.Array) -> ws.Array:
    return ws.sum(x * y, dtype=ws.result_type(x, y))


def _vdot(x: ws.Array, y: ws.Array) -> ws.Array:
    return _dot(ws.conj(x), y)


def _product(
    function: Any, a: Array, b: Array, dtype: DTypeLike | None, queue: _Queue, slice: _Slice
) -> Any:
    if a.shape != b.shape:
        a, b = a.ravel(), b.ravel()
    if dtype is not None:
        a, b = (x if x.dtype == dtype else x.astype(dtype, queue) for x in (a, b))
    return _part(a, slice)._on(queue)._reduced(function, _part(b, slice))


def dot(
    a: Array, b: Array, dtype: DTypeLike | None = None, queue: _Queue = None, slice: _Slice = None
) -> Any:
    return _product(_dot, a, b, dtype, queue, slice)


def vdot(
    a: Array, b: Array, dtype: DTypeLike | None = None, queue: _Queue = None, slice: _Slice = None
) -> Any:
    return _product(_vdot if a.dtype.kind == "c" else _dot, a, b, dtype, queue, slice)


def subset_dot(
    subset: Array,
    a: Array,
    b: Array,
    dtype: DTypeLike | None = None,
    queue: _Queue = None,
    slice: _Slice = None,
) -> Any:
    left, right = multi_take([a, b], _part(subset, slice), None, queue)
    return dot(left, right, dtype)


def _extreme(name: str, a: Array, queue: _Queue, initial: Any) -> Any:
    source = a._on(queue)
    if initial is None:
        return source._reduced(getattr(ws, name[:3]))
    start = a.dtype.type(initial)
    if not a.size:
        return source._reduced(lambda x: ws.full((), start, x.dtype))
    return source._reduced(lambda x: getattr(ws, name)(getattr(ws, name[:3])(x), start))


def max(a: Array, queue: _Queue = None, initial: Any = None) -> Any:
    return _extreme("maximum", a, queue, initial)


def min(a: Array, queue: _Queue = None, initial: Any = None) -> Any:
    return _extreme("minimum", a, queue, initial)


def subset_max(subset: Array, a: Array, queue: _Queue = None, slice: _Slice = None) -> Any:
    return max(take(a, _part(subset, slice), None, queue))


def subset_min(subset: Array, a: Array, queue: _Queue = None, slice: _Slice = None) -> Any:
    return min(take(a, _part(subset, slice), None, queue))


def cumsum(
    a: Array,
    output_dtype: DTypeLike | None = None,
    queue: _Queue = None,
    wait_for: WaitList = None,
    return_event: bool = False,
) -> Any:
    dtype = a.dtype if output_dtype is None else output_dtype
    with command(a._queue_or(queue), wait_for) as event:
        result = a._on(queue)._reduced(lambda x: ws.cumsum(x, dtype=dtype).reshape(x.shape))
    return (event, result) if return_event else result
