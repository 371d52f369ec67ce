"""Views whose elements may overlap."""

from __future__ import annotations

import operator as _operator
import typing as _typing

import numpy as _np

from .. import _core
from .._base import checks as _checks
from .._base import operands as _operands

if _typing.TYPE_CHECKING:
    from typing import Any

    from numpy.typing import ArrayLike

    from .._core import Array, Shape

__all__ = ["as_strided", "sliding_window_view"]


def as_strided(
    x: ArrayLike,
    shape: Shape | None = None,
    strides: Shape | None = None,
    subok: bool = False,
    writeable: bool = True,
    *,
    check_bounds: bool | None = None,
) -> Array:
    """A view with any strides in the array's memory. It is read-only if elements may repeat.

    The bounds are always checked, whatever `check_bounds` is.

    `shape` and `strides` default to those of `x`. `writeable=False` always makes it read-only.
    `subok` has no effect.
    """
    x = _operands.as_array(x)
    shape = x.shape if shape is None else _core.broadcast_shapes(shape)
    if strides is None:
        rows = _np.cumprod((x.itemsize, *shape[:0:-1]))[::-1].tolist()[: len(shape)]
        strides = rows if x.flags.c_contiguous else x.strides
    view = _core.as_strided(x, shape, strides)
    if not writeable:
        view.setflags(write=False)
    return view


def sliding_window_view(
    x: ArrayLike,
    window_shape: Any,
    axis: Any = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> Array:
    """A view of every window along some axes. The windows' own axes come last.

    `window_shape` has a length for each of `axis`, by default all axes. `subok` has no effect.
    Unlike NumPy's, it raises ValueError for `writeable` windows that overlap.
    """
    x = _operands.as_array(x)
    window = [
        _operator.index(n) for n in (window_shape if _np.iterable(window_shape) else [window_shape])
    ]
    given = range(x.ndim) if axis is None else axis if _np.iterable(axis) else [axis]
    axes, shape = [_checks.axis_index(a, x.ndim) for a in given], list(x.shape)
    if len(axes) != len(window):
        raise ValueError(f"a window of shape {tuple(window)} does not fit {len(axes)} axes")
    for own, extent in zip(axes, window, strict=True):
        if not 0 <= extent <= shape[own]:
            raise ValueError(f"a window of {extent} does not fit axis {own} of shape {x.shape}")
        shape[own] -= extent - 1
    view = as_strided(
        x, (*shape, *window), (*x.strides, *(x.strides[a] for a in axes)), writeable=writeable
    )
    if writeable and not view.flags.writeable:
        raise ValueError("windows that overlap, or of a read-only array, cannot be writeable")
    return view
