"""CuPy's additions to NumPy."""

from typing import Any as _Any

import numpy as _np
from numpy.typing import DTypeLike as _DTypeLike
from numpy.typing import NDArray as _NDArray

import warpsmith as _ws

from ... import _core
from ..cupy import _modules
from ..cupy._errors import errstate as errstate
from ..cupy._errors import geterr as geterr
from ..cupy._errors import seterr as seterr
from . import profiler as profiler
from . import scipy as scipy

__getattr__, __dir__ = _modules.completion(__name__)


def scatter_add(a: _ws.Array, slices: _Any, value: _Any) -> None:
    """a[slices] += value, in which an index that repeats counts each time."""
    _ws.add.at(a, slices, value)


def scatter_max(a: _ws.Array, slices: _Any, value: _Any) -> None:
    """Raise a[slices] to `value` where that is greater. An index may repeat."""
    _ws.maximum.at(a, slices, value)


def scatter_min(a: _ws.Array, slices: _Any, value: _Any) -> None:
    """Lower a[slices] to `value` where that is less. An index may repeat."""
    _ws.minimum.at(a, slices, value)


def rsqrt(x: _Any, out: _ws.Array | None = None) -> _ws.Array:
    """1 / sqrt(x)."""
    return _ws.divide(1, _ws.sqrt(x), out=out)


def empty_pinned(shape: _Any, dtype: _DTypeLike = float, order: _Any = "C") -> _NDArray[_Any]:
    """An uninitialised NumPy array in page-locked memory."""
    return _ws.pinned_empty(shape, dtype, order=order)


def empty_like_pinned(
    a: _Any,
    dtype: _DTypeLike | None = None,
    order: str = "K",
    subok: None = None,
    shape: _Any = None,
) -> _NDArray[_Any]:
    """empty_pinned, with the shape, dtype and layout of `a` unless they are given."""
    if order in ("K", "A"):
        order = "F" if a.flags.f_contiguous and not a.flags.c_contiguous else "C"
    return empty_pinned(
        a.shape if shape is None else shape, a.dtype if dtype is None else dtype, order
    )


def _cleared(host: _NDArray[_Any]) -> _NDArray[_Any]:
    host[...] = _np.zeros((), host.dtype)
    return host


def zeros_pinned(shape: _Any, dtype: _DTypeLike = float, order: _Any = "C") -> _NDArray[_Any]:
    """A NumPy array of zeros in page-locked memory."""
    return _cleared(empty_pinned(shape, dtype, order))


def zeros_like_pinned(a: _Any, *arguments: _Any, **keywords: _Any) -> _NDArray[_Any]:
    """It takes what empty_like_pinned takes."""
    return _cleared(empty_like_pinned(a, *arguments, **keywords))


def get_runtime_info(*, full: bool = True) -> str:
    """What `warpsmith info` prints."""
    return _core.info_report(False)
