"""Series of Legendre polynomials, with the lowest term first."""

from .._polynomial import families as _families
from .._polynomial.classes import Legendre as Legendre

globals().update(_families.LEGENDRE.members())
__getattr__ = _families.LEGENDRE.constant
