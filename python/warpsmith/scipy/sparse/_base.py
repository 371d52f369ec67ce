"""What sparse matrices of every format can do."""

from __future__ import annotations

import abc
import numbers
import operator
import warnings
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np

import warpsmith as ws

from ..._base.checks import axis_index, axis_indices, stored
from .._arguments import inexact, on_device
from ._entries import Entries, Shape, align, canonical, gather_runs, pick, sum_runs
from ._vector import Vector, as_row

# The public classes, by their format and by whether * is their matrix product.
CLASSES: dict[tuple[str, bool], type[Sparse]] = {}


class SparseWarning(Warning):
    """The base of the warnings about sparse matrices."""


class SparseEfficiencyWarning(SparseWarning):
    """An operation filled a sparse matrix."""


def class_of(format: str, is_matrix: bool) -> type[Sparse]:
    if (format, is_matrix) not in CLASSES:
        raise ValueError(f"the format must be 'csr', 'csc' or 'coo', not {format!r}")
    return CLASSES[format, is_matrix]


def is_sparse(x: Any) -> bool:
    """Whether it is one of ours, or of SciPy's."""
    return hasattr(x, "tocoo") and hasattr(x, "nnz")


def _is_number(x: Any) -> bool:
    return isinstance(x, numbers.Number) or getattr(x, "shape", None) == ()


def _with_values(function: Callable[..., ws.Array]) -> Callable[[Sparse], Any]:
    """A method that applies a function, which keeps zero, to the entries."""

    def method(self: Sparse) -> Any:
        merged = self._merged()
        return merged._with_data(function(merged.data))

    method.__doc__ = f"The matrix of each element's {function.__name__}."
    return method


