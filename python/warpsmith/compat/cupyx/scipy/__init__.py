"""warpsmith.scipy, and what CuPy adds to it."""

import importlib as _importlib
import sys as _sys
from types import ModuleType as _ModuleType

from ...cupy import _modules
from ...cupy._functions import is_on_device as _is_on_device

__getattr__, __dir__ = _modules.completion(__name__)


def get_array_module(*args: object) -> _ModuleType:
    """cupyx.scipy if an argument is on a device, and SciPy if none is."""
    is_ours = any(map(_is_on_device, args))
    return _sys.modules[__name__] if is_ours else _importlib.import_module("scipy")
