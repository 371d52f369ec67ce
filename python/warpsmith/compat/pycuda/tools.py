"""Default contexts, memory pools, names of types, memoisation, and help for tests."""

import functools
import os
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from .._accounts import bitlog2 as bitlog2
from ._arrays.dtypes import Argument as Argument
from ._arrays.dtypes import ScalarArg as ScalarArg
from ._arrays.dtypes import VectorArg as VectorArg
from ._arrays.dtypes import dtype_to_ctype as dtype_to_ctype
from ._arrays.dtypes import get_arg_type as get_arg_type
from ._arrays.dtypes import get_or_register_dtype as get_or_register_dtype
from ._arrays.dtypes import parse_c_arg as parse_c_arg
from ._arrays.dtypes import register_dtype as register_dtype
from ._runtime.contexts import Context, Device, default_number
from ._runtime.pools import DeviceMemoryPool as DeviceMemoryPool
from ._runtime.pools import PageLockedAllocator as PageLockedAllocator
from ._runtime.pools import PageLockedMemoryPool as PageLockedMemoryPool
from ._runtime.pools import PooledDeviceAllocation as PooledDeviceAllocation
from ._runtime.pools import PooledHostAllocation as PooledHostAllocation

_T = TypeVar("_T")

base_dtype_to_ctype = dtype_to_ctype

_caches: "weakref.WeakKeyDictionary[Context, dict[Any, Any]]" = weakref.WeakKeyDictionary()


def get_default_device(default: int = 0) -> Device:
    """That of CUDA_DEVICE, else of the file ~/.cuda_device, else Warpsmith's default."""
    chosen = os.environ.get("CUDA_DEVICE")
    for name in ("~/.cuda_device", "~/.cuda-device"):
        if chosen is None and (file := Path(os.path.expanduser(name))).is_file():
            chosen = file.read_text()
    if chosen is not None and not chosen.strip().isdigit():
        raise TypeError(f"CUDA_DEVICE or ~/.cuda_device must be a number, not {chosen!r}")
    return Device(int(chosen) if chosen else default or default_number())


def make_default_context(ctx_maker: Callable[[Device], Context] | None = None) -> Context:
    return (ctx_maker or Device.make_context)(get_default_device())


def context_dependent_memoize(func: Callable[..., _T]) -> Callable[..., _T]:
    @functools.wraps(func)
    def remembered(*arguments: Any, **keywords: Any) -> _T:
        cache: dict[Any, _T] = _caches.setdefault(Context._current(), {})
        key = func, arguments, frozenset(keywords.items())
        if key not in cache:
            cache[key] = func(*arguments, **keywords)
        return cache[key]

    return remembered


def clear_context_caches() -> None:
    _caches.clear()


def init_cuda_context_fixture() -> Iterator[None]:
    """The body of a pytest fixture that gives a test a context of its own."""
    context = make_default_context()
    yield
    context.detach()


def mark_cuda_test(inner_f: Callable[..., _T]) -> Callable[..., _T]:
    """Give a test a context of its own."""

    @functools.wraps(inner_f)
    def test(*arguments: Any, **keywords: Any) -> _T:
        context = make_default_context()
        try:
            return inner_f(*arguments, **keywords)
        finally:
            context.detach()

    return test


class DebugMemoryPool(DeviceMemoryPool):
    def __init__(self, interactive: bool = True, logfile: Any = None) -> None:
        super().__init__()
        self.logfile = logfile

    def allocate(self, size: int) -> PooledDeviceAllocation:
        counts = f"{self.active_blocks} active and {self.held_blocks} held blocks"
        print(f"allocating {size} bytes, with {counts}", file=self.logfile)
        return super().allocate(size)


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit


class DeviceData:
    smem_alloc_granularity = 128
    smem_granularity = 32
    register_allocation_unit = "warp"

    def __init__(self, dev: Device | None = None) -> None:
        dev = dev or Context.get_device()
        self.max_threads, self.warp_size = dev.max_threads_per_block, dev.warp_size
        self.warps_per_mp = dev.max_threads_per_multiprocessor // dev.warp_size
        self.thread_blocks_per_mp = dev.max_blocks_per_multiprocessor
        self.registers = dev.max_registers_per_block
        self.shared_memory = dev.max_shared_memory_per_block

    def align_bytes(self, word_size: int = 4) -> int:
        if word_size not in (4, 8, 16):
            raise ValueError(f"a word has 4, 8 or 16 bytes, not {word_size}")
        return 64 if word_size == 4 else 128

    def align_words(self, word_size: int) -> int:
        return self.align_bytes(word_size) // word_size

    def align(self, bytes: int, word_size: int = 4) -> int:
        return _round_up(bytes, self.align_bytes(word_size))

    def align_dtype(self, elements: int, dtype_size: int) -> int:
        return _round_up(elements, self.align_words(dtype_size))

    def coalesce(self, thread_count: int) -> int:
        return _round_up(thread_count, 16)

    @staticmethod
    def make_valid_tex_channel_count(size: int) -> int:
        if size > 4:
            raise ValueError(f"a texture has at most 4 channels, not {size}")
        return 4 if size == 3 else max(size, 1)


class OccupancyRecord:
    def __init__(
        self, devdata: DeviceData, threads: int, shared_mem: int = 0, registers: int = 0
    ) -> None:
        warps = _round_up(threads, devdata.warp_size) // devdata.warp_size
        used = {
            "warps": (warps, devdata.warps_per_mp),
            "regs": (registers * warps * devdata.warp_size, devdata.registers),
            "smem": (_round_up(shared_mem, devdata.smem_alloc_granularity), devdata.shared_memory),
        }
        if threads > devdata.max_threads or any(need > room for need, room in used.values()):
            raise ValueError(
                "a block needs more threads, registers or shared memory than there are"
            )
        self.tb_per_mp_limits = [(devdata.thread_blocks_per_mp, "device")]
        self.tb_per_mp_limits += [
            (room // need, name) for name, (need, room) in used.items() if need
        ]
        self.tb_per_mp, self.limited_by = min(self.tb_per_mp_limits)
        self.warps_per_mp = self.tb_per_mp * warps
        self.occupancy = self.warps_per_mp / devdata.warps_per_mp
