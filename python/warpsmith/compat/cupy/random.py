"""warpsmith.random, with the dtype that CuPy adds to NumPy's older functions."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from . import _modules

__getattr__, __dir__ = _modules.completion(__name__)

# For each function, how many arguments come before its dtype. rand and randn take a shape.
_WITH_DTYPE = {
    "rand randn": None,
    "random random_sample ranf sample standard_cauchy standard_exponential standard_normal": 1,
    "chisquare dirichlet exponential geometric logseries pareto poisson power rayleigh "
    "standard_gamma standard_t weibull zipf": 2,
    "beta binomial f gamma gumbel laplace logistic lognormal negative_binomial "
    "noncentral_chisquare normal uniform vonmises wald": 3,
    "hypergeometric noncentral_f triangular": 4,
    "multivariate_normal": None,
}
_PLACES = {name: place for names, place in _WITH_DTYPE.items() for name in names.split()}
_UNIT_INTERVAL = ("rand", "random", "random_sample", "ranf", "sample")


def _with_dtype(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    place = _PLACES[name]

    @functools.wraps(function)
    def draw(*arguments: Any, dtype: DTypeLike | None = None, **keywords: Any) -> Any:
        if place is not None and len(arguments) == place + 1:
            arguments, dtype = arguments[:-1], arguments[-1]
        values = function(*arguments, **keywords)
        if dtype is None or values.dtype == dtype:
            return values
        if name not in _UNIT_INTERVAL:
            return values.astype(dtype)
        if np.dtype(dtype).kind != "f":
            raise TypeError(f"{name} gives floats, not {np.dtype(dtype)}")
        # Rounding to fewer bits must not reach 1.
        return ws.minimum(values.astype(dtype), 1 - float(np.finfo(dtype).epsneg))

    return draw


def _adapted(owner: object, name: str) -> Any:
    found = getattr(owner, name)
    return _with_dtype(name, found) if name in _PLACES else found


class RandomState:
    """A stream of numbers of its own. Every `method` is Warpsmith's Philox."""

    def __init__(self, seed: int | None = None, method: int | None = None) -> None:
        self._state: Any = ws.random.RandomState(seed)

    def tomaxint(self, size: Any = None) -> ws.Array:
        """Equally likely int64 from 0 on."""
        drawn: ws.Array = self._state.generator.integers(0, 2**63 - 1, size, endpoint=True)
        return drawn

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"a RandomState has no attribute '{name}'")
        return _adapted(self._state, name)


class Philox4x3210(ws.random.Philox):
    """Warpsmith's Philox. `size` bounds nothing."""

    def __init__(self, seed: Any = None, *, size: int = -1) -> None:
        super().__init__(seed)


XORWOW = MRG32k3a = Philox4x3210


def get_random_state() -> RandomState:
    """The one that this module's functions draw from."""
    shared = RandomState.__new__(RandomState)
    shared._state = ws.random._shared
    return shared


def set_random_state(rs: RandomState) -> None:
    """Make this module's functions draw from it."""
    if not isinstance(rs, RandomState):
        raise TypeError(f"rs must be a cupy.random.RandomState, not {type(rs).__name__}")
    ws.random._shared.generator = rs._state.generator


def reset_states() -> None:
    """Start again, from the operating system's randomness."""
    ws.random.seed()


for _name in _modules.shared_names(ws.random, np.random) - {"RandomState"}:
    globals()[_name] = _adapted(ws.random, _name)
