"""What the iterative methods share."""

from collections.abc import Callable
from typing import Any

import numpy as np

import warpsmith as ws

from ..._arguments import inexact, on_device
from ._operator import LinearOperator

Product = Callable[[ws.Array], ws.Array]


def dot(a: ws.Array, b: ws.Array) -> ws.Array:
    """As vdot, but it fuses with what computes its operands."""
    return ((a.conj() if a.dtype.kind == "c" else a) * b).sum()


def squared_length(a: ws.Array) -> ws.Array:
    return dot(a, a).real if a.dtype.kind == "c" else (a * a).sum()


def length(a: ws.Array) -> ws.Array:
    return ws.sqrt(squared_length(a))


def vector(name: str, given: Any, size: int, *operators: Any) -> ws.Array:
    """A copy with one axis, in the dtype that a method on these operators computes in."""
    array = on_device(given, *operators)
    if array.shape not in ((size,), (size, 1)):
        raise ValueError(f"{name} has shape {array.shape}, but needs {size} elements")
    return array.reshape(-1).astype(
        inexact(array, *(op for op in operators if op.dtype is not None))
    )


def check_square(name: str, A: LinearOperator, size: int) -> None:
    if A.shape != (size, size):
        raise ValueError(f"{name} must have shape {(size, size)}, not {A.shape}")


def orthogonalise(
    w: ws.Array, basis: ws.Array, weigh: Product | None
) -> tuple[ws.Array, ws.Array, ws.Array]:
    """Takes the rows of `basis` out of w, twice. Gives the rest, their shares, and its length."""
    shares = ws.zeros(len(basis), w.dtype, device=w.device)
    for _ in range(2 if len(basis) else 0):
        weighted = weigh(w) if weigh else w
        found = (basis @ weighted.conj()).conj() if w.dtype.kind == "c" else basis @ weighted
        w, shares = w - found @ basis, shares + found
    return w, shares, ws.sqrt(abs(dot(w, weigh(w)))) if weigh else length(w)


def arnoldi(
    apply: Product, basis: ws.Array, start: int, stop: int, weigh: Product | None = None
) -> np.ndarray[Any, Any]:
    """Adds rows start + 1 to stop to an orthonormal basis, and waits for the Hessenberg matrix.

    Once the basis spans an invariant subspace, the rows that follow are zero, as are their lengths.
    """
    columns = ws.zeros((stop, stop + 1), basis.dtype, device=basis.device)
    noise = 8 * float(np.finfo(basis.dtype).eps)
    for j in range(start, stop):
        w, shares, rest = orthogonalise(
            on_device(apply(basis[j]), dtype=basis.dtype), basis[: j + 1], weigh
        )
        is_spent = rest <= noise * length(shares)
        columns[j, : j + 1], columns[j, j + 1] = shares, ws.where(is_spent, 0, rest)
        basis[j + 1] = ws.where(is_spent, 0, w / rest)
    return columns.get().T.astype(np.promote_types(basis.dtype, float))
