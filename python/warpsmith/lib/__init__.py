"""The part of numpy.lib that applies to arrays on a device."""

import numpy as _np
from numpy.lib import NumpyVersion

from .. import emath as scimath
from .._base.lazy import missing as _missing
from . import stride_tricks

__all__ = ["NumpyVersion", "scimath", "stride_tricks"]


def __getattr__(name: str) -> object:
    raise _missing(__name__, name, _np.lib)
