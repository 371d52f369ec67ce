"""What the package's functions share in reading their arguments."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._core import Array
from .kinds import is_half
from .operands import as_array

if TYPE_CHECKING:
    from .._core import Shape


def checked(x: object) -> Array:
    """What is written to must be on a device already."""
    if not isinstance(x, Array):
        raise TypeError(f"expected a warpsmith.Array, not {type(x).__name__}; use asarray")
    return x


def dtype_of(x: Any) -> np.dtype[Any]:
    """The dtype of an array, a number or host data."""
    if isinstance(x, int | float | complex):
        return _core.result_type(x)
    return x.dtype if isinstance(x, np.generic | np.ndarray) else as_array(x).dtype


def widest_float(device: _core.Device) -> np.dtype[Any]:
    """float64, or float32 on a device that lacks it."""
    return np.dtype(np.float64 if device.supports(np.float64) else np.float32)


def roomy(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The dtype for steps on the way to a result: 16 bits would not do."""
    return np.dtype(np.float32) if is_half(dtype) else dtype


def order_letter(x: Array, order: Any) -> str:
    """'C', 'F' or 'K'. The order 'A' is that of x."""
    letter = "C" if order is None else str(order).upper()
    if letter not in ("C", "F", "A", "K"):
        raise ValueError(f"order must be 'C', 'F', 'A' or 'K', not {order!r}")
    if letter == "A":
        return "F" if x.flags.f_contiguous and not x.flags.c_contiguous else "C"
    return letter


def axis_index(axis: Any, ndim: int) -> int:
    """The axis, counted from the start."""
    index = operator.index(axis)
    if not -ndim <= index < ndim:
        raise np.exceptions.AxisError(index, ndim)
    return index % ndim


def axis_indices(axis: Shape | None, ndim: int) -> tuple[int, ...]:
    """The axes, counted from the start. None is all of them."""
    if axis is None:
        return tuple(range(ndim))
    axes = tuple(axis_index(a, ndim) for a in (axis if isinstance(axis, tuple | list) else [axis]))
    if len(set(axes)) < len(axes):
        raise ValueError(f"an axis is repeated in {axis}")
    return axes


def stored(result: Array, out: Array | None, casting: Any = "unsafe") -> Array:
    """The result, or `out` once the result is in it."""
    if out is None:
        return _core.as_result(result)
    if not isinstance(out, Array):
        raise TypeError(f"out must be a warpsmith.Array, not {type(out).__name__}; use asarray")
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    out[...] = result.astype(out.dtype, casting=casting, copy=False)
    return out
