"""Triangular systems, and factorisations to solve with again, as in scipy.linalg.

Leading axes are a batch. `overwrite_a` and `overwrite_b` have no effect.
"""

import warnings
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

import warpsmith as ws

from .. import _core
from ._arguments import inexact, on_device, on_host
from ._glossary import describe_arguments

__all__ = ["LinAlgError", "LinAlgWarning", "cho_factor", "cho_solve", "cholesky", "lu_factor"]
__all__ += ["lu_solve", "solve_triangular"]


class LinAlgWarning(RuntimeWarning):
    """A factorisation met a singular matrix."""


def _operand(x: Any, check_finite: bool, *others: Any) -> ws.Array:
    array = on_device(x, *others)
    if check_finite and not ws.isfinite(array).all():
        raise ValueError(
            "the array holds infinities or NaNs; pass check_finite=False to allow them"
        )
    return array.astype(inexact(array), copy=False)


def _square(x: Any, check_finite: bool, *others: Any) -> ws.Array:
    array = _operand(x, check_finite, *others)
    if array.ndim < 2 or array.shape[-1] != array.shape[-2]:
        raise ValueError(f"expected a square matrix, not shape {array.shape}")
    return array


def _system(a: Any, b: Any, check_finite: bool) -> tuple[ws.Array, ws.Array, Any]:
    """The matrix, the right-hand sides as columns, and the index that gives x the shape of b."""
    a = _square(a, check_finite, b)
    b = _operand(b, check_finite, a)
    if not b.ndim or b.shape[-min(b.ndim, 2)] != a.shape[-1]:
        raise ValueError(
            f"a matrix of shape {a.shape} cannot take a right-hand side of shape {b.shape}"
        )
    return (a, b[:, None], (..., 0)) if b.ndim == 1 else (a, b, ...)


def _substitute(
    a: ws.Array, b: ws.Array, is_upper: bool, is_unit: bool = False, trans: Any = 0
) -> ws.Array:
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"trans must be 0, 1, 2, 'N', 'T' or 'C', not {trans!r}")
    if trans not in (0, "N"):
        a, is_upper = a.mT if trans in (1, "T") else a.mT.conj(), not is_upper
    return _core.linalg_solve_triangular(a, b, is_upper, is_unit)[0]


def solve_triangular(
    a: Any,
    b: Any,
    trans: Any = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> ws.Array:
    """Solves with one triangle of a, or with its transpose (trans=1) or adjoint (trans=2)."""
    a, b, index = _system(a, b, check_finite)
    return _substitute(a, b, not lower, unit_diagonal, trans)[index]


def lu_factor(
    a: Any, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[ws.Array, ws.Array]:
    """L and U in one array, and the row that each row was exchanged with. It need not be square."""
    a = _operand(a, check_finite)
    if a.ndim < 2:
        raise ValueError(f"expected a matrix, not shape {a.shape}")
    rows = a.shape[-2]
    factors, pivots = _core.linalg_lu_factor(a[..., :rows])
    if rows < a.shape[-1]:
        rest = _permuted(a[..., rows:], _row_order(pivots, a.shape[:-1]))
        factors = ws.concat([factors, _substitute(factors, rest, False, True)], axis=-1)
    if not ws.diagonal(factors, 0, -2, -1).all():
        warnings.warn("the matrix is singular: U has a zero on its diagonal", LinAlgWarning, 2)
    return factors, pivots


def _row_order(pivots: Any, shape: tuple[int, ...]) -> Any:
    exchanges = on_host(pivots)
    if (
        exchanges.shape != shape
        or exchanges.dtype.kind not in "iu"
        or ((exchanges < 0) | (exchanges >= shape[-1])).any()
    ):
        raise ValueError(f"the pivots must be row numbers, of shape {shape}")
    order = np.broadcast_to(np.arange(shape[-1]), shape).copy()
    batch = np.indices(shape[:-1], sparse=True)
    for i in range(shape[-1]):
        other = (*batch, exchanges[..., i])
        order[other], order[..., i] = order[..., i].copy(), order[other]
    return order


def _permuted(x: ws.Array, rows: Any) -> ws.Array:
    x, rows = ws.broadcast_arrays(x, on_device(rows[..., None], x))
    return ws.take_along_axis(x, rows, axis=-2)


def lu_solve(
    lu_and_piv: tuple[Any, Any],
    b: Any,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> ws.Array:
    """Solves with the result of `lu_factor`. `trans` is as for `solve_triangular`."""
    factors, b, index = _system(lu_and_piv[0], b, check_finite)
    order = _row_order(lu_and_piv[1], factors.shape[:-1])
    if trans in (0, "N"):
        return _substitute(factors, _substitute(factors, _permuted(b, order), False, True), True)[
            index
        ]
    x = _substitute(factors, _substitute(factors, b, True, False, trans), False, True, trans)
    return _permuted(x, order.argsort(-1))[index]


def cholesky(
    a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> ws.Array:
    """The upper U with a = U^H U, or the lower L with a = L L^H. It reads that triangle of a."""
    a = _square(a, check_finite)
    return _core.linalg_cholesky(a)[0] if lower else _core.linalg_cholesky(a.mT)[0].mT


def cho_factor(
    a: Any, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[ws.Array, bool]:
    """`cholesky` and `lower`, for `cho_solve`."""
    return cholesky(a, lower, check_finite=check_finite), lower


def cho_solve(
    c_and_lower: tuple[Any, bool], b: Any, overwrite_b: bool = False, check_finite: bool = True
) -> ws.Array:
    """Solves with the result of `cho_factor`."""
    factor, b, index = _system(c_and_lower[0], b, check_finite)
    is_upper = not c_and_lower[1]
    halfway = _substitute(factor, b, is_upper, trans=2 * is_upper)
    return _substitute(factor, halfway, is_upper, trans=2 * (not is_upper))[index]


describe_arguments(
    globals(),
    b="A vector, or vectors as columns.",
    lower="Whether the lower triangle is meant, and not the upper one.",
    unit_diagonal="Takes the diagonal to be ones, without reading it.",
    overwrite_a="Has no effect.",
    overwrite_b="Has no effect.",
    check_finite="Raises ValueError for infinities and NaNs, which waits for the device.",
)
