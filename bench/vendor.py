"""The times of CUB, cuRAND and cuBLAS, where there is an nvcc to build vendor.cu with."""

import ctypes
import functools
import shutil
import subprocess
from pathlib import Path
from typing import Literal

from .native import BUILD
from .timing import measure
from .turns import once

Work = Literal["sum", "scan", "sort", "uniform", "normal", "gemm"]


def _build() -> str | None:
    source, built = Path(__file__).with_suffix(".cu"), BUILD / "libbench_vendor.so"
    if not built.exists() or built.stat().st_mtime < source.stat().st_mtime:
        if not shutil.which("nvcc"):
            return None
        options = ["-O2", "-arch=native", "-shared", "-Xcompiler=-fPIC", "-lcurand", "-lcublas"]
        subprocess.run(["nvcc", source, "-o", built, *options], check=True)
    return str(built)


@functools.cache
def library() -> ctypes.CDLL | None:
    built = once("vendor", _build)
    if not built:
        return None
    loaded = ctypes.CDLL(built)
    loaded.vendor_open.restype = ctypes.c_void_p
    loaded.vendor_run.restype = ctypes.c_double
    return loaded


@functools.cache
def seconds(what: Work, count: int) -> float | None:
    """For `count` float32 elements, int32 keys to sort, or rows of a square matrix."""
    loaded = library()
    if not loaded:
        return None
    work = ctypes.c_void_p(loaded.vendor_open(what.encode(), count))

    def batch(times: int) -> float:
        taken: float = loaded.vendor_run(work, ctypes.c_long(times)) if work else -1
        if taken < 0:
            raise RuntimeError(f"NVIDIA's library refused the benchmark's {what}")
        return taken

    try:
        return measure(batch)[0]
    finally:
        loaded.vendor_close(work)
