"""Recursive filters along one axis."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from ... import _scipy
from ..._base.checks import axis_index, widest_float
from .._arguments import inexact, on_device, on_host
from ._convolution import direct_sum

__all__ = ["lfilter", "sosfilt"]

# On a GPU, fewer lines than this, of at least that length, are cut into pieces.
FEW_LINES, LONG_LINE = 2048, 4096


def filter_in_pieces(x: ws.Array, sections: ws.Array, state: ws.Array) -> tuple[ws.Array, ws.Array]:
    """As _scipy.cascade, with a thread for each piece of a line.

    The filter is linear, so the state that a piece starts in follows from what the earlier pieces
    leave when each starts at rest, and from how a state decays over one piece.
    """
    (outer, length, inner), size, device = x.shape, state.shape[1], x.device
    span = math.isqrt(length) // 4 + 1
    count, wide = length // span, np.promote_types(x.dtype, widest_float(device))
    pieces = (
        x[:, : count * span]
        .reshape(outer, count, span, inner)
        .swapaxes(1, 2)
        .reshape(outer, span, count * inner)
    )
    _, left = _scipy.cascade(
        pieces, sections, ws.zeros_like(state, shape=(outer, size, count * inner))
    )
    units = ws.eye(size, dtype=wide, device=device)[None]
    _, decay = _scipy.cascade(
        ws.zeros_like(units, shape=(1, span, size)), sections.astype(wide), units
    )
    states = ws.concat([state, left], axis=2).astype(wide, copy=False)
    for doubling in range(count.bit_length()):
        reach = inner << doubling
        states[:, :, reach:] += decay @ states[:, :, :-reach]
        decay = decay @ decay
    y, ends = _scipy.cascade(pieces, sections, states[:, :, :-inner].astype(x.dtype))
    rest, state = _scipy.cascade(x[:, count * span :], sections, ends[:, :, -inner:])
    y = y.reshape(outer, span, count, inner).swapaxes(1, 2).reshape(outer, count * span, inner)
    return ws.concat([y, rest], axis=1), state


def _run(x: ws.Array, sections: NDArray[Any], state: ws.Array) -> tuple[ws.Array, ws.Array]:
    outer, length, inner = x.shape
    coefficients = on_device(sections, x, dtype=x.dtype)
    if x.device.is_gpu and 0 < outer * inner < FEW_LINES and length >= LONG_LINE:
        # The decay of a higher order, or of an unstable filter, would magnify rounding errors.
        is_gentle = sections.shape[2] <= 3 and np.isfinite(sections).all()
        if is_gentle and all((abs(np.roots(a)) <= 1).all() for a in sections[:, 1]):
            return filter_in_pieces(x, coefficients, state)
    return _scipy.cascade(x, coefficients, state)


def _lines(
    x: Any, axis: int, zi: Any, *coefficients: Any
) -> tuple[ws.Array, tuple[int, ...], tuple[int, ...]]:
    """The signal with its lines along the middle of three axes, and the shapes on either side."""
    x = on_device(x, zi)
    axis = axis_index(axis, x.ndim)
    dtype = inexact(x, *coefficients, *([] if zi is None else [on_device(zi, x)]))
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    return (
        x.astype(dtype, copy=False).reshape(math.prod(before), x.shape[axis], math.prod(after)),
        before,
        after,
    )


def _state(zi: Any, lines: ws.Array, shape: tuple[int, ...]) -> ws.Array:
    if zi is None:
        return ws.zeros_like(lines, shape=shape)
    state = on_device(zi, lines, dtype=lines.dtype)
    if state.ndim != len(shape) or any(
        n not in (1, m) for n, m in zip(state.shape, shape, strict=True)
    ):
        raise ValueError(f"zi has shape {state.shape}, but needs {shape}")
    return ws.broadcast_to(state, shape)


def lfilter(b: Any, a: Any, x: Any, axis: int = -1, zi: Any = None) -> Any:
    """Filters by the ratio of the polynomials b and a. Given a state `zi`, also gives the last."""
    b, a = np.atleast_1d(on_host(b)), np.atleast_1d(on_host(a))
    if b.ndim != 1 or a.ndim != 1 or not (b.size and a.size and a[0]):
        raise ValueError(f"b and a must be vectors, and a[0] not zero; got {b} and {a}")
    lines, before, after = _lines(x, axis, zi, b, a)
    (outer, length, inner), order = lines.shape, max(a.size, b.size) - 1
    state = _state(zi, lines, (*before, order, *after)).reshape(outer, order, inner)
    if a.size == 1 and lines.size:
        taps = on_device(b / a[0], lines, dtype=lines.dtype).reshape(1, -1, 1)
        y = direct_sum(lines, taps, [0] * 3, [outer, length + order * (zi is not None), inner])
        if zi is not None:
            y[:, :order] += state
        y, state = y[:, :length], y[:, length:]
    elif lines.size:
        y, state = _run(
            lines, np.array([[np.pad(p / a[0], (0, order + 1 - p.size)) for p in (b, a)]]), state
        )
    else:
        y, state = lines.copy(), state.copy()
    y = y.reshape(*before, length, *after)
    return y if zi is None else (y, state.reshape(*before, order, *after))


def sosfilt(sos: Any, x: Any, axis: int = -1, zi: Any = None) -> Any:
    """Filters by second-order sections, each a row b0, b1, b2, 1, a1, a2. `zi` is the state."""
    sos = np.atleast_2d(on_host(sos))
    if sos.ndim != 2 or sos.shape[1] != 6 or (sos[:, 3] != 1).any():
        raise ValueError(
            f"sos must have six columns, of which the fourth is ones; it has shape {sos.shape}"
        )
    lines, before, after = _lines(x, axis, zi, sos)
    (outer, length, inner), count = lines.shape, len(sos)
    shape = (count, *before, 2, *after)
    state = _state(zi, lines, shape).reshape(count, outer, 2, inner).swapaxes(0, 1)
    y, state = _run(lines, sos.reshape(count, 2, 3), state.reshape(outer, 2 * count, inner))
    y = y.reshape(*before, length, *after)
    return (
        y
        if zi is None
        else (y, state.reshape(outer, count, 2, inner).swapaxes(0, 1).reshape(shape))
    )
