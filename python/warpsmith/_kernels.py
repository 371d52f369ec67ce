"""Hand-written kernels."""

from ._core import Kernel, LocalMemory, Module, strided

__all__ = ["Kernel", "LocalMemory", "Module", "strided"]
