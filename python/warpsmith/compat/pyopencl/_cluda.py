"""Macros that libraries put before their kernels."""

from .._cluda import OPENCL

CLUDA_PREAMBLE = f"""{OPENCL}#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
"""
