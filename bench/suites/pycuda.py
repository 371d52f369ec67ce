"""Work through the PyCUDA replacement, against the real package and against Warpsmith's own."""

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

OURS = "warpsmith.compat.pycuda"
SOURCE = "__global__ void k(float *x, float v, int n) { if (threadIdx.x < n) x[threadIdx.x] = v; }"
SMALL = {
    "PyCUDA's launch": "k(x, v, n, block=(32, 1, 1), grid=(1, 1))",
    "PyCUDA's x + x, 1,024 elements": "x + x",
}
LARGE: dict[str, Callable[[Any, Any, Any], Any]] = {
    "PyCUDA's 2 * a": lambda library, a, b: 2 * a,
    "PyCUDA's a + b": lambda library, a, b: a + b,
    "PyCUDA's sum(a)": lambda library, a, b: library.sum(a),
}
SNIPPET = "PyCUDA's ElementwiseKernel"


def small_seconds(package: str) -> dict[str, float]:
    context = importlib.import_module(f"{package}.autoprimaryctx").context
    host = np.random.default_rng(0).random(1024, np.float32)
    x = importlib.import_module(f"{package}.gpuarray").to_gpu(host)
    assert np.array_equal((x + x).get(), host + host)
    kernel = importlib.import_module(f"{package}.compiler").SourceModule(SOURCE).get_function("k")
    names = {"k": kernel, "x": x, "v": np.float32(3), "n": np.int32(32)}
    batches = [
        timing.batch_of_statement(s, names, lambda _: context.synchronize()) for s in SMALL.values()
    ]
    seconds = dict(zip(SMALL, timing.measure(*batches), strict=True))
    assert np.all(x.get()[:32] == 3)
    return seconds


def _peer_seconds() -> dict[str, float]:
    """In a process of its own, where nothing of ours shares its context."""
    script = f"import json, {__name__} as s; print(json.dumps(s.small_seconds('pycuda')))"
    child = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    if child.returncode:
        print(f"PyCUDA is left out: {child.stderr.strip().splitlines()[-1]}")
    return {} if child.returncode else dict(json.loads(child.stdout))


def _small_rows(device: ws.Device) -> Iterator[Result]:
    peer = _peer_seconds() if device.kind == "cuda" else {}
    for name, seconds in small_seconds(OURS).items():
        if name in peer:
            yield Result(str(device), name, seconds, "PyCUDA", peer[name], 0.6)
        else:
            yield Result(str(device), name, seconds)


def _against_native(
    device: ws.Device, name: str, ours: Callable[[], Any], native: Callable[[], Any]
) -> Result:
    if not ws.all(ws.asarray(ours()) == native()):
        raise AssertionError(f"{name} gives a wrong result on {device}")
    batches = (timing.batch_of(call, lambda _: device.synchronize()) for call in (ours, native))
    seconds, reference = timing.measure(*batches)
    return Result(str(device), name, seconds, "Warpsmith", reference, 1.05)


def _large_rows(session: Session, is_chosen: Callable[[str], bool]) -> Iterator[Result]:
    gpuarray = importlib.import_module(f"{OURS}.gpuarray")
    a, b = (array[: session.size] for array in session.arrays(session.ours, "float32"))
    x, y = gpuarray.to_gpu(a), gpuarray.to_gpu(b)
    for name, work in LARGE.items():
        if is_chosen(name):
            calls = functools.partial(work, gpuarray, x, y), functools.partial(work, ws, a, b)
            yield _against_native(session.device, name, *calls)
    if is_chosen(SNIPPET):
        add = importlib.import_module(f"{OURS}.elementwise").ElementwiseKernel(
            "float *z, float *x, float *y", "z[i] = x[i] + y[i]"
        )
        z, out = gpuarray.empty_like(x), ws.empty_like(a)
        yield _against_native(
            session.device, SNIPPET, lambda: add(z, x, y) or z, lambda: ws.add(a, b, out=out)
        )


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    if session.device.kind == "opencl":
        return
    if any(map(is_chosen, SMALL)):
        yield from (result for result in _small_rows(session.device) if is_chosen(result.row))
    if any(map(is_chosen, [*LARGE, SNIPPET])):
        yield from _large_rows(session, is_chosen)
