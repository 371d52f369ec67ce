"""The array type, snippets over it, and the library's exceptions."""

from .._base.errors import CompileError, DeviceUnavailable, Error, KernelFault
from .._core import Array, Elementwise, Function
from . import methods as _methods

__all__ = [
    "Array",
    "CompileError",
    "DeviceUnavailable",
    "Elementwise",
    "Error",
    "KernelFault",
    "ndarray",
    "ufunc",
]

ndarray = Array
ufunc = Function

_methods.install()
