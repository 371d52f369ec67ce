"""Solving A x = b.

The host looks at the residual only now and then. The steps in between stop changing x, on the
device, as soon as it is good enough.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import warpsmith as ws

from ..._arguments import on_device
from ._krylov import Product, arnoldi, check_square, dot, length, squared_length, vector
from ._operator import as_operator

__all__ = ["bicgstab", "cg", "gmres"]

Callback = Callable[[Any], object] | None
# Before each step, a method gives the squared length of the residual, or NaN if it is stuck.
Steps = Iterator[ws.Array]
BREAKDOWN = -10


def _steps_until_look(count: int, first: float, error: float, goal: float) -> int:
    """Half of the steps that would be left at the rate so far, within limits. A wait costs as much
    as several small steps, and the steps after x is good enough are wasted."""
    most = min(3 * count + 4, 64)
    if not 0 < goal < error < first < math.inf:
        return most
    left = count * (math.log(error) - math.log(goal)) / math.log(first / error + 1e-15)
    return max(int(min(left / 2, most)), 2)


class _System:
    def __init__(
        self, A: Any, b: Any, x0: Any, M: Any, rtol: float, atol: float, maxiter: int | None
    ) -> None:
        if not (rtol >= 0 and atol >= 0) or (maxiter is not None and maxiter < 1):
            raise ValueError(
                f"rtol and atol must not be negative, and maxiter must be positive; "
                f"got {rtol}, {atol} and {maxiter}"
            )
        A = as_operator(A, b)
        size = A.shape[0]
        check_square("A", A, size)
        self.b, self.multiply = vector("b", b, size, A), A._product
        self.is_plain = M is None
        self.precondition: Product = lambda r: r
        if M is not None:
            M = as_operator(M, self.b)
            check_square("M", M, size)
            self.precondition = lambda r: on_device(M.matvec(r), dtype=r.dtype)
        self.scale = float(length(self.b))
        self.tolerance, self.maxiter = max(atol, rtol * self.scale), maxiter or 10 * size
        # The host and the device must agree on which residuals are within it.
        with np.errstate(over="ignore"):
            self.goal = float(np.square(float(self.tolerance)).astype(np.finfo(self.b.dtype).dtype))
        self.first = math.nan  # the squared length of the first residual, once it is known
        if x0 is None or self.scale == 0:
            self.x, self.r = ws.zeros_like(self.b), self.b.copy()
            self.first = self.scale * self.scale
        else:
            x0 = self.precondition(self.b) if isinstance(x0, str) and x0 == "Mb" else x0
            self.x = vector("x0", x0, size, self.b)
            self.r = self.b - self.multiply(self.x)

    def run(self, steps: Steps, callback: Callback) -> tuple[ws.Array, int]:
        count, first = 0, self.first
        look = min(4, self.maxiter) if self.goal < first < math.inf else 0
        while True:
            residual = next(steps)
            if callback and count:
                callback(self.x)
            if callback or count >= look:
                error = float(residual)
                first = first if count else error
                if error <= self.goal:
                    return self.x, 0
                if math.isnan(error) or count == self.maxiter:
                    return self.x, BREAKDOWN if math.isnan(error) else count
                look = min(count + _steps_until_look(count, first, error, self.goal), self.maxiter)
            count += 1


def _cg_steps(system: _System) -> Steps:
    x, r, goal = system.x, system.r, system.goal
    p, last = ws.zeros_like(r), ws.ones((), r.dtype, device=r.device)
    while True:
        z = system.precondition(r)
        error = squared_length(r)
        rho = error if system.is_plain else dot(r, z)
        yield error
        # Written so, no number needs a kernel of its own.
        p = ws.where(error <= goal, z, rho * (p / last) + z)
        q = system.multiply(p)
        alpha, last = ws.where(error <= goal, 0, rho / dot(p, q)), rho
        x += alpha * p
        r -= alpha * q


def cg(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback = None,
) -> tuple[ws.Array, int]:
    """Conjugate gradients, for a Hermitian positive definite A. M approximates its inverse.

    Gives x, and 0 if norm(b - A @ x) is within max(rtol * norm(b), atol). Otherwise the number is
    the steps taken, or negative if the method broke down. A callback makes each step wait.
    """
    system = _System(A, b, x0, M, rtol, atol, maxiter)
    return system.run(_cg_steps(system), callback)


def _bicgstab_steps(system: _System) -> Steps:
    x, r, goal = system.x, system.r, system.goal
    shadow, p, v = r.copy(), ws.zeros_like(r), ws.zeros_like(r)
    last = alpha = omega = ws.ones((), r.dtype, device=r.device)
    while True:
        rho, error = dot(shadow, r), squared_length(r)
        beta = rho / last * (alpha / omega)
        is_done, is_stuck = error <= goal, (rho == 0) | ~ws.isfinite(beta)
        yield ws.where(is_stuck & ~is_done, math.nan, error)
        is_over = is_done | is_stuck
        p = r + ws.where(is_over, 0, beta) * (p - omega * v)
        along = system.precondition(p)
        v = system.multiply(along)
        slope = dot(shadow, v)
        alpha, last = ws.where(is_over | (slope == 0), 0, rho / slope), rho
        s = r - alpha * v
        across = system.precondition(s)
        t = system.multiply(across)
        size = squared_length(t)
        omega = ws.where(
            (alpha == 0) | (size == 0) | (squared_length(s) <= goal), 0, dot(t, s) / size
        )
        x += alpha * along + omega * across
        r = s - omega * t


def bicgstab(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback = None,
) -> tuple[ws.Array, int]:
    """Stabilised biconjugate gradients, for any square A. Arguments and results are as for `cg`."""
    system = _System(A, b, x0, M, rtol, atol, maxiter)
    return system.run(_bicgstab_steps(system), callback)


def _least_residuals(hessenberg: Any, size: float, goal: float) -> tuple[Any, list[float]]:
    """The best combination of the basis, as far as needed, and the residual after each vector."""
    q, r = np.linalg.qr(hessenberg, "complete")
    residuals = size * np.sqrt(np.cumsum(abs(q[0, ::-1]) ** 2))[-2::-1]
    is_last = (residuals <= goal) | (np.diagonal(hessenberg, -1) == 0)
    count = int(is_last.argmax()) + 1 if is_last.any() else len(residuals)
    return np.linalg.lstsq(r[:count, :count], size * q[0, :count].conj())[0], residuals[
        :count
    ].tolist()


def gmres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback = None,
    callback_type: str | None = None,
) -> tuple[ws.Array, int]:
    """Restarted GMRES, for any square A. `maxiter` counts restarts, and only those wait.

    The callback gets x at each restart if its type is "x", and otherwise each step's relative
    preconditioned residual. With "legacy", the default `callback_type`, `maxiter` counts steps.
    `atol`, `M` and the results are as for `cg`.
    """
    if callback_type not in (None, "x", "pr_norm", "legacy"):
        raise ValueError(f"callback_type must be 'x', 'pr_norm' or 'legacy', not {callback_type!r}")
    system = _System(A, b, x0, M, rtol, atol, maxiter)
    x, r, spent = system.x, system.r, 0
    counts_steps = callback is not None and callback_type in (None, "legacy")
    width = min(restart or 20, x.size)
    basis = ws.empty((width + 1, x.size), x.dtype, device=x.device)
    while not (error := float(length(r))) <= system.tolerance:
        if spent >= system.maxiter:
            return x, spent
        z = system.precondition(r)
        size = error if system.is_plain else float(length(z))
        basis[0] = z / size
        steps = min(width, system.maxiter - spent) if counts_steps else width
        hessenberg = arnoldi(lambda v: system.precondition(system.multiply(v)), basis, 0, steps)
        if not (math.isfinite(size) and np.isfinite(hessenberg).all() and hessenberg.any()):
            return x, BREAKDOWN
        # A preconditioned residual only estimates the true one, so it aims lower.
        goal = size / error * system.tolerance * (1 if system.is_plain else 0.25)
        shares, residuals = _least_residuals(hessenberg, size, goal)
        x += on_device(shares, x, dtype=x.dtype) @ basis[: len(shares)]
        r = system.b - system.multiply(x)
        spent += len(shares) if counts_steps else 1
        if callback:
            for report in [x] if callback_type == "x" else [e / system.scale for e in residuals]:
                callback(report)
    return x, 0
