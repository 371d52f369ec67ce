"""Norms of sparse matrices."""

from typing import Any

import warpsmith as ws

from ...._base.checks import axis_indices
from ..._arguments import inexact
from .._base import is_sparse
from .._formats import csr_array
from .._vector import as_row
from ._eigen import eigsh
from ._operator import aslinearoperator

__all__ = ["norm"]


def _of_rows(sizes: Any, order: Any) -> Any:
    if order in (ws.inf, -ws.inf):
        data, rows, _ = sizes._entries()
        counts, ascending = (
            ws.diff(sizes.indptr),
            ws.concat([data[ws.lexsort((data, rows))], ws.zeros_like(data, shape=1)]),
        )
        if order > 0:
            return ws.where(counts > 0, ascending[sizes.indptr[1:] - 1], 0)
        return ws.where(counts == sizes.shape[1], ascending[sizes.indptr[:-1]], 0)
    if isinstance(order, str):
        raise ValueError(f"a sparse matrix's rows and columns have no norm of order {order!r}")
    return (sizes != 0).sum(1) if order == 0 else sizes.power(float(order)).sum(1) ** (1 / order)


def norm(x: Any, ord: Any = None, axis: Any = None) -> Any:
    """The matrix's norm of order "fro", 1, -1, inf, -inf or 2, or its vectors' along an axis.

    `ord` is that order, by default "fro", and `axis` that axis.
    """
    if not is_sparse(x):
        raise TypeError(
            f"expected a sparse matrix, not {type(x).__name__}; use warpsmith.linalg.norm"
        )
    matrix, axes = csr_array(as_row(x)), axis_indices(axis, 2)
    matrix = matrix.astype(inexact(matrix.data), copy=False)
    sizes = abs(matrix)
    if len(axes) == 1:
        return _of_rows(sizes if axes[0] else sizes.T.tocsr(), 2 if ord is None else ord)
    if ord in (None, "fro", "f") or (ord == 2 and min(matrix.shape) < 2):
        return ws.linalg.norm(sizes.data)
    if ord == 2:
        operator = aslinearoperator(matrix)
        return ws.sqrt(eigsh(operator.H @ operator, 1, return_eigenvectors=False)[0])
    if ord not in (1, -1, ws.inf, -ws.inf):
        raise ValueError(f"a sparse matrix has no norm of order {ord!r}")
    sums = sizes.sum(axes[abs(ord) != 1])
    return sums.max() if ord > 0 else sums.min()
