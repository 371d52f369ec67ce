"""The rows for sparse matrices and images, and their targets."""

import functools
import importlib
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..libraries import Call, Library
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, Variant
from ..session import Session, hosts

PACKAGES = {"Warpsmith": "warpsmith.scipy", "CuPy": "cupyx.scipy", "NumPy": "scipy"}
PRODUCT_TARGET, FILTER_TARGET, OPENCL_TARGET = 1.15, 2.5, 2
STEPS = 50  # of cg, in one call
CORNER, REACH = 200, 8  # a check looks at this much of an image, and a filter this much further
WEIGHTS = np.random.default_rng(3).random((5, 5), np.float32) / 25
FILTERS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "gaussian_filter": lambda ndimage, x, _: ndimage.gaussian_filter(x, 2),
    "convolve 5 x 5": lambda ndimage, x, weights: ndimage.convolve(x, weights),
    "median_filter 3 x 3": lambda ndimage, x, _: ndimage.median_filter(x, 3),
}
HOST = Library()
Work = tuple[Call, Callable[[Any], bool]]


def module(library: Library, name: str) -> Any:
    return importlib.import_module(f"{PACKAGES[library.name]}.{name}")


@functools.lru_cache(1)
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


def product_row(session: Session, name: str, matrix: Any, variant: Variant) -> Result:
    host = np.random.default_rng(5).random(matrix.shape[1] + variant.shift).astype(matrix.dtype)
    expected = matrix.astype(float) @ host[variant.shift :]
    error = math.sqrt(np.finfo(matrix.dtype).eps)

    def trial(library: Library) -> Work:
        a, x = module(library, "sparse").csr_matrix(matrix), library.upload(host)[variant.shift :]
        return lambda: a @ x, lambda y: np.allclose(library.download(y), expected, error, error)

    return measure(session, name, trial)


def cg_row(session: Session, name: str, matrix: Any) -> Result:
    host = np.random.default_rng(6).random(matrix.shape[0]).astype(matrix.dtype)
    error = 1e-5 if matrix.dtype == float else 1e-2

    def trial(library: Library) -> Work:
        a, b = module(library, "sparse").csr_matrix(matrix), library.upload(host)
        cg = module(library, "sparse.linalg").cg

        def check(result: Any) -> bool:
            """The residual of conjugate gradients is at right angles to its solution."""
            x = library.download(result[0]).astype(float)
            return bool(
                result[1] == STEPS
                and x @ host > 0
                and np.isclose(x @ (matrix @ x), x @ host, error)
            )

        return lambda: cg(a, b, maxiter=STEPS), check

    result = measure(session, name, trial)
    result.seconds /= STEPS
    result.peers = {k: v / STEPS if isinstance(v, float) else v for k, v in result.peers.items()}
    return result


