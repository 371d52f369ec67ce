"""Texture and surface references. Each is a variable of include/warpsmith-references.hpp, which is
brought up to date before a launch."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .... import _adapters
from .._enums import TRSF_NORMALIZED_COORDINATES, address_mode, array_format, filter_mode
from .._errors import LogicError
from .contexts import scope
from .cuda_arrays import DTYPES, Array, ArrayDescriptor, matrix_to_array
from .memory import device_view

__all__ = ["SurfaceReference", "TextureReference", "bind_array_to_texref", "matrix_to_texref"]


@functools.cache
def _store_handle(device: ws.Device) -> ws.Kernel:
    source = "__global__ void store(unsigned long long *to, cudaTextureObject_t t) { *to = t; }"
    return ws.Module(source, device=device)["store"]


class Reference:
    def __init__(self, variable: ws.Array | None = None) -> None:
        self._variable, self._array = variable, None

    _array: Array | None
    _stored: list[int] | None = None

    def get_array(self) -> Array:
        if self._array is None:
            raise LogicError("the reference is not bound to an array")
        return self._array

    def _store(self, *words: int) -> None:
        """Set the variable's last members."""
        if self._variable is not None and self._stored != list(words):
            self._variable[-len(words) :].set(np.array(words, np.uint64))
            self._stored = list(words)

    def _refresh(self) -> None:
        raise NotImplementedError


class SurfaceReference(Reference):
    def set_array(self, array: Array, flags: int = 0) -> None:
        self._array = array

    def _refresh(self) -> None:
        if self._array is None:
            return
        texels, own = self._array._native, self._array._descriptor
        row = own.width * texels.strides[-2]
        self._store(_adapters.address_of(texels), row, own.height or 1, own.depth or 1)
        self._array._changes += 1  # by the launch to come


class TextureReference(Reference):
    def __init__(self, variable: ws.Array | None = None, is_scaled: bool = False) -> None:
        super().__init__(variable)
        self._is_scaled, self._flags = is_scaled, 0
        self._modes = [address_mode.WRAP] * 3
        self._filter, self._format = filter_mode.POINT, (array_format.FLOAT, 1)
        self._memory: ws.Array | None = None  # flat bytes, or rows of texels
        self._pointer: Any = None
        self._texture: ws.Texture | None = None
        self._kind: object = None
        self._content: object = None

    def set_array(self, array: Array) -> None:
        self._array, self._memory = array, None
        self._format = array._descriptor.format, array._descriptor.num_channels

    def set_address(self, devptr: Any, bytes: int, allow_offset: bool = False) -> int:
        with scope():
            self._array, self._memory, self._pointer = None, device_view(devptr, bytes), devptr
        return 0

    def set_address_2d(self, devptr: Any, descr: ArrayDescriptor, pitch: int) -> None:
        size = DTYPES[descr.format].itemsize
        shape = descr.height, descr.width, descr.num_channels
        with scope():
            rows = device_view(devptr, shape, DTYPES[descr.format], (pitch, shape[2] * size, size))
        self._array, self._memory, self._pointer = None, rows, devptr
        self._format = descr.format, descr.num_channels

    def set_format(self, format: int, num_components: int) -> None:
        self._format = array_format(format), num_components

    def set_address_mode(self, dim: int, am: int) -> None:
        self._modes[dim] = address_mode(am)

    def set_filter_mode(self, fm: int) -> None:
        self._filter = filter_mode(fm)

    def set_flags(self, flags: int) -> None:
        self._flags = flags

    def get_address(self) -> int:
        if self._memory is None:
            raise LogicError("the reference is not bound to linear memory")
        return _adapters.address_of(self._memory)

    def get_format(self) -> tuple[Any, int]:
        return self._format

    def get_address_mode(self, dim: int) -> Any:
        return self._modes[dim]

    def get_filter_mode(self) -> Any:
        return self._filter

    def get_flags(self) -> int:
        return self._flags

    def _sample(self, texels: ws.Array, content: object) -> None:
        """Have the texture object hold the texels. `content` changes whenever they may have."""
        normalized = bool(self._flags & TRSF_NORMALIZED_COORDINATES)
        # Wrapping and mirroring need normalized coordinates, and otherwise clamp.
        modes = [
            str(m).lower() if normalized or m == address_mode.BORDER else "clamp"
            for m in self._modes
        ]
        options: dict[str, Any] = {
            "channels": texels.shape[-1],
            "filter": "linear" if self._filter == filter_mode.LINEAR else "nearest",
            "address": modes[: texels.ndim - 1],
            "normalized": normalized,
            "scaled": self._is_scaled,
        }
        texels = texels[..., 0] if texels.shape[-1] == 1 else texels
        kind = options, texels.shape, texels.dtype
        if self._texture is None or kind != self._kind:
            texels.device.synchronize()  # no launch names the old one, so nothing else waits for it
            self._texture, self._kind = ws.Texture(texels, **options), kind
            _store_handle(texels.device)(self._variable, self._texture, grid=1, block=1)
        elif content != self._content:
            self._texture.set(texels)
        self._content = content
        self._store(0, 0, texels.shape[0] if normalized else 1)

    def _refresh(self) -> None:
        if self._array is not None:
            self._sample(self._array._native, (self._array, self._array._changes))
        elif self._memory is None:
            return
        elif self._memory.ndim > 1:
            self._sample(self._memory, object())
        elif self._is_scaled:
            code, channels = self._format
            self._sample(self._memory.view(DTYPES[code]).reshape(-1, channels), object())
        else:
            self._store(_adapters.address_of(self._memory), self._memory.size, 1)


def bind_array_to_texref(ary: Array, texref: TextureReference) -> None:
    texref.set_array(ary)
    for axis in range(3):
        texref.set_address_mode(axis, address_mode.CLAMP)
    texref.set_filter_mode(filter_mode.POINT)


def matrix_to_texref(matrix: NDArray[Any], texref: TextureReference, order: str) -> None:
    bind_array_to_texref(matrix_to_array(matrix, order), texref)
