"""Two long expressions in plain code, and ws.fuse."""

import functools
import os
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import warpsmith as ws

from ..libraries import Call, Jax, Library, PyTorch, Statement
from ..limits import nvrtc_seconds
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, Variant
from ..session import SAMPLES, Session, hosts
from ..timing import BATCHES
from ..turns import turn

CHAIN, DISTANCE = "chain", "sum((a - b) ** 2)"
SMALL, FIRST = "fused chain, 1,024 elements", "first call of a fused function"
BUILTIN_OPTIONS = "--fmad=false -default-device -w --minimal"
Check = Callable[[Any], bool]


def chain(xp: Any, a: Any, b: Any) -> Any:
    return xp.sqrt(a * a + b * b) * 0.5 + 1


def distance(xp: Any, a: Any, b: Any) -> Any:
    return xp.sum((a - b) ** 2)


def fused(library: Library, function: Callable[..., Any]) -> Any:
    """NumPy runs the plain code."""

    def plain(a: Any, b: Any) -> Any:
        return function(library.xp, a, b)

    if isinstance(library, Jax):
        return library.jax.jit(plain)
    if isinstance(library, PyTorch):
        return library.xp.compile(plain)
    return getattr(library.xp, "fuse", lambda f: f)(plain)


def large_row(session: Session, name: str, variant: Variant) -> Result:
    flat = hosts(session.size, variant.dtype)
    size = 4 * session.size // flat[0].itemsize
    a, b = (variant.cut(host, size) for host in flat)

    def check(library: Library, y: Any) -> bool:
        if library.xp is np:
            return True
        if name == DISTANCE:
            pieces = zip(np.array_split(a, 256), np.array_split(b, 256), strict=True)
            total = sum(((p - q) ** 2).sum(dtype=np.float64) for p, q in pieces)
            return bool(np.allclose(library.download(y), np.asarray(total).astype(a.dtype), 1e-4))
        return all(
            np.allclose(library.download(y[s]), chain(np, a[s], b[s]), 1e-6, 0) for s in SAMPLES
        )

    def trial(library: Library) -> tuple[Call, Check]:
        work = chain if name == CHAIN else distance
        function = functools.partial(work, ws) if library is session.ours else fused(library, work)
        return library.bind(
            lambda _, *arrays: tuple(variant.cut(x, size) for x in arrays),
            lambda _, x, y: function(x, y),
            *session.arrays(library, variant.dtype),
        ), functools.partial(check, library)

    has_peers = session.device.kind == "cpu" or not variant.name
    title = ", ".join(filter(None, [name, variant.name]))
    with np.errstate(over="ignore"):
        result = session.compare(title, trial, session.peers * has_peers, None)
    return session.judge(
        result,
        read=2 * a.nbytes,
        written=a.nbytes * (name == CHAIN),
        cuda_target=1.04,
        cpu_target=1 / 3 if name == CHAIN else 1,
        allowance=FAMILY_ALLOWANCE if variant.name else 1,
    )


def small_row(session: Session) -> Result:
    host = np.random.default_rng(0).random(1024, np.float32)

    def trial(library: Library) -> tuple[Statement, Check]:
        names = {"f": fused(library, chain), "x": library.upload(host)}
        return ("f(x, x)", names), lambda y: np.allclose(library.download(y), chain(np, host, host))

    result = session.compare(SMALL, trial, session.peers, session.raw_launch)
    if session.device.kind == "cuda":
        result.against, result.margin = "raw launch", 2.5e-6
    return result


def take_source(folder: str) -> str:
    """Removes the cache's one entry, whose key ends with the source."""
    (path,) = Path(folder).rglob("*.wsc")
    entry = path.read_bytes()
    path.unlink()
    key = entry[40 : 40 + int.from_bytes(entry[16:24], "little")]
    # Another name keeps NVRTC from finding the result in a cache of its own.
    return key[key.index(b"#line") :].decode().replace("ws_main", f"k{uuid.uuid4().hex}")


def first_call(session: Session) -> Result:
    x = ws.asarray(np.ones(1024, np.float32))
    ours, compiling, earlier = [], [], ws.cache_info()
    with tempfile.TemporaryDirectory() as folder, turn():
        os.environ["WARPSMITH_CACHE_DIR"] = folder
        for extra in range(1, BATCHES + 1):
            start = time.perf_counter()
            ws.fuse(lambda a, b, n=extra: functools.reduce(ws.add, [a] * n, chain(ws, a, b)))(x, x)
            ours.append(time.perf_counter() - start)
            compiling.append(nvrtc_seconds(session.device, take_source(folder), BUILTIN_OPTIONS))
        os.environ["WARPSMITH_CACHE_DIR"] = earlier.path
    assert ws.cache_info().compiles == earlier.compiles + BATCHES
    seconds, reference = statistics.median(ours), statistics.median(compiling)
    return Result(str(session.device), FIRST, seconds, "NVRTC", reference, margin=0.01)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    if is_chosen(f"small: {SMALL}"):
        yield small_row(session)
    if session.device.kind == "cuda" and is_chosen(FIRST):
        yield first_call(session)
    for variant in variants:
        if np.dtype(variant.dtype).kind == "f":
            for name in filter(is_chosen, (CHAIN, DISTANCE)):
                yield large_row(session, name, variant)
