"""Making arrays, with NumPy's and the Array API standard's signatures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import order_letter, widest_float
from .._base.kinds import as_dtype, kind_of
from .._base.operands import as_array, as_arrays, device_like
from .._core import Array
from .._interop.dlpack import CUDA, from_dlpack
from .._interop.exchange import from_cuda_array_interface
from .._shape.joining import stack
from .._shape.manipulation import broadcast_arrays, diagonal, moveaxis

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from .._core import DeviceLike, Number, Order, Shape

__all__ = [
    "arange", "array", "asanyarray", "asarray", "ascontiguousarray", "asfortranarray", "copy",
    "diag", "empty", "empty_like", "eye", "full", "full_like", "identity", "linspace",
    "logspace", "meshgrid", "ones", "ones_like", "tri", "tril", "triu", "zeros",
    "zeros_like",
]  # fmt: skip


def _is_on_a_gpu(obj: Any) -> bool:
    """Whether it is another library's array in CUDA memory."""
    return (
        hasattr(obj, "__dlpack_device__")
        and not isinstance(obj, np.ndarray)
        and obj.__dlpack_device__()[0] == CUDA
    )


def _leads_to_array(obj: object) -> bool:
    """Whether nested sequences start with an Array, or a short one holds any."""
    while isinstance(obj, list | tuple) and obj:
        if len(obj) <= 16 and Array in map(type, obj):
            return True
        obj = obj[0]
    return isinstance(obj, Array)


def _stacked(obj: Any, dtype: DTypeLike | None, device: DeviceLike) -> Array:
    """Nested sequences that hold arrays are joined on their device."""
    parts: list[Array] = []
    device = device or next((item.device for item in obj if isinstance(item, Array)), None)
    for item in obj:
        device = parts[0].device if parts else device
        fits = isinstance(item, Array) and dtype is None and device in (None, item.device)
        parts.append(item if fits else asarray(item, dtype, device=device))
    return stack(parts)


def asarray(
    a: Any,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
    copy: bool | None = None,
) -> Array:
    """Upload host data of any strides, or convert an array. One that fits is returned itself.

    The result is on `device`, or on that of the array `like`. By default an Array stays where it
    is, and host data goes to the current device. `copy=True` always copies, and `copy=False` raises
    ValueError if a copy is needed. Unlike in NumPy, host data is always copied, and a copy is
    row-major unless `order` says otherwise.
    """
    device = device_like(like, device)
    if isinstance(a, Array):
        fits = dtype is None or as_dtype(dtype) == a.dtype
        fits = fits and (device is None or _core.Device(device) is a.device)
        if fits and not copy and order in (None, "A", "a"):
            order = "K"
        return _core.convert(dtype, device, order, a, copy)
    if hasattr(type(a), "__warpsmith_array__"):
        return asarray(a.__warpsmith_array__(), dtype, order, device=device, copy=copy)
    if _is_on_a_gpu(a):
        return asarray(from_dlpack(a), dtype, order, device=device, copy=copy)
    if interface := getattr(a, "__cuda_array_interface__", None):
        shared = from_cuda_array_interface(a, interface)
        return asarray(shared, dtype, order, device=device, copy=copy)
    if copy is False:
        raise ValueError("host data cannot reach a device without a copy")
    is_record = isinstance(a, tuple) and dtype is not None and as_dtype(dtype).names
    if not is_record and _leads_to_array(a):
        return asarray(_stacked(a, dtype, device), order=order)
    host = np.asarray(a, None if dtype is None else as_dtype(dtype))
    if host.dtype != host.dtype.newbyteorder("="):  # isnative overlooks array members
        host = host.astype(host.dtype.newbyteorder("="))
    is_default = dtype is None and not isinstance(a, np.ndarray | np.generic)
    if is_default and host.dtype.kind in "fc" and not _core.Device(device).supports(host.dtype):
        host = host.astype(np.float32 if host.dtype.kind == "f" else np.complex64)
    return _core.from_host(host.dtype, device, order, host)


def as_operands(*given: Any) -> list[Any]:
    """The same, with any host data among them uploaded to the device of the others."""
    like = next((x for x in given if isinstance(x, Array)), None)
    return [upload_beside(x, like) if _is_host_data(x) else x for x in given]


