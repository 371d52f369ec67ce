from collections.abc import Iterable, Sequence
from typing import Literal, SupportsIndex, overload

from .._core import Array, Number, Operand

def sort(
    a: Array,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: str | Sequence[str] | None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """A copy of `a`, sorted along `axis`. With `axis=None`, `a` is flattened first.

    NaN is the greatest value, so `descending` puts it first. Every sort is stable, so `kind` and
    `stable` have no effect.

    Records are compared by their fields, first those named in `order`.
    """

def argsort(
    a: Array,
    axis: SupportsIndex | None = -1,
    kind: str | None = None,
    order: str | Sequence[str] | None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """The int64 positions that would sort `a` along `axis`. The arguments are those of sort.

    Equal elements keep their order, also with `descending`.
    """

def sort_by_key(
    keys: Array, /, *payloads: Array, descending: bool = False
) -> tuple[Array, ...]: ...
def select_ranks(x: Array, ranks: Sequence[int], /) -> Array: ...
def partition(x: Array, ranks: Sequence[int], gives_positions: bool, /) -> Array: ...
def lexsort(
    keys: Iterable[Array], axis: SupportsIndex = -1, *, descending: bool = False
) -> Array: ...
def searchsorted(
    a: Array,
    v: Operand | Sequence[Number],
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where each element of `v` would go in the ascending array `a`, as int64 positions.

    Among equal elements, `side` chooses the first place ("left") or the last ("right"). `sorter`
    holds the positions that sort `a`, if it is not sorted; it makes the call wait for the device.

    Unlike in NumPy, a Python number takes the precision of `a`.
    """

def isin(
    element: Operand | Sequence[Number],
    test_elements: Operand | Sequence[Number],
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: Literal["sort", "table"] | None = None,
) -> Array:
    """Whether each item of `element` equals one of `test_elements`, or with `invert`, none.

    NaN equals nothing. `assume_unique` and `kind` have no effect. Unlike in NumPy, a Python number
    takes the array's precision.
    """

@overload
def unique(
    ar: Array,
    return_index: Literal[False] = False,
    return_inverse: Literal[False] = False,
    return_counts: Literal[False] = False,
    axis: SupportsIndex | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Array:
    """The distinct elements of `ar`, ascending, or with `axis`, its distinct slices.

    The flags add results, in a tuple: `return_index` where each first occurs, `return_inverse`
    which one each element of `ar` is, and `return_counts` how often each occurs. With `equal_nan`,
    all NaNs are one element. The result is always sorted, whatever `sorted` says.

    It waits for the device to learn the result's size, so it cannot be recorded.
    """

@overload
def unique(
    ar: Array,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: SupportsIndex | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> tuple[Array, ...]: ...
def histogramdd(arrays: tuple[Array, ...], weights: Array | None, is_even: bool, /) -> Array: ...
def bincount(x: Array, /, weights: Array | None = None, minlength: SupportsIndex = 0) -> Array:
    """How often each integer from 0 up occurs in the vector `x`, or with `weights`, their sums.

    The result has at least `minlength` elements. It waits for the device to learn its size. On a
    GPU, weights are added in an order that varies, and so may the last bits.
    """

def histogram(
    x: Array,
    /,
    bins: SupportsIndex | Array | Sequence[float] = 10,
    range: Sequence[float] | None = None,
    density: bool | None = None,
    weights: Array | None = None,
) -> tuple[Array, Array]: ...
