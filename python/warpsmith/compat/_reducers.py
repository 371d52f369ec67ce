"""The expressions of the reductions that both packages offer as kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike


def get_minmax_neutral(what: str, dtype: DTypeLike) -> str:
    if what not in ("min", "max"):
        raise ValueError(f"expected 'min' or 'max', not {what!r}")
    if np.dtype(dtype).kind == "f":
        return "INFINITY" if what == "min" else "-INFINITY"
    limits = np.iinfo(np.dtype(dtype).name)
    if what == "min":
        return f"{limits.max}{'UL' if limits.kind == 'u' else 'L'}"
    return f"({limits.min + 1}L - 1)"


def extreme(what: str, dtype: DTypeLike) -> tuple[str, str]:
    """The neutral element, and the expression of a and b."""
    return get_minmax_neutral(what, dtype), f"{'f' * (np.dtype(dtype).kind == 'f')}{what}(a, b)"


def operands(name_of: Callable[[Any], str], subset: Any, **arrays: Any) -> tuple[str, str]:
    """The parameters, and the subscript of an item. A `subset` is the dtype of its indices."""
    named = arrays if subset is None else {"lookup_tbl": subset, **arrays}
    parameters = ", ".join(f"const {name_of(dtype)} *{name}" for name, dtype in named.items())
    return parameters, "[i]" if subset is None else "[lookup_tbl[i]]"
