"""Devices, streams, events, graphs and memory."""

from .. import _modules
from . import compiler as compiler
from . import driver as driver
from . import nvtx as nvtx
from . import profiler as profiler
from . import runtime as runtime
from .device import *  # noqa: F403
from .device import Device as Device
from .device import is_available as is_available
from .graph import Graph as Graph
from .memory import *  # noqa: F403
from .pinned_memory import *  # noqa: F403
from .profiler import profile as profile
from .stream import *  # noqa: F403
from .stream import Stream as Stream

__getattr__, __dir__ = _modules.completion(__name__)
get_local_runtime_version = runtime.runtimeGetVersion
