"""Algorithms on the arrays that hold a sparse matrix's entries."""

from typing import Any, NamedTuple

import numpy as np

import warpsmith as ws

from ... import _scipy

Shape = tuple[int, int]


class Entries(NamedTuple):
    data: ws.Array
    rows: ws.Array
    columns: ws.Array

    def transposed(self) -> "Entries":
        return Entries(self.data, self.columns, self.rows)

    def at(self, positions: ws.Array) -> "Entries":
        return Entries(*(pick(part, positions) for part in self))

    def where(self, mask: ws.Array) -> "Entries":
        return self.at(ws.flatnonzero(mask))


def pick(values: ws.Array, positions: ws.Array) -> ws.Array:
    """values[positions], without the wait that a check of the positions costs."""
    return ws.take(values, positions, mode="clip") if positions.size else values[:0].copy()


def index_dtype(*sizes: int, like: Any = np.int32) -> np.dtype[Any]:
    return np.promote_types(like, np.int64 if max(sizes) >= 2**31 else np.int32)


def runs(indptr: ws.Array, count: int) -> ws.Array:
    """For each of `count` entries, the number of the run that it is in."""
    entries = ws.arange(count, dtype=indptr.dtype, device=indptr.device)
    return ws.searchsorted(indptr[1:], entries, side="right").astype(indptr.dtype)


def pointers(ascending: ws.Array, count: int) -> ws.Array:
    """Where each of `count` runs starts, and where the last ends. The inverse of `runs`."""
    dtype = index_dtype(count, ascending.size, like=ascending.dtype)
    return ws.searchsorted(
        ascending, ws.arange(count + 1, dtype=dtype, device=ascending.device)
    ).astype(dtype)


def sum_runs(data: ws.Array, indptr: ws.Array) -> ws.Array:
    if data.dtype == bool:
        return _scipy.csr_sum_rows(data.astype(np.int64), indptr) != 0
    return _scipy.csr_sum_rows(data, indptr)


def row_major_order(entries: Entries, shape: Shape) -> ws.Array:
    cells = shape[0] * shape[1]
    if cells >= 2**63:
        return ws.lexsort((entries.columns, entries.rows))
    dtype = index_dtype(cells)
    return ws.argsort(
        entries.rows.astype(dtype) * shape[1] + entries.columns.astype(dtype), stable=True
    )


def _merge_repeats(entries: Entries, shape: Shape) -> tuple[ws.Array, ws.Array, ws.Array]:
    """The order that sorts the entries, where each distinct one starts in it, and its source."""
    order = row_major_order(entries, shape)
    rows, columns = pick(entries.rows, order), pick(entries.columns, order)
    is_new = ws.ones(order.size + 1, bool, device=order.device)
    is_new[1:-1] = (rows[1:] != rows[:-1]) | (columns[1:] != columns[:-1])
    starts = ws.flatnonzero(is_new)
    return order, starts, pick(order, starts[:-1])


def canonical(entries: Entries, shape: Shape) -> Entries:
    """In row-major order, with repeated entries summed."""
    order, starts, firsts = _merge_repeats(entries, shape)
    return entries.at(firsts)._replace(data=sum_runs(pick(entries.data, order), starts))


def align(a: Entries, b: Entries, shape: Shape) -> tuple[Entries, ws.Array]:
    """Both matrices wherever either has an entry: the entries of a, and the values of b."""
    both = Entries(*(ws.concat(pair) for pair in zip(a, b, strict=True)))
    order, starts, firsts = _merge_repeats(both, shape)
    data, is_first = pick(both.data, order), order < a.data.size
    zero = ws.zeros((), data.dtype, device=data.device)
    left, right = (sum_runs(ws.where(mask, data, zero), starts) for mask in (is_first, ~is_first))
    return both.at(firsts)._replace(data=left), right


def gather_runs(indptr: ws.Array, chosen: ws.Array) -> tuple[ws.Array, ws.Array]:
    """Lists the entries of the chosen runs: each one's place in `chosen`, and its position."""
    starts = pick(indptr, chosen)
    ends = ws.cumulative_sum(
        pick(indptr[1:], chosen) - starts, dtype=np.int64, include_initial=True
    )
    count = int(ends[-1])
    owners = runs(ends, count)
    return owners, ws.arange(count, device=indptr.device) + pick(starts - ends[:-1], owners)


def product(
    a: Entries, data: ws.Array, indices: ws.Array, indptr: ws.Array, shape: Shape
) -> Entries:
    """`a` times a matrix of compressed rows: every product of two entries, sorted and summed."""
    owners, positions = gather_runs(indptr, a.columns)
    terms = pick(a.data, owners) * pick(data, positions)
    return canonical(Entries(terms, pick(a.rows, owners), pick(indices, positions)), shape)
