"""CuPy's interface. Its arrays and its NumPy functions are Warpsmith's own."""

import builtins as _builtins
from typing import Any as _Any

import numpy as _np

import warpsmith as _ws

from . import _members, _numpy
from . import cuda as cuda
from . import exceptions as exceptions
from . import random as random
from ._elementwise import ElementwiseKernel as ElementwiseKernel
from ._functions import *  # noqa: F403
from ._raw import RawKernel as RawKernel
from ._raw import RawModule as RawModule
from ._reduction import ReductionKernel as ReductionKernel

__version__ = "14.3.0"  # the release whose behaviour this follows

_members.install()
globals().update(_numpy.shared_names(_ws, _np) | globals())
__all__ = _builtins.sorted(name for name in globals() if name[0] != "_")


def __getattr__(name: str) -> _Any:
    return _numpy.find(name)
