"""Pickling arrays.

A pickle is a call of warpsmith.unpickle_array, whose first argument is the format's version. Every
version that was ever written must stay readable. It holds only built-in types, so that it does not
depend on how NumPy pickles. In version 1, the other arguments are:

dtype   a number's name, such as "float32", or for a record (size, fields), where each field is
        (name, dtype, offset, shape)
shape   a tuple
order   "C" or "F": that of the data, and of the array
device  such as "cuda:0"
data    a buffer of the elements, little-endian
"""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from . import _core
from ._errors import DeviceUnavailable

_VERSION = 1


def _describe(dtype: np.dtype[Any]) -> object:
    if dtype.fields is None:
        return dtype.name
    fields = [(name, *entry[:2]) for name, entry in dtype.fields.items()]
    return dtype.itemsize, tuple((name, _describe(t.base), at, t.shape) for name, t, at in fields)


def _rebuild(description: Any) -> np.dtype[Any]:
    if isinstance(description, str):
        return np.dtype(description)
    size, fields = description
    return np.dtype(
        {
            "names": [name for name, _, _, _ in fields],
            "formats": [(_rebuild(dtype), shape) for _, dtype, _, shape in fields],
            "offsets": [offset for _, _, offset, _ in fields],
            "itemsize": size,
        }
    )


def _find_device(name: str) -> _core.Device:
    try:
        return _core.Device(name)
    except (DeviceUnavailable, ValueError):  # a later release may know more kinds of device
        device = _core.default_device()
    message = f"an array was pickled on {name}, which is not available; it is now on {device}"
    warnings.warn(message, RuntimeWarning, stacklevel=3)
    return device


def reduce(array: _core.Array, protocol: int) -> tuple[object, ...]:
    from pickle import PickleBuffer

    is_column_major = _is_row_major(array.T) and not _is_row_major(array)
    data = (array.T if is_column_major else array).get().reshape(-1).view(np.uint8)
    return unpickle_array, (
        _VERSION,
        _describe(array.dtype),
        array.shape,
        "F" if is_column_major else "C",
        str(array.device),
        PickleBuffer(data.data) if protocol >= 5 else data.tobytes(),
    )


def _is_row_major(array: _core.Array) -> bool:
    step = array.itemsize
    for extent, stride in zip(array.shape[::-1], array.strides[::-1], strict=True):
        if extent != 1 and stride != step:
            return False
        step *= extent
    return True


def unpickle_array(version: int, /, *state: Any) -> _core.Array:
    """What pickle calls to rebuild an Array. It reads the pickles of every earlier release."""
    if version != _VERSION:
        raise ValueError(
            f"the array was pickled in format {version!r}, and Warpsmith {_core.version} reads "
            f"format {_VERSION}; upgrade it"
        )
    description, shape, order, device, data = state
    host = np.frombuffer(data, _rebuild(description)).reshape(shape, order=order)
    return _core.from_host(host.dtype, _find_device(device), order, host)


unpickle_array.__module__ = "warpsmith"
