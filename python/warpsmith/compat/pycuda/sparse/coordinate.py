"""The product of a sparse matrix and a vector."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from warpsmith.scipy import sparse

from .._errors import translate
from .._runtime.contexts import scope
from ..gpuarray import GPUArray
from .operator import OperatorBase


class CoordinateSpMV(OperatorBase):
    def __init__(self, mat: Any, dtype: DTypeLike) -> None:
        self.dtype, self.shape = np.dtype(dtype), mat.shape
        with scope(translate=translate):
            self._matrix = sparse.csr_matrix(mat, dtype=dtype)
        self.nnz = self._matrix.nnz

    def __call__(self, x: GPUArray, y: GPUArray | None = None) -> GPUArray:
        """The product is added to y, if there is one."""
        product: GPUArray = x._result(x._compute(self._matrix.dot, x))
        if y is None:
            return product
        y += product
        return y
