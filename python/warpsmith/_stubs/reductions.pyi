from typing import Self, SupportsIndex, final

from .._core import Array, Operand, Shape, _DType

@final
class Reduction:
    """A reduction of your own, written as expressions in C.

    `inputs` and `output` list parameters, as for Elementwise. `map` computes a value from one
    element of each input. `combine` merges two values, named `a` and `b`, and must be associative
    and commutative. Combining a value with `identity` must give that value. `preamble` holds helper
    functions and macros, and `name` appears in traces and errors.

    >>> dot = ws.Reduction("T x, T y", "T s", map="x * y", combine="a + b", identity="0")
    >>> dot(ws.arange(4), ws.arange(4)).item()
    14
    """
    def __new__(
        cls,
        inputs: str,
        output: str,
        map: str,
        combine: str,
        identity: str,
        *,
        preamble: str | None = None,
        name: str | None = None,
    ) -> Self: ...
    def __call__(
        self,
        *inputs: Operand,
        axis: Shape | None = None,
        out: Array | None = None,
        keepdims: bool = False,
    ) -> Array:
        """Reduce `inputs`, which broadcast, over `axis`: one axis, a tuple, or by default all.

        `keepdims` keeps the reduced axes with length 1, and `out` receives the result.
        """

def sum(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array:
    """The sum of `a` over `axis`: one axis, a tuple of them, or by default all.

    `dtype` is the type that elements are converted to first. Bools and small integers are summed as
    64-bit integers. `out` receives the result, and `keepdims` keeps the reduced axes with length 1.
    `initial` is a starting value, and `where` a mask of the elements to include.

    Floating sums are compensated, so they are often more accurate than NumPy's. A sum over all axes
    is an Array of no dimensions, not a scalar.
    """

def prod(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array:
    """The product of `a` over `axis`: one axis, a tuple of them, or by default all.

    `dtype`, `out`, `keepdims`, `initial` and `where` are as for sum.
    """

def min(
    a: Array,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array:
    """The least element of `a` over `axis`, or NaN if there is a NaN.

    `axis`, `out`, `keepdims`, `initial` and `where` are as for sum. Without `initial`, an empty
    axis or a mask raises ValueError.
    """

def max(
    a: Array,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array:
    """The greatest element of `a` over `axis`, or NaN if there is a NaN.

    `axis`, `out`, `keepdims`, `initial` and `where` are as for sum. Without `initial`, an empty
    axis or a mask raises ValueError.
    """

def argmin(
    a: Array, axis: SupportsIndex | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The int64 index of the first least element of `a` along `axis`, or of the first NaN.

    By default it is a row-major position among all elements. `out` and `keepdims` are as for sum.
    """

def argmax(
    a: Array, axis: SupportsIndex | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The int64 index of the first greatest element of `a` along `axis`, or of the first NaN.

    By default it is a row-major position among all elements. `out` and `keepdims` are as for sum.
    """

def any(
    a: Array,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
) -> Array:
    """Whether any element of `a` over `axis` is true.

    `out`, `keepdims` and `where` are as for sum.
    """

def all(
    a: Array,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
) -> Array:
    """Whether every element of `a` over `axis` is true. `out`, `keepdims` and `where` are as for
    sum.
    """

def mean(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
) -> Array:
    """The mean of `a` over `axis`. It is float64 for bools and integers.

    `axis`, `dtype`, `out`, `keepdims` and `where` are as for sum. The mean of nothing is NaN,
    without NumPy's warning.
    """

def var(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
    mean: Operand | None = None,
    correction: float | None = None,
) -> Array:
    """The variance of `a` over `axis`: the squared deviations summed, over their count less
    `ddof`.

    `correction` is another name for `ddof`. `mean` is a mean that you already have, computed with
    keepdims. `axis`, `dtype`, `out`, `keepdims` and `where` are as for sum. The variance of nothing
    is NaN, without NumPy's warning.
    """

def std(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
    mean: Operand | None = None,
    correction: float | None = None,
) -> Array:
    """The standard deviation of `a` over `axis`: the square root of var, with its arguments."""

def count_nonzero(
    a: Array, axis: Shape | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """How many elements of `a` over `axis` are not zero, as int64. `keepdims` is as for sum.

    Unlike NumPy's, it takes `out`, and a count over all axes is an Array of no dimensions.
    """

def nansum(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array:
    """The sum of `a` over `axis`, with each NaN taken as 0. The arguments are those of sum."""

def nanprod(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array:
    """The product of `a` over `axis`, with each NaN taken as 1. The arguments are those of prod."""

def nanmin(
    a: Array,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array:
    """The least element of `a` over `axis` that is not NaN. The arguments are those of min.

    A slice of nothing but NaNs gives NaN, without NumPy's warning.
    """

def nanmax(
    a: Array,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array:
    """The greatest element of `a` over `axis` that is not NaN. The arguments are those of max.

    A slice of nothing but NaNs gives NaN, without NumPy's warning.
    """

def nanargmin(
    a: Array, axis: SupportsIndex | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The index of the first least element of `a` that is not NaN. The arguments are those of
    argmin.

    It waits for the device, to raise ValueError for a slice of nothing but NaNs.
    """

def nanargmax(
    a: Array, axis: SupportsIndex | None = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The index of the first greatest element of `a` that is not NaN. The arguments are those of
    argmax.

    It waits for the device, to raise ValueError for a slice of nothing but NaNs.
    """

def nanmean(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
) -> Array:
    """The mean of the elements of `a` that are not NaN. The arguments are those of mean.

    A slice of nothing but NaNs gives NaN, without NumPy's warning.
    """

def nanvar(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
    mean: Operand | None = None,
    correction: float | None = None,
) -> Array:
    """The variance of the elements of `a` that are not NaN. The arguments are those of var.

    A slice of nothing but NaNs gives NaN, without NumPy's warning.
    """

def nanstd(
    a: Array,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
    mean: Operand | None = None,
    correction: float | None = None,
) -> Array:
    """The standard deviation of the elements of `a` that are not NaN. The arguments are those of
    std.

    A slice of nothing but NaNs gives NaN, without NumPy's warning.
    """
