"""The rarer parts of NumPy's ufuncs, which the extension's functions hand over."""

from __future__ import annotations

import functools
import inspect
from typing import TYPE_CHECKING, Any

import numpy as np

import warpsmith

from .. import _core
from .._base.checks import checked, stored
from .._basics.creation import as_operands
from .._core import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from .._core import Operand

_REDUCTIONS = {
    "add": "sum",
    "multiply": "prod",
    "maximum": "max",
    "minimum": "min",
    "fmax": "nanmax",
    "fmin": "nanmin",
    "logical_and": "all",
    "logical_or": "any",
}
_SCANS = {"add": "cumsum", "multiply": "cumprod"}


def _only(out: Array | tuple[Array] | None) -> Array | None:
    return out[0] if isinstance(out, tuple) and len(out) == 1 else out


def _converted(x: Any, dtype: np.dtype[Any], casting: Any) -> Any:
    if isinstance(x, Array | np.generic):
        return x.astype(dtype, casting=casting, copy=False)
    if not np.can_cast(_core.result_type(x, dtype), dtype, casting):
        raise TypeError(f"cannot cast {x!r} to {dtype} by the rule {casting!r}")
    return dtype.type(x)


@functools.cache
def _running_extreme(is_maximum: bool, dtype: np.dtype[Any]) -> _core.Scan:
    identity = "-INFINITY" if is_maximum else "INFINITY"
    if dtype.kind == "i":
        identity = f"{'~' if is_maximum else ''}{np.iinfo(dtype).max}"
    elif dtype.kind != "f":
        identity = "0" if is_maximum else "-1"
    combine = f"(a {'>' if is_maximum else '<'} b) | (a != a) ? a : b"
    return _core.Scan("T x", "T y", map="x", combine=combine, identity=identity)


class Ufunc:
    def __init__(self, function: _core.Function) -> None:
        self.function, self.name = function, function.__name__

    def signature(self) -> inspect.Signature:
        each, count = inspect.Parameter, self.function.nin
        names = [f"x{i + 1}" for i in range(count)] if count > 1 else ["x"]
        names = ["condition", "x1", "x2"] if self.name == "where" else names
        options = {"where": True, "casting": "same_kind", "dtype": None}
        return inspect.Signature(
            [each(name, each.POSITIONAL_ONLY) for name in names]
            + [each("out", each.POSITIONAL_OR_KEYWORD, default=None)]
            + [each(name, each.KEYWORD_ONLY, default=value) for name, value in options.items()]
        )

    def call(
        self,
        *operands: Any,
        out: Array | tuple[Array] | None = None,
        where: Operand = True,
        casting: Any = "same_kind",
        dtype: DTypeLike | None = None,
        **others: object,
    ) -> Array:
        if others:
            raise TypeError(f"{self.name} got an unexpected keyword argument '{min(others)}'")
        inputs, outputs = operands[: self.function.nin], operands[self.function.nin :]
        if outputs and out is not None:
            raise TypeError(f"{self.name} got a second value for the keyword argument 'out'")
        out = _only(outputs or out)
        *given, where, _ = as_operands(*inputs, where, out)
        inputs = tuple(given)
        if dtype is not None and np.dtype(dtype) != bool:
            inputs = tuple(_converted(x, np.dtype(dtype), casting) for x in inputs)
        result = self.function(*inputs)
        if dtype is not None and result.dtype != dtype:
            raise TypeError(f"{self.name} gives {result.dtype} here, not {np.dtype(dtype)}")
        if out is None:
            shape = _core.broadcast_shapes(result.shape, getattr(where, "shape", ()))
            return _core.full(None, None, None, shape, result) if shape != result.shape else result
        if where is True:
            return stored(_core.broadcast_to(result, checked(out).shape), out, casting)
        result = result.astype(checked(out).dtype, casting=casting, copy=False)
        return _core.where(where, result, out, out=out)

    def _along(self, names: dict[str, str], remedy: str, x: Array, **options: Any) -> Array:
        if self.name not in names:
            raise TypeError(f"{self.name} has no such method; write it as a warpsmith.{remedy}")
        if options["dtype"] is None:
            del options["dtype"]
        result: Array = getattr(warpsmith, names[self.name])(x, **options)
        return result

    def reduce(
        self,
        x: Array,
        axis: Any = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        **selection: Any,
    ) -> Array:
        options = {
            "axis": axis,
            "dtype": dtype,
            "out": _only(out),
            "keepdims": keepdims,
            **selection,
        }
        return self._along(_REDUCTIONS, "Reduction", x, **options)

    def accumulate(self, x: Array, axis: int = 0, dtype: Any = None, out: Any = None) -> Array:
        if self.name in ("maximum", "minimum") and checked(x).dtype.kind in "biuf":
            x = x if dtype is None else x.astype(dtype, copy=False)
            return stored(
                _running_extreme(self.name == "maximum", x.dtype)(x, axis=axis), _only(out)
            )
        return self._along(_SCANS, "Scan", x, axis=axis, dtype=dtype, out=_only(out))

    def outer(self, a: Array, b: Array, /, **options: Any) -> Array:
        return self.function(checked(a).reshape(a.shape + (1,) * checked(b).ndim), b, **options)
