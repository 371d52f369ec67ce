"""Reductions."""

from .. import _core
from .._base.operands import hosted
from .._core import Reduction

__all__ = [
    "Reduction",
    "all",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "max",
    "mean",
    "min",
    "prod",
    "std",
    "sum",
    "var",
]

all = hosted(_core.all)
any = hosted(_core.any)
argmax = hosted(_core.argmax)
argmin = hosted(_core.argmin)
count_nonzero = hosted(_core.count_nonzero)
max = hosted(_core.max)
mean = hosted(_core.mean)
min = hosted(_core.min)
prod = hosted(_core.prod)
std = hosted(_core.std)
sum = hosted(_core.sum)
var = hosted(_core.var)
