"""Selection, scatter with an operator, segments, histograms of points, choice and convolution."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..libraries import Call, Library
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, OPENCL_TARGET, Variant
from ..session import Session

LOG2_SIZE = 26
MEDIAN_TARGET = 4
BINS = 100_000

# Each takes a namespace, uniform float32 numbers, and int32 positions below BINS.
Work = Callable[[Any, Any, Any], Any]


def add_at(xp: Any, x: Any, positions: Any) -> Any:
    sums = xp.zeros(BINS, x.dtype)
    xp.add.at(sums, positions, x)
    return sums


def add_reduceat(xp: Any, x: Any, positions: Any) -> Any:
    """Segments of 1 to 127 elements."""
    starts = xp.cumsum(positions[: len(x) // 65] % 127 + 1)
    return xp.add.reduceat(x, xp.minimum(starts, len(x) - 1))


def choice(xp: Any, x: Any, positions: Any) -> Any:
    """Its mean, which every generator agrees on."""
    chances = x[:BINS].astype(np.float64)
    return xp.random.choice(BINS, len(x), p=chances / chances.sum()).mean()


ROWS: dict[str, Work] = {
    "median": lambda xp, x, _: xp.median(x),
    "partition": lambda xp, x, _: xp.partition(x, len(x) // 3)[len(x) // 3],
    "add.at": add_at,
    "add.reduceat": add_reduceat,
    "histogram2d": lambda xp, x, _: xp.histogram2d(x, x[::-1], 64, [[0, 1], [0, 1]])[0],
    "choice with chances": choice,
    "convolve with 31 taps": lambda xp, x, _: xp.convolve(x, x[:31])[:: 1 << 10],
}


def _row_medians(length: int) -> Work:
    return lambda xp, x, _: xp.median(x.reshape(-1, length), axis=1)


FAMILY = {f"median, rows of {n:,}": _row_medians(n) for n in (2048, 4096, 1 << 14, 1 << 18)}


def measure(session: Session, row: str, work: Work) -> Result:
    rng, size = np.random.default_rng(0), max(min(1 << LOG2_SIZE, session.size), BINS)
    hosts = rng.random(size, np.float32), rng.integers(BINS, size=size, dtype=np.int32)
    expected = work(np, *hosts)

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        arrays = [library.upload(host) for host in hosts]
        return (
            lambda: work(library.xp, *arrays),
            lambda result: np.allclose(library.download(result), expected, 0.01),
        )

    # JAX's reduceat is a loop over the elements, which would take hours.
    able = [peer for peer in session.peers if (peer.name, row) != ("JAX", "add.reduceat")]
    result = session.compare(row, trial, able, None)
    result.times_cuda = OPENCL_TARGET
    peers = [seconds for seconds in result.peers.values() if isinstance(seconds, float)]
    if row.startswith("median") and session.device.kind == "cuda":
        result.against, result.reference = "floor", session.bandwidth.floor(4 * size, 0)
        result.factor = MEDIAN_TARGET * (1 if row in ROWS else FAMILY_ALLOWANCE)
    elif peers:
        result.against, result.reference = "best peer", min(peers)
    return result


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    for row, work in (ROWS | FAMILY if len(variants) > 1 else ROWS).items():
        if is_chosen(row):
            yield measure(session, row, work)
