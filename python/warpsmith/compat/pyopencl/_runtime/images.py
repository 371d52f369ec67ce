"""Images and samplers, which are both Warpsmith's textures."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .... import _adapters
from ..._transfers import host_bytes
from .._enums import (
    addressing_mode,
    filter_mode,
    image_info,
    mem_flags,
    mem_object_type,
    sampler_info,
)
from .._errors import failure, translate
from ..cltypes import vec_type_to_scalar_and_count
from .buffers import Buffer, MemoryObject, host_view
from .devices import Context, Described
from .formats import DTYPE_TO_CHANNEL_TYPE, DTYPE_TO_CHANNEL_TYPE_NORM, PLAIN_ORDERS, ImageFormat
from .visits import Visit

__all__ = [
    "Image",
    "ImageDescriptor",
    "Sampler",
    "create_image",
    "image_from_array",
]

_ADDRESS_MODES: dict[int, Any] = {
    addressing_mode.NONE: "clamp",
    addressing_mode.CLAMP_TO_EDGE: "clamp",
    addressing_mode.CLAMP: "border",
    addressing_mode.REPEAT: "wrap",
    addressing_mode.MIRRORED_REPEAT: "mirror",
}


class ImageDescriptor:
    image_type = array_size = num_mip_levels = num_samples = 0
    shape: Sequence[int] = ()
    pitches: Sequence[int] | None = None
    buffer: Buffer | None = None


class Image(MemoryObject):
    """One over a buffer is a copy of it, which each command brings up to date and writes back."""

    num_mip_levels = num_samples = 0
    width = height = depth = array_size = element_size = row_pitch = slice_pitch = 0

    def __init__(
        self,
        context: Context,
        flags: int,
        format: ImageFormat,
        shape: Sequence[int] | None = None,
        pitches: Sequence[int] | None = None,
        hostbuf: Any = None,
        is_array: bool = False,
        buffer: Buffer | None = None,
        *,
        desc: ImageDescriptor | None = None,
    ) -> None:
        if desc is not None:
            kind = mem_object_type.to_string(desc.image_type)
            is_array, pitches, buffer = kind.endswith("ARRAY"), desc.pitches, desc.buffer
            shape = (*desc.shape[: int(kind[len("IMAGE")])], *[desc.array_size] * is_array)
        self._check_host("clCreateImage", flags, hostbuf)
        if shape is None and hostbuf is None:
            raise failure("Image", "INVALID_VALUE", "it needs a shape or a hostbuf")
        self.context, self.flags, self.format, self.buffer = context, flags, format, buffer
        self.shape: tuple[int, ...] = tuple(hostbuf.shape if shape is None else shape)
        self._dtype, self._pitches = format._dtype, pitches
        self._describe(is_array)
        if flags & mem_flags.USE_HOST_PTR:
            self.hostbuf = hostbuf
        if buffer is not None:
            self.associated_memobject = buffer
            self._texels_in(buffer._shared())
            context._take_care()
        try:
            with context.devices[0]._stream:
                texels = self._allocate()
                if hostbuf is not None:
                    texels.set(self._host_texels(hostbuf, self.shape, pitches))
                self._texture: ws.Texture | None = self._create(texels)
        except TypeError as error:
            raise failure("clCreateImage", "IMAGE_FORMAT_NOT_SUPPORTED", error) from None
        except ValueError as error:
            raise failure("clCreateImage", "INVALID_IMAGE_SIZE", error) from None
        except Exception as error:
            raise translate(error, "clCreateImage") from None

    def _describe(self, is_array: bool) -> None:
        ndim = len(self.shape) - bool(is_array)
        if ndim < 1 or len(self.shape) > 3:
            raise failure("Image", "INVALID_VALUE", f"no image has the extents {self.shape}")
        if self.format._words == 3:
            reason = "Warpsmith has no texels of three whole channels; add a fourth"
            raise failure("clCreateImage", "IMAGE_FORMAT_NOT_SUPPORTED", reason)
        kind = "_ARRAY" if is_array else "_BUFFER" if self.buffer and ndim == 1 else ""
        self.type = getattr(mem_object_type, f"IMAGE{ndim}D{kind}")
        self._kind = self.type if kind else 0
        self.width, self.height, self.depth = (*self.shape[:ndim], 0, 0)[:3]
        self.array_size = self.shape[-1] if is_array else 0
        self.element_size = self.format.itemsize
        self.row_pitch = self.width * self.element_size
        self.slice_pitch = self.row_pitch * max(self.height, 1) * bool(self.depth or is_array)
        self.size = int(np.prod(self.shape)) * self.element_size

    def _create(self, texels: ws.Array) -> ws.Texture:
        form = self.format
        codes = (0, 0) if form._is_plain else (form.channel_order, form.channel_data_type)
        return _adapters.create_image(
            self._squeezed(texels), form._words, form._is_scaled, self._kind, *codes
        )

    def _texels_in(self, memory: ws.Array) -> ws.Array:
        shape = self._texel_shape(self.shape)
        strides = self._strides(shape, self._pitches)
        if (shape[0] - 1) * strides[0] + (shape[1] - 1) * strides[1] + self.row_pitch > memory.size:
            reason = f"{self.shape} texels do not fit a buffer of {memory.size} bytes"
            raise failure("clCreateImage", "INVALID_IMAGE_SIZE", reason)
        return _adapters.overlay(memory, 0, shape, self._dtype, strides)

    def _visit(self, visit: Visit) -> Image:
        if self.buffer is None and self._argument.device is visit.device:
            return self
        if self in visit.stand_ins:
            twin: Image = visit.stand_ins[self]
            return twin
        twin = visit.stand_ins[self] = copy.copy(self)
        if self._argument.device is not visit.device:
            with visit.device:
                twin._texture = self._create(self._allocate())
        home, away, whole = copy.copy(self), twin._argument, self._texel_shape(self.shape)
        texels = None if self.buffer is None else self._texels_in(self.buffer._native)

        def fetch() -> None:
            source = home._read((), self.shape) if texels is None else texels
            away.set(self._squeezed(source.to_device(visit.device)))

        def write_back() -> None:
            written = away.to_array().reshape(whole)
            if texels is None:
                home._write((), self.shape, written.to_device(home._argument.device))
            else:
                texels.set(written.to_device(texels.device))

        visit.before.append(fetch)
        if visit.may_move:
            self._texture = away
        if texels is not None or not visit.may_move:
            visit.after.append(write_back)
        return twin

    @property
    def _argument(self) -> ws.Texture:
        if self._texture is None:
            raise failure("MemoryObject", "INVALID_MEM_OBJECT", "the image has been released")
        return self._texture

    def release(self) -> None:
        self._texture = None

    def get_image_info(self, param: int) -> Any:
        return self._look_up(image_info, param)

    # Texels are arrays with the axes z, y, x and channel.

    def _texel_shape(self, region: Sequence[int]) -> tuple[int, ...]:
        return (*(*region, 1, 1)[2::-1], self.format._words)

    def _allocate(self) -> ws.Array:
        return ws.zeros(self._texel_shape(self.shape), self._dtype)

    def _squeezed(self, texels: ws.Array) -> ws.Array:
        channels = self.format._words
        return texels.reshape(self.shape[::-1] + (channels,) * (channels > 1))

    def _strides(self, shape: Sequence[int], pitches: Sequence[int] | None) -> tuple[int, ...]:
        row, plane = (*(pitches or ()), 0, 0)[:2]
        if self.type == mem_object_type.IMAGE1D_ARRAY:  # whose images are its rows here
            row, plane = plane or row, 0
        row = row or shape[2] * self.element_size
        return plane or row * shape[1], row, self.element_size, self._dtype.itemsize

    def _host_texels(
        self, host: Any, region: Sequence[int], pitches: Sequence[int] | None
    ) -> NDArray[Any]:
        shape = self._texel_shape(region)
        strides = self._strides(shape, pitches)
        try:
            return host_view(host_bytes(host), shape, self._dtype, strides=strides)
        except (TypeError, ValueError) as error:
            reason = f"the host memory does not hold the region {tuple(region)}: {error}"
            raise failure("Image", "INVALID_VALUE", reason) from None

    def _window(self, origin: Sequence[int], region: Sequence[int]) -> tuple[slice, ...]:
        starts, counts = (*origin, 0, 0, 0)[2::-1], self._texel_shape(region)
        limits = self._texel_shape(self.shape)
        if any(
            s < 0 or n < 1 or s + n > most
            for s, n, most in zip(starts, counts, limits, strict=False)
        ):
            reason = f"the region {tuple(region)} at {tuple(origin)} does not fit {self.shape}"
            raise failure("enqueue_copy", "INVALID_VALUE", reason)
        return tuple(slice(s, s + n) for s, n in zip(starts, counts, strict=False))

    def _read(self, origin: Sequence[int], region: Sequence[int]) -> ws.Array:
        texels = self._argument.to_array().reshape(self._texel_shape(self.shape))
        return texels[self._window(origin, region)]

    def _write(self, origin: Sequence[int], region: Sequence[int], values: Any) -> None:
        window, whole = self._window(origin, region), self._texel_shape(self.shape)
        is_whole = self._texel_shape(region) == whole
        device = self._argument.device
        texels = (
            ws.empty(whole, self._dtype, device=device) if is_whole else self._read((), self.shape)
        )
        texels[window] = values
        self._argument.set(self._squeezed(texels))


def create_image(*arguments: Any, **keywords: Any) -> Image:
    return Image(*arguments, **keywords)


def image_from_array(
    ctx: Context,
    ary: NDArray[Any],
    num_channels: int | None = None,
    mode: str = "r",
    norm_int: bool = False,
) -> Image:
    if not ary.flags.c_contiguous:
        raise ValueError("the array must be C-contiguous")
    dtype, shape = ary.dtype, ary.shape
    if num_channels is None:
        dtype, num_channels = vec_type_to_scalar_and_count.get(dtype, (dtype, 1))
    elif num_channels > 1:
        if shape[-1] != num_channels:
            raise RuntimeError(
                f"the last axis of shape {shape} must be the {num_channels} channels"
            )
        shape = shape[:-1]
    is_scaled = norm_int and dtype.kind != "f"
    kind = (DTYPE_TO_CHANNEL_TYPE_NORM if is_scaled else DTYPE_TO_CHANNEL_TYPE).get(dtype)
    if num_channels not in PLAIN_ORDERS or not kind or mode not in ("r", "w"):
        raise ValueError(f"there is no image of {num_channels} {dtype} channels with mode {mode!r}")
    flags = mem_flags.COPY_HOST_PTR | (mem_flags.READ_ONLY if mode == "r" else mem_flags.WRITE_ONLY)
    return Image(
        ctx, flags, ImageFormat(PLAIN_ORDERS[num_channels], kind), shape[::-1], hostbuf=ary
    )


class Sampler(Described):
    """A kernel takes the sampling of a texture of one texel."""

    _info = sampler_info

    def __init__(self, context: Context, *settings: Any) -> None:
        """Takes normalized_coords, addressing_mode and filter_mode, or a list of properties."""
        if len(settings) == 1:
            given = dict(zip(settings[0][::2], settings[0][1::2], strict=False))
            settings = (
                given.get(sampler_info.NORMALIZED_COORDS, True),
                given.get(sampler_info.ADDRESSING_MODE, addressing_mode.CLAMP),
                given.get(sampler_info.FILTER_MODE, filter_mode.NEAREST),
            )
        self.context = context
        self.normalized_coords, self.addressing_mode, self.filter_mode = settings
        with context.devices[0]._stream:
            self._argument = self._create()
        self._by_device = {self._argument.device: self._argument}

    def _create(self) -> ws.Texture:
        try:
            return ws.Texture(
                np.zeros((1, 1, 4), np.float32),
                channels=4,
                filter="linear" if self.filter_mode == filter_mode.LINEAR else "nearest",
                address=_ADDRESS_MODES[self.addressing_mode],
                normalized=bool(self.normalized_coords),
            )
        except (KeyError, ValueError) as error:
            raise failure("clCreateSampler", "INVALID_VALUE", error) from None

    def _visit(self, visit: Visit) -> ws.Texture:
        if visit.device not in self._by_device:
            with visit.device:
                self._by_device[visit.device] = self._create()
        return self._by_device[visit.device]
