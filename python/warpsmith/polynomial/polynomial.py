"""Power series, with the lowest power first."""

import numpy as _np

from .._base.lazy import missing as _missing
from .._reduce.series import polycompanion, polyfit, polyval, polyvalfromroots, polyvander

__all__ = ["polycompanion", "polyfit", "polyval", "polyvalfromroots", "polyvander"]


def __getattr__(name: str) -> object:
    remedy = "reverse the coefficients, and use poly1d or its functions"
    raise _missing(__name__, name, _np.polynomial.polynomial, remedy)
