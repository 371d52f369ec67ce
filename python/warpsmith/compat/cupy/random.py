"""warpsmith.random, with the dtype that CuPy adds to NumPy's older functions."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from ._numpy import shared_names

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

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"a RandomState has no attribute '{name}'")
        return _adapted(self._state, name)


XORWOW = MRG32k3a = Philox4x3210 = ws.random.Philox


def get_random_state() -> RandomState:
    """The one that this module's functions draw from."""
    shared = RandomState.__new__(RandomState)
    shared._state = ws.random
    return shared


for _name in shared_names(ws.random, np.random) - {"RandomState"}:
    globals()[_name] = _adapted(ws.random, _name)
