"""Matrix products."""

from .._core import blas_library, dot, inner, matmul, outer, tensordot, vdot, vecdot

__all__ = ["blas_library", "dot", "inner", "matmul", "outer", "tensordot", "vdot", "vecdot"]
