"""The array type, snippets over it, and the library's exceptions."""

from . import _methods
from ._core import Array, Elementwise
from ._errors import CompileError, DeviceUnavailable, Error, KernelFault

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
