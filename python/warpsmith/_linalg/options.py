"""The options that NumPy's matmul, vecdot, matvec and vecmat have as generalised ufuncs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import stored
from .._base.host import check_cast
from .._base.kinds import as_dtype
from .._base.operands import as_array, first_array
from .._shape.manipulation import expand_dims, moveaxis

if TYPE_CHECKING:
    from collections.abc import Callable

    from .._core import Array


def _typed(operands: list[Array], dtype: Any, signature: Any, casting: Any) -> list[Array]:
    """The operands as the one dtype in which the product is computed."""
    if signature is not None:
        given = list(signature.replace("->", "")) if isinstance(signature, str) else signature
        named = {as_dtype(each) for each in given if each is not None}
        if dtype is not None or len(given) != 3 or len(named) > 1:
            raise TypeError(f"signature must be three of one dtype, in place of dtype: {signature}")
        dtype = next(iter(named), None)
    dtype = _core.result_type(*operands) if dtype is None else as_dtype(dtype)
    for x in operands:
        check_cast(x.dtype, dtype, casting)
    return [x.astype(dtype, copy=False) for x in operands]


def _places(axes: Any, ranks: list[int]) -> list[tuple[int, ...]]:
    """Where the axes of the product lie in each operand, and in the result."""
    if axes is None:
        return [tuple(range(-rank, 0)) for rank in ranks]
    places = [tuple(each) if np.iterable(each) else (each,) for each in axes]
    if len(places) == 2 and ranks[:2] == [1, 1]:
        places.append((-1,) * ranks[2])
    if list(map(len, places)) != ranks:
        raise ValueError(f"axes must name {ranks} axes of the operands and the result, not {axes}")
    return places


def with_options(
    name: str, product: Callable[..., Array], ranks: tuple[int, int] | None = None
) -> Callable[..., Array]:
    """A product of operands' last axes, so many of each. By default it takes up to two."""

    def call(
        x1: Any,
        x2: Any,
        /,
        out: Any = None,
        *,
        axes: Any = None,
        axis: int | None = None,
        keepdims: bool = False,
        casting: Any = "same_kind",
        order: Any = "K",
        dtype: Any = None,
        subok: bool = True,
        signature: Any = None,
        **own: Any,
    ) -> Array:
        out = out[0] if isinstance(out, tuple) and len(out) == 1 else out
        operands = [as_array(x, first_array((x1, x2, out))) for x in (x1, x2)]
        counts = list(ranks or (min(x.ndim, 2) for x in operands))
        if (axis is not None or keepdims) and ranks != (1, 1):
            raise TypeError(f"{name} takes neither axis nor keepdims; use axes")
        if axis is not None:
            if axes is not None:
                raise TypeError("give only one of axis and axes")
            axes = [axis] * (2 + bool(keepdims))
        if not all(0 < count <= x.ndim for x, count in zip(operands, counts, strict=True)):
            raise ValueError(f"{name} needs more axes than in {[x.shape for x in operands]}")
        *sources, target = _places(axes, [*counts, sum(counts) - 2 + bool(keepdims)])
        pairs = zip(_typed(operands, dtype, signature, casting), sources, strict=True)
        result = product(*(moveaxis(x, at, range(-len(at), 0)) for x, at in pairs), **own)
        result = expand_dims(result, -1) if keepdims else result
        result = moveaxis(result, range(-len(target), 0), target)
        if out is None:
            result = result.astype(result.dtype, "F" if order in ("F", "f") else "C", copy=False)
        return stored(result, out, casting)

    call.__name__ = call.__qualname__ = name
    call.__module__, call.__doc__ = "warpsmith", product.__doc__
    return call
