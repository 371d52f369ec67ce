"""The rarer ways to arrange and join arrays."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .._base.checks import axis_index
from .._base.operands import as_array, as_arrays, first_array
from .joining import concat
from .manipulation import broadcast_arrays, moveaxis

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import ArrayLike

    from .._core import Array

__all__ = ["block", "broadcast", "kron", "rollaxis"]


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> Array:
    """A view with one axis moved to before the axis `start`."""
    x = as_array(a)
    axis = axis_index(axis, x.ndim)
    if not -x.ndim <= start <= x.ndim:
        raise np.exceptions.AxisError(start, x.ndim)
    start += x.ndim if start < 0 else 0
    return moveaxis(x, axis, start - (axis < start))


def _with_rank(x: Array, rank: int) -> Array:
    return x.reshape((1,) * (rank - x.ndim) + x.shape)


def _leaves(nested: Any, depth: int = 0) -> Iterator[tuple[Any, int]]:
    if isinstance(nested, tuple):
        raise TypeError("block takes nested lists, not tuples")
    if not isinstance(nested, list):
        yield nested, depth
    elif not nested:
        raise ValueError("a list of blocks is empty")
    else:
        for item in nested:
            yield from _leaves(item, depth + 1)


def block(arrays: Any) -> Array:
    """Join nested lists of arrays: the innermost along the last axis, and so on outwards."""
    leaves, depths = zip(*_leaves(arrays), strict=True)
    if len(set(depths)) > 1:
        raise ValueError(f"the lists are nested to different depths: {sorted(set(depths))}")
    like = first_array(leaves)
    parts = [as_array(leaf, like) for leaf in leaves]
    rank, rest = max(depths[0], *(x.ndim for x in parts)), iter(parts)

    def join(nested: Any, depth: int) -> Array:
        if not depth:
            return _with_rank(next(rest), rank)
        return concat([join(item, depth - 1) for item in nested], -depth)

    return join(arrays, depths[0]) if depths[0] else parts[0].copy()


def kron(a: ArrayLike, b: ArrayLike) -> Array:
    """The Kronecker product: for each element of a, a block that is b times it."""
    a, b = as_arrays(a, b)
    a, b = _with_rank(a, b.ndim), _with_rank(b, a.ndim)
    product = a.reshape([n for m in a.shape for n in (m, 1)]) * b.reshape(
        [n for m in b.shape for n in (1, m)]
    )
    return (
        product.reshape([m * n for m, n in zip(a.shape, b.shape, strict=True)])
        if a.ndim
        else product
    )


class broadcast:
    """The shape that arrays broadcast to, and an iterator over their elements side by side."""

    def __init__(self, *arrays: ArrayLike) -> None:
        self._arrays = broadcast_arrays(*arrays)
        self.shape = self._arrays[0].shape if arrays else ()
        self.ndim = self.nd = len(self.shape)
        self.size, self.numiter = math.prod(self.shape), len(arrays)
        self.reset()

    def reset(self) -> None:
        """Start again at the first elements."""
        self.index, self.iters = 0, tuple(x.flat for x in self._arrays)

    def __iter__(self) -> broadcast:
        return self

    def __next__(self) -> tuple[Array, ...]:
        if self.index >= self.size:
            raise StopIteration
        self.index += 1
        return tuple(next(each) for each in self.iters)
