"""Iterative solvers, as in scipy.sparse.linalg. A step does not wait for the device."""

from ..._glossary import describe_arguments as _describe
from ._eigen import *  # noqa: F403
from ._least_squares import *  # noqa: F403
from ._norm import *  # noqa: F403
from ._operator import *  # noqa: F403
from ._solvers import *  # noqa: F403

_describe(
    globals(),
    A="A sparse or dense matrix, or a `LinearOperator` on device arrays.",
    b="The right-hand side.",
    x0="The first guess. By default, zeros.",
    rtol="The tolerance, relative to the length of b.",
    maxiter="The most iterations. By default, ten times the side of A.",
    return_eigenvectors="With False, only the eigenvalues are returned.",
    restart="How many steps pass between restarts. By default, 20.",
    ncv="How many vectors the basis holds.",
    tol="The relative accuracy of the values. 0 means the dtype's precision.",
    damp="The weight of the regularisation.",
    conlim="It stops once the estimate of A's condition number is above this.",
    iter_lim="The most steps. By default, twice the columns.",
)
