"""Gram matrices of a (points, frames, features) array: out[i] = g[:, i] @ g[:, i].T.

Both operands are views of one array, which matmul reads in place. It is checked and timed against
NumPy.
"""

import argparse
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import warpsmith as ws


def gram(g: Any) -> Any:
    """Takes a Warpsmith array or a NumPy one."""
    return g.transpose(1, 0, 2) @ g.transpose(1, 2, 0)


def best_seconds(work: Callable[[], object]) -> float:
    """The least of three runs, since the first one compiles and allocates."""
    times = []
    for _ in range(3):
        ws.synchronize()
        start = time.perf_counter()
        work()
        ws.synchronize()
        times.append(time.perf_counter() - start)
    return min(times)


def run(shape: list[int], device: ws.Device) -> None:
    print(f"device: {device} ({device.name})")
    g = ws.random.default_rng(0, device=device).random(shape, "float32")
    host = g.get()
    ours, numpys = best_seconds(lambda: gram(g)), best_seconds(lambda: gram(host))
    out = gram(g)
    print(f"{g.shape} gives {out.shape}")
    print(f"Warpsmith: {1e3 * ours:.3f} ms, writing {out.nbytes / ours / 1e9:.1f} GB/s")
    print(f"NumPy: {1e3 * numpys:.3f} ms, {numpys / ours:.1f} times as long")
    for i, frame in enumerate(host.astype(np.float64).transpose(1, 0, 2)):
        if not np.allclose(out[i].get(), frame @ frame.T, rtol=1e-5, atol=0):
            sys.exit(f"gram: frame {i} differs from NumPy's")
    print("every frame agrees with NumPy's float64 result")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ("POINTS", "FRAMES", "FEATURES")
    parser.add_argument("--shape", nargs=3, type=int, default=[500, 800, 10], metavar=names)
    parser.add_argument("device", nargs="?", help="default: the best one")
    arguments = parser.parse_args()
    try:
        run(arguments.shape, ws.Device(arguments.device))
    except (ws.Error, MemoryError, ValueError) as error:
        sys.exit(f"gram: {error}")


if __name__ == "__main__":
    main()