def _is_host_data(obj: object) -> bool:
    if obj is None or isinstance(obj, (Array, int, float, np.generic, str, bytes)):
        return False
    if isinstance(obj, np.ndarray):
        return obj.ndim > 0
    return isinstance(obj, Sequence) or hasattr(type(obj), "__array__")


def upload_beside(obj: Any, like: Array | None) -> Array:
    """Host data as an operand: on the device of another, if there is one."""
    if isinstance(obj, np.ndarray) and type(obj) is not np.ndarray and np.ma.is_masked(obj):
        raise TypeError("a device has no masked arrays; give x.filled(nan), or x.compressed()")
    return asarray(obj, device=None if like is None else like.device)


def array(
    object: Any,
    dtype: DTypeLike | None = None,
    *,
    order: Order = None,
    device: DeviceLike = None,
    like: Array | None = None,
    copy: bool | None = True,
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int | None = None,
) -> Array:
    """Like asarray, but it copies by default.

    Axes of length 1 are put in front until there are `ndmin`. More than `ndmax` raise ValueError.
    `subok` has no effect.
    """
    result = asarray(object, dtype, order, device=device_like(like, device), copy=copy)
    if ndmax is not None and max(result.ndim, ndmin) > ndmax:
        raise ValueError(f"shape {result.shape} with ndmin={ndmin} exceeds ndmax={ndmax}")
    return result[(None,) * (ndmin - result.ndim)] if ndmin > result.ndim else result


asanyarray = asarray


def copy(a: ArrayLike, order: Order = None, subok: bool = False) -> Array:
    """A contiguous copy.

    `order` is its layout. Unlike NumPy's, it is row-major by default. `subok` has no effect.
    """
    return asarray(a, order=order, copy=True)


def ascontiguousarray(
    a: Any, dtype: DTypeLike | None = None, *, device: DeviceLike = None, like: Array | None = None
) -> Array:
    """A row-major contiguous array of at least one dimension, copied only if need be.

    The elements are converted to `dtype`, if that is given. With `device`, or `like`, the result is
    on that device, or on that array's.
    """
    result = asarray(a, dtype, "C", device=device_like(like, device))
    return result if result.ndim else result.reshape(1)


def asfortranarray(
    a: Any, dtype: DTypeLike | None = None, *, device: DeviceLike = None, like: Array | None = None
) -> Array:
    """A column-major contiguous array of at least one dimension, copied only if need be.

    The elements are converted to `dtype`, if that is given. With `device`, or `like`, the result is
    on that device, or on that array's.
    """
    result = asarray(a, dtype, "F", device=device_like(like, device))
    return result if result.ndim else result.reshape(1)


