"""Conjugate gradients, for symmetric positive definite operators."""

from typing import Any

from ..gpuarray import GPUArray, dot, zeros_like
from .operator import IdentityOperator


class ConvergenceError(RuntimeError):
    pass


def solve_pkt_with_cg(
    pkt_spmv: Any,
    b: GPUArray,
    precon: Any = None,
    x: GPUArray | None = None,
    tol: float = 1e-7,
    max_iterations: int | None = None,
    debug: bool = False,
    pagelocked_allocator: Any = None,
) -> tuple[GPUArray, int, int]:
    """The solution, the number of iterations, and the number of residuals computed afresh.

    It ends when the residual has shrunk by `tol`, in the preconditioner's norm.
    """
    precon = precon or IdentityOperator(b.dtype, b.size)
    limit = 10 * b.size if max_iterations is None else max_iterations
    x = zeros_like(b) if x is None else x
    residual = b - pkt_spmv(x)
    direction = precon(residual)
    size = first = float(dot(residual, direction))
    for iteration in range(limit + 1):
        if debug:
            print(f"iteration {iteration}: {size:g}")
        if abs(size) <= tol * tol * abs(first):
            return x, iteration, 1
        image = pkt_spmv(direction)
        step = size / dot(direction, image)
        x, residual = x + step * direction, residual - step * image
        smoothed = precon(residual)
        before, size = size, float(dot(residual, smoothed))
        direction = smoothed + size / before * direction
    raise ConvergenceError(f"conjugate gradients did not converge in {limit} iterations")
