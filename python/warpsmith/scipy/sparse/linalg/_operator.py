"""Matrices that are known only by their products."""

from __future__ import annotations

import functools
import numbers
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

import warpsmith as ws

from ..._arguments import on_device
from .._base import Sparse, is_sparse
from .._formats import csr_array

__all__ = ["LinearOperator", "aslinearoperator"]

Product = Callable[[ws.Array], Any]


class LinearOperator:
    """A matrix given by functions of device arrays. Pass `matvec`, or override `_matvec`."""

    __array_ufunc__ = None
    ndim = 2
    device: ws.Device | None = None  # where host data is put; by default, the current device
    _given: dict[str, Product | None] = {}  # noqa: RUF012

    def __init__(self, *arguments: Any, **options: Any) -> None:
        """(shape, matvec, rmatvec=None, matmat=None, dtype=None, rmatmat=None).

        A subclass passes (dtype, shape).
        """
        (self._from_functions if type(self) is LinearOperator else self._describe)(
            *arguments, **options
        )

    def _describe(self, dtype: Any, shape: Any) -> None:
        self.shape: tuple[int, ...] = tuple(map(operator.index, shape))
        if len(self.shape) != 2:
            raise ValueError(f"an operator's shape has two extents, not {shape}")
        self.dtype: Any = None if dtype is None else np.dtype(dtype)

    def _from_functions(
        self,
        shape: Any,
        matvec: Product,
        rmatvec: Product | None = None,
        matmat: Product | None = None,
        dtype: Any = None,
        rmatmat: Product | None = None,
    ) -> None:
        self._describe(dtype, shape)
        self._given = {"matvec": matvec, "rmatvec": rmatvec, "matmat": matmat, "rmatmat": rmatmat}
        if dtype is None:
            self.dtype = self.matvec(ws.zeros(self.shape[1], np.float32)).dtype

    def _matvec(self, x: ws.Array) -> Any:
        if function := self._given.get("matvec"):
            return function(x)
        if type(self)._matmat is LinearOperator._matmat and not self._given.get("matmat"):
            raise NotImplementedError("the operator needs matvec or matmat")
        return self._matmat(x.reshape(-1, 1))

    def _rmatvec(self, x: ws.Array) -> Any:
        if function := self._given.get("rmatvec"):
            return function(x)
        if type(self)._adjoint is LinearOperator._adjoint:
            raise NotImplementedError("the operator needs rmatvec for the product with its adjoint")
        return self._adjoint().matvec(x)

    def _matmat(self, x: ws.Array) -> Any:
        function = self._given.get("matmat")
        return (
            function(x) if function else ws.stack([self.matvec(column) for column in x.T], axis=1)
        )

    def _rmatmat(self, x: ws.Array) -> Any:
        function = self._given.get("rmatmat")
        return (
            function(x) if function else ws.stack([self.rmatvec(column) for column in x.T], axis=1)
        )

    def _apply(self, function: Product, x: Any, axis: int, is_vector: bool) -> ws.Array:
        x, length = on_device(x, self), self.shape[axis]
        if x.shape not in ([(length,), (length, 1)] if is_vector else [(length, *x.shape[-1:])]):
            raise ValueError(
                f"an operator of shape {self.shape} cannot take an operand of shape {x.shape}"
            )
        result, shape = on_device(function(x), x), (self.shape[1 - axis], *x.shape[1:])
        return result if result.shape == shape else result.reshape(shape)

    def _product(self, x: ws.Array) -> ws.Array:
        """`matvec` of a vector that is known to fit. A matrix replaces this, to skip the checks."""
        return self.matvec(x)

    def matvec(self, x: Any) -> ws.Array:
        """The product with a vector."""
        return self._apply(self._matvec, x, 1, True)

    def rmatvec(self, x: Any) -> ws.Array:
        """The adjoint's product with a vector."""
        return self._apply(self._rmatvec, x, 0, True)

    def matmat(self, X: Any) -> ws.Array:
        """The product with a dense matrix."""
        return self._apply(self._matmat, X, 1, False)

    def rmatmat(self, X: Any) -> ws.Array:
        """The adjoint's product with a dense matrix."""
        return self._apply(self._rmatmat, X, 0, False)

    def _derived(
        self, shape: Any, forward: Product, backward: Product, other: Any = False
    ) -> LinearOperator:
        dtype = np.result_type(self.dtype, getattr(other, "dtype", other))
        result = LinearOperator(shape, forward, backward, forward, dtype, backward)
        result.device = self.device
        return result

    def _adjoint(self) -> LinearOperator:
        return self._derived(self.shape[::-1], self._dot_adjoint, self.dot)

    def _dot_adjoint(self, x: ws.Array) -> ws.Array:
        return self.rmatvec(x) if x.ndim == 1 else self.rmatmat(x)

    def adjoint(self) -> LinearOperator:
        """The conjugate transpose, as an operator."""
        return self._adjoint()

    def transpose(self) -> LinearOperator:
        """The transpose, as an operator."""
        return self._derived(
            self.shape[::-1],
            lambda x: self._dot_adjoint(x.conj()).conj(),
            lambda x: self.dot(x.conj()).conj(),
        )

    H, T = property(adjoint), property(transpose)

    def dot(self, x: Any) -> Any:
        """The product with an array, or as an operator with a number or another operator."""
        if isinstance(x, numbers.Complex):
            return self._derived(
                self.shape,
                lambda v: x * self.dot(v),
                lambda v: x.conjugate() * self._dot_adjoint(v),
                x,
            )
        if isinstance(x, LinearOperator) or is_sparse(x):
            right = aslinearoperator(x)
            if right.shape[0] != self.shape[1]:
                raise ValueError(
                    f"an operator of shape {self.shape} cannot multiply one of shape {right.shape}"
                )
            shape = self.shape[0], right.shape[1]
            return self._derived(
                shape,
                lambda v: self.dot(right.dot(v)),
                lambda v: right._dot_adjoint(self._dot_adjoint(v)),
                right,
            )
        x = on_device(x, self)
        return self.matvec(x) if x.ndim == 1 else self.matmat(x)

    __call__ = __mul__ = __matmul__ = dot

    def __rmatmul__(self, x: Any) -> Any:
        if isinstance(x, numbers.Complex):
            return self.dot(x)
        return aslinearoperator(x).dot(self) if is_sparse(x) else self.T.dot(on_device(x, self).T).T

    __rmul__ = __rmatmul__

    def __truediv__(self, x: complex) -> Any:
        return self.dot(1 / x)

    def __neg__(self) -> Any:
        return self.dot(-1)

    def __add__(self, x: Any) -> LinearOperator:
        other = aslinearoperator(x)
        if other.shape != self.shape:
            raise ValueError(f"the shapes {self.shape} and {other.shape} differ")
        return self._derived(
            self.shape,
            lambda v: self.dot(v) + other.dot(v),
            lambda v: self._dot_adjoint(v) + other._dot_adjoint(v),
            other,
        )

    def __sub__(self, x: Any) -> LinearOperator:
        return self + -aslinearoperator(x)  # type: ignore[no-any-return]

    def __pow__(self, n: int) -> Any:
        if self.shape[0] != self.shape[1] or n < 0:
            raise ValueError(f"an operator of shape {self.shape} has no power {n}")
        return functools.reduce(
            operator.matmul, [self] * n, self._derived(self.shape, ws.copy, ws.copy)
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.dtype}, with shape {self.shape}>"


