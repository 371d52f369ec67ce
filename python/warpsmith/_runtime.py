"""Where vendor libraries are looked for, and the compile cache's counters."""

import os
import sys
from typing import NamedTuple

from . import _core
from ._core import Device, Stream, default_device, devices, synchronize

__all__ = ["Device", "Stream", "cache_info", "default_device", "devices", "synchronize"]

# Where NVIDIA's wheels put NVRTC and cuBLAS, below a folder on sys.path.
_WHEEL_FOLDERS = ("nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib", "nvidia/cublas/lib")


class CacheInfo(NamedTuple):
    """Programs compiled and loaded from the disk in this process, and the cache's folder."""

    compiles: int
    disk_hits: int
    path: str


def cache_info() -> CacheInfo:
    """What the compile cache has done in this process."""
    return CacheInfo(*_core.cache_info())


def register_library_folders() -> None:
    """Tell the library about this interpreter's packages and prefix. It loads nothing."""
    folders = [os.path.join(root, folder) for root in sys.path if root for folder in _WHEEL_FOLDERS]
    for folder in [*folders, os.path.join(sys.prefix, "lib")]:
        if os.path.isdir(folder):
            _core.add_library_path(folder)
