"""CuPy's interface. Its arrays and its NumPy functions are Warpsmith's own."""

from . import _members, _modules
from . import cuda as cuda
from . import random as random
from ._elementwise import ElementwiseKernel as ElementwiseKernel
from ._functions import *  # noqa: F403
from ._raw import RawKernel as RawKernel
from ._raw import RawModule as RawModule
from ._reduction import ReductionKernel as ReductionKernel
from ._spellings import *  # noqa: F403

__version__ = "14.3.0"  # the release whose behaviour this follows

_members.install()
__getattr__, __dir__ = _modules.completion(__name__)
