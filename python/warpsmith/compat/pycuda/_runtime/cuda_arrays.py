"""CUDA arrays, which here are plain row-major memory, and copies of boxes of bytes."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from .... import _adapters
from ..._array import native
from ..._transfers import download, host_bytes, upload
from .._enums import array_format
from .._errors import LogicError
from .contexts import Context, Stream, scope
from .memory import (
    device_view,
    memcpy_dtod,
    memcpy_dtoh,
    memcpy_htod,
)

__all__ = [
    "Array",
    "ArrayDescriptor",
    "ArrayDescriptor3D",
    "Memcpy2D",
    "Memcpy3D",
    "Memcpy3DPeer",
    "dtype_to_array_format",
    "gpuarray_to_array",
    "make_multichannel_2d_array",
    "matrix_to_array",
    "memcpy_atoa",
    "memcpy_atod",
    "memcpy_atoh",
    "memcpy_dtoa",
    "memcpy_htoa",
    "np_to_array",
    "py_memcpy_atoh",
    "py_memcpy_htoa",
]

DTYPES = dict(zip(array_format.values, map(np.dtype, "BHIbhief"), strict=True))
# Wider numbers are stored as several channels, which pycuda-helpers.hpp puts together.
_SPLIT = {np.dtype("f8"): np.int32, np.dtype("c8"): np.uint32, np.dtype("c16"): np.int32}


def dtype_to_array_format(dtype: DTypeLike) -> Any:
    for code, known in DTYPES.items():
        if known == dtype:
            return array_format(code)
    raise TypeError(f"there is no array format for {np.dtype(dtype)}")


class ArrayDescriptor:
    width = height = num_channels = 0
    format = array_format.FLOAT


class ArrayDescriptor3D(ArrayDescriptor):
    depth = flags = 0


class Array(_adapters.Holder):
    """Its native array has an axis for each extent that is not 0, and last one for the channels."""

    def __init__(self, descriptor: ArrayDescriptor) -> None:
        self._descriptor = ArrayDescriptor3D()
        vars(self._descriptor).update(vars(descriptor))
        self._changes = 0
        own = self._descriptor
        if own.width < 1 or own.num_channels not in (1, 2, 4) or own.format not in DTYPES:
            raise LogicError(
                f"an array needs a width, a format, and 1, 2 or 4 channels: {vars(own)}"
            )
        shape = (*filter(None, (own.depth, own.height)), own.width, own.num_channels)
        with scope():
            self._native = ws.empty(shape, DTYPES[own.format])

    def _missing(self) -> ws.Array:
        raise LogicError("this array has been freed")

    def free(self) -> None:
        del self._native

    @property
    def handle(self) -> int:
        return id(self)

    def get_descriptor(self) -> ArrayDescriptor3D:
        return copy.copy(self._descriptor)

    get_descriptor_3d = get_descriptor

    def _bytes_at(self, offset: int, is_written: bool = False) -> ws.Array:
        self._changes += is_written
        with scope():
            return _adapters.overlay(self._native, offset, 0, np.uint8)


def _array_of(texels: Any) -> Array:
    """From a host or device array whose last axes are x and the channel."""
    if not 2 <= texels.ndim <= 4:
        raise ValueError(f"a CUDA array has 1 to 3 axes, not {texels.ndim - 1}")
    with scope():
        packed = ws.ascontiguousarray(ws.asarray(texels))
        packed = packed.view(_SPLIT.get(packed.dtype, packed.dtype))
    descriptor = ArrayDescriptor3D()
    descriptor.depth, descriptor.height, descriptor.width, descriptor.num_channels = (
        0,
        0,
        *packed.shape,
    )[-4:]
    descriptor.format = dtype_to_array_format(packed.dtype)
    array = Array(descriptor)
    memcpy_dtod(array, packed, packed.nbytes)
    return array


def _x_last(array: Any, order: str) -> Any:
    if order not in ("C", "F"):
        raise LogicError(f"order must be 'C' or 'F', not {order!r}")
    return array.T if order == "F" else array


def np_to_array(nparray: NDArray[Any], order: str, allowSurfaceBind: bool = False) -> Array:
    return _array_of(_x_last(nparray, order)[..., None])


def gpuarray_to_array(gpuarray: Any, order: str, allowSurfaceBind: bool = False) -> Array:
    return np_to_array(native(gpuarray), order)


def matrix_to_array(matrix: NDArray[Any], order: str, allow_double_hack: bool = False) -> Array:
    return np_to_array(matrix, order)


def make_multichannel_2d_array(ndarray: NDArray[Any], order: str) -> Array:
    return _array_of(_x_last(ndarray, order))


def memcpy_dtoa(ary: Array, index: int, src: Any, len: int) -> None:
    memcpy_dtod(ary._bytes_at(index, True), src, len)


def memcpy_atod(dest: Any, ary: Array, index: int, len: int) -> None:
    memcpy_dtod(dest, ary._bytes_at(index), len)


def memcpy_htoa(ary: Array, index: int, src: Any) -> None:
    memcpy_htod(ary._bytes_at(index, True), src)


def memcpy_atoh(dest: Any, ary: Array, index: int) -> None:
    memcpy_dtoh(dest, ary._bytes_at(index))


def memcpy_atoa(dest: Array, dest_index: int, src: Array, src_index: int, len: int) -> None:
    memcpy_dtod(dest._bytes_at(dest_index, True), src._bytes_at(src_index), len)


py_memcpy_htoa, py_memcpy_atoh = memcpy_htoa, memcpy_atoh


def _setter(end: str, convert: Callable[[Any], Any] = lambda value: value) -> Any:
    def set_end(self: "Memcpy2D", value: Any) -> None:
        setattr(self, end, convert(value))

    return set_end


class Memcpy2D:
    src_x_in_bytes = src_y = src_z = src_lod = src_pitch = src_height = 0
    dst_x_in_bytes = dst_y = dst_z = dst_lod = dst_pitch = dst_height = 0
    width_in_bytes = height = 0
    depth = 1
    _src = _dst = None

    set_src_host = set_src_unified = _setter("_src", host_bytes)
    set_dst_host = set_dst_unified = _setter("_dst", host_bytes)
    set_src_device = set_src_array = _setter("_src")
    set_dst_device = set_dst_array = _setter("_dst")

    src_device = property(lambda self: int(self._src), set_src_device)
    dst_device = property(lambda self: int(self._dst), set_dst_device)
    src_memory_type = dst_memory_type = 0  # what each end is follows from how it was set

    def _box(self, end: str) -> Any:
        names = ("x_in_bytes", "y", "z", "pitch", "height")
        x, y, z, pitch, rows = (getattr(self, f"{end}_{name}") for name in names)
        memory, shape = getattr(self, f"_{end}"), (self.depth, self.height, self.width_in_bytes)
        if memory is None:
            raise LogicError(f"the copy has no {end}; call one of the set_{end}_ methods")
        if isinstance(memory, Array):
            memory._changes += end == "dst"
            pitch = memory._native.strides[-2] * memory._descriptor.width
            rows = memory._descriptor.height or 1
        pitch, rows = pitch or self.width_in_bytes, rows or self.height
        if (self.height > 1 and x + shape[2] > pitch) or (self.depth > 1 and y + shape[1] > rows):
            raise LogicError(f"the copy is wider than {end}_pitch, or higher than {end}_height")
        offset, strides = (z * rows + y) * pitch + x, (rows * pitch, pitch, 1)
        if isinstance(memory, np.ndarray):
            return np.ndarray(shape, np.uint8, memory, offset, strides)
        return device_view(memory, shape, np.uint8, strides, offset)

    def __call__(self, aligned: bool | Stream = True, stream: Stream | None = None) -> None:
        stream = aligned if isinstance(aligned, Stream) else stream
        with scope(stream):
            source, target = self._box("src"), self._box("dst")
            if isinstance(source, np.ndarray) and isinstance(target, ws.Array):
                upload(target, source, stream is not None)
            elif isinstance(target, np.ndarray) and isinstance(source, ws.Array):
                download(target, source, stream is not None)
            elif isinstance(target, ws.Array):
                target[...] = source.to_device(target.device)
            else:
                Context.synchronize()
                target[...] = source


class Memcpy3D(Memcpy2D):
    pass


class Memcpy3DPeer(Memcpy3D):
    set_src_context, set_dst_context = _setter("_src_context"), _setter("_dst_context")

    def _box(self, end: str) -> Any:
        with scope(device=getattr(self, f"_{end}_context", Context._current())._device):
            return super()._box(end)
