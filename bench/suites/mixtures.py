"""Work whose parts suit different kernels, where fusing it could be slower than not."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..compilers import Eager, prepare
from ..libraries import Call, Library
from ..programs import noise
from ..report import Result
from ..rows import Variant
from ..session import Session


def shares(xp: Any, x: Any) -> Any:
    kept = xp.where(x > 0.5, x, 1 + x).reshape(-1, 8)
    return kept / kept.sum(axis=1, keepdims=True)


def pooled(xp: Any, x: Any) -> Any:
    return xp.maximum(x, 0.5).reshape(len(x) // 2, 2, -1, 2).max(axis=(1, 3))


# Each takes a square matrix of the dtype.
ROWS: list[tuple[str, str, Callable[..., Any]]] = [
    ("a function before a scan", "float32", lambda xp, x: xp.cumsum(xp.sin(x), axis=0)),
    ("a function after a scan", "float32", lambda xp, x: xp.exp(xp.cumsum(x / 9999, axis=1))),
    ("differences of a function", "float32", lambda xp, x: xp.diff(x**x)),
    ("shares in short rows", "float32", shares),
    ("a roll beside a transpose", "float32", lambda xp, x: xp.roll(x, 1, 1) + x.T),
    ("a sum beside a transpose", "float32", lambda xp, x: abs(x - x.T).sum()),
    ("a scan of a roll", "float32", lambda xp, x: xp.cumsum(x * xp.roll(x, 1, 1), axis=1)),
    ("statistics of columns", "float32", lambda xp, x: (x.max(0) - x.mean(0)) / x.std(0)),
    ("steps between bytes", "uint8", lambda xp, x: (x[:, 1:] - x[:, :-1]).max()),
    ("pooling after a maximum", "float32", pooled),
    ("shortest paths", "float32", lambda xp, x: (x[:, :64, None] + x[:64, :128]).min(axis=1)),
    ("maxima of rolled bytes", "uint8", lambda xp, x: (xp.roll(x, 1, 1) + x).max(axis=0)),
    ("the largest step of a roll", "float32", lambda xp, x: abs(x - xp.roll(x, 1, 1)).max()),
    ("a function of short rows", "float32", lambda xp, x: xp.exp(x.reshape(-1, 4) - x[0, :4])),
    ("a sum of short rows", "float32", lambda xp, x: ((x.reshape(-1, 4) - x[0, :4]) ** 2).sum()),
    ("bright pixels", "uint8", lambda xp, x: (x.reshape(-1, 4) > 90).any(axis=1)),
    ("sums of float16 squares", "float16", lambda xp, x: (x * x).sum(axis=1)),
]


def measure(session: Session, name: str, dtype: str, work: Callable[..., Any]) -> Result:
    def bind(library: Library, side: int) -> Call:
        run = prepare(library, lambda xp, turn, x: (work(xp, x),))
        host = noise(side, side) * (99 if dtype == "uint8" else 1)
        return functools.partial(run, library.upload(host.astype(dtype)))

    (expected,) = bind(Library(), 600)()  # NumPy would take long over the large matrix

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        def check(_: Any) -> bool:
            got = library.download(bind(library, 600)()[0])
            return bool(np.allclose(got, expected, 1e-2, 1e-3))

        return bind(library, math.isqrt(session.size // 4)), check

    result = session.compare(name, trial, [Eager()], None)
    result.against, result.reference, result.factor = (
        "eager",
        float(result.peers.pop("eager")),
        1.05,
    )
    return result


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    for name, dtype, work in ROWS:
        if is_chosen(f"mixed: {name}"):
            yield measure(session, f"mixed: {name}", dtype, work)
