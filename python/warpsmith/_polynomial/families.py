"""The functions of numpy.polynomial's modules, written once for all families of polynomials.

A family is known by its recurrence: x * P[k] = above * P[k + 1] + level * P[k] + below * P[k - 1].
"""

from __future__ import annotations

import functools
import operator
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core, linalg
from .._base.checks import stored
from .._base.lazy import missing
from .._base.operands import as_array, as_arrays
from .._basics.conversion import on_host
from .._basics.creation import arange, asarray, linspace, ones_like, zeros_like
from .._reduce.polynomials import floating, least_squares
from .._shape.joining import concat, stack
from .._shape.manipulation import atleast_1d, broadcast_arrays, moveaxis
from .series import as_series, trimcoef, trimseq, with_points

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from numpy.typing import ArrayLike

    from .._core import Array

_FUNCTIONS = "add sub mul mulx div pow val val2d val3d grid2d grid3d der int fromroots line vander"
_FUNCTIONS += " vander2d vander3d companion roots fit gauss weight"


def _count(given: Any, name: str) -> int:
    count = operator.index(given)
    if count < 0:
        raise ValueError(f"{name} must not be negative, but is {count}")
    return count


def _beside(constants: Any, terms: Array) -> Array:
    """Numbers that depend on no array's values, at the precision of the terms."""
    is_complex = np.iscomplexobj(constants)
    dtype = _core.result_type(terms, 1j) if is_complex else terms.real.dtype
    return asarray(constants, dtype, device=terms.device)


def _applied(matrix: Any, terms: Array) -> Array:
    """The product with the last axis, in which a NaN reaches only the terms that depend on it."""
    factors = _beside(matrix, terms)
    return _core.where(factors != 0, factors * terms[..., None, :], 0).sum(-1)


def _padded(terms: Array, length: int) -> Array:
    return concat((terms, zeros_like(terms, shape=length - len(terms))))


