"""Run-time compiled kernels and NumPy-style arrays on CUDA, OpenCL and the CPU."""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import _core
from . import linalg as linalg
from ._base import lazy as _lazy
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

# isort: split
from ._reduce.trace import trace as trace

__version__ = _core.version

_register_library_folders()

if _TYPE_CHECKING:
    from ml_dtypes import bfloat16 as bfloat16

    from . import emath as emath
    from . import exceptions as exceptions
    from . import fft as fft
    from . import lib as lib
    from . import polynomial as polynomial
    from . import random as random
    from . import scipy as scipy
    from . import testing as testing
    from . import typing as typing
    from ._basics.conversion import *
    from ._basics.files import *
    from ._basics.grids import *
    from ._basics.settings import *
    from ._elementwise.bits import *
    from ._elementwise.mapping import *
    from ._index.editing import *
    from ._index.flat import *
    from ._index.iteration import *
    from ._index.positions import *
    from ._reduce.calculus import *
    from ._reduce.polynomials import *
    from ._reduce.signals import *
    from ._shape.padding import *
    from ._shape.rearranging import *
    from ._sort.histograms import *
    from ._sort.selection import *
    from ._sort.sets import *
else:
    __getattr__, __dir__ = _lazy.find, _lazy.names
