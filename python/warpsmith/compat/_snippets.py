"""What the elementwise, reduction and scan kernels of PyCUDA and PyOpenCL share."""

from collections.abc import Iterable
from typing import Any

from ._array import CompatArray


def indices_for(
    arguments: Iterable[Any], range: slice | None, slice: slice | None
) -> tuple[int, int, int] | None:
    """A range counts as it says, and a slice as it would in the first array."""
    if range is not None and slice is not None:
        raise TypeError("pass range or slice, not both")
    size = next((array.size for array in arguments if isinstance(array, CompatArray)), 0)
    if range is not None:
        return range.start or 0, size if range.stop is None else range.stop, range.step or 1
    return None if slice is None else slice.indices(size)


def around(operation: str, loop_prep: str, after_loop: str) -> str:
    """A thread does one element, so what stands around the loop runs for each."""
    if not (loop_prep or after_loop):
        return operation
    return f"{loop_prep}; do {{ {operation}\n; }} while (0); {after_loop}"
