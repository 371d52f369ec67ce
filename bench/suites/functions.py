"""Every elementwise function: against PyTorch on cuda, and against NumPy on the cpu."""

import functools
import statistics
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from ..libraries import Call, Library
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, OPENCL_TARGET, Variant
from ..session import Session
from ..timing import batch_of
from ..turns import turn

LOG2_SIZE = 26
PYTORCH_TARGET = 1.05
# The operands repeat a block of this many random values, on which the results are checked.
BLOCK = 1 << 14
ROUNDS = 5

# real and imag are left out: they are views.
FUNCTIONS = {f.__name__: f.nin for f in vars(ws).values() if isinstance(f, ws._core.Function)}
FUNCTIONS |= {"clip": 3, "round": 1, "nan_to_num": 1, "isclose": 2}
IN_PYTORCH = {
    "equal": "eq",
    "bitwise_invert": "bitwise_not",
    "conj": "conj_physical",
    "rint": "round",
    "fabs": "abs",
    "positive": "clone",  # its own gives the operand back
}


def operands(name: str, dtype: str) -> list[NDArray[Any]]:
    """Values within the function's domain, of the kind that it is for."""
    rng = np.random.default_rng(0)
    values = rng.uniform(0.05, 1, (FUNCTIONS[name], BLOCK))
    if name.startswith("bitwise") or name in ("gcd", "lcm"):
        return list((30 * values).astype(dtype.replace("float", "int")))
    if name.startswith("logical"):
        return list(values < 0.5)
    if name == "ldexp":
        return [values[0].astype(dtype), (8 * values[1]).astype("int32")]
    if name == "conj":
        return [(values[0] * (1 + 2j)).astype(np.promote_types(dtype, "complex64"))]
    hosts = list((values + (name == "acosh")).astype(dtype))
    return [hosts[0] < 0.5, *hosts[1:]] if name == "where" else hosts


def check(library: Library, name: str, result: Any, hosts: list[NDArray[Any]]) -> None:
    expected = getattr(np, name)(*hosts)
    tolerance = 20 * float(np.finfo(hosts[-1].dtype).eps) if hosts[-1].dtype.kind in "fc" else 0
    is_right = np.isclose(library.download(result[-BLOCK:]), expected, tolerance, tolerance)
    # A peer may round a quotient the other way.
    if is_right.mean() < (1 if library.xp is ws else 0.99):
        raise AssertionError(f"{name} gives a wrong result in {library.name}")


def measure(session: Session, peer: Library | None, name: str, dtype: str) -> list[float]:
    """Our time, and the peer's on the same memory if it has the function."""
    hosts = operands(name, dtype)
    size = min(1 << LOG2_SIZE, session.size)
    arrays = [ws.tile(ws.asarray(host), size // BLOCK) for host in hosts]
    calls: list[tuple[Library, Call]] = [
        (session.ours, functools.partial(getattr(ws, name), *arrays))
    ]
    theirs = peer and getattr(
        peer.xp, IN_PYTORCH.get(name, name) if peer.xp is not np else name, None
    )
    if peer and theirs:
        calls.append((peer, functools.partial(theirs, *map(peer.xp.from_dlpack, arrays))))
    for library, call in calls:
        check(library, name, call(), hosts)
    count = 12 if session.device.is_gpu else 1
    batches = [batch_of(call, library.wait) for library, call in calls]
    with turn():
        rounds = [[batch(count) / count for batch in batches] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    """The family is float16 and float64, and integers of those sizes."""
    device = session.device
    peer = next((p for p in session.peers if p.name in ("PyTorch", "NumPy")), None)
    rows = {
        ", ".join(filter(None, [f"function {name}", variant.name])): (name, variant.dtype)
        for variant in variants
        if variant.name in ("", "float16", "float64")
        for name in sorted(FUNCTIONS)
    }
    rows = {row: work for row, work in rows.items() if is_chosen(row)}

    def compile_ahead(work: tuple[str, str]) -> None:
        getattr(ws, work[0])(*(ws.asarray(host, device=device) for host in operands(*work)))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(compile_ahead, rows.values()))
    for row, (name, dtype) in rows.items():
        seconds, *theirs = measure(session, peer, name, dtype)
        allowance = 1 if dtype == "float32" else FAMILY_ALLOWANCE
        result = Result(str(device), row, seconds, times_cuda=OPENCL_TARGET * allowance)
        if peer and theirs:
            result.against, result.reference = peer.name, theirs[0]
            result.factor = allowance * (PYTORCH_TARGET if device.is_gpu else 1)
            result.peers[peer.name] = theirs[0]
        yield result