class Image:
    """A square of random pixels with a quarter of the session's bytes."""

    def __init__(self, session: Session, variant: Variant) -> None:
        self.variant = variant
        self.side = math.isqrt(session.size // np.dtype(variant.dtype).itemsize) // 32 * 32
        flat = hosts(session.size, "uint8" if variant.dtype == "uint8" else "float32")[0]
        self.flat = flat[: self.side**2 + variant.shift].astype(variant.dtype, copy=False)
        self.host = variant.cut(self.flat, self.side, self.side)

    def upload(self, library: Library, flat: NDArray[Any] | None = None) -> Any:
        uploaded = library.upload(self.flat if flat is None else flat)
        return self.variant.cut(uploaded, self.side, self.side)

    def is_near(self, actual: NDArray[Any], expected: NDArray[Any], error: float) -> bool:
        """A peer that computes integers in float32 may be one off."""
        return np.allclose(actual, expected, 0, 1 if self.variant.dtype == "uint8" else error)


def filter_row(session: Session, name: str, work: Callable[..., Any], image: Image) -> Result:
    part = image.host[: CORNER + REACH, : CORNER + REACH]
    expected = work(module(HOST, "ndimage"), part, WEIGHTS)[:CORNER, :CORNER]

    def trial(library: Library) -> Work:
        ndimage, x = module(library, "ndimage"), image.upload(library)
        weights = library.upload(WEIGHTS)
        return lambda: work(ndimage, x, weights), lambda y: image.is_near(
            library.download(y[:CORNER, :CORNER]), expected, 1e-5
        )

    return measure(session, name, trial)


def label_row(session: Session, name: str, image: Image) -> Result:
    _, count = module(HOST, "ndimage").label(image.host > 0.5)

    def trial(library: Library) -> Work:
        ndimage, x = module(library, "ndimage"), image.upload(library, image.flat > 0.5)
        return lambda: ndimage.label(x), lambda result: bool(result[1] == count)

    return measure(session, name, trial)


def rotate_row(session: Session, name: str, image: Image) -> Result:
    start = (len(image.host) - 2 * CORNER) // 2
    middle = slice(CORNER // 2, -CORNER // 2)
    part = image.host[start:-start, start:-start]
    expected = module(HOST, "ndimage").rotate(part, 30, reshape=False, order=1)[middle, middle]

    def trial(library: Library) -> Work:
        ndimage, x = module(library, "ndimage"), image.upload(library)
        return lambda: ndimage.rotate(x, 30, reshape=False, order=1), lambda y: image.is_near(
            library.download(y[start:-start, start:-start][middle, middle]), expected, 1e-2
        )

    return measure(session, name, trial)


def judge(
    session: Session,
    result: Result,
    factor: float,
    traffic: tuple[int, int] | None = None,
) -> Result:
    """On CUDA, against the floor for the bytes read and written, or without those against CuPy."""
    kind = session.device.kind
    is_filter = result.row.startswith(tuple(FILTERS))
    if kind == "cuda":
        if traffic:
            result.against, result.reference = "floor", session.bandwidth.floor(*traffic)
            result.factor = factor
        elif factor and isinstance(peer := result.peers.get("CuPy"), float):
            result.against, result.reference, result.factor = "CuPy", peer, factor
    elif kind == "cpu" and "NumPy" in result.peers:
        result.peers["SciPy"] = result.peers.pop("NumPy")
        if is_filter:
            result.against, result.reference = "SciPy", float(result.peers["SciPy"])
    elif is_filter or "CSR" in result.row:
        result.times_cuda = OPENCL_TARGET
    return result


# A row's result, its target on CUDA or 0, and the bytes of its floor if it has one.
Measured = Iterator[tuple[Result, float, tuple[int, int] | None]]


def sparse_rows(session: Session, is_chosen: Callable[[str], bool], variant: Variant) -> Measured:
    """These rows are in float64, so their other dtype is float32."""
    if variant.dtype not in ("float32", "float64"):
        return
    dtype, label = ("f4", "float32") if variant.dtype == "float64" else ("f8", variant.name)
    suffix, grid = f", {label}" * bool(label), math.isqrt(session.size) // 4

    def converted(matrix: Any) -> Any:
        """Unlike astype, this leaves the entries in their order."""
        return type(matrix)(
            (matrix.data.astype(dtype), matrix.indices, matrix.indptr), matrix.shape
        )

    if is_chosen(name := f"CSR times a vector, five points{suffix}"):
        matrix = converted(five_point(grid - variant.trim))
        vector = matrix.shape[0] * matrix.dtype.itemsize
        read = matrix.data.nbytes + matrix.indices.nbytes + matrix.indptr.nbytes + vector
        yield product_row(session, name, matrix, variant), PRODUCT_TARGET, (read, vector)
    if is_chosen(name := f"CSR times a vector, power law{suffix}"):
        matrix = converted(power_law(grid**2 // 8 - variant.trim))
        yield product_row(session, name, matrix, variant), 1.1, None
    # A solver copies its vectors, so none is misaligned.
    for side, factor in [(grid, 0.7), (256, 0.1)] * (not variant.shift):
        if is_chosen(name := f"a step of cg, side {side}{suffix}"):
            yield cg_row(session, name, converted(five_point(side - variant.trim))), factor, None


def image_rows(session: Session, is_chosen: Callable[[str], bool], variant: Variant) -> Measured:
    """SciPy has no float16 images, and what is labelled is always bools."""
    if variant.dtype == "float16":
        return
    suffix = f", {variant.name}" * bool(variant.name)
    for base, work in FILTERS.items():
        if is_chosen(name := base + suffix):
            image = Image(session, variant)
            yield filter_row(session, name, work, image), FILTER_TARGET, (image.host.nbytes,) * 2
    if not variant.name and is_chosen(name := "9 x 9 median_filter"):
        image = Image(session, variant)
        yield filter_row(session, name, lambda own, x, _: own.median_filter(x, 9), image), 0, None
    if variant.dtype == "float32" and is_chosen(name := "label" + suffix):
        yield label_row(session, name, Image(session, variant)), 0.5, None
    if is_chosen(name := "linear rotate" + suffix):
        yield rotate_row(session, name, Image(session, variant)), 0.5, None


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    for variant, rows in itertools.product(variants, (sparse_rows, image_rows)):
        allowance = FAMILY_ALLOWANCE if variant.name else 1
        for result, factor, traffic in rows(session, is_chosen, variant):
            yield judge(session, result, factor * allowance, traffic)
