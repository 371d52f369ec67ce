"""OpenCL C's mathematical functions, for each element of an array."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import warpsmith as ws

from ._array import Array
from ._arrays.dtypes import declarations, dtype_to_ctype
from ._arrays.snippets import Snippet
from ._runtime.queues import CommandQueue
from .characterize import has_double_support

_Queue = CommandQueue | None

# Warpsmith has the first, for complex numbers too. The others are the driver's.
_OWN = """acos acosh asin asinh atan atanh cbrt ceil cos cosh exp exp2 expm1 fabs floor log log10
    log1p log2 rint sin sinh sqrt tan tanh trunc"""
_OF_DRIVER = (
    "acospi asinpi atanpi cospi erf erfc exp10 ilogb lgamma logb nan round sinpi tanpi tgamma"
)


@functools.cache
def _statement(body: str, parameters: str, preamble: str = "") -> Snippet:
    return Snippet(declarations(parameters), body, "clmath", None, preamble)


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


def _bessel(body: str, order: int, x: Array, queue: _Queue, count: int = 1) -> list[Any]:
    """The body sets cdouble_t results from `order` and `z`."""
    first = x._on(queue)
    if not has_double_support(first._queue_or().device):
        raise NotImplementedError("pyopencl.clmath: Bessel functions need a device with float64")
    dtype = x.dtype if x.dtype.kind in "fc" else np.dtype(np.float64)
    outputs = [first._new_like_me(dtype) for _ in range(count)]
    item, is_complex = dtype_to_ctype(dtype), dtype.kind == "c"
    stores = "".join(
        f"out{k}[i] = {item[:-1] + 'cast' if is_complex else 'cdouble_real'}(result{k});"
        for k in range(count)
    )
    snippet = _statement(
        f"cdouble_t z = cdouble_{'cast' if is_complex else 'fromreal'}(x[i]); {body}; {stores}",
        "".join(f"{item} *out{k}, " for k in range(count))
        + f"{dtype_to_ctype(x.dtype)} *x, int order",
        "#include <warpsmith-bessel.cl>",
    )
    first._compute(lambda *natives: snippet._run((*natives, order), None), *outputs, x)
    return outputs


def bessel_jn(n: int, x: Array, queue: _Queue = None) -> Any:
    return _bessel("cdouble_t result0 = bessel_j(order, z)", n, x, queue)[0]


def bessel_yn(n: int, x: Array, queue: _Queue = None) -> Any:
    if x.dtype.kind == "c":
        raise NotImplementedError("pyopencl.clmath.bessel_yn takes real numbers, as in PyOpenCL")
    return _bessel("cdouble_t result0 = cdouble_new(bessel_y(order, z.x), 0)", n, x, queue)[0]


def hankel_01(x: Array, queue: _Queue = None) -> tuple[Any, ...]:
    """Hankel's functions of the first kind, of the orders 0 and 1."""
    z = x if x.dtype.kind == "c" else x.astype(np.promote_types(x.dtype, np.complex64), queue)
    return tuple(
        _bessel("cdouble_t result0 = hankel(0, z), result1 = hankel(1, z)", 0, z, queue, 2)
    )
