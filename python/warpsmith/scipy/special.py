"""Special functions, as in scipy.special. They fuse like any arithmetic."""

from typing import Any

import warpsmith as ws

from .._core import (
    beta,
    betainc,
    betaincc,
    betainccinv,
    betaincinv,
    betaln,
    entr,
    erf,
    erfc,
    erfcinv,
    erfcx,
    erfinv,
    expit,
    gamma,
    gammainc,
    gammaincc,
    gammainccinv,
    gammaincinv,
    gammaln,
    gammasgn,
    i0e,
    i1,
    i1e,
    j0,
    j1,
    k0,
    k0e,
    k1,
    k1e,
    log_expit,
    log_ndtr,
    loggamma,
    logit,
    ndtr,
    ndtri,
    psi,
    rgamma,
    xlog1py,
    xlogy,
    y0,
    y1,
)
from .._core import psi as digamma
from ._arguments import inexact, on_device

__all__ = ["beta", "betainc", "betaincc", "betainccinv", "betaincinv", "betaln", "digamma", "entr"]
__all__ += ["erf", "erfc", "erfcinv", "erfcx", "erfinv", "expit", "expm1", "gamma", "gammainc"]
__all__ += ["gammaincc", "gammainccinv", "gammaincinv", "gammaln", "gammasgn", "i0e", "i1", "i1e"]
__all__ += ["j0", "j1", "k0", "k0e", "k1", "k1e", "log1p", "log_expit", "log_ndtr", "log_softmax"]
__all__ += ["logit", "logsumexp", "ndtr", "ndtri", "psi", "rgamma", "softmax", "xlog1py", "xlogy"]
__all__ += ["i0", "loggamma", "y0", "y1"]

i0 = ws.i0


def _floats(x: Any, *others: Any) -> ws.Array:
    array = on_device(x, *others)
    return array if array.dtype.kind in "fc" else array.astype(inexact(array))


def expm1(x: Any, /, out: ws.Array | None = None) -> ws.Array:
    """exp(x) - 1, accurate for small x. It takes complex numbers too."""
    return ws.expm1(_floats(x), out=out)


def log1p(x: Any, /, out: ws.Array | None = None) -> ws.Array:
    """log(1 + x), accurate for small x. It takes complex numbers too."""
    return ws.log1p(_floats(x), out=out)


def softmax(x: Any, axis: Any = None) -> ws.Array:
    """exp(x) divided by its sum along the axes, without overflow.

    `axis` is one axis, a tuple of them, or by default all.
    """
    x = _floats(x)
    powers = ws.exp(x - ws.max(x, axis=axis, keepdims=True))
    return powers / ws.sum(powers, axis=axis, keepdims=True)


def _finite_peak(x: ws.Array, axis: Any) -> ws.Array:
    peak = ws.max(x.real, axis=axis, keepdims=True)
    return ws.where(ws.isfinite(peak), peak, 0)


def log_softmax(x: Any, axis: Any = None) -> ws.Array:
    """log(softmax(x)), without underflow.

    `axis` is one axis, a tuple of them, or by default all.
    """
    x = _floats(x)
    shifted: ws.Array = x - _finite_peak(x, axis)
    return shifted - ws.log(ws.sum(ws.exp(shifted), axis=axis, keepdims=True))


def logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> Any:
    """log(sum(b * exp(a))), without overflow. With `return_sign`, its magnitude's and its sign.

    `axis` and `keepdims` are as for sum.
    """
    a = ws.atleast_1d(_floats(a, b))
    if b is not None:
        a = ws.where(on_device(b, a) == 0, -ws.inf, a)
    if a.size:
        peak = _finite_peak(a, axis)
        terms = ws.exp(a - peak)
    else:
        peak, terms = ws.sum(a, axis=axis, keepdims=True), a
    terms, is_top = terms if b is None else terms * b, a.real == peak
    top, rest = (
        ws.sum(ws.where(mask, terms, 0), axis=axis, keepdims=keepdims) for mask in (is_top, ~is_top)
    )
    total, peak = top + rest, peak.reshape(top.shape)
    logarithm = ws.log(abs(total) if return_sign else total)
    if total.dtype.kind != "c":
        # Terms far below the largest are lost in the total, but not in this.
        careful = ws.log(abs(top) if return_sign else top) + ws.log1p(rest / top)
        logarithm = ws.where(abs(rest) < abs(top), careful, logarithm)
    return (logarithm + peak, ws.sign(total)) if return_sign else logarithm + peak
