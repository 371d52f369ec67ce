"""Sparse arrays of one axis, which are matrices of one row inside."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import warpsmith as ws

from ..._base.checks import axis_indices, stored
from .._arguments import on_device


def as_row(x: Any) -> Any:
    """A sparse vector as a matrix of one row. Anything else stays as it is."""
    return x._row if isinstance(x, Vector) else x


def _lowered(result: Any) -> Any:
    if getattr(result, "ndim", 0) != 2 or result.shape[0] != 1:
        return result
    return result[0] if isinstance(result, ws.Array) else Vector(result)


def _on_row(method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    result = method(*map(as_row, arguments), **options)
    return result if any(getattr(x, "ndim", 0) == 2 for x in arguments) else _lowered(result)


def _operator(name: str) -> Callable[..., Any]:
    return lambda self, *others: _on_row(getattr(self._row, name), *others)


class Vector:
    """A sparse array of one axis, such as a row of a sparse array. It has a matrix's methods."""

    __array_ufunc__ = None
    __array_priority__ = 1000.0
    __hash__ = None  # type: ignore[assignment]
    ndim = 1

    def __init__(self, row: Any) -> None:
        self._row = row.tocoo() if row.format == "csc" else row

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("diagonal", "setdiag", "tocsc", "trace"):
            raise AttributeError(f"a sparse array of one axis has no {name}")
        found = getattr(self._row, name)
        return functools.partial(_on_row, found) if callable(found) else _lowered(found)

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self if name == "_row" else self._row, name, value)

    __add__, __radd__, __sub__ = map(_operator, ("__add__", "__radd__", "__sub__"))
    __rsub__, __mul__, __rmul__ = map(_operator, ("__rsub__", "__mul__", "__rmul__"))
    __truediv__, __pow__, __neg__ = map(_operator, ("__truediv__", "__pow__", "__neg__"))
    __abs__, __bool__, __array__ = map(_operator, ("__abs__", "__bool__", "__array__"))
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("__lt__", "__le__", "__gt__", "__ge__"))
    __eq__, __ne__ = map(_operator, ("__eq__", "__ne__"))

    def __reduce__(self) -> tuple[Any, ...]:
        return Vector, (self._row,)

    def __repr__(self) -> str:
        return repr(self._row).replace(str(self._row.shape), str(self.shape))

    @property
    def shape(self) -> tuple[int]:
        """The length, in a tuple."""
        return (self._row.shape[1],)

    @property
    def coords(self) -> tuple[ws.Array]:
        """Each entry's position, in a tuple."""
        return (self._row.col,)

    def get(self) -> Any:
        """A copy on the host, as SciPy's sparse array."""
        return self._row.get().reshape(self.shape).asformat(self.format)

    def transpose(self, axes: Any = None, copy: bool = False) -> Any:
        """The same vector, or with `copy` a copy. `axes` can only be (0,)."""
        if axes is not None and tuple(axes) not in ((0,), (-1,)):
            raise ValueError(f"a sparse vector has one axis, so its axes cannot be {axes}")
        return self.copy() if copy else self

    T = property(transpose)

    def reshape(self, *shape: Any, order: str = "C", copy: bool = False) -> Any:
        """The same elements, with one or two axes."""
        return self._row.reshape(*shape, order=order, copy=copy)

    def nonzero(self) -> tuple[ws.Array]:
        """The positions of the nonzero elements, in a tuple."""
        return (self._row.nonzero()[1],)

    def count_nonzero(self, axis: int | None = None) -> Any:
        """How many elements are not zero."""
        axis_indices(axis, 1)
        return self._row.count_nonzero()

    def sum(self, axis: Any = None, dtype: Any = None, out: ws.Array | None = None) -> ws.Array:
        """The sum of the elements."""
        axis_indices(axis, 1)
        return stored(self._row.sum(None, dtype), out)

    def mean(self, axis: Any = None, dtype: Any = None, out: ws.Array | None = None) -> ws.Array:
        """The mean of the elements, zeros included."""
        axis_indices(axis, 1)
        return stored(self._row.mean(None, dtype), out)

    def __getitem__(self, key: Any) -> Any:
        return self._row[(0, *key) if isinstance(key, tuple) else (0, key)]

    def __matmul__(self, other: Any) -> Any:
        if isinstance(other, Vector):
            return (self._row @ other._row.T).sum()
        product = self._row @ other
        return product[0] if product.ndim == 1 else _lowered(product)

    def __rmatmul__(self, other: Any) -> Any:
        return self @ (other if hasattr(other, "T") else on_device(other, self)).T

    def dot(self, other: Any) -> Any:
        """`self @ other`, or the product with a number."""
        return self * other if np.isscalar(other) else self @ other
