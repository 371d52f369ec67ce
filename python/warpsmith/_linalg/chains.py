"""The products that warpsmith.linalg has in a form of its own."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from numpy.linalg import LinAlgError

from .. import _core
from .._base.checks import stored
from . import operands

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._core import Array


def outer(x1: Any, x2: Any, /) -> Array:
    """The matrix of each element of one vector times each element of another."""
    a, b = operands.arrays(x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"linalg.outer needs two vectors, not shapes {a.shape} and {b.shape}")
    return _core.outer(a, b)


def matvec(a: Array, b: Array, /) -> Array:
    """Each matrix of x1 times each vector of x2. The other axes broadcast.

    `out` receives the result. The other arguments are the options of NumPy's function.
    """
    return (a @ b[..., None])[..., 0]


def vecmat(a: Array, b: Array, /) -> Array:
    """The conjugate of each vector of x1 times each matrix of x2. The other axes broadcast.

    `out` receives the result. The other arguments are the options of NumPy's function.
    """
    rows = (a.conj() if a.dtype.kind == "c" else a)[..., None, :]
    return (rows @ b)[..., 0, :]


def _in_best_order(chain: list[Array]) -> Array:
    sides = [len(x) for x in chain] + [chain[-1].shape[1]]

    @functools.cache
    def best(first: int, end: int) -> tuple[int, int]:
        """The fewest multiplications for part of the chain, and where to cut it."""
        costs = (
            (best(first, cut)[0] + best(cut, end)[0] + sides[first] * sides[cut] * sides[end], cut)
            for cut in range(first + 1, end)
        )
        return min(costs, default=(0, end))

    def product(first: int, end: int) -> Array:
        cut = best(first, end)[1]
        return chain[first] if cut == end else product(first, cut) @ product(cut, end)

    for first in reversed(range(len(chain))):  # so that the recursion stays shallow
        best(first, len(chain))
    return product(0, len(chain))


def multi_dot(arrays: Sequence[Any], *, out: Array | None = None) -> Array:
    """The product of a chain of matrices, in the cheapest order.

    The first and the last of the `arrays` may be vectors. The result goes to `out` if that is
    given.
    """
    chain = operands.arrays(*arrays)
    if len(chain) < 2:
        raise ValueError(f"multi_dot needs at least two arrays, not {len(chain)}")
    if len(chain) == 2:
        return _core.dot(chain[0], chain[1], out)
    shape = chain[0].shape[:-1] + chain[-1].shape[1:]
    if chain[0].ndim == 1:
        chain[0] = chain[0][None]
    if chain[-1].ndim == 1:
        chain[-1] = chain[-1][:, None]
    if any(x.ndim != 2 for x in chain):
        raise LinAlgError(f"multi_dot needs matrices, not shapes {[x.shape for x in chain]}")
    return stored(_in_best_order(chain).reshape(shape), out, "same_kind")
