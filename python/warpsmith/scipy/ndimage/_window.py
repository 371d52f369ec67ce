"""What the functions on images share: their arguments, and the call of a filter's kernel."""

import enum
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

import warpsmith as ws

from ... import _scipy
from ..._base.checks import axis_indices, widest_float
from .._arguments import on_device


class Filter(enum.IntEnum):
    """As ws_window_op_t."""

    CORRELATE = 0
    SPARSE = 1
    EVEN = 2
    ODD = 3
    MINIMUM = 4
    MAXIMUM = 5
    RANK = 6


# As ws_boundary_t.
BOUNDARIES = {"reflect": 0, "mirror": 1, "nearest": 2, "wrap": 3, "constant": 4}
BOUNDARIES |= {"grid-mirror": 0, "grid-wrap": 3, "grid-constant": 4}


def boundary(mode: Any, known: dict[str, int] = BOUNDARIES) -> int:
    if not isinstance(mode, str) or mode not in known:
        raise ValueError(f"mode must be one of {', '.join(known)}, not {mode!r}")
    return known[mode]


def each(value: Any, count: int, name: str) -> list[Any]:
    """A value for each of `count` axes, from one for all or from a sequence."""
    if isinstance(value, ws.Array | np.ndarray):
        value = value.tolist()
    if isinstance(value, str) or not np.iterable(value):
        return [value] * count
    values = list(value)
    if len(values) != count:
        raise ValueError(f"{name} has {len(values)} values, but there are {count} axes")
    return values


def image_and_axes(image: Any, axes: Any) -> tuple[ws.Array, tuple[int, ...]]:
    array = on_device(image)
    return array, axis_indices(axes, array.ndim)


def result_dtype(output: Any, default: Any) -> np.dtype[Any]:
    """`output` is None, a dtype, or an array on the device."""
    if isinstance(output, np.ndarray):
        raise TypeError("output must be a dtype or a warpsmith.Array, not a NumPy array")
    return np.dtype(
        default if output is None else output.dtype if isinstance(output, ws.Array) else output
    )


def deliver(result: ws.Array, output: Any) -> ws.Array:
    if not isinstance(output, ws.Array):
        return on_device(result, dtype=result_dtype(output, result.dtype))
    if output.shape != result.shape:
        raise ValueError(f"output has shape {output.shape}, but the result has {result.shape}")
    output[...] = result
    return output


def complex_dtype(output: Any, default: Any) -> np.dtype[Any]:
    dtype = result_dtype(output, np.promote_types(default, np.complex64))
    if dtype.kind != "c" and isinstance(output, ws.Array):
        raise TypeError(f"the result is complex, but output is {dtype}")
    return np.promote_types(dtype, np.complex64)


def by_parts(
    function: Callable[[ws.Array, float, np.dtype[Any]], ws.Array],
    image: ws.Array,
    cval: Any,
    output: Any,
) -> ws.Array:
    """Applies a linear function(image, cval, dtype), to each part of a complex image."""
    if image.dtype.kind != "c":
        return deliver(function(image, cval, result_dtype(output, image.dtype)), output)
    result_type = complex_dtype(output, image.dtype)
    part = np.finfo(result_type).dtype
    real = function(image.real, complex(cval).real, part)
    result = ws.empty(real.shape, result_type, device=image.device)
    result.real[...], result.imag[...] = real, function(image.imag, complex(cval).imag, part)
    return deliver(result, output if isinstance(output, ws.Array) else None)


def spread(window: Any, axes: Sequence[int], ndim: int) -> Any:
    """A window over some axes, as one over all."""
    if window.ndim != len(axes) or not window.size:
        raise ValueError(
            f"the window must have {len(axes)} axes and not be empty, but has shape {window.shape}"
        )
    if len(axes) == ndim:
        return window
    extents = dict(zip(sorted(axes), window.shape, strict=True))
    return window.reshape([extents.get(axis, 1) for axis in range(ndim)])


def starts(
    shape: Sequence[int], origin: Any, axes: Sequence[int], mirrored: bool = False
) -> list[int]:
    """How far before each element its window starts. `mirrored` is for a flipped window."""
    origins = each(origin, len(axes), "origin")
    shifts = dict(zip(axes if len(axes) < len(shape) else range(len(axes)), origins, strict=True))
    before = [extent // 2 + shifts.get(axis, 0) for axis, extent in enumerate(shape)]
    if not all(0 <= start < extent for start, extent in zip(before, shape, strict=True)):
        raise ValueError(f"the origin {origin} lies outside a window of shape {tuple(shape)}")
    return [
        extent - 1 - start if mirrored else start
        for start, extent in zip(before, shape, strict=True)
    ]


class Window(NamedTuple):
    """One filter, with the fields of ws_filter_desc_t."""

    kind: Filter
    weights: Any
    before: Sequence[int]
    mode: str
    divisor: float = 0
    adds_weights: bool = False
    is_full: bool = False
    rank: int = 0

    def described(
        self, image: ws.Array, real: Any, shape: Sequence[int], dtype: Any, cval: float
    ) -> tuple[Any, ...]:
        """As _scipy.filter takes it. `real` is the dtype of its arithmetic."""
        weights = on_device(self.weights, image, dtype=real)
        return self.kind, weights, self.before, shape, dtype, boundary(self.mode), cval, *self[4:]


def run(windows: Sequence[Window], image: ws.Array, cval: float, dtype: np.dtype[Any]) -> ws.Array:
    """Applies the filters in turn, of which the last two may share a kernel.

    Arithmetic is in float32 if a filter's image and result both are, and otherwise in float64.
    """
    if not windows:
        return image.astype(dtype)
    passes = []
    for source, window in zip([image.dtype] + [dtype] * len(windows), windows, strict=False):
        real = dtype if source == dtype == np.float32 else widest_float(image.device)
        passes.append(window.described(image, real, image.shape, dtype, cval))
    for earlier in passes[:-2]:
        image = _scipy.filter(image, earlier)
    return _scipy.filter(image, *passes[-2:])


def finish(result: ws.Array, image: ws.Array, output: Any) -> ws.Array:
    """Delivers the result of a chain of filters, which may have been empty."""
    return deliver(result.copy() if result is image else result, output)
