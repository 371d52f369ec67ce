"""Expressions and small loops in plain code, with no decorator."""

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..compilers import prepare, with_compilers
from ..libraries import Call, Library, Statement
from ..programs import INNER, State, forces, layer_norm, nearest, neighbours, noise, softmax
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, Variant
from ..session import Session, hosts
from .programs import OPENCL_TARGET

TEN = "ten operations, 1,024 elements"


def normal_distribution(xp: Any, d: Any) -> Any:
    k = 1 / (1 + 0.2316419 * xp.abs(d))
    series = k * (
        0.31938153 + k * (-0.35656378 + k * (1.7814779 + k * (-1.821256 + k * 1.3302744)))
    )
    tail = 0.39894228 * xp.exp(-0.5 * d * d) * series
    return xp.where(d > 0, 1 - tail, tail)


def option(xp: Any, price: Any, years: Any) -> Any:
    spread = 0.3 * xp.sqrt(years + 0.1)
    d = (xp.log(price + 0.5) + 0.065 * years) / spread
    held = (price + 0.5) * normal_distribution(xp, d)
    return held - xp.exp(-0.02 * years) * normal_distribution(xp, d - spread)


def seven_points(u: Any) -> Any:
    mid, up, down = np.s_[1:-1], np.s_[2:], np.s_[:-2]
    total = u[up, mid, mid] + u[down, mid, mid] + u[mid, up, mid] + u[mid, down, mid]
    return (total + u[mid, mid, up] + u[mid, mid, down] - 6 * u[mid, mid, mid]) * 0.1


@dataclass(frozen=True)
class Row:
    name: str
    work: Callable[..., Any]
    shapes: Callable[[int], list[tuple[int, ...]]]  # from a count of elements
    target: float
    moves: tuple[float, float] | None = (
        None  # the first input's bytes, read and written; else peers
    )
    elementwise: bool = False


