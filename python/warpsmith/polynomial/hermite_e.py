"""Series of the probabilists' Hermite polynomials, with the lowest term first."""

from .._polynomial import families as _families
from .._polynomial.classes import HermiteE as HermiteE

globals().update(_families.HERMITE_E.members())
__getattr__ = _families.HERMITE_E.constant
