"""How the functions of linear algebra read their operands."""

from __future__ import annotations

from typing import Any

from numpy.linalg import LinAlgError

from .._base.checks import widest_float
from .._base.kinds import kind_of
from .._basics.creation import asarray
from .._core import Array


def arrays(*operands: Any) -> list[Array]:
    """Host data goes to the device of the first array among them."""
    if len(operands) == 1 and isinstance(operands[0], Array):
        return [operands[0]]
    device = next((x.device for x in operands if isinstance(x, Array)), None)
    return [x if isinstance(x, Array) else asarray(x, device=device) for x in operands]


def inexact(x: Array) -> Array:
    return x if kind_of(x.dtype) in "fc" else x.astype(widest_float(x.device))


def matrices(name: str, a: Any, *, square: bool = False) -> Array:
    x = a if isinstance(a, Array) else asarray(a)
    shape = x.shape
    if len(shape) < 2 or (square and shape[-1] != shape[-2]):
        raise LinAlgError(f"{name} needs {'square ' * square}matrices, not shape {shape}")
    return x


def adjoint(x: Array) -> Array:
    """The conjugate transpose of each matrix."""
    return x.mT.conj() if x.dtype.kind == "c" else x.mT
