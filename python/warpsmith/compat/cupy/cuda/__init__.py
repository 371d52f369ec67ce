"""Devices, streams, events, graphs and memory."""

from . import compiler as compiler
from . import cublas as cublas
from . import cufft as cufft
from . import driver as driver
from . import nccl as nccl
from . import nvtx as nvtx
from . import profiler as profiler
from . import runtime as runtime
from . import texture as texture
from .device import *  # noqa: F403
from .device import Device as Device
from .device import is_available as is_available
from .graph import Graph as Graph
from .memory import *  # noqa: F403
from .pinned_memory import *  # noqa: F403
from .stream import *  # noqa: F403
from .stream import Stream as Stream
