"""warpsmith.scipy.fft, with CuPy's plans. The module is also a back end for scipy.fft."""

import contextlib as _contextlib
import functools as _functools
from collections.abc import Callable as _Callable
from collections.abc import Iterable as _Iterable
from typing import Any as _Any

import numpy as _np
from numpy.lib.array_utils import normalize_axis_tuple as _normalize_axis_tuple

import warpsmith as _ws
from warpsmith.scipy import fft as _own

from ...cupy import _modules

__getattr__, __dir__ = _modules.completion(__name__)


class _Plan(_contextlib.nullcontext[None]):
    """It holds nothing, since a transform finds its own plan in Warpsmith's cache."""

    def __enter__(self) -> _Any:
        return self


def get_fft_plan(
    a: _ws.Array, shape: _Any = None, axes: _Any = None, value_type: str = "C2C"
) -> _Plan:
    """A plan, to pass as `plan` or to use in a with statement. It changes no result."""
    if value_type not in ("C2C", "R2C", "C2R"):
        raise ValueError(f"value_type is 'C2C', 'R2C' or 'C2R', not {value_type!r}")
    chosen = range(a.ndim) if axes is None else _normalize_axis_tuple(axes, a.ndim)
    if shape is not None and _np.size(shape) > len(chosen):
        raise ValueError(f"the shape {shape} does not go with {len(chosen)} axes")
    return _Plan()


def _with_plan(function: _Callable[..., _ws.Array]) -> _Callable[..., _ws.Array]:
    @_functools.wraps(function)
    def transform(*arguments: _Any, plan: _Plan | None = None, **keywords: _Any) -> _ws.Array:
        if plan is not None and not isinstance(plan, _Plan):
            raise ValueError(f"plan must come from get_fft_plan, not be a {type(plan).__name__}")
        return function(*arguments, **keywords)

    return transform


for _kind in ("", "i", "r", "ir", "h", "ih"):
    for _name in (f"{_kind}fft", f"{_kind}fft2", f"{_kind}fftn"):
        globals()[_name] = _with_plan(getattr(_own, _name))

__ua_domain__ = "numpy.scipy.fft"


def __ua_convert__(dispatchables: _Iterable[_Any], coerce: bool) -> _Any:
    """SciPy keeps NumPy's arrays for itself, unless it is told to coerce them."""
    values = [
        _ws.asarray(d.value) if coerce and d.coercible and d.type is _np.ndarray else d.value
        for d in dispatchables
    ]
    return values if all(isinstance(value, _ws.Array) for value in values) else NotImplemented


def __ua_function__(method: _Any, args: _Any, kwargs: _Any) -> _Any:
    name = method.__name__
    if name not in _own.__all__:
        return NotImplemented
    return (globals().get(name) or getattr(_own, name))(*args, **kwargs)
