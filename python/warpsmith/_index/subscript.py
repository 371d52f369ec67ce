"""Indexing by arrays, and the uploads that it needs when given host data."""

from typing import Any

import numpy as np

from .. import _core
from .._base.kinds import kind_of
from .._base.operands import hosted
from .._basics.creation import asarray
from .._core import Array, put_along_axis

__all__ = [
    "argwhere",
    "flatnonzero",
    "nonzero",
    "put_along_axis",
    "repeat",
    "take",
    "take_along_axis",
]

argwhere = hosted(_core.argwhere)
flatnonzero = hosted(_core.flatnonzero)
nonzero = hosted(_core.nonzero)
repeat = hosted(_core.repeat)
take = hosted(_core.take)
take_along_axis = hosted(_core.take_along_axis)


def upload_index(index: Any, like: Array) -> Array:
    """Positions or a mask from the host. The C API refuses a sequence of other numbers."""
    host = np.asarray(index)
    if not host.size and not isinstance(index, np.ndarray):
        host = host.astype(np.int64)
    if kind_of(host.dtype) not in ("biufc" if host.ndim else "biu"):
        raise IndexError(
            "an index must be an integer, a slice, None, ... or an array of integers or bools, "
            f"not {type(index).__name__}" + (f" of {host.dtype}" if host.ndim else "")
        )
    return asarray(host, host.dtype.newbyteorder("="), device=like.device)


def upload_values(values: Any, like: Array) -> Array:
    return asarray(np.asarray(values, like.dtype), device=like.device)
