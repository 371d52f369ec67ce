"""NumPy's assertions, for arrays on the device or on the host."""

from collections.abc import Sequence
from typing import Any

from warpsmith import testing as _own


def assert_array_list_equal(
    xlist: Sequence[Any], ylist: Sequence[Any], err_msg: str = "", verbose: bool = True
) -> None:
    if len(xlist) != len(ylist):
        raise AssertionError(f"the lists have {len(xlist)} and {len(ylist)} arrays")
    for x, y in zip(xlist, ylist, strict=True):
        __getattr__("assert_array_equal")(x, y, err_msg, verbose)


def __getattr__(name: str) -> Any:
    if not name.startswith("assert_"):
        raise AttributeError(f"module 'cupy.testing' has no attribute '{name}'")
    return getattr(_own, name)
