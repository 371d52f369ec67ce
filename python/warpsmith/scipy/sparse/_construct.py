"""Building sparse matrices from diagonals and from other matrices."""

import itertools
import operator
from typing import Any

import numpy as np

import warpsmith as ws

from .._arguments import inexact, on_device
from ._base import Sparse, class_of
from ._entries import Entries, Shape, index_dtype
from ._formats import coo_array, spmatrix
from ._vector import as_row

__all__ = ["block_array", "block_diag", "bmat", "diags", "diags_array", "eye", "eye_array", "find"]
__all__ += ["hstack", "identity", "kron", "kronsum", "spdiags", "tril", "triu", "vstack"]


def _assemble(
    parts: list[Entries], shape: Shape, format: str | None, dtype: Any, is_matrix: bool
) -> Any:
    entries = Entries(*(ws.concat(arrays) for arrays in zip(*parts, strict=True)))
    entries = entries._replace(data=on_device(entries.data, dtype=dtype))
    return class_of(format or "csr", is_matrix)._of(entries, shape)


def _as_sparse(*matrices: Any) -> tuple[list[Sparse], bool]:
    """The matrices on one device, and whether the result is an spmatrix."""
    matrices = tuple(map(as_row, matrices))
    device = next((m.device for m in matrices if isinstance(m, Sparse | ws.Array)), None)
    ours = [m if isinstance(m, Sparse) else as_row(coo_array(m, device=device)) for m in matrices]
    return ours, all(isinstance(m, spmatrix) for m in matrices if isinstance(m, Sparse))


def _diagonals(
    diagonals: Any, offsets: Any, shape: Any, format: str | None, dtype: Any, is_matrix: bool
) -> Any:
    if np.ndim(offsets) == 0:
        diagonals, offsets = [diagonals], [offsets]
    lines = [ws.atleast_1d(on_device(line, *diagonals)) for line in diagonals]
    offsets = [operator.index(k) for k in offsets]
    if not lines or len(lines) != len(offsets) or len(set(offsets)) < len(offsets):
        raise ValueError(f"{len(lines)} diagonals need as many distinct offsets, not {offsets}")
    height, width = shape = (
        (lines[0].size + abs(offsets[0]),) * 2 if shape is None else tuple(shape)
    )
    parts = []
    for line, k in zip(lines, offsets, strict=True):
        length = min(height + k, width - k, height, width)
        if length < 0 or (line.size < length and line.size != 1):
            raise ValueError(
                f"a diagonal of {line.size} at offset {k} does not fit the shape {shape}"
            )
        places = ws.arange(length, dtype=index_dtype(*shape), device=line.device)
        entries = Entries(
            ws.broadcast_to(line.reshape(-1)[:length], (length,)),
            places + max(-k, 0),
            places + max(k, 0),
        )
        parts.append(entries.where(entries.data != 0))
    return _assemble(parts, shape, format, inexact(*lines) if dtype is ... else dtype, is_matrix)


def diags_array(
    diagonals: Any,
    /,
    *,
    offsets: Any = 0,
    shape: Any = None,
    format: str | None = None,
    dtype: Any = ...,
) -> Any:
    """An array with these diagonals. With a shape, a diagonal may be one number.

    Integers become floats, unless `dtype` is None or says otherwise.
    """
    return _diagonals(diagonals, offsets, shape, format, dtype, False)


def diags(
    diagonals: Any,
    offsets: Any = 0,
    shape: Any = None,
    format: str | None = None,
    dtype: Any = ...,
) -> Any:
    """As `diags_array`, but an spmatrix."""
    return _diagonals(diagonals, offsets, shape, format, dtype, True)


def spdiags(
    data: Any, diags: Any, m: Any = None, n: int | None = None, format: str | None = None
) -> Any:
    """A matrix whose diagonals are the rows of `data`, each element staying in its column."""
    rows, offsets = ws.atleast_2d(on_device(data)), np.atleast_1d(diags).tolist()
    shape = (rows.shape[1],) * 2 if m is None else m if n is None else (m, n)
    rows = ws.pad(rows, ((0, 0), (0, max(shape[1] - rows.shape[1], 0))))
    return _diagonals(
        [row[max(k, 0) :] for row, k in zip(rows, offsets, strict=True)],
        offsets,
        shape,
        format,
        rows.dtype,
        True,
    )


def _eye(m: int, n: int | None, k: int, dtype: Any, format: str | None, is_matrix: bool) -> Any:
    shape = m, m if n is None else n
    return _diagonals(
        1, min(max(k, -m), shape[1]), shape, format, ws.zeros(0, dtype).dtype, is_matrix
    )


def eye_array(
    m: int, n: int | None = None, *, k: int = 0, dtype: Any = None, format: str | None = None
) -> Any:
    """An array with ones on its k-th diagonal. Without `n`, it is square."""
    return _eye(m, n, k, dtype, format, False)


def eye(
    m: int, n: int | None = None, k: int = 0, dtype: Any = None, format: str | None = None
) -> Any:
    """As `eye_array`, but an spmatrix."""
    return _eye(m, n, k, dtype, format, True)


