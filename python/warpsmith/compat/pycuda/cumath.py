"""Elementwise functions of GPUArrays. A result has its argument's dtype."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import warpsmith as ws

from .._array import Plan
from ._runtime.contexts import Stream
from .gpuarray import GPUArray, _elementwise


@functools.cache
def _keeping(name: str, dtype: np.dtype[Any]) -> Plan:
    if dtype.kind in "fc":
        function: Plan = getattr(ws, name)
        return function
    return ws.Elementwise("T x", "T y", f"y = {name}(x)", name=name)


def _unary(name: str) -> Callable[..., GPUArray]:
    def function(
        array: GPUArray,
        stream_or_out: Any = None,
        *,
        out: GPUArray | None = None,
        stream: Stream | None = None,
    ) -> GPUArray:
        if isinstance(stream_or_out, GPUArray):
            out = stream_or_out
        elif stream_or_out is not None:
            stream = stream_or_out
        return _elementwise(_keeping(name, array.dtype), [array], out, stream)

    function.__name__ = name
    return function


fabs, ceil, floor = map(_unary, ["abs", "ceil", "floor"])
exp, log, log10, sqrt = map(_unary, ["exp", "log", "log10", "sqrt"])
sin, cos, tan, asin, acos, atan = map(_unary, ["sin", "cos", "tan", "asin", "acos", "atan"])
sinh, cosh, tanh = map(_unary, ["sinh", "cosh", "tanh"])

# In double precision the scale is exact for every exponent that matters, taken in two halves.
_SCALE = "#define SCALE(x, e) ((double)(x) * exp2(floor((e) / 2.0)) * exp2(ceil((e) / 2.0)))"
_LDEXP = ws.Elementwise(
    "T x, E e", "T y", "y = x == 0 ? x : SCALE(x, trunc(e))", preamble=_SCALE, name="ldexp"
)
_FREXP = ws.Elementwise(
    "T x",
    "T y, T e",
    "e = x != 0 && isfinite(x) ? logb(x) + 1 : 0; y = SCALE(x, -e)",
    preamble=_SCALE,
    name="frexp",
)


def fmod(arg: GPUArray, mod: GPUArray, stream: Stream | None = None) -> GPUArray:
    remainder = _elementwise(ws.fmod, [arg, mod], None, stream)
    return remainder if remainder.dtype == arg.dtype else remainder.astype(arg.dtype, stream)


def ldexp(significand: GPUArray, exponent: GPUArray, stream: Stream | None = None) -> GPUArray:
    return _elementwise(_LDEXP, [significand, exponent], None, stream)


def _pair(function: Plan, arg: GPUArray, stream: Stream | None) -> tuple[GPUArray, GPUArray]:
    is_turned = not arg.flags.c_contiguous and arg.flags.f_contiguous
    first, second = arg._on(stream)._compute(function, arg.T if is_turned else arg)
    return (
        (arg._result(first.T), arg._result(second.T))
        if is_turned
        else (arg._result(first), arg._result(second))
    )


def frexp(arg: GPUArray, stream: Stream | None = None) -> tuple[GPUArray, GPUArray]:
    return _pair(_FREXP, arg, stream)


def modf(arg: GPUArray, stream: Stream | None = None) -> tuple[GPUArray, GPUArray]:
    """The fractional parts, and the integral parts."""
    return _pair(ws.modf, arg, stream)
