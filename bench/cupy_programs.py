"""The whole programs as a CuPy script. Run it both ways, and compare the times and the means:

python -m bench.cupy_programs
warpsmith run -m bench.cupy_programs
"""

import argparse
import time
from collections.abc import Callable

import numpy as np

from .compilers import prepare
from .libraries import CuPy
from .programs import PROGRAMS, Program, State


def best_time(run: Callable[[], tuple[float, State]], repeats: int) -> float:
    return min(run()[0] for _ in range(repeats))


def measure(cupy: CuPy, program: Program, scale: int, repeats: int) -> str:
    steps = prepare(cupy, program.step, program.count, program.unrolls)
    start = [cupy.xp.asarray(x) for x in program.start(scale)]

    def run() -> tuple[float, State]:
        given = [x.copy() for x in start]
        cupy.wait(given)
        began = time.perf_counter()
        state = steps(*given)
        cupy.wait(state)
        return time.perf_counter() - began, state

    first, state = run()  # it compiles
    means = " ".join(f"{cupy.download(x).mean(dtype=np.float64):.4g}" for x in state[:3])
    return f"{program.name:<20}{1e3 * first:>12.1f}{1e3 * best_time(run, repeats):>12.3f}  {means}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Time whole programs through CuPy's interface.")
    parser.add_argument("--scale", type=int, default=8, help="8 suits a GPU, and 2 a processor")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("names", nargs="*", help="the programs to run; by default, all")
    arguments, cupy = parser.parse_args(), CuPy()
    print(f"{cupy.xp.__name__:<20}{'first, ms':>12}{'best, ms':>12}  means of the results")
    for program in PROGRAMS:
        if not arguments.names or program.name in arguments.names:
            print(measure(cupy, program, arguments.scale, arguments.repeats), flush=True)


if __name__ == "__main__":
    main()
