"""PyCUDA's face of the CUDA driver."""

# ruff: noqa: F403
from ._contexts import *
from ._cuda_arrays import *
from ._enums import *
from ._errors import *
from ._errors import left_out as _left_out
from ._host_memory import *
from ._memory import *
from ._modules import *
from ._pools import DeviceMemoryPool as DeviceMemoryPool
from ._pools import PageLockedMemoryPool as PageLockedMemoryPool
from ._pools import PooledDeviceAllocation as PooledDeviceAllocation
from ._references import *

managed_empty = _left_out("driver.managed_empty", "managed memory")
managed_zeros = _left_out("driver.managed_zeros", "managed memory")
managed_empty_like = _left_out("driver.managed_empty_like", "managed memory")
managed_zeros_like = _left_out("driver.managed_zeros_like", "managed memory")
ManagedAllocation = _left_out("driver.ManagedAllocation", "managed memory")
mem_get_ipc_handle = _left_out("driver.mem_get_ipc_handle", "sharing between processes")
IPCMemoryHandle = _left_out("driver.IPCMemoryHandle", "sharing between processes")


def have_gl_ext() -> bool:
    return False


def set_debugging(flag: bool = True) -> None:
    """Does nothing: `warpsmith run --check` is the way to debug a kernel."""


def initialize_profiler(config_file: str, output_file: str, output_mode: int) -> None:
    """Does nothing, as since CUDA 11."""


def start_profiler() -> None:
    """Does nothing: a profiler sees the whole run."""


stop_profiler = start_profiler
