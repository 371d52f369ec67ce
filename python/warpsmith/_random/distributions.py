"""The distributions of single numbers that are methods of Generator, beside the extension's own."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .parameters import Draw

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .._core import Array, Generator, Shape

__all__ = [
    "beta",
    "binomial",
    "chisquare",
    "f",
    "gamma",
    "geometric",
    "gumbel",
    "hypergeometric",
    "laplace",
    "logistic",
    "lognormal",
    "logseries",
    "negative_binomial",
    "noncentral_chisquare",
    "noncentral_f",
    "pareto",
    "power",
    "rayleigh",
    "standard_cauchy",
    "standard_gamma",
    "standard_t",
    "triangular",
    "vonmises",
    "wald",
    "weibull",
    "zipf",
]


def _chisquare(draw: Draw, freedom: Array) -> Array:
    return 2 * draw.gamma(freedom / 2)


def _noncentral(draw: Draw, freedom: Array, shift: Array) -> Array:
    return _chisquare(draw, freedom + 2 * draw.sample("poisson", draw.real, shift / 2))


def _chance(draw: Draw) -> Array:
    return draw.get("p", lambda x: (x > 0) & (x <= 1), "above 0, and at most 1")


def standard_gamma(
    rng: Generator,
    /,
    shape: ArrayLike,
    size: Shape | None = None,
    dtype: Any = None,
    out: Array | None = None,
    **options: Any,
) -> Array:
    """Gamma numbers of scale 1, whose mean is `shape`.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, {"dtype": dtype, "out": out, **options}, shape=shape)
    return draw.give(draw.gamma(draw.not_negative("shape")))


def gamma(
    rng: Generator,
    /,
    shape: ArrayLike,
    scale: ArrayLike = 1.0,
    size: Shape | None = None,
    **options: Any,
) -> Array:
    """Gamma numbers with the parameters `shape` and `scale`, whose product is their mean.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, shape=shape, scale=scale)
    return draw.give(draw.not_negative("scale") * draw.gamma(draw.not_negative("shape")))


def beta(
    rng: Generator, /, a: ArrayLike, b: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """Beta numbers from 0 to 1, with the positive parameters `a` and `b`.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, a=a, b=b)
    return draw.give(draw.sample("beta", draw.real, draw.positive("a"), draw.positive("b")))


def chisquare(rng: Generator, /, df: ArrayLike, size: Shape | None = None, **options: Any) -> Array:
    """Chi-squared numbers of df degrees of freedom.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, df=df)
    return draw.give(_chisquare(draw, draw.positive("df")))


def noncentral_chisquare(
    rng: Generator, /, df: ArrayLike, nonc: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """Chi-squared numbers whose normal terms have means with the squared length nonc.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, df=df, nonc=nonc)
    return draw.give(_noncentral(draw, draw.positive("df"), draw.not_negative("nonc")))


def f(
    rng: Generator, /, dfnum: ArrayLike, dfden: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """Ratios of two chi-squared numbers, each divided by its degrees of freedom.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, dfnum=dfnum, dfden=dfden)
    above, below = draw.positive("dfnum"), draw.positive("dfden")
    return draw.give(_chisquare(draw, above) * below / (_chisquare(draw, below) * above))


def noncentral_f(
    rng: Generator,
    /,
    dfnum: ArrayLike,
    dfden: ArrayLike,
    nonc: ArrayLike,
    size: Shape | None = None,
    **options: Any,
) -> Array:
    """Like f, with a noncentral numerator.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, dfnum=dfnum, dfden=dfden, nonc=nonc)
    above, below = draw.positive("dfnum"), draw.positive("dfden")
    numerator = _noncentral(draw, above, draw.not_negative("nonc"))
    return draw.give(numerator * below / (_chisquare(draw, below) * above))


