"""Making arrays, with NumPy's and the Array API standard's signatures."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._core import Array
from ._manipulation import checked

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._core import DeviceLike, Number, Order, Shape


def asarray(
    obj: Any,
    /,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
) -> Array:
    """Upload host data of any strides, or convert an array. One that fits is returned itself."""
    if isinstance(obj, Array):
        fits = dtype is None or np.dtype(dtype) == obj.dtype
        fits = fits and (device is None or _core.Device(device) is obj.device)
        return _core.convert(dtype, device, order or ("K" if fits and not copy else "C"), obj, copy)
    if copy is False:
        raise ValueError("host data cannot reach a device without a copy")
    host = np.asarray(obj, dtype)
    if not host.dtype.isnative:
        host = host.astype(host.dtype.newbyteorder("="))
    return _core.from_host(host.dtype, device, order, host)


def array(
    obj: Any,
    /,
    dtype: DTypeLike | None = None,
    *,
    order: Order = None,
    device: DeviceLike = None,
    copy: bool | None = True,
) -> Array:
    """Like asarray, but it copies by default."""
    return asarray(obj, dtype, order, device=device, copy=copy)


def ascontiguousarray(
    obj: Any, /, dtype: DTypeLike | None = None, *, device: DeviceLike = None
) -> Array:
    """A row-major contiguous array of at least one dimension, copied only if need be."""
    result = asarray(obj, dtype, "C", device=device)
    return result if result.ndim else result.reshape(1)


def empty(
    shape: Shape, dtype: DTypeLike | None = None, order: Order = None, *, device: DeviceLike = None
) -> Array:
    """An array whose values are not set."""
    return _core.empty(dtype, device, order, shape)


def full(
    shape: Shape,
    fill_value: Number | Array,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """An array of one value."""
    if isinstance(fill_value, np.void | tuple):  # a record
        result = _core.empty(dtype or getattr(fill_value, "dtype", None), device, order, shape)
        result.fill(fill_value)
        return result
    return _core.full(dtype, device, order, shape, fill_value)


def zeros(
    shape: Shape, dtype: DTypeLike | None = None, order: Order = None, *, device: DeviceLike = None
) -> Array:
    """An array of zeros."""
    return _core.full(dtype, device, order, shape, 0.0)


def ones(
    shape: Shape, dtype: DTypeLike | None = None, order: Order = None, *, device: DeviceLike = None
) -> Array:
    """An array of ones."""
    return _core.full(dtype, device, order, shape, 1.0)


def empty_like(
    x: Array, /, dtype: DTypeLike | None = None, order: Order = None, *, device: DeviceLike = None
) -> Array:
    """An array with the shape of x, and by default its dtype and device."""
    return _core.empty_like(dtype, device, order, checked(x))


def full_like(
    x: Array,
    /,
    fill_value: Number | Array,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Like empty_like, filled with one value."""
    result = _core.empty_like(dtype, device, order, checked(x))
    result.fill(fill_value)
    return result


def zeros_like(
    x: Array, /, dtype: DTypeLike | None = None, order: Order = None, *, device: DeviceLike = None
) -> Array:
    """Like empty_like, filled with zeros."""
    return full_like(x, 0, dtype, order, device=device)


def ones_like(
    x: Array, /, dtype: DTypeLike | None = None, order: Order = None, *, device: DeviceLike = None
) -> Array:
    """Like empty_like, filled with ones."""
    return full_like(x, 1, dtype, order, device=device)


def arange(
    start: Number,
    /,
    stop: Number | None = None,
    step: Number = 1,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Evenly spaced values from start, up to but without stop."""
    if stop is None:
        start, stop = 0, start
    return _core.arange(dtype, device, None, start, stop, step)


def linspace(
    start: Number,
    stop: Number,
    /,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike = None,
) -> Array:
    """num evenly spaced values from start to stop."""
    return _core.linspace(dtype, device, None, start, stop, num, endpoint)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    k: int = 0,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """A matrix with ones on diagonal k."""
    return _core.eye(dtype, device, order, (n_rows, n_rows if n_cols is None else n_cols), k)


def load(path: str | os.PathLike[str], /, *, device: DeviceLike = None) -> Array:
    """Read a .npy file."""
    return _core.load(path, device)


def save(path: str | os.PathLike[str], x: Array, /) -> None:
    """Write a .npy file. As in NumPy, a path that lacks the suffix gains it."""
    name = os.fsdecode(path)
    _core.save(name if name.endswith(".npy") else name + ".npy", checked(x))
