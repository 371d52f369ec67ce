"""Run-time compiled kernels and NumPy-style arrays on CUDA, OpenCL and the CPU."""

from importlib import import_module as _import_module

from . import _core
from . import linalg as linalg
from . import random as random
from ._basics.creation import *
from ._basics.dtypes import *
from ._basics.inspection import *
from ._basics.recipes import *
from ._basics.types import *
from ._elementwise.composed import *
from ._elementwise.functions import *
from ._index.subscript import *
from ._interop.dlpack import *
from ._linalg.products import *
from ._module.kernels import *
from ._records import *
from ._reduce.builtin import *
from ._reduce.quantiles import *
from ._reduce.statistics import *
from ._runtime.devices import *
from ._runtime.devices import register_library_folders as _register_library_folders
from ._runtime.trace import *
from ._scan.builtin import *
from ._schedule.fuse import *
from ._shape.joining import *
from ._shape.manipulation import *
from ._sort.builtin import *

__version__ = _core.version

_register_library_folders()


def __getattr__(name: str) -> object:
    if name in ("fft", "scipy"):
        return _import_module(f"{__name__}.{name}")
    raise AttributeError(f"module 'warpsmith' has no attribute {name!r}")
