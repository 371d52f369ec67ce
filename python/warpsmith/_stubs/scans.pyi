from typing import Self, SupportsIndex, final

from .._core import Array, Operand, _DType

@final
class Scan:
    """A running total of your own, written as expressions in C.

    `inputs` and `output` list parameters, as for Elementwise. `map` computes a value from one
    element of each input. `combine` merges the earlier value `a` with the later value `b`. It must
    be associative, and leave a value unchanged with `identity` on either side. `preamble` holds
    helper functions and macros, and `name` appears in traces and errors.

    >>> latest = ws.Scan("T x", "T y", map="x", combine="b != 0 ? b : a", identity="0")
    >>> latest(ws.asarray([3, 0, 0, 5, 0])).tolist()
    [3, 3, 3, 5, 5]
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
        axis: SupportsIndex | None = None,
        exclusive: bool = False,
        segments: Array | None = None,
        out: Array | None = None,
    ) -> Array:
        """Scan `inputs`, which broadcast, along `axis`, or by default over all elements in one
        line.

        With `exclusive`, each result leaves its own element out. `segments` holds bools that are
        true where the scan starts again. `out` receives the result.
        """

def cumulative_sum(
    x: Array,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    """The running sum of `x` along `axis`, which may be left out only for one dimension.

    `include_initial` puts a 0 first, so the axis grows by one. `dtype` and `out` are as for cumsum.
    """

def cumsum(
    a: Array, axis: SupportsIndex | None = None, dtype: _DType = None, out: Array | None = None
) -> Array:
    """The running sum of `a` along `axis`, or by default over all elements in row-major order.

    `dtype` is the type that elements are converted to first. Bools and small integers are summed as
    64-bit integers. `out` receives the result.

    Floats are added in blocks, so they round otherwise than NumPy's, and a long sum is more
    accurate.
    """

def cumulative_prod(
    x: Array,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    """The running product of `x` along `axis`, which may be left out only for one dimension.

    `include_initial` puts a 1 first, so the axis grows by one. `dtype` and `out` are as for cumsum.
    """

def cumprod(
    a: Array, axis: SupportsIndex | None = None, dtype: _DType = None, out: Array | None = None
) -> Array:
    """The running product of `a` along `axis`, or by default over all elements in row-major order.

    `dtype` and `out` are as for cumsum. Floats are multiplied in blocks, so they round otherwise
    than NumPy's.
    """
