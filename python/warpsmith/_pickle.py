"""Pickling arrays, modules, snippets and fused functions.

Every version that was ever written must stay readable. An array's pickle is a call of
warpsmith.unpickle_array, whose first argument is the format's version. It holds only built-in
types, so that it does not depend on how NumPy pickles. In version 1, the other arguments are:

dtype   a number's name, such as "float32", or for a record (size, fields), where each field is
        (name, dtype, offset, shape)
shape   a tuple
order   "C" or "F": that of the data, and of the array
device  such as "cuda:0"
data    a buffer of the elements, little-endian

A module's is a call of warpsmith.unpickle_module, with the version and then:

source   a str, or bytes for PTX or a cubin
options  a tuple of bytes
defines  a tuple of "NAME" or "NAME=value"
name     a str, or None
device   as above

The rest use only the public interface: a kernel is module[name], a snippet is a call of its class,
and a fused function is its name in its module, or a call of warpsmith.fuse. A decorated function of
the main script is there the attribute _original of the fused one.
"""

from __future__ import annotations

import copyreg
import functools
import operator
import sys
import warnings
from typing import Any

import numpy as np

from . import _core
from ._base.errors import DeviceUnavailable
from ._base.kinds import as_dtype
from ._schedule.fuse import fuse

_VERSION = 1

# Set in a process that works on one device, where all that is unpickled then goes.
home: _core.Device | None = None


def _describe(dtype: np.dtype[Any]) -> object:
    if dtype.fields is None:
        return dtype.name
    fields = [(name, *entry[:2]) for name, entry in dtype.fields.items()]
    return dtype.itemsize, tuple((name, _describe(t.base), at, t.shape) for name, t, at in fields)


def _rebuild(description: Any) -> np.dtype[Any]:
    if isinstance(description, str):
        return as_dtype(description)
    size, fields = description
    return np.dtype(
        {
            "names": [name for name, _, _, _ in fields],
            "formats": [(_rebuild(dtype), shape) for _, dtype, _, shape in fields],
            "offsets": [offset for _, _, offset, _ in fields],
            "itemsize": size,
        }
    )


def _find_device(name: str, what: str) -> _core.Device:
    try:
        return home or _core.Device(name)
    except (DeviceUnavailable, ValueError):  # a later release may know more kinds of device
        device = _core.default_device()
    message = f"{what} was pickled on {name}, which is not available; it is now on {device}"
    warnings.warn(message, RuntimeWarning, stacklevel=3)
    return device


def _check_version(version: object, what: str) -> None:
    if version != _VERSION:
        raise ValueError(
            f"{what} was pickled in format {version!r}, and Warpsmith {_core.version} reads "
            f"format {_VERSION}; upgrade it"
        )


def reduce(array: _core.Array, protocol: int) -> tuple[object, ...]:
    from pickle import PickleBuffer

    if _core.is_value(array):
        return operator.getitem, (array[...], ())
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
    """Rebuild an Array from the `state` that its pickle holds, in the format `version`.

    Pickle calls it for you. It reads the pickles of every earlier release.

    >>> import pickle
    >>> pickle.loads(pickle.dumps(ws.arange(3))).tolist()
    [0, 1, 2]
    """
    _check_version(version, "the array")
    description, shape, order, device, data = state
    host = np.frombuffer(data, _rebuild(description)).reshape(shape, order=order)
    return _core.from_host(host.dtype, _find_device(device, "an array"), order, host)


def module_recipe(
    source: str | bytes, strings: list[bytes], option_count: int, name: str | None, device: str
) -> tuple[object, ...]:
    defines = tuple(define.decode() for define in strings[option_count:])
    return unpickle_module, (_VERSION, source, tuple(strings[:option_count]), defines, name, device)


def unpickle_module(version: int, /, *state: Any) -> _core.Module:
    """Compile a Module again from the `state` that its pickle holds, in the format `version`.

    Pickle calls it for you. It reads the pickles of every earlier release.

    >>> import pickle
    >>> pickle.loads(pickle.dumps(ws.Module("__global__ void k() {}"))).kernel_names
    ['k']
    """
    _check_version(version, "the module")
    source, options, defines, name, device = state
    found = _find_device(device, "a module")
    return _core.Module(
        source, options=options, defines=dict.fromkeys(defines), name=name, device=found
    )


def reduce_kernel(module: _core.Module, key: str) -> tuple[object, ...]:
    return operator.getitem, (module, key)


def recipe(
    kind: type, arguments: tuple[object, ...], keywords: dict[str, object] | None
) -> tuple[object, ...]:
    given = {name: dict(v) if isinstance(v, dict) else v for name, v in (keywords or {}).items()}
    return vars(copyreg)["__newobj_ex__"], (kind, arguments, given)


def reduce_fused(fused: Any) -> str | tuple[object, ...]:
    """Other processes cannot import the main script, so cloudpickle must see its functions."""
    function = fused.__wrapped__
    name: str = getattr(function, "__qualname__", "")
    try:
        holder = sys.modules[function.__module__]
        is_decorated = functools.reduce(getattr, name.split("."), holder) is fused
    except (AttributeError, KeyError):
        is_decorated = False
    if is_decorated and function.__module__ != "__main__":
        return name
    return fuse, (getattr(fused, "_original", function) if is_decorated else function,)


fuse.__module__ = unpickle_array.__module__ = unpickle_module.__module__ = "warpsmith"
