"""The arithmetic of layouts that both packages have as compyte.array."""

import itertools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ._array import Flags

__all__ = [
    "ArrayFlags",
    "as_strided",
    "c_contiguous_strides",
    "equal_strides",
    "f_contiguous_strides",
    "get_common_dtype",
    "is_c_contiguous_strides",
    "is_f_contiguous_strides",
]

_Numbers = Sequence[int]


def f_contiguous_strides(itemsize: int, shape: _Numbers) -> tuple[int, ...]:
    steps = itertools.accumulate((max(n, 1) for n in shape), operator.mul, initial=itemsize)
    return tuple(steps)[:-1]


def c_contiguous_strides(itemsize: int, shape: _Numbers) -> tuple[int, ...]:
    return f_contiguous_strides(itemsize, shape[::-1])[::-1]


def equal_strides(strides1: _Numbers, strides2: _Numbers, shape: _Numbers) -> bool:
    """The stride of an axis of one element does not count."""
    return len(strides1) == len(strides2) == len(shape) and all(
        n == 1 or a == b for a, b, n in zip(strides1, strides2, shape, strict=True)
    )


def is_f_contiguous_strides(strides: _Numbers, itemsize: int, shape: _Numbers) -> bool:
    return equal_strides(strides, f_contiguous_strides(itemsize, shape), shape)


def is_c_contiguous_strides(strides: _Numbers, itemsize: int, shape: _Numbers) -> bool:
    return equal_strides(strides, c_contiguous_strides(itemsize, shape), shape)


def ArrayFlags(ary: Any) -> Flags:
    layout = ary.strides, ary.dtype.itemsize, ary.shape
    rows, columns = is_c_contiguous_strides(*layout), is_f_contiguous_strides(*layout)
    return Flags(rows, columns, rows or columns)


def get_common_dtype(obj1: Any, obj2: Any, allow_double: bool = True) -> np.dtype[Any]:
    """That of the sum of two arrays or numbers."""
    dtype = np.result_type(*(getattr(value, "dtype", value) for value in (obj1, obj2)))
    return dtype if allow_double else np.dtype({"d": "f", "D": "F"}.get(dtype.char, dtype))
