"""Whole programs, against CuPy and the best compiled peer, or NumPy on the cpu."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import warpsmith as ws

from ..compilers import Dialect, prepare, repeat, with_compilers
from ..libraries import Call, Jax, Library, Warpsmith
from ..programs import PROGRAMS, Program
from ..report import Result
from ..rows import Variant
from ..session import Session
from ..turns import turn

OPENCL_TARGET = 1.25  # times our own time on CUDA


def measure(session: Session, program: Program) -> Result:
    start = program.start(8 if session.device.is_gpu else 2)

    def bind(library: Library) -> Call:
        run = prepare(library, program.step, program.count, program.unrolls)
        given = [library.upload(x) for x in start]
        # These two update what they are given.
        copies = program.step.__name__ in ("heat", "poisson", "knapsack")
        if copies and not isinstance(library, Jax):
            return lambda: run(given[0] * 1, *given[1:])
        return lambda: run(*given)

    expected = [np.asarray(x).mean(dtype=np.float64) for x in bind(Library())()]

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        def check(state: Any) -> bool:
            means = [library.download(x).mean(dtype=np.float64) for x in state]
            return bool(np.allclose(means, expected, 1e-2, 1e-4))

        return bind(library), check

    return session.compare(f"program: {program.name}", trial, with_compilers(session.peers), None)


def first_run(session: Session, program: Program) -> Result:
    """One run in a new process with empty caches, deferred and eager."""

    def seconds(is_eager: bool) -> float:
        with tempfile.TemporaryDirectory() as folder:
            settings = {"WARPSMITH_CACHE_DIR": folder, "WARPSMITH_EAGER": str(int(is_eager))}
            settings |= {"WARPSMITH_DEVICE": str(session.device), "CUDA_CACHE_DISABLE": "1"}
            command = [sys.executable, "-m", __name__, program.name]
            root = Path(__file__).parents[2]
            return float(subprocess.check_output(command, cwd=root, env=os.environ | settings))

    ours, eager = seconds(False), seconds(True)
    return Result(str(session.device), f"first run: {program.name}", ours, "eager", eager, 1.25)


def times(result: Result, *names: str) -> list[float]:
    return [each for name in names if isinstance(each := result.peers.get(name), float)]


def summaries(rows: list[Result], device: ws.Device) -> Iterator[Result]:
    """Geometric means, each over the programs that one of its peers ran."""
    for against, target, names in [
        ("CuPy", 0.125, ["CuPy"]),
        ("best compiled peer", 0.8 if device.is_gpu else 1, ["jax.jit", "torch.compile"]),
        ("NumPy", 1 / 3, ["NumPy"]),
    ]:
        if pairs := [(r.seconds, min(times(r, *names))) for r in rows if times(r, *names)]:
            ours, theirs = map(statistics.geometric_mean, zip(*pairs, strict=True))
            row = f"{len(pairs)} programs, against {against}"
            yield Result(str(device), row, ours, against, theirs, target)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    for program in PROGRAMS:
        if is_chosen(f"program: {program.name}"):
            result = measure(session, program)
            result.against, result.reference, result.factor = "eager", *times(result, "eager"), 1.05
            best = min(times(result, "NumPy", "jax.jit"), default=0)
            if not session.device.is_gpu and 0 < best < 1.05 * result.reference:
                result.against, result.reference, result.factor = "best peer", best, 1
            result.times_cuda = OPENCL_TARGET
            yield result
    for program in PROGRAMS:
        if is_chosen(f"first run: {program.name}"):
            yield first_run(session, program)


if __name__ == "__main__":
    (chosen,) = (program for program in PROGRAMS if program.name == sys.argv[1])
    arrays = [ws.asarray(x) for x in chosen.start(8 if ws.default_device().is_gpu else 2)]
    with turn():
        began = time.perf_counter()
        arrays = list(repeat(chosen.step, chosen.count, Dialect(Warpsmith()), *arrays))
        ws.synchronize()
        print(time.perf_counter() - began)
