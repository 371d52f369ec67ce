from collections.abc import Sequence
from typing import Any

from ._core import Array, _DType

def csr_matmul(
    data: Array, indices: Array, indptr: Array, longest_row: int, dense: Array, /
) -> Array: ...
def csr_multiply(
    data: Array,
    indices: Array,
    indptr: Array,
    right_data: Array,
    right_indices: Array,
    right_indptr: Array,
    columns: int,
    /,
) -> tuple[Array, Array, Array] | None: ...
def csr_sum_rows(data: Array, indptr: Array, /) -> Array: ...
def filter(image: Array, first: tuple[Any, ...], second: tuple[Any, ...] = ..., /) -> Array: ...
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
