"""The part of numpy.lib that applies to arrays on a device."""

from numpy.lib import NumpyVersion

from . import stride_tricks

__all__ = ["NumpyVersion", "stride_tricks"]
