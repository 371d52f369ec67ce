"""Preparing the coefficients and the domains of series."""

from .._polynomial.series import as_series, getdomain, mapdomain, mapparms, trimcoef, trimseq

__all__ = ["as_series", "getdomain", "mapdomain", "mapparms", "trimcoef", "trimseq"]
