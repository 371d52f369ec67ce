"""Reading the array-likes that SciPy's functions take."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .._base.checks import widest_float
from .._base.kinds import kind_of


def on_device(x: Any, *others: Any, dtype: Any = None) -> ws.Array:
    """`x` as an array. Host data goes to the device of the first of `others` that has one."""
    if isinstance(x, ws.Array):
        return x if dtype is None or x.dtype == dtype else x.astype(dtype)
    places = (getattr(other, "device", None) for other in others)
    device = next((place for place in places if isinstance(place, ws.Device)), None)
    return ws.asarray(x, dtype=dtype, device=device)


def on_host(x: Any, dtype: Any = None) -> NDArray[Any]:
    """A small parameter from which work is planned, such as a footprint."""
    return np.asarray(x.get() if isinstance(x, ws.Array) else x, dtype)


def inexact(x: ws.Array, *others: Any) -> np.dtype[Any]:
    """The dtype to compute in: at least float32, and the widest float for integers."""
    dtype = np.result_type(x.dtype, *(other.dtype for other in others))
    if kind_of(dtype) not in "fc":
        return widest_float(x.device)
    dtype = np.promote_types(dtype, np.float32)
    return (
        dtype
        if x.device.supports(dtype)
        else np.dtype(dtype.char.replace("d", "f").replace("D", "F"))
    )
