"""Linear systems, inverses, determinants and ranks."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from .. import _core
from .._base.checks import axis_indices
from .._basics.creation import empty, eye
from .._elementwise.functions import where
from .._shape.manipulation import broadcast_to
from .factors import svd, svdvals
from .norms import norm
from .operands import adjoint, arrays, inexact, matrices

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._core import Array

_UNSET: Any = object()


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def solve(a: Any, b: Any) -> Array:
    """The x for which a @ x = b, by LU with partial pivoting.

    `b` is one vector, or matrices whose batch broadcasts with a's. It waits for the device, and
    raises LinAlgError if any matrix is singular. Unlike NumPy, it computes float32 in float32.
    """
    left, right = arrays(a, b)
    if right.ndim != 1:
        return _core.linalg_solve(left, right)[0]
    return _core.linalg_solve(left, right[:, None])[0][..., 0]


def inv(a: Any) -> Array:
    """The inverse of each matrix of the last two axes of `a`.

    It waits for the device, and raises LinAlgError if any is singular. Unlike NumPy, it computes
    float32 in float32.
    """
    return _core.linalg_inv(*arrays(a))[0]


def det(a: Any) -> Array:
    """The determinant of each matrix of the last two axes of `a`.

    It does not wait for the device. Unlike NumPy, it computes float32 in float32.
    """
    return _core.linalg_det(*arrays(a))[0]


def slogdet(a: Any) -> SlogdetResult:
    """The sign of each determinant, and the logarithm of its size, which does not overflow.

    The last two axes of `a` are its matrices. A singular one gives 0 and -inf. Unlike NumPy, it
    computes float32 in float32.
    """
    return SlogdetResult(*_core.linalg_slogdet(*arrays(a)))


def _significant(values: Array, ratio: Any) -> Array:
    """Which singular values are above `ratio` times their matrix's largest."""
    factor: float | Array = (
        ratio if isinstance(ratio, int | float) else arrays(values, ratio)[1][..., None]
    )
    return values > factor * values[..., :1]


def _reciprocals(values: Array, kept: Array) -> Array:
    return where(kept, 1 / values, 0)


def _default_ratio(x: Array, values: Array) -> float:
    return max(x.shape[-2:]) * float(np.finfo(values.dtype).eps)


def pinv(a: Any, rcond: Any = None, hermitian: bool = False, *, rtol: Any = _UNSET) -> Array:
    """The pseudo-inverse of each matrix of `a`, by its SVD.

    Singular values up to `rcond`, or `rtol`, times the largest count as zero. That ratio may be an
    array over the batch. With rtol=None it is the longer side times the dtype's eps. By default it
    is 1e-15, and float32 is then computed in float64; a device without float64 uses the ratio of
    rtol=None. `hermitian` promises Hermitian matrices, which is quicker.
    """
    if rcond is not None and rtol is not _UNSET:
        raise ValueError("pinv takes rcond or rtol, not both")
    x = inexact(matrices("pinv", a))
    is_default = rcond is None and rtol is _UNSET
    # Single precision would leave more than that ratio of a singular value that is zero.
    widens = is_default and x.dtype.char in "fF" and x.device.supports("float64")
    wide = x.astype(np.promote_types(x.dtype, np.float64)) if widens else x
    u, s, vh = svd(wide, False, hermitian=hermitian)
    if is_default and s.dtype == np.float64:
        rcond = 1e-15
    elif rcond is None:
        rcond = _default_ratio(x, s) if is_default or rtol is None else rtol
    inverse = adjoint(vh) @ (_reciprocals(s, _significant(s, rcond))[..., None] * adjoint(u))
    return inverse.astype(x.dtype, copy=False)


def lstsq(a: Any, b: Any, rcond: float | None = None) -> tuple[Array, Array, Array, Array]:
    """The shortest x that minimises norm(a @ x - b), the squared residuals, a's rank, and its
    singular values.

    `a` is one matrix, and `b` a vector or a matrix. Singular values up to `rcond` times the largest
    count as zero; by default that is the longer side times the dtype's eps. The residuals are empty
    unless a is tall and of full rank. Unlike NumPy, it computes float32 in float32.
    """
    left, right = map(inexact, arrays(a, b))
    if left.ndim != 2 or right.ndim not in (1, 2) or len(left) != len(right):
        raise LinAlgError(
            "lstsq needs a matrix, and a vector or matrix with as many rows, not shapes "
            f"{left.shape} and {right.shape}"
        )
    left = left.astype(_core.result_type(left, right), copy=False)
    columns = right[:, None] if right.ndim == 1 else right
    u, s, vh = svd(left, False)
    if rcond is None:
        rcond = _default_ratio(left, s)
    kept = _significant(s, float(rcond if rcond >= 0 else np.finfo(s.dtype).eps / 2))
    x = adjoint(vh) @ (_reciprocals(s, kept)[:, None] * (adjoint(u) @ columns))
    rank = kept.sum(dtype=np.int32)
    residuals = empty(0, s.dtype, device=s.device)
    if len(left) > left.shape[1] and rank == left.shape[1]:
        residuals = (abs(left @ x - columns) ** 2).sum(0)
    return x[:, 0] if right.ndim == 1 else x, residuals, rank, s


