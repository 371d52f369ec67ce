"""The name trace, which means both NumPy's sum along a diagonal and the timeline of a run."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, overload

from .._runtime.trace import trace as _timeline
from .statistics import trace as _diagonal_sum

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

    from .._core import Array
    from .._runtime.trace import Trace


@overload
def trace(path: str | os.PathLike[str] | None = None, *, quiet: bool = False) -> Trace: ...
@overload
def trace(
    a: Array | NDArray[Any] | list[Any],
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array: ...
def trace(*arguments: Any, **options: Any) -> Any:
    """trace(a, offset=0, axis1=0, axis2=1, dtype=None, out=None) is the sum along a diagonal.

    trace(path=None, *, quiet=False), in a with statement, times every compile, copy and kernel. At
    its end it writes the file, if one is named, and prints a table to stderr unless quiet.
    """
    first = arguments[0] if arguments else options.get("a")
    if not isinstance(first, str | bytes | os.PathLike | None):
        return _diagonal_sum(*arguments, **options)
    return _timeline(*arguments, **options)
