"""The three formats, and the checks of a structure that a user gives."""

from __future__ import annotations

import operator
from collections.abc import Sized
from typing import Any, ClassVar, Self

import numpy as np

import warpsmith as ws

from ... import _scipy
from .._arguments import inexact, on_device
from ._base import CLASSES, Sparse, class_of, is_sparse
from ._entries import (
    Entries,
    Shape,
    canonical,
    index_dtype,
    pick,
    pointers,
    product,
    row_major_order,
    runs,
)
from ._vector import Vector, as_row

__all__ = ["coo_array", "coo_matrix", "csc_array", "csc_matrix", "csr_array", "csr_matrix"]
__all__ += ["issparse", "isspmatrix", "isspmatrix_coo", "isspmatrix_csc", "isspmatrix_csr"]
__all__ += ["sparray", "spmatrix"]


def _shape(shape: Any) -> Shape:
    extents = tuple(map(operator.index, shape))
    if len(extents) != 2 or min(extents) < 0:
        raise ValueError(f"a sparse matrix has two extents, neither negative, not {shape}")
    return extents[0], extents[1]


def _indices(name: str, given: Any, data: ws.Array, copy: bool) -> ws.Array:
    array = ws.asarray(given, device=data.device, copy=copy or None)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(
            f"{name} must be integers along one axis, not {array.dtype} of shape {array.shape}"
        )
    return array if array.dtype in (np.int32, np.int64) else array.astype(np.int64)


def _extent(name: str, indices: ws.Array, data: ws.Array, extent: int | None) -> int:
    """Checks the indices against an extent, or finds the least that holds them."""
    if indices.shape != data.shape:
        raise ValueError(f"{name} has shape {indices.shape}, but data has shape {data.shape}")
    if not indices.size:
        if extent is None:
            raise ValueError("a matrix with no entries needs a shape")
        return extent
    least, most = ws.stack([indices.min(), indices.max()]).tolist()
    if least < 0 or (extent is not None and most >= extent):
        raise ValueError(
            f"{name} holds {least if least < 0 else most}, which is outside the matrix"
        )
    return int(most + 1 if extent is None else extent)


def _checked_entries(
    data: ws.Array, coordinates: Any, shape: Shape | None, copy: bool
) -> tuple[Entries, Shape]:
    if len(coordinates) != 2:
        raise ValueError(f"a sparse matrix needs two arrays of coordinates, not {len(coordinates)}")
    rows, columns = (
        _indices(name, part, data, copy)
        for name, part in zip(("row", "col"), coordinates, strict=True)
    )
    height, width = shape or (None, None)
    return Entries(data, rows, columns), (
        _extent("row", rows, data, height),
        _extent("col", columns, data, width),
    )


