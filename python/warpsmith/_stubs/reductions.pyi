from typing import Self, SupportsIndex, final

from .._core import Array, Operand, Shape, _DType

@final
class Reduction:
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
    ) -> Array: ...

def sum(
    x: Array,
    /,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array: ...
def prod(
    x: Array,
    /,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array: ...
def min(
    x: Array,
    /,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array: ...
def max(
    x: Array,
    /,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Array | bool = True,
) -> Array: ...
def argmin(
    x: Array, /, axis: SupportsIndex | None = None, out: Array | None = None, keepdims: bool = False
) -> Array: ...
def argmax(
    x: Array, /, axis: SupportsIndex | None = None, out: Array | None = None, keepdims: bool = False
) -> Array: ...
def any(
    x: Array,
    /,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
) -> Array: ...
def all(
    x: Array,
    /,
    axis: Shape | None = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
) -> Array: ...
def mean(
    x: Array,
    /,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
) -> Array: ...
def var(
    x: Array,
    /,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
    mean: Operand | None = None,
    correction: float | None = None,
) -> Array: ...
def std(
    x: Array,
    /,
    axis: Shape | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Array | bool = True,
    mean: Operand | None = None,
    correction: float | None = None,
) -> Array: ...
def count_nonzero(
    x: Array, /, axis: Shape | None = None, out: Array | None = None, keepdims: bool = False
) -> Array: ...

nansum = sum
nanprod = prod
nanmin = min
nanmax = max
nanargmin = argmin
nanargmax = argmax
nanmean = mean
nanvar = var
nanstd = std
