"""Hand-written kernels."""

from .._core import Kernel, LocalMemory, Module, Texture, strided

__all__ = ["Kernel", "LocalMemory", "Module", "Texture", "strided"]
