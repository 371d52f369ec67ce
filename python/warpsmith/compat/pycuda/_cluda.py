"""Macros that libraries put before their kernels."""

from .._cluda import CUDA

CLUDA_PREAMBLE = CUDA
