"""Matrix products."""

from .. import _core
from .._base.operands import extended
from .._core import blas_library, dot, inner, lapack_library, outer, tensordot, vdot
from . import chains
from .einsum import einsum, einsum_path
from .options import with_options

__all__ = ["blas_library", "dot", "einsum", "einsum_path", "inner", "lapack_library", "matmul"]
__all__ += ["matvec", "outer", "tensordot", "vdot", "vecdot", "vecmat"]

matmul = extended(_core.matmul, with_options("matmul", _core.matmul))
vecdot = extended(_core.vecdot, with_options("vecdot", _core.vecdot, (1, 1)))
matvec = with_options("matvec", chains.matvec, (2, 1))
vecmat = with_options("vecmat", chains.vecmat, (1, 2))
