"""The functions of warpsmith.fft."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Literal

from .. import _core
from .._base.checks import axis_index, stored, widest_float
from .._basics.creation import arange, asarray
from .._shape.manipulation import roll

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import DTypeLike

    from .._core import Array, DeviceLike

    _Norm = Literal["backward", "ortho", "forward"] | None
    _Integers = Sequence[int] | None


# The values of ws_fft_kind_t and ws_fft_norm_t.
_COMPLEX, _FROM_REAL, _TO_REAL = range(3)
_NORMS = {None: 0, "backward": 0, "ortho": 1, "forward": 2}


def _along(a: Any, n: int | None, axis: int, norm: _Norm, kind: int, is_inverse: bool) -> Array:
    if norm not in _NORMS:
        raise ValueError(f'norm must be "backward", "ortho" or "forward", not {norm!r}')
    if n is not None and operator.index(n) < 1:
        raise ValueError(f"a transform needs at least one point, not {n}")
    x = a if type(a) is _core.Array else asarray(a)
    return _core.fft_axis(x, axis, n or 0, kind, is_inverse, _NORMS[norm])


def _over(a: Any, s: _Integers, axes: _Integers, norm: _Norm, kind: int, is_inverse: bool) -> Array:
    """Only the last of the axes is of the given kind. It comes first, or last for a real result."""
    x = asarray(a)
    if axes is None:
        axes = range(x.ndim) if s is None else range(-len(s), 0)
    places = [axis_index(axis, x.ndim) for axis in axes]
    if s is not None and len(s) != len(places):
        raise ValueError(f"s has {len(s)} lengths, but there are {len(places)} axes")
    if not places:
        if kind != _COMPLEX:
            raise ValueError("a real transform needs at least one axis")
        return x.copy()
    lengths: list[int | None] = [None] * len(places) if s is None else list(s)
    steps = [
        (x.shape[axis] if n == -1 else n, axis, _COMPLEX)
        for n, axis in zip(lengths, places, strict=True)
    ]
    steps[-1] = (*steps[-1][:2], kind)
    for n, axis, own_kind in steps if kind == _TO_REAL else reversed(steps):
        x = _along(x, n, axis, norm, own_kind, is_inverse)
    return x


def _into(result: Array, out: Array | None) -> Array:
    return result if out is None else stored(result, out, "same_kind")


def fft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Array | None = None
) -> Array:
    """The discrete Fourier transform along one axis.

    `a` is cut, or padded with zeros, to `n` points along `axis`. `norm` says which direction is
    divided by `n`: "backward", the default, or "forward"; "ortho" divides both by its square root.
    `out` receives the result, and may be `a`.

    float16, float32 and complex64 are always computed in single precision, where NumPy computes in
    double if it has nothing to divide by. The result is row-major. `n` is at most 2**29.
    """
    return _into(_along(a, n, axis, norm, _COMPLEX, False), out)


def ifft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Array | None = None
) -> Array:
    """The inverse of `fft`, with the same arguments. By default it divides by `n`."""
    return _into(_along(a, n, axis, norm, _COMPLEX, True), out)


def rfft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Array | None = None
) -> Array:
    """The first `n // 2 + 1` points of a real signal's transform, which the rest mirror.

    The arguments are those of `fft`. A complex `a` raises TypeError.
    """
    return _into(_along(a, n, axis, norm, _FROM_REAL, False), out)


def irfft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Array | None = None
) -> Array:
    """The inverse of `rfft`: a real signal of `n` points, by default `2 * (a.shape[axis] - 1)`.

    `a` is cut or padded to `n // 2 + 1` points. The imaginary parts that a real signal's spectrum
    lacks are ignored. The other arguments are those of `fft`.
    """
    return _into(_along(a, n, axis, norm, _TO_REAL, True), out)


def hfft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Array | None = None
) -> Array:
    """The real transform of a signal with Hermitian symmetry, of which `a` is the first half.

    The arguments are those of `irfft`.
    """
    return _into(_along(a, n, axis, norm, _TO_REAL, False), out)


def ihfft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = None, out: Array | None = None
) -> Array:
    """The inverse of `hfft`, with the arguments of `rfft`."""
    return _into(_along(a, n, axis, norm, _FROM_REAL, True), out)


def fftn(
    a: Any,
    s: _Integers = None,
    axes: _Integers = None,
    norm: _Norm = None,
    out: Array | None = None,
) -> Array:
    """`fft` along each of `axes`, by default all.

    `s` has the number of points for each of them, where -1 stands for the axis's extent. Without
    `axes`, it is for the last axes, which NumPy has deprecated. `norm` and `out` are as for `fft`.
    """
    return _into(_over(a, s, axes, norm, _COMPLEX, False), out)


def fft2(
    a: Any,
    s: _Integers = None,
    axes: _Integers = (-2, -1),
    norm: _Norm = None,
    out: Array | None = None,
) -> Array:
    """`fftn`, by default over the last two axes."""
    return fftn(a, s, axes, norm, out)


def ifftn(
    a: Any,
    s: _Integers = None,
    axes: _Integers = None,
    norm: _Norm = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `fftn`, with the same arguments."""
    return _into(_over(a, s, axes, norm, _COMPLEX, True), out)


