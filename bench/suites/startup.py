"""The times to import, to compile, and to load from the disk cache."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator

import warpsmith as ws

from ..limits import nvrtc_seconds
from ..report import Result
from ..rows import Variant
from ..session import Session
from ..timing import BATCHES
from ..turns import turn

IMPORT = """
import time, numpy
start = time.perf_counter()
import warpsmith
print(time.perf_counter() - start)
assert not any(name in open("/proc/self/maps").read() for name in ("libcuda", "libOpenCL"))"""

LOAD = """
import statistics, sys, time, warpsmith as ws
ws.empty(1)
times = []
for source in sys.argv[1:]:
    start = time.perf_counter()
    ws.Module(source)["k"]
    times.append(time.perf_counter() - start)
assert ws.cache_info().compiles == 0
print(statistics.median(times))"""


def _seconds_in_child(script: str, *arguments: str, **environment: str) -> float:
    command = [sys.executable, "-c", script, *arguments]
    return float(subprocess.check_output(command, env={**os.environ, **environment}))


def _new_source() -> str:
    """One that no cache has seen."""
    value = uuid.uuid4().int % 10**7
    return (
        f"__global__ void k(float *x, int n) {{ int i = threadIdx.x; if (i < n) x[i] *= {value}; }}"
    )


def import_time(device: ws.Device) -> Result:
    """With bytecode, as pip installs it. A checkout has none where Python may not write any."""
    compileall.compile_dir(ws.__path__[0], quiet=2)
    with turn():
        seconds = statistics.median(_seconds_in_child(IMPORT) for _ in range(3))
    return Result(str(device), "import, after NumPy", seconds, "30 ms", 0.03)


def compile_times(device: ws.Device) -> Iterator[Result]:
    sources, ours, raw = [_new_source() for _ in range(BATCHES)], [], []
    earlier = ws.cache_info().path
    with tempfile.TemporaryDirectory() as folder, turn():
        os.environ["WARPSMITH_CACHE_DIR"] = folder
        for source in sources:
            raw.append(nvrtc_seconds(device, _new_source()))
            start = time.perf_counter()
            kernel = ws.Module(source)["k"]
            ours.append(time.perf_counter() - start)
            del kernel
        loading = _seconds_in_child(LOAD, *sources, WARPSMITH_DEVICE=str(device))
        os.environ["WARPSMITH_CACHE_DIR"] = earlier
    yield Result(
        str(device),
        "compile a small kernel",
        statistics.median(ours),
        "NVRTC",
        statistics.median(raw),
        1.15,
    )
    yield Result(str(device), "load it from the disk cache", loading, "2 ms", 0.002)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    if session.device.kind == "cuda" and is_chosen("compile a small kernel"):
        yield from compile_times(session.device)
    if is_chosen("import, after NumPy"):
        yield import_time(session.device)
