"""GPUArray."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from ... import _adapters
from .._array import CompatArray, Plans, multiply_add, native, order_of, span
from .._transfers import download, upload
from ._arrays.arithmetic import make_plan
from ._enums import TRSF_READ_AS_INTEGER
from ._errors import LogicError, translate
from ._runtime.contexts import Stream, default_stream, scope
from ._runtime.cuda_arrays import dtype_to_array_format
from ._runtime.memory import DeviceAllocation, device_view, mem_alloc
from ._runtime.pools import DeviceMemoryPool, PooledDeviceAllocation
from ._runtime.references import TextureReference

Allocator = Callable[[int], Any]


def splay(n: int, dev: Any = None) -> tuple[tuple[int, int], tuple[int, int, int]]:
    """A grid and a block for a kernel that strides over n elements."""
    return (min(max(-(-n // 128), 1), 1 << 16), 1), (128, 1, 1)


class GPUArray(CompatArray):
    _plans = Plans(make_plan)
    _translate = staticmethod(translate)
    _gpudata: Any = None  # unless it follows from the native array
    base: Any = None

    def __init__(
        self,
        shape: Any,
        dtype: DTypeLike,
        allocator: Allocator | None = mem_alloc,
        base: Any = None,
        gpudata: Any = None,
        strides: Any = None,
        order: str = "C",
    ) -> None:
        shape = tuple(map(operator.index, shape if np.ndim(shape) else [shape]))
        if order not in ("C", "F"):
            raise ValueError(f"order must be 'C' or 'F', not {order!r}")
        layout = shape, np.dtype(dtype), order if strides is None else tuple(strides)
        allocator = allocator or mem_alloc
        with scope(translate=translate):
            if gpudata is None and (allocator is not mem_alloc or strides is not None):
                gpudata = allocator(span(*layout)) if 0 not in shape else None
            self._adopt(self._place(gpudata, *layout), allocator)
        self._gpudata, self.base = gpudata, base

    @staticmethod
    def _place(gpudata: Any, shape: Any, dtype: np.dtype[Any], strides: Any) -> ws.Array:
        if isinstance(gpudata, _adapters.Holder) or (gpudata is not None and int(gpudata)):
            try:
                return device_view(gpudata, shape, dtype, strides)
            except KeyError as error:
                raise LogicError(*error.args) from None
        if isinstance(strides, str):
            return ws.empty(shape, dtype, order=strides)  # type: ignore[arg-type]
        # A null address is set later. Until then, the array has memory of its own.
        before = sum(-s * (n - 1) for n, s in zip(shape, strides, strict=True) if s < 0 and n)
        memory = ws.empty(span(shape, dtype, strides), np.uint8)
        return _adapters.overlay(memory, before, shape, dtype, strides)

    def _adopt(self, array: ws.Array, allocator: Allocator | None = None) -> Self:
        self._native, self._stream = array, default_stream(array.device)
        self._settings = None if allocator is mem_alloc else allocator
        self._is_plain = type(self) is GPUArray and self._settings is None
        return self

    def _missing(self) -> ws.Array:
        raise LogicError("this array's gpudata has been freed")

    def _view(self, array: ws.Array) -> Any:
        view = GPUArray.__new__(GPUArray)._adopt(array, self._settings)
        view.base = self
        return view

    def _new_like_me(self, dtype: DTypeLike | None = None, order: str = "C") -> GPUArray:
        return GPUArray(
            self.shape, self.dtype if dtype is None else dtype, self.allocator, order=order
        )

    def _result(self, array: ws.Array) -> Any:
        """Libraries override _new_like_me, to have results of their own class."""
        if type(self)._new_like_me is GPUArray._new_like_me or array.shape != self.shape:
            return from_native(array, self._settings)
        result = self._new_like_me(array.dtype)
        GPUArray.set(result, array)
        return result

    @property
    def allocator(self) -> Allocator:
        allocator: Allocator = self._settings or mem_alloc
        return allocator

    @allocator.setter
    def allocator(self, allocator: Allocator) -> None:
        self._adopt(self._native, allocator)

    @property
    def gpudata(self) -> Any:
        if self._gpudata is not None or not self.size:
            return self._gpudata
        if self.base is None:
            self._gpudata = DeviceAllocation(self._native, self)
            return self._gpudata
        return self.base.gpudata if self.ptr == self.base.ptr else self.ptr

    @gpudata.setter
    def gpudata(self, gpudata: Any) -> None:
        with scope(device=self._native.device):
            self._native = self._place(gpudata, self.shape, self.dtype, self.strides)
        self._gpudata = gpudata

    @property
    def shape(self) -> tuple[int, ...]:
        return self._native.shape

    @shape.setter
    def shape(self, shape: Any) -> None:
        self._native = self._native.reshape(shape, copy=False)

    @property
    def ptr(self) -> int:
        return _adapters.address_of(self._native) if self.size else 0

    @property
    def itemsize(self) -> int:
        return self._native.itemsize

    @functools.cached_property
    def mem_size(self) -> int:
        return self.size

    @property
    def _grid(self) -> tuple[int, int]:
        """With `_block`, what libraries launch the kernels of `elementwise` with."""
        return splay(self.size)[0]

    @property
    def _block(self) -> tuple[int, int, int]:
        return splay(self.size)[1]

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        """Absent on the cpu, where another library would take the address for a GPU's."""
        if self._native.device.kind != "cuda":
            raise AttributeError("an array on the cpu has no __cuda_array_interface__")
        return {
            "shape": self.shape,
            "strides": self.strides,
            "typestr": self.dtype.str,
            "data": (self.ptr, False),
            "stream": None,
            "version": 3,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return to_gpu, (self.get(),)

    def __repr__(self) -> str:
        return repr(self.get())

    def __float__(self) -> float:
        return float(self.get())

    def __complex__(self) -> complex:
        return complex(self.get())

    def __int__(self) -> int:
        return int(self.get())

    def _scope(self, stream: Stream | None) -> scope:
        return scope(stream, self._native.device, translate)

    def _on(self, stream: Stream | None) -> Self:
        """The same array, with its work going to a stream."""
        if stream is None:
            return self
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin._adopt(self._native, self._settings)._stream = scope(stream).stream
        return twin

    def _matched(self, other: Any) -> Any:
        """Another array of this one's dtype and size, in this one's shape."""
        if other.size != self.size:
            raise ValueError(f"the arrays must have one size, not {other.size} and {self.size}")
        if other.dtype != self.dtype:
            raise ValueError(f"the arrays must have one dtype, not {other.dtype} and {self.dtype}")
        return (
            other
            if other.shape == self.shape
            else other.reshape(self.shape, order=order_of(self._native))
        )

    def set(self, ary: Any, async_: bool = False, stream: Stream | None = None) -> None:
        source = native(ary)
        with self._scope(stream):
            if isinstance(source, ws.Array):
                self._native[...] = self._matched(source).to_device(self._native.device)
            else:
                upload(self._native, self._matched(np.asarray(source)), async_)

    def set_async(self, ary: Any, stream: Stream | None = None) -> None:
        self.set(ary, True, stream)

    def get(
        self,
        ary: NDArray[Any] | None = None,
        pagelocked: bool = False,
        async_: bool = False,
        stream: Stream | None = None,
    ) -> NDArray[Any]:
        with self._scope(stream):
            if ary is None:
                empty: Any = ws.pinned_empty if pagelocked else np.empty
                ary = empty(self.shape, self.dtype, order=order_of(self._native))
            source = self._native
            if ary.dtype != self.dtype:
                raise TypeError(f"the arrays must have one dtype, not {ary.dtype} and {self.dtype}")
            if ary.shape != self.shape:
                source = source.reshape(ary.shape, order=order_of(source))
            download(ary, source, async_)
        return ary

    def get_async(
        self, stream: Stream | None = None, ary: NDArray[Any] | None = None
    ) -> NDArray[Any]:
        return self.get(ary, False, True, stream)

    def copy(self) -> Self:
        return self._map(ws.Array.copy, self)

    def fill(self, value: Any, stream: Stream | None = None) -> Self:
        with self._scope(stream):
            self._native[...] = native(value)
        return self

    def astype(self, dtype: DTypeLike, stream: Stream | None = None) -> Self:
        return self._on(stream)._map(lambda x: x.astype(dtype), self)

    def mul_add(
        self,
        selffac: Any,
        other: GPUArray,
        otherfac: Any,
        add_timer: Any = None,
        stream: Stream | None = None,
        out: Self | None = None,
    ) -> Self:
        dtype = np.result_type(self.dtype, other.dtype)
        factors = [
            native(f) if isinstance(f, GPUArray) else dtype.type(f) for f in (selffac, otherfac)
        ]
        result = self._on(stream)._map(multiply_add, factors[0], self, factors[1], other)
        return result if out is None else out.fill(result, stream)

    def reverse(self, stream: Stream | None = None) -> Self:
        return self._on(stream)._map(lambda x: ws.flip(x).copy(), self)

    def any(self, stream: Stream | None = None, allocator: Allocator | None = None) -> GPUArray:
        return from_native(self._on(stream)._compute(ws.any, self), allocator)

    def all(self, stream: Stream | None = None, allocator: Allocator | None = None) -> GPUArray:
        return from_native(self._on(stream)._compute(ws.all, self), allocator)

    def conj(self, out: GPUArray | None = None) -> GPUArray:
        if out is None:
            return self._map(ws.conj, self) if self.dtype.kind == "c" else self
        self._compute(lambda x, y: ws.conj(x, out=y), self, out)
        return out

    conjugate = conj

    def bind_to_texref(self, texref: TextureReference, allow_offset: bool = False) -> int:
        if not self.flags.forc:
            raise ValueError("only a contiguous array can be bound to a texture reference")
        return texref.set_address(self, self.size * self.itemsize)

    def bind_to_texref_ext(
        self,
        texref: TextureReference,
        channels: int = 1,
        allow_double_hack: bool = False,
        allow_complex_hack: bool = False,
        allow_offset: bool = False,
    ) -> int:
        if self.itemsize > 4:
            texref.set_format(dtype_to_array_format(np.int32), channels * self.itemsize // 4)
        else:
            texref.set_format(dtype_to_array_format(self.dtype), channels)
        if self.itemsize > 4 or self.dtype.kind in "iu":
            texref.set_flags(texref.get_flags() | TRSF_READ_AS_INTEGER)
        return self.bind_to_texref(texref)


def from_native(array: ws.Array, allocator: Allocator | None = None) -> GPUArray:
    """A GPUArray of these values. It shares their memory, unless the allocator has its own."""
    pool = getattr(allocator, "__self__", None)
    if allocator is None or allocator is mem_alloc or type(pool) is DeviceMemoryPool:
        result = GPUArray.__new__(GPUArray)._adopt(array, allocator)
        if type(pool) is DeviceMemoryPool:
            result._gpudata = PooledDeviceAllocation(pool, array, result)
        return result
    result = GPUArray(array.shape, array.dtype, allocator, order=order_of(array))
    result.set(array)
    return result


def to_gpu_async(
    ary: Any, allocator: Allocator | None = mem_alloc, stream: Stream | None = None
) -> GPUArray:
    return _upload(ary, allocator, True, stream)


def to_gpu(ary: Any, allocator: Allocator | None = mem_alloc) -> GPUArray:
    """Upload a NumPy array, in its order of axes. A Warpsmith array is shared, not copied."""
    return _upload(ary, allocator, False, None)


def _upload(
    ary: Any, allocator: Allocator | None, is_async: bool, stream: Stream | None
) -> GPUArray:
    if isinstance(ary, ws.Array):
        return from_native(ary, allocator)
    host = ary if isinstance(ary, GPUArray) else np.asarray(ary)
    strides, step = [0] * host.ndim, host.dtype.itemsize
    for axis in sorted(range(host.ndim), key=lambda axis: abs(host.strides[axis])):
        strides[axis], step = step, step * max(host.shape[axis], 1)
    order = "C" if host.flags.c_contiguous else "F"
    result = GPUArray(
        host.shape, host.dtype, allocator, strides=None if host.flags.forc else strides, order=order
    )
    result.set(host, is_async, stream)
    return result
