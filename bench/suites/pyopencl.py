"""Work through the PyOpenCL replacement, against the real package and against Warpsmith's own."""

import functools
import importlib
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import warpsmith as ws

from .. import timing
from ..report import Result
from ..rows import Variant
from ..session import Session

OURS = "warpsmith.compat.pyopencl"
SOURCE = """kernel void k(global float *x, float v, int n) {
  if (get_global_id(0) < n) x[get_global_id(0)] = v;
}"""
SMALL = {
    "PyOpenCL's launch": "k(queue, (32,), (32,), data, v, n)",
    "PyOpenCL's x + x, 1,024 elements": "x + x",
}
LARGE: dict[str, Callable[[Any, Any, Any], Any]] = {
    "PyOpenCL's 2 * a": lambda library, a, b: 2 * a,
    "PyOpenCL's a + b": lambda library, a, b: a + b,
    "PyOpenCL's sum(a)": lambda library, a, b: library.sum(a),
}


def _queue(package: str, device_name: str) -> Any:
    cl = importlib.import_module(package)
    devices = (device for platform in cl.get_platforms() for device in platform.get_devices())
    return cl.CommandQueue(cl.Context([next(d for d in devices if d.name.strip() == device_name)]))


def small_seconds(package: str, device_name: str) -> dict[str, float]:
    queue, host = _queue(package, device_name), np.random.default_rng(0).random(1024, np.float32)
    x = importlib.import_module(f"{package}.array").to_device(queue, host)
    assert np.array_equal((x + x).get(), host + host)
    kernel = importlib.import_module(package).Program(queue.context, SOURCE).build().k
    names = {"k": kernel, "queue": queue, "x": x, "data": x.data}
    names |= {"v": np.float32(3), "n": np.int32(32)}
    batches = [
        timing.batch_of_statement(s, names, lambda _: queue.finish()) for s in SMALL.values()
    ]
    seconds = dict(zip(SMALL, timing.measure(*batches), strict=True))
    assert np.all(x.get()[:32] == 3)
    return seconds


def _peer_seconds(device: ws.Device) -> dict[str, float]:
    """In a process of its own, where nothing of ours shares the driver."""
    call = f"s.small_seconds('pyopencl', {device.name.strip()!r})"
    script = f"import json, {__name__} as s; print(json.dumps({call}))"
    child = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    if child.returncode:
        print(f"PyOpenCL is left out: {child.stderr.strip().splitlines()[-1]}")
    return {} if child.returncode else dict(json.loads(child.stdout))


def _small_rows(device: ws.Device) -> Iterator[Result]:
    peer = _peer_seconds(device)
    for name, seconds in small_seconds(OURS, device.name.strip()).items():
        if name in peer:
            yield Result(str(device), name, seconds, "PyOpenCL", peer[name], 0.6)
        else:
            yield Result(str(device), name, seconds)


def _large_rows(session: Session, is_chosen: Callable[[str], bool]) -> Iterator[Result]:
    device, array = session.device, importlib.import_module(f"{OURS}.array")
    a, b = (values[: session.size] for values in session.arrays(session.ours, "float32"))
    queue = _queue(OURS, device.name.strip())
    x, y = array.to_device(queue, a), array.to_device(queue, b)
    for name in filter(is_chosen, LARGE):
        calls = (
            functools.partial(LARGE[name], array, x, y),
            functools.partial(LARGE[name], ws, a, b),
        )
        if not ws.all(ws.asarray(calls[0]()) == calls[1]()):
            raise AssertionError(f"{name} gives a wrong result on {device}")
        batches = (timing.batch_of(call, lambda _: device.synchronize()) for call in calls)
        seconds, reference = timing.measure(*batches)
        yield Result(str(device), name, seconds, "Warpsmith", reference, 1.05)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    if session.device.kind != "opencl":
        return
    if any(map(is_chosen, SMALL)):
        yield from (result for result in _small_rows(session.device) if is_chosen(result.row))
    if any(map(is_chosen, LARGE)):
        yield from _large_rows(session, is_chosen)