def _square(count: int) -> tuple[int, ...]:
    return (math.isqrt(count) // 250 * 250,) * 2


def _rows(name: str, work: Callable[..., Any], length: int) -> Row:
    return Row(f"{name}, rows of {length:,}", work, lambda n: [(n // length, length)], 1.15, (1, 1))


ROWS = [
    Row("option price", option, lambda n: [(n,)] * 2, 1, elementwise=True),
    Row(
        "five-point stencil",
        lambda xp, u: 0.2 * (neighbours(u) + u[INNER]),
        lambda n: [_square(n)],
        1.15,
        (1, 1),
    ),
    Row(
        "five-point stencil, to a slice",
        lambda xp, u, v: xp.put(v, INNER, 0.2 * (neighbours(u) + u[INNER])),
        lambda n: [_square(n)] * 2,
        1.15,
        (1, 1),
    ),
    Row(
        "five-point stencil, in place",
        lambda xp, u: xp.put(u, INNER, 0.2 * (neighbours(u) + u[INNER])),
        lambda n: [_square(n)],
        2.2,
        (1, 1),
    ),
    Row(
        "seven-point stencil",
        lambda xp, u: seven_points(u),
        lambda n: [(int(n ** (1 / 3)) // 4 * 4,) * 3],
        1.15,
        (1, 1),
    ),
    *(_rows("softmax", softmax, length) for length in (16, 1024, 8192)),
    *(_rows("layer norm", layer_norm, length) for length in (16, 1024, 8192)),
    Row("nearest centre", lambda xp, x, c: nearest(x, c), lambda n: [(n >> 6, 8), (32, 8)], 0.8),
    Row(
        "forces among bodies",
        lambda xp, x, mass: forces(x, mass),
        lambda n: [(math.isqrt(n), 3), (math.isqrt(n),)],
        0.8,
    ),
    Row(
        "stack along a new last axis",
        lambda xp, x: xp.stack([x[0], x[1], x[2]], -1),
        lambda n: [(3, n)],
        1.2,
        (1, 1),
    ),
    Row(
        "searchsorted among 100,000",
        lambda xp, x, table: xp.searchsorted(table, x),
        lambda n: [(n,), (100_000,)],
        0.9,
    ),
    Row(
        "Monte Carlo",
        lambda xp, x: xp.clip(xp.exp(0.2 * xp.normal(0, 4 * len(x))) - 1, 0, None).mean(),
        lambda n: [(n,)],
        0.7,
    ),
]


def large_row(session: Session, row: Row, variant: Variant) -> Result:
    def operands(size: int) -> list[Any]:
        pairs = zip(hosts(session.size, variant.dtype), row.shapes(size), strict=False)
        arrays = [variant.cut(host, *shape) for host, shape in pairs]
        return [arrays[0], np.sort(arrays[1])] if "sorted" in row.name else arrays

    def bind(library: Library, arrays: list[Any]) -> Call:
        run = prepare(library, lambda xp, turn, *xs: (row.work(xp, *xs),))
        return functools.partial(run, *(library.upload(x.copy()) for x in arrays))

    # NumPy would take long over the large arrays, so each library is checked on smaller ones.
    small, large = operands(1 << 18), operands(session.size // np.dtype(variant.dtype).itemsize)
    (expected,) = bind(Library(), small)()

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        def check(_: Any) -> bool:
            if library.name == "torch.compile":  # which would compile again
                return True
            got = library.download(bind(library, small)()[0])
            return bool(np.allclose(got, expected, 1e-2, 1e-3))

        return bind(library, large), check

    peers = with_compilers(session.peers * (not variant.name), row.elementwise)
    result = session.compare(", ".join(filter(None, [row.name, variant.name])), trial, peers, None)
    allowance = FAMILY_ALLOWANCE if variant.name else 1
    others = [t for name, t in result.peers.items() if name != "eager" and isinstance(t, float)]
    if session.device.kind == "cuda" and row.moves:
        read, written = (round(share * large[0].nbytes) for share in row.moves)
        result.against, result.reference = "floor", session.bandwidth.floor(read, written)
        result.factor = row.target * allowance
    elif others:
        result.against, result.reference = "best peer", min(others)
        result.factor = row.target if session.device.is_gpu else 1
    result.times_cuda = OPENCL_TARGET * allowance
    return result


def ten_operations(session: Session) -> Result:
    statement, a, b = (
        "sqrt(a * a + b * b) * 0.5 + (a - b) / (a + 1) - b",
        noise(1024),
        noise(1, 1024)[0],
    )
    expected = eval(statement, {"sqrt": np.sqrt, "a": a, "b": b})

    def trial(library: Library) -> tuple[Statement, Callable[[Any], bool]]:
        names = {"sqrt": library.xp.sqrt, "a": library.upload(a), "b": library.upload(b)}
        return (statement, names), lambda y: np.allclose(library.download(y), expected, 1e-5, 1e-6)

    peers = [peer for peer in session.peers if peer.name in ("CuPy", "PyTorch", "NumPy")]
    result = session.compare(TEN, trial, peers, session.raw_launch)
    if session.device.kind == "cuda":
        result.against, result.margin = "raw launch", 3e-6
    return result


def fluid(xp: Any, turn: int, p: Any, source: Any) -> State:
    p[INNER] = 0.25 * (p[2:, 1:-1] + p[:-2, 1:-1] + p[1:-1, 2:] + p[1:-1, :-2] - source)
    p[:, -1] = p[:, -2]
    p[0] = p[1]
    p[:, 0] = p[:, 1]
    p[-1] = 0
    return p, source


def substitution(xp: Any, i: int, x: Any, lower: Any, b: Any) -> State:
    x[i] = (b[i] - lower[i, :i] @ x[:i]) / lower[i, i]
    return x, lower, b


def recurrence(xp: Any, i: int, x: Any, b: Any) -> State:
    x[i + 1] = 0.5 * x[i] + b[i]
    return x, b


# Each has its count of steps, and of operations in a step. Indexing counts as one.
LOOPS: list[tuple[str, Any, int, int, Callable[[], State]]] = [
    ("64 x 64 fluid", fluid, 200, 17, lambda: (noise(64, 64), noise(62, 62) / 99)),
    (
        "substitution by rows",
        substitution,
        500,
        8,
        lambda: (noise(500), noise(500, 500) + 500 * np.eye(500, dtype="f4"), noise(500)),
    ),
    ("recurrence by elements", recurrence, 2000, 5, lambda: (noise(2001), noise(2000))),
]


def small_row(session: Session, name: str, step: Any, count: int, start: State) -> Result:
    expected = prepare(Library(), step, count)(*(x.copy() for x in start))[0]

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        run = prepare(library, step, count)
        call = functools.partial(run, *(library.upload(x.copy()) for x in start))
        return call, lambda state: np.allclose(library.download(state[0]), expected, 1e-3, 1e-4)

    peers = [peer for peer in with_compilers(session.peers) if "." not in peer.name]
    return session.compare(name, trial, peers, None)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    if is_chosen(f"small: {TEN}"):
        yield ten_operations(session)
    for name, step, count, operations, begin in LOOPS:
        if is_chosen(f"loop: {name}"):
            result = small_row(session, f"loop: {name}", step, count, begin())
            result.against, result.reference = "1 us each", 1e-6 * count * operations
            if session.device.kind == "cpu":
                result.against, result.reference = "NumPy", float(result.peers["NumPy"])
            yield result
    for variant in variants:
        for row in ROWS if variant.dtype in ("float32", "float64") else ():
            if is_chosen(row.name):
                yield large_row(session, row, variant)
