"""Paige and Saunders' LSQR."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

import warpsmith as ws

from ._krylov import length, vector
from ._operator import LinearOperator, as_operator

__all__ = ["lsqr"]

# The steps that the device takes between two waits.
BATCH = 8


def _unit(x: ws.Array) -> tuple[ws.Array, ws.Array]:
    size = length(x)
    return ws.where(size > 0, x / size, x), size


def _bidiagonalise(A: LinearOperator, start: ws.Array) -> Iterator[tuple[float, float, ws.Array]]:
    """Golub and Kahan's beta, alpha and v, for each step."""
    u, beta = _unit(start)
    v, alpha = _unit(A.rmatvec(u))
    while True:
        sizes, vectors = [], []
        for _ in range(BATCH):
            sizes += [beta, alpha]
            vectors.append(v)
            u, beta = _unit(A.matvec(v) - alpha * u)
            v, alpha = _unit(A.rmatvec(u) - beta * v)
        numbers = ws.stack(sizes).tolist()
        yield from zip(numbers[::2], numbers[1::2], vectors, strict=True)


def lsqr(
    A: Any,
    b: Any,
    damp: float = 0.0,
    atol: float = 1e-6,
    btol: float = 1e-6,
    conlim: float = 1e8,
    iter_lim: int | None = None,
    show: bool = False,
    calc_var: bool = False,
    x0: Any = None,
) -> tuple[Any, ...]:
    """Minimises norm(b - A @ x) ** 2 + (damp * norm(x - x0)) ** 2.

    Gives SciPy's (x, istop, itn, r1norm, r2norm, anorm, acond, arnorm, xnorm, var). `atol` and
    `btol` are the relative errors in A and b, at which it stops. `show` prints each step.
    `calc_var` estimates var, the diagonal of the inverse of A.T @ A + damp ** 2 I.
    """
    A = as_operator(A, b)
    b = vector("b", b, A.shape[0], A)
    x = (
        ws.zeros(A.shape[1], b.dtype, device=b.device)
        if x0 is None
        else vector("x0", x0, A.shape[1], b)
    )
    steps = _bidiagonalise(A, b if x0 is None else b - A.matvec(x))
    phi_bar, rho_bar, w = next(steps)
    variances, b_norm, tiny = ws.zeros_like(x.real), float(length(b)), np.finfo(float).eps
    r_norm, ar_norm, alpha = phi_bar, rho_bar * phi_bar, rho_bar
    a_norm = condition = x_norm = x_squares = d_squares = damped_squares = z = sine2 = 0.0
    cosine2, w_square, reason, count = -1.0, 1.0, 0, 0
    limit = 2 * x.size if iter_lim is None else iter_lim
    for beta, next_alpha, v in itertools.islice(steps, limit if ar_norm else 0):
        count += 1
        a_norm, alpha = math.hypot(a_norm, alpha, beta, damp), next_alpha
        # One rotation removes the damping, and one the subdiagonal.
        if damp > 0:
            joined = math.hypot(rho_bar, damp)
            damped_squares += (damp / joined * phi_bar) ** 2
            phi_bar, rho_bar = rho_bar / joined * phi_bar, joined
        rho = math.hypot(rho_bar, beta)
        cosine, sine = rho_bar / rho, beta / rho
        theta, rho_bar, phi, phi_bar = (
            sine * alpha,
            -cosine * alpha,
            cosine * phi_bar,
            sine * phi_bar,
        )
        x += phi / rho * w
        if calc_var:
            variances += abs(w / rho) ** 2
        w = v - theta / rho * w
        # v is a unit vector at right angles to the last w.
        d_squares, w_square = d_squares + w_square / rho**2, 1 + (theta / rho) ** 2 * w_square
        # A rotation on the right gives the length of x.
        gamma_bar, rest = -cosine2 * rho, phi - sine2 * rho * z
        x_norm = math.sqrt(x_squares + (rest / gamma_bar) ** 2)
        gamma = math.hypot(gamma_bar, theta)
        cosine2, sine2, z = gamma_bar / gamma, theta / gamma, rest / gamma
        x_squares += z * z
        condition, r_norm = a_norm * math.sqrt(d_squares), math.sqrt(phi_bar**2 + damped_squares)
        ar_norm, slope = alpha * abs(sine * phi), alpha * abs(sine * phi) / (a_norm * r_norm + tiny)
        if show:
            print(
                f"{count:6} residual {r_norm:.3e}, slope {ar_norm:.3e}, condition {condition:.1e}"
            )
        reasons = [
            r_norm <= btol * b_norm + atol * a_norm * x_norm,
            slope <= atol,
            0 < conlim <= condition,
            r_norm <= tiny / 2 * (b_norm + a_norm * x_norm),
            slope <= tiny / 2,
            condition >= 2 / tiny,
            count >= limit,
        ]
        if any(reasons):
            reason = reasons.index(True) + 1
            break
    undamped = r_norm**2 - damp**2 * x_squares
    r1_norm = math.copysign(math.sqrt(abs(undamped)), undamped)
    return x, reason, count, r1_norm, r_norm, a_norm, condition, ar_norm, x_norm, variances
