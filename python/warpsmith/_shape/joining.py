"""Joining arrays, and cutting them into views."""

from __future__ import annotations

import itertools
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index, checked, stored
from .._base.host import check_cast
from .._base.kinds import as_dtype
from .._base.operands import as_array, as_arrays
from .manipulation import atleast_1d, atleast_2d, atleast_3d, moveaxis

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from numpy.typing import ArrayLike, DTypeLike

    from .._core import Array

__all__ = [
    "append", "array_split", "column_stack", "concat", "concatenate", "dsplit", "dstack", "hsplit",
    "hstack", "split", "stack", "unstack", "vsplit", "vstack",
]  # fmt: skip


def _join(
    arrays: Iterable[ArrayLike],
    axis: int,
    is_new: bool,
    out: Array | None,
    dtype: DTypeLike | None,
    casting: Any,
) -> Array:
    if out is not None and dtype is not None:
        raise TypeError("out has its own dtype; give only one of out and dtype")
    parts, target = tuple(as_arrays(*arrays)), dtype if out is None else checked(out).dtype
    if target is None and casting in ("no", "equiv") and parts:
        target = parts[0].dtype
    for given in () if target is None else {x.dtype for x in parts}:
        check_cast(given, as_dtype(target), casting)
    return stored(_core.join(parts, axis, is_new, target), out)


def concat(
    arrays: Iterable[ArrayLike],
    /,
    axis: int | None = 0,
    out: Array | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: Any = "same_kind",
) -> Array:
    """Join `arrays` along `axis`, which they all have. With `axis=None`, they are flattened first.

    `dtype` is the result's, by default their common one, and `casting` names the conversions that
    are allowed. `out` receives the result.
    """
    if axis is None:
        arrays, axis = [x.reshape(-1) for x in as_arrays(*arrays)], 0
    return _join(arrays, axis, False, out, dtype, casting)


concatenate = concat


def stack(
    arrays: Iterable[ArrayLike],
    axis: int = 0,
    out: Array | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: Any = "same_kind",
) -> Array:
    """Join arrays of one shape along a new axis.

    `axis` is the new axis's position. `dtype` is the result's, by default their common one, and
    `casting` names the conversions that are allowed. `out` receives the result.
    """
    return _join(arrays, axis, True, out, dtype, casting)


def vstack(
    tup: Iterable[ArrayLike], *, dtype: DTypeLike | None = None, casting: Any = "same_kind"
) -> Array:
    """Join along the first axis. A vector is a row.

    `dtype` is the result's, by default their common one, and `casting` names the conversions that
    are allowed.
    """
    return concat(map(atleast_2d, as_arrays(*tup)), dtype=dtype, casting=casting)


def hstack(
    tup: Iterable[ArrayLike], *, dtype: DTypeLike | None = None, casting: Any = "same_kind"
) -> Array:
    """Join along the second axis, or vectors along their only one.

    `dtype` is the result's, by default their common one, and `casting` names the conversions that
    are allowed.
    """
    parts = [atleast_1d(x) for x in as_arrays(*tup)]
    return concat(parts, int(any(x.ndim > 1 for x in parts)), dtype=dtype, casting=casting)


def dstack(tup: Iterable[ArrayLike]) -> Array:
    """Join along the third axis."""
    return concat(map(atleast_3d, as_arrays(*tup)), 2)


def column_stack(tup: Iterable[ArrayLike]) -> Array:
    """Join along the second axis. A vector is a column."""
    return concat([x.reshape(x.size, 1) if x.ndim < 2 else x for x in as_arrays(*tup)], 1)


def append(arr: ArrayLike, values: Any, axis: int | None = None) -> Array:
    """A new array of `arr` and then `values` along `axis`. By default, both are flattened."""
    return concat((arr, values), axis)


def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each position along an axis."""
    return tuple(moveaxis(x, axis, 0))


def array_split(
    ary: ArrayLike, indices_or_sections: int | Sequence[int], axis: int = 0
) -> list[Array]:
    """Views of the parts between positions along an axis, or of so many nearly equal parts."""
    x = as_array(ary)
    axis = axis_index(axis, x.ndim)
    cuts = np.asarray(indices_or_sections)
    if cuts.ndim:
        bounds = [0, *map(operator.index, cuts), x.shape[axis]]
    elif (count := int(cuts)) > 0:
        length, longer = divmod(x.shape[axis], count)
        bounds = [i * length + min(i, longer) for i in range(count + 1)]
    else:
        raise ValueError(f"the number of sections must be positive, not {count}")
    before = (slice(None),) * axis
    return [x[(*before, slice(*ends))] for ends in itertools.pairwise(bounds)]


def split(ary: ArrayLike, indices_or_sections: int | Sequence[int], axis: int = 0) -> list[Array]:
    """Like array_split, but a number of sections must divide the axis."""
    x = as_array(ary)
    parts = array_split(x, indices_or_sections, axis)
    if not np.asarray(indices_or_sections).ndim and x.shape[axis] % len(parts):
        raise ValueError(f"axis {axis} of shape {x.shape} does not split into {len(parts)} equally")
    return parts


def vsplit(ary: ArrayLike, indices_or_sections: int | Sequence[int]) -> list[Array]:
    """split along the first axis."""
    x = as_array(ary)
    if x.ndim < 2:
        raise ValueError(f"vsplit needs two axes or more, not shape {x.shape}")
    return split(x, indices_or_sections, 0)


def hsplit(ary: ArrayLike, indices_or_sections: int | Sequence[int]) -> list[Array]:
    """split along the second axis, or a vector along its only one."""
    x = as_array(ary)
    return split(x, indices_or_sections, int(x.ndim > 1))


def dsplit(ary: ArrayLike, indices_or_sections: int | Sequence[int]) -> list[Array]:
    """split along the third axis."""
    return split(ary, indices_or_sections, 2)
