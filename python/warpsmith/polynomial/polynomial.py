"""Power series, with the lowest term first."""

from .._polynomial import families as _families
from .._polynomial.classes import Polynomial as Polynomial
from .._polynomial.series import polyvalfromroots as polyvalfromroots

globals().update(_families.POWERS.members())
__getattr__ = _families.POWERS.constant
