"""Left out."""

from ..cupy._left_out import left_out_module

__getattr__ = left_out_module("cupyx.cutensor", "cuTENSOR; use cupy.einsum")
