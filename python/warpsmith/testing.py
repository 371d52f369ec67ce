"""NumPy's assertions. Each downloads the arrays that it is given, and compares on the host."""

import functools as _functools
from typing import Any as _Any

import numpy.testing as _testing

from ._base.lazy import missing as _missing
from ._basics.conversion import on_host as _on_host


def _downloading(function: _Any, claim: str) -> _Any:
    @_functools.wraps(function, assigned=("__name__", "__qualname__"))
    def compare(*arguments: _Any, **options: _Any) -> _Any:
        __tracebackhide__ = True
        return function(*_on_host(arguments), **{key: _on_host(x) for key, x in options.items()})

    compare.__doc__ = (
        f"Raise AssertionError unless {claim}.\n\n"
        f"It downloads its arrays, and passes all arguments to NumPy's {function.__name__}."
    )
    return compare


assert_ = _downloading(_testing.assert_, "the value is true")
assert_allclose = _downloading(
    _testing.assert_allclose, "two arrays agree within `rtol` and `atol`"
)
assert_almost_equal = _downloading(
    _testing.assert_almost_equal, "two values agree to `decimal` places"
)
assert_approx_equal = _downloading(
    _testing.assert_approx_equal, "two numbers agree to `significant` digits"
)
assert_array_almost_equal = _downloading(
    _testing.assert_array_almost_equal, "two arrays agree to `decimal` places"
)
assert_array_almost_equal_nulp = _downloading(
    _testing.assert_array_almost_equal_nulp,
    "two arrays agree within `nulp` units in the last place",
)
assert_array_equal = _downloading(
    _testing.assert_array_equal, "two arrays have the same shape and elements"
)
assert_array_less = _downloading(
    _testing.assert_array_less, "each element of one array is below the other's"
)
assert_array_max_ulp = _downloading(
    _testing.assert_array_max_ulp, "two arrays agree within `maxulp` units in the last place"
)
assert_equal = _downloading(_testing.assert_equal, "two arrays, numbers or containers are equal")
assert_raises = _testing.assert_raises
assert_raises_regex = _testing.assert_raises_regex
assert_no_warnings = _testing.assert_no_warnings
assert_string_equal = _testing.assert_string_equal


def __getattr__(name: str) -> object:
    if name == "assert_warns":  # NumPy has deprecated it, so the import must not depend on it
        return _testing.assert_warns
    raise _missing(__name__, name, _testing, "import it from numpy.testing")
