"""Series of the physicists' Hermite polynomials, with the lowest term first."""

from .._polynomial import families as _families
from .._polynomial.classes import Hermite as Hermite

globals().update(_families.HERMITE.members())
__getattr__ = _families.HERMITE.constant
