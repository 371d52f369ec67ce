"""warpsmith.fft, and CuPy's settings for it."""

from .. import _modules
from . import config as config

__getattr__, __dir__ = _modules.completion(__name__)
