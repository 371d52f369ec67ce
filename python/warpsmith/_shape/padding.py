"""Adding elements around an array."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index
from .._base.operands import as_array
from .._basics.creation import linspace
from .._reduce.quantiles import median
from .joining import concat
from .manipulation import moveaxis

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import ArrayLike

    from .._core import Array

__all__ = ["pad"]

_ONE_PASS = ("constant", "edge", "wrap", "reflect", "symmetric")  # in the order of ws_pad_mode_t
_STATISTICS: dict[str, Any] = {
    "maximum": _core.max,
    "minimum": _core.min,
    "mean": _core.mean,
    "median": median,
}
# Each mode's option, and its default.
_OPTIONS: dict[str, dict[str, Any]] = {
    "constant": {"constant_values": 0},
    "edge": {},
    "wrap": {},
    "empty": {},
    "reflect": {"reflect_type": "even"},
    "symmetric": {"reflect_type": "even"},
    "linear_ramp": {"end_values": 0},
    **{name: {"stat_length": None} for name in _STATISTICS},
}


def _widths(given: Any, ndim: int) -> Any:
    if isinstance(given, dict):
        sides = {axis_index(axis, ndim): np.broadcast_to(pair, 2) for axis, pair in given.items()}
        given = [sides.get(axis, (0, 0)) for axis in range(ndim)]
    widths = np.broadcast_to(np.asarray(given), (ndim, 2))
    if widths.size and widths.dtype.kind not in "iu":
        raise TypeError(f"widths must be integers, not {widths.dtype}")
    if (widths < 0).any():
        raise ValueError(f"widths must not be negative, but are {widths.tolist()}")
    return widths


def _border(x: Array, width: int, mode: str, option: Any) -> Array:
    """What follows the end of the first axis."""
    if mode == "linear_ramp":
        ramp: Array = linspace(option.item(), x[-1:], width, False, dtype=x.dtype)[::-1, 0]
        return ramp
    if mode in _STATISTICS:
        if option is not None and option < 1:
            raise ValueError(f"stat_length must be positive, not {option}")
        value = _STATISTICS[mode](x if option is None else x[-int(option) :], 0, keepdims=True)
        value = _core.round(value) if x.dtype.kind in "iu" else value
        return _core.broadcast_to(value.astype(x.dtype), (width, *x.shape[1:]))
    length, skipped = len(x), int(mode == "reflect" and len(x) > 1)
    while len(x) < length + width:  # odd reflections
        x = concat((x, (2 * x[-1] - x[::-1][skipped:length]).astype(x.dtype)))
    return x[length : length + width]


def _by_function(x: Array, widths: Any, function: Callable[..., Any], options: Any) -> Array:
    padded = pad(x, widths)
    for axis, pair in enumerate(widths.tolist()):
        lines = moveaxis(padded, axis, -1)
        for index in np.ndindex(lines.shape[:-1]):
            function(lines[(*index, ...)], tuple(pair), axis, options)
    return padded


def pad(
    array: ArrayLike, pad_width: Any, mode: str | Callable[..., Any] = "constant", **options: Any
) -> Array:
    """Add elements before and after each axis. Widths and options broadcast to (ndim, 2).

    `mode` is one of NumPy's, such as "constant", "edge", "reflect" or "wrap", and the options are
    those of that mode.
    """
    x = as_array(array)
    widths = _widths(pad_width, x.ndim)
    if callable(mode):
        return _by_function(x, widths, mode, options)
    if mode not in _OPTIONS:
        raise ValueError(f"mode must be one of {', '.join(_OPTIONS)}, not {mode!r}")
    if unknown := options.keys() - _OPTIONS[mode].keys():
        raise ValueError(f"the mode {mode!r} does not take {min(unknown)}")
    option = next(iter((_OPTIONS[mode] | options).values()), None)
    if "reflect_type" in options and option not in ("even", "odd"):
        raise ValueError(f"reflect_type must be 'even' or 'odd', not {option!r}")
    settings = np.broadcast_to(np.asarray(option), widths.shape)
    if mode == "empty" or (mode in _ONE_PASS and options.get("reflect_type") != "odd"):
        constants = settings.flat if mode == "constant" else [0] * widths.size
        number = 0 if mode == "empty" else _ONE_PASS.index(mode)
        return _core.pad(x, number, tuple(zip(widths.flat, constants, strict=True)))
    for axis, (before, after) in enumerate(widths.tolist()):
        lines = moveaxis(x, axis, 0)
        if (before or after) and not len(lines):
            raise ValueError(f"the mode {mode!r} cannot extend axis {axis}, which is empty")
        head = [_border(lines[::-1], before, mode, settings[axis, 0])[::-1]] if before else []
        tail = [_border(lines, after, mode, settings[axis, 1])] if after else []
        x = concat([moveaxis(part, 0, axis) for part in (*head, lines, *tail)], axis)
    return x