def ifft2(
    a: Any,
    s: _Integers = None,
    axes: _Integers = (-2, -1),
    norm: _Norm = None,
    out: Array | None = None,
) -> Array:
    """`ifftn`, by default over the last two axes."""
    return ifftn(a, s, axes, norm, out)


def rfftn(
    a: Any,
    s: _Integers = None,
    axes: _Integers = None,
    norm: _Norm = None,
    out: Array | None = None,
) -> Array:
    """`fftn` of a real array, with the last of `axes` halved as by `rfft`."""
    return _into(_over(a, s, axes, norm, _FROM_REAL, False), out)


def rfft2(
    a: Any,
    s: _Integers = None,
    axes: _Integers = (-2, -1),
    norm: _Norm = None,
    out: Array | None = None,
) -> Array:
    """`rfftn`, by default over the last two axes."""
    return rfftn(a, s, axes, norm, out)


def irfftn(
    a: Any,
    s: _Integers = None,
    axes: _Integers = None,
    norm: _Norm = None,
    out: Array | None = None,
) -> Array:
    """The inverse of `rfftn`, with the arguments of `fftn`.

    `s` is the result's shape along `axes`. Give it if the last of those extents is odd.
    """
    return _into(_over(a, s, axes, norm, _TO_REAL, True), out)


def irfft2(
    a: Any,
    s: _Integers = None,
    axes: _Integers = (-2, -1),
    norm: _Norm = None,
    out: Array | None = None,
) -> Array:
    """`irfftn`, by default over the last two axes."""
    return irfftn(a, s, axes, norm, out)


def _frequencies(steps: Array, n: int, d: Any, dtype: DTypeLike | None) -> Array:
    result: Array = steps.astype(widest_float(steps.device)) * (1.0 / (n * d))
    return result if dtype is None else result.astype(dtype, casting="same_kind", copy=False)


def _count(n: int) -> int:
    if not hasattr(n, "__index__") or n < 1:
        raise ValueError(f"n must be a positive integer, not {n!r}")
    return operator.index(n)


def fftfreq(
    n: int, d: Any = 1.0, device: DeviceLike = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The frequency of each point that `fft` gives, for `n` samples that are `d` apart.

    The result is on `device`. Its `dtype`, an argument that NumPy lacks, is by default the widest
    float that the device has.
    """
    n = _count(n)
    return _frequencies((arange(n, device=device) + n // 2) % n - n // 2, n, d, dtype)


def rfftfreq(
    n: int, d: Any = 1.0, device: DeviceLike = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The frequency of each point that `rfft` gives. The arguments are those of `fftfreq`."""
    return _frequencies(arange(_count(n) // 2 + 1, device=device), n, d, dtype)


def _shift(a: Any, axes: int | _Integers, sign: int) -> Array:
    x = asarray(a)
    given: Any = range(x.ndim) if axes is None else axes
    places = [
        axis_index(axis, x.ndim) for axis in (given if hasattr(given, "__len__") else [given])
    ]
    if not places:
        return x.copy()
    return roll(x, tuple(sign * (x.shape[axis] // 2) for axis in places), tuple(places))


def fftshift(x: Any, axes: int | _Integers = None) -> Array:
    """Rolls `axes` of `x`, by default all, so that frequency zero is in the middle."""
    return _shift(x, axes, 1)


def ifftshift(x: Any, axes: int | _Integers = None) -> Array:
    """The inverse of `fftshift`, with the same arguments. The two differ for odd extents."""
    return _shift(x, axes, -1)


def clear_plans(device: DeviceLike = None) -> None:
    """Frees the plans that transforms keep on `device`, by default on all devices.

    Later transforms make them again. NumPy has no such function.

    >>> ws.fft.clear_plans("cpu")
    """
    _core.fft_clear_plans(device)
