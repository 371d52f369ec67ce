"""warpsmith.linalg, in which a singular matrix gives NaN unless errstate says "raise"."""

from collections.abc import Callable as _Callable
from typing import Any as _Any

import numpy as _np

import warpsmith as _ws

from . import _errors, _modules

__getattr__, __dir__ = _modules.completion(__name__)


def _halved(function: _Callable[..., _ws.Array], *stacks: _ws.Array) -> _ws.Array:
    """Finds the matrices that fail, so that the others keep their results."""
    try:
        return function(*stacks)
    except _np.linalg.LinAlgError:
        middle = len(stacks[0]) // 2
    if not middle:
        dtypes = (x.dtype if x.dtype.kind in "fc" else _np.float64 for x in stacks)
        return _ws.full_like(stacks[-1], _np.nan, _np.result_type(*dtypes))
    halves = slice(middle), slice(middle, None)
    return _ws.concat([_halved(function, *(x[half] for x in stacks)) for half in halves])


def _or_nan(function: _Callable[..., _ws.Array], *operands: _Any) -> _ws.Array:
    """The result's matrices have the shape of the last operand's."""
    try:
        return function(*operands)
    except _np.linalg.LinAlgError:
        arrays = [_ws.asarray(x) for x in operands]
        fits = all(x.ndim >= 2 and x.shape[-2] == arrays[0].shape[-1] for x in arrays)
        if not fits or _errors.linalg.get() == "raise":
            raise
    batch = _np.broadcast_shapes(*(x.shape[:-2] for x in arrays))
    stacks = (_ws.broadcast_to(x, batch + x.shape[-2:]).reshape(-1, *x.shape[-2:]) for x in arrays)
    return _halved(function, *stacks).reshape(batch + arrays[-1].shape[-2:])


def cholesky(a: _Any, *, upper: bool = False) -> _ws.Array:
    """The lower triangular L for which a = L @ L.conj().mT."""
    return _or_nan(lambda x: _ws.linalg.cholesky(x, upper=upper), a)


def inv(a: _Any) -> _ws.Array:
    """The inverse of each matrix."""
    return _or_nan(_ws.linalg.inv, a)


def solve(a: _Any, b: _Any) -> _ws.Array:
    """The x for which a @ x = b."""
    if _ws.ndim(b) == 1:
        return _or_nan(_ws.linalg.solve, a, _ws.asarray(b)[:, None])[..., 0]
    return _or_nan(_ws.linalg.solve, a, b)
