"""PyCUDA's face of the CUDA driver."""

# ruff: noqa: F403
from .._accounts import bitlog2 as bitlog2
from ._enums import *
from ._errors import *
from ._runtime.contexts import *
from ._runtime.contexts import get_version
from ._runtime.cuda_arrays import *
from ._runtime.host_memory import *
from ._runtime.managed import *
from ._runtime.memory import *
from ._runtime.modules import *
from ._runtime.pools import DeviceMemoryPool as DeviceMemoryPool
from ._runtime.pools import PageLockedAllocator as PageLockedAllocator
from ._runtime.pools import PageLockedMemoryPool as PageLockedMemoryPool
from ._runtime.pools import PooledDeviceAllocation as PooledDeviceAllocation
from ._runtime.pools import PooledHostAllocation as PooledHostAllocation
from ._runtime.references import *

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