def standard_t(
    rng: Generator, /, df: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """Student's t numbers of df degrees of freedom.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, df=df)
    freedom = draw.positive("df")
    return draw.give(draw.normal() * _core.sqrt(freedom / _chisquare(draw, freedom)))


def standard_cauchy(rng: Generator, /, size: Shape | None = None, **options: Any) -> Array:
    """Cauchy numbers about 0, of scale 1.

    `size` is the result's shape. Unlike NumPy's, it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options)
    return draw.give(_core.tan(math.pi * (draw.inner() - 0.5)))


def gumbel(
    rng: Generator,
    /,
    loc: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    size: Shape | None = None,
    **options: Any,
) -> Array:
    """Gumbel numbers, the limit of maxima, with the mode `loc` and the width `scale`.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, loc=loc, scale=scale)
    return draw.give(
        draw.get("loc") - draw.not_negative("scale") * _core.log(-_core.log(draw.inner()))
    )


def laplace(
    rng: Generator,
    /,
    loc: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    size: Shape | None = None,
    **options: Any,
) -> Array:
    """Exponential numbers of mean `scale`, on either side of `loc`.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, loc=loc, scale=scale)
    mean, spread, u = draw.get("loc"), draw.not_negative("scale"), draw.inner()
    return draw.give(
        mean + spread * _core.copysign(_core.log(2 * _core.minimum(u, 1 - u)), u - 0.5)
    )


def logistic(
    rng: Generator,
    /,
    loc: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    size: Shape | None = None,
    **options: Any,
) -> Array:
    """Logistic numbers, with the mean `loc` and the width `scale`.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, loc=loc, scale=scale)
    mean, spread, u = draw.get("loc"), draw.not_negative("scale"), draw.inner()
    return draw.give(mean + spread * _core.log(u / (1 - u)))


def lognormal(
    rng: Generator,
    /,
    mean: ArrayLike = 0.0,
    sigma: ArrayLike = 1.0,
    size: Shape | None = None,
    **options: Any,
) -> Array:
    """Numbers whose logarithms are normal, with that `mean` and the standard deviation `sigma`.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, mean=mean, sigma=sigma)
    return draw.give(_core.exp(draw.get("mean") + draw.not_negative("sigma") * draw.normal()))


def pareto(rng: Generator, /, a: ArrayLike, size: Shape | None = None, **options: Any) -> Array:
    """Pareto numbers of the second kind, which start at 0.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, a=a)
    return draw.give(_core.expm1(1 / draw.positive("a") * draw.exponential()))


def power(rng: Generator, /, a: ArrayLike, size: Shape | None = None, **options: Any) -> Array:
    """Numbers from 0 to 1 whose density is a * x ** (a - 1).

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, a=a)
    return draw.give(_core.exp(-1 / draw.positive("a") * draw.exponential()))


def rayleigh(
    rng: Generator, /, scale: ArrayLike = 1.0, size: Shape | None = None, **options: Any
) -> Array:
    """The lengths of normal vectors in a plane, whose parts have the standard deviation `scale`.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, scale=scale)
    return draw.give(draw.not_negative("scale") * _core.sqrt(2 * draw.exponential()))


def weibull(rng: Generator, /, a: ArrayLike, size: Shape | None = None, **options: Any) -> Array:
    """Weibull numbers of shape a and scale 1.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, a=a)
    shape = draw.not_negative("a")
    return draw.give(_core.where(shape == 0, 0, draw.exponential() ** (1 / shape)))


