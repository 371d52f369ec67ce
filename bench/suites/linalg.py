"""The rows of fft, linalg and einsum, and their targets."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith.fft  # noqa: F401

from ..libraries import Call, Jax, Library, PyCuda, PyOpenCL
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, Variant
from ..session import Session

Operands = tuple[NDArray[Any], ...]
ONE_FFT = "fft, one of 1,024"
# OpenCL on an NVIDIA GPU, against our own time on CUDA.
OPENCL_TARGET = 2


@dataclass(frozen=True)
class Row:
    name: str
    operands: Callable[[int], Operands]  # from the session's size
    work: Callable[..., Any]  # from a namespace and the operands
    cuda_target: float = 1.05  # times the best peer, or the floor
    cpu_target: float = 1  # times NumPy
    is_against_floor: bool = False
    is_batched: bool = True  # the first axis is a batch, so checking its ends is enough


def _noise(dtype: str, *shape: int) -> NDArray[Any]:
    real, is_complex = np.finfo(dtype).dtype, np.dtype(dtype).kind == "c"
    values = np.random.default_rng(1).random(math.prod(shape) << is_complex, real)
    return (values - 0.5).view(dtype).reshape(shape)


def _signals(length: int, dtype: str = "complex64") -> Callable[[int], Operands]:
    return lambda size: (_noise(dtype, max(1, size // np.dtype(dtype).itemsize // length), length),)


def _filtered(length: int) -> Callable[[int], Operands]:
    return lambda size: (*_signals(length)(size), _noise("complex64", 1, length))


def _grid(rank: int) -> Callable[[int], Operands]:
    return lambda size: (_noise("complex64", *[1 << (size.bit_length() - 5) // rank] * rank),)


def _systems(side: int, count: int, dtype: str = "float32") -> Operands:
    """Positive definite matrices, and a column for each."""
    half = _noise(dtype, count, side, side)
    return half + half.conj().mT + (side + 1) * np.eye(side, dtype=dtype), half[..., :1].copy()


def _fft(xp: Any, x: Any) -> Any:
    return xp.fft.fft(x)


def _transforms() -> Iterator[Row]:
    for n in 16, 256, 1024, 4096:
        yield Row(f"fft, rows of {n:,}", _signals(n), _fft, 1.1, is_against_floor=True)
    for n in 1000, 1009, 1 << 20:
        yield Row(f"fft, rows of {n:,}", _signals(n), _fft)
    yield Row("fft, complex128 rows of 1,024", _signals(1024, "complex128"), _fft)
    yield Row("fft, real rows of 1,024", _signals(1024, "float32"), lambda xp, x: xp.fft.rfft(x))
    for rank in 2, 3:
        yield Row(f"fft, {rank}-D", _grid(rank), lambda xp, x: xp.fft.fftn(x), is_batched=False)
    for n in 1024, 4096:
        yield Row(
            f"fft, filter and inverse of {n:,}",
            _filtered(n),
            lambda xp, x, h: xp.fft.ifft(xp.fft.fft(x) * h),
            1.4,
            is_against_floor=True,
        )
    yield Row(ONE_FFT, lambda _: (_noise("complex64", 1, 1024),), _fft)


FACTORISATIONS: dict[str, Callable[..., Any]] = {
    "solve": lambda xp, a, b: xp.linalg.solve(a, b),
    "inv": lambda xp, a, b: xp.linalg.inv(a),
    "det": lambda xp, a, b: xp.linalg.det(a / a.shape[-1] if a.shape[-1] > 8 else a),
    "cholesky": lambda xp, a, b: xp.linalg.cholesky(a),
    "qr": lambda xp, a, b: abs(xp.linalg.qr(a)[1]),
    "eigh": lambda xp, a, b: xp.linalg.eigh(a)[0],
    "svd": lambda xp, a, b: xp.linalg.svd(a)[1],
}


def _batches(sides: list[int], dtype: str = "float32", allowance: float = 1) -> Iterator[Row]:
    """Each dtype has as many bytes."""

    def row(name: str, side: int, shift: int, target: float) -> Row:
        return Row(
            f"{name}, batch of side {side}" + f", {dtype}" * (dtype != "float32"),
            lambda size: _systems(
                side, (size >> shift) // side**2 // np.dtype(dtype).itemsize, dtype
            ),
            FACTORISATIONS[name],
            target * allowance,
            0.33 * allowance,
        )

    for name in "solve", "inv", "det", "cholesky":
        yield from (row(name, side, 3, 0.2 if side <= 8 else 0.7) for side in sides)
    for name in "eigh", "svd":
        yield from (row(name, side, 8, 0.25) for side in sides if side <= 8)


def _large_matrices() -> Iterator[Row]:
    for name in "solve", "cholesky", "qr", "eigh", "svd":
        yield Row(
            f"{name}, one large matrix",
            lambda size: _systems(math.isqrt(size) // 4, 1),
            FACTORISATIONS[name],
            cpu_target=1.15,
        )


def _vector_product() -> Row:
    def operands(size: int) -> Operands:
        side = math.isqrt(size) // 2
        return _noise("float64", side), _noise("float64", side, side)

    return Row(
        "vector times a float64 matrix", operands, lambda _, v, m: v @ m, 1, 1.15, is_batched=False
    )


def _sums() -> Iterator[Row]:
    def row(subscripts: str, **fixed: int) -> Row:
        def operands(size: int) -> Operands:
            terms, side = subscripts.split("->", maxsplit=1)[0].split(","), math.isqrt(size) // 4
            return tuple(_noise("float32", *(fixed.get(k, side) for k in term)) for term in terms)

        def work(xp: Any, *xs: Any) -> Any:
            options = {"optimize": True} if xp.__name__ in ("numpy", "cupy") else {}
            return xp.einsum(subscripts, *xs, **options)

        return Row(f"einsum {subscripts}", operands, work, 1, is_batched=False)

    yield row("ij,jk->ik")
    yield row("bij,bjk->bik", i=64, j=64, k=64)
    yield row("bii->b", i=64)
    yield row("ij,jk,kl->il", l=16)


ROWS = [*_transforms(), *_batches([3, 8, 32]), *_large_matrices(), *_sums(), _vector_product()]
FAMILY = [
    *(
        Row(f"fft, rows of {n:,}", _signals(n), _fft, 1.05 * FAMILY_ALLOWANCE, FAMILY_ALLOWANCE)
        for n in (60, 65, 4093, 20_000, 21_600, 24_000, 32_768, 1_000_000, 1 << 23)
    ),
    *_batches([5, 17], allowance=FAMILY_ALLOWANCE),
    *_batches([8, 32], "float64", FAMILY_ALLOWANCE),
    *_batches([8, 32], "complex64", FAMILY_ALLOWANCE),
]


def measure_row(session: Session, row: Row) -> Result:
    operands = row.operands(session.size)
    ends = [np.s_[:2], np.s_[-2:]][: len(operands[0])] if row.is_batched else [np.s_[:]]
    expected = [row.work(np, *(x[end] for x in operands)) for end in ends]

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        if isinstance(library, Jax):  # by default it rounds float32 operands to TF32
            library.jax.config.update("jax_default_matmul_precision", "highest")

        def check(y: Any) -> bool:
            parts = [library.download(y[end]) for end in ends]
            return all(
                part.dtype == e.dtype and np.abs(part - e).max() <= 2e-4 * np.abs(e).max()
                for part, e in zip(parts, expected, strict=True)
            )

        arrays = map(library.upload, operands)
        return library.bind(
            lambda _, *xs: xs, lambda own, *xs: row.work(own.xp, *xs), *arrays
        ), check

    peers = [peer for peer in session.peers if not isinstance(peer, PyCuda | PyOpenCL)]
    result = session.compare(
        row.name, trial, peers, session.raw_launch if row.name == ONE_FFT else None
    )
    times = [time for time in result.peers.values() if isinstance(time, float)]
    result.times_cuda = 0 if "large" in row.name else OPENCL_TARGET
    if session.device.kind == "cpu":
        result.against, result.reference, result.factor = "NumPy", times[0], row.cpu_target
    elif session.device.kind == "cuda":
        if row.name == ONE_FFT:
            result.against, result.margin = "raw launch", 3e-6
        elif row.is_against_floor:
            floor = session.bandwidth.floor(operands[0].nbytes, operands[0].nbytes)
            result.against, result.reference, result.factor = "floor", floor, row.cuda_target
        elif times:
            result.against, result.reference = "best peer", min(times)
            result.factor = row.cuda_target
    return result


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    """Other dtypes and odd sizes are rows of their own."""
    for row in ROWS + FAMILY * (len(variants) > 1):
        # On OpenCL these two are the host's LAPACK, which takes minutes.
        is_hosts = session.device.kind == "opencl" and row.name.startswith(
            ("eigh, one", "svd, one")
        )
        if not is_hosts and is_chosen(row.name):
            yield measure_row(session, row)
