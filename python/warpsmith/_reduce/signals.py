"""Convolution of vectors, and windows."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from .. import _core
from .._base.checks import widest_float
from .._base.operands import as_arrays
from .._basics.creation import arange, ones

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array, DeviceLike

__all__ = ["bartlett", "blackman", "convolve", "correlate", "hamming", "hanning", "kaiser"]


def _vectors(a: ArrayLike, v: ArrayLike) -> list[Array]:
    vectors = [x if x.ndim else x.reshape(1) for x in as_arrays(a, v)]
    if any(x.ndim > 1 for x in vectors):
        raise ValueError(f"expected two vectors, not shapes {[x.shape for x in vectors]}")
    return vectors


def _slide(signal: Array, taps: Array, mode: str, is_mirrored: bool = False) -> Array:
    """There are no more taps than the signal has elements."""
    spare = len(taps) - 1
    middle = spare // 2 if is_mirrored else len(taps) // 2
    leads = {"full": (spare, spare), "same": (middle, 0), "valid": (0, -spare)}
    if mode not in leads:
        raise ValueError(f"mode must be 'full', 'same' or 'valid', not {mode!r}")
    lead, excess = leads[mode]
    return _core.correlate(signal, taps, lead, len(signal) + excess)


def convolve(a: ArrayLike, v: ArrayLike, mode: str = "full") -> Array:
    """The convolution of the vectors `a` and `v`.

    `mode` is "full" for every shift at which they overlap, "same" for the middle of that with the
    longer one's length, or "valid" for the shifts at which they overlap wholly. The terms are
    summed directly, so the work is the product of the lengths.
    """
    signal, taps = sorted(_vectors(a, v), key=len, reverse=True)
    return _slide(signal, taps[::-1], mode)


def correlate(a: ArrayLike, v: ArrayLike, mode: str = "valid") -> Array:
    """The sums of a[n + k] * conj(v[n]) for each shift k, with the modes of convolve.

    `mode` is "valid", "same" or "full".
    """
    a, v = _vectors(a, v)
    if len(a) >= len(v):
        return _slide(a, v.conj(), mode)
    return _slide(v[::-1].conj(), a[::-1], mode, True)


def _places(count: int, device: DeviceLike) -> Array:
    """From -1 to 1. A single point is in the middle."""
    real = widest_float(_core.Device(device))
    return arange(1 - count, count, 2, real, device=device) / max(count - 1, 1)


def bartlett(M: int, *, device: DeviceLike = None) -> Array:
    """The triangular window of M points, with zeros at its ends.

    It is made on `device`, by default the current one.
    """
    return 1 - abs(_places(M, device))


def blackman(M: int, *, device: DeviceLike = None) -> Array:
    """The Blackman window of M points.

    It is made on `device`, by default the current one.
    """
    angles = math.pi * _places(M, device)
    if M == 1:  # the three weights do not add up to 1 exactly
        return ones(1, angles.dtype, device=device)
    return 0.42 + 0.5 * _core.cos(angles) + 0.08 * _core.cos(2 * angles)


def hamming(M: int, *, device: DeviceLike = None) -> Array:
    """The Hamming window of M points.

    It is made on `device`, by default the current one.
    """
    return 0.54 + 0.46 * _core.cos(math.pi * _places(M, device))


def hanning(M: int, *, device: DeviceLike = None) -> Array:
    """The Hann window of M points.

    It is made on `device`, by default the current one.
    """
    return 0.5 + 0.5 * _core.cos(math.pi * _places(M, device))


def kaiser(M: int, beta: float, *, device: DeviceLike = None) -> Array:
    """The Kaiser window of M points, which narrows as beta grows.

    It is made on `device`, by default the current one.
    """
    places = _places(M, device)
    peak = _core.i0(_core.full(places.dtype, places.device, None, (), beta))
    return _core.i0(beta * _core.sqrt(1 - places * places)) / peak