class Sparse(abc.ABC):
    format: ClassVar[str]
    _is_matrix: ClassVar[bool] = False
    # NumPy's operators, and those of warpsmith.Array, then leave the work to ours.
    __array_ufunc__ = None
    __array_priority__ = 1000.0
    ndim = 2
    maxprint = 50
    data: ws.Array
    shape: Shape
    _is_canonical = False  # known to be sorted, with no entry repeated

    @abc.abstractmethod
    def __init__(
        self,
        arg1: Any,
        shape: Any = None,
        dtype: Any = None,
        copy: bool = False,
        *,
        maxprint: int | None = None,
        device: Any = None,
    ) -> None: ...

    @abc.abstractmethod
    def _entries(self) -> Entries: ...

    @classmethod
    @abc.abstractmethod
    def _of(cls, entries: Entries, shape: Shape, is_canonical: bool = False) -> Self:
        """From entries that lie within the shape. Canonical ones are in row-major order."""

    @abc.abstractmethod
    def _parts(self) -> tuple[ws.Array, ...]:
        """The arrays of indices."""

    @abc.abstractmethod
    def _transposed(self) -> Any: ...

    def _times(self, dense: ws.Array) -> ws.Array:
        return self.tocsr()._times(dense)  # type: ignore[no-any-return]

    def _with_data(self, data: ws.Array, kind: type[Any] | None = None) -> Any:
        """The same structure, which the two share."""
        result = object.__new__(kind or type(self))
        vars(result).update(vars(self), data=data)
        return result

    def _new(self, entries: Entries, shape: Shape, is_canonical: bool = False) -> Any:
        """The result of arithmetic, which is compressed and stores no zeros."""
        kind = class_of("csc" if self.format == "csc" else "csr", self._is_matrix)
        return kind._of(entries.where(entries.data != 0), shape, is_canonical)

    def _sparse(self, other: Any) -> Sparse:
        if not isinstance(other, Sparse):
            other = as_row(class_of("csr", False)(other, device=self.device))
        return other  # type: ignore[no-any-return]

    def _merged(self) -> Self:
        return (
            self
            if self._is_canonical
            else self._of(canonical(self._entries(), self.shape), self.shape, True)
        )

    # ---- Properties and conversions ----

    @property
    def dtype(self) -> np.dtype[Any]:
        """The dtype of the entries."""
        return self.data.dtype

    @property
    def device(self) -> ws.Device:
        """The device that holds the entries."""
        return self.data.device

    @property
    def nnz(self) -> int:
        """The number of stored entries."""
        return self.data.size

    size = nnz

    def __repr__(self) -> str:
        kind = f"{type(self).__name__} of {self.dtype} on {self.device}"
        return f"<{kind}, with {self.nnz} stored entries and shape {self.shape}>"

    def __str__(self) -> str:
        """The description, and the first `maxprint` entries."""
        shown = zip(*(part[: self.maxprint].tolist() for part in self._entries()), strict=True)
        lines = [f"  ({row}, {column})\t{value}" for value, row, column in shown]
        return "\n".join([repr(self), *lines, *["  ..."] * (self.nnz > self.maxprint)])

    def __bool__(self) -> bool:
        if self.shape != (1, 1):
            raise ValueError(f"a matrix of shape {self.shape} is neither true nor false; use nnz")
        return bool(self.toarray())

    def __array__(self, *arguments: Any, **options: Any) -> Any:
        raise TypeError(
            "a sparse matrix is not made dense by itself; use toarray(), or get() for SciPy's"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        parts = (self.data, self._parts()) if self.format == "coo" else (self.data, *self._parts())
        return type(self), (parts, self.shape)

    def get(self) -> Any:
        """A copy on the host, as SciPy's class of the same name."""
        import scipy.sparse  # type: ignore[import-untyped]

        data, parts = self.data.get(), tuple(part.get() for part in self._parts())
        kind = getattr(scipy.sparse, f"{self.format}_{'matrix' if self._is_matrix else 'array'}")
        return kind((data, parts) if self.format == "coo" else (data, *parts), shape=self.shape)

    def copy(self) -> Self:
        """A matrix that shares no array with this one."""
        return type(self)(*self.__reduce__()[1], copy=True)  # type: ignore[misc]

    def to_device(self, device: Any) -> Self:
        """The matrix on that device."""
        return type(self)(*self.__reduce__()[1], device=device)

    def astype(self, dtype: Any, casting: Any = "unsafe", copy: bool = True) -> Any:
        """The matrix with entries of that dtype. The two share their arrays of indices.

        `casting` and `copy` apply to the entries, as for Array.astype.
        """
        source = self if self.dtype == dtype else self._merged()
        return source._with_data(source.data.astype(dtype, casting=casting, copy=copy))

    def asformat(self, format: str | None, copy: bool = False) -> Any:
        """The matrix in the format "csr", "csc" or "coo". SciPy's other formats are refused.

        With `copy`, the result's entries are a copy.
        """
        if format is None or format == self.format:
            return self.copy() if copy else self
        is_ordered = self._is_canonical and self.format != "csc"
        result = class_of(format, self._is_matrix)._of(self._entries(), self.shape, is_ordered)
        return result._with_data(result.data.copy()) if copy else result

    def tocsr(self, copy: bool = False) -> Any:
        """The matrix as compressed rows, which is the format for products.

        With `copy`, the result's entries are a copy.
        """
        return self.asformat("csr", copy)

    def tocsc(self, copy: bool = False) -> Any:
        """The matrix as compressed columns.

        With `copy`, the result's entries are a copy.
        """
        return self.asformat("csc", copy)

    def tocoo(self, copy: bool = False) -> Any:
        """The matrix as coordinates.

        With `copy`, the result's entries are a copy.
        """
        return self.asformat("coo", copy)

    def toarray(self, order: Any = None, out: ws.Array | None = None) -> ws.Array:
        """The dense matrix, as a device array. `order` is "C" or "F".

        `out` receives it.
        """
        data, rows, columns = self._merged()._entries()
        dense = ws.zeros(self.shape, self.dtype, order=order or "C", device=self.device)
        dense[rows, columns] = data
        return stored(dense, out)

    todense = toarray

    def transpose(self, axes: Any = None, copy: bool = False) -> Any:
        """The transpose, which shares the entries. That of CSR is CSC.

        `axes` can only be (1, 0). With `copy`, the result's entries are a copy.
        """
        if axes is not None and tuple(axes) != (1, 0):
            raise ValueError(f"a sparse matrix's axes can only be swapped, not ordered as {axes}")
        return self._transposed().copy() if copy else self._transposed()

    T = property(transpose)

    def reshape(self, *shape: Any, order: str = "C", copy: bool = False) -> Any:
        """A copy with another shape, in the COO format.

        `order` is "C" or "F": the order in which elements are read and placed.
        """
        new = np.broadcast_to(False, self.shape).reshape(*shape).shape
        if len(new) == 1 and not self._is_matrix:
            return Vector(self.reshape(1, -1, order=order))
        if len(new) != 2 or order not in ("C", "F"):
            raise ValueError(
                f"a sparse matrix needs two axes in order 'C' or 'F', not {new} in {order!r}"
            )
        if order == "F":
            return self.T.reshape(new[::-1]).T
        data, rows, columns = self._entries()
        flat = rows.astype(np.int64) * self.shape[1] + columns
        return class_of("coo", self._is_matrix)(
            (data, ws.divmod(flat, max(new[1], 1))), new, copy=True
        )

    def sum_duplicates(self) -> None:
        """Sorts the entries, and sums those that repeat."""
        vars(self).update(vars(self._merged()))

    def eliminate_zeros(self) -> None:
        """Removes the stored entries that are zero."""
        source = self._merged() if self.format != "coo" else self
        entries = source._entries().where(source.data != 0)
        vars(self).update(
            vars(self._of(entries, self.shape, source._is_canonical and self.format != "csc"))
        )

    def nonzero(self) -> tuple[ws.Array, ws.Array]:
        """The rows and the columns of the nonzero elements, in row-major order."""
        entries = canonical(self._entries(), self.shape)
        return entries.where(entries.data != 0)[1:]

    def count_nonzero(self, axis: int | None = None) -> Any:
        """How many elements are not zero: in all, or as an array along an axis."""
        counts = self.astype(bool).sum(axis)
        return int(counts) if axis is None else counts.reshape(-1)

    # ---- Sums, diagonals and indexing ----

    def sum(self, axis: Any = None, dtype: Any = None, out: ws.Array | None = None) -> ws.Array:
        """The sum of all elements, or along an axis.

        `axis` is 0, 1 or None. The result is dense, has the given `dtype`, and is written to `out`
        if that is given.
        """
        axes = axis_indices(axis, 2)
        if len(axes) == 2:
            return stored(
                (self._merged() if self.dtype == bool else self).data.sum(dtype=dtype), out
            )
        rows = (self if axes == (1,) else self.T).tocsr()
        wide = np.zeros(0, self.dtype).sum(dtype=dtype).dtype
        sums = sum_runs(rows.data.astype(wide, copy=False), rows.indptr)
        return stored(ws.expand_dims(sums, axis=axes[0]) if self._is_matrix else sums, out)

    def mean(self, axis: Any = None, dtype: Any = None, out: ws.Array | None = None) -> ws.Array:
        """The mean of all elements or along an axis, zeros included.

        `axis` is 0, 1 or None. The result is dense, has the given `dtype`, and is written to `out`
        if that is given.
        """
        count = int(np.prod([float(self.shape[a]) for a in axis_indices(axis, 2)]))
        means = self.sum(axis, inexact(self.data)) / float(count)
        return stored(on_device(means, dtype=dtype), out)

    def diagonal(self, k: int = 0) -> ws.Array:
        """The k-th diagonal; those above the main one are positive."""
        rows, columns = self.shape
        length = max(min(rows + min(k, 0), columns - max(k, 0)), 0)
        if not length:
            return self.data[:0].copy()
        matrix = self.tocsr()
        data, i, j = matrix._entries()
        return sum_runs(
            ws.where(j - i == k, data, ws.zeros_like(data)),
            matrix.indptr[max(-k, 0) :][: length + 1],
        )

    def setdiag(self, values: Any, k: int = 0) -> None:
        """Sets the k-th diagonal to a number, or as much of it as there are values."""
        if not -self.shape[0] < k < self.shape[1]:
            raise ValueError(f"a matrix of shape {self.shape} has no diagonal {k}")
        length = min(self.shape[0] + min(k, 0), self.shape[1] - max(k, 0))
        line = on_device(values, self, dtype=self.dtype)
        line = line[:length] if line.ndim else ws.broadcast_to(line, (length,))
        old = self._entries()
        places = ws.arange(len(line), dtype=old.rows.dtype, device=self.device)
        new = Entries(line, places + max(-k, 0), places + max(k, 0))
        old = old.where((old.columns - old.rows != k) | (old.rows >= len(line) + max(-k, 0)))
        both = Entries(*(ws.concat(pair) for pair in zip(old, new, strict=True)))
        vars(self).update(vars(self._of(both, self.shape)))

    def trace(self, offset: int = 0) -> ws.Array:
        """The sum of the diagonal `offset` places above the main one."""
        return self.diagonal(offset).sum()

    def _positions(self, key: Any, axis: int) -> ws.Array:
        extent = self.shape[axis]
        if isinstance(key, slice):
            return ws.arange(*key.indices(extent), device=self.device)
        chosen = on_device(key, self)
        if chosen.dtype == bool and chosen.shape == (extent,):
            return ws.flatnonzero(chosen)
        if chosen.size and chosen.dtype.kind not in "iu":
            raise IndexError(
                f"an index must be a slice, integers or a mask of {extent}, "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        chosen = chosen.astype(np.int64)
        if ((chosen < -extent) | (chosen >= extent)).any():
            raise IndexError(f"an index is out of range for axis {axis}, of length {extent}")
        return chosen % max(extent, 1)

    def _rows(self, key: Any, axis: int) -> Any:
        """Picks along an axis, and gives what it picked as the rows of a matrix."""
        matrix = (self.T if axis else self).tocsr()._merged()
        if isinstance(key, slice) and key == slice(None):
            return matrix._with_data(matrix.data.copy())
        chosen = self._positions(key, axis).reshape(-1)
        owners, positions = gather_runs(matrix.indptr, chosen)
        entries = Entries(
            pick(matrix.data, positions),
            owners.astype(matrix.indptr.dtype),
            pick(matrix.indices, positions),
        )
        return matrix._of(entries, (chosen.size, matrix.shape[1]), True)

    def __getitem__(self, key: Any) -> Any:
        """Rows and columns, by slices, numbers, lists or masks. Two lists pick single elements."""
        if getattr(key, "shape", None) == self.shape and key.dtype == bool:
            return self[self._sparse(key).nonzero()]
        keys = (
            (*key, slice(None))[: max(len(key), 2)]
            if isinstance(key, tuple)
            else (key, slice(None))
        )
        if len(keys) != 2:
            raise IndexError(f"a sparse matrix takes one or two indices, not {len(key)}")
        i, j = (slice(None) if k is ... else k for k in keys)
        if not (isinstance(i, slice) or isinstance(j, slice)):
            i, j = on_device(i, self), on_device(j, self)
            if i.shape[1:] == (1,) and (j.ndim == 1 or j.shape[:-1] == (1,)):
                return self._rows(i, 0)._rows(j, 1).T.asformat(self.format)
            if i.ndim > 1 or j.ndim > 1:
                return type(self)(self._elements(i, j))
            if i.ndim == j.ndim:
                values = self._elements(i, j)
                return values[None] if i.ndim and self._is_matrix else values
        elif any(not isinstance(k, slice) and np.ndim(k) > 1 for k in (i, j)):
            raise IndexError("beside a slice, an index must have at most one axis")
        rows = self._rows(i, 0)
        block = rows if isinstance(j, slice) and j == slice(None) else rows._rows(j, 1).T
        if not self._is_matrix and (_is_number(i) or _is_number(j)):
            return Vector((block if _is_number(i) else block.T).tocoo())
        return block.asformat(self.format)

    def _elements(self, i: Any, j: Any) -> ws.Array:
        first, second = ws.broadcast_arrays(self._positions(i, 0), self._positions(j, 1))
        rows = self._rows(first.ravel(), 0)
        data, owners, columns = rows._entries()
        is_wanted = columns == pick(second.ravel(), owners)
        values = sum_runs(ws.where(is_wanted, data, ws.zeros_like(data)), rows.indptr)
        return values.reshape(first.shape)

    def getrow(self, i: int) -> Any:
        """Row i, with two axes."""
        return self[[i]]

    def getcol(self, j: int) -> Any:
        """Column j, with two axes."""
        return self[:, [j]]

    def getnnz(self, axis: int | None = None) -> Any:
        """How many entries are stored: in all, or as an array along an axis."""
        if axis is None:
            return self.nnz
        other = 1 - axis_index(axis, 2)
        return ws.bincount(self._entries()[1 + other], minlength=self.shape[other])

    # ---- Arithmetic ----

    __abs__, sqrt, sign = _with_values(ws.abs), _with_values(ws.sqrt), _with_values(ws.sign)
    sin, tan, sinh, tanh = map(_with_values, (ws.sin, ws.tan, ws.sinh, ws.tanh))
    log1p, expm1, floor, ceil, rint = map(
        _with_values, (ws.log1p, ws.expm1, ws.floor, ws.ceil, ws.rint)
    )

    arcsin, arctan, arcsinh, arctanh = map(_with_values, (ws.asin, ws.atan, ws.asinh, ws.atanh))
    trunc, deg2rad, rad2deg = map(_with_values, (ws.trunc, ws.deg2rad, ws.rad2deg))

    def __round__(self, ndigits: int = 0) -> Any:
        merged = self._merged()
        return merged._with_data(ws.round(merged.data, ndigits))

    def __neg__(self) -> Any:
        return self._with_data(-self.data)

    def conjugate(self, copy: bool = True) -> Any:
        """The complex conjugate of each element.

        Without `copy`, a real matrix is returned itself.
        """
        if self.dtype.kind == "c":
            return self._with_data(self.data.conj())
        return self._with_data(self.data.copy()) if copy else self

    conj = conjugate

    @property
    def real(self) -> Any:
        """The real part of each element."""
        return self._with_data(self.data.real)

    @property
    def imag(self) -> Any:
        """The imaginary part of each element."""
        return self._with_data(self.data.imag)

    def power(self, n: Any, dtype: Any = None) -> Any:
        """Raises each stored entry to a power, which is not zero.

        `n` is the power, and the entries are converted to `dtype` first.
        """
        if n == 0:
            raise ValueError(f"the power {n} would make every element nonzero; use toarray()")
        return _with_values(lambda x: on_device(x, dtype=dtype) ** n)(self)

    def _filled(self, dense: ws.Array) -> Any:
        message = "this operation fills the matrix, since it does not keep zeros; use toarray()"
        warnings.warn(message, SparseEfficiencyWarning, 4)
        return class_of("csc" if self.format == "csc" else "csr", self._is_matrix)(dense)

    def _add(self, function: Callable[..., ws.Array], other: Any) -> Any:
        if _is_number(other) and other != 0:
            raise NotImplementedError(f"with {other}, no element would stay zero; use toarray()")
        return self._combine(function, other)

    def _combine(self, function: Callable[..., ws.Array], other: Any) -> Any:
        """A function of two elements. With a dense operand, the result is dense."""
        zero = ws.zeros((), self.dtype, device=self.device)
        if not (_is_number(other) or is_sparse(other)):
            return function(self.toarray(), on_device(other, self))
        if is_sparse(other) and other.shape != self.shape:
            raise ValueError(f"the shapes {self.shape} and {other.shape} differ")
        if is_sparse(other) and function in (ws.equal, ws.less_equal, ws.greater_equal):
            return self._filled(function(self.toarray(), self._sparse(other).toarray()))
        if _is_number(other):
            if function(zero, other) != 0:
                return self._filled(function(self.toarray(), other))
            entries = canonical(self._entries(), self.shape)
            return self._new(entries._replace(data=function(entries.data, other)), self.shape, True)
        entries, values = align(self._entries(), self._sparse(other)._entries(), self.shape)
        return self._new(entries._replace(data=function(entries.data, values)), self.shape, True)

    def __add__(self, other: Any) -> Any:
        return self._add(ws.add, other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self._add(ws.subtract, other)

    def __rsub__(self, other: Any) -> Any:
        return self._add(lambda a, b: b - a, other)

    def __ne__(self, other: Any) -> Any:
        return self._combine(ws.not_equal, other)

    def __eq__(self, other: Any) -> Any:
        return NotImplemented if other is None else self._combine(ws.equal, other)

    def __lt__(self, other: Any) -> Any:
        return self._combine(ws.less, other)

    def __gt__(self, other: Any) -> Any:
        return self._combine(ws.greater, other)

    def __le__(self, other: Any) -> Any:
        return self._combine(ws.less_equal, other)

    def __ge__(self, other: Any) -> Any:
        return self._combine(ws.greater_equal, other)

    def maximum(self, other: Any) -> Any:
        """The greater of each pair of elements. With a dense array, the result is dense."""
        return self._combine(ws.maximum, other)

    def minimum(self, other: Any) -> Any:
        """The lesser of each pair of elements. With a dense array, the result is dense."""
        return self._combine(ws.minimum, other)

    def _scale(self, function: Callable[..., ws.Array], other: Any) -> Any:
        if _is_number(other):
            return self._with_data(function(self.data, other))
        other = on_device(other, self)
        shape = np.broadcast_shapes(self.shape, other.shape)
        if len(shape) == 2 and shape != self.shape:
            i, j = (np.arange(n) % m for n, m in zip(shape, self.shape, strict=True))
            return self[i[:, None], j]._scale(function, other)
        factors = ws.broadcast_to(other, self.shape)
        data, rows, columns = self._entries()
        return self.tocoo()._with_data(function(data, factors[rows, columns]))

    def multiply(self, other: Any) -> Any:
        """The product of each pair of elements. A row or a column broadcasts."""
        if not is_sparse(other):
            return self._scale(ws.multiply, other)
        other = self._sparse(other)
        if other.shape == self.shape or 1 not in other.shape + self.shape:
            return self._combine(ws.multiply, other)
        first, second = (self, other) if 1 in other.shape else (other, self)
        entries = first._scale(ws.multiply, second.toarray())._entries()
        return self._new(entries, np.broadcast_shapes(self.shape, other.shape))

    def __mul__(self, other: Any) -> Any:
        return self @ other if self._is_matrix and not _is_number(other) else self.multiply(other)

    def __rmul__(self, other: Any) -> Any:
        return (
            self.__rmatmul__(other)
            if self._is_matrix and not _is_number(other)
            else self.multiply(other)
        )

    def __truediv__(self, other: Any) -> Any:
        if is_sparse(other):
            return self.toarray() / self._sparse(other).toarray()
        return self._scale(ws.divide, other)

    def __imul__(self, other: Any) -> Any:
        if not _is_number(other):
            return NotImplemented
        self.data *= other
        return self

    def __itruediv__(self, other: Any) -> Any:
        if not _is_number(other):
            return NotImplemented
        self.data /= other
        return self

    def __pow__(self, n: Any) -> Any:
        if not self._is_matrix:
            return self.power(n)
        if self.shape[0] != self.shape[1] or operator.index(n) < 0:
            raise ValueError(f"a matrix of shape {self.shape} has no power {n}")
        if n == 0:
            places = ws.arange(self.shape[0], dtype=self._parts()[0].dtype, device=self.device)
            return self._new(
                Entries(ws.ones_like(places, dtype=self.dtype), places, places), self.shape, True
            )
        if n == 1:
            return self.copy()
        root = self ** (n // 2)
        return root @ root @ self if n % 2 else root @ root

    def __matmul__(self, other: Any) -> Any:
        if not isinstance(other, ws.Array) and not is_sparse(other):
            if hasattr(other, "matvec"):
                return NotImplemented
            other = on_device(other, self)
        if other.ndim not in (1, 2) or other.shape[0] != self.shape[1]:
            raise ValueError(
                f"a matrix of shape {self.shape} cannot multiply one of shape {other.shape}"
            )
        if isinstance(other, ws.Array):
            return self._times(other)
        if other.ndim == 1:
            return Vector((self @ self._sparse(other).T).T.tocoo())
        if self.format == "csc":
            return (
                class_of("csc", self._is_matrix)(self._sparse(other))
                .T.tocsr()
                ._times_rows(self.T)
                .T
            )
        return self.tocsr()._times_rows(self._sparse(other).tocsr())

    def __rmatmul__(self, other: Any) -> Any:
        return (
            self._sparse(other) @ self
            if is_sparse(other)
            else (self.T @ on_device(other, self).T).T
        )

    def dot(self, other: Any) -> Any:
        """`self @ other`, or the product with a number."""
        return self * other if _is_number(other) else self @ other
