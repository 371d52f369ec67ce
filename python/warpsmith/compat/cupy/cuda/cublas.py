"""Left out."""

from .._left_out import left_out_module

__getattr__ = left_out_module("cupy.cuda.cublas", "cuBLAS's own calls; use cupy.matmul")
