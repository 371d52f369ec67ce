"""Sparse matrices in the CSR, CSC and COO formats, as in scipy.sparse."""

from . import linalg as linalg
from ._construct import *  # noqa: F403
from ._formats import *  # noqa: F403