class _Format(Sparse):
    def __init_subclass__(cls) -> None:
        if hasattr(cls, "format") and cls.__module__ == __name__ and cls.__name__[0] != "_":
            CLASSES[cls.format, cls._is_matrix] = cls

    def __init__(
        self,
        arg1: Any,
        shape: Any = None,
        dtype: Any = None,
        copy: bool = False,
        *,
        maxprint: int | None = None,
        device: Any = None,
    ) -> None:
        """From a dense or sparse matrix, a shape, (data, (row, col)) or (data, indices, indptr)."""
        shape = None if shape is None else _shape(shape)
        made = self._read(arg1, shape, dtype, copy, device)
        if shape not in (None, made.shape):
            raise ValueError(f"the shape {shape} was given for a matrix of shape {made.shape}")
        if made.dtype.kind not in "biufc" or made.dtype == np.float16:
            raise ValueError(f"a sparse matrix cannot hold {made.dtype}; convert with astype")
        vars(self).update(vars(made))
        self.maxprint = self.maxprint if maxprint is None else maxprint

    @classmethod
    def _read(cls, source: Any, shape: Shape | None, dtype: Any, copy: bool, device: Any) -> Sparse:
        source = as_row(source)
        if is_sparse(source) and source.ndim == 1:
            source = source.reshape(1, -1)
        if isinstance(source, Sparse):
            moved = source if device is None else source.to_device(device)
            return moved.asformat(cls.format, copy).astype(dtype or source.dtype, copy=False)  # type: ignore[no-any-return]
        if is_sparse(source):
            if source.format == cls.format != "coo":
                return cls._read(
                    (source.data, source.indices, source.indptr),
                    _shape(source.shape),
                    dtype,
                    False,
                    device,
                )
            source = source.tocoo()
            return cls._read(
                (source.data, (source.row, source.col)), _shape(source.shape), dtype, False, device
            )
        if not isinstance(source, tuple):
            dense = ws.atleast_2d(ws.asarray(source, dtype=dtype, device=device))
            shape = _shape(dense.shape)
            rows, columns = (x.astype(index_dtype(*shape)) for x in ws.nonzero(dense))
            return cls._of(Entries(dense[rows, columns], rows, columns), shape, True)
        if all(isinstance(n, int | np.integer) for n in source):
            data = ws.zeros(0, dtype, device=device)
            none = data.astype(np.int32)
            return cls._of(Entries(data, none, none), _shape(source), True)
        data = ws.asarray(source[0], dtype=dtype, device=device, copy=copy or None)
        if len(source) == 2:
            return cls._of(*_checked_entries(data, source[1], shape, copy))
        if len(source) != 3 or not issubclass(cls, _Compressed):
            raise ValueError(f"{cls.__name__} cannot be made from a tuple of {len(source)}")
        return cls._checked(
            data,
            _indices("indices", source[1], data, copy),
            _indices("indptr", source[2], data, copy),
            shape,
        )

    @property
    def has_canonical_format(self) -> bool:
        """Whether the entries are sorted, and none repeats."""
        return self._is_ascending(operator.lt)

    def _is_ascending(self, precedes: Any) -> bool:
        entries = self._entries()
        _, major, minor = entries.transposed() if self.format == "csc" else entries
        return bool(
            ws.where(
                major[:-1] == major[1:], precedes(minor[:-1], minor[1:]), major[:-1] < major[1:]
            ).all()
        )


class _Coordinates(_Format):
    format = "coo"
    row: ws.Array
    col: ws.Array

    @property
    def coords(self) -> tuple[ws.Array, ws.Array]:
        """`row` and `col`."""
        return self.row, self.col

    @classmethod
    def _of(cls, entries: Entries, shape: Shape, is_canonical: bool = False) -> Self:
        result = object.__new__(cls)
        dtype = index_dtype(*shape, like=np.result_type(entries.rows.dtype, entries.columns.dtype))
        result.row, result.col = (on_device(part, dtype=dtype) for part in entries[1:])
        result.data, result.shape, result._is_canonical = entries.data, shape, is_canonical
        return result

    def _entries(self) -> Entries:
        return Entries(self.data, self.row, self.col)

    def _parts(self) -> tuple[ws.Array, ...]:
        return self.coords

    def _transposed(self) -> Any:
        return self._of(self._entries().transposed(), self.shape[::-1])


