"""Array."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from .._array import (
    COMPARISONS,
    CompatArray,
    OperandType,
    Plan,
    Plans,
    multiply_add,
    native,
    numpy_dtype,
    order_of,
    plan_as,
    span,
)
from ._enums import command_type, map_flags
from ._errors import failure, translate
from ._runtime.buffers import Buffer
from ._runtime.devices import Context
from ._runtime.events import Event, NannyEvent, WaitList
from ._runtime.maps import enqueue_map_buffer
from ._runtime.queues import CommandQueue, array_events, command
from ._runtime.settings import Allocator as Allocator
from ._runtime.settings import Settings, default_queue, settings_for
from ._runtime.transfers import move

SAME: Any = object()  # a queue that is left out, where None means no queue


class ArrayHasOffsetError(ValueError):
    pass


def _make_plan(name: str, *types: OperandType) -> Plan:
    dtype = np.dtype(np.int8) if name in COMPARISONS else numpy_dtype(name, *types)
    return plan_as(dtype, name, *types)


def _byte_offset(array: ws.Array) -> int:
    return _adapters.allocation_of(array)[1]


class Array(CompatArray):
    _plans = Plans(_make_plan)
    _translate = staticmethod(translate)
    _settings: Settings
    _base: Buffer | None = None  # made when it is asked for
    _copying: Event | None = None  # the latest copy that did not wait, which keeps the host's side
    _dtype: np.dtype[Any] | None = None  # a record's, with the titles that Warpsmith drops

    def __init__(
        self,
        cq: CommandQueue | Context | None,
        shape: Any,
        dtype: DTypeLike,
        order: str = "C",
        allocator: Allocator | None = None,
        data: Buffer | None = None,
        offset: int = 0,
        strides: Any = None,
        events: Iterable[Event] | None = None,
        **private: Any,
    ) -> None:
        cq = cq or private.get("_queue") or private.get("_context")
        if not isinstance(cq, CommandQueue | Context):
            raise TypeError(f"an Array needs a CommandQueue or a Context, not {type(cq).__name__}")
        if np.ndim(shape) and not all(hasattr(extent, "__index__") for extent in shape):
            raise ValueError(f"a shape has integers, not {shape}")
        shape = tuple(map(operator.index, shape if np.ndim(shape) else [shape]))
        if order not in ("C", "F") or min(shape, default=0) < 0:
            raise ValueError(f"there is no array of shape {shape} in the order {order!r}")
        dtype, layout = np.dtype(dtype), order if strides is None else tuple(strides)
        self._configure(settings_for(cq, allocator))
        if data is None and allocator and 0 not in shape:
            data = allocator(offset + span(shape, dtype, layout))
        self._place(data, offset, shape, dtype, layout)
        if dtype.names:
            self._dtype = dtype
        for event in events or ():
            self.add_event(event)

    def _configure(self, settings: Settings) -> Self:
        self._settings = settings
        self._stream = (settings.queue or settings.context.devices[0])._stream
        self._is_plain = type(self) is Array and settings.shares_pool
        return self

    def _place(self, data: Any, offset: int, shape: Any, dtype: np.dtype[Any], layout: Any) -> None:
        if isinstance(data, int) and not data:  # base_data is set later, as reikna does
            data = None
        if data is not None and not isinstance(data, Buffer):
            raise TypeError(f"an Array's data is a Buffer, not {type(data).__name__}")
        if data is None and isinstance(layout, str) and not offset:
            self._native = self._compute(lambda: ws.empty(shape, dtype, order=layout))  # type: ignore[arg-type]
            return
        if data is None:
            size = offset + span(shape, dtype, layout)
            data = Buffer._over(self.context, self._compute(ws.empty, size, np.uint8))
        self._native = _adapters.overlay(
            data._shared(), offset * (0 not in shape), shape, dtype, layout
        )
        self._base = data

    def _adopt(self, array: ws.Array, settings: Settings) -> Array:
        """One of this class over a native array, whose records are this array's if they fit."""
        result = Array.__new__(type(self))._configure(settings)
        if type(self) is not Array:  # it keeps what its subclass has added
            vars(result).update((k, v) for k, v in vars(self).items() if not hasattr(Array, k))
        result._native = array
        if self._dtype is not None and array.dtype == self._native.dtype:
            result._dtype = self._dtype
        return result

    def _stand_in(self, array: ws.Array) -> Array:
        return self._adopt(array, self._settings)

    def _compute(self, function: Plan, *operands: Any) -> Any:
        """It runs on the device that has this array's memory."""
        if not (_adapters.backlog() or self._settings.context._needs_care):
            return super()._compute(function, *operands)
        try:
            own = (self._native,)
        except ValueError:  # it is being made
            return super()._compute(function, *operands)
        work = command(self._queue_or(), uses=own + operands, device=own[0].device)
        with (
            work,
            own[0].device if own[0].device is not work.queue.device._native else nullcontext(),
        ):
            result = function(*map(native, work.local[1:]))
            work.produce(*(result if isinstance(result, tuple) else [result]))
        return result

    def _catch_up(self, queue: CommandQueue | None = None) -> None:
        """Waits until no command that a download must follow is held back."""
        if _adapters.backlog():
            for event in array_events([self]):
                event._wait_for_release()
            self._queue_or(queue)._catch_up()

    def __bool__(self) -> bool:
        self._catch_up()
        return bool(CompatArray._compute(self, bool, self))

    def _view(self, array: ws.Array) -> Any:
        view = self._adopt(array, self._settings)
        view._base = self.base_data
        return view

    def _new_like_me(
        self, dtype: DTypeLike | None = None, queue: CommandQueue | None = None
    ) -> Array:
        own, order = self.dtype if dtype is None else dtype, order_of(self._native)
        cq = queue or self.queue or self.context
        return self._in_own_class(Array(cq, self.shape, own, order, self.allocator))

    def _get_sizes(
        self, queue: CommandQueue, kernel_specific_max_wg_size: int | None = None
    ) -> tuple[tuple[int], tuple[int]]:
        """The global and local sizes that libraries launch the kernels of `elementwise` with."""
        group = min(128, kernel_specific_max_wg_size or queue.device.max_work_group_size)
        return (min(max(-(-self.size // group), 1), 1 << 16) * group,), (group,)

    def _in_own_class(self, plain: Array) -> Array:
        own = self._adopt(plain._native, plain._settings)
        own._base, own._dtype = plain._base, plain._dtype
        return own

    def _new_with_changes(
        self,
        data: Buffer | None,
        offset: int | None,
        shape: Any = None,
        dtype: DTypeLike | None = None,
        strides: Any = None,
        queue: CommandQueue | None = SAME,
        allocator: Allocator | None = None,
    ) -> Array:
        """Libraries call this, though it is private. Without data, it has memory of its own."""
        plain = Array(
            (self.queue if queue is SAME else queue) or self.context,
            self.shape if shape is None else shape,
            self.dtype if dtype is None else dtype,
            allocator=allocator or self.allocator,
            data=data,
            offset=self.offset if offset is None else offset,
            strides=self.strides if strides is None else strides,
        )
        return self._in_own_class(plain)

    def _result(self, array: ws.Array) -> Any:
        """Libraries override _new_like_me, to have results of their own class."""
        result = self._adopt(array, self._settings)
        if type(self)._new_like_me is not Array._new_like_me and array.shape == self.shape:
            own = self._new_like_me(result.dtype)
        elif self._settings.shares_pool:
            return result
        else:
            own = Array._new_like_me(result)
        self._compute(ws.Array.set, own, array)
        return own

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._native.dtype if self._dtype is None else self._dtype

    @property
    def context(self) -> Context:
        return self._settings.context

    @property
    def queue(self) -> CommandQueue | None:
        return self._settings.queue

    @queue.setter
    def queue(self, queue: CommandQueue | None) -> None:
        self._configure(self._settings._replace(queue=queue))

    @property
    def allocator(self) -> Allocator | None:
        return self._settings.allocator

    @allocator.setter
    def allocator(self, allocator: Allocator | None) -> None:
        self._configure(self._settings._replace(allocator=allocator))

    @property
    def base_data(self) -> Buffer | None:
        if self._base is None and self.size:
            whole, start = _adapters.allocation_of(self._native)
            is_alone = not start and self.flags.forc
            self._base = Buffer._over(
                self.context, whole[: self._native.nbytes] if is_alone else whole
            )
        return self._base

    @base_data.setter
    def base_data(self, data: Buffer) -> None:
        self._place(data, self.offset, self.shape, self.dtype, self.strides)

    @property
    def offset(self) -> int:
        base = self.base_data
        return _byte_offset(self._native) - _byte_offset(base._native) if base and self.size else 0

    @property
    def data(self) -> Buffer | None:
        if self.offset:
            raise ArrayHasOffsetError(
                f"the array starts {self.offset} bytes into its buffer; use base_data and offset, "
                "or pass the array itself"
            )
        return self.base_data

    @property
    def events(self) -> list[Event]:
        """One, which stands for all that its queue has been given, and has no profile."""
        held = array_events([self])
        return held or ([] if self.queue is None else [Event(self.queue)])

    def add_event(self, evt: Event) -> None:
        """Later work on this array's queue waits for the event."""
        self._on(None, [evt])

    def finish(self) -> None:
        self._catch_up()
        super()._compute(self._native.device.synchronize)

    def _queue_or(self, queue: CommandQueue | None = None) -> CommandQueue:
        return queue or self.queue or default_queue(self.context)

    def with_queue(self, queue: CommandQueue | None) -> Array:
        twin: Array = self._view(self._native)
        twin.queue = queue
        return twin

    def _on(self, queue: CommandQueue | None, wait_for: WaitList = None) -> Any:
        """The same array, with its work going to a queue, after the events."""
        if wait_for:
            with command(
                self._queue_or(queue), wait_for, uses=(self._native,), device=self._native.device
            ):
                pass
        return self if queue is None or queue is self.queue else self.with_queue(queue)

    def __repr__(self) -> str:
        return "cl.Array" + repr(self.get()).removeprefix("array").replace("\n", "\n   ")

    def __copy__(self) -> Array:
        return self.with_queue(self.queue)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a pyopencl Array cannot be pickled; pickle its get()")

    def _matched(self, host: NDArray[Any]) -> ws.Array:
        """The native array in the shape of a host array of its size and dtype."""
        if host.size != self.size:
            raise ValueError(f"the arrays must have one size, not {host.size} and {self.size}")
        if host.dtype not in (self.dtype, self._native.dtype):
            raise TypeError(f"the arrays must have one dtype, not {host.dtype} and {self.dtype}")
        return self._native.reshape(host.shape, order=order_of(self._native), copy=False)

    def set(self, ary: Any, queue: CommandQueue | None = None, async_: bool = False) -> None:
        host = np.asarray(ary)
        target, source = self._matched(host), host.view(self._native.dtype)
        if async_:
            self._copying = self._start_copy(queue, command_type.WRITE_BUFFER, target, source)
        else:
            self._on(queue)._compute(ws.Array.set, target, source)

    def _start_copy(self, queue: CommandQueue | None, kind: int, to: Any, source: Any) -> Event:
        work = command(
            self._queue_or(queue), None, kind, NannyEvent, (self._native,), self._native.device
        )
        with work as event:
            vars(event)["_ward"] = source if isinstance(to, ws.Array) else to
            move(work, to, source, is_blocking=False)
        return event

    def get(
        self,
        queue: CommandQueue | None = None,
        ary: NDArray[Any] | None = None,
        async_: bool = False,
    ) -> NDArray[Any]:
        if ary is None:
            ary = np.empty(self.shape, self.dtype, order_of(self._native))
        source, out = self._matched(ary), ary.view(self._native.dtype)
        self._catch_up(queue)
        CompatArray._compute(self._on(queue), lambda: source.get(out=out))
        return ary

    def get_async(
        self, queue: CommandQueue | None = None, ary: NDArray[Any] | None = None
    ) -> tuple[NDArray[Any], Event]:
        if ary is None:
            ary = np.empty(self.shape, self.dtype, order_of(self._native))
        source, out = self._matched(ary), ary.view(self._native.dtype)
        self._copying = self._start_copy(queue, command_type.READ_BUFFER, out, source)
        return ary, self._copying

    def map_to_host(
        self,
        queue: CommandQueue | None = None,
        flags: int | None = None,
        is_blocking: bool = True,
        wait_for: WaitList = None,
    ) -> Any:
        if self.base_data is None:
            raise failure("clEnqueueMapBuffer", "INVALID_VALUE", "the array is empty")
        access = map_flags.READ | map_flags.WRITE if flags is None else flags
        mapped = enqueue_map_buffer(
            self._queue_or(queue),
            self.base_data,
            access,
            self.offset,
            self.shape,
            self.dtype,
            strides=self.strides,
            wait_for=[*array_events([self]), *(wait_for or ())],
            is_blocking=is_blocking,
        )
        return mapped[0] if is_blocking else mapped

    def copy(self, queue: CommandQueue | None = SAME) -> Any:
        result = self._on(None if queue is SAME else queue)._map(ws.Array.copy, self)
        return result.with_queue(None) if queue is None else result

    def fill(
        self, value: Any, queue: CommandQueue | None = None, wait_for: WaitList = None
    ) -> Self:
        self._on(queue, wait_for)._compute(operator.setitem, self, ..., value)
        return self

    def setitem(
        self,
        subscript: Any,
        value: Any,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
    ) -> None:
        """Fewer values than indices repeat."""
        own = self._on(queue, wait_for)
        has_indices = isinstance(subscript, Array) and subscript.dtype.kind in "iu"
        if (
            has_indices
            and isinstance(value, Array)
            and self.ndim == 1 < value.size < subscript.size
        ):
            value = own._compute(ws.resize, value, subscript.shape)
        CompatArray.__setitem__(own, subscript, value)

    __setitem__ = setitem

    def __itruediv__(self, other: Any) -> Self:
        if self.dtype.kind not in "fc":
            raise TypeError(f"an array of {self.dtype} cannot hold quotients; use //=")
        return super().__itruediv__(other)

    def view(self, dtype: Any = None) -> Self:
        result = super().view(dtype)
        if dtype is not None and np.dtype(dtype).names:
            result._dtype = np.dtype(dtype)
        return result

    def astype(self, dtype: DTypeLike, queue: CommandQueue | None = None) -> Any:
        return self._on(queue)._map(lambda x: x.astype(dtype), self)

    def mul_add(
        self, selffac: Any, other: Array, otherfac: Any, queue: CommandQueue | None = None
    ) -> Any:
        return self._on(queue)._map(multiply_add, native(selffac), self, native(otherfac), other)

    def reverse(self, queue: CommandQueue | None = None) -> Any:
        return self._on(queue)._map(lambda x: ws.flip(x).copy(), self)

    def _reduced(self, function: Plan, *operands: Any) -> Any:
        return self._result(self._compute(function, self, *operands))

    def any(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> Any:
        return self._on(queue, wait_for)._reduced(lambda x: ws.any(x).view(np.int8))

    def all(self, queue: CommandQueue | None = None, wait_for: WaitList = None) -> Any:
        return self._on(queue, wait_for)._reduced(lambda x: ws.all(x).view(np.int8))

    def conj(self) -> Self:
        return self._map(ws.conj, self) if self.dtype.kind == "c" else self

    conjugate = conj


def from_native(
    array: ws.Array, cq: CommandQueue | Context, allocator: Allocator | None = None
) -> Array:
    """An Array of these values. It shares their memory, unless the allocator has its own."""
    result = Array.__new__(Array)._configure(settings_for(cq, allocator))
    result._native = array
    own: Array = result._result(array)
    return own
