"""NumPy's assertions. Each downloads the arrays that it is given, and compares on the host."""

import functools as _functools
from typing import Any as _Any

import numpy.testing as _testing

from ._base.lazy import missing as _missing
from ._basics.conversion import on_host as _on_host


def _downloading(function: _Any) -> _Any:
    @_functools.wraps(function, assigned=("__name__", "__qualname__", "__doc__"))
    def compare(*arguments: _Any, **options: _Any) -> _Any:
        __tracebackhide__ = True
        return function(*_on_host(arguments), **{key: _on_host(x) for key, x in options.items()})

    return compare


assert_ = _downloading(_testing.assert_)
assert_allclose = _downloading(_testing.assert_allclose)
assert_almost_equal = _downloading(_testing.assert_almost_equal)
assert_approx_equal = _downloading(_testing.assert_approx_equal)
assert_array_almost_equal = _downloading(_testing.assert_array_almost_equal)
assert_array_almost_equal_nulp = _downloading(_testing.assert_array_almost_equal_nulp)
assert_array_equal = _downloading(_testing.assert_array_equal)
assert_array_less = _downloading(_testing.assert_array_less)
assert_array_max_ulp = _downloading(_testing.assert_array_max_ulp)
assert_equal = _downloading(_testing.assert_equal)
assert_raises = _testing.assert_raises
assert_raises_regex = _testing.assert_raises_regex
assert_no_warnings = _testing.assert_no_warnings
assert_string_equal = _testing.assert_string_equal


def __getattr__(name: str) -> object:
    if name == "assert_warns":  # NumPy has deprecated it, so the import must not depend on it
        return _testing.assert_warns
    raise _missing(__name__, name, _testing, "import it from numpy.testing")
