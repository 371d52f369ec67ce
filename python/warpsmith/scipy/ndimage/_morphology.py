"""Binary and grey morphology."""

import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .._arguments import on_device, on_host
from ._measurements import label
from ._order import extreme
from ._window import Filter, Window, deliver, each, finish, image_and_axes, run, spread, starts

__all__ = ["binary_closing", "binary_dilation", "binary_erosion", "binary_fill_holes"]
__all__ += ["binary_hit_or_miss", "binary_opening", "binary_propagation", "black_tophat"]
__all__ += ["generate_binary_structure", "grey_closing", "grey_dilation", "grey_erosion"]
__all__ += ["grey_opening", "iterate_structure", "morphological_gradient", "morphological_laplace"]
__all__ += ["white_tophat"]

Step = Callable[[ws.Array], ws.Array]
# Iterating until nothing changes waits for the device once in this many steps.
STEPS_BETWEEN_LOOKS = 8


def generate_binary_structure(rank: int, connectivity: int) -> NDArray[Any]:
    """The neighbours that differ along at most `connectivity` axes, as a NumPy array."""
    distances = abs(np.indices([3] * max(rank, 0)) - 1).sum(0)
    return np.asarray(distances <= max(connectivity, 1))


def iterate_structure(structure: Any, iterations: int, origin: Any = None) -> Any:
    """The structure that does in one step what `structure` does in that many, as a NumPy array."""
    unit = on_host(structure, bool)
    if iterations < 2:
        return unit.copy()
    padded = np.pad(
        unit, [((iterations - 1) * (n // 2), (iterations - 1) * ((n - 1) // 2)) for n in unit.shape]
    )
    grown = binary_dilation(padded, unit, iterations - 1).get()
    return (
        grown
        if origin is None
        else (grown, [iterations * o for o in each(origin, unit.ndim, "origin")])
    )


def _structure(structure: Any, count: int) -> NDArray[Any]:
    return generate_binary_structure(count, 1) if structure is None else on_host(structure, bool)


def _binary(
    kind: Filter,
    input: Any,
    structure: Any,
    iterations: int,
    mask: Any,
    output: Any,
    border_value: Any,
    origin: Any,
    axes: Any,
) -> ws.Array:
    image, axes = image_and_axes(input, axes)
    dilates, dtype = kind == Filter.MAXIMUM, np.dtype(bool)
    shape = spread(_structure(structure, len(axes)), axes, image.ndim)
    before = starts(shape.shape, origin, axes, dilates)
    window = on_device(np.where(np.flip(shape) if dilates else shape, 0, np.nan), image)
    free = None if mask is None else on_device(mask, image, dtype=bool)
    if free is not None and free.shape != image.shape:
        raise ValueError(f"mask has shape {free.shape}, but the image has {image.shape}")
    result, settles = on_device(image, dtype=bool), operator.index(iterations) < 1
    for step in itertools.count() if settles else range(iterations):
        last = result
        result = run([Window(kind, window, before, "constant")], last, bool(border_value), dtype)
        result = result if free is None else ws.where(free, result, last)
        if settles and step % STEPS_BETWEEN_LOOKS == 0 and not (result != last).any():
            break
    return finish(result, image, output if isinstance(output, ws.Array) else None)


def binary_erosion(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    mask: Any = None,
    output: Any = None,
    border_value: Any = 0,
    origin: Any = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> ws.Array:
    """Where the structure fits in the nonzero elements. 0 iterations run until nothing changes."""
    return _binary(
        Filter.MINIMUM, input, structure, iterations, mask, output, border_value, origin, axes
    )


def binary_dilation(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    mask: Any = None,
    output: Any = None,
    border_value: Any = 0,
    origin: Any = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> ws.Array:
    """Places the structure on each nonzero element. 0 iterations go on until nothing changes."""
    return _binary(
        Filter.MAXIMUM, input, structure, iterations, mask, output, border_value, origin, axes
    )


def binary_opening(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    output: Any = None,
    origin: Any = 0,
    mask: Any = None,
    border_value: Any = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> ws.Array:
    """An erosion, and then a dilation."""
    eroded = binary_erosion(
        input, structure, iterations, mask, None, border_value, origin, axes=axes
    )
    return binary_dilation(
        eroded, structure, iterations, mask, output, border_value, origin, axes=axes
    )


def binary_closing(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    output: Any = None,
    origin: Any = 0,
    mask: Any = None,
    border_value: Any = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> ws.Array:
    """A dilation, and then an erosion."""
    dilated = binary_dilation(
        input, structure, iterations, mask, None, border_value, origin, axes=axes
    )
    return binary_erosion(
        dilated, structure, iterations, mask, output, border_value, origin, axes=axes
    )


def binary_hit_or_miss(
    input: Any,
    structure1: Any = None,
    structure2: Any = None,
    output: Any = None,
    origin1: Any = 0,
    origin2: Any = None,
    *,
    axes: Any = None,
) -> ws.Array:
    """True where the first structure fits in the nonzero elements, and the second in the rest.

    `structure1` is a cross by default, and `structure2` its complement. `origin1` and `origin2`
    shift them; the second defaults to the first.
    """
    image, axes = image_and_axes(input, axes)
    hit = _structure(structure1, len(axes))
    miss = ~hit if structure2 is None else structure2
    missed = binary_erosion(
        image == 0, miss, border_value=1, origin=origin1 if origin2 is None else origin2, axes=axes
    )
    return deliver(binary_erosion(image, hit, origin=origin1, axes=axes) & missed, output)


def binary_propagation(
    input: Any,
    structure: Any = None,
    mask: Any = None,
    output: Any = None,
    border_value: Any = 0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """Dilates within the mask until nothing changes."""
    return binary_dilation(input, structure, 0, mask, output, border_value, origin, axes=axes)


def binary_fill_holes(
    input: Any, structure: Any = None, output: Any = None, origin: Any = 0, *, axes: Any = None
) -> ws.Array:
    """Also makes true the background that cannot be reached from the border."""
    image, axes = image_and_axes(input, axes)
    background, nothing = image == 0, ws.zeros_like(image, dtype=bool)
    links = spread(_structure(structure, len(axes)), axes, image.ndim)
    is_plain = (
        links.shape == (3,) * image.ndim and links.flat[links.size // 2] and not np.any(origin)
    )
    if not (is_plain and 1 <= image.ndim <= 5 and np.array_equal(links, np.flip(links))):
        return deliver(
            ~binary_propagation(nothing, structure, background, None, 1, origin, axes=axes), output
        )
    # Labelling takes a fixed number of passes, however far the background winds.
    groups, count = label(background, links)
    is_open = ws.zeros(count + 1, bool, device=image.device)
    is_open[groups[binary_dilation(nothing, links, mask=background, border_value=1)]] = True
    return deliver(~ws.take(is_open, groups, mode="clip"), output)


def grey_erosion(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The minimum in each window of the elements less `structure`."""
    return extreme(
        Filter.MINIMUM, input, size, footprint, structure, output, mode, cval, origin, axes
    )


def grey_dilation(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The maximum in each mirrored window of the elements plus `structure`."""
    return extreme(
        Filter.MAXIMUM, input, size, footprint, structure, output, mode, cval, origin, axes, True
    )


def _grey(
    input: Any,
    size: Any,
    footprint: Any,
    structure: Any,
    mode: Any,
    cval: float,
    origin: Any,
    axes: Any,
) -> tuple[ws.Array, Step, Step]:
    rest = size, footprint, structure, None, mode, cval, origin
    return (
        on_device(input),
        lambda x: grey_erosion(x, *rest, axes=axes),
        lambda x: grey_dilation(x, *rest, axes=axes),
    )


def _less(a: ws.Array, b: ws.Array) -> ws.Array:
    return a ^ b if a.dtype == bool else a - b


def grey_opening(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """An erosion, and then a dilation."""
    image, erode, dilate = _grey(input, size, footprint, structure, mode, cval, origin, axes)
    return deliver(dilate(erode(image)), output)


def grey_closing(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """A dilation, and then an erosion."""
    image, erode, dilate = _grey(input, size, footprint, structure, mode, cval, origin, axes)
    return deliver(erode(dilate(image)), output)


def morphological_gradient(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The dilation less the erosion."""
    image, erode, dilate = _grey(input, size, footprint, structure, mode, cval, origin, axes)
    return deliver(_less(dilate(image), erode(image)), output)


def morphological_laplace(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The dilation plus the erosion, less twice the image."""
    image, erode, dilate = _grey(input, size, footprint, structure, mode, cval, origin, axes)
    return deliver(dilate(image) + erode(image) - image - image, output)


def white_tophat(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The image less its opening."""
    image, erode, dilate = _grey(input, size, footprint, structure, mode, cval, origin, axes)
    return deliver(_less(image, dilate(erode(image))), output)


def black_tophat(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: float = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> ws.Array:
    """The image's closing less the image."""
    image, erode, dilate = _grey(input, size, footprint, structure, mode, cval, origin, axes)
    return deliver(_less(erode(dilate(image)), image), output)