def empty(
    shape: Shape,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """An array whose values are not set.

    `shape` is a length or a tuple of them, and `dtype` defaults to float64. `order` is "C" for
    row-major, the default, or "F". It is made on `device`, or on that of the array `like`, or else
    on the current one.
    """
    return _core.empty(dtype, device_like(like, device), order, shape)


def full(
    shape: Shape,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """An array of `shape` in which every element is `fill_value`.

    `dtype` defaults to that of the value. `order` is "C" for row-major, the default, or "F". It is
    made on `device`, or on that of the array `like`, or else on the current one.
    """
    device = device_like(like, device)
    is_tuple = isinstance(fill_value, tuple) and dtype is not None and as_dtype(dtype).names
    if is_tuple or isinstance(fill_value, np.void):  # a record
        result = _core.empty(dtype or getattr(fill_value, "dtype", None), device, order, shape)
        result.fill(fill_value)
        return result
    if _is_host_data(fill_value):
        fill_value = asarray(fill_value, dtype, device=device)
    return _core.full(dtype, device, order, shape, fill_value)


def zeros(
    shape: Shape,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """An array of zeros.

    `shape` is a length or a tuple of them, and `dtype` defaults to float64. `order` is "C" for
    row-major, the default, or "F". It is made on `device`, or on that of the array `like`, or else
    on the current one.
    """
    return _core.full(dtype, device_like(like, device), order, shape, 0.0)


def ones(
    shape: Shape,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """An array of ones.

    `shape` is a length or a tuple of them, and `dtype` defaults to float64. `order` is "C" for
    row-major, the default, or "F". It is made on `device`, or on that of the array `like`, or else
    on the current one.
    """
    return _core.full(dtype, device_like(like, device), order, shape, 1.0)


def empty_like(
    x: ArrayLike,
    /,
    dtype: DTypeLike | None = None,
    order: Order = None,
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """An array that by default has the shape, dtype and device of x.

    Its values are not set. `order` is its layout, which unlike NumPy's is row-major by default.
    `subok` has no effect.
    """
    x = as_array(x)
    if shape is None:
        return _core.empty_like(dtype, device, order, x)
    return empty(shape, x.dtype if dtype is None else dtype, order, device=device or x.device)


def full_like(
    a: ArrayLike,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    order: Order = None,
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Like empty_like, filled with one value."""
    x = as_array(a)
    dtype, device = x.dtype if dtype is None else dtype, device or x.device
    if shape is not None or order_letter(x, order) != "K":
        letter: Any = order_letter(x, order)
        return full(x.shape if shape is None else shape, fill_value, dtype, letter, device=device)
    result = empty_like(x, dtype, order, device=device)
    result[...] = fill_value
    return result


def zeros_like(
    a: ArrayLike,
    dtype: DTypeLike | None = None,
    order: Order = None,
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Like empty_like, filled with zeros."""
    return full_like(a, 0, dtype, order, shape=shape, device=device)


def ones_like(
    a: ArrayLike,
    dtype: DTypeLike | None = None,
    order: Order = None,
    subok: bool = True,
    shape: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """Like empty_like, filled with ones."""
    return full_like(a, 1, dtype, order, shape=shape, device=device)


def _numbers(device: DeviceLike, *bounds: Any) -> tuple[Any, ...]:
    """The device, then the bounds, which may be arrays of no dimensions such as x.max()."""
    arrays = [x for x in bounds if isinstance(x, Array)]
    if any(x.ndim for x in arrays):
        raise ValueError(f"a range's bounds are numbers, not shapes {[x.shape for x in arrays]}")
    numbers = (x.get()[()] if isinstance(x, Array) else x for x in bounds)
    return device or (arrays[0].device if arrays else None), *numbers


def arange(
    start: Number | Array | None = None,
    stop: Number | Array | None = None,
    step: Number | Array | None = 1,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """Evenly spaced values from start, up to but without stop.

    `step` is the spacing. A single number is `stop`, and `start` is then 0. `dtype` defaults to
    that of the numbers. It is made on `device`, or on that of the array `like`, or else on the
    current one.
    """
    device = device_like(like, device)
    if stop is None:
        start, stop = None, start
    if stop is None:
        raise TypeError("arange needs a stop")
    device, first, last, stride = _numbers(
        device, 0 if start is None else start, stop, 1 if step is None else step
    )
    return _core.arange(dtype, device, None, first, last, stride)


def _spaced_arrays(
    ends: list[Any], num: int, endpoint: bool, device: DeviceLike
) -> tuple[Array, Any]:
    """Lines from each start to its stop along a new first axis, and their spacing."""
    if num < 0:
        raise ValueError(f"the number of values must not be negative, but is {num}")
    place = _core.Device(device or next(x.device for x in ends if isinstance(x, Array)))
    dtype = _core.result_type(*ends)
    dtype = dtype if kind_of(dtype) in "fc" else widest_float(place)
    start, stop = broadcast_arrays(*(asarray(x, dtype, device=place) for x in ends))
    steps = num - endpoint
    step = (stop - start) / max(steps, 1)
    counts = arange(num, device=start.device).astype(start.real.dtype)
    values = counts.reshape((num,) + (1,) * start.ndim) * step + start
    if endpoint and num > 1:
        values[-1] = stop
    return values, step if steps > 0 else np.nan


def _has_axes(x: Any) -> bool:
    return _is_host_data(x) or (isinstance(x, Array) and x.ndim > 0)


def linspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Any:
    """num evenly spaced values from start to stop, and if `retstep` their spacing too.

    `stop` is the last value, unless `endpoint` is false. If `start` and `stop` are arrays, the
    values run along `axis` of the result. That has the given `dtype`, and is on `device`.
    """
    if _has_axes(start) or _has_axes(stop):
        values, step = _spaced_arrays(as_operands(start, stop), num, endpoint, device)
        if dtype is not None and as_dtype(dtype).kind in "iu":
            values = _core.floor(values)
        values = asarray(moveaxis(values, 0, axis), dtype)
        return (values, step) if retstep else values
    device, first, last = _numbers(device, start, stop)
    values = _core.linspace(dtype, device, None, first, last, num, endpoint)
    steps = num - endpoint
    return (values, (last - first) / steps if steps > 0 else np.nan) if retstep else values


def logspace(
    start: ArrayLike,
    stop: ArrayLike,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Array:
    """`num` values from `base ** start` to `base ** stop`, with evenly spaced exponents.

    `stop` is the last value, unless `endpoint` is false. If `start` and `stop` are arrays, the
    values run along `axis` of the result. That has the given `dtype`, and is on `device`.
    """
    if _has_axes(base):
        start, stop, base = broadcast_arrays(start, stop, asarray(base, device=device))
    powers = _core.pow(base, linspace(start, stop, num, endpoint, device=device))
    return asarray(moveaxis(powers, 0, axis), dtype)


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """A matrix of N rows and M columns with ones on diagonal k.

    `M` defaults to `N`, and `dtype` to float64. `order` is "C" for row-major, the default, or "F".
    It is made on `device`, or on that of the array `like`, or else on the current one.
    """
    return _core.eye(dtype, device_like(like, device), order, (N, N if M is None else M), k)


def identity(
    n: int, dtype: DTypeLike | None = None, *, device: DeviceLike = None, like: Array | None = None
) -> Array:
    """A square matrix with ones on its main diagonal.

    It has `n` rows, and `dtype` defaults to float64. It is made on `device`, or on that of the
    array `like`, or else on the current one.
    """
    return eye(n, dtype=dtype, device=device_like(like, device))


def tri(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike = None,
    like: Array | None = None,
) -> Array:
    """A matrix of N rows and M columns with ones on diagonal k and below it.

    `M` defaults to `N`, and `dtype` to float64. It is made on `device`, or on that of the array
    `like`, or else on the current one.
    """
    return tril(
        _core.broadcast_to(
            ones((), dtype, device=device_like(like, device)), (N, N if M is None else M)
        ),
        k,
    )


def tril(m: ArrayLike, k: int = 0) -> Array:
    """A copy with zeros above diagonal k of each matrix."""
    return _core.triangle(as_array(m), k, False)


def triu(m: ArrayLike, k: int = 0) -> Array:
    """A copy with zeros below diagonal k of each matrix."""
    return _core.triangle(as_array(m), k, True)


def diag(v: ArrayLike, k: int = 0) -> Array:
    """A view of a matrix's diagonal k, or the matrix that has a vector there."""
    x = as_array(v)
    if x.ndim == 2:
        return diagonal(x, k)
    if x.ndim != 1:
        raise ValueError(f"diag needs a vector or a matrix, not an array of shape {x.shape}")
    result = zeros_like(x, shape=(x.size + abs(k),) * 2)
    _core.diagonal(result, k, 0, 1)[...] = x
    return result


def meshgrid(
    *arrays: ArrayLike, indexing: str = "xy", sparse: bool = False, copy: bool = True
) -> tuple[Array, ...]:
    """Each vector along its own axis of a grid. With "xy", the first two axes are swapped.

    `indexing` is "xy" or "ij". With `sparse`, the other axes have length 1. With `copy=False`, the
    results are views, which are read-only where they repeat elements.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    axes = list(range(len(arrays)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    grids = tuple(
        x.reshape([x.size if axis == own else 1 for axis in range(len(arrays))])
        for x, own in zip(as_arrays(*arrays), axes, strict=True)
    )
    grids = grids if sparse else broadcast_arrays(*grids)
    return tuple(grid.copy() for grid in grids) if copy else grids