def as_operator(A: Any, *others: Any) -> LinearOperator:
    """A matrix on the host goes to the device of the first of `others` that has one."""
    if isinstance(A, LinearOperator):
        return A
    if hasattr(A, "matvec"):
        return LinearOperator(
            A.shape, A.matvec, getattr(A, "rmatvec", None), dtype=getattr(A, "dtype", None)
        )
    if is_sparse(A):
        matrix = (
            A.tocsr()
            if isinstance(A, Sparse)
            else csr_array(A, device=on_device(False, *others).device)
        )
    else:
        matrix = ws.atleast_2d(on_device(A, *others))

    @functools.cache
    def adjoint() -> Any:
        """The conjugate transpose, as an operator."""
        turned = matrix.T.conj() if matrix.dtype.kind == "c" else matrix.T
        return turned.tocsr() if is_sparse(turned) else turned

    def backward(x: ws.Array) -> Any:
        return adjoint() @ x

    result = LinearOperator(
        matrix.shape, matrix.__matmul__, backward, matrix.__matmul__, matrix.dtype, backward
    )
    result.device = matrix.device
    vars(result)["_product"] = getattr(matrix, "_times", matrix.__matmul__)
    return result


def aslinearoperator(A: Any) -> LinearOperator:
    """A dense or sparse matrix, or anything with `shape` and `matvec`, as an operator."""
    return as_operator(A)
