"""Read a .npy image, replace NaN with 0, zero what is below a threshold, and write the result.

It does so twice: by an array expression, and by a hand-written kernel.
"""

import argparse
import sys
import time
from collections.abc import Callable

import numpy as np

import warpsmith as ws

CUDA = """
__global__ void threshold(const float *image, float *out, float level, long long size) {
  long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
  if (i < size) out[i] = isnan(image[i]) || image[i] < level ? 0.0f : image[i];
}
"""

OPENCL = """
kernel void threshold(global const float *image, global float *out, float level, long size) {
  long i = get_global_id(0);
  if (i < size) out[i] = isnan(image[i]) || image[i] < level ? 0.0f : image[i];
}
"""


def by_expression(image: ws.Array, level: float) -> ws.Array:
    return ws.where(image >= level, image, 0)  # a comparison with NaN is false, so NaN goes too


def by_kernel(kernel: ws.Kernel, image: ws.Array, level: float) -> ws.Array:
    out = ws.empty_like(image)
    kernel(image, out, level, image.size, grid=(image.size + 255) // 256, block=256)
    return out


def timed(name: str, method: Callable[[], ws.Array]) -> ws.Array:
    method()  # the first call compiles
    ws.synchronize()
    start = time.perf_counter()
    result = method()
    ws.synchronize()
    print(f"by {name}: {1e3 * (time.perf_counter() - start):.3f} ms")
    return result


def run(source: str, target: str, level: float, device: ws.Device) -> None:
    print(f"device: {device} ({device.name})")
    image = ws.load(source, device=device).astype(ws.float32, copy=False)
    kernel = ws.Module(OPENCL if device.kind == "opencl" else CUDA, device=device)["threshold"]
    first = timed("expression", lambda: by_expression(image, level))
    second = timed("kernel", lambda: by_kernel(kernel, image, level))
    if not np.array_equal(first.get(), second.get()):
        sys.exit(f"the two results differ; {target} is not written")
    ws.save(target, first)
    print(f"wrote {target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="a .npy image of any real dtype")
    parser.add_argument("output", help="the .npy file for the float32 result")
    parser.add_argument("threshold", type=float)
    parser.add_argument("device", nargs="?", help="default: the best one")
    arguments = parser.parse_args()
    try:
        run(arguments.input, arguments.output, arguments.threshold, ws.Device(arguments.device))
    except (ws.Error, OSError, TypeError, ValueError) as error:
        sys.exit(f"threshold: {error}")


if __name__ == "__main__":
    main()
