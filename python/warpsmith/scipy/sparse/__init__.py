"""Sparse matrices in the CSR, CSC and COO formats, as in scipy.sparse."""

from .._glossary import describe_arguments as _describe
from . import linalg as linalg
from ._base import SparseEfficiencyWarning as SparseEfficiencyWarning
from ._base import SparseWarning as SparseWarning
from ._construct import *  # noqa: F403
from ._formats import *  # noqa: F403

_describe(
    globals(),
    format='"csr", "csc" or "coo". Where SciPy gives DIA or BSR by default, this gives CSR.',
    offsets="Each diagonal's distance above the main one.",
    k="The diagonal's distance above the main one.",
    m="The number of rows.",
    n="The number of columns.",
    shape="The numbers of rows and of columns.",
    dtype="That of the entries.",
)
