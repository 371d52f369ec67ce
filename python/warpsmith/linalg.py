"""Linear algebra, as in numpy.linalg. The last two axes are matrices, and the others a batch."""

from numpy.linalg import LinAlgError

from ._basics.recipes import cross
from ._core import matmul, tensordot, vecdot
from ._linalg.chains import multi_dot, outer
from ._linalg.factors import cholesky, eig, eigh, eigvals, eigvalsh, qr, svd, svdvals
from ._linalg.norms import diagonal, matrix_norm, norm, trace, vector_norm
from ._linalg.solvers import (
    cond,
    det,
    inv,
    lstsq,
    matrix_power,
    matrix_rank,
    pinv,
    slogdet,
    solve,
    tensorinv,
    tensorsolve,
)
from ._shape.manipulation import matrix_transpose

__all__ = ["LinAlgError", "cholesky", "cond", "cross", "det", "diagonal", "eig", "eigh", "eigvals"]
__all__ += ["eigvalsh", "inv", "lstsq", "matmul", "matrix_norm", "matrix_power", "matrix_rank"]
__all__ += ["matrix_transpose", "multi_dot", "norm", "outer", "pinv", "qr", "slogdet", "solve"]
__all__ += ["svd", "svdvals", "tensordot", "tensorinv", "tensorsolve", "trace", "vecdot"]
__all__ += ["vector_norm"]
