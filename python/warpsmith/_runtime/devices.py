"""Devices, streams and pinned memory; where vendor libraries are looked for; cache counters."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from .. import _core
from .._core import (
    Device,
    Event,
    Recording,
    Stream,
    Timer,
    default_device,
    devices,
    record,
    synchronize,
    timer,
)

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import DTypeLike, NDArray

    from .._core import DeviceLike

__all__ = [
    "Device",
    "Event",
    "Recording",
    "Stream",
    "Timer",
    "cache_info",
    "default_device",
    "devices",
    "pinned_empty",
    "record",
    "synchronize",
    "timer",
]

# Where wheels put NVIDIA's libraries, PoCL and Zig, below a folder on sys.path.
_NVIDIA_PACKAGES = ("cu13", "cuda_nvrtc", "cublas", "cufft", "cusolver", "cusparse", "nvjitlink")
_WHEEL_FOLDERS = (
    *(
        f"nvidia/{name}/{below}"
        for name in _NVIDIA_PACKAGES
        for below in ("lib", "bin/x86_64", "bin")
    ),
    "pyopencl/.libs",
    "ziglang",
)
# And where conda puts them.
_PREFIX_FOLDERS = ("lib", "Library/bin/x64", "Library/bin")


class CacheInfo(NamedTuple):
    """Programs compiled and loaded from the disk in this process, and the cache's folder."""

    compiles: int
    disk_hits: int
    path: str


def cache_info() -> CacheInfo:
    """What the compile cache has done in this process, as a named tuple.

    `compiles` counts the programs that were compiled, and `disk_hits` those that were loaded from
    the disk instead. `path` is the cache's folder.

    >>> before = ws.cache_info()
    >>> module = ws.Module("__global__ void k() {}")
    >>> ws.cache_info().compiles - before.compiles <= 1
    True
    """
    return CacheInfo(*_core.cache_info())


def pinned_empty(
    shape: int | Sequence[int],
    dtype: DTypeLike = float,
    *,
    order: Literal["C", "F"] = "C",
    device: DeviceLike = None,
) -> NDArray[Any]:
    """An uninitialised NumPy array in page-locked memory, which `device` can copy by itself.

    `shape`, `dtype` and `order` are as for empty. Transfers from and to such an array are faster,
    and Array.set_async and Array.get_async need one. Making one is slow, so reuse it.

    >>> host = ws.pinned_empty(3, ws.int64)
    >>> ws.arange(3).get(out=host)
    array([0, 1, 2])
    """
    # A broadcast view has NumPy check the shape and count the bytes, and takes no memory.
    like = np.broadcast_to(np.empty((), dtype), shape)
    if like.dtype.hasobject:
        raise TypeError(f"a pinned array cannot hold Python objects, as {like.dtype} does")
    memory: Any = _core.PinnedMemory(like.nbytes, device)
    return np.ndarray(like.shape, like.dtype, memory, order=order)


def check_async_host(host: object, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    """Refuses host data that would have to be converted before a copy."""
    if not isinstance(host, np.ndarray) or host.dtype != dtype:
        given = f"one of {host.dtype}" if isinstance(host, np.ndarray) else type(host).__name__
        raise TypeError(f"an asynchronous copy needs a pinned NumPy array of {dtype}, not {given}")
    if host.shape != shape:
        raise ValueError(f"the host's array has shape {host.shape}, but the device's has {shape}")


def register_library_folders() -> None:
    """Tell the library about this interpreter's packages and prefix. It loads nothing."""
    folders = [os.path.join(root, folder) for root in sys.path if root for folder in _WHEEL_FOLDERS]
    for folder in [*folders, *(os.path.join(sys.prefix, folder) for folder in _PREFIX_FOLDERS)]:
        if os.path.isdir(folder):
            _core.add_library_path(folder)
