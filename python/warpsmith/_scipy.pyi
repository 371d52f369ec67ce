from collections.abc import Sequence

from ._core import Array, _DType

def csr_matmul(
    data: Array, indices: Array, indptr: Array, longest_row: int, dense: Array, /
) -> Array: ...
def csr_sum_rows(data: Array, indptr: Array, /) -> Array: ...
def filter(
    image: Array,
    kind: int,
    weights: Array,
    before: Sequence[int],
    shape: Sequence[int],
    dtype: _DType,
    boundary: int,
    constant: float,
    /,
    *,
    divisor: float = 0,
    adds_weights: bool = False,
    is_full: bool = False,
    rank: int = 0,
) -> Array: ...
def resample(
    image: Array,
    where: Array,
    shape: Sequence[int] | None,
    whole_axes: int,
    order: int,
    dtype: _DType,
    boundary: int,
    constant: float,
    /,
) -> Array: ...
def label(image: Array, links: bytes, /) -> tuple[Array, Array]: ...
def cascade(signal: Array, sections: Array, state: Array, /) -> tuple[Array, Array]: ...
