"""The reduction rows and their targets."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..libraries import Call, Library
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, Variant
from ..session import Session, hosts

MIDDLE = "sum over a short middle axis"
SMALL = "sum(x), 1,024 elements"
# A check looks at this many results at each end.
CHECKED = 2


@dataclass(frozen=True)
class Row:
    name: str
    function: str
    cuda_target: float  # times the floor
    axis: int | None = None
    log2_rows: int = 0
    has_peers: bool = True


def rows(log2_size: int) -> list[Row]:
    """Peers take part in only three of the matrix shapes, since some need seconds for others."""
    with_peers = (2, log2_size // 2, log2_size - 2)
    return [
        Row("sum(a)", "sum", 1.03),
        Row("argmax(a)", "argmax", 1.08),
        Row("var(a)", "var", 1.08),
        *(
            Row(
                f"sum of 2^{power} rows, axis {axis}", "sum", 1.15, axis, power, power in with_peers
            )
            for axis in (0, 1)
            for power in range(1, log2_size)
        ),
    ]


def small_row(session: Session) -> Result:
    host = np.random.default_rng(0).random(1024, np.float32)

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        call = functools.partial(library.xp.sum, library.upload(host))
        return call, lambda y: np.allclose(library.download(y), host.sum())

    result = session.compare(SMALL, trial, session.peers, session.raw_launch)
    if session.device.kind == "cuda":
        result.against, result.margin = "raw launch", 1.5e-6
    return result


def large_row(session: Session, row: Row, variant: Variant) -> Result:
    name, kind = ", ".join(filter(None, [row.name, variant.name])), session.device.kind
    flat = hosts(session.size, variant.dtype)[0]
    size = 4 * session.size // flat.itemsize
    shape = (size,) if row.axis is None else (1 << row.log2_rows, size >> row.log2_rows)
    host = variant.cut(flat, *shape)
    wide = {} if row.function == "argmax" else {"dtype": np.float64}
    result_dtype = getattr(host[:1, ...][..., :1], row.function)().dtype

    ends = [...] if row.axis is None else [np.s_[:CHECKED], np.s_[-CHECKED:]]
    with np.errstate(over="ignore"):
        expected = [
            getattr(host[:, end] if row.axis == 0 else host[end], row.function)(
                row.axis, **wide
            ).astype(result_dtype)
            for end in ends
        ]
    tolerance = 0 if result_dtype.kind in "iu" else 2e-3 if result_dtype == np.float16 else 1e-5

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        def check(y: Any) -> bool:
            # NumPy sets the time to beat even where its float32 sums lose their accuracy.
            return library.xp is np or all(
                np.allclose(library.download(y[end]), e, tolerance, 0)
                for end, e in zip(ends, expected, strict=True)
            )

        return library.bind(
            lambda _, a: (variant.cut(a, *shape),),
            lambda _, x: getattr(x, row.function)(*([] if row.axis is None else [row.axis])),
            session.arrays(library, variant.dtype)[0],
        ), check

    has_peers = kind == "cpu" or (row.has_peers and not variant.name)
    result = session.compare(name, trial, session.peers * has_peers, None)
    return session.judge(
        result,
        read=host.nbytes,
        written=(1 if row.axis is None else host.shape[1 - row.axis]) * result_dtype.itemsize,
        cuda_target=row.cuda_target,
        allowance=FAMILY_ALLOWANCE if variant.name else 1,
    )


def middle_axis(session: Session) -> Result:
    host = hosts(session.size, "float32")[0][: session.size // 12 * 12]

    def summed(shape: tuple[int, ...], axis: int) -> Result:
        def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
            x, expected = (
                library.upload(host.reshape(shape)),
                host.reshape(shape)[:CHECKED].sum(axis),
            )
            return lambda: x.sum(axis), lambda y: np.allclose(
                library.download(y[:CHECKED]), expected
            )

        return session.compare(MIDDLE, trial, session.peers, None)

    result = summed((-1, 4, 3), 1)
    result.against, result.reference, result.factor = "last axis", summed((-1, 3, 4), 2).seconds, 3
    return result


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    """The family takes only the rows that peers do."""
    if is_chosen(f"small: {SMALL}"):
        yield small_row(session)
    if session.device.kind == "cpu" and is_chosen(MIDDLE):
        yield middle_axis(session)
    for variant in variants:
        for row in rows(session.size.bit_length() - 1):
            if (row.has_peers or not variant.name) and is_chosen(f"{row.name}, {variant.name}"):
                yield large_row(session, row, variant)
