"""The random rows and their targets."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np

from .. import vendor
from ..libraries import Call, Library, Statement
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, OPENCL_TARGET, Variant
from ..session import Session

Law = Literal["uniform", "normal"]
# Each one's method, mean and variance.
LAWS: dict[Law, tuple[str, float, float]] = {
    "uniform": ("random", 1 / 2, 1 / 12),
    "normal": ("standard_normal", 0, 1),
}
SMALL = "uniform, 1,024 elements"
CROSSOVER = "uniform, 4,096 elements"


def drawing(library: Library, law: Law, size: int, dtype: str) -> Statement:
    if library.name == "PyTorch":
        draw = library.xp.rand if law == "uniform" else library.xp.randn
        return "draw(n, device='cuda')", {"draw": draw, "n": size}
    names = {"rng": library.xp.random.default_rng(0), "n": size, "t": np.dtype(dtype)}
    return f"rng.{LAWS[law][0]}(n, t)", names


def looks_right(library: Library, law: Law, sample: Any) -> bool:
    _, mean, variance = LAWS[law]
    ends = [library.download(end).astype(float) for end in (sample[:1024], sample[-1024:])]
    return all(
        abs(end.mean() - mean) < 0.2 * variance**0.5 and abs(end.var() / variance - 1) < 0.3
        for end in ends
    )


def compare(session: Session, name: str, law: Law, size: int, variant: Variant) -> Result:
    def trial(library: Library) -> tuple[Call | Statement, Callable[[Any], bool]]:
        statement, names = drawing(library, law, size, variant.dtype)
        if variant.shift:
            names["out"] = library.xp.empty(size + variant.shift, variant.dtype)[variant.shift :]
            statement = statement.replace("t)", "t, out)")
        return (statement, names), functools.partial(looks_right, library, law)

    peers = [
        p for p in session.peers if p.name == "NumPy" or (p.name == "PyTorch" and not variant.name)
    ]
    if name == CROSSOVER:
        peers = [Library()]
    return session.compare(name, trial, peers, session.raw_launch if name == SMALL else None)


def against_numpy(result: Result, factor: float) -> Result:
    if "NumPy" in result.peers:  # it has no float16
        result.against, result.reference = "NumPy", float(result.peers["NumPy"])
        result.factor = factor
    return result


def large_row(session: Session, law: Law, variant: Variant) -> Result:
    """The family has as many bytes, where that is no more elements."""
    name = ", ".join(filter(None, [law, variant.name]))
    size = 4 * session.size // max(4, np.dtype(variant.dtype).itemsize) - variant.trim
    result = compare(session, name, law, size, variant)
    allowance = FAMILY_ALLOWANCE if variant.name else 1
    result.times_cuda = OPENCL_TARGET * allowance
    if session.device.kind == "cpu":
        return against_numpy(result, allowance)
    if session.device.kind == "cuda" and (limit := vendor.seconds(law, session.size)):
        result.against, result.reference, result.factor = "cuRAND", limit, 1.05 * allowance
    return result


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    if is_chosen(f"small: {SMALL}"):
        result = compare(session, SMALL, "uniform", 1024, Variant())
        if session.device.kind == "cuda":
            result.against, result.margin = "raw launch", 1.5e-6
        yield result
    if session.device.is_gpu and is_chosen(f"small: {CROSSOVER}"):
        yield against_numpy(compare(session, CROSSOVER, "uniform", 4096, Variant()), 1)
    for variant in variants:
        for law in LAWS:
            if is_chosen(law) and np.dtype(variant.dtype).kind == "f":
                yield large_row(session, law, variant)