class _Compressed(_Format):
    _major: ClassVar[int]  # the axis that indptr runs along
    indices: ws.Array
    indptr: ws.Array
    # What follows from the structure. Matrices that share the structure share this.
    _memo: dict[str, Any]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("indices", "indptr"):
            vars(self).update(_memo={}, _is_canonical=False)
        super().__setattr__(name, value)

    @classmethod
    def _holding(cls, data: ws.Array, indices: ws.Array, indptr: ws.Array, shape: Shape) -> Self:
        result = object.__new__(cls)
        dtype = index_dtype(*shape, data.size, like=np.result_type(indices.dtype, indptr.dtype))
        result.indices, result.indptr = (
            on_device(indices, dtype=dtype),
            on_device(indptr, dtype=dtype),
        )
        result.data, result.shape = data, shape
        result._memo["longest"] = int(ws.diff(indptr).max()) if indptr.size > 1 else 0
        return result

    @classmethod
    def _checked(
        cls, data: ws.Array, indices: ws.Array, indptr: ws.Array, shape: Shape | None
    ) -> Self:
        count = max(indptr.size - 1, 0) if shape is None else shape[cls._major]
        if indptr.size != count + 1:
            raise ValueError(f"indptr has {indptr.size} elements, but needs {count + 1}")
        if data.shape != indices.shape:
            raise ValueError(f"indices has shape {indices.shape}, but data has shape {data.shape}")
        first, last = int(indptr[0]), int(indptr[-1])
        if first != 0 or last > data.size:
            raise ValueError(
                f"indptr must go from 0 to at most {data.size}, not from {first} to {last}"
            )
        if (indptr[1:] < indptr[:-1]).any():
            raise ValueError("indptr must not decrease")
        data, indices = data[:last], indices[:last]
        other = _extent("indices", indices, data, shape[1 - cls._major] if shape else None)
        return cls._holding(data, indices, indptr, (other, count) if cls._major else (count, other))

    def check_format(self, full_check: bool = True) -> None:
        """Raises ValueError if the structure is malformed.

        The check is always complete, whatever `full_check` is.
        """
        self._checked(self.data, self.indices, self.indptr, self.shape)

    @classmethod
    def _of(cls, entries: Entries, shape: Shape, is_canonical: bool = False) -> Self:
        if cls._major:
            entries = canonical(entries.transposed(), shape[::-1])
        elif not is_canonical:
            entries = canonical(entries, shape)
        result = cls._holding(
            entries.data, entries.columns, pointers(entries.rows, shape[cls._major]), shape
        )
        result._is_canonical = True
        return result

    def _entries(self) -> Entries:
        entries = Entries(self.data, runs(self.indptr, self.nnz), self.indices)
        return entries.transposed() if self._major else entries

    def _parts(self) -> tuple[ws.Array, ...]:
        return self.indices, self.indptr

    def _transposed(self) -> Any:
        result = self._with_data(
            self.data, class_of("csr" if self._major else "csc", self._is_matrix)
        )
        result.shape = self.shape[::-1]
        return result

    def _times(self, dense: ws.Array) -> ws.Array:
        data, rows = self.data, self
        if self._major:
            if "order" not in self._memo:
                _, i, j = self._entries()
                order = ws.argsort(i, stable=True)
                self._memo["rows"] = csr_array._holding(
                    order, pick(j, order), pointers(pick(i, order), self.shape[0]), self.shape
                )
                self._memo["order"] = order
            data, rows = pick(data, self._memo["order"]), self._memo["rows"]
        are_bools = data.dtype == bool and dense.dtype == bool
        result = _scipy.csr_matmul(
            data.astype(np.int64) if are_bools else data,
            rows.indices,
            rows.indptr,
            rows._memo.get("longest", 0),
            dense,
        )
        return result != 0 if are_bools else result

    def _times_rows(self, right: _Compressed) -> Any:
        """The product of two CSR matrices."""
        shape, parts = (self.shape[0], right.shape[1]), None
        if np.result_type(self.dtype, right.dtype).kind != "b":
            left = self.data, self.indices, self.indptr
            parts = _scipy.csr_multiply(*left, right.data, right.indices, right.indptr, shape[1])
        if parts is None:
            entries = product(self._entries(), right.data, right.indices, right.indptr, shape)
            return self._new(entries, shape, True)
        result = self._holding(*parts, shape)
        result._is_canonical = True
        if not result.data.all():
            result.eliminate_zeros()
        return result

    @property
    def has_sorted_indices(self) -> bool:
        """Whether the entries of each row of CSR, or column of CSC, are in order."""
        return self._is_ascending(operator.le)

    def sort_indices(self) -> None:
        """Sorts the entries of each row of a CSR matrix, or each column of a CSC one."""
        entries = (self.T if self._major else self)._entries()
        order = row_major_order(entries, self.shape[::-1] if self._major else self.shape)
        self.data, self.indices = pick(self.data, order), pick(self.indices, order)

    def sorted_indices(self) -> Self:
        """A copy after `sort_indices`."""
        result = self.copy()
        result.sort_indices()
        return result


