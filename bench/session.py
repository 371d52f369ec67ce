"""Measuring the rows on one device."""

import dataclasses
import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from . import limits, turns
from .libraries import PEERS, Call, Library, Statement, Warpsmith
from .report import Result
from .rows import FAMILY_ALLOWANCE, OPENCL_TARGET, Row, Variant
from .timing import Batch, batch_of, batch_of_statement, measure, wait_for_idle_threads

# Room for a misaligned start.
SPARE = 16
# Checks look at the ends of a result's last axis, and between them at steps that no tile shares.
SAMPLES = [np.s_[..., :300], np.s_[..., -300:], np.s_[..., ::61]]

# Gives a call to time, and a check of its result.
Trial = Callable[[Library], tuple[Call | Statement, Callable[[Any], bool]]]


def _checked_batch(trial: Trial, library: Library) -> Batch | None:
    """None if the result is wrong."""
    work, check = trial(library)
    if not isinstance(work, tuple):
        return batch_of(work, library.wait) if check(work()) else None
    statement, names = work
    is_right = check(eval(statement, {}, names))
    return batch_of_statement(statement, names, library.wait) if is_right else None


def _times(trial: Trial, library: Library, limit: Batch | None) -> list[float]:
    """The library's, and then any limit's. There are none if the result is wrong."""
    batch = _checked_batch(trial, library)
    if not ws.default_device().is_gpu:
        wait_for_idle_threads()
    times = measure(batch, *filter(None, [limit])) if batch else []
    del batch
    library.trim()
    return times


class Session:
    def __init__(self, device: ws.Device, log2_size: int, without: list[str]) -> None:
        self.device, self.ours, self.peers = device, Warpsmith(), []
        for peer in PEERS[device.kind]:
            if peer.name in without and device.kind != "cpu":
                continue
            try:
                self.peers.append(peer())
            except Exception as error:  # each fails in its own way where it cannot run
                print(f"{peer.name} is left out: {error}")
        self.size = 1 << log2_size
        self._dtype = ""
        self._uploads: dict[str, list[Any]] = {}
        self.raw_launch = turns.probe = limits.raw_launch(device)

    def arrays(self, library: Library, dtype: str) -> list[Any]:
        """The device keeps those of one dtype at a time."""
        if dtype != self._dtype:
            self._dtype, self._uploads = dtype, {}
        if library.name not in self._uploads:
            self._uploads[library.name] = [library.upload(h) for h in hosts(self.size, dtype)]
        return self._uploads[library.name]

    @functools.cached_property
    def bandwidth(self) -> limits.Bandwidth:
        def measured() -> tuple[Any, ...]:
            return dataclasses.astuple(
                limits.bandwidth(hosts(self.size, "float32")[0][: self.size])
            )

        return limits.Bandwidth(*turns.once(f"bandwidth of {self.device}", measured))

    def compare(self, name: str, trial: Trial, peers: list[Library], limit: Batch | None) -> Result:
        """Checks and times each library. The result's reference is the limit's time."""
        times = _times(trial, self.ours, limit)
        if not times:
            raise AssertionError(f"{name} gives a wrong result on {self.device}")
        result = Result(str(self.device), name, times[0], reference=sum(times[1:]))
        for peer in peers:
            try:
                result.peers[peer.name] = sum(_times(trial, peer, None)) or "wrong"
            except Exception as error:  # it lacks the operation
                if isinstance(error, MemoryError) or "out of memory" in str(error).lower():
                    raise
        return result

    def _against_numpy(self, result: Result, factor: float) -> Result:
        result.against, result.reference = "NumPy", float(result.peers["NumPy"])
        result.factor = factor
        return result

    def judge(
        self,
        result: Result,
        *,
        read: int,
        written: int,
        cuda_target: float,
        cpu_target: float = 1,
        allowance: float = 1,
    ) -> Result:
        """Gives a row that memory limits its target: by the floor, our CUDA time, or NumPy."""
        result.times_cuda = OPENCL_TARGET * allowance
        if self.device.kind == "cpu":
            return self._against_numpy(result, cpu_target * allowance)
        if self.device.kind == "cuda":
            result.against, result.reference = "floor", self.bandwidth.floor(read, written)
            result.factor = cuda_target * allowance
        return result

    def small_rows(self) -> Iterator[Result]:
        host = np.random.default_rng(0).random(1024, np.float32)

        def launch(library: Library) -> tuple[Call | Statement, Callable[[Any], bool]]:
            x = library.upload(host)
            return library.launch(x), lambda _: bool(np.all(library.download(x)[:32] == 3))

        def add(library: Library) -> tuple[Call | Statement, Callable[[Any], bool]]:
            x = library.upload(host)
            return ("x + x", {"x": x}), lambda y: np.array_equal(library.download(y), host + host)

        result = self.compare(
            "launch a kernel", launch, self.peers * (self.device.kind != "cpu"), self.raw_launch
        )
        if self.raw_launch:
            result.against, result.margin = (
                "raw launch",
                0.7e-6 if self.device.kind == "cuda" else 1e-6,
            )
        yield result
        result = self.compare("x + x, 1,024 elements", add, self.peers, self.raw_launch)
        if self.device.kind == "cuda":
            result.against, result.margin = "raw launch", 1.3e-6
        yield self._against_numpy(result, 2) if self.device.kind == "cpu" else result

    def large_row(self, row: Row, variant: Variant) -> Result:
        name = ", ".join(filter(None, [row.name, variant.name]))
        flat = hosts(self.size, variant.dtype)
        side = math.isqrt(flat[0].size) // 1024 * 1024

        def views(library: Library, a: Any, b: Any) -> tuple[Any, ...]:
            return row.views(library, variant, side, a, b)

        operands = views(Library(), *flat)
        expected = [
            row.work(Library(), *(x[s] for x in np.broadcast_arrays(*operands))) for s in SAMPLES
        ]

        def trial(library: Library) -> tuple[Call | Statement, Callable[[Any], bool]]:
            def check(y: Any) -> bool:
                whole = y if library is self.ours else library.download(y)
                return all(
                    np.array_equal(whole[s], e) for s, e in zip(SAMPLES, expected, strict=True)
                )

            return library.bind(views, row.work, *self.arrays(library, variant.dtype)), check

        has_peers = self.device.kind == "cpu" or not variant.name
        result = self.compare(name, trial, self.peers * has_peers, None)
        return self.judge(
            result,
            read=sum(x.nbytes for x in operands),
            written=operands[0].nbytes,
            cuda_target=row.cuda_target,
            cpu_target=row.cpu_target,
            allowance=FAMILY_ALLOWANCE if variant.name else 1,
        )


@functools.cache
def hosts(size: int, dtype: str) -> list[NDArray[Any]]:
    """Two flat arrays of random data, each with the bytes of `size` float32 and a few more."""
    rng = np.random.default_rng(1)
    if dtype == "float32":
        return [rng.random(size + SPARE, np.float32) for _ in range(2)]
    # Reusing those bits is far quicker than drawing more. The mask keeps float16 finite.
    mask = np.uint32(0x3BFF3BFF if dtype == "float16" else 0xFFFFFFFF)
    return [(host.view(np.uint32) & mask).view(dtype) for host in hosts(size, "float32")]
