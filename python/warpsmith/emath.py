"""Functions whose results turn complex where an input is outside the real domain.

Each waits for the device, to find the result's dtype.
"""

from __future__ import annotations

import typing as _typing

import numpy as _np

from . import _core
from ._base import operands as _operands

if _typing.TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._core import Array

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]


def _complex_if(x: Array, is_outside: Array) -> Array:
    if x.dtype.kind == "c" or not is_outside.any():
        return x
    is_short = x.dtype == _np.float32 or (x.dtype.kind in "iu" and x.itemsize <= 2)
    return x.astype(_np.complex64 if is_short else _np.complex128)


def _from_zero(given: ArrayLike) -> Array:
    x = _operands.as_array(given)
    return _complex_if(x, x.real < 0)


def _within_one(given: ArrayLike) -> Array:
    x = _operands.as_array(given)
    return _complex_if(x, abs(x) > 1)


def sqrt(x: ArrayLike) -> Array:
    """The square roots, which are complex if any element of x is negative."""
    return _core.sqrt(_from_zero(x))


def log(x: ArrayLike) -> Array:
    """The natural logarithms, which are complex if any element of x is negative."""
    return _core.log(_from_zero(x))


def log2(x: ArrayLike) -> Array:
    """The logarithms to base 2, which are complex if any element of x is negative."""
    return _core.log2(_from_zero(x))


def log10(x: ArrayLike) -> Array:
    """The logarithms to base 10, which are complex if any element of x is negative."""
    return _core.log10(_from_zero(x))


def logn(n: ArrayLike, x: ArrayLike) -> Array:
    """The logarithms to base n, which are complex if any element of n or x is negative."""
    n, x = _operands.as_arrays(n, x)
    return log(x) / log(n)


def power(x: ArrayLike, p: ArrayLike) -> Array:
    """x ** p, which is complex if any element of x is negative, and floating if any of p is."""
    x, p = _operands.as_arrays(x, p)
    return _core.pow(_from_zero(x), p * 1.0 if (p.real < 0).any() else p)


def arccos(x: ArrayLike) -> Array:
    """The inverse cosines, which are complex if any element of x is beyond -1 or 1."""
    return _core.acos(_within_one(x))


def arcsin(x: ArrayLike) -> Array:
    """The inverse sines, which are complex if any element of x is beyond -1 or 1."""
    return _core.asin(_within_one(x))


def arctanh(x: ArrayLike) -> Array:
    """The inverse hyperbolic tangents, which are complex if any element is beyond -1 or 1."""
    return _core.atanh(_within_one(x))
