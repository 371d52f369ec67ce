"""Series of Chebyshev polynomials, with the lowest term first."""

from .._polynomial import families as _families
from .._polynomial.classes import Chebyshev as Chebyshev
from .._polynomial.families import chebinterpolate as chebinterpolate
from .._polynomial.families import chebpts1 as chebpts1
from .._polynomial.families import chebpts2 as chebpts2

globals().update(_families.CHEBYSHEV.members())
__getattr__ = _families.CHEBYSHEV.constant
