"""The matrix product rows and their targets."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import warpsmith as ws

from .. import vendor
from ..libraries import Call, Jax, Library
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, Variant
from ..session import Session, hosts


@dataclass(frozen=True)
class Row:
    name: str
    # From a library, a variant, the session's size and two flat arrays, the operands.
    views: Callable[[Library, Variant, int, Any, Any], tuple[Any, Any]]
    cuda_target: float  # times the best peer, or cuBLAS
    cpu_target: float = 1  # times NumPy


def _gram(library: Library, variant: Variant, size: int, a: Any, b: Any) -> tuple[Any, Any]:
    g = variant.cut(a, 500, max(1, 800 * size >> 28), 10)
    return library.permute(g, (1, 0, 2)), library.permute(g, (1, 2, 0))


def _small(library: Library, variant: Variant, size: int, a: Any, b: Any) -> tuple[Any, Any]:
    return variant.cut(a, size >> 8, 4, 4), variant.cut(b, size >> 8, 4, 4)


def _square(library: Library, variant: Variant, size: int, a: Any, b: Any) -> tuple[Any, Any]:
    side = math.isqrt(size) // 2
    return variant.cut(a, side, side), variant.cut(b, side, side)


def _medium(library: Library, variant: Variant, size: int, a: Any, b: Any) -> tuple[Any, Any]:
    count = (size >> 4) // 48**2
    return variant.cut(a, count, 48, 48), variant.cut(b, count, 48, 48)


SQUARE = Row("square matrix product", _square, 1.02, 1.5)
ROWS = [Row("gram", _gram, 0.72), Row("products of 4x4", _small, 0.5)]
ROWS += [Row("products of 48x48", _medium, 1), SQUARE]


def measure_row(session: Session, row: Row, variant: Variant) -> Result:
    name, kind = ", ".join(filter(None, [row.name, variant.name])), session.device.kind
    a, b = row.views(Library(), variant, session.size, *hosts(session.size, variant.dtype))
    # Two rows of the first matrix and of the last, or two at each end of the only one.
    ends = [np.s_[0, :2], np.s_[-1, -2:]] if a.ndim == 3 else [np.s_[:2], np.s_[-2:]]
    wide = np.float64 if a.dtype.kind == "f" else a.dtype
    expected = [a[end].astype(wide) @ (b[end[0]] if b.ndim == 3 else b) for end in ends]  # type: ignore[index]

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        if isinstance(library, Jax):  # by default it rounds float32 operands to TF32
            library.jax.config.update("jax_default_matmul_precision", "highest")

        def check(y: Any) -> bool:
            """The dtype counts too, since JAX computes float64 as float32."""
            parts = [library.download(y[end]) for end in ends]
            return all(
                part.dtype == a.dtype
                and np.allclose(part, e, 1e-4 if a.itemsize > 2 else 3e-3, 1e-7)
                for part, e in zip(parts, expected, strict=True)
            )

        return library.bind(
            lambda own, x, y: row.views(own, variant, session.size, x, y),
            lambda _, x, y: x @ y,
            *session.arrays(library, variant.dtype),
        ), check

    has_peers = kind == "cpu" or (kind == "cuda" and row is not SQUARE)
    result = session.compare(name, trial, session.peers * has_peers, None)
    allowance = FAMILY_ALLOWANCE if variant.name else 1
    times = [time for time in result.peers.values() if isinstance(time, float)]
    if kind == "cpu":
        if row is not SQUARE or ws.blas_library():
            result.against, result.reference = "NumPy", times[0]
            result.factor = row.cpu_target * allowance
    elif kind == "cuda":
        limit = vendor.seconds("gemm", len(a)) if row is SQUARE else min(times, default=None)
        if limit:
            result.against, result.reference = "cuBLAS" if row is SQUARE else "best peer", limit
            result.factor = row.cuda_target * allowance
    return result


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    """The square product has no family: it is the same library call, at that dtype's own speed."""
    for variant in variants:
        for row in ROWS:
            if is_chosen(row.name) and not (variant.name and row is SQUARE):
                yield measure_row(session, row, variant)
