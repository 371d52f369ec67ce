"""OpenCL C's mathematical functions, for each element of an array."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import warpsmith as ws

from ._array import Array
from ._dtypes import declarations, dtype_to_ctype
from ._errors import left_out
from ._queues import CommandQueue
from ._snippets import Snippet

_Queue = CommandQueue | None

# Warpsmith has the first, for complex numbers too. The others are the driver's.
_OWN = """acos acosh asin asinh atan atanh cbrt ceil cos cosh exp exp2 expm1 fabs floor log log10
    log1p log2 rint sin sinh sqrt tan tanh trunc"""
_OF_DRIVER = (
    "acospi asinpi atanpi cospi erf erfc exp10 ilogb lgamma logb nan round sinpi tanpi tgamma"
)


@functools.cache
def _statement(body: str, parameters: str) -> Snippet:
    return Snippet(declarations(parameters), body, "clmath", None, "")


def _run(body: str, queue: _Queue, *inputs: Array, second: Any = None) -> Any:
    """The body sets z[i] from x[i] and y[i]. With `second`, a dtype, it also sets w[i]."""
    first = inputs[0]._on(queue)
    dtype = first.dtype if first.dtype.kind == "f" else np.promote_types(first.dtype, np.float32)
    outputs = [first._new_like_me(own) for own in (dtype, second) if own is not None]
    names = [*"zw"[: len(outputs)], *"xy"[: len(inputs)]]
    arrays = (*outputs, *inputs)
    parameters = ", ".join(
        f"{dtype_to_ctype(a.dtype)} *{n}" for a, n in zip(arrays, names, strict=True)
    )
    snippet = _statement(body.replace("REAL", dtype_to_ctype(dtype)), parameters)
    first._compute(lambda *natives: snippet._run(natives, None), *arrays)
    return tuple(outputs) if second else outputs[0]


def _unary(name: str) -> Callable[..., Any]:
    def own(array: Array, queue: _Queue = None) -> Any:
        is_complex = array.dtype.kind == "c"
        function = getattr(ws, "abs" if name == "fabs" and is_complex else name)
        return array._on(queue)._map(function, array)

    def of_driver(array: Array, queue: _Queue = None) -> Any:
        return _run("z[i] = NAN" if name == "nan" else f"z[i] = {name}((REAL)x[i])", queue, array)

    return own if name in _OWN.split() else of_driver


globals().update({name: _unary(name) for name in f"{_OWN} {_OF_DRIVER}".split()})


def fmod(arg: Array, mod: Array, queue: _Queue = None) -> Any:
    return arg._on(queue)._map(ws.fmod, arg, mod)


def atan2(y: Array, x: Array, queue: _Queue = None) -> Any:
    return y._on(queue)._map(ws.atan2, y, x)


def atan2pi(y: Array, x: Array, queue: _Queue = None) -> Any:
    return _run("z[i] = atan2pi((REAL)x[i], (REAL)y[i])", queue, y, x)


def ldexp(significand: Array, exponent: Array, queue: _Queue = None) -> Any:
    return _run("z[i] = ldexp((REAL)x[i], (int)y[i])", queue, significand, exponent)


def frexp(arg: Array, queue: _Queue = None) -> Any:
    return _run("int e; z[i] = frexp((REAL)x[i], &e); w[i] = e", queue, arg, second=np.int32)


def modf(arg: Array, queue: _Queue = None) -> Any:
    """The fractional part, then the whole one."""
    body = "REAL whole; z[i] = modf((REAL)x[i], &whole); w[i] = whole"
    return _run(body, queue, arg, second=arg.dtype.type)


bessel_jn = left_out("clmath.bessel_jn", "Bessel functions")
bessel_yn = left_out("clmath.bessel_yn", "Bessel functions")
hankel_01 = left_out("clmath.hankel_01", "Bessel functions")
