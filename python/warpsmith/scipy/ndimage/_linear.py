"""Linear filters."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from ..._base.checks import axis_index
from .._arguments import on_device, on_host
from ._window import (
    Filter,
    Window,
    by_parts,
    complex_dtype,
    deliver,
    each,
    finish,
    image_and_axes,
    result_dtype,
    run,
    spread,
    starts,
)

__all__ = ["convolve", "convolve1d", "correlate", "correlate1d", "gaussian_filter"]
__all__ += ["gaussian_filter1d", "gaussian_gradient_magnitude", "gaussian_laplace"]
__all__ += ["generic_gradient_magnitude", "generic_laplace", "laplace", "prewitt", "sobel"]
__all__ += ["uniform_filter", "uniform_filter1d"]

EPSILON = np.finfo(float).eps


def _kind(weights: Any, is_line: bool, dtype: np.dtype[Any]) -> Filter:
    """The order of a sum decides how it truncates to an integer, so that order is SciPy's."""
    if not is_line:
        return (
            Filter.SPARSE
            if isinstance(weights, ws.Array) or not weights.all()
            else Filter.CORRELATE
        )
    if weights.size % 2 == 0 or (isinstance(weights, ws.Array) and dtype.kind == "f"):
        return Filter.CORRELATE
    line = on_host(weights, float).ravel()
    left, right = line[: line.size // 2], line[: line.size // 2 : -1]
    if (abs(left - right) <= EPSILON).all():
        return Filter.EVEN
    return Filter.ODD if (abs(left + right) <= EPSILON).all() else Filter.CORRELATE


def _weigh(
    image: ws.Array,
    weights: Any,
    axes: tuple[int, ...],
    output: Any,
    mode: str,
    cval: Any,
    origin: Any,
    *,
    convolves: bool,
    is_line: bool,
) -> ws.Array:
    window = spread(
        weights if isinstance(weights, ws.Array) else np.asarray(weights), axes, image.ndim
    )
    before = starts(window.shape, origin, axes, convolves)
    if convolves and window.ndim:
        window = window[(slice(None, None, -1),) * window.ndim]

    def apply(part: Any, x: ws.Array, outside: float, dtype: np.dtype[Any]) -> ws.Array:
        return run([Window(_kind(part, is_line, dtype), part, before, mode)], x, outside, dtype)

    if window.dtype.kind != "c":
        return by_parts(functools.partial(apply, window), image, cval, output)
    dtype = complex_dtype(output, image.dtype)
    wide = image.astype(np.promote_types(image.dtype, np.complex64), copy=False)
    real, imag = (
        by_parts(functools.partial(apply, w), wide, cval, dtype) for w in (window.real, window.imag)
    )
    return deliver(
        real + imag * (1j if convolves else -1j), output if isinstance(output, ws.Array) else None
    )


def correlate(
    input: Any,
    weights: Any,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The sum of the elements around each one, times the weights."""
    image, axes = image_and_axes(on_device(input, weights), axes)
    return _weigh(image, weights, axes, output, mode, cval, origin, convolves=False, is_line=False)


def convolve(
    input: Any,
    weights: Any,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """As `correlate`, with the weights mirrored."""
    image, axes = image_and_axes(on_device(input, weights), axes)
    return _weigh(image, weights, axes, output, mode, cval, origin, convolves=True, is_line=False)


def correlate1d(
    input: Any,
    weights: Any,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: int = 0,
) -> ws.Array:
    """`correlate` along one axis."""
    image, axes = image_and_axes(on_device(input, weights), operator.index(axis))
    return _weigh(image, weights, axes, output, mode, cval, origin, convolves=False, is_line=True)


def convolve1d(
    input: Any,
    weights: Any,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: int = 0,
) -> ws.Array:
    """`convolve` along one axis."""
    image, axes = image_and_axes(on_device(input, weights), operator.index(axis))
    return _weigh(image, weights, axes, output, mode, cval, origin, convolves=True, is_line=True)


@functools.lru_cache(64)
def _bell(sigma: float, order: int, radius: int) -> NDArray[Any]:
    """The weights that correlate with a derivative of a Gaussian: Hermite's polynomial times it."""
    x = np.arange(-radius, radius + 1)
    bell = np.exp(-0.5 / (sigma * sigma) * x**2)
    lower, weights = np.zeros(x.size), bell / bell.sum()
    for n in range(order):
        lower, weights = weights, (x * weights - n * lower) / (sigma * sigma)
    return np.asarray(weights)


def _line(weights: Any, axis: int, ndim: int, mode: str) -> Window:
    """Real weights on the host, centred along one axis."""
    window = spread(np.asarray(weights), [axis], ndim)
    return Window(_kind(window, True, window.dtype), window, [n // 2 for n in window.shape], mode)


def gaussian_filter1d(
    input: Any,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> ws.Array:
    """Convolves one axis with a Gaussian, or with its derivative of that order."""
    if not sigma > 0:
        raise ValueError(f"sigma must be positive, not {sigma}")
    return gaussian_filter(
        input, sigma, order, output, mode, cval, truncate, radius=radius, axes=operator.index(axis)
    )


def gaussian_filter(
    input: Any,
    sigma: Any,
    order: Any = 0,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    truncate: float = 4.0,
    *,
    radius: Any = None,
    axes: Any = None,
) -> ws.Array:
    """`gaussian_filter1d` along each axis in turn."""
    image, axes = image_and_axes(input, axes)
    given, lines = {"sigma": sigma, "order": order, "mode": mode, "radius": radius}, []
    for axis, s, o, m, r in zip(
        axes, *(each(v, len(axes), name) for name, v in given.items()), strict=True
    ):
        if s > 1e-15:
            reach = int(truncate * float(s) + 0.5) if r is None else operator.index(r)
            if o < 0 or reach < 0:
                raise ValueError(f"order and radius must not be negative; got {o} and {reach}")
            lines.append(_line(_bell(float(s), o, reach), axis, image.ndim, m))
    return by_parts(functools.partial(run, lines), image, cval, output)


def uniform_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: int = 0,
) -> ws.Array:
    """The mean of `size` elements along one axis."""
    if size < 1:
        raise ValueError(f"size must be positive, not {size}")
    return uniform_filter(input, size, output, mode, cval, origin, axes=operator.index(axis))


def uniform_filter(
    input: Any,
    size: Any = 3,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """`uniform_filter1d` along each axis in turn."""
    image, axes = image_and_axes(input, axes)
    given, lines = {"size": size, "mode": mode, "origin": origin}, []
    for axis, s, m, o in zip(
        axes, *(each(v, len(axes), name) for name, v in given.items()), strict=True
    ):
        if s > 1:
            ones = spread(np.ones(int(s)), [axis], image.ndim)
            lines.append(Window(Filter.CORRELATE, ones, starts(ones.shape, o, [axis]), m, int(s)))
    return by_parts(functools.partial(run, lines), image, cval, output)


def _edges(
    smoothing: list[int], input: Any, axis: int, output: Any, mode: Any, cval: Any
) -> ws.Array:
    image = on_device(input)
    axis, modes = axis_index(axis, image.ndim), each(mode, image.ndim, "mode")
    lines = [_line([-1, 0, 1], axis, image.ndim, modes[axis])]
    lines += [_line(smoothing, k, image.ndim, m) for k, m in enumerate(modes) if k != axis]
    return by_parts(functools.partial(run, lines), image, cval, output)


def sobel(
    input: Any, axis: int = -1, output: Any = None, mode: Any = "reflect", cval: Any = 0.0
) -> ws.Array:
    """The central difference along one axis, smoothed by [1, 2, 1] along the others."""
    return _edges([1, 2, 1], input, axis, output, mode, cval)


def prewitt(
    input: Any, axis: int = -1, output: Any = None, mode: Any = "reflect", cval: Any = 0.0
) -> ws.Array:
    """The central difference along one axis, smoothed by [1, 1, 1] along the others."""
    return _edges([1, 1, 1], input, axis, output, mode, cval)


def _derivatives(
    function: Callable[..., ws.Array],
    image: ws.Array,
    axes: tuple[int, ...],
    output: Any,
    mode: Any,
    cval: Any,
    arguments: Any,
    keywords: Any,
) -> list[ws.Array]:
    dtype, modes = result_dtype(output, image.dtype), each(mode, len(axes), "mode")
    return [
        function(image, axis, dtype, m, cval, *arguments, **(keywords or {}))
        for axis, m in zip(axes, modes, strict=True)
    ]


def generic_laplace(
    input: Any,
    derivative2: Callable[..., ws.Array],
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    extra_arguments: Any = (),
    extra_keywords: Any = None,
    *,
    axes: Any = None,
) -> ws.Array:
    """The sum over the axes of derivative2(input, axis, dtype, mode, cval)."""
    image, axes = image_and_axes(input, axes)
    terms = _derivatives(
        derivative2, image, axes, output, mode, cval, extra_arguments, extra_keywords
    )
    return finish(functools.reduce(operator.add, terms or [image]), image, output)


def generic_gradient_magnitude(
    input: Any,
    derivative: Callable[..., ws.Array],
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    extra_arguments: Any = (),
    extra_keywords: Any = None,
    *,
    axes: Any = None,
) -> ws.Array:
    """The length of the vector of derivative(input, axis, dtype, mode, cval) over the axes."""
    image, axes = image_and_axes(input, axes)
    terms = _derivatives(
        derivative, image, axes, output, mode, cval, extra_arguments, extra_keywords
    )
    if not terms:
        return finish(image, image, output)
    squares = functools.reduce(operator.add, (term * term for term in terms))
    return deliver(ws.sqrt(squares).astype(squares.dtype, copy=False), output)


def laplace(
    input: Any, output: Any = None, mode: Any = "reflect", cval: Any = 0.0, *, axes: Any = None
) -> ws.Array:
    """The sum of the second differences along the axes."""
    return generic_laplace(
        input, lambda x, *rest: correlate1d(x, [1, -2, 1], *rest), output, mode, cval, axes=axes
    )


def _gaussian_derivative(
    order: int, sigma: Any, axes: tuple[int, ...], options: Any
) -> Callable[..., ws.Array]:
    def derivative(x: ws.Array, axis: int, *rest: Any) -> ws.Array:
        return gaussian_filter(
            x, sigma, [order * (a == axis) for a in axes], *rest, axes=axes, **options
        )

    return derivative


def gaussian_laplace(
    input: Any,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    *,
    axes: Any = None,
    **kwargs: Any,
) -> ws.Array:
    """The Laplacian of the image after `gaussian_filter`."""
    image, axes = image_and_axes(input, axes)
    return generic_laplace(
        image, _gaussian_derivative(2, sigma, axes, kwargs), output, mode, cval, axes=axes
    )


def gaussian_gradient_magnitude(
    input: Any,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    *,
    axes: Any = None,
    **kwargs: Any,
) -> ws.Array:
    """The length of the image's gradient after `gaussian_filter`."""
    image, axes = image_and_axes(input, axes)
    return generic_gradient_magnitude(
        image, _gaussian_derivative(1, sigma, axes, kwargs), output, mode, cval, axes=axes
    )
