"""Views of NumPy arrays."""

from numpy.lib.stride_tricks import as_strided as as_strided
