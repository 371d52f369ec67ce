"""Sampling an image between its elements, with B-splines of order 0 to 3."""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from ... import _scipy
from ..._base.checks import axis_indices, widest_float
from .._arguments import on_device, on_host
from ._linear import correlate1d
from ._window import BOUNDARIES, boundary, by_parts, each, finish, result_dtype

__all__ = ["affine_transform", "map_coordinates", "rotate", "shift", "spline_filter"]
__all__ += ["spline_filter1d", "zoom"]

# Here the modes without "grid-" end at the centres of the first and last elements.
SAMPLING = BOUNDARIES | {"constant": 5, "wrap": 6}
# How far the image is continued before filtering, in the modes that have no periodic extension.
MARGIN = 12
POLES = {2: math.sqrt(8) - 3, 3: math.sqrt(3) - 2}


def _check_order(order: int) -> None:
    if operator.index(order) not in range(4):
        raise ValueError(f"the order of interpolation must be 0 to 3, not {order}")


def spline_filter1d(
    input: Any, order: int = 3, axis: int = -1, output: Any = np.float64, mode: str = "mirror"
) -> ws.Array:
    """The coefficients of the B-splines along one axis that pass through the elements."""
    _check_order(order)
    boundary(mode)
    image = on_device(input)
    if order < 2:
        return finish(image, image, output)
    # The inverse filter decays geometrically, so a window stands in for its recursion.
    pole, precision = (
        POLES[order],
        1e-8 if result_dtype(output, image.dtype) in ("f4", "c8") else 1e-17,
    )
    reach = math.ceil(math.log(precision) / math.log(-pole))
    weights = (1 - pole) / (1 + pole) * pole ** abs(np.arange(-reach, reach + 1))
    extension = {"reflect": mode, "grid-mirror": mode, "grid-wrap": mode, "nearest": "reflect"}
    return correlate1d(image, weights, axis, output, extension.get(mode, "mirror"))


def spline_filter(
    input: Any, order: int = 3, output: Any = np.float64, mode: str = "mirror"
) -> ws.Array:
    """`spline_filter1d` along each axis in turn."""
    result = image = on_device(input)
    dtype = np.promote_types(
        result_dtype(output, image.dtype), "c8" if image.dtype.kind == "c" else "?"
    )
    for axis in range(image.ndim):
        result = spline_filter1d(result, order, axis, dtype, mode)
    return finish(result, image, output if isinstance(output, ws.Array) else dtype)


def _sample(
    image: ws.Array,
    where: Any,
    shape: Any,
    output: Any,
    order: int,
    mode: str,
    cval: Any,
    prefilter: bool,
) -> ws.Array:
    """`where` is coordinates, or with a shape, a transform as warpsmith/image.h describes it."""
    _check_order(order)
    code, real, axes = boundary(mode, SAMPLING), widest_float(image.device), list(range(image.ndim))
    filters = prefilter and order > 1 and image.size > 0
    if shape is not None and (filters or order < 2):
        # An axis that maps onto itself needs no interpolation, and so no filtering.
        same = np.eye(image.ndim, image.ndim + 2)
        axes = [
            a
            for a in axes
            if (where[a] != same[a]).any() or where[a, -2] or shape[a] > image.shape[a]
        ]
    whole_axes = sum(1 << axis for axis in range(image.ndim) if axis not in axes)
    margins = [
        MARGIN * (filters and mode in ("nearest", "grid-constant") and a in axes)
        for a in range(image.ndim)
    ]
    if shape is not None:
        where[:, -1] += margins
        where = on_device(where, image, dtype=real)
    elif any(margins):
        where = where.astype(real) + MARGIN

    def sample(x: ws.Array, outside: float, dtype: np.dtype[Any]) -> ws.Array:
        working = dtype if x.dtype == dtype == np.float32 else real
        if any(margins):
            x, widths = x.astype(working), [(margin, margin) for margin in margins]
            x = (
                ws.pad(x, widths, "edge")
                if mode == "nearest"
                else ws.pad(x, widths, constant_values=outside)
            )
        for axis in axes * filters:
            x = spline_filter1d(x, order, axis, working, mode)
        return _scipy.resample(x, where, shape, whole_axes, order, dtype, code, outside)

    return by_parts(sample, image, cval, output)


