"""Series of Laguerre polynomials, with the lowest term first."""

from .._polynomial import families as _families
from .._polynomial.classes import Laguerre as Laguerre

globals().update(_families.LAGUERRE.members())
__getattr__ = _families.LAGUERRE.constant
