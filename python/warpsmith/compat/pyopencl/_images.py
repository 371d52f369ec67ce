"""Images and samplers, which are both Warpsmith's textures."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from ._buffers import MemoryObject, host_bytes, host_view
from ._devices import Context, Described
from ._enums import (
    addressing_mode,
    channel_order,
    channel_type,
    filter_mode,
    image_info,
    mem_flags,
    mem_object_type,
    sampler_info,
)
from ._errors import failure, left_out, translate
from .cltypes import vec_type_to_scalar_and_count

__all__ = [
    "Image",
    "ImageFormat",
    "Sampler",
    "create_image",
    "get_supported_image_formats",
    "image_from_array",
]

_ORDERS = {channel_order.R: 1, channel_order.RG: 2, channel_order.RGBA: 4}
# For each channel type: the dtype, and whether kernels see its integers as fractions.
_TYPES: dict[int, tuple[np.dtype[Any], bool]] = {
    getattr(channel_type, f"{name}_INT{8 * size}"): (np.dtype(f"{kind}{size}"), "NORM" in name)
    for name, kind in (("SNORM", "i"), ("UNORM", "u"), ("SIGNED", "i"), ("UNSIGNED", "u"))
    for size in ((1, 2) if "NORM" in name else (1, 2, 4))
}
_TYPES[channel_type.HALF_FLOAT] = np.dtype("f2"), False
_TYPES[channel_type.FLOAT] = np.dtype("f4"), False
_ADDRESS_MODES: dict[int, Any] = {
    addressing_mode.NONE: "clamp",
    addressing_mode.CLAMP_TO_EDGE: "clamp",
    addressing_mode.CLAMP: "border",
    addressing_mode.REPEAT: "wrap",
    addressing_mode.MIRRORED_REPEAT: "mirror",
}


@dataclasses.dataclass(unsafe_hash=True, repr=False)
class ImageFormat:
    channel_order: int
    channel_data_type: int

    def _check(self) -> None:
        if self.channel_order not in _ORDERS or self.channel_data_type not in _TYPES:
            reason = f"Warpsmith has R, RG and RGBA images of whole channels, not {self}"
            raise failure("clCreateImage", "IMAGE_FORMAT_NOT_SUPPORTED", reason)

    @property
    def channel_count(self) -> int:
        self._check()
        return _ORDERS[self.channel_order]

    @property
    def dtype_size(self) -> int:
        self._check()
        return int(_TYPES[self.channel_data_type][0].itemsize)

    @property
    def itemsize(self) -> int:
        return self.channel_count * self.dtype_size

    def __repr__(self) -> str:
        order = channel_order.to_string(self.channel_order, "%#x")
        return f"ImageFormat({order}, {channel_type.to_string(self.channel_data_type, '%#x')})"


def get_supported_image_formats(context: Context, flags: int, image_type: int) -> list[ImageFormat]:
    if not context.devices[0].image_support:
        return []
    return [ImageFormat(order, kind) for order in _ORDERS for kind in _TYPES]


class Image(MemoryObject):
    def __init__(
        self,
        context: Context,
        flags: int,
        format: ImageFormat,
        shape: Sequence[int] | None = None,
        pitches: Sequence[int] | None = None,
        hostbuf: Any = None,
        is_array: bool = False,
        buffer: Any = None,
    ) -> None:
        if is_array or buffer is not None:
            left_out("Image", "image arrays, or images over a buffer")()
        self._check_host("clCreateImage", flags, hostbuf)
        if shape is None and hostbuf is None:
            raise failure("Image", "INVALID_VALUE", "it needs a shape or a hostbuf")
        self.context, self.flags, self.format = context, flags, format
        self.shape: tuple[int, ...] = tuple(hostbuf.shape if shape is None else shape)
        if not 1 <= len(self.shape) <= 3:
            raise failure("Image", "INVALID_VALUE", f"it has 1 to 3 extents, not {self.shape}")
        self.width, self.height, self.depth = (*self.shape, 0, 0)[:3]
        self.element_size, self.type = (
            format.itemsize,
            getattr(mem_object_type, f"IMAGE{len(self.shape)}D"),
        )
        self.row_pitch = self.width * self.element_size
        self.slice_pitch = self.row_pitch * self.height * bool(self.depth)
        self.size = self.row_pitch * max(self.height, 1) * max(self.depth, 1)
        self._dtype, is_scaled = _TYPES[format.channel_data_type]
        if flags & mem_flags.USE_HOST_PTR:
            self.hostbuf = hostbuf
        try:
            with context.devices[0]._stream:
                texels = self._allocate()
                if hostbuf is not None:
                    texels.set(self._host_texels(hostbuf, self.shape, pitches))
                self._texture: ws.Texture | None = ws.Texture(
                    self._squeezed(texels), channels=format.channel_count, scaled=is_scaled
                )
        except TypeError as error:
            raise failure("clCreateImage", "IMAGE_FORMAT_NOT_SUPPORTED", error) from None
        except ValueError as error:
            raise failure("clCreateImage", "INVALID_IMAGE_SIZE", error) from None
        except Exception as error:
            raise translate(error, "clCreateImage") from None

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
        return (*(*region, 1, 1)[2::-1], self.format.channel_count)

    def _allocate(self) -> ws.Array:
        return ws.zeros(self._texel_shape(self.shape), self._dtype)

    def _squeezed(self, texels: ws.Array) -> ws.Array:
        channels = self.format.channel_count
        return texels.reshape(self.shape[::-1] + (channels,) * (channels > 1))

    def _host_texels(
        self, host: Any, region: Sequence[int], pitches: Sequence[int] | None
    ) -> NDArray[Any]:
        shape, (row, plane) = self._texel_shape(region), (*(pitches or ()), 0, 0)[:2]
        row = row or shape[2] * self.element_size
        strides = plane or row * shape[1], row, self.element_size, self._dtype.itemsize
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
        texels = ws.empty(whole, self._dtype) if is_whole else self._read((), self.shape)
        texels[window] = values
        self._argument.set(self._squeezed(texels))

    def _texel_of(self, color: Any) -> NDArray[Any]:
        """A colour is four floats, or four 32-bit integers for an image of integers."""
        is_scaled = _TYPES[self.format.channel_data_type][1]
        kind = "f" if is_scaled else self._dtype.kind
        values = host_bytes(color).view(f"{kind}4")[: self.format.channel_count]
        if self._dtype.kind != "f":
            limits = np.iinfo(self._dtype)
            values = np.rint(values * limits.max) if is_scaled else values
            values = np.clip(values.astype(np.float64), limits.min, limits.max)
        return values.astype(self._dtype)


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
    orders = [order for order, count in _ORDERS.items() if count == num_channels]
    wanted = dtype, bool(norm_int) and dtype.kind != "f"
    kinds = [kind for kind, form in _TYPES.items() if form == wanted]
    if not orders or not kinds or mode not in ("r", "w"):
        raise ValueError(f"there is no image of {num_channels} {dtype} channels with mode {mode!r}")
    flags = mem_flags.COPY_HOST_PTR | (mem_flags.READ_ONLY if mode == "r" else mem_flags.WRITE_ONLY)
    return Image(ctx, flags, ImageFormat(orders[0], kinds[0]), shape[::-1], hostbuf=ary)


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
        try:
            with context.devices[0]._stream:
                self._argument = ws.Texture(
                    np.zeros((1, 1, 4), np.float32),
                    channels=4,
                    filter="linear" if self.filter_mode == filter_mode.LINEAR else "nearest",
                    address=_ADDRESS_MODES[self.addressing_mode],
                    normalized=bool(self.normalized_coords),
                )
        except (KeyError, ValueError) as error:
            raise failure("clCreateSampler", "INVALID_VALUE", error) from None
