"""Fourier, cosine and sine transforms, as in scipy.fft.

`overwrite_x` and `workers` have no effect.
"""

import contextlib
import contextvars
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import warpsmith as ws

from .. import fft as _numpy
from .._base.checks import axis_index, axis_indices
from ..fft import fftfreq, fftshift, ifftshift, rfftfreq
from ._arguments import inexact, on_device
from ._glossary import describe_arguments

__all__ = ["dct", "dctn", "dst", "dstn", "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft"]
__all__ += ["hfft2", "hfftn", "idct", "idctn", "idst", "idstn", "ifft", "ifft2", "ifftn"]
__all__ += ["ifftshift", "ihfft", "ihfft2", "ihfftn", "irfft", "irfft2", "irfftn", "next_fast_len"]
__all__ += ["get_workers", "prev_fast_len", "set_workers"]
__all__ += ["rfft", "rfft2", "rfftfreq", "rfftn"]

Transform = Callable[..., ws.Array]
_OPPOSITE = {None: "forward", "backward": "forward", "ortho": "ortho", "forward": "backward"}


def _opposite(norm: Any) -> Any:
    if norm not in _OPPOSITE:
        raise ValueError(f'norm must be "backward", "ortho" or "forward", not {norm!r}')
    return _OPPOSITE[norm]


def _listed(value: Any) -> Any:
    return value if value is None else np.atleast_1d(value).tolist()


def _check_no_plan(plan: Any) -> None:
    if plan is not None:
        raise NotImplementedError("plan must be None; plans are made and kept automatically")


def _of_one_axis(name: str) -> Transform:
    function: Transform = getattr(_numpy, name)

    def transform(
        x: Any,
        n: int | None = None,
        axis: int = -1,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
        *,
        plan: None = None,
    ) -> ws.Array:
        _check_no_plan(plan)
        return function(x, n, axis, norm)

    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = (function.__doc__ or "").split("\n\n")[0]
    return transform


def _of_axes(name: str, function: Transform, default: Any = None) -> Transform:
    def transform(
        x: Any,
        s: Any = None,
        axes: Any = default,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: Any = None,
        *,
        plan: None = None,
    ) -> ws.Array:
        _check_no_plan(plan)
        return function(x, _listed(s), _listed(axes), norm)

    transform.__name__ = transform.__qualname__ = name
    transform.__doc__ = (function.__doc__ or "").split("\n\n")[0]
    if default:
        transform.__doc__ = f"`{name[:-1]}n`, by default along the last two axes."
    return transform


def _hfftn(x: Any, s: Any, axes: Any, norm: Any) -> ws.Array:
    """The real transform of an array with Hermitian symmetry, of which x is the first half."""
    return _numpy.irfftn(on_device(x).conj(), s, axes, _opposite(norm))


def _ihfftn(x: Any, s: Any, axes: Any, norm: Any) -> ws.Array:
    """The inverse of `hfftn`."""
    return _numpy.rfftn(x, s, axes, _opposite(norm)).conj()


fft, ifft, rfft, irfft, hfft, ihfft = map(
    _of_one_axis, ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
)
fftn, fft2 = _of_axes("fftn", _numpy.fftn), _of_axes("fft2", _numpy.fftn, (-2, -1))
ifftn, ifft2 = _of_axes("ifftn", _numpy.ifftn), _of_axes("ifft2", _numpy.ifftn, (-2, -1))
rfftn, rfft2 = _of_axes("rfftn", _numpy.rfftn), _of_axes("rfft2", _numpy.rfftn, (-2, -1))
irfftn, irfft2 = _of_axes("irfftn", _numpy.irfftn), _of_axes("irfft2", _numpy.irfftn, (-2, -1))
hfftn, hfft2 = _of_axes("hfftn", _hfftn), _of_axes("hfft2", _hfftn, (-2, -1))
ihfftn, ihfft2 = _of_axes("ihfftn", _ihfftn), _of_axes("ihfft2", _ihfftn, (-2, -1))


