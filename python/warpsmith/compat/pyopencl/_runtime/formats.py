"""The formats of images' texels."""

from __future__ import annotations

import dataclasses
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .... import _adapters
from ..._transfers import host_bytes
from .._enums import channel_order, channel_type
from .._errors import failure
from .devices import Context

__all__ = [
    "DTYPE_TO_CHANNEL_TYPE",
    "DTYPE_TO_CHANNEL_TYPE_NORM",
    "ImageFormat",
    "get_supported_image_formats",
]

# Warpsmith's textures have these orders on any device, by their number of channels.
PLAIN_ORDERS = {1: channel_order.R, 2: channel_order.RG, 4: channel_order.RGBA}
# For each order, the part of a colour that each channel holds.
_CHANNELS = {
    **{
        getattr(channel_order, name): name
        for name in ["R", "A", "RG", "RA", "RGB", "RGBA", "BGRA", "ARGB", "ABGR"]
    },
    **{getattr(channel_order, f"s{name}"): name for name in ("RGB", "RGBA", "BGRA")},
    **dict.fromkeys([channel_order.INTENSITY, channel_order.LUMINANCE, channel_order.DEPTH], "R"),
    channel_order.Rx: "R",
    channel_order.RGx: "RG",
    channel_order.RGBx: "RGB",
    channel_order.sRGBx: "RGBA",
}

DTYPE_TO_CHANNEL_TYPE: dict[np.dtype[Any], int] = {
    np.dtype("f2"): channel_type.HALF_FLOAT,
    np.dtype("f4"): channel_type.FLOAT,
    **{np.dtype(f"i{n}"): getattr(channel_type, f"SIGNED_INT{8 * n}") for n in (1, 2, 4)},
    **{np.dtype(f"u{n}"): getattr(channel_type, f"UNSIGNED_INT{8 * n}") for n in (1, 2, 4)},
}
DTYPE_TO_CHANNEL_TYPE_NORM: dict[np.dtype[Any], int] = {
    **{np.dtype(f"i{n}"): getattr(channel_type, f"SNORM_INT{8 * n}") for n in (1, 2)},
    **{np.dtype(f"u{n}"): getattr(channel_type, f"UNORM_INT{8 * n}") for n in (1, 2)},
}
# Types whose channels share a word: the bits of each, the highest first.
_PACKED = {
    channel_type.UNORM_SHORT_565: (5, 6, 5),
    channel_type.UNORM_SHORT_555: (5, 5, 5),
    channel_type.UNORM_INT_101010: (10, 10, 10),
    channel_type.UNORM_INT_101010_2: (10, 10, 10, 2),
}
_DTYPES = {
    **{kind: dtype for dtype, kind in DTYPE_TO_CHANNEL_TYPE.items()},
    **{kind: dtype for dtype, kind in DTYPE_TO_CHANNEL_TYPE_NORM.items()},
    **{kind: np.dtype("u2" if sum(bits) <= 16 else "u4") for kind, bits in _PACKED.items()},
}


@dataclasses.dataclass(unsafe_hash=True, repr=False, slots=True)
class ImageFormat:
    channel_order: int = 0
    channel_data_type: int = 0

    def _check(self) -> None:
        if self.channel_order not in _CHANNELS or self.channel_data_type not in _DTYPES:
            raise failure("clCreateImage", "INVALID_IMAGE_FORMAT_DESCRIPTOR", f"{self} is unknown")

    @property
    def _dtype(self) -> np.dtype[Any]:
        self._check()
        return _DTYPES[self.channel_data_type]

    @property
    def _words(self) -> int:
        """The numbers of `_dtype` in a texel."""
        return 1 if self.channel_data_type in _PACKED else self.channel_count

    @property
    def _is_scaled(self) -> bool:
        return self.channel_data_type in DTYPE_TO_CHANNEL_TYPE_NORM.values()

    @property
    def _is_plain(self) -> bool:
        return self.channel_order in PLAIN_ORDERS.values() and self.channel_data_type not in _PACKED

    @property
    def channel_count(self) -> int:
        self._check()
        return len(_CHANNELS[self.channel_order])

    @property
    def dtype_size(self) -> int:
        return int(self._dtype.itemsize)

    @property
    def itemsize(self) -> int:
        return self._words * self.dtype_size

    def _texel_of(self, color: Any) -> NDArray[Any]:
        """A colour is four floats, or four 32-bit integers for an image of integers."""
        dtype, bits = self._dtype, _PACKED.get(self.channel_data_type)
        given = host_bytes(color).view("f4" if bits or self._is_scaled else f"{dtype.kind}4")
        values = given.astype(np.float64)
        if channel_order.to_string(self.channel_order).startswith("s"):
            light = np.clip(values[:3], 0, 1)
            values[:3] = np.where(
                light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055
            )
        values = values[["RGBA".index(part) for part in _CHANNELS[self.channel_order]]]
        if bits:
            word = 0
            for value, count in zip(np.clip(values, 0, 1), bits, strict=True):
                word = word << count | round(value * (2**count - 1))
            return np.array([word], dtype)
        if dtype.kind != "f":
            limits = np.iinfo(dtype)
            values = np.rint(values * limits.max) if self._is_scaled else values
            values = np.clip(values, limits.min, limits.max)
        return values.astype(dtype)

    def __repr__(self) -> str:
        order = channel_order.to_string(self.channel_order, "%#x")
        return f"ImageFormat({order}, {channel_type.to_string(self.channel_data_type, '%#x')})"


def get_supported_image_formats(context: Context, flags: int, image_type: int) -> list[ImageFormat]:
    """The driver's, less those of three whole channels. R and RG go wherever RGBA does."""
    if not context.devices[0].image_support:
        return []
    told = struct.iter_unpack("II", _adapters.image_formats(context.int_ptr, flags, image_type))
    found = [
        ImageFormat(order, kind) for order, kind in told if order in _CHANNELS and kind in _DTYPES
    ]
    widest = [form for form in found if form._is_plain and form._words == 4]
    found += [
        ImageFormat(PLAIN_ORDERS[n], form.channel_data_type) for n in (1, 2) for form in widest
    ]
    return [form for form in dict.fromkeys(found) if form._words != 3]
