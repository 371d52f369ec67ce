"""Polynomials as vectors of coefficients, with the highest power first."""

from __future__ import annotations

import operator
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

import warpsmith

from .. import _core
from .._base.checks import widest_float
from .._base.kinds import kind_of
from .._base.operands import as_array, as_arrays
from .._basics.creation import arange, eye, ones, zeros, zeros_like
from .._basics.grids import vander
from .._index.editing import trim_zeros
from .._shape.joining import concat, stack
from .signals import convolve

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import ArrayLike

    from .._core import Array

__all__ = [
    "poly",
    "poly1d",
    "polyadd",
    "polyder",
    "polydiv",
    "polyfit",
    "polyint",
    "polymul",
    "polysub",
    "polyval",
    "roots",
]


def _linalg(name: str) -> Any:
    return getattr(warpsmith.linalg, name)


def _vectors(*given: Any) -> list[Array]:
    arrays = as_arrays(*(x.coeffs if isinstance(x, poly1d) else x for x in given))
    if any(x.ndim > 1 for x in arrays):
        raise ValueError(f"coefficients are vectors, not of shapes {[x.shape for x in arrays]}")
    return [x.reshape(-1) for x in arrays]


def _like(result: Array, *given: object) -> Any:
    return poly1d(result) if any(isinstance(x, poly1d) for x in given) else result


def floating(x: Array) -> Array:
    return x if kind_of(x.dtype) in "fc" else x.astype(widest_float(x.device))


def polyval(p: Any, x: Any) -> Any:
    """The polynomial's values at x, by Horner's rule. At a poly1d, their composition."""
    result: Any
    if isinstance(x, poly1d):
        terms, result = as_array(p, x.coeffs), 0
    else:
        terms, x = as_arrays(p.coeffs if isinstance(p, poly1d) else p, x)
        result = zeros_like(x)
    for term in terms:
        result = x * result + term
    return result


def _aligned(a: Any, b: Any) -> list[Array]:
    given = [
        x if x.ndim else x[None] for x in as_arrays(*(getattr(x, "coeffs", x) for x in (a, b)))
    ]
    length = max(map(len, given))
    return [concat((zeros_like(x, shape=(length - len(x), *x.shape[1:])), x)) for x in given]


def polyadd(a1: Any, a2: Any) -> Any:
    """The sum of two polynomials."""
    return _like(_core.add(*_aligned(a1, a2)), a1, a2)


def polysub(a1: Any, a2: Any) -> Any:
    """The difference of two polynomials."""
    return _like(_core.subtract(*_aligned(a1, a2)), a1, a2)


def polymul(a1: Any, a2: Any) -> Any:
    """The product of two polynomials, without leading zeros. It waits for the device."""
    a, b = (poly1d(x).coeffs for x in _vectors(a1, a2))
    return _like(convolve(a, b), a1, a2)


def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    """The quotient and the remainder of two polynomials. It waits for the device."""
    dividend, divisor = map(floating, _vectors(u, v))
    rest = dividend.astype(_core.result_type(dividend, divisor))
    quotient = zeros_like(rest, shape=max(len(rest) - len(divisor) + 1, 1))
    for i in range(len(rest) - len(divisor) + 1):
        quotient[i] = rest[i] / divisor[0]
        rest[i : i + len(divisor)] -= quotient[i] * divisor
    kept = _core.flatnonzero(~(abs(rest) <= 1e-8))
    return _like(quotient, u, v), _like(rest[int(kept[0]) if kept.size else -1 :], u, v)


def _order(m: int) -> range:
    if m < 0:
        raise ValueError(f"the order must not be negative, but is {m}")
    return range(m)


def polyder(p: Any, m: int = 1) -> Any:
    """The mth derivative."""
    (terms,) = _vectors(p)
    for _ in _order(m):
        terms = terms[:-1] * arange(len(terms) - 1, 0, -1, device=terms.device)
    return _like(terms, p)


def polyint(p: Any, m: int = 1, k: ArrayLike | None = None) -> Any:
    """The mth antiderivative, with the constants k in the order of integration."""
    terms, constants = _vectors(p, 0.0 if k is None else k)
    if 1 != len(constants) < m:
        raise ValueError(f"{m} integrations need one constant or {m}, not {len(constants)}")
    for i in _order(m):
        powers = arange(len(terms), 0, -1, device=terms.device)
        terms = concat((terms / powers, constants[i % len(constants), None]))
    return _like(terms, p)


def poly(seq_of_zeros: ArrayLike) -> Any:
    """The polynomial with these roots, or a square matrix's characteristic polynomial."""
    found = as_array(seq_of_zeros)
    if found.ndim == 2 and found.shape[0] == found.shape[1] > 0:
        found = _linalg("eigvals")(found)
    (found,) = map(floating, _vectors(found))
    if not found.size:
        return 1.0
    terms = ones(1, found.dtype, device=found.device)
    for root in found:
        terms = convolve(terms, stack((terms[0], -root)))
    if found.dtype.kind == "c" and (_core.sort(found) == _core.sort(found.conj())).all():
        return terms.real.copy()
    return terms


def roots(p: Any) -> Array:
    """The roots, as the eigenvalues of the companion matrix. It waits for the device."""
    terms = trim_zeros(floating(_vectors(p)[0]), "f")
    core = trim_zeros(terms, "b")
    found = zeros(0, widest_float(terms.device), device=terms.device)
    if len(core) > 1:
        companion = eye(len(core) - 1, k=-1, dtype=core.dtype, device=core.device)
        companion[0] = -core[1:] / core[0]
        found = _linalg("eigvals")(companion)
    return concat((found, zeros_like(found, shape=len(terms) - len(core))))