def _odd_factors(target: int, real: bool) -> list[int]:
    """The products of small odd primes, as far as the first ones that reach the target."""
    if operator.index(target) < 0:
        raise ValueError(f"a length cannot be {target}")
    odd = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        for n in odd:
            if n < target:
                odd.append(n * prime)
    return odd


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on with no prime factor above 11, or if `real`, above 5."""
    odd = _odd_factors(target, real)
    return target and min(n << (-(-int(target) // n) - 1).bit_length() for n in odd)


def prev_fast_len(target: int, real: bool = False) -> int:
    """As `next_fast_len`, but the greatest length up to `target`."""
    odd = _odd_factors(target, real)
    return target and max(n << (int(target) // n).bit_length() - 1 for n in odd if n <= target)


_workers = contextvars.ContextVar("workers", default=1)


@contextlib.contextmanager
def set_workers(workers: int) -> Iterator[None]:
    """A context that sets what `get_workers` gives. The device divides the work by itself."""
    token = _workers.set(operator.index(workers))
    try:
        yield
    finally:
        _workers.reset(token)


def get_workers() -> int:
    """The number given to the innermost `set_workers`, or 1."""
    return _workers.get()


def _turns(x: ws.Array, first: float, step: float) -> ws.Array:
    """exp(-i pi (first + k step)), for each k along the last axis."""
    angles = (ws.arange(x.shape[-1], dtype=x.dtype, device=x.device) * step + first) * math.pi
    return ws.cos(angles) - 1j * ws.sin(angles)


def _scaled(x: ws.Array, places: tuple[int, ...], factor: float) -> ws.Array:
    for place in places:
        x = ws.where(ws.arange(x.shape[-1], device=x.device) == place, x * factor, x)
    return x


def _cosine(x: ws.Array, kind: int, is_orthogonal: bool) -> ws.Array:
    """Along the last axis, and not normalised. Types 2 and 3 use Makhoul's reordering."""
    n, root = x.shape[-1], math.sqrt(2)
    ends = ((0, n - 1) if kind == 1 else (0,)) * is_orthogonal
    if kind == 1:
        x = _scaled(x, ends, root)
        return _scaled(
            _numpy.rfft(ws.concat([x, x[..., -2:0:-1]], axis=-1)).real.copy(), ends, 1 / root
        )
    if kind == 2:
        spectrum = _numpy.fft(ws.concat([x[..., ::2], x[..., 1::2][..., ::-1]], axis=-1))
        return _scaled(2 * (spectrum * _turns(x, 0, 0.5 / n)).real, ends, 1 / root)
    if kind == 3:
        mixed = _numpy.fft(
            2 * _scaled(x, (0,), 1 / root if is_orthogonal else 0.5) * _turns(x, 0, 0.5 / n)
        ).real
        result = ws.empty_like(mixed)
        result[..., ::2], result[..., 1::2] = (
            mixed[..., : (n + 1) // 2],
            mixed[..., ::-1][..., : n // 2],
        )
        return result
    spectrum = _numpy.fft(x * _turns(x, 0, 0.5 / n), 2 * n)[..., :n]
    return 2 * (spectrum * _turns(x, 0.25 / n, 0.5 / n)).real


def _sine(x: ws.Array, kind: int, is_orthogonal: bool) -> ws.Array:
    if kind == 1:
        padded = ws.concat([ws.zeros_like(x[..., :1]), x], axis=-1)
        return -2 * _numpy.rfft(padded, 2 * padded.shape[-1]).imag[..., 1:-1]
    signs = (1 - ws.arange(x.shape[-1], device=x.device) % 2 * 2).astype(x.dtype)
    if kind == 2:
        return _cosine(x * signs, kind, is_orthogonal)[..., ::-1]
    return _cosine(x[..., ::-1], kind, is_orthogonal) * signs


def _trigonometric(
    x: ws.Array,
    kind: int,
    n: int | None,
    axis: int,
    norm: Any,
    orthogonalize: bool | None,
    is_sine: bool,
    is_inverse: bool,
) -> ws.Array:
    if x.dtype.kind == "c":
        real, imag = (
            _trigonometric(part, kind, n, axis, norm, orthogonalize, is_sine, is_inverse)
            for part in (x.real, x.imag)
        )
        return real + 1j * imag
    x = x.astype(inexact(x), copy=False).swapaxes(axis_index(axis, x.ndim), -1)
    n = x.shape[-1] if n is None else n
    period = 2 * (n + (kind == 1) * (1 if is_sine else -1))
    if kind not in (1, 2, 3, 4) or n < 1 or period < 1:
        raise ValueError(f"there is no transform of type {kind} for {n} points")
    x = (
        x[..., :n]
        if n <= x.shape[-1]
        else ws.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, n - x.shape[-1])])
    )
    divides = (_opposite(norm) == "forward") == is_inverse
    kind = 5 - kind if is_inverse and kind in (2, 3) else kind
    result = (_sine if is_sine else _cosine)(
        x, kind, norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    )
    return (result * (period**-0.5 if norm == "ortho" else 1 / period if divides else 1)).swapaxes(
        axis, -1
    )


