"""Preparing the coefficients of series, whose lowest term comes first, and their points."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import _core
from .._base.operands import as_array, as_arrays, first_array
from .._reduce.polynomials import floating
from .._shape.joining import stack
from .._shape.manipulation import atleast_1d

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array


def _used(is_used: Array) -> int:
    places = _core.flatnonzero(is_used)
    return int(places[-1]) + 1 if places.size else 0


def trimseq(seq: ArrayLike) -> Array:
    """A view without the zeros at the end, but with the first element. It waits for the device."""
    x = as_array(seq)
    return x[: max(_used(x), 1)]


def as_series(alist: Any, trim: bool = True) -> list[Array]:
    """A copy of each item as a vector, all of one floating or complex dtype.

    With `trim`, each loses its trailing zeros.
    """
    vectors = [atleast_1d(x) for x in as_arrays(*alist)]
    if any(x.ndim > 1 or not x.size or x.dtype == bool for x in vectors):
        raise ValueError("coefficients must be vectors of numbers, and not empty")
    dtype = _core.result_type(*map(floating, vectors))
    return [(trimseq(x) if trim else x).astype(dtype) for x in vectors]


def trimcoef(c: ArrayLike, tol: float = 0) -> Array:
    """A copy without the highest terms whose magnitudes are at most tol."""
    if tol < 0:
        raise ValueError(f"tol must not be negative, but is {tol}")
    (terms,) = as_series([c])
    count = _used(abs(terms) > tol)
    return terms[:count] if count else terms[:1] * 0


def with_points(series: ArrayLike, x: Any, tensor: bool) -> tuple[Array, Any]:
    """Terms along a first axis, which broadcast with the points."""
    terms, points = as_arrays(series, x)
    terms = floating(atleast_1d(terms))
    shape = terms.shape + (1,) * (points.ndim if tensor else 0)
    return terms.reshape(shape), x if isinstance(x, int | float | complex) else points


def polyvalfromroots(x: ArrayLike, r: ArrayLike, tensor: bool = True) -> Array:
    """The values at x of the polynomial whose roots lie along the first axis of r.

    With `tensor`, each column of `r` is evaluated at every element of `x`. Otherwise they
    broadcast.
    """
    found, points = with_points(r, x, tensor)
    if getattr(points, "ndim", 0) >= found.ndim:
        raise ValueError("without tensor, x must have fewer axes than r")
    return _core.prod(points - found, 0)


def getdomain(x: ArrayLike) -> Array:
    """The least and greatest of the points x. For complex ones, the corners of their rectangle."""
    (points,) = as_series([x], False)
    if points.dtype.kind == "c":
        return getdomain(points.real) + 1j * getdomain(points.imag)
    return stack((points.min(), points.max()))


def mapparms(old: Any, new: Any) -> tuple[Any, Any]:
    """The offset and the scale of the line that takes the interval `old` to the interval `new`."""
    length = old[1] - old[0]
    return (old[1] * new[0] - old[0] * new[1]) / length, (new[1] - new[0]) / length


def mapdomain(x: ArrayLike, old: Any, new: Any) -> Any:
    """The points x, moved by the line that takes the interval `old` to the interval `new`."""
    offset, scale = mapparms(old, new)
    return offset + scale * as_array(x, first_array((offset,)))
