"""NumPy's ways of calling einsum."""

from __future__ import annotations

import operator
import string
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import stored
from .operands import arrays

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from numpy.typing import DTypeLike

    from .._core import Array

_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _spelled(sublist: Iterable[Any]) -> str:
    numbers = [item if item is Ellipsis else operator.index(item) for item in sublist]
    if any(item is not Ellipsis and not 0 <= item < len(_LETTERS) for item in numbers):
        raise ValueError(f"einsum's subscripts are numbers from 0 to 51, not {numbers}")
    return "".join("..." if item is Ellipsis else _LETTERS[item] for item in numbers)


def _split(arguments: Sequence[Any]) -> tuple[str, list[Array]]:
    """The subscripts as text, and the operands, from either way of calling einsum."""
    if len(arguments) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    if isinstance(arguments[0], bytes):
        return arguments[0].decode(), arrays(*arguments[1:])
    if isinstance(arguments[0], str):
        return arguments[0], arrays(*arguments[1:])
    text = ",".join(map(_spelled, arguments[1::2]))
    if len(arguments) % 2:
        return f"{text}->{_spelled(arguments[-1])}", arrays(*arguments[:-1:2])
    return text, arrays(*arguments[::2])


def _path(optimize: Any) -> bytes | None:
    """The steps that `optimize` lists, as warpsmith/einsum.h takes them."""
    method = optimize[0] if isinstance(optimize, list | tuple) and optimize else optimize
    if method in (None, False, True, "greedy", "optimal"):
        return None
    if method != "einsum_path" or method is optimize:
        raise ValueError(f'optimize is a bool, "greedy", "optimal" or a path, not {optimize!r}')
    places = [operator.index(place) for step in optimize[1:] for place in (*step, -1)]
    return np.array(places, np.int64).tobytes()


def einsum(
    *operands: Any,
    out: Array | None = None,
    dtype: DTypeLike | None = None,
    order: str = "K",
    casting: Any = "safe",
    optimize: Any = False,
) -> Array:
    """A sum of products in Einstein's notation, such as einsum("bij,bjk->bik", a, b).

    The arguments are the subscripts and then the operands, or each operand followed by a list of
    numbers for its axes, and perhaps a last list for the output. With one operand and no sum, the
    result is a view.

    The operands are converted to `dtype` as `casting` allows, by default to what they promote to.
    The result goes to `out`, or lies in the `order` given. Unlike NumPy, it always multiplies two
    operands at a time in a cheap order, so `optimize` only matters if it is a path.
    """
    text, inputs = _split(operands)
    letter: Any = str(order or "K").upper()
    if letter not in ("C", "F", "A", "K"):
        raise ValueError(f"order must be 'C', 'F', 'A' or 'K', not {order!r}")
    if letter == "A":
        letter = "F" if all(x.flags.f_contiguous for x in inputs) else "C"
    if dtype is not None or out is not None or casting != "safe":
        if dtype is None:
            dtype = _core.result_type(*inputs, *([] if out is None else [out]))
        inputs = [x.astype(dtype, casting=casting, copy=False) for x in inputs]
    result = _core.linalg_einsum(text, tuple(inputs), _path(optimize))
    return stored(result.astype(result.dtype, order=letter, copy=False), out, casting)


def einsum_path(*operands: Any, optimize: Any = "greedy") -> tuple[list[Any], str]:
    """The order in which einsum multiplies, as its `optimize` takes it, and a description.

    The operands are einsum's, and only their shapes count. Unlike NumPy's, each step is a pair, and
    the search is the same for any `optimize` that is not itself a path.
    """
    text, inputs = _split(operands)
    places, description = _core.linalg_einsum_path(text, tuple(inputs), _path(optimize))
    steps: list[Any] = [*zip(places[::2], places[1::2], strict=True)]
    return ["einsum_path", *(steps or [(0,)])], description
