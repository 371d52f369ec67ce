"""Series of powers and of orthogonal polynomials, with the lowest term first."""

from numpy.polynomial import set_default_printstyle

from .._polynomial.classes import Chebyshev, Hermite, HermiteE, Laguerre, Legendre, Polynomial
from . import chebyshev, hermite, hermite_e, laguerre, legendre, polynomial, polyutils

__all__ = [
    "Chebyshev", "Hermite", "HermiteE", "Laguerre", "Legendre", "Polynomial", "chebyshev",
    "hermite", "hermite_e", "laguerre", "legendre", "polynomial", "polyutils",
    "set_default_printstyle",
]  # fmt: skip
