"""Run-time compiled kernels and NumPy-style arrays on CUDA, OpenCL and the CPU."""

from . import _core, _runtime
from ._arrays import *
from ._kernels import *
from ._reductions import *
from ._runtime import *

__version__ = _core.version

_runtime.register_library_folders()
