"""Two tiny kernels, alternating 5,000 times: by plain calls, and by replay.

Usage: launch_rate.py [DEVICE]
"""

import sys
import time
from collections.abc import Callable

import warpsmith as ws

ROUNDS = 5000
THREADS = 32

CUDA = """
__global__ void triple(unsigned *x) { x[threadIdx.x] *= 3; }
__global__ void add(unsigned *x, unsigned v) { x[threadIdx.x] += v; }
"""
OPENCL = """
kernel void triple(global uint *x) { x[get_global_id(0)] *= 3; }
kernel void add(global uint *x, uint v) { x[get_global_id(0)] += v; }
"""


def report(name: str, x: ws.Array, run: Callable[[], None]) -> None:
    run()  # the first run also prepares
    x.fill(0)
    ws.synchronize()
    start = time.perf_counter()
    run()
    ws.synchronize()
    each = (time.perf_counter() - start) / (2 * ROUNDS)
    print(f"by {name}: {1e6 * each:.2f} us a launch, result {x[0].item()}")


def main(device: ws.Device) -> None:
    print(f"device: {device} ({device.name})")
    module = ws.Module(OPENCL if device.kind == "opencl" else CUDA, device=device)
    triple, add = module["triple"], module["add"]
    x = ws.zeros(THREADS, ws.uint32, device=device)

    def launch(rounds: int) -> None:
        for _ in range(rounds):
            triple(x, grid=1, block=THREADS)
            add(x, 1, grid=1, block=THREADS)

    report("plain calls", x, lambda: launch(ROUNDS))
    with ws.record() as steps:
        launch(1)
    report("replay", x, lambda: steps.replay(times=ROUNDS))


if __name__ == "__main__":
    main(ws.Device(*sys.argv[1:2]))
