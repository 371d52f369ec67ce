"""NumPy's older interface, RandomState, over a Generator."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from .. import _core
from .._core import Generator
from . import distributions, sampling, seeding
from .seeding import default_rng, read_state

if TYPE_CHECKING:
    from .._core import Array, DeviceLike, Shape


_core.extend_generator(
    {name: getattr(home, name) for home in (distributions, sampling) for name in home.__all__}
    | {"spawn": seeding.spawn, "bit_generator": property(seeding.bit_generator)}
)


def _forwarded(name: str) -> Any:
    @functools.wraps(getattr(Generator, name), ("__doc__",), ())
    def method(self: RandomState, /, *arguments: Any, **options: Any) -> Any:
        return getattr(self.generator, name)(*arguments, **options)

    method.__name__, method.__qualname__ = name, f"RandomState.{name}"
    return method


class RandomState:
    """Draws what default_rng(seed) does, under the names of NumPy's RandomState.

    `seed` is as for default_rng. It draws on `device`, by default the current one. The numbers are
    not NumPy's for the same seed.
    """

    __module__ = "warpsmith.random"

    def __init__(self, seed: Any = None, *, device: DeviceLike = None) -> None:
        self.generator = default_rng(seed, device=device)

    def seed(self, seed: Any = None) -> None:
        """Start again, from a seed or else from the operating system's randomness."""
        self.generator = default_rng(seed, device=self.generator.device)

    def get_state(self, legacy: bool = True) -> Any:
        """What set_state needs to go on from here: a tuple, or if not `legacy` a dict."""
        state = self.generator.bit_generator.state
        return ("Philox", *state["state"].values()) if legacy else state

    def set_state(self, state: Any) -> None:
        """Go on from where get_state was called."""
        if not isinstance(state, dict):
            state = {"bit_generator": state[0], "state": {"seed": state[1], "position": state[2]}}
        self.generator = Generator(*read_state(state), self.generator.device)

    def rand(self, *shape: int, **options: Any) -> Array:
        """Uniform numbers from 0 up to 1, with these extents."""
        return self.generator.random(shape, **options)

    def randn(self, *shape: int, **options: Any) -> Array:
        """Standard normal numbers, with these extents."""
        return self.generator.standard_normal(shape, **options)

    def randint(
        self,
        low: Any,
        high: Any = None,
        size: Shape | None = None,
        dtype: Any = None,
        **options: Any,
    ) -> Array:
        """Equally likely integers from low up to high, or from 0 up to low.

        `size` is the result's shape, and `dtype` an integer type. The upper bound is left out.
        """
        low, high = (int(x) if isinstance(x, float) else x for x in (low, high))
        return self.generator.integers(low, high, size, dtype, **options)

    def uniform(
        self, low: Any = 0.0, high: Any = 1.0, size: Shape | None = None, **options: Any
    ) -> Array:
        """Uniform numbers between low and high. Two numbers may come in either order.

        `size` is the result's shape.
        """
        if isinstance(low, int | float) and isinstance(high, int | float) and high < low:
            low, high = high, low
        return self.generator.uniform(low, high, size, **options)

    def random_integers(self, low: Any, high: Any = None, size: Shape | None = None) -> Array:
        """Equally likely integers from low to high inclusive, or from 1 to low.

        `size` is the result's shape.
        """
        low, high = (1, low) if high is None else (low, high)
        return self.generator.integers(low, high, size, endpoint=True)

    def tomaxint(self, size: Shape | None = None) -> Array:
        """Equally likely integers from 0 to the greatest int64.

        `size` is the result's shape.
        """
        return self.generator.integers(2**63, size=size)

    beta = _forwarded("beta")
    binomial = _forwarded("binomial")
    bytes = _forwarded("bytes")
    chisquare = _forwarded("chisquare")
    choice = _forwarded("choice")
    dirichlet = _forwarded("dirichlet")
    exponential = _forwarded("exponential")
    f = _forwarded("f")
    gamma = _forwarded("gamma")
    geometric = _forwarded("geometric")
    gumbel = _forwarded("gumbel")
    hypergeometric = _forwarded("hypergeometric")
    laplace = _forwarded("laplace")
    logistic = _forwarded("logistic")
    lognormal = _forwarded("lognormal")
    logseries = _forwarded("logseries")
    multinomial = _forwarded("multinomial")
    multivariate_normal = _forwarded("multivariate_normal")
    negative_binomial = _forwarded("negative_binomial")
    noncentral_chisquare = _forwarded("noncentral_chisquare")
    noncentral_f = _forwarded("noncentral_f")
    normal = _forwarded("normal")
    pareto = _forwarded("pareto")
    permutation = _forwarded("permutation")
    poisson = _forwarded("poisson")
    power = _forwarded("power")
    random = _forwarded("random")
    rayleigh = _forwarded("rayleigh")
    shuffle = _forwarded("shuffle")
    standard_cauchy = _forwarded("standard_cauchy")
    standard_exponential = _forwarded("standard_exponential")
    standard_gamma = _forwarded("standard_gamma")
    standard_normal = _forwarded("standard_normal")
    standard_t = _forwarded("standard_t")
    triangular = _forwarded("triangular")
    vonmises = _forwarded("vonmises")
    wald = _forwarded("wald")
    weibull = _forwarded("weibull")
    zipf = _forwarded("zipf")
    random_sample = random
