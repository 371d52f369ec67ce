"""Printing, and the handling of floating-point errors. The settings are NumPy's own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.operands import as_array
from .conversion import on_host

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = [
    "array2string", "array_repr", "array_str", "errstate", "format_float_positional",
    "format_float_scientific", "get_printoptions", "geterr", "printoptions", "set_printoptions",
    "seterr", "show_config",
]  # fmt: skip

get_printoptions = np.get_printoptions
printoptions = np.printoptions
set_printoptions = np.set_printoptions
geterr = np.geterr


def _check_handling(options: dict[str, Any]) -> None:
    for kind, handling in options.items():
        if handling in ("raise", "call", "log", "print"):
            raise NotImplementedError(
                f"{kind}={handling!r} cannot be honoured, because kernels report no floating-point "
                "errors; test the results with isfinite"
            )


def errstate(**options: Any) -> np.errstate:
    """NumPy's errstate. Kernels never warn, so it takes only 'ignore' and 'warn'."""
    _check_handling(options)
    return np.errstate(**options)


def seterr(
    all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None
) -> Any:
    """NumPy's seterr. Kernels never warn, so it takes only 'ignore' and 'warn'.

    `divide`, `over`, `under` and `invalid` set one kind of error each, and `all` the rest.
    """
    options = {"all": all, "divide": divide, "over": over, "under": under, "invalid": invalid}
    _check_handling(options)
    return np.seterr(**options)


def array2string(a: ArrayLike, *arguments: Any, **options: Any) -> str:
    """Download the array, and format it with the options of NumPy's array2string."""
    return np.array2string(np.asarray(on_host(a)), *arguments, **options)


def _formatted(
    show: Any, x: ArrayLike, width: int | None, precision: int | None, suppress: bool | None
) -> str:
    with np.printoptions(linewidth=width, precision=precision, suppress=suppress):
        return str(show(as_array(x)))


def array_str(
    a: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """str(a), with some print options.

    `max_line_width`, `precision` and `suppress_small` take the place of the print options
    linewidth, precision and suppress.
    """
    return _formatted(str, a, max_line_width, precision, suppress_small)


def array_repr(
    arr: ArrayLike,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
) -> str:
    """repr(arr), with some print options.

    `max_line_width`, `precision` and `suppress_small` take the place of the print options
    linewidth, precision and suppress.
    """
    return _formatted(repr, arr, max_line_width, precision, suppress_small)


def format_float_positional(x: Any, *arguments: Any, **options: Any) -> str:
    """A number's digits without an exponent, with the options of NumPy's function."""
    return np.format_float_positional(on_host(x), *arguments, **options)


def format_float_scientific(x: Any, *arguments: Any, **options: Any) -> str:
    """A number's digits with an exponent, with the options of NumPy's function."""
    return np.format_float_scientific(on_host(x), *arguments, **options)


def show_config(mode: str = "stdout") -> Any:
    """Print what `warpsmith info` does, or with the mode 'dicts' return it."""
    if mode == "dicts":
        import json

        return json.loads(_core.info_report(True))
    if mode != "stdout":
        raise ValueError(f"mode must be 'stdout' or 'dicts', not {mode!r}")
    print(_core.info_report(False), end="")
    return None
