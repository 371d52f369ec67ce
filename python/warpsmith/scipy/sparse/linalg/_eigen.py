"""A few eigenpairs of a Hermitian matrix, by Lanczos' method with thick restarts."""

from typing import Any

import numpy as np

import warpsmith as ws

from ..._arguments import inexact, on_device
from .._base import is_sparse
from ._krylov import Product, arnoldi, check_square, orthogonalise, vector
from ._operator import as_operator
from ._solvers import cg, gmres

__all__ = ["ArpackNoConvergence", "eigsh"]


class ArpackNoConvergence(RuntimeError):
    """`eigsh` ran out of restarts. `eigenvalues` and `eigenvectors` hold what it found."""

    def __init__(self, msg: str, eigenvalues: ws.Array, eigenvectors: ws.Array) -> None:
        super().__init__(msg)
        self.eigenvalues, self.eigenvectors = eigenvalues, eigenvectors


def _best_first(values: Any, which: str) -> Any:
    """`values` are ascending."""
    places = np.arange(len(values))
    from_ends = np.minimum(2 * places + 1, 2 * places[::-1])
    return np.argsort(
        {"LM": -abs(values), "SM": abs(values), "LA": -values, "SA": values, "BE": from_ends}[which]
    )


def _inverse(solver: Any, A: Any, name: str, **options: Any) -> Product:
    def solve(b: ws.Array) -> ws.Array:
        x, info = solver(A, b, rtol=np.finfo(b.dtype).eps ** 0.75, **options)
        if info:
            raise RuntimeError(
                f"an inner solve with {solver.__name__} did not converge; pass {name}"
            )
        return x  # type: ignore[no-any-return]

    return solve


