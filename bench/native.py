"""Calling native.c."""

import ctypes
import functools
import os
from pathlib import Path

BUILD = Path(os.environ.get("WARPSMITH_BUILD", Path(__file__).parents[1] / "build"))


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(BUILD / "libbench_native.so"))


def native(name: str, *arguments: int | str) -> float:
    function = getattr(_library(), f"bench_{name}")
    function.restype = ctypes.c_double
    seconds: float = function(
        *(a.encode() if isinstance(a, str) else ctypes.c_long(a) for a in arguments)
    )
    if seconds < 0:
        raise RuntimeError(f"the driver refused the benchmark's {name}")
    return seconds
