"""The rows of scans and masks, and their targets."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import vendor
from ..libraries import Call, Library
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, Variant
from ..session import Session, hosts

FLAT, DOWN, MASK = "cumulative_sum(a)", "cumulative_sum(m, axis=0)", "a[a > 0.5]"
DOWN_TARGET = 1.35  # times the floor
SHAPE_TARGET = 2  # times the floor, for every other shape
MASK_TARGET = 0.6  # times the best peer
OPENCL_TARGET = 2  # times our own time on CUDA
# A check looks at the first and last line, and at this many elements of either.
CHECKED = 1 << 20


@dataclass(frozen=True)
class Row:
    name: str
    axis: int
    log2_rows: int = 0
    is_main: bool = True  # it has peers and a family


def rows(log2_size: int) -> list[Row]:
    half = log2_size // 2
    powers = (1, 5, 9, half + 3, log2_size - 5, log2_size - 2)
    return [
        Row(FLAT, 1),
        Row(DOWN, 0, half),
        *(
            Row(f"cumulative_sum of 2^{power} rows, axis {axis}", axis, power, False)
            for axis in (0, 1)
            for power in powers
        ),
    ]


def judge(
    session: Session,
    result: Result,
    variant: Variant,
    moved: tuple[int, int],
    cuda_target: float,
) -> Result:
    allowance = FAMILY_ALLOWANCE if variant.name else 1
    session.judge(
        result,
        read=moved[0],
        written=moved[1],
        cuda_target=cuda_target,
        allowance=allowance,
    )
    result.times_cuda = OPENCL_TARGET * allowance
    return result


def scan_row(session: Session, row: Row, variant: Variant) -> Result:
    name, kind = ", ".join(filter(None, [row.name, variant.name])), session.device.kind
    flat = hosts(session.size, variant.dtype)[0]
    size = 4 * session.size // flat.itemsize
    shape = (size,) if row.name == FLAT else (1 << row.log2_rows, size >> row.log2_rows)
    host, axis = variant.cut(flat, *shape), min(row.axis, len(shape) - 1)
    dtype = host[:1, ...][..., :1].cumsum().dtype
    ends = [()] if host.ndim == 1 else [(0,), (-1,)]
    lines = [(np.s_[:CHECKED], *end) if axis == 0 else (*end, np.s_[:CHECKED]) for end in ends]
    with np.errstate(over="ignore"):
        expected = [host[line].cumsum(dtype=np.float64).astype(dtype) for line in lines]

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        def check(y: Any) -> bool:
            # NumPy sets the time to beat even where its sums lose their accuracy.
            return library.xp is np or all(
                np.allclose(library.download(y[line]), e, 2e-3 if dtype == np.float16 else 1e-4, 0)
                for line, e in zip(lines, expected, strict=True)
            )

        return library.bind(
            lambda _, a: (variant.cut(a, *shape),),
            lambda _, x: x.cumsum(axis),
            session.arrays(library, variant.dtype)[0],
        ), check

    has_peers = kind == "cpu" or (row.is_main and not variant.name)
    result = session.compare(name, trial, session.peers * has_peers, None)
    target = {FLAT: 1, DOWN: DOWN_TARGET}.get(row.name, SHAPE_TARGET)
    judge(session, result, variant, (host.nbytes, host.size * dtype.itemsize), target)
    if kind == "cuda" and row.name == FLAT:
        # CUB's time for float32, in proportion to the bytes that this member moves.
        cub = vendor.seconds("scan", session.size)
        result.against = "CUB" if cub else ""
        result.reference *= (cub or 0) / session.bandwidth.copy
    return result


def mask_row(session: Session, variant: Variant, peer_ratios: list[float]) -> Result:
    name, kind = ", ".join(filter(None, [MASK, variant.name])), session.device.kind
    flat = hosts(session.size, variant.dtype)[0]
    size = 4 * session.size // flat.itemsize
    host = variant.cut(flat, size)
    first, last = host[:CHECKED], host[-CHECKED:]
    middle = 0.5 if variant.dtype == "float32" else np.sort(first)[len(first) // 2].item()
    first, last = first[first > middle], last[last > middle]

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        def check(y: Any) -> bool:
            return np.array_equal(library.download(y[: len(first)]), first) and np.array_equal(
                library.download(y[-len(last) :]), last
            )

        return library.bind(
            lambda _, a: (variant.cut(a, size),),
            lambda _, x: x[x > middle],
            session.arrays(library, variant.dtype)[0],
        ), check

    result = session.compare(name, trial, session.peers * (kind == "cpu" or not variant.name), None)
    # The comparison reads the array and writes the mask; the selection reads both.
    moved = (2 * host.nbytes + host.size, host.size + host.nbytes // 2)
    judge(session, result, variant, moved, 1)
    if kind == "cuda":
        # The best peer's time for float32, in proportion to the bytes that this member moves.
        times = [time for time in result.peers.values() if isinstance(time, float)]
        peer_ratios.append(min(times, default=math.nan) / result.reference)
        result.reference *= peer_ratios[0]
        result.against = "" if math.isnan(result.reference) else "best peer"
        result.factor *= MASK_TARGET
        result.reference = result.reference if result.against else 0
    return result


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    peer_ratios: list[float] = []  # to the floor, for each mask row so far
    for variant in variants:
        for row in rows(session.size.bit_length() - 1):
            if is_chosen(row.name) and (row.is_main or not variant.name):
                yield scan_row(session, row, variant)
        if is_chosen(MASK):
            yield mask_row(session, variant, peer_ratios)
