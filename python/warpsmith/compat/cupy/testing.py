"""NumPy's assertions, for arrays on the device or on the host."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._functions import asnumpy


def _on_host(check: Callable[..., Any]) -> Callable[..., Any]:
    def assertion(actual: Any, desired: Any, *arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        return check(asnumpy(actual), asnumpy(desired), *arguments, **keywords)

    assertion.__name__ = check.__name__
    return assertion


assert_allclose = _on_host(np.testing.assert_allclose)
assert_array_almost_equal = _on_host(np.testing.assert_array_almost_equal)
assert_array_almost_equal_nulp = _on_host(np.testing.assert_array_almost_equal_nulp)
assert_array_equal = _on_host(np.testing.assert_array_equal)
assert_array_less = _on_host(np.testing.assert_array_less)
assert_array_max_ulp = _on_host(np.testing.assert_array_max_ulp)


def assert_array_list_equal(
    xlist: Sequence[Any], ylist: Sequence[Any], err_msg: str = "", verbose: bool = True
) -> None:
    if len(xlist) != len(ylist):
        raise AssertionError(f"the lists have {len(xlist)} and {len(ylist)} arrays")
    for x, y in zip(xlist, ylist, strict=True):
        assert_array_equal(x, y, err_msg, verbose)
