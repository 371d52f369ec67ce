"""warpsmith.testing, and CuPy's arrays for tests."""

import math as _math
from collections.abc import Sequence as _Sequence
from typing import Any as _Any

import numpy as _np
from numpy.typing import DTypeLike as _DTypeLike

import warpsmith as _ws

from . import _modules

__getattr__, __dir__ = _modules.completion(__name__)


def assert_array_list_equal(
    xlist: _Sequence[_Any], ylist: _Sequence[_Any], err_msg: str = "", verbose: bool = True
) -> None:
    """assert_array_equal, for each pair of two lists of one length."""
    if len(xlist) != len(ylist):
        raise AssertionError(f"the lists have {len(xlist)} and {len(ylist)} arrays")
    for x, y in zip(xlist, ylist, strict=True):
        _ws.testing.assert_array_equal(x, y, err_msg, verbose)


def shaped_random(
    shape: _Sequence[int],
    xp: _Any = _ws,
    dtype: _DTypeLike = _np.float32,
    scale: float = 10,
    seed: int = 0,
    order: str = "C",
) -> _Any:
    """Uniform numbers from 0 up to `scale`. NumPy draws them, so they are the same for any `xp`."""
    draw, kind = _np.random.RandomState(seed).random_sample, _np.dtype(dtype).kind
    values = draw(shape) + 1j * draw(shape) if kind == "c" else draw(shape)
    return xp.asarray(values < 0.5 if kind == "b" else values * scale, dtype=dtype, order=order)


def shaped_arange(
    shape: _Sequence[int], xp: _Any = _ws, dtype: _DTypeLike = _np.float32, order: str = "C"
) -> _Any:
    """1, 2, 3 and so on, in both parts of complex numbers. As booleans, the even ones are true."""
    counts, kind = _np.arange(1, _math.prod(shape) + 1).reshape(shape), _np.dtype(dtype).kind
    values = counts % 2 == 0 if kind == "b" else counts * (1 + 1j) if kind == "c" else counts
    return xp.asarray(values.astype(dtype), order=order)
