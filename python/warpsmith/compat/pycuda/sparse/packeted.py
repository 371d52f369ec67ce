"""The same product, for programs that reorder their vectors. Here the order stays."""

from typing import Any

from numpy.typing import DTypeLike

from ..gpuarray import GPUArray
from .coordinate import CoordinateSpMV


class PacketedSpMV(CoordinateSpMV):
    def __init__(self, mat: Any, is_symmetric: bool, dtype: DTypeLike) -> None:
        super().__init__(mat, dtype)

    def permute(self, x: GPUArray) -> GPUArray:
        return x.copy()

    unpermute = permute
