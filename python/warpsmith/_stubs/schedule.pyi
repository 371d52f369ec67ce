from collections.abc import Callable
from typing import Generic, ParamSpec, Self, TypeVar, final

from .._core import Array

_P = ParamSpec("_P")
_R = TypeVar("_R")

@final
class Fused(Generic[_P, _R]):
    __name__: str
    __wrapped__: Callable[_P, _R]
    def __new__(cls, function: Callable[_P, _R], /) -> Self: ...
    def __call__(self, *arguments: _P.args, **keywords: _P.kwargs) -> _R: ...
    def count_steps(self, *arguments: _P.args, **keywords: _P.kwargs) -> int:
        """How many kernels and reductions a call with these arguments takes. No array changes."""

def evaluate(*arrays: Array) -> None:
    """Start the deferred work that `arrays` need, without waiting for a GPU to finish it.

    With no arrays, it starts all pending work. Results are right without it. Use it before long
    work on the host that the device should overlap.

    >>> y = ws.arange(3) * 2
    >>> ws.evaluate(y)
    """

def eager_begin() -> None: ...
def eager_end() -> None: ...
def step_count() -> int: ...
