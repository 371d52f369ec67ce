"""Visiting the elements of arrays one by one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import _core
from .._base.checks import checked
from .._base.operands import as_array, first_array

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

__all__ = ["nditer"]

_FLAGS = {"multi_index", "c_index", "f_index", "zerosize_ok", "reduce_ok", "refs_ok", "buffered"}
_WRITES = {"readwrite", "writeonly"}


def _for_each(given: Any, count: int, is_single: bool) -> list[Any]:
    """An option of each operand, which may be given once for all."""
    each = [given] * count if is_single else list(given)
    if len(each) != count:
        raise ValueError(f"{count} operands need as many options, not {given}")
    return each


def _model(x: _core.Array) -> Any:
    """A NumPy array with the same layout, whose elements take no bytes."""
    return np.lib.stride_tricks.as_strided(np.empty((), []), x.shape, x.strides)


class nditer:
    """Visits the elements of an array, or of a list of arrays that broadcast, in NumPy's order.

    Each is a view of no dimensions, which can be written if `op_flags` has "readwrite" or
    "writeonly". An operand of None is allocated. The `flags` "multi_index", "c_index" and "f_index"
    give the position. `op_dtypes` converts what is only read, by the rule `casting`. `op_axes`
    maps each operand's axes to those of the loop, whose shape `itershape` can fix. There is no
    "external_loop" and no buffer, so `buffersize` has no effect. Each step costs a call, so
    whole-array operations are faster.
    """

    def __init__(
        self,
        op: Any,
        flags: Sequence[str] | None = None,
        op_flags: Any = None,
        op_dtypes: Any = None,
        order: Any = "K",
        casting: Any = "safe",
        op_axes: Any = None,
        itershape: Any = None,
        buffersize: int = 0,
    ) -> None:
        if unknown := set(flags or ()) - _FLAGS:
            raise ValueError(f"nditer leaves out the flag {min(unknown)!r}; loop over slices")
        given = list(op) if isinstance(op, list | tuple) else [op]
        like, self.nop = first_array(given), len(given)
        modes = _for_each(op_flags, self.nop, not op_flags or isinstance(op_flags[0], str))
        dtypes = _for_each(op_dtypes, self.nop, not isinstance(op_dtypes, list | tuple))
        arrays: list[Any] = []
        for x, mode, dtype in zip(given, modes, dtypes, strict=True):
            if x is not None and _WRITES & set(mode or ()):
                if dtype is not None and checked(x).dtype != dtype:
                    raise TypeError(f"nditer cannot write {x.dtype} as {dtype}; use astype first")
                x = checked(x)
            elif x is not None:
                x = as_array(x, like)
                x = x.astype(dtype or x.dtype, "K", casting, copy=False)
                x = _core.broadcast_to(x, x.shape)
            arrays.append(x)
        # NumPy's iterator says in which order the positions come. It sees only the layouts.
        kept: Any = [*(flag for flag in flags or () if flag != "buffered"), "multi_index"]
        models: Any = [None if x is None else _model(x) for x in arrays]
        uses: Any = [["writeonly", "allocate"] if x is None else ["readonly"] for x in arrays]
        self._axes = _for_each(op_axes, self.nop, op_axes is None)
        self._steps = np.nditer(
            models,
            kept,
            uses,
            [np.dtype([])] * self.nop,
            order,
            op_axes=op_axes,
            itershape=itershape,
        )
        present = [x for x in arrays if x is not None]
        for i, (x, dtype) in enumerate(zip(arrays, dtypes, strict=True)):
            if x is None:
                shape = self._steps.operands[i].shape
                common = dtype or _core.result_type(*present)
                arrays[i] = _core.empty(common, present[0].device, None, shape)
        self.operands = tuple(arrays)
        self.shape, self.ndim = self._steps.shape, self._steps.ndim
        self.itersize, self._is_started = self._steps.itersize, False

    @property
    def finished(self) -> bool:
        """Whether every position has been visited."""
        return self._steps.finished

    @property
    def multi_index(self) -> tuple[int, ...]:
        """The present position, as an index along each axis."""
        return self._steps.multi_index

    @property
    def index(self) -> int:
        """The present position as one number, in the order of the flag "c_index" or "f_index"."""
        return self._steps.index

    @property
    def value(self) -> Any:
        """The present element, or a tuple of each operand's."""
        return self[0] if self.nop == 1 else tuple(self[i] for i in range(self.nop))

    def iternext(self) -> bool:
        """Go to the next position, and say whether there is one."""
        return self._steps.iternext()

    def reset(self) -> None:
        """Go back to the first position."""
        self._steps.reset()
        self._is_started = False

    def close(self) -> None:
        """End the iteration. Every write has reached its operand already."""
        self._steps.close()

    def __getitem__(self, operand: int) -> _core.Array:
        x, axes, position = self.operands[operand], self._axes[operand], self.multi_index
        axes = range(x.ndim - len(position), x.ndim) if axes is None else axes
        along = dict(zip(axes, position, strict=True))
        index = (along.get(axis, 0) % extent for axis, extent in enumerate(x.shape))
        element: _core.Array = x[(*index, ...)]
        return element

    def __setitem__(self, operand: int, value: Any) -> None:
        self[operand][...] = value

    def __iter__(self) -> Iterator[Any]:
        return self

    def __next__(self) -> Any:
        if self.finished or (self._is_started and not self.iternext()):
            raise StopIteration
        self._is_started = True
        return self.value

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