class Family:
    """`prefix` starts the names of the functions in NumPy's module `name`."""

    def __init__(
        self,
        name: str,
        prefix: str,
        recurrence: Callable[[int], tuple[float, float, float]],
        weight: Callable[[Any], Any] | None = None,
    ) -> None:
        self.name, self.prefix, self.recurrence, self._weight = name, prefix, recurrence, weight

    def numpys(self, name: str) -> Any:
        """NumPy's function or constant. It is given only sizes and options, never our data."""
        return getattr(getattr(np.polynomial, self.name), self.prefix + name)

    def members(self) -> dict[str, Any]:
        """The module's functions by name."""
        module = getattr(np.polynomial, self.name)
        own = {
            self.prefix + name: getattr(self, name.replace("int", "integral"))
            for name in _FUNCTIONS.split()
        }
        own |= {f"{self.prefix}2poly": self.to_powers, f"poly2{self.prefix}": self.from_powers}
        own[f"{self.prefix}trim"] = trimcoef
        return {name: function for name, function in own.items() if hasattr(module, name)}

    def constant(self, name: str) -> Any:
        """The module's __getattr__. A constant is made on the current device at each look-up."""
        short = name.removeprefix(self.prefix)
        if short != name and short in ("domain", "zero", "one", "x"):
            return asarray(self.numpys(short).tolist())
        raise missing(f"warpsmith.polynomial.{self.name}", name, getattr(np.polynomial, self.name))

    def multiples(self, first: Any, times_x: Callable[[Any], Any]) -> Iterator[Any]:
        """P[k] * first for each k from 0."""
        before, now, k = first, first, 0
        while True:
            yield now
            above, level, below = self.recurrence(k)
            following = times_x(now) - level * now if level else times_x(now)
            following = following - below * before if k and below else following
            before, now, k = now, following if above == 1 else following / above, k + 1

    def summed(self, terms: Any, x: Any) -> Any:
        """The series at points, or at another series, by Clenshaw's rule."""
        later, result = None, x * 0 + terms[-1]
        for k in reversed(range(len(terms) - 1)):
            above, level, _ = self.recurrence(k)
            factor = x - level if level else x
            found = (factor if above == 1 else factor / above) * result + terms[k]
            next_above, _, next_below = self.recurrence(k + 1)
            if later is not None and next_below:
                found = found - later * (next_below / next_above)
            later, result = result, found
        return result

    def _times_x(self, terms: Array) -> Array:
        """The last term must be zero, since the length stays."""
        steps = np.array([self.recurrence(k) for k in range(len(terms))]).T
        above, level, below = _beside(steps, terms)
        result = level * terms
        result[1:] += above[:-1] * terms[:-1]
        result[:-1] += below[1:] * terms[1:]
        return result

    def add(self, c1: ArrayLike, c2: ArrayLike) -> Array:
        """The sum of the series with the coefficients c1 and c2. It waits for the device."""
        a, b = as_series([c1, c2])
        length = max(len(a), len(b))
        return trimseq(_padded(a, length) + _padded(b, length))

    def sub(self, c1: ArrayLike, c2: ArrayLike) -> Array:
        """The series c1 less the series c2. It waits for the device."""
        a, b = as_series([c1, c2])
        return self.add(a, -b)

    def mulx(self, c: ArrayLike) -> Array:
        """The series c times x. It waits for the device."""
        (terms,) = as_series([c])
        return trimseq(self._times_x(_padded(terms, len(terms) + 1)))

    def mul(self, c1: ArrayLike, c2: ArrayLike) -> Array:
        """The product of the series c1 and c2. It waits for the device."""
        short, long = sorted(as_series([c1, c2]), key=len)
        multiples = self.multiples(_padded(long, len(long) + len(short) - 1), self._times_x)
        return trimseq(functools.reduce(operator.add, map(operator.mul, short, multiples)))

    def div(self, c1: ArrayLike, c2: ArrayLike) -> tuple[Array, Array]:
        """The quotient and the remainder of the series c1 by c2. It waits for the device."""
        rest, divisor = as_series([c1, c2])
        if divisor[-1] == 0:
            raise ZeroDivisionError("the divisor is zero")
        degree, count = len(divisor) - 1, len(rest) - len(divisor) + 1
        if count < 1:
            return zeros_like(rest[:1]), rest
        each = self.multiples(_padded(divisor, len(rest)), self._times_x)
        quotient = zeros_like(rest[:count])
        for k, multiple in reversed(list(zip(range(count), each, strict=False))):
            quotient[k] = rest[degree + k] / multiple[degree + k]
            rest = rest - quotient[k] * multiple
        return quotient, trimseq(rest[:degree]) if degree else zeros_like(rest[:1])

    def pow(self, c: ArrayLike, pow: int, maxpower: int | None = None) -> Array:
        """The series c to a whole power, which may not exceed `maxpower` if that is given."""
        (terms,) = as_series([c])
        if pow != int(pow) or pow < 0 or (maxpower is not None and pow > maxpower):
            raise ValueError(f"the power must be whole, from 0 to {maxpower or 'any'}, not {pow}")
        return functools.reduce(self.mul, [terms] * int(pow), ones_like(terms[:1]))

    def line(self, off: Any, scl: Any) -> Array:
        """The series of off + scl * x. It waits for the device."""
        above, level, _ = self.recurrence(0)
        return trimseq(asarray([off + scl * level, scl * above]))

    def fromroots(self, roots: Any) -> Array:
        """The series of the product of x - r, for each r in `roots`. It waits for the device."""
        if not len(roots):
            return asarray([1.0], device=as_array(roots).device)
        (found,) = as_series([roots], False)
        terms = _padded(ones_like(found[:1]), len(found) + 1)
        for root in _core.sort(found):
            terms = self._times_x(terms) - root * terms
        return terms

    def val(self, x: ArrayLike, c: ArrayLike, tensor: bool = True) -> Array:
        """The values at x of the series c. With `tensor`, each column of c meets every point."""
        return stored(self.summed(*with_points(c, x, tensor)), None)

    def _val_at(self, c: ArrayLike, *coordinates: ArrayLike) -> Array:
        terms, first, *others = as_arrays(c, *coordinates)
        if any(x.shape != first.shape for x in others):
            raise ValueError(f"coordinates differ in shape: {[x.shape for x in (first, *others)]}")
        return functools.reduce(lambda c, x: self.val(x, c, False), others, self.val(first, terms))

    def val2d(self, x: ArrayLike, y: ArrayLike, c: ArrayLike) -> Array:
        """The values at the points (x, y) of the series with a matrix c of coefficients."""
        return self._val_at(c, x, y)

    def val3d(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, c: ArrayLike) -> Array:
        """The values at the points (x, y, z) of the series whose coefficients c have three axes."""
        return self._val_at(c, x, y, z)

    def grid2d(self, x: ArrayLike, y: ArrayLike, c: ArrayLike) -> Array:
        """Like val2d, for every x with every y."""
        return self.val(y, self.val(x, c))

    def grid3d(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, c: ArrayLike) -> Array:
        """Like val3d, for every x with every y and z."""
        return self.val(z, self.grid2d(x, y, c))

    def der(self, c: ArrayLike, m: int = 1, scl: Any = 1, axis: int = 0) -> Array:
        """The mth derivative of the series along an axis of c, times `scl` at each step."""
        terms = moveaxis(floating(atleast_1d(c)), axis, -1)
        matrix = self.numpys("der")(np.eye(terms.shape[-1]), on_host(m), on_host(scl))
        return moveaxis(_applied(matrix, terms), -1, axis)

    def integral(
        self, c: ArrayLike, m: int = 1, k: Any = (), lbnd: Any = 0, scl: Any = 1, axis: int = 0
    ) -> Array:
        """The mth integral of the series along an axis of c, times `scl` at each step.

        The integrals have the values k in turn at x = lbnd, and then zero.
        """
        terms = moveaxis(floating(atleast_1d(c)), axis, -1)
        m, k, lbnd, scl = on_host((m, k, lbnd, scl))
        length, integrate = terms.shape[-1], self.numpys("int")
        dtype = np.result_type(float, np.asarray(k), lbnd, scl)
        matrix = integrate(np.eye(length, dtype=dtype), m, [], lbnd, scl)
        constants = integrate(np.zeros(length + 1, dtype), m, k, lbnd, scl)[:-1]
        return moveaxis(_applied(matrix, terms) + _beside(constants, terms), -1, axis)

    def vander(self, x: ArrayLike, deg: int) -> Array:
        """The polynomials of degrees 0 to `deg` at each element of x, along a new last axis."""
        points = floating(atleast_1d(x))
        each = self.multiples(points * 0 + 1, points.__mul__)
        return stack([next(each) for _ in range(_count(deg, "the degree") + 1)], -1)

    def _vander_of(self, deg: Any, *coordinates: ArrayLike) -> Array:
        if len(deg) != len(coordinates):
            raise ValueError(f"{len(coordinates)} coordinates need as many degrees, not {deg}")
        result, *others = map(self.vander, broadcast_arrays(*coordinates), deg)
        for other in others:
            shape = (*result.shape[:-1], result.shape[-1] * other.shape[-1])
            result = (result[..., None] * other[..., None, :]).reshape(shape)
        return result

    def vander2d(self, x: ArrayLike, y: ArrayLike, deg: Any) -> Array:
        """Each product of the polynomials at x and at y, up to a pair of degrees."""
        return self._vander_of(deg, x, y)

    def vander3d(self, x: ArrayLike, y: ArrayLike, z: ArrayLike, deg: Any) -> Array:
        """Each product of the polynomials at x, y and z, up to three degrees."""
        return self._vander_of(deg, x, y, z)

    def companion(self, c: ArrayLike) -> Array:
        """The matrix whose eigenvalues are the roots of the series c. It waits for the device."""
        (terms,) = as_series([c])
        if len(terms) < 2:
            raise ValueError("a companion matrix needs a degree of 1 or more")
        above, level, below = np.array([self.recurrence(k) for k in range(len(terms) - 1)], float).T
        # Scaled so, the matrix of a single orthogonal polynomial is symmetric.
        ratios = np.sqrt(below[1:] / above[:-1]) if self._weight else np.ones(len(above) - 1)
        bands = np.diag(level) + np.diag(above[:-1] * ratios, -1) + np.diag(below[1:] / ratios, 1)
        scales = above[-1] * np.append(np.cumprod(1 / ratios[::-1])[::-1], 1)
        matrix = _beside(bands, terms).astype(terms.dtype)
        matrix[:, -1] -= terms[:-1] / terms[-1] * _beside(scales, terms)
        return matrix

    def roots(self, c: ArrayLike) -> Array:
        """The roots of the series c, ascending. It waits for the device."""
        (terms,) = as_series([c])
        if len(terms) < 2:
            return terms[:0]
        return _core.sort(linalg.eigvals(self.companion(terms)[::-1, ::-1]))

    def fit(
        self,
        x: ArrayLike,
        y: ArrayLike,
        deg: Any,
        rcond: float | None = None,
        full: bool = False,
        w: ArrayLike | None = None,
    ) -> Any:
        """The series that fits the points (x, y) best, by least squares with the weights w.

        `deg` is its degree, or a list of the degrees to use. Singular values below `rcond` times
        the greatest count as zero. With `full`, it also gives what linalg.lstsq says of the fit.
        """
        x, y = map(floating, as_arrays(x, y))
        degrees = sorted(deg) if np.iterable(deg) else range(_count(deg, "the degree") + 1)
        used = [_count(degree, "a degree") for degree in degrees]
        columns = self.vander(x, used[-1])[..., used]
        terms, *facts = least_squares(columns, x, y, rcond, w)[:5]
        result = zeros_like(terms, shape=(used[-1] + 1, *terms.shape[1:]))
        result[used] = terms
        if not full and facts[1] != len(used):
            warnings.warn("the fit is poorly conditioned", np.exceptions.RankWarning, stacklevel=2)
        return (result, facts) if full else result

    def gauss(self, deg: int) -> tuple[Array, Array]:
        """The `deg` points and weights of Gaussian quadrature. NumPy works the table out."""
        points, weights = self.numpys("gauss")(operator.index(deg))
        return asarray(points.tolist()), asarray(weights.tolist())

    def weight(self, x: ArrayLike) -> Array:
        """The values at x of the weight with which the polynomials are orthogonal."""
        assert self._weight
        return stored(self._weight(floating(as_array(x))), None)

    def converted(self, terms: Array, other: Family) -> Array:
        """The same polynomial as a series of the other family."""
        each = self.multiples(_padded(ones_like(terms[:1]), len(terms)), other._times_x)
        return trimseq(functools.reduce(operator.add, map(operator.mul, terms, each)))

    def to_powers(self, c: ArrayLike) -> Array:
        """The series c as a power series. It waits for the device."""
        return self.converted(as_series([c])[0], POWERS)

    def from_powers(self, pol: ArrayLike) -> Array:
        """The power series `pol` as a series of this family. It waits for the device."""
        return POWERS.converted(as_series([pol])[0], self)