def _lanczos(
    apply: Product,
    weigh: Product | None,
    start: ws.Array,
    k: int,
    which: str,
    width: int,
    restarts: int,
    tolerance: float,
    seed: int,
) -> tuple[Any, ws.Array]:
    """The wanted values that converged, on the host, and their vectors as rows."""
    basis = ws.empty((width + 1, start.size), start.dtype, device=start.device)
    rng, projected = ws.random.default_rng(seed, device=start.device), np.zeros((width, width))

    def begin(row: int, w: ws.Array | None = None) -> None:
        w = rng.standard_normal(start.size).astype(start.dtype) if w is None else w
        w, _, size = orthogonalise(w, basis[:row], weigh)
        basis[row] = w / size

    begin(0, start if start.any() else None)
    known = 0
    while True:
        hessenberg = arnoldi(apply, basis, known, width, weigh).real
        if not np.isfinite(hessenberg).all():
            raise ValueError("the matrix gives products that are not finite")
        for j in range(known, width):
            projected[j, j], link = hessenberg[j, j], hessenberg[j + 1, j]
            known = j + 1
            if known < width:
                projected[known, j] = link
            if link == 0:
                break
        if known < width:
            begin(known)
            continue
        values, vectors = np.linalg.eigh(projected)
        order, restarts = _best_first(values, which), restarts - 1
        errors = abs(link * vectors[-1, order[:k]])
        floor = np.finfo(start.dtype).eps ** (2 / 3) * abs(values).max()
        found = order[:k][errors <= tolerance * np.maximum(abs(values[order[:k]]), floor)]
        is_over = len(found) == k or restarts <= 0
        kept = found if is_over else order[: k + (width - k) // 2]
        rows = on_device(vectors[:, kept].T, start, dtype=start.dtype) @ basis[:width]
        if is_over:
            return values[kept], rows
        known = len(kept)
        basis[:known], basis[known] = rows, basis[width]
        projected[...] = 0
        projected[range(known), range(known)], projected[known, :known] = (
            values[kept],
            link * vectors[-1, kept],
        )


def _seed(rng: Any) -> int:
    generator = rng if hasattr(rng, "integers") else np.random.default_rng(rng)
    return int(generator.integers(2**63))


def _all_pairs(A: ws.Array, M: Any) -> tuple[ws.Array, ws.Array]:
    if M is None:
        values, vectors = ws.linalg.eigh(A)
        return values, vectors
    inverse = ws.linalg.inv(ws.linalg.cholesky(on_device(M, A)))
    values, vectors = ws.linalg.eigh(inverse @ A @ inverse.conj().T)
    return values, inverse.conj().T @ vectors


def eigsh(
    A: Any,
    k: int = 6,
    M: Any = None,
    sigma: float | None = None,
    which: str = "LM",
    v0: Any = None,
    ncv: int | None = None,
    maxiter: int | None = None,
    tol: float = 0,
    return_eigenvectors: bool = True,
    Minv: Any = None,
    OPinv: Any = None,
    mode: str = "normal",
    rng: Any = None,
) -> Any:
    """k eigenvalues of A x = w M x, ascending, and their vectors as columns. Only restarts wait.

    `which` picks the largest or smallest in magnitude ("LM", "SM") or in value ("LA", "SA"), or
    both ends ("BE"). With `sigma`, OPinv inverts A - sigma M, and `which` refers to 1 / (w - sigma)
    in the mode "normal", w / (w - sigma) in "buckling", and (w + sigma) / (w - sigma) in "cayley".
    Without OPinv or Minv, each product is an iterative solve. Without `v0`, the start is drawn
    from `rng`, or from a fixed seed. A dense A gives all its eigenpairs if k is its side or more.
    Without vectors or `sigma`, the values come with the most wanted last, as SciPy's do.
    """
    is_dense = not any(is_sparse(x) or hasattr(x, "matvec") for x in (A, M))
    if is_dense and k >= len(A):
        pairs = _all_pairs(on_device(A, M), M)
        return pairs if return_eigenvectors else pairs[0]
    A = as_operator(A, v0)
    size = A.shape[0]
    check_square("A", A, size)
    width = min(max(2 * k + 1, 20) if ncv is None else ncv, size)
    if not 0 < k < width:
        raise ValueError(
            f"k must be positive, and less than ncv and the side; got {k}, {ncv} and {size}"
        )
    if which not in ("LM", "SM", "LA", "SA", "BE"):
        raise ValueError(f"which must be 'LM', 'SM', 'LA', 'SA' or 'BE', not {which!r}")
    if mode not in ("normal", "buckling", "cayley"):
        raise ValueError(f"mode must be 'normal', 'buckling' or 'cayley', not {mode!r}")
    if sigma == 0 and mode != "normal":
        raise ValueError(f"the mode {mode!r} needs a sigma that is not zero")
    if (OPinv is not None and sigma is None) or (
        Minv is not None and (M is None or sigma is not None)
    ):
        raise ValueError("OPinv needs sigma, and Minv needs M and no sigma")
    if v0 is None:
        v0 = ws.zeros(size, A.dtype, device=A.device)
    start = vector("v0", v0, size, A)
    weights = None if M is None else as_operator(M, start)
    weigh = weights.matvec if weights else None
    if sigma is not None:
        shift = float(sigma) * (weights or A**0)
        outer = (
            _inverse(gmres, A - shift, "OPinv", restart=100, maxiter=100)
            if OPinv is None
            else as_operator(OPinv, start).matvec
        )
        weigh = A.matvec if mode == "buckling" else weigh
        inner = (A + shift).matvec if mode == "cayley" else weigh
    elif weights:
        outer, inner = (
            _inverse(cg, weights, "Minv") if Minv is None else as_operator(Minv, start).matvec,
            A.matvec,
        )
    else:
        outer, inner = A.matvec, None
    real = np.finfo(inexact(start))
    values, rows = _lanczos(
        lambda x: outer(inner(x) if inner else x),
        weigh,
        start,
        k,
        which,
        width,
        maxiter or 10 * size,
        tol or float(real.eps),
        1 if rng is None else _seed(rng),
    )
    if sigma is not None and mode == "normal":
        values = sigma + 1 / values
    elif sigma is not None:
        values = sigma * (values + (mode == "cayley")) / (values - 1)
    order = np.argsort(values)
    if not return_eigenvectors and sigma is None and which != "BE":
        order = _best_first(values, which)[::-1].copy()
    pairs = on_device(values[order], start, dtype=real.dtype), rows[on_device(order, start)].T
    if len(values) < k:
        raise ArpackNoConvergence(
            f"only {len(values)} of {k} eigenvalues converged; raise maxiter, ncv or tol", *pairs
        )
    return pairs if return_eigenvectors else pairs[0]
