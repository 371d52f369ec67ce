"""The rows for sparse matrices and images, and their targets."""

import importlib
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..libraries import Call, Library
from ..report import Result
from ..rows import Variant
from ..session import Session, hosts

PACKAGES = {"Warpsmith": "warpsmith.scipy", "CuPy": "cupyx.scipy", "NumPy": "scipy"}
PRODUCT_TARGET, FILTER_TARGET, OPENCL_TARGET = 1.15, 2.5, 2
STEPS = 50  # of cg, in one call
CORNER, REACH = 200, 8  # a check looks at this much of an image, and a filter this much further
WEIGHTS = np.random.default_rng(3).random((5, 5), np.float32)
FILTERS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "gaussian_filter": lambda ndimage, x, _: ndimage.gaussian_filter(x, 2),
    "convolve 5 x 5": lambda ndimage, x, weights: ndimage.convolve(x, weights),
    "median_filter 3 x 3": lambda ndimage, x, _: ndimage.median_filter(x, 3),
}
HOST = Library()
Work = tuple[Call, Callable[[Any], bool]]


def module(library: Library, name: str) -> Any:
    return importlib.import_module(f"{PACKAGES[library.name]}.{name}")


def five_point(side: int) -> Any:
    row = np.arange(side * side, dtype=np.int32)[:, None]
    columns = row + np.array([-side, -1, 0, 1, side], np.int32)
    is_inside = (columns >= 0) & (columns < side * side)
    is_inside[::side, 1] = is_inside[side - 1 :: side, 3] = False
    data = np.broadcast_to([-1.0, -1, 4, -1, -1], columns.shape)[is_inside]
    indptr = np.append(0, is_inside.sum(1).cumsum()).astype(np.int32)
    return module(HOST, "sparse").csr_matrix((data, columns[is_inside], indptr))


