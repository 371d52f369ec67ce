from .._core import Function

erf: Function
"""The error function. It takes complex numbers too."""
erfc: Function
"""1 - erf(x), accurate for large x. It takes complex numbers too."""
erfcx: Function
"""exp(x ** 2) * erfc(x). It takes complex numbers too."""
erfinv: Function
"""The inverse of erf."""
erfcinv: Function
"""The inverse of erfc."""
ndtr: Function
"""The standard normal distribution's probability below x. It takes complex numbers too."""
log_ndtr: Function
"""log(ndtr(x)), accurate in both tails. It takes complex numbers too."""
ndtri: Function
"""The inverse of ndtr."""
expit: Function
"""1 / (1 + exp(-x))."""
log_expit: Function
"""log(expit(x)), without overflow."""
logit: Function
"""log(p / (1 - p)), the inverse of expit."""
xlogy: Function
"""x * log(y), and 0 where x is 0. It takes complex numbers too."""
xlog1py: Function
"""x * log1p(y), and 0 where x is 0. It takes complex numbers too."""
entr: Function
"""-x * log(x), and 0 where x is 0."""
gamma: Function
"""The gamma function. It takes complex numbers too."""
gammaln: Function
"""log(abs(gamma(x)))."""
loggamma: Function
"""log(gamma(x)), NaN for a negative real x. For complex x, it is cut along the negative axis."""
gammasgn: Function
"""The sign of gamma(x)."""
rgamma: Function
"""1 / gamma(x). It takes complex numbers too."""
psi: Function
"""The derivative of gammaln. It takes complex numbers too."""
beta: Function
"""gamma(a) * gamma(b) / gamma(a + b)."""
betaln: Function
"""log(abs(beta(a, b)))."""
gammainc: Function
"""The regularised lower incomplete gamma function of a and x."""
gammaincc: Function
"""1 - gammainc(a, x), accurate where that is small."""
gammaincinv: Function
"""The x for which gammainc(a, x) is y."""
gammainccinv: Function
"""The x for which gammaincc(a, x) is y."""
betainc: Function
"""The regularised incomplete beta function of a, b and x."""
betaincc: Function
"""1 - betainc(a, b, x), accurate where that is small."""
betaincinv: Function
"""The x for which betainc(a, b, x) is y."""
betainccinv: Function
"""The x for which betaincc(a, b, x) is y."""
j0: Function
"""The Bessel function of the first kind, of order 0."""
j1: Function
"""The Bessel function of the first kind, of order 1."""
y0: Function
"""The Bessel function of the second kind, of order 0."""
y1: Function
"""The Bessel function of the second kind, of order 1."""
i0e: Function
"""i0(x) * exp(-abs(x))."""
i1: Function
"""The modified Bessel function of the first kind, of order 1."""
i1e: Function
"""i1(x) * exp(-abs(x))."""
k0: Function
"""The modified Bessel function of the second kind, of order 0."""
k0e: Function
"""k0(x) * exp(x)."""
k1: Function
"""The modified Bessel function of the second kind, of order 1."""
k1e: Function
"""k1(x) * exp(x)."""
