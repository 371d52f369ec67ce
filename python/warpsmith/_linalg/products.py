"""Matrix products."""

from .._core import blas_library, dot, inner, lapack_library, matmul, outer, tensordot, vdot, vecdot
from .chains import matvec, vecmat
from .einsum import einsum, einsum_path

__all__ = ["blas_library", "dot", "einsum", "einsum_path", "inner", "lapack_library", "matmul"]
__all__ += ["matvec", "outer", "tensordot", "vdot", "vecdot", "vecmat"]
