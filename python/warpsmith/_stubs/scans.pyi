from typing import Self, SupportsIndex, final

from .._core import Array, Operand, _DType

@final
class Scan:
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
    ) -> Array: ...

def cumulative_sum(
    x: Array,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array: ...
def cumsum(
    x: Array, /, axis: SupportsIndex | None = None, dtype: _DType = None, out: Array | None = None
) -> Array: ...
def cumulative_prod(
    x: Array,
    /,
    *,
    axis: SupportsIndex | None = None,
    dtype: _DType = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array: ...
def cumprod(
    x: Array, /, axis: SupportsIndex | None = None, dtype: _DType = None, out: Array | None = None
) -> Array: ...