def map_coordinates(
    input: Any,
    coordinates: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> ws.Array:
    """The image's values at points, whose coordinates lie along the first axis of `coordinates`."""
    if isinstance(coordinates, list | tuple) and any(isinstance(c, ws.Array) for c in coordinates):
        coordinates = ws.stack([on_device(c, *coordinates) for c in coordinates])
    image = on_device(input, coordinates)
    points = on_device(coordinates, image)
    if points.dtype.kind == "c":
        raise TypeError("coordinates cannot be complex")
    points = (
        points
        if points.dtype == np.float32
        else points.astype(widest_float(image.device), copy=False)
    )
    return _sample(image, points, None, output, order, mode, cval, prefilter)


def _transform(matrix: NDArray[Any], before: Any, after: Any) -> NDArray[Any]:
    count = len(matrix)
    return np.column_stack(
        [matrix, each(before, count, "offset"), each(after, count, "offset")]
    ).astype(float)


def affine_transform(
    input: Any,
    matrix: Any,
    offset: Any = 0.0,
    output_shape: Any = None,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> ws.Array:
    """Element i of the result is the image's value at matrix @ i + offset."""
    image, matrix = on_device(input), on_host(matrix, float)
    n = image.ndim
    if matrix.shape == (n + 1, n + 1) and not np.array_equal(matrix[n], np.eye(n + 1)[n]):
        raise ValueError(
            f"a homogeneous matrix must end in the row {np.eye(n + 1)[n]}, not {matrix[n]}"
        )
    if matrix.shape in ((n, n + 1), (n + 1, n + 1)):
        matrix, offset = matrix[:n, :n], matrix[:n, n]
    if matrix.shape not in ((n,), (n, n)):
        raise ValueError(f"an image of {n} axes cannot take a matrix of shape {matrix.shape}")
    if output_shape is None:
        output_shape = output.shape if isinstance(output, ws.Array) else image.shape
    if matrix.ndim == 1 and matrix.all():
        # SciPy shifts first and then scales, and the rounding of that decides ties.
        transform = _transform(np.diag(matrix), each(offset, n, "offset") / matrix, 0)
    else:
        transform = _transform(np.diag(matrix) if matrix.ndim == 1 else matrix, 0, offset)
    return _sample(
        image,
        transform,
        each(output_shape, n, "output_shape"),
        output,
        order,
        mode,
        cval,
        prefilter,
    )


def shift(
    input: Any,
    shift: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> ws.Array:
    """Moves the image by that much along each axis."""
    image = on_device(input)
    offsets = [-float(step) for step in each(shift, image.ndim, "shift")]
    return affine_transform(
        image, np.ones(image.ndim), offsets, image.shape, output, order, mode, cval, prefilter
    )


def zoom(
    input: Any,
    zoom: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> ws.Array:
    """Resizes each axis. The end elements' centres stay, or with `grid_mode` their outer edges."""
    image = on_device(input)
    shape = [
        round(n * float(f))
        for n, f in zip(image.shape, each(zoom, image.ndim, "zoom"), strict=True)
    ]
    less = 0 if grid_mode else 1
    steps = np.array(
        [
            (n - less) / (m - less) if m > less else 1
            for n, m in zip(image.shape, shape, strict=True)
        ]
    )
    half = 0.5 * grid_mode * (steps != 1)
    return _sample(
        image, _transform(np.diag(steps), half, -half), shape, output, order, mode, cval, prefilter
    )


def _cosine_and_sine(degrees: float) -> tuple[float, float]:
    """Exact at right angles. Halfway between them it rounds as SciPy does, which decides ties."""
    quarters = math.floor(abs(degrees) / 90 + 0.5)
    rest = math.radians(abs(degrees) - 90 * quarters)
    turned = complex(math.cos(rest), math.sin(rest)) * (1, 1j, -1, -1j)[quarters % 4]
    return turned.real, turned.imag if degrees >= 0 else -turned.imag


def rotate(
    input: Any,
    angle: float,
    axes: Any = (1, 0),
    reshape: bool = True,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> ws.Array:
    """Turns the image by degrees in the plane of two axes. With `reshape`, none is cut off."""
    image = on_device(input)
    plane = sorted(axis_indices(tuple(axes), image.ndim))
    if len(plane) != 2:
        raise ValueError(f"axes must name two axes, not {axes}")
    c, s = _cosine_and_sine(float(angle))
    turn, shape = np.array([[c, s], [-s, c]]), np.array(image.shape)
    sides = shape[plane]
    if reshape:
        shape[plane] = abs(turn) @ sides + 0.5
    matrix, offset = np.eye(image.ndim), np.zeros(image.ndim)
    matrix[np.ix_(plane, plane)] = turn
    offset[plane] = (sides - 1) / 2 - turn @ ((shape[plane] - 1) / 2)
    return affine_transform(image, matrix, offset, shape, output, order, mode, cval, prefilter)
