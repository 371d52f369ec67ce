"""Power series, with the lowest power first."""

import numpy as _np

from .._base.lazy import missing as _missing
from . import polynomial, polyutils

__all__ = ["polynomial", "polyutils"]


def __getattr__(name: str) -> object:
    raise _missing(
        __name__, name, _np.polynomial, "use polynomial.polynomial's functions, or poly1d"
    )
