"""Convolution of two arrays, as a direct sum or through Fourier transforms."""

import functools
import math
import timeit
from typing import Any

import numpy as np

import warpsmith as ws

from ... import _scipy
from ..._base.checks import axis_indices
from .. import fft
from .._arguments import inexact, on_device
from ..ndimage._window import Filter, Window

__all__ = [
    "choose_conv_method",
    "convolve",
    "convolve2d",
    "correlate",
    "correlate2d",
    "fftconvolve",
]

# Up to this many products for each result, the sum is direct.
DIRECT_TAPS = 256


def _pair(in1: Any, in2: Any, mode: str) -> tuple[ws.Array, ws.Array]:
    a = on_device(in1, in2)
    b = on_device(in2, a)
    if a.ndim != b.ndim:
        raise ValueError(f"the shapes {a.shape} and {b.shape} have different numbers of axes")
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"mode must be 'full', 'same' or 'valid', not {mode!r}")
    return a, b


def _part(a: ws.Array, b: ws.Array, mode: str, axes: Any) -> tuple[list[int], list[int]]:
    """Where the result starts in the full convolution along each of the axes, and its length."""
    sides = [(a.shape[axis], b.shape[axis]) for axis in axes]
    if mode == "full":
        return [0] * len(sides), [n + m - 1 for n, m in sides]
    if mode == "same":
        return [(m - 1) // 2 for _, m in sides], [n for n, _ in sides]
    if any(n < m for n, m in sides) and any(n > m for n, m in sides):
        raise ValueError(
            f"in the mode 'valid', one of the shapes {a.shape} and {b.shape} must hold the other"
        )
    return [min(n, m) - 1 for n, m in sides], [abs(n - m) + 1 for n, m in sides]


def direct_sum(
    a: ws.Array,
    b: ws.Array,
    starts: list[int],
    shape: list[int],
    boundary: str = "constant",
    fill: Any = 0,
) -> ws.Array:
    """Part of the full convolution, with `a` continued past its ends."""
    dtype = ws.result_type(a, b)
    if dtype.kind == "c":
        real = np.finfo(dtype).dtype

        def by(weights: ws.Array) -> Any:
            weights, outside = weights.astype(real), complex(fill)
            first = direct_sum(a.real.astype(real), weights, starts, shape, boundary, outside.real)
            if a.dtype.kind != "c" and not outside.imag:
                return first
            return first + 1j * direct_sum(
                a.imag.astype(real), weights, starts, shape, boundary, outside.imag
            )

        return by(b.real) + 1j * by(b.imag) if b.dtype.kind == "c" else by(b)  # type: ignore[no-any-return]
    if b.size > a.size and boundary == "constant" and fill == 0:
        a, b = b, a
    working = inexact(a, b) if dtype.kind == "f" else np.dtype(np.int64)
    image = a.astype(working) if a.dtype == np.float16 else a
    before = [m - 1 - start for m, start in zip(b.shape, starts, strict=True)]
    stored = working if dtype == np.float16 else dtype
    window = Window(Filter.CORRELATE, ws.flip(b), before, boundary)
    result = _scipy.filter(image, window.described(image, working, shape, stored, fill))
    return result.astype(dtype, copy=False)


def fftconvolve(in1: Any, in2: Any, mode: str = "full", axes: Any = None) -> ws.Array:
    """The convolution along some axes, through Fourier transforms. The other axes broadcast."""
    a, b = _pair(in1, in2, mode)
    dtype, shape = inexact(a, b), a.shape
    if not (a.size and b.size):
        return ws.zeros(0, dtype, device=a.device)
    axes = [axis for axis in axis_indices(axes, a.ndim) if a.shape[axis] != 1 != b.shape[axis]]
    starts, lengths = _part(a, b, mode, axes)
    a, b = a.astype(dtype, copy=False), b.astype(dtype, copy=False)
    if axes:
        # What wraps around may land on the part that is cut off.
        needed = [
            max(a.shape[k] + b.shape[k] - 1 - start, a.shape[k], b.shape[k])
            for k, start in zip(axes, starts, strict=True)
        ]
        sizes = [fft.next_fast_len(n, True) for n in needed]
        there, back = (fft.fftn, fft.ifftn) if dtype.kind == "c" else (fft.rfftn, fft.irfftn)
        full = back(there(a, sizes, axes) * there(b, sizes, axes), sizes, axes)
    else:
        full = a * b
    cuts = [
        slice((n - kept) // 2, (n + kept) // 2) if mode == "same" else slice(None)
        for n, kept in zip(full.shape, shape, strict=True)
    ]
    for axis, start, length in zip(axes, starts, lengths, strict=True):
        cuts[axis] = slice(start, start + length)
    return full[tuple(cuts)].copy()


def choose_conv_method(in1: Any, in2: Any, mode: str = "full", measure: bool = False) -> Any:
    """What the method "auto" stands for. Integers are always summed directly, which is exact.

    With `measure`, it times both methods, and gives the faster and a dict of their seconds.
    """
    a, b = _pair(in1, in2, mode)
    if not measure:
        is_direct = ws.result_type(a, b).kind not in "fc" or min(a.size, b.size) <= DIRECT_TAPS
        return "direct" if is_direct else "fft"

    def finish(method: str) -> None:
        convolve(a, b, mode, method)
        a.device.synchronize()

    times = {
        method: min(timeit.repeat(functools.partial(finish, method), number=1, repeat=3))
        for method in ("fft", "direct")
    }
    return min(times, key=times.__getitem__), times


def convolve(in1: Any, in2: Any, mode: str = "full", method: str = "auto") -> ws.Array:
    """The convolution: all of it, its middle in the shape of in1, or where both overlap fully."""
    a, b = _pair(in1, in2, mode)
    if method not in ("auto", "direct", "fft"):
        raise ValueError(f"method must be 'auto', 'direct' or 'fft', not {method!r}")
    if not math.prod(a.shape + b.shape):
        raise ValueError(
            f"an empty array cannot be convolved; the shapes are {a.shape} and {b.shape}"
        )
    part, dtype = _part(a, b, mode, range(a.ndim)), ws.result_type(a, b)
    if (choose_conv_method(a, b) if method == "auto" else method) == "direct":
        return direct_sum(a, b, *part)
    result = fftconvolve(a, b, mode)
    return (result if dtype.kind in "fc" else ws.rint(result)).astype(dtype, copy=False)


def _mirrored(x: ws.Array) -> ws.Array:
    return ws.flip(x.conj() if x.dtype.kind == "c" else x)


def correlate(in1: Any, in2: Any, mode: str = "full", method: str = "auto") -> ws.Array:
    """As `convolve`, with in2 mirrored and conjugated."""
    a, b = _pair(in1, in2, mode)
    return convolve(a, _mirrored(b), mode, method)


def _in_plane(
    in1: Any, in2: Any, mode: str, boundary: str, fill: Any, correlates: bool
) -> ws.Array:
    a, b = _pair(in1, in2, mode)
    modes = {"fill": "constant", "wrap": "wrap", "symm": "reflect"}
    modes |= {"pad": "constant", "circular": "wrap", "symmetric": "reflect"}
    if a.ndim != 2 or boundary not in modes:
        raise ValueError(
            f"need two axes and 'fill', 'wrap' or 'symm', not shape {a.shape} and {boundary!r}"
        )
    starts, shape = _part(a, b, mode, (0, 1))
    if correlates and mode == "same":
        starts = [m // 2 for m in b.shape]
    return direct_sum(a, _mirrored(b) if correlates else b, starts, shape, modes[boundary], fill)


def convolve2d(
    in1: Any, in2: Any, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> ws.Array:
    """The convolution of two matrices, with in1 filled, wrapped or mirrored past its ends."""
    return _in_plane(in1, in2, mode, boundary, fillvalue, False)


def correlate2d(
    in1: Any, in2: Any, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> ws.Array:
    """As `convolve2d`, with in2 mirrored and conjugated."""
    return _in_plane(in1, in2, mode, boundary, fillvalue, True)
