"""CUDA kernels on the cpu: against the same loops in C on as many threads, and in check mode."""

import ctypes
import functools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import warpsmith as ws

from ..report import Result
from ..rows import Variant
from ..session import Session
from ..timing import Batch, batch_of, measure

PLAIN_TARGET, CHECK_TARGET = 2, 50
WIDTH = 1024

# Each computes b[i] from a, for the element in column x of row y.
BODIES = {
    "scale": "b[i] = 2 * a[i] + 1;",
    "stencil": "if (x > 0 && x < w - 1 && y > 0 && y < h - 1)"
    " b[i] = 0.25f * (a[i - 1] + a[i + 1] + a[i - w] + a[i + w]);",
    "polynomial": "float v = a[i], p = 0; for (int k = 1; k <= 16; k++) p = p * v + k; b[i] = p;",
}
KERNEL = """__global__ void {name}(const float *a, float *b, int w, int h) {{
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int i = y * w + x;
  {body}
}}
"""
LOOP = """void {name}(const float *a, float *b, int w, int h, int threads) {{
#pragma omp parallel for num_threads(threads)
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {{ int i = y * w + x; {body} }}
}}
"""
# Only for check mode, since it has a barrier: each 16 x 16 tile times itself.
TILES = """__global__ void tiles(const float *a, float *b, int w, int h) {
  __shared__ float tile[16][16];
  int x = threadIdx.x, y = threadIdx.y, i = (blockIdx.y * 16 + y) * w + blockIdx.x * 16 + x;
  tile[y][x] = a[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; k++) sum += tile[y][k] * tile[k][x];
  b[i] = sum;
}"""


def written(form: str) -> str:
    return "".join(form.format(name=name, body=body) for name, body in BODIES.items())


def timed(call: Callable[[], object]) -> Batch:
    return batch_of(call, lambda _: None)


def image(size: int) -> Any:
    return np.random.default_rng(0).random((size // WIDTH, WIDTH), np.float32)


def launch(name: str, host: Any) -> tuple[Callable[[], None], ws.Array]:
    kernel = ws.Module(written(KERNEL) + TILES)[name]
    a, b = ws.asarray(host), ws.zeros(host.shape, ws.float32)
    size, block = host.shape[::-1], (16, 16) if name == "tiles" else None
    return functools.partial(kernel, a, b, *size, size=size, block=block), b


@functools.cache
def loops() -> ctypes.CDLL:
    os.environ["OMP_WAIT_POLICY"] = "passive"  # or its idle threads would slow ours
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-O3", "-march=native", "-fopenmp", "-shared", "-fPIC", "-o", f"{folder}/loops.so"]
        subprocess.run(["cc", *flags, "-xc", "-"], input=written(LOOP), text=True, check=True)
        return ctypes.CDLL(f"{folder}/loops.so")


def plain_row(session: Session, name: str, row: str) -> Result:
    a = image(session.size)
    b, threads = np.zeros_like(a), session.device.attributes["threads"]
    loop = functools.partial(loops()[name], a.ctypes, b.ctypes, *a.shape[::-1], threads)
    kernel, out = launch(name, a)
    seconds, reference = measure(timed(kernel), timed(loop))
    if not np.allclose(out.get(), b, 1e-5):
        raise AssertionError(f"{row} gives a wrong result")
    return Result("cpu", row, seconds, "plain C", reference, PLAIN_TARGET)


def time_kernel(name: str, size: int) -> tuple[float, float]:
    """The seconds of a launch, and the sum of its result."""
    kernel, out = launch(name, image(size))
    return measure(timed(kernel))[0], float(out.get().sum(dtype=float))


def check_row(session: Session, name: str, row: str) -> Result:
    """Check mode is a process's own, so a child runs this file."""
    size = session.size // (64 if name == "tiles" else 1)
    command = [sys.executable, "-m", "warpsmith", "run", "--check", "--device", "cpu"]
    printed = subprocess.check_output(
        [*command, "-m", __name__, name, str(size)], cwd=Path(__file__).parents[2]
    )
    (seconds, total), (reference, expected) = json.loads(printed), time_kernel(name, size)
    if not np.isclose(total, expected):
        raise AssertionError(f"{row} gives a wrong result")
    return Result("cpu", row, seconds, "unchecked", reference, CHECK_TARGET)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    if session.device.kind != "cpu":
        return
    for name in BODIES:
        if is_chosen(row := f"CUDA kernel, {name}"):
            yield plain_row(session, name, row)
    for name in ("scale", "stencil", "tiles"):
        if is_chosen(row := f"check mode, {name}"):
            yield check_row(session, name, row)


if __name__ == "__main__":
    print(json.dumps(time_kernel(sys.argv[1], int(sys.argv[2]))))
