"""Preparing the coefficients of series."""

from .._reduce.series import as_series, trimcoef, trimseq

__all__ = ["as_series", "trimcoef", "trimseq"]