POWERS = Family("polynomial", "poly", lambda k: (1, 0, 0))
CHEBYSHEV = Family(
    "chebyshev",
    "cheb",
    lambda k: (0.5, 0, 0.5) if k else (1, 0, 0),
    lambda x: 1 / (_core.sqrt(1 + x) * _core.sqrt(1 - x)),
)
LEGENDRE = Family(
    "legendre", "leg", lambda k: ((k + 1) / (2 * k + 1), 0, k / (2 * k + 1)), lambda x: x * 0 + 1
)
LAGUERRE = Family("laguerre", "lag", lambda k: (-k - 1, 2 * k + 1, -k), lambda x: _core.exp(-x))
HERMITE = Family("hermite", "herm", lambda k: (0.5, 0, k), lambda x: _core.exp(-x * x))
HERMITE_E = Family("hermite_e", "herme", lambda k: (1, 0, k), lambda x: _core.exp(-x * x / 2))


def chebpts1(npts: int) -> Array:
    """The `npts` zeros of a Chebyshev polynomial, ascending."""
    if operator.index(npts) < 1:
        raise ValueError(f"npts must be 1 or more, not {npts}")
    return _core.sin(0.5 * np.pi / npts * arange(1 - npts, npts + 1, 2))


def chebpts2(npts: int) -> Array:
    """The `npts` extremes of a Chebyshev polynomial from -1 to 1, ascending."""
    if operator.index(npts) < 2:
        raise ValueError(f"npts must be 2 or more, not {npts}")
    return _core.cos(linspace(-np.pi, 0, npts))


def chebinterpolate(func: Callable[..., Any], deg: int, args: Any = ()) -> Array:
    """The Chebyshev series of degree `deg` that equals func(x, *args) at the points chebpts1."""
    points = chebpts1(_count(deg, "the degree") + 1)
    terms: Array = (
        CHEBYSHEV.vander(points, deg).T @ as_array(func(points, *args), points) * (2 / len(points))
    )
    terms[0] /= 2
    return terms
