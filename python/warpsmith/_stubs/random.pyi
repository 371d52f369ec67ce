from typing import Any, Self, SupportsIndex, final

from .._core import Array, Device, DeviceLike, Operand, Shape, _DType
from .._random import distributions, sampling, seeding

@final
class Generator:
    def __new__(
        cls, seed: SupportsIndex, position: SupportsIndex = 0, device: DeviceLike = None
    ) -> Self: ...
    position: int
    @property
    def seed(self) -> int: ...
    @property
    def device(self) -> Device | None: ...
    def random(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array: ...
    def standard_normal(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array: ...
    def standard_exponential(
        self,
        /,
        size: Shape | None = None,
        dtype: _DType = None,
        out: Array | None = None,
        *,
        device: DeviceLike = None,
    ) -> Array: ...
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
    ) -> Array: ...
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
    ) -> Array: ...
    def exponential(
        self,
        /,
        scale: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array: ...
    def poisson(
        self,
        /,
        lam: Operand = 1.0,
        size: Shape | None = None,
        *,
        dtype: _DType = None,
        out: Array | None = None,
        device: DeviceLike = None,
    ) -> Array: ...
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
    ) -> Array: ...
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
    def bit_generator(self) -> seeding.BitGenerator: ...
    def key(self, /, size: Shape | None = None, *, device: DeviceLike = None) -> Array: ...
    def permutation(
        self, /, x: SupportsIndex | Array, axis: SupportsIndex = 0, *, device: DeviceLike = None
    ) -> Array: ...
    def shuffle(self, /, x: Array | list[Any], axis: SupportsIndex = 0) -> None: ...
