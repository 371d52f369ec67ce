"""Joining arrays, and cutting them into views."""

from __future__ import annotations

import itertools
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index, checked, stored
from .._base.host import check_cast
from .manipulation import atleast_1d, atleast_2d, atleast_3d, moveaxis

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from numpy.typing import DTypeLike

    from .._core import Array

__all__ = [
    "append", "array_split", "column_stack", "concat", "concatenate", "dstack", "hsplit", "hstack",
    "split", "stack", "unstack", "vsplit", "vstack",
]  # fmt: skip


def _join(
    arrays: Iterable[Array],
    axis: int,
    is_new: bool,
    out: Array | None,
    dtype: DTypeLike | None,
    casting: Any,
) -> Array:
    if out is not None and dtype is not None:
        raise TypeError("out has its own dtype; give only one of out and dtype")
    arrays, target = tuple(arrays), dtype if out is None else checked(out).dtype
    for given in () if target is None else {checked(x).dtype for x in arrays}:
        check_cast(given, np.dtype(target), casting)
    return stored(_core.join(arrays, axis, is_new, target), out)


def concat(
    arrays: Iterable[Array],
    /,
    axis: int | None = 0,
    out: Array | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: Any = "same_kind",
) -> Array:
    """Join arrays along an axis that they have. With None, they are flattened first."""
    if axis is None:
        arrays, axis = [checked(x).reshape(-1) for x in arrays], 0
    return _join(arrays, axis, False, out, dtype, casting)


concatenate = concat


def stack(
    arrays: Iterable[Array],
    /,
    axis: int = 0,
    out: Array | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: Any = "same_kind",
) -> Array:
    """Join arrays of one shape along a new axis."""
    return _join(arrays, axis, True, out, dtype, casting)


def vstack(arrays: Iterable[Array], /, *, dtype: DTypeLike | None = None) -> Array:
    """Join along the first axis. A vector is a row."""
    return concat(map(atleast_2d, arrays), dtype=dtype)


def hstack(arrays: Iterable[Array], /, *, dtype: DTypeLike | None = None) -> Array:
    """Join along the second axis, or vectors along their only one."""
    arrays = [atleast_1d(x) for x in arrays]
    return concat(arrays, int(any(x.ndim > 1 for x in arrays)), dtype=dtype)


def dstack(arrays: Iterable[Array], /) -> Array:
    """Join along the third axis."""
    return concat(map(atleast_3d, arrays), 2)


def column_stack(arrays: Iterable[Array], /) -> Array:
    """Join along the second axis. A vector is a column."""
    return concat([x.reshape(x.size, 1) if checked(x).ndim < 2 else x for x in arrays], 1)


def append(x: Array, /, values: Any, axis: int | None = None) -> Array:
    """concat of x and an array or a number."""
    if isinstance(values, int | float | complex | np.number | np.bool_):
        values = _core.full(None, checked(x).device, None, (), values)
    return concat((x, values), axis)


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each position along an axis."""
    return tuple(moveaxis(x, axis, 0))


def array_split(
    x: Array, /, indices_or_sections: int | Sequence[int], axis: int = 0
) -> list[Array]:
    """Views of the parts between positions along an axis, or of so many nearly equal parts."""
    axis = axis_index(axis, checked(x).ndim)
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


def split(x: Array, /, indices_or_sections: int | Sequence[int], axis: int = 0) -> list[Array]:
    """Like array_split, but a number of sections must divide the axis."""
    parts = array_split(x, indices_or_sections, axis)
    if not np.asarray(indices_or_sections).ndim and x.shape[axis] % len(parts):
        raise ValueError(f"axis {axis} of shape {x.shape} does not split into {len(parts)} equally")
    return parts


def vsplit(x: Array, /, indices_or_sections: int | Sequence[int]) -> list[Array]:
    """split along the first axis."""
    return split(x, indices_or_sections, 0)


def hsplit(x: Array, /, indices_or_sections: int | Sequence[int]) -> list[Array]:
    """split along the second axis, or a vector along its only one."""
    return split(x, indices_or_sections, int(checked(x).ndim > 1))
