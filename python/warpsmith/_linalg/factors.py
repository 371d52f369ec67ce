"""Factorisations of each matrix of the last two axes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from .. import _core
from .._index.subscript import take_along_axis
from .._sort.builtin import argsort, sort
from .operands import adjoint, arrays, matrices

if TYPE_CHECKING:
    from .._core import Array


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def cholesky(a: Any, /, *, upper: bool = False) -> Array:
    """The lower triangular L for which a = L @ L.conj().mT, for each matrix of `a`.

    With `upper` it gives the conjugate transpose of L. Only that triangle of a is read. It waits
    for the device, and raises LinAlgError if any matrix is not positive definite. Unlike NumPy, it
    computes float32 in float32.
    """
    x = matrices("cholesky", a, square=True)
    (lower,) = _core.linalg_cholesky(x.mT if upper else x)
    return lower.mT.copy() if upper else lower


def qr(a: Any, mode: str = "reduced") -> Any:
    """Q with orthonormal columns and the upper triangular R for which a = Q @ R.

    The last two axes of `a` are its matrices. The `mode` "complete" makes Q square, "r" gives R
    alone, and "raw" Householder's reflectors and their factors. Unlike NumPy, it computes float32
    in float32.
    """
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f'mode must be "reduced", "complete", "r" or "raw", not {mode!r}')
    if mode == "raw":
        factors, tau = _core.linalg_qr_reflectors(*arrays(a))
        return factors.mT, tau
    results = _core.linalg_qr(arrays(a)[0], mode == "complete", mode != "r")
    return results[0] if mode == "r" else QRResult(*results)


def _lower(name: str, a: Any, triangle: str) -> Array:
    if triangle not in ("L", "U", "l", "u"):
        raise ValueError(f'UPLO must be "L" or "U", not {triangle!r}')
    x = matrices(name, a, square=True)
    return x if triangle in "Ll" else adjoint(x)


def eigh(a: Any, UPLO: str = "L") -> EighResult:
    """Each Hermitian matrix's eigenvalues, rising, and its eigenvectors as columns.

    Only the lower triangle of `a` is read, or with UPLO="U" the upper one. It waits for the device,
    and raises LinAlgError for NaN or infinity. A vector's sign or phase may differ from NumPy's.
    Unlike NumPy, it computes float32 in float32.
    """
    return EighResult(*_core.linalg_eigh(_lower("eigh", a, UPLO), True))


def eigvalsh(a: Any, UPLO: str = "L") -> Array:
    """The eigenvalues that `eigh` gives for `a` and `UPLO`, without the work for the vectors."""
    return _core.linalg_eigh(_lower("eigvalsh", a, UPLO), False)[0]


def _eig(a: Any, wants_vectors: bool) -> tuple[Array, ...]:
    (x,) = arrays(a)
    results = _core.linalg_eig(x, wants_vectors)
    if x.dtype.kind == "c" or results[0].imag.any():
        return results
    return tuple(result.real.copy() for result in results)


def eig(a: Any) -> EigResult:
    """Each square matrix's eigenvalues, in no order, and its eigenvectors as columns.

    They are real if `a` and all of its eigenvalues are. The host's LAPACK computes them, but
    cuSOLVER takes large matrices on CUDA. It waits for the device, and raises LinAlgError for NaN
    or infinity. The order, and a vector's sign or phase, may differ from NumPy's.
    """
    return EigResult(*_eig(a, True))


def eigvals(a: Any) -> Array:
    """The eigenvalues that `eig` gives for `a`, without the work for the vectors."""
    return _eig(a, False)[0]


def _hermitian_svd(a: Any) -> SVDResult:
    values, vectors = eigh(a)
    order = argsort(-abs(values), axis=-1)
    values = take_along_axis(values, order, axis=-1)
    u = take_along_axis(vectors, order[..., None, :], axis=-1)
    signs = 1 - 2 * (values < 0).astype(values.dtype)
    return SVDResult(u, abs(values), adjoint(u * signs[..., None, :]))


def svd(
    a: Any, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """U, the falling singular values S, and Vh, for which a = U @ diag(S) @ Vh.

    The last two axes of `a` are its matrices. U and Vh are square, unless `full_matrices` is false.
    Without `compute_uv` it gives S alone. `hermitian` promises Hermitian matrices, which is
    quicker.

    It waits for the device, and raises LinAlgError for NaN or infinity. A vector's sign or phase
    may differ from NumPy's. Unlike NumPy, it computes float32 in float32.
    """
    if hermitian:
        return _hermitian_svd(a) if compute_uv else -sort(-abs(eigvalsh(a)), axis=-1)
    results = _core.linalg_svd(arrays(a)[0], full_matrices, compute_uv)
    return SVDResult(*results) if compute_uv else results[0]


def svdvals(x: Any, /) -> Array:
    """The singular values that `svd` gives for `x`, without the work for the vectors."""
    return _core.linalg_svd(arrays(x)[0], False, False)[0]
