"""Operations on the distinct elements of two arrays. Each waits for the device."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import _core
from .._base.operands import as_arrays
from .._shape.joining import concat

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array

__all__ = ["intersect1d", "setdiff1d", "setxor1d", "union1d"]


def _members(x: Array, is_unique: bool) -> Array:
    return x.reshape(-1) if is_unique else _core.unique(x)


def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Array:
    """The elements that are in either array, ascending."""
    return _core.unique(concat((ar1, ar2), None))


def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """The elements that are in both arrays, ascending, and perhaps where each first is in both.

    `return_indices` asks for those positions. `assume_unique` promises that neither array repeats
    an element.
    """
    a, b = as_arrays(ar1, ar2)
    dtype = _core.result_type(a, b)
    if not return_indices:
        values = _core.unique(a)
        return values[_core.isin(values, b)].astype(dtype, copy=False)
    (values, firsts), (others, other_firsts) = _core.unique(a, True), _core.unique(b, True)
    is_common = _core.isin(values, others)
    common = values[is_common].astype(dtype, copy=False)
    return common, firsts[is_common], other_firsts[others.searchsorted(common)]


def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The elements of the first array that the second lacks: ascending, unless assumed unique.

    `assume_unique` promises that neither array repeats an element.
    """
    a, b = as_arrays(ar1, ar2)
    values = _members(a, assume_unique)
    return values[_core.isin(values, b, invert=True)]


def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The elements that are in exactly one of the arrays, ascending.

    `assume_unique` promises that neither array repeats an element.
    """
    a, b = as_arrays(ar1, ar2)
    return _core.sort(concat((setdiff1d(a, b, assume_unique), setdiff1d(b, a, assume_unique))))
