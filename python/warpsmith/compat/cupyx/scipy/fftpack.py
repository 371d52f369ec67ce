"""SciPy's older interface to the transforms."""

from collections.abc import Callable as _Callable
from typing import Any as _Any

import warpsmith as _ws

from . import fft as _fft
from .fft import get_fft_plan as get_fft_plan

_Transform = _Callable[..., _ws.Array]


def _of_one_axis(function: _Transform) -> _Transform:
    def transform(
        x: _Any, n: int | None = None, axis: int = -1, overwrite_x: bool = False, plan: _Any = None
    ) -> _ws.Array:
        return function(x, n, axis, plan=plan)

    return transform


def _of_axes(function: _Transform, default: _Any = None) -> _Transform:
    def transform(
        x: _Any,
        shape: _Any = None,
        axes: _Any = default,
        overwrite_x: bool = False,
        plan: _Any = None,
    ) -> _ws.Array:
        return function(x, shape, axes, plan=plan)

    return transform


fft, ifft = _of_one_axis(_fft.fft), _of_one_axis(_fft.ifft)
fft2, ifft2 = _of_axes(_fft.fftn, (-2, -1)), _of_axes(_fft.ifftn, (-2, -1))
fftn, ifftn = _of_axes(_fft.fftn), _of_axes(_fft.ifftn)


def rfft(
    x: _Any, n: int | None = None, axis: int = -1, overwrite_x: bool = False, plan: _Any = None
) -> _ws.Array:
    """The spectrum as n real numbers: the sum, then the real and imaginary parts in turn."""
    signal = _ws.moveaxis(x, axis, -1)
    length, spectrum = n or signal.shape[-1], _fft.rfft(signal, n, plan=plan)
    parts = _ws.ascontiguousarray(spectrum).view(spectrum.real.dtype)
    return _ws.moveaxis(_ws.concat([parts[..., :1], parts[..., 2 : length + 1]], axis=-1), -1, axis)


def irfft(x: _Any, n: int | None = None, axis: int = -1, overwrite_x: bool = False) -> _ws.Array:
    """The inverse of rfft."""
    packed = _ws.moveaxis(x, axis, -1)[..., :n]
    length = packed.shape[-1] if n is None else n
    room = [(0, 0)] * (packed.ndim - 1) + [(1, 1 - packed.shape[-1] % 2)]
    parts = _ws.pad(packed, room)
    parts[..., 0] = packed[..., 0]  # the imaginary part of the sum is ignored
    return _ws.moveaxis(_fft.irfft(parts[..., ::2] + 1j * parts[..., 1::2], length), -1, axis)
