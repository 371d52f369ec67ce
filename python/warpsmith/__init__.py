"""Run-time compiled kernels and NumPy-style arrays on CUDA, OpenCL and the CPU."""

from . import _core, _runtime
from . import linalg as linalg
from . import random as random
from ._arrays import *
from ._creation import *
from ._dlpack import *
from ._dtypes import *
from ._elementwise import *
from ._fuse import *
from ._indexing import *
from ._inspection import *
from ._joining import *
from ._kernels import *
from ._manipulation import *
from ._products import *
from ._quantiles import *
from ._recipes import *
from ._records import *
from ._reductions import *
from ._runtime import *
from ._scans import *
from ._sorting import *
from ._statistics import *
from ._trace import *

__version__ = _core.version

_runtime.register_library_folders()