def power_law(rows: int) -> Any:
    rng = np.random.default_rng(4)
    indptr = np.append(0, np.minimum(rng.zipf(1.9, rows), rows // 8).cumsum()).astype(np.int32)
    parts = rng.random(indptr[-1]), rng.integers(0, rows, indptr[-1], np.int32), indptr
    return module(HOST, "sparse").csr_matrix(parts, (rows, rows))


def measure(session: Session, name: str, trial: Callable[[Library], Work]) -> Result:
    return session.compare(name, trial, [p for p in session.peers if p.name in PACKAGES], None)


def product_row(session: Session, name: str, matrix: Any) -> Result:
    host = np.random.default_rng(5).random(matrix.shape[1])
    expected = matrix @ host

    def trial(library: Library) -> Work:
        a, x = module(library, "sparse").csr_matrix(matrix), library.upload(host)
        return lambda: a @ x, lambda y: np.allclose(library.download(y), expected)

    return measure(session, name, trial)


def cg_row(session: Session, name: str, side: int) -> Result:
    matrix, host = five_point(side), np.random.default_rng(6).random(side * side)

    def trial(library: Library) -> Work:
        a, b = module(library, "sparse").csr_matrix(matrix), library.upload(host)
        cg = module(library, "sparse.linalg").cg

        def check(result: Any) -> bool:
            """The residual of conjugate gradients is at right angles to its solution."""
            x = library.download(result[0])
            return bool(
                result[1] == STEPS and x @ host > 0 and np.isclose(x @ (matrix @ x), x @ host)
            )

        return lambda: cg(a, b, maxiter=STEPS), check

    result = measure(session, name, trial)
    result.seconds /= STEPS
    result.peers = {k: v / STEPS if isinstance(v, float) else v for k, v in result.peers.items()}
    return result


def filter_row(session: Session, name: str, host: NDArray[Any]) -> Result:
    part = host[: CORNER + REACH, : CORNER + REACH]
    expected = FILTERS[name](module(HOST, "ndimage"), part, WEIGHTS)[:CORNER, :CORNER]

    def trial(library: Library) -> Work:
        ndimage, x, weights = (
            module(library, "ndimage"),
            library.upload(host),
            library.upload(WEIGHTS),
        )
        return lambda: FILTERS[name](ndimage, x, weights), lambda y: np.allclose(
            library.download(y[:CORNER, :CORNER]), expected, 1e-4
        )

    return measure(session, name, trial)


def label_row(session: Session, name: str, host: NDArray[Any]) -> Result:
    mask = host > 0.5
    _, count = module(HOST, "ndimage").label(mask)

    def trial(library: Library) -> Work:
        ndimage, x = module(library, "ndimage"), library.upload(mask)
        return lambda: ndimage.label(x), lambda result: bool(result[1] == count)

    return measure(session, name, trial)


def rotate_row(session: Session, name: str, host: NDArray[Any]) -> Result:
    start = (len(host) - 2 * CORNER) // 2
    middle = slice(CORNER // 2, -CORNER // 2)
    part = host[start:-start, start:-start]
    expected = module(HOST, "ndimage").rotate(part, 30, reshape=False, order=1)[middle, middle]

    def trial(library: Library) -> Work:
        ndimage, x = module(library, "ndimage"), library.upload(host)

        def check(y: Any) -> bool:
            return np.allclose(
                library.download(y[start:-start, start:-start][middle, middle]), expected, atol=1e-2
            )

        return lambda: ndimage.rotate(x, 30, reshape=False, order=1), check

    return measure(session, name, trial)


def judge(
    session: Session,
    result: Result,
    cuda_seconds: dict[str, float],
    factor: float,
    traffic: tuple[int, int] | None = None,
) -> Result:
    """On CUDA, against the floor for the bytes read and written, or without those against CuPy."""
    kind, key = session.device.kind, f"{session.device.name} {result.row}"
    if kind == "cuda":
        cuda_seconds[key] = result.seconds
        if traffic:
            result.against, result.reference, result.factor = (
                "floor",
                session.bandwidth.floor(*traffic),
                factor,
            )
        elif isinstance(peer := result.peers.get("CuPy"), float):
            result.against, result.reference, result.factor = "CuPy", peer, factor
    elif kind == "cpu" and "NumPy" in result.peers:
        result.peers["SciPy"] = result.peers.pop("NumPy")
        if result.row in FILTERS:
            result.against, result.reference = "SciPy", float(result.peers["SciPy"])
    elif key in cuda_seconds and (result.row in FILTERS or "CSR" in result.row):
        result.against, result.reference, result.factor = "cuda", cuda_seconds[key], OPENCL_TARGET
    return result


def results(
    session: Session,
    is_chosen: Callable[[str], bool],
    variants: list[Variant],
    cuda_seconds: dict[str, float],
) -> Iterator[Result]:
    grid = math.isqrt(session.size) // 4
    if is_chosen(name := "CSR times a vector, five points"):
        matrix = five_point(grid)
        traffic = 12 * matrix.nnz + 12 * grid**2, 8 * grid**2
        yield judge(
            session, product_row(session, name, matrix), cuda_seconds, PRODUCT_TARGET, traffic
        )
    if is_chosen(name := "CSR times a vector, power law"):
        yield judge(session, product_row(session, name, power_law(grid**2 // 8)), cuda_seconds, 1.1)
    for side, factor in (256, 0.1), (grid, 0.7):
        if is_chosen(name := f"a step of cg, side {side}"):
            yield judge(session, cg_row(session, name, side), cuda_seconds, factor)

    def image() -> NDArray[Any]:
        return hosts(session.size, "float32")[0][: 4 * grid**2].reshape(2 * grid, 2 * grid)

    for name in filter(is_chosen, FILTERS):
        yield judge(
            session,
            filter_row(session, name, image()),
            cuda_seconds,
            FILTER_TARGET,
            (image().nbytes,) * 2,
        )
    for name, row in ("label", label_row), ("linear rotate", rotate_row):
        if is_chosen(name):
            yield judge(session, row(session, name, image()), cuda_seconds, 0.5)
