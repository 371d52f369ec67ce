"""The rarer parts of NumPy's ufuncs, which the extension's functions hand over."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import checked, stored
from .._base.kinds import as_dtype
from .._base.operands import as_arrays
from .._basics.creation import as_operands, asarray
from .._core import Array
from .._index import combining
from . import folding

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from .._core import Operand, Order


def _only(out: Array | tuple[Array] | None) -> Array | None:
    return out[0] if isinstance(out, tuple) and len(out) == 1 else out


def _converted(x: Any, dtype: np.dtype[Any], casting: Any) -> Any:
    if isinstance(x, Array | np.generic):
        return x.astype(dtype, casting=casting, copy=False)
    if not np.can_cast(_core.result_type(x, dtype), dtype, casting):
        raise TypeError(f"cannot cast {x!r} to {dtype} by the rule {casting!r}")
    return dtype.type(x)


class Ufunc:
    def __init__(self, function: _core.Function) -> None:
        self.function, self.name = function, function.__name__

    def signature(self) -> inspect.Signature:
        each, count = inspect.Parameter, self.function.nin
        names = [f"x{i + 1}" for i in range(count)] if count > 1 else ["x"]
        names = ["condition", "x1", "x2"] if self.name == "where" else names
        options = {"where": True, "casting": "same_kind", "order": "K", "dtype": None}
        options |= {"subok": True, "signature": None}
        kind = each.POSITIONAL_ONLY if count > 1 else each.POSITIONAL_OR_KEYWORD
        inputs = [each(name, kind) for name in names]
        if self.name == "where":
            inputs[1:] = [x.replace(default=None) for x in inputs[1:]]
        return inspect.Signature(
            inputs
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
        order: Order = None,
        subok: bool = True,
        signature: Any = None,
        **others: object,
    ) -> Array:
        if not operands:
            if "x" not in others:
                raise TypeError(f"{self.name} needs the argument 'x'")
            operands = (others.pop("x"),)
        if others:
            raise TypeError(f"{self.name} got an unexpected keyword argument '{min(others)}'")
        inputs, outputs = operands[: self.function.nin], operands[self.function.nin :]
        if outputs and out is not None:
            raise TypeError(f"{self.name} got a second value for the keyword argument 'out'")
        out = _only(outputs or out)
        *given, where, _ = as_operands(*inputs, where, out)
        inputs = tuple(given)
        if signature is not None:
            if dtype is not None:
                raise TypeError("signature and dtype mean the same; give only one")
            *types, dtype = (
                list(signature.replace("->", "")) if isinstance(signature, str) else signature
            )
            pairs = zip(inputs, types, strict=True)
            inputs = tuple(
                x if t is None else _converted(x, as_dtype(t), casting) for x, t in pairs
            )
        if dtype is not None and as_dtype(dtype).kind != "b" and not (signature and all(types)):
            inputs = tuple(_converted(x, as_dtype(dtype), casting) for x in inputs)
        result = self.function(*inputs)
        if dtype is not None and result.dtype != dtype:
            raise TypeError(f"{self.name} gives {result.dtype} here, not {as_dtype(dtype)}")
        if out is None:
            shape = _core.broadcast_shapes(result.shape, getattr(where, "shape", ()))
            result = (
                _core.full(None, None, None, shape, result) if shape != result.shape else result
            )
            return result if order is None else asarray(result, order=order)
        if where is True:
            return stored(_core.broadcast_to(result, checked(out).shape), out, casting)
        result = result.astype(checked(out).dtype, casting=casting, copy=False)
        return _core.where(where, result, out, out=out)

    def nout(self) -> int:
        return 1

    def nargs(self) -> int:
        return self.function.nin + 1

    def identity(self) -> Any:
        return folding.IDENTITIES.get(self.name)

    def _binary(self, method: str) -> _core.Function:
        if self.function.nin != 2:
            raise ValueError(f"{method} needs a function of two inputs, which {self.name} is not")
        return self.function

    def reduce(
        self,
        array: Any,
        axis: Any = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Array:
        out = _only(out)
        dtype = out.dtype if dtype is None and out is not None else dtype
        return stored(
            folding.reduce(self._binary("reduce"), array, axis, dtype, keepdims, initial, where),
            out,
        )

    def accumulate(self, array: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Array:
        return stored(
            folding.accumulate(self._binary("accumulate"), array, axis, dtype), _only(out)
        )

    def reduceat(
        self, array: Any, indices: Any, axis: int = 0, dtype: Any = None, out: Any = None
    ) -> Array:
        return stored(
            folding.reduceat(self._binary("reduceat"), array, indices, axis, dtype), _only(out)
        )

    def at(self, x: Array, indices: Any, b: Any = None, /) -> None:
        if self.function.nin != 1 + (b is not None):
            raise ValueError(f"{self.name} takes {self.function.nin} inputs, also in the method at")
        combining.apply_at(self.function, checked(x), indices, b)

    def outer(self, a: Any, b: Any, /, **options: Any) -> Array:
        a, b = as_arrays(a, b)
        return self._binary("outer")(a.reshape(a.shape + (1,) * b.ndim), b, **options)