def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False, *, rtol: Any = None) -> Array:
    """How many of each matrix's singular values are above `tol`, or `rtol` times the largest.

    By default, rtol is the longer side times the dtype's eps. Either may be an array over the
    batch. `hermitian` promises Hermitian matrices, which is quicker.
    """
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank takes tol or rtol, not both")
    (x,) = arrays(A)
    if x.ndim < 2:
        return (x != 0).any().astype(np.intp)
    s = svd(x, compute_uv=False, hermitian=hermitian)
    if tol is None:
        return _significant(s, _default_ratio(x, s) if rtol is None else rtol).sum(-1)
    limit = tol if isinstance(tol, int | float) else arrays(s, tol)[1][..., None]
    return _core.sum(s > limit, -1)


def cond(x: Any, p: float | str | None = None) -> Array:
    """The condition number of each matrix of `x`, which is infinite for a singular one.

    `p` is the order of the norm, as `norm` takes it, and by default 2. Orders but 2 and -2 need
    square matrices. Unlike NumPy, it computes float32 in float32.
    """
    a = inexact(matrices("cond", x, square=p not in (None, 2, -2)))
    if 0 in a.shape[-2:]:
        raise LinAlgError(f"an empty matrix has no condition number; the shape is {a.shape}")
    has_nan = (a != a).any((-2, -1))
    if p in (None, 2, -2):
        s = svdvals(a)
        ratio = s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
    else:
        singular = slogdet(a).sign == 0
        identity = eye(a.shape[-1], dtype=a.dtype, device=a.device)
        inverse = inv(where(singular[..., None, None], identity, a))
        ratio = where(singular, math.inf, norm(a, p, (-2, -1)) * norm(inverse, p, (-2, -1)))
    return where((ratio != ratio) & ~has_nan, math.inf, ratio)


def matrix_power(a: Any, n: int) -> Array:
    """Each matrix of `a` to the integer power `n`, by repeated squaring.

    A negative power inverts it first, and so may raise LinAlgError.
    """
    x, n = matrices("matrix_power", a, square=True), operator.index(n)
    if n == 0:
        return broadcast_to(eye(x.shape[-1], dtype=x.dtype, device=x.device), x.shape).copy()
    if n < 0:
        x, n = inv(x), -n
    result = x
    for digit in f"{n:b}"[1:]:
        result = result @ result
        if digit == "1":
            result = result @ x
    return result


def tensorsolve(a: Any, b: Any, axes: Sequence[int] | None = None) -> Array:
    """The x for which tensordot(a, x, x.ndim) = b, as `solve` finds it.

    The `axes` of a are first moved to its end. Its shape is then b's followed by x's, which have
    one size.
    """
    left, right = arrays(a, b)
    if axes is not None:
        moved = axis_indices(tuple(axes), left.ndim)
        left = left.transpose(*[axis for axis in range(left.ndim) if axis not in moved], *moved)
    shape = left.shape[right.ndim :]
    side = math.prod(shape)
    if left.size != side * side or right.size != side:
        raise LinAlgError(f"shapes {left.shape} and {right.shape} do not make a square system")
    return solve(left.reshape(side, side), right.reshape(side)).reshape(shape)


def tensorinv(a: Any, ind: int = 2) -> Array:
    """The inverse of `a` for tensordot over `ind` axes, as `inv` finds it.

    The first `ind` axes have as many elements as the others, and come last in the result.
    """
    (x,) = arrays(a)
    if ind <= 0:
        raise ValueError(f"ind must be positive, not {ind}")
    rows, columns = x.shape[:ind], x.shape[ind:]
    return inv(x.reshape(math.prod(rows), math.prod(columns))).reshape(columns + rows)
