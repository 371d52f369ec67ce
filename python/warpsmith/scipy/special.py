"""Special functions of real arguments, as in scipy.special. They fuse like any arithmetic."""

from typing import Any

import warpsmith as ws

from .._core import documented
from ._arguments import inexact, on_device

__all__ = ["beta", "betainc", "betaincc", "betainccinv", "betaincinv", "betaln", "digamma", "entr"]
__all__ += ["erf", "erfc", "erfcinv", "erfcx", "erfinv", "expit", "expm1", "gamma", "gammainc"]
__all__ += ["gammaincc", "gammainccinv", "gammaincinv", "gammaln", "gammasgn", "i0e", "i1", "i1e"]
__all__ += ["j0", "j1", "k0", "k0e", "k1", "k1e", "log1p", "log_expit", "log_ndtr", "log_softmax"]
__all__ += ["logit", "logsumexp", "ndtr", "ndtri", "psi", "rgamma", "softmax", "xlog1py", "xlogy"]
__all__ += ["i0", "y0", "y1"]

erf = documented("erf", "The error function.")
erfc = documented("erfc", "1 - erf(x), accurate for large x.")
erfcx = documented("erfcx", "exp(x ** 2) * erfc(x).")
erfinv = documented("erfinv", "The inverse of erf.")
erfcinv = documented("erfcinv", "The inverse of erfc.")
ndtr = documented("ndtr", "The standard normal distribution's probability below x.")
log_ndtr = documented("log_ndtr", "log(ndtr(x)), accurate in both tails.")
ndtri = documented("ndtri", "The inverse of ndtr.")
expit = documented("expit", "1 / (1 + exp(-x)).")
log_expit = documented("log_expit", "log(expit(x)), without overflow.")
logit = documented("logit", "log(p / (1 - p)), the inverse of expit.")
xlogy = documented("xlogy", "x * log(y), and 0 where x is 0.")
xlog1py = documented("xlog1py", "x * log1p(y), and 0 where x is 0.")
entr = documented("entr", "-x * log(x), and 0 where x is 0.")
gamma = documented("gamma", "The gamma function.")
gammaln = documented("gammaln", "log(abs(gamma(x))).")
gammasgn = documented("gammasgn", "The sign of gamma(x).")
rgamma = documented("rgamma", "1 / gamma(x).")
psi = documented("psi", "The derivative of gammaln.")
beta = documented("beta", "gamma(a) * gamma(b) / gamma(a + b).")
betaln = documented("betaln", "log(abs(beta(a, b))).")
gammainc = documented("gammainc", "The regularised lower incomplete gamma function of a and x.")
gammaincc = documented("gammaincc", "1 - gammainc(a, x), accurate where that is small.")
gammaincinv = documented("gammaincinv", "The x for which gammainc(a, x) is y.")
gammainccinv = documented("gammainccinv", "The x for which gammaincc(a, x) is y.")
betainc = documented("betainc", "The regularised incomplete beta function of a, b and x.")
betaincc = documented("betaincc", "1 - betainc(a, b, x), accurate where that is small.")
betaincinv = documented("betaincinv", "The x for which betainc(a, b, x) is y.")
betainccinv = documented("betainccinv", "The x for which betaincc(a, b, x) is y.")
j0 = documented("j0", "The Bessel function of the first kind, of order 0.")
j1 = documented("j1", "The Bessel function of the first kind, of order 1.")
y0 = documented("y0", "The Bessel function of the second kind, of order 0.")
y1 = documented("y1", "The Bessel function of the second kind, of order 1.")
i0e = documented("i0e", "i0(x) * exp(-abs(x)).")
i1 = documented("i1", "The modified Bessel function of the first kind, of order 1.")
i1e = documented("i1e", "i1(x) * exp(-abs(x)).")
k0 = documented("k0", "The modified Bessel function of the second kind, of order 0.")
k0e = documented("k0e", "k0(x) * exp(x).")
k1 = documented("k1", "The modified Bessel function of the second kind, of order 1.")
k1e = documented("k1e", "k1(x) * exp(x).")
digamma, expm1, i0, log1p = psi, ws.expm1, ws.i0, ws.log1p


def _floats(x: Any, *others: Any) -> ws.Array:
    array = on_device(x, *others)
    return array if array.dtype.kind in "fc" else array.astype(inexact(array))


def softmax(x: Any, axis: Any = None) -> ws.Array:
    """exp(x) divided by its sum along the axes, without overflow."""
    x = _floats(x)
    powers = ws.exp(x - ws.max(x, axis=axis, keepdims=True))
    return powers / ws.sum(powers, axis=axis, keepdims=True)


def _finite_peak(x: ws.Array, axis: Any) -> ws.Array:
    peak = ws.max(x.real, axis=axis, keepdims=True)
    return ws.where(ws.isfinite(peak), peak, 0)


def log_softmax(x: Any, axis: Any = None) -> ws.Array:
    """log(softmax(x)), without underflow."""
    x = _floats(x)
    shifted: ws.Array = x - _finite_peak(x, axis)
    return shifted - ws.log(ws.sum(ws.exp(shifted), axis=axis, keepdims=True))


def logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> Any:
    """log(sum(b * exp(a))), without overflow. With `return_sign`, its magnitude's and its sign."""
    a = ws.atleast_1d(_floats(a, b))
    if b is not None:
        a = ws.where(on_device(b, a) == 0, -ws.inf, a)
    if a.size:
        peak = _finite_peak(a, axis)
        terms = ws.exp(a - peak)
    else:
        peak, terms = ws.sum(a, axis=axis, keepdims=True), a
    total = ws.sum(terms if b is None else terms * b, axis=axis, keepdims=keepdims)
    result = ws.log(abs(total) if return_sign else total) + peak.reshape(total.shape)
    return (result, ws.sign(total)) if return_sign else result
