from collections.abc import Iterable
from typing import SupportsIndex

from .._core import Array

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
def lexsort(
    keys: Iterable[Array], axis: SupportsIndex = -1, *, descending: bool = False
) -> Array: ...
