"""Sparse products on several structures. CuPy's are cuSPARSE's, and these rows have no target."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..libraries import Library
from ..report import Result
from ..rows import Variant
from ..session import Session
from .scipy import HOST, Work, five_point, measure, module, power_law, product_row

COLUMNS = 32  # of the dense matrix


def with_rows_of(length: int, entries: int) -> Any:
    """A square matrix whose rows each have an entry in every one of `length` even stretches."""
    rng, rows = np.random.default_rng(7), max(entries // length, length)
    stretch = rows // length
    columns = rng.integers(0, stretch, (rows, length), np.int32)
    columns += np.arange(length, dtype=np.int32) * stretch
    parts = rng.random(columns.size), columns.ravel(), np.arange(rows + 1, dtype=np.int32) * length
    return module(HOST, "sparse").csr_matrix(parts, (rows, rows))


def cube(entries: int) -> Any:
    sparse, side = module(HOST, "sparse"), round((entries / 27) ** (1 / 3))
    offsets = np.array(list(itertools.product([-1, 0, 1], repeat=3))) @ [side * side, side, 1]
    return sparse.diags([1.0] * 27, offsets, (side**3, side**3), "csr")


# Each makes a matrix of about that many entries.
STRUCTURES: dict[str, Callable[[int], Any]] = {
    "five points": lambda entries: five_point(math.isqrt(entries // 5)),
    "27 points": cube,
    "rows of 32": functools.partial(with_rows_of, 32),
    "rows of 256": functools.partial(with_rows_of, 256),
    "power law": lambda entries: power_law(entries // 16),
}


def matrix_row(session: Session, name: str, matrix: Any) -> Result:
    host = np.random.default_rng(8).random((matrix.shape[1], COLUMNS))
    expected = matrix @ host[:, -1]

    def trial(library: Library) -> Work:
        a, x = module(library, "sparse").csr_matrix(matrix), library.upload(host)
        return lambda: a @ x, lambda y: np.allclose(library.download(y[:, -1]), expected)

    return measure(session, name, trial)


def square_row(session: Session, name: str, matrix: Any) -> Result:
    matrix.sum_duplicates()
    probe = np.random.default_rng(9).random(matrix.shape[1])
    expected = matrix @ (matrix @ probe)

    def trial(library: Library) -> Work:
        a, x = module(library, "sparse").csr_matrix(matrix), library.upload(probe)
        return lambda: a @ a, lambda y: np.allclose(library.download(y @ x), expected)

    return measure(session, name, trial)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    for structure, make in STRUCTURES.items():
        if is_chosen(name := f"{structure}, times a vector"):
            yield product_row(session, name, make(session.size // 16), Variant())
        if is_chosen(name := f"{structure}, times {COLUMNS} columns"):
            yield matrix_row(session, name, make(session.size // 64))
        if is_chosen(name := f"{structure}, squared"):
            yield square_row(session, name, make(session.size // 256))
