from collections.abc import Sequence
from typing import Any, SupportsIndex

from .._core import Array, DeviceLike, Operand, Order, Shape, _DType

def blas_library(device: DeviceLike = None) -> str | None:
    """The file of the BLAS library that computes large matrix products on `device`, or None.

    Without one, Warpsmith's own kernels compute them. `device` defaults to the current one.

    >>> library = ws.blas_library("cpu")
    >>> library is None or isinstance(library, str)
    True
    """

def matmul(
    x1: Array,
    x2: Array,
    /,
    out: Array | None = None,
    *,
    axes: Sequence[Shape] | None = None,
    axis: SupportsIndex | None = None,
    keepdims: bool = False,
    casting: str = "same_kind",
    order: Order = "K",
    dtype: _DType = None,
    subok: bool = True,
    signature: Any = None,
    allow_tf32: bool = False,
) -> Array:
    """The matrix product of the last two axes of `x1` and `x2`, as `x1 @ x2`. Other axes broadcast.

    A vector is a row on the left, and a column on the right. `dtype` is the type to compute in, and
    `out` receives the result. `allow_tf32` lets cuBLAS round float32 operands to 10 bits of
    fraction, which is faster.

    `axes`, `casting`, `order` and `signature` are those of NumPy's generalised ufuncs.
    """

def vecdot(
    x1: Array,
    x2: Array,
    /,
    out: Array | None = None,
    *,
    axes: Sequence[Shape] | None = None,
    axis: SupportsIndex | None = -1,
    keepdims: bool = False,
    casting: str = "same_kind",
    order: Order = "K",
    dtype: _DType = None,
    subok: bool = True,
    signature: Any = None,
) -> Array:
    """The sum of `conj(x1) * x2` along `axis`. The other axes broadcast, and `out` receives the
    result.

    `axes`, `keepdims`, `casting`, `order`, `dtype` and `signature` are those of NumPy's generalised
    ufuncs.
    """

def tensordot(a: Operand, b: Operand, axes: SupportsIndex | Sequence[Shape] = 2) -> Array:
    """The sum of products of `a` and `b` over some of their axes.

    `axes` is a count, for the last axes of `a` and the first of `b`, or a list of axes for each.
    The result has the other axes of `a`, and then those of `b`.
    """

def dot(a: Operand, b: Operand, out: Array | None = None) -> Array:
    """The sum of products over the last axis of `a` and the last but one of `b`, or its only one.

    For matrices this is matmul, and with a number it is multiply. The result has the other axes of
    `a`, and then those of `b`. `out` receives it.
    """

def inner(a: Operand, b: Operand, /) -> Array:
    """The sum of products over the last axis of both `a` and `b`, with no conjugation."""

def outer(a: Operand, b: Operand, out: Array | None = None) -> Array:
    """The matrix of each element of `a` times each of `b`, both flattened. `out` receives it."""

def vdot(a: Operand, b: Operand, /) -> Array:
    """The sum of `conj(a) * b`, with both flattened."""

def fft_axis(
    array: Array, axis: int, length: int, kind: int, is_inverse: bool, norm: int, /
) -> Array: ...
def fft_clear_plans(device: DeviceLike, /) -> None: ...
def lapack_library(device: DeviceLike = None) -> str | None:
    """The file of the library that computes large factorisations on `device`, or None.

    `device` defaults to the current one.

    >>> library = ws.lapack_library("cpu")
    >>> library is None or isinstance(library, str)
    True
    """

def linalg_einsum(subscripts: str, operands: tuple[Array, ...], path: bytes | None, /) -> Array: ...
def linalg_einsum_path(
    subscripts: str, operands: tuple[Array, ...], path: bytes | None, /
) -> tuple[tuple[int, ...], str]: ...
def linalg_solve(a: Array, b: Array, /) -> tuple[Array]: ...
def linalg_solve_triangular(
    a: Array, b: Array, is_upper: bool, is_unit: bool, /
) -> tuple[Array]: ...
def linalg_inv(a: Array, /) -> tuple[Array]: ...
def linalg_det(a: Array, /) -> tuple[Array]: ...
def linalg_slogdet(a: Array, /) -> tuple[Array, Array]: ...
def linalg_lu_factor(a: Array, /) -> tuple[Array, Array]: ...
def linalg_cholesky(a: Array, /) -> tuple[Array]: ...
def linalg_qr(a: Array, is_complete: bool, wants_q: bool, /) -> tuple[Array, ...]: ...
def linalg_qr_reflectors(a: Array, /) -> tuple[Array, Array]: ...
def linalg_eigh(a: Array, wants_vectors: bool, /) -> tuple[Array, ...]: ...
def linalg_eig(a: Array, wants_vectors: bool, /) -> tuple[Array, ...]: ...
def linalg_svd(a: Array, is_complete: bool, wants_vectors: bool, /) -> tuple[Array, ...]: ...
