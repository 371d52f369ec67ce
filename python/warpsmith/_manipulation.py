"""Views and conversions, as functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._core import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._core import DeviceLike, Order, Shape


def checked(x: object) -> Array:
    if not isinstance(x, Array):
        raise TypeError(f"expected a warpsmith.Array, not {type(x).__name__}; use asarray")
    return x


def reshape(x: Array, /, shape: Shape, order: Order = None, *, copy: bool | None = None) -> Array:
    """Another shape: a view if possible, else a copy."""
    return checked(x).reshape(shape, order=order, copy=copy)


def permute_dims(x: Array, /, axes: Shape | None = None) -> Array:
    """A view with the axes permuted, or by default reversed."""
    return checked(x).transpose(axes)


def broadcast_to(x: Array, /, shape: Shape) -> Array:
    """A read-only view that repeats x to fill the shape."""
    return _core.broadcast_to(checked(x), shape)


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """The values as another dtype."""
    return checked(x).astype(dtype, copy=copy, device=device)