def triangular(
    rng: Generator,
    /,
    left: ArrayLike,
    mode: ArrayLike,
    right: ArrayLike,
    size: Shape | None = None,
    **options: Any,
) -> Array:
    """Numbers whose density rises from left to mode, and falls to right.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, left=left, mode=mode, right=right)
    draw.require(
        lambda a, b, c: (a <= b) & (b <= c) & (a < c),
        "left, mode and right must ascend, and not all be equal",
    )
    low, peak, high, u = draw.get("left"), draw.get("mode"), draw.get("right"), draw.uniform()
    rising = low + _core.sqrt(u * (peak - low) * (high - low))
    falling = high - _core.sqrt((1 - u) * (high - peak) * (high - low))
    return draw.give(_core.where(u * (high - low) < peak - low, rising, falling))


def vonmises(
    rng: Generator, /, mu: ArrayLike, kappa: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """Angles from -pi to pi about mu, which lie closer as kappa grows.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, mu=mu, kappa=kappa)
    angles = draw.get("mu") + draw.sample("vonmises", draw.real, draw.not_negative("kappa"))
    return draw.give(angles - math.tau * _core.rint(angles / math.tau))


def wald(
    rng: Generator, /, mean: ArrayLike, scale: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """Inverse Gaussian numbers, with that `mean` and the shape parameter `scale`.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, mean=mean, scale=scale)
    centre = draw.positive("mean")
    y = centre / (2 * draw.positive("scale")) * _core.square(draw.normal())
    ratio = 1 + y + _core.sqrt(y * (y + 2))  # of the greater root to the mean
    return draw.give(
        _core.where(draw.uniform() * (1 + ratio) < ratio, centre / ratio, centre * ratio)
    )


def binomial(
    rng: Generator, /, n: ArrayLike, p: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """The successes in n trials that each have the chance p.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, "iu", n=n, p=p)
    chance = draw.get("p", lambda x: (x >= 0) & (x <= 1), "from 0 to 1")
    return draw.give(draw.sample("binomial", np.int64, draw.not_negative("n", np.int64), chance))


def negative_binomial(
    rng: Generator, /, n: ArrayLike, p: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """The failures before the nth success, in trials that each have the chance p.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, "iu", n=n, p=p)
    chance = _chance(draw)
    means = draw.gamma(draw.positive("n")) * ((1 - chance) / chance)
    return draw.give(draw.sample("poisson", np.int64, _core.minimum(means, 2.0**62)))


def geometric(rng: Generator, /, p: ArrayLike, size: Shape | None = None, **options: Any) -> Array:
    """The trials up to the first success, when each has the chance p.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, "iu", p=p)
    rate = -_core.log1p(-_chance(draw))
    return draw.give(_core.floor(draw.exponential() / rate) + 1)


def hypergeometric(
    rng: Generator,
    /,
    ngood: ArrayLike,
    nbad: ArrayLike,
    nsample: ArrayLike,
    size: Shape | None = None,
    **options: Any,
) -> Array:
    """The good ones among nsample items that are drawn from ngood and nbad.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, "iu", ngood=ngood, nbad=nbad, nsample=nsample)
    counts = [draw.not_negative(name, np.int64) for name in ("ngood", "nbad", "nsample")]
    draw.require(lambda a, b, n: n <= a + b, "nsample must not exceed ngood + nbad")
    return draw.give(draw.sample("hypergeometric", np.int64, *counts))


def logseries(rng: Generator, /, p: ArrayLike, size: Shape | None = None, **options: Any) -> Array:
    """Counts from 1, whose chances are in proportion to p ** k / k.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, "iu", p=p)
    base = draw.get("p", lambda x: (x >= 0) & (x < 1), "from 0 up to 1")
    # It is a geometric count, whose chance is (1 - p) to a uniform power.
    rate = -_core.log(-_core.expm1(draw.inner() * _core.log1p(-base)))
    return draw.give(_core.floor(draw.exponential() / rate) + 1)


def zipf(rng: Generator, /, a: ArrayLike, size: Shape | None = None, **options: Any) -> Array:
    """Counts from 1, whose chances are in proportion to k ** -a.

    The parameters may be arrays. `size` is the result's shape, by default theirs. Unlike NumPy's,
    it also takes `dtype`, `out` and `device`.
    """
    draw = Draw(rng, size, options, "iu", a=a)
    return draw.give(draw.sample("zipf", np.int64, draw.get("a", lambda x: x > 1, "above 1")))
