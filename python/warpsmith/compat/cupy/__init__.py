"""CuPy's interface. Its arrays and its NumPy functions are Warpsmith's own."""

from typing import Any as _Any

from . import _members, _numpy
from . import cuda as cuda
from . import random as random
from ._elementwise import ElementwiseKernel as ElementwiseKernel
from ._functions import *  # noqa: F403
from ._raw import RawKernel as RawKernel
from ._raw import RawModule as RawModule
from ._reduction import ReductionKernel as ReductionKernel

__version__ = "14.3.0"  # the release whose behaviour this follows

_members.install()
__all__ = sorted({name for name in globals() if name[0] != "_"} | _numpy.NAMES)


def __getattr__(name: str) -> _Any:
    globals()[name] = found = _numpy.find(name)
    return found


def __dir__() -> list[str]:
    return __all__
