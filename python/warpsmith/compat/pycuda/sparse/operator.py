"""Linear operators. Calling one applies it."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..gpuarray import GPUArray


class OperatorBase:
    dtype: np.dtype[Any]
    shape: tuple[int, int]


class IdentityOperator(OperatorBase):
    def __init__(self, dtype: DTypeLike, n: int) -> None:
        self.dtype, self.shape = np.dtype(dtype), (n, n)

    def __call__(self, operand: GPUArray) -> GPUArray:
        return operand


class DiagonalPreconditioner(OperatorBase):
    def __init__(self, diagonal: GPUArray) -> None:
        self.diagonal, self.dtype, self.shape = diagonal, diagonal.dtype, (diagonal.size,) * 2

    def __call__(self, operand: GPUArray) -> GPUArray:
        return operand * self.diagonal
