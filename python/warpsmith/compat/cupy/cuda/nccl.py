"""Left out."""

from .._left_out import left_out_module

__getattr__ = left_out_module("cupy.cuda.nccl", "NCCL")