def identity(n: int, dtype: Any = None, format: str | None = None) -> Any:
    """The identity, as an spmatrix."""
    return eye(n, n, 0, dtype, format)


def _kron(a: Sparse, b: Sparse) -> tuple[Entries, Shape]:
    shape = a.shape[0] * b.shape[0], a.shape[1] * b.shape[1]
    left, right, dtype = a._entries(), b._entries(), index_dtype(*shape)
    rows, columns = (
        (left[k].astype(dtype)[:, None] * b.shape[k - 1] + right[k]).ravel() for k in (1, 2)
    )
    return Entries((left.data[:, None] * right.data).ravel(), rows, columns), shape


def kron(A: Any, B: Any, format: str | None = None) -> Any:
    """The Kronecker product."""
    (a, b), is_matrix = _as_sparse(A, B)
    return class_of(format or "csr", is_matrix)._of(*_kron(a, b))


def kronsum(A: Any, B: Any, format: str | None = None) -> Any:
    """kron(I, A) + kron(B, I), of two square matrices."""
    (a, b), is_matrix = _as_sparse(A, B)
    if a.shape[0] != a.shape[1] or b.shape[0] != b.shape[1]:
        raise ValueError(f"kronsum needs square matrices, not shapes {a.shape} and {b.shape}")
    with a.device:
        first, shape = _kron(eye(b.shape[0], dtype=a.dtype), a)
        second, _ = _kron(b, eye(a.shape[0], dtype=b.dtype))
    return _assemble([first, second], shape, format, None, is_matrix)


def _blocks(
    placed: list[tuple[int, int, Any]],
    format: str | None,
    dtype: Any,
    is_matrix: bool | None = None,
) -> Any:
    """Each matrix comes with its row and column in a grid."""
    if not placed:
        raise ValueError("there are no matrices to join")
    matrices, are_matrices = _as_sparse(*(block for *_, block in placed))
    edges = []
    for axis, name in enumerate(("row", "column")):
        extents: dict[int, int] = {}
        for place, matrix in zip(placed, matrices, strict=True):
            if extents.setdefault(place[axis], matrix.shape[axis]) != matrix.shape[axis]:
                raise ValueError(
                    f"{name} {place[axis]} of blocks has {extents[place[axis]]} {name}s, "
                    f"but one has shape {matrix.shape}"
                )
        edges.append([0, *itertools.accumulate(extents.get(k, 0) for k in range(max(extents) + 1))])
    shape, parts = (edges[0][-1], edges[1][-1]), []
    for (i, j, _), matrix in zip(placed, matrices, strict=True):
        data, rows, columns = matrix._entries()
        wide = index_dtype(*shape, like=rows.dtype)
        parts.append(
            Entries(data, rows.astype(wide) + edges[0][i], columns.astype(wide) + edges[1][j])
        )
    formats = {matrix.format for matrix in matrices}
    format = format or (formats.pop() if len(formats) == 1 else "coo")
    return _assemble(parts, shape, format, dtype, are_matrices if is_matrix is None else is_matrix)


def _grid(blocks: Any) -> list[tuple[int, int, Any]]:
    return [
        (i, j, block)
        for i, row in enumerate(blocks)
        for j, block in enumerate(row)
        if block is not None
    ]


def block_array(blocks: Any, *, format: str | None = None, dtype: Any = None) -> Any:
    """An array from rows of blocks, where None is all zeros."""
    return _blocks(_grid(blocks), format, dtype, False)


def bmat(blocks: Any, format: str | None = None, dtype: Any = None) -> Any:
    """As `block_array`, but an spmatrix unless a block is a sparse array."""
    return _blocks(_grid(blocks), format, dtype)


def hstack(blocks: Any, format: str | None = None, dtype: Any = None) -> Any:
    """The matrices side by side."""
    return bmat([blocks], format, dtype)


def vstack(blocks: Any, format: str | None = None, dtype: Any = None) -> Any:
    """The matrices one below another."""
    return bmat([[block] for block in blocks], format, dtype)


def block_diag(mats: Any, format: str | None = None, dtype: Any = None) -> Any:
    """The matrices along a diagonal."""
    return _blocks([(k, k, block) for k, block in enumerate(mats)], format, dtype)


def _triangle(A: Any, keeps: Any, k: int, format: str | None) -> Any:
    (matrix,), is_matrix = _as_sparse(A)
    entries = matrix._entries()
    return class_of(format or "coo", is_matrix)._of(
        entries.where(keeps(entries.columns - entries.rows, k)), matrix.shape
    )


def tril(A: Any, k: int = 0, format: str | None = None) -> Any:
    """The entries on and below the k-th diagonal."""
    return _triangle(A, operator.le, k, format)


def triu(A: Any, k: int = 0, format: str | None = None) -> Any:
    """The entries on and above the k-th diagonal."""
    return _triangle(A, operator.ge, k, format)


def find(A: Any) -> tuple[ws.Array, ws.Array, ws.Array]:
    """The rows, columns and values of the nonzero elements."""
    entries = as_row(coo_array(A))._merged()._entries()
    data, rows, columns = entries.where(entries.data != 0)
    return rows, columns, data
