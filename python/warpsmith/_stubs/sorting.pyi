from collections.abc import Iterable, Sequence
from typing import Literal, SupportsIndex, overload

from .._core import Array, Number, Operand

def sort(
    x: Array,
    /,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array: ...
def argsort(
    x: Array,
    /,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array: ...
def sort_by_key(
    keys: Array, /, *payloads: Array, descending: bool = False
) -> tuple[Array, ...]: ...
def select_ranks(x: Array, ranks: Sequence[int], /) -> Array: ...
def partition(x: Array, rank: int, gives_positions: bool, /) -> Array: ...
def lexsort(
    keys: Iterable[Array], axis: SupportsIndex = -1, *, descending: bool = False
) -> Array: ...
def searchsorted(
    x1: Array,
    x2: Operand | Sequence[Number],
    /,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array: ...
def isin(
    x1: Operand | Sequence[Number],
    x2: Operand | Sequence[Number],
    /,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: Literal["sort", "table"] | None = None,
) -> Array: ...
@overload
def unique(
    x: Array,
    /,
    return_index: Literal[False] = False,
    return_inverse: Literal[False] = False,
    return_counts: Literal[False] = False,
    axis: SupportsIndex | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Array: ...
@overload
def unique(
    x: Array,
    /,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: SupportsIndex | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> tuple[Array, ...]: ...
def bincount(x: Array, /, weights: Array | None = None, minlength: SupportsIndex = 0) -> Array: ...
def histogram(
    x: Array,
    /,
    bins: SupportsIndex | Array | Sequence[float] = 10,
    range: Sequence[float] | None = None,
    density: bool | None = None,
    weights: Array | None = None,
) -> tuple[Array, Array]: ...
