from typing import Any, Self, SupportsIndex, final

from .._core import Array, Device, DeviceLike, Operand, Shape, _DType
from .._random import distributions, sampling, seeding

@final
class Generator:
    """A source of random arrays, with the methods of NumPy's Generator. default_rng makes one.

    Its whole state is two 64-bit integers: `seed`, and `position`, which counts its draws. It draws
    on `device`, or by default on the current one. It can be pickled, and shared among threads.

    Given a bit generator in place of a seed, it draws from that one's stream.

    The algorithm is Philox4x32-10, so the numbers are not NumPy's for the same seed. Each call
    takes one position whatever its size, so two draws of 10 are not one draw of 20.

    >>> rng = ws.random.Generator(seed=42)
    >>> first = rng.random(3, ws.float32)
    >>> rng.position = 0
    >>> ws.array_equal(rng.random(3, ws.float32), first)
    True
    """
    def __new__(
        cls,
        seed: SupportsIndex | seeding.BitGenerator,
        position: SupportsIndex = 0,
        device: DeviceLike = None,
    ) -> Self: ...
    position: int
    """How many draws have been made. Set it to go back or ahead."""
    seed: int
    """The 64-bit seed, which is Philox's key. It can be set."""
    @property
    def device(self) -> Device | None:
        """The Device that it draws on, or None for the current one."""
    def random(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array:
        """Uniform numbers from 0 up to, but never, 1.

        `size` is the shape, and `dtype` is float64 (the default), float32 or float16. `out`
        receives the numbers, and `device` is where they are drawn.
        """
    def standard_normal(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array:
        """Normal numbers of mean 0 and standard deviation 1.

        `size` is the shape, and `dtype` is float64 (the default), float32 or float16. `out`
        receives the numbers, and `device` is where they are drawn.
        """
    def standard_exponential(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        method: str = "zig",
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array:
        """Exponential numbers of mean 1. The methods "zig" and "inv" give the same ones.

        `size` is the shape, and `dtype` is float64 (the default), float32 or float16. `out`
        receives the numbers, and `device` is where they are drawn.
        """
    def uniform(
        self,
        /,
        low: Operand = 0.0,
        high: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array:
        """Uniform numbers from `low` up to, but never, `high`. The bounds may be arrays.

        `size` is the shape, and `dtype` is float64 (the default), float32 or float16. `out`
        receives the numbers, and `device` is where they are drawn.
        """
    def normal(
        self,
        /,
        loc: Operand = 0.0,
        scale: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array:
        """Normal numbers of mean `loc` and standard deviation `scale`, which may be arrays.

        `size` is the shape, and `dtype` is float64 (the default), float32 or float16. `out`
        receives the numbers, and `device` is where they are drawn.
        """
    def exponential(
        self,
        /,
        scale: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array:
        """Exponential numbers of mean `scale`, which may be an array.

        `size` is the shape, and `dtype` is float64 (the default), float32 or float16. `out`
        receives the numbers, and `device` is where they are drawn.
        """
    def poisson(
        self,
        /,
        lam: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array:
        """Poisson counts of mean `lam`, which may be an array.

        `size` is the shape, and `dtype` an integer type, by default int64. `out` receives the
        numbers, and `device` is where they are drawn.
        """
    def integers(
        self,
        /,
        low: Operand,
        high: Operand | None = None,
        size: Shape | None = None,
        dtype: _DType = None,
        endpoint: bool = False,
        *,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array:
        """Equally likely integers from `low` up to `high`, or without `high`, from 0 up to `low`.

        The upper bound is included only with `endpoint`. `size` is the shape, and `dtype` an
        integer type or bool, by default int64. `out` receives the numbers, and `device` is where
        they are drawn.
        """
    beta = distributions.beta
    binomial = distributions.binomial
    chisquare = distributions.chisquare
    f = distributions.f
    gamma = distributions.gamma
    geometric = distributions.geometric
    gumbel = distributions.gumbel
    hypergeometric = distributions.hypergeometric
    laplace = distributions.laplace
    logistic = distributions.logistic
    lognormal = distributions.lognormal
    logseries = distributions.logseries
    negative_binomial = distributions.negative_binomial
    noncentral_chisquare = distributions.noncentral_chisquare
    noncentral_f = distributions.noncentral_f
    pareto = distributions.pareto
    power = distributions.power
    rayleigh = distributions.rayleigh
    standard_cauchy = distributions.standard_cauchy
    standard_gamma = distributions.standard_gamma
    standard_t = distributions.standard_t
    triangular = distributions.triangular
    vonmises = distributions.vonmises
    wald = distributions.wald
    weibull = distributions.weibull
    zipf = distributions.zipf
    bytes = sampling.bytes
    choice = sampling.choice
    dirichlet = sampling.dirichlet
    multinomial = sampling.multinomial
    multivariate_hypergeometric = sampling.multivariate_hypergeometric
    multivariate_normal = sampling.multivariate_normal
    permuted = sampling.permuted
    spawn = seeding.spawn
    @property
    def bit_generator(self) -> seeding.BitGenerator:
        """The Philox object over this generator's state."""
    def key(self, /, size: Shape | None = None, *, device: DeviceLike = None) -> Array:
        """Random uint64 of the shape `size`, on `device`, to start generators in a kernel or
        snippet.

        >>> noise = ws.Elementwise(
        ...     "uint64 key", "float32 y",
        ...     "ws_random_t r = ws_random_start(key, 0); y = ws_random_normal(&r)",
        ... )
        >>> noise(ws.random.default_rng(0).key(5)).shape
        (5,)
        """
    def permutation(
        self, /, x: SupportsIndex | Array, axis: SupportsIndex = 0, *, device: DeviceLike = None
    ) -> Array:
        """A copy of the array `x` with its slices along `axis` in a random order.

        For an integer `x`, it is `arange(x)` in a random order, on `device`.
        """
    def shuffle(self, /, x: Array | list[Any], axis: SupportsIndex = 0) -> None:
        """Put the slices of `x` along `axis` in a random order, in place.

        `x` may also be a list.
        """