def _along_each(
    function: Transform, x: Any, kind: int, s: Any, axes: Any, norm: Any, orthogonalize: bool | None
) -> ws.Array:
    result, s = on_device(x), _listed(s)
    axes = axis_indices(
        list(range(-len(s), 0)) if axes is None and s else _listed(axes), result.ndim
    )
    if s is not None and len(s) != len(axes):
        raise ValueError(f"s has {len(s)} lengths, but there are {len(axes)} axes")
    for axis, n in zip(axes, s or [-1] * len(axes), strict=True):
        result = function(
            result, kind, None if n == -1 else n, axis, norm, orthogonalize=orthogonalize
        )
    return result


def dct(
    x: Any,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> ws.Array:
    """The discrete cosine transform of type 1 to 4."""
    return _trigonometric(on_device(x), type, n, axis, norm, orthogonalize, False, False)


def dctn(
    x: Any,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> ws.Array:
    """`dct` along several axes."""
    return _along_each(dct, x, type, s, axes, norm, orthogonalize)


def idct(
    x: Any,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> ws.Array:
    """The inverse of `dct`."""
    return _trigonometric(on_device(x), type, n, axis, norm, orthogonalize, False, True)


def idctn(
    x: Any,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> ws.Array:
    """`idct` along several axes."""
    return _along_each(idct, x, type, s, axes, norm, orthogonalize)


def dst(
    x: Any,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> ws.Array:
    """The discrete sine transform of type 1 to 4."""
    return _trigonometric(on_device(x), type, n, axis, norm, orthogonalize, True, False)


def dstn(
    x: Any,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> ws.Array:
    """`dst` along several axes."""
    return _along_each(dst, x, type, s, axes, norm, orthogonalize)


def idst(
    x: Any,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> ws.Array:
    """The inverse of `dst`."""
    return _trigonometric(on_device(x), type, n, axis, norm, orthogonalize, True, True)


def idstn(
    x: Any,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: Any = None,
    orthogonalize: bool | None = None,
) -> ws.Array:
    """`idst` along several axes."""
    return _along_each(idst, x, type, s, axes, norm, orthogonalize)


describe_arguments(
    globals(),
    type="1, 2, 3 or 4.",
    n="The length of the transform, to which x is cut or padded with zeros.",
    s="Such a length for each axis; -1 keeps that of x.",
    axis="The axis to transform.",
    axes="The axes to transform.",
    norm='Which direction is scaled: "backward", "forward", or with "ortho" both.',
    overwrite_x="Has no effect.",
    workers="Has no effect.",
    plan="Must be None.",
    orthogonalize='Scales the end points to make it orthogonal. By default, with "ortho".',
)
