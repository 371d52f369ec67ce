from typing import Literal, SupportsIndex, TypeAlias

from numpy.typing import ArrayLike

from .._core import Array

_Mode: TypeAlias = Literal["raise", "wrap", "clip"]

def take(
    x: Array,
    /,
    indices: Array | ArrayLike,
    axis: SupportsIndex | None = None,
    out: Array | None = None,
    mode: _Mode = "raise",
) -> Array: ...
def take_along_axis(
    x: Array,
    /,
    indices: Array | ArrayLike,
    axis: SupportsIndex | None = -1,
    *,
    mode: _Mode = "raise",
) -> Array: ...
def put_along_axis(
    x: Array,
    /,
    indices: Array | ArrayLike,
    values: Array | ArrayLike,
    axis: SupportsIndex | None = -1,
    *,
    mode: _Mode = "raise",
) -> None: ...
def repeat(x: Array, /, repeats: Array | ArrayLike, axis: SupportsIndex | None = None) -> Array: ...
def nonzero(x: Array, /) -> tuple[Array, ...]: ...
def flatnonzero(x: Array, /) -> Array: ...
def argwhere(x: Array, /) -> Array: ...
