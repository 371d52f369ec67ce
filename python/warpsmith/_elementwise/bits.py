"""The bits and bytes of elements."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .. import _core
from .._base.operands import as_array
from .._basics.creation import arange
from .._shape.manipulation import moveaxis
from .._shape.padding import pad

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array

__all__ = ["packbits", "unpackbits"]


def _lines_and_shifts(x: Array, axis: int | None, bitorder: str) -> tuple[Array, Array]:
    if bitorder not in ("big", "little"):
        raise ValueError(f"bitorder must be 'big' or 'little', not {bitorder!r}")
    lines = moveaxis(x.reshape(-1) if axis is None or not x.ndim else x, axis or 0, -1)
    shifts = arange(8, dtype=np.uint8, device=x.device)
    return lines, 7 - shifts if bitorder == "big" else shifts


def _with_length(lines: Array, length: int) -> Array:
    lacking = length - lines.shape[-1]
    return pad(lines, {-1: (0, lacking)}) if lacking > 0 else lines[..., :length]


def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: str = "big") -> Array:
    """A byte for each eight elements along an axis, with a bit set for each that is not zero.

    `bitorder` is "big" for the highest bit first, or "little". By default, `axis` means all
    elements in row-major order.
    """
    x = as_array(a)
    if x.dtype.kind not in "biu":
        raise TypeError(f"packbits needs bools or integers, not {x.dtype}")
    lines, shifts = _lines_and_shifts(x, axis, bitorder)
    count = -(-lines.shape[-1] // 8)
    bits = (_with_length(lines, 8 * count) != 0).reshape(*lines.shape[:-1], count, 8)
    return moveaxis((bits << shifts).sum(-1, np.uint8), -1, axis or 0)


def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Array:
    """The bits of each byte along an axis: `count` in all, or if negative, so many fewer.

    `bitorder` is "big" for the highest bit first, or "little". By default, `axis` means all
    elements in row-major order.
    """
    x = as_array(a)
    if x.dtype != np.uint8:
        raise TypeError(f"unpackbits needs uint8, not {x.dtype}")
    lines, shifts = _lines_and_shifts(x, axis, bitorder)
    length = 8 * lines.shape[-1]
    if count is not None and count < -length:
        raise ValueError(f"cannot leave out {-count} of {length} bits")
    bits = (lines[..., None] >> shifts & 1).reshape(*lines.shape[:-1], length)
    return moveaxis(bits if count is None else _with_length(bits, count), -1, axis or 0)


def byteswap(self: Array, /, inplace: bool = False) -> Array:
    result = self if inplace else self[...].copy()
    if names := self.dtype.names:
        parts = [result[name] for name in names]
    else:
        parts = [result.real, result.imag] if self.dtype.kind == "c" else []
        if not parts:
            each = _core.expand_dims(result, -1).view(np.uint8)
            each[...] = each[..., ::-1]
    for part in parts:
        byteswap(part, True)
    return result
