"""PyCUDA's face of the CUDA driver."""

# ruff: noqa: F403
from .._accounts import bitlog2 as bitlog2
from ._contexts import *
from ._contexts import get_version
from ._cuda_arrays import *
from ._enums import *
from ._errors import *
from ._host_memory import *
from ._managed import *
from ._memory import *
from ._modules import *
from ._pools import DeviceMemoryPool as DeviceMemoryPool
from ._pools import PageLockedAllocator as PageLockedAllocator
from ._pools import PageLockedMemoryPool as PageLockedMemoryPool
from ._pools import PooledDeviceAllocation as PooledDeviceAllocation
from ._pools import PooledHostAllocation as PooledHostAllocation
from ._references import *

CUDA_DEBUGGING = False
get_curand_version = get_version


def have_gl_ext() -> bool:
    return False


def set_debugging(flag: bool = True) -> None:
    """Does nothing: `warpsmith run --check` is the way to debug a kernel."""


def initialize_profiler(config_file: str, output_file: str, output_mode: int) -> None:
    """Does nothing, as since CUDA 11."""


def start_profiler() -> None:
    """Does nothing: a profiler sees the whole run."""


stop_profiler = start_profiler
