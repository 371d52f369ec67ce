"""Series of Chebyshev polynomials, with the lowest term first."""

from .._polynomial import families as _families
from .._polynomial.classes import Chebyshev as Chebyshev

globals().update(_families.CHEBYSHEV.members())
__getattr__ = _families.CHEBYSHEV.constant
