"""Norms, diagonals and traces."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_indices
from .._shape import manipulation as _manipulation
from .factors import svdvals
from .operands import arrays

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from .._core import Array, Shape


def diagonal(x: Any, /, *, offset: int = 0) -> Array:
    """A read-only view of a diagonal of each matrix of the last two axes of `x`.

    An `offset` of 0 is the main one, and those above it are positive.
    """
    return _manipulation.diagonal(arrays(x)[0], offset, -2, -1)


def trace(x: Any, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum along a diagonal of each matrix of the last two axes of `x`.

    `offset` is as `diagonal` takes it, and `dtype` as `sum` does.
    """
    return diagonal(x, offset=offset).sum(-1, dtype)


def vector_norm(
    x: Any, /, *, axis: Shape | None = None, keepdims: bool = False, ord: float = 2
) -> Array:
    """sum(abs(x) ** ord) ** (1 / ord), over `axis`: one, several, or by default all.

    An `ord` of inf or -inf gives the largest or least size, and 0 counts what is not zero.
    `keepdims` leaves those axes in the result, with extent one.
    """
    if isinstance(ord, str):
        raise ValueError(f"the order of a vector's norm is a number, not {ord!r}")
    return _core.vector_norm(arrays(x)[0], ord, axis, keepdims)


def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: float | str = "fro") -> Array:
    """The norm of order `ord` of each matrix of the last two axes of `x`.

    The orders and `keepdims` are those of `norm`.
    """
    return norm(x, ord, (-2, -1), keepdims)


def norm(
    x: Any, ord: float | str | None = None, axis: Shape | None = None, keepdims: bool = False
) -> Array:
    """A vector's norm over one `axis` of `x`, or a matrix's over two. By default, the 2-norm of
    all.

    For vectors, `ord` is as `vector_norm` takes it. For matrices it is "fro", "nuc" (the sum of the
    singular values), 2 (the largest of them), 1 or inf (the largest sum of sizes in a column or a
    row), or the negative of a number for the least. `keepdims` leaves the axes in the result, with
    extent one.
    """
    (x,) = arrays(x)
    axes = axis_indices(axis, x.ndim)
    if len(axes) not in (1, 2) and (ord is not None or axis is not None):
        raise ValueError(f"a norm is over one axis or two, not over {axes} of shape {x.shape}")
    if ord is None or (len(axes) == 2 and ord in ("fro", "f")):
        return _core.vector_norm(x, 2, axes, keepdims)
    if len(axes) == 1:
        return vector_norm(x, axis=axes, keepdims=keepdims, ord=ord)  # type: ignore[arg-type]
    if ord in (2, -2, "nuc"):
        values = svdvals(_manipulation.moveaxis(x, axes, (-2, -1)))
        sizes = _core.vector_norm(values, {2: np.inf, -2: -np.inf, "nuc": 1}[ord], -1, False)
        return _manipulation.expand_dims(sizes, axes) if keepdims else sizes
    if isinstance(ord, str) or abs(ord) not in (1, np.inf):
        raise ValueError(
            f"a matrix's norm has order 'fro', 'nuc', 1, 2, inf or their negatives, not {ord!r}"
        )
    sums = _core.vector_norm(x, 1, axes[0] if abs(ord) == 1 else axes[1], True)
    return _core.vector_norm(sums, np.inf if ord > 0 else -np.inf, axes, keepdims)
