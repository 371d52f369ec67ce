"""Polynomials as vectors of coefficients, with the lowest power first."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import _core
from .._base.operands import as_array, as_arrays
from .._basics.creation import eye
from .._basics.grids import vander
from .._shape.manipulation import atleast_1d
from . import polynomials
from .polynomials import floating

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
    """A copy of each item as a vector, all of one floating or complex dtype."""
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


def _with_points(series: ArrayLike, x: Any, tensor: bool) -> tuple[Array, Any]:
    terms, points = as_arrays(series, x)
    terms = floating(atleast_1d(terms))
    shape = terms.shape + (1,) * (points.ndim if tensor else 0)
    return terms.reshape(shape), x if isinstance(x, int | float | complex) else points


def polyval(x: ArrayLike, c: ArrayLike, tensor: bool = True) -> Array:
    """The series' values at x. With `tensor`, each column of c is evaluated at every point."""
    terms, points = _with_points(c, x, tensor)
    result: Array = terms[-1] + points * 0
    for term in terms[-2::-1]:
        result = term + result * points
    return result


def polyvalfromroots(x: ArrayLike, r: ArrayLike, tensor: bool = True) -> Array:
    """The values at x of the polynomial whose roots lie along the first axis of r."""
    found, points = _with_points(r, x, tensor)
    if getattr(points, "ndim", 0) >= found.ndim:
        raise ValueError("without tensor, x must have fewer axes than r")
    return _core.prod(points - found, 0)


def polyvander(x: ArrayLike, deg: int) -> Array:
    """The powers of each element from 0 to deg, along a new last axis."""
    if deg < 0:
        raise ValueError(f"the degree must not be negative, but is {deg}")
    points = floating(atleast_1d(x))
    powers = vander(points.reshape(-1), deg + 1, True).astype(points.dtype, copy=False)
    return powers.reshape(*points.shape, deg + 1)


def polycompanion(c: ArrayLike) -> Array:
    """The matrix whose eigenvalues are the series' roots."""
    (terms,) = as_series([c])
    if len(terms) < 2:
        raise ValueError("a companion matrix needs a degree of 1 or more")
    matrix = eye(len(terms) - 1, k=-1, dtype=terms.dtype, device=terms.device)
    matrix[:, -1] -= terms[:-1] / terms[-1]
    return matrix


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike | None = None,
) -> Any:
    """The series of a degree that fits the points best, by weighted least squares."""
    found = polynomials.polyfit(x, y, deg, rcond, full, w)
    return (found[0][::-1].copy(), list(found[1:])) if full else found[::-1].copy()
