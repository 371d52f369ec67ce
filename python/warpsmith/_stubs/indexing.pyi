from typing import Literal, SupportsIndex, TypeAlias

from numpy.typing import ArrayLike

from .._core import Array

_Mode: TypeAlias = Literal["raise", "wrap", "clip"]

def take(
    a: Array,
    indices: Array | ArrayLike,
    axis: SupportsIndex | None = None,
    out: Array | None = None,
    mode: _Mode = "raise",
) -> Array:
    """The slices of `a` at the positions `indices` along `axis`, or by default its row-major
    elements.

    `mode` says what a position out of range does: "raise" raises IndexError, "wrap" wraps around,
    and "clip" takes the nearest end. Only "raise" waits for the device. `out` receives the result.
    """

def take_along_axis(
    arr: Array,
    indices: Array | ArrayLike,
    axis: SupportsIndex | None = -1,
    *,
    mode: _Mode = "raise",
) -> Array:
    """For each line of `arr` along `axis`, its elements at that line's `indices`.

    `indices` has as many axes as `arr`, as the result of argsort does. `axis=None` flattens `arr`
    first. `mode`, which NumPy lacks, is as for take.
    """

def put_along_axis(
    arr: Array,
    indices: Array | ArrayLike,
    values: Array | ArrayLike,
    axis: SupportsIndex | None = -1,
    *,
    mode: _Mode = "raise",
) -> None:
    """Assign `values` to the elements of `arr` that take_along_axis gives for `indices` and `axis`.

    Where a position occurs twice, the last value stays. `mode`, which NumPy lacks, is as for take.
    """

def repeat(a: Array, repeats: Array | ArrayLike, axis: SupportsIndex | None = None) -> Array:
    """Each slice of `a` along `axis`, repeated. By default, `a` is flattened first.

    `repeats` is one count, or a count for each slice. With an array of counts, it waits for the
    device to learn the result's size.
    """

def nonzero(a: Array) -> tuple[Array, ...]:
    """The indices of the elements of `a` that are not zero, as an int64 array for each axis.

    It waits for the device to learn their number, so it cannot be recorded.
    """

def flatnonzero(a: Array) -> Array:
    """The row-major positions of the elements of `a` that are not zero. It waits for the device."""

def argwhere(a: Array) -> Array:
    """The indices of the elements of `a` that are not zero, with a row for each element.

    It waits for the device to learn their number, so it cannot be recorded.
    """
