"""Replay, transfers, and a copy beside a kernel."""

import functools
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from ..libraries import Library
from ..limits import CUDA_KERNEL, OPENCL_KERNEL
from ..native import native
from ..report import Result
from ..rows import Variant
from ..session import Session, hosts
from ..timing import batch_of, measure
from ..turns import turn

LAUNCHES = 5000
TRANSFER_BYTES = 256 << 20
# Peers take a tenth of a second for one transfer, so these rows are the median of single calls.
TRANSFER_CALLS = 5
SPIN = "T v = x; for (int k = 0; k < n; k++) v = v * v + k; y = v"


def _wait(_: object) -> None:
    ws.synchronize()


def replay_row(session: Session, name: str, times: int) -> Result:
    """The time is for each launch."""
    kind = session.device.kind
    source = OPENCL_KERNEL if kind == "opencl" else CUDA_KERNEL
    kernels, x = [ws.Module(source)["k"] for _ in range(2)], ws.zeros(32, ws.float32)
    with ws.record() as steps:
        for i in range(LAUNCHES // times):
            kernels[i % 2](x, i % 2 + 2, grid=1, block=32)
    batches = [batch_of(functools.partial(steps.replay, times), _wait)]
    if kind == "cuda":
        batches.append(lambda count: native("cuda_graph", count, LAUNCHES))
    seconds, *graph = (total / LAUNCHES for total in measure(*batches))
    if not np.all(x.get() == 3):
        raise AssertionError(f"{name} gives a wrong result on {session.device}")
    return Result(str(session.device), name, seconds, "CUDA graph" * len(graph), sum(graph), 1.05)


def _median_seconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(TRANSFER_CALLS):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        del result
    return float(np.median(times))


def _transfer_seconds(library: Library, host: NDArray[Any]) -> tuple[float, float]:
    def upload() -> Any:
        array = library.upload(host)
        library.wait(array)
        return array

    # JAX keeps what it has downloaded, so each download has an array of its own.
    arrays = [upload() for _ in range(TRANSFER_CALLS + 1)]
    if not np.array_equal(library.download(arrays.pop()), host):
        raise AssertionError(f"{library.name} does not get back what it uploaded")
    with turn():
        down = _median_seconds(lambda: library.download(arrays.pop()))
        return _median_seconds(upload), down


def transfer_rows(session: Session) -> Iterator[Result]:
    host = hosts(session.size, "float32")[0][: min(session.size, TRANSFER_BYTES // 4)]
    ours = _transfer_seconds(session.ours, host)
    peers = {peer.name: _transfer_seconds(peer, host) for peer in session.peers}
    for i, (name, factor) in enumerate([("upload", 0.33), ("download", 0.2)]):
        result = Result(str(session.device), f"{name} {host.nbytes >> 20} MiB", ours[i])
        result.peers.update({peer: times[i] for peer, times in peers.items()})
        if peers and session.device.kind == "cuda":
            result.against, result.factor = "best peer", factor
            result.reference = min(times[i] for times in peers.values())
        yield result


def overlap_row(session: Session) -> Result:
    """A pinned upload and a kernel that takes as long, on two streams and in turn."""
    host = ws.pinned_empty(min(session.size, TRANSFER_BYTES // 4), np.float32)
    host.fill(1)
    target, x = ws.empty(host.shape, host.dtype), ws.ones(1 << 20, ws.uint32)
    spin, streams = ws.Elementwise("T x, int32 n", "T y", SPIN), [ws.Stream(), ws.Stream()]

    def seconds(*works: Callable[[], object]) -> float:
        times = []
        for _ in range(TRANSFER_CALLS):
            with ws.timer() as timer:
                for stream, work in zip(streams, works, strict=False):
                    with stream:
                        work()
            times.append(timer.seconds)
        return min(times)

    copy = functools.partial(target.set_async, host)
    copy_seconds, trial_steps = seconds(copy), 10000
    steps = round(trial_steps * copy_seconds / seconds(lambda: spin(x, trial_steps)))
    kernel = functools.partial(spin, x, steps)
    in_turn = copy_seconds + seconds(kernel)
    name = "overlap of a copy and a kernel"
    return Result(str(session.device), name, seconds(copy, kernel), "in turn", in_turn, 0.6)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    for name, times in (("replay of 5,000 kernels, each", 1), ("replay of 2, 2,500 times", 2500)):
        if is_chosen(name):
            yield replay_row(session, name, times)
    if session.device.is_gpu and (is_chosen("upload") or is_chosen("download")):
        yield from transfer_rows(session)
    if session.device.is_gpu and is_chosen("overlap"):
        with turn():
            overlap = overlap_row(session)
        yield overlap