def least_squares(
    columns: Array, x: Array, y: Array, rcond: float | None, w: ArrayLike | None
) -> tuple[Any, ...]:
    """The terms that fit y best, what lstsq says of that, the scaled columns and their norms."""
    if x.ndim != 1 or not x.size or y.ndim not in (1, 2) or len(y) != len(x):
        raise TypeError(
            f"x must be a vector as long as y, but the shapes are {x.shape} and {y.shape}"
        )
    per_row = (-1,) + (1,) * (y.ndim - 1)
    if w is not None:
        w = as_array(w, x)
        if w.shape != x.shape:
            raise TypeError(f"weights of shape {w.shape} do not fit {len(x)} points")
        columns, y = columns * w[:, None], y * w.reshape(per_row)
    rcond = len(x) * float(np.finfo(x.dtype).eps) if rcond is None else rcond
    norms = _core.sqrt(_core.square(abs(columns)).sum(0))
    columns = columns / norms
    scaled, residuals, rank, singular = _linalg("lstsq")(columns, y, rcond)
    terms = scaled / norms.reshape(per_row)
    return terms, residuals, rank, singular, rcond, columns, norms


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike | None = None,
    cov: bool | str = False,
) -> Any:
    """The polynomial of a degree that fits the points best, by weighted least squares.

    `deg` is the degree, and `w` weighs the residuals. Singular values below `rcond` times the
    largest count as zero. `full` also gives the residuals, the rank, the singular values and rcond,
    and `cov` the coefficients' covariance.
    """
    x, y = map(floating, as_arrays(x, y))
    count = len(_order(int(deg))) + 1
    terms, residuals, rank, singular, rcond, columns, norms = least_squares(
        vander(x.reshape(-1), count), x, y, rcond, w
    )
    if full:
        return terms, residuals, rank, singular, rcond
    if rank != count:
        warnings.warn("the fit is poorly conditioned", np.exceptions.RankWarning, stacklevel=2)
    if not cov:
        return terms
    spread = _linalg("inv")(columns.T @ columns) / (norms[:, None] * norms)
    spread = spread if y.ndim == 1 else spread[..., None]
    if cov == "unscaled":
        return terms, spread
    if len(x) <= count:
        raise ValueError(f"scaling the covariance needs more than {count} points, not {len(x)}")
    return terms, spread * (residuals / (len(x) - count))


class poly1d:
    """A polynomial that can be called and combined. Making one waits for the device.

    `c_or_r` holds its coefficients, highest first, or with `r` its roots. `variable` is the letter
    that it prints.
    """

    __array_ufunc__ = None  # so that a NumPy number on the left leaves the operator to this class

    def __init__(self, c_or_r: Any, r: bool = False, variable: str | None = None) -> None:
        terms = trim_zeros(_vectors(poly(c_or_r) if r else c_or_r)[0], "f")
        self.coeffs: Array = terms if terms.size else zeros_like(terms, shape=1)
        self.variable: str = variable or getattr(c_or_r, "variable", "x")

    @property
    def order(self) -> int:
        """The degree."""
        return len(self.coeffs) - 1

    @property
    def roots(self) -> Array:
        """Where it is zero."""
        return roots(self.coeffs)

    c = coef = coefficients = property(operator.attrgetter("coeffs"))
    o, r = order, roots

    def deriv(self, m: int = 1) -> Any:
        """The mth derivative."""
        return polyder(self, m)

    def integ(self, m: int = 1, k: ArrayLike = 0) -> Any:
        """The mth antiderivative, with the constants `k` as for polyint."""
        return polyint(self, m, k)

    def __call__(self, val: Any) -> Any:
        return polyval(self.coeffs, val)

    def __len__(self) -> int:
        return self.order

    def __iter__(self) -> Iterator[Array]:
        return iter(self.coeffs)

    def __getitem__(self, power: int) -> Array:
        return (
            self.coeffs[-1 - power] if 0 <= power <= self.order else zeros_like(self.coeffs[:1])[0]
        )

    def __setitem__(self, power: int, value: Any) -> None:
        lacking = max(len(_order(power)) - self.order, 0)
        self.coeffs = concat((zeros_like(self.coeffs, shape=lacking), self.coeffs))
        self.coeffs[-1 - power] = value

    def __warpsmith_array__(self) -> Array:
        return self.coeffs

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.coeffs.__array__(dtype, copy)

    def __repr__(self) -> str:
        return repr(np.poly1d(self.coeffs.get()))

    def __str__(self) -> str:
        return str(np.poly1d(self.coeffs.get(), variable=self.variable))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, poly1d):
            return NotImplemented
        return self.order == other.order and bool((self.coeffs == other.coeffs).all())

    def __pos__(self) -> poly1d:
        return self

    def __neg__(self) -> poly1d:
        return poly1d(-self.coeffs)

    def __add__(self, other: Any) -> Any:
        return polyadd(self, other)

    def __sub__(self, other: Any) -> Any:
        return polysub(self, other)

    def __rsub__(self, other: Any) -> Any:
        return polysub(other, self)

    def __mul__(self, other: Any) -> Any:
        return poly1d(self.coeffs * other) if warpsmith.isscalar(other) else polymul(self, other)

    def __truediv__(self, other: Any) -> Any:
        return poly1d(self.coeffs / other) if warpsmith.isscalar(other) else polydiv(self, other)

    def __pow__(self, exponent: int) -> poly1d:
        result = poly1d(ones(1, np.int64, device=self.coeffs.device))
        for _ in _order(exponent):
            result *= self
        return result

    __radd__, __rmul__ = __add__, __mul__
