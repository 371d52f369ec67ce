"""The array type, snippets over it, and the library's exceptions."""

from .._base.errors import CompileError, DeviceUnavailable, Error, KernelFault
from .._core import Array, Elementwise
from . import methods as _methods

__all__ = [
    "Array",
    "CompileError",
    "DeviceUnavailable",
    "Elementwise",
    "Error",
    "KernelFault",
    "ndarray",
]

ndarray = Array

_methods.install()