def _has_one_axis(source: Any, shape: Any) -> bool:
    if shape is not None:
        return len(shape) == 1
    if isinstance(source, tuple):
        return len(source) == 1 or (
            len(source) == 2 and isinstance(source[1], Sized) and len(source[1]) == 1
        )
    if isinstance(source, list):
        return not (source and np.iterable(source[0]))
    return getattr(source, "ndim", 2) == 1


class sparray:
    """The base of the sparse arrays, whose * and ** work on each element."""

    def __new__(cls, arg1: Any, shape: Any = None, *arguments: Any, **options: Any) -> Any:
        if not _has_one_axis(arg1, shape) or issubclass(cls, csc_array):
            return super().__new__(cls)
        if isinstance(arg1, tuple) and len(arg1) == 1:
            arg1 = (1, *arg1)
        elif isinstance(arg1, tuple) and len(arg1) == 2:
            arg1 = (arg1[0], (np.zeros(len(arg1[0]), np.int32), *arg1[1]))
        row: Any = super().__new__(cls)
        row.__init__(arg1, None if shape is None else (1, *shape), *arguments, **options)
        return Vector(row)


class spmatrix:
    """The base of the sparse matrices, whose * and ** are matrix products."""

    _is_matrix: ClassVar[bool] = True

    def getH(self: Any) -> Any:
        """The conjugate transpose."""
        return self.T.conjugate()

    def asfptype(self: Any) -> Any:
        """The matrix, converted to floats if it holds integers or bools."""
        return self.astype(inexact(self.data), copy=False)


class coo_array(sparray, _Coordinates):
    """Entries in any order, as `data`, `row` and `col`.

    `arg1` is a dense or sparse matrix, a shape, or `(data, (row, col))`. The other arguments are
    those of csr_array.
    """


class coo_matrix(spmatrix, _Coordinates):
    """As coo_array, but * is the matrix product."""


class csr_array(sparray, _Compressed):
    """Compressed rows: row i has the entries of `data` and `indices` from `indptr[i]` on.

    `arg1` is a dense or sparse matrix, a shape, `(data, (row, col))` or `(data, indices, indptr)`.
    `shape` and `dtype` are by default those that it implies. With `copy`, its entries are always a
    copy. Host data goes to `device`.
    """

    format, _major = "csr", 0


class csr_matrix(spmatrix, _Compressed):
    """As csr_array, but * is the matrix product."""

    format, _major = "csr", 0


class csc_array(sparray, _Compressed):
    """Compressed columns: column j has the entries of `data` and `indices` from `indptr[j]` on.

    `arg1` is a dense or sparse matrix, a shape, `(data, (row, col))` or `(data, indices, indptr)`.
    `shape` and `dtype` are by default those that it implies. With `copy`, its entries are always a
    copy. Host data goes to `device`.
    """

    format, _major = "csc", 1


class csc_matrix(spmatrix, _Compressed):
    """As csc_array, but * is the matrix product."""

    format, _major = "csc", 1


def issparse(x: Any) -> bool:
    """Whether it is a sparse array or matrix on a device."""
    return isinstance(x, Sparse | Vector)


def isspmatrix(x: Any) -> bool:
    """Whether it is a sparse matrix on a device, and not a sparse array."""
    return isinstance(x, spmatrix)


def isspmatrix_coo(x: Any) -> bool:
    """Whether it is a coo_matrix."""
    return isinstance(x, coo_matrix)


def isspmatrix_csc(x: Any) -> bool:
    """Whether it is a csc_matrix."""
    return isinstance(x, csc_matrix)


def isspmatrix_csr(x: Any) -> bool:
    """Whether it is a csr_matrix."""
    return isinstance(x, csr_matrix)
