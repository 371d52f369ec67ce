"""Arrays over memory that is already there: another array's, a buffer's or a file's."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.kinds import as_dtype, kind_of
from .._core import Array
from .._interop.dlpack import from_dlpack
from .._interop.memory import Memory
from .creation import asarray, empty

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

    from .._core import DeviceLike, Shape


def can_share(host: NDArray[Any], device: DeviceLike) -> bool:
    """Whether the device can compute in this very memory."""
    is_plain = kind_of(host.dtype) in "biufc" and host.dtype.isnative and host.flags.aligned
    # Before 2.1, NumPy cannot say through DLPack that memory is read-only.
    is_lent = host.flags.writeable or np.lib.NumpyVersion(np.__version__) >= "2.1.0"
    return is_plain and is_lent and _core.Device(device).kind == "cpu"


def over_host(host: NDArray[Any], device: DeviceLike) -> Array:
    """That memory itself, or else a copy. The copy is read-only, as no write would reach it."""
    if can_share(host, device):
        return from_dlpack(host)
    copy = asarray(host, device=device)
    copy.setflags(write=False)
    return copy


def new_array(
    shape: Shape,
    dtype: DTypeLike | None = None,
    buffer: Any = None,
    offset: int = 0,
    strides: Any = None,
    order: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """What calling the class Array does."""
    buffer = buffer.obj if isinstance(buffer, Memory) else buffer
    if buffer is None:
        made = empty(shape, dtype, order, device=device)
        if strides is None:
            return made
        buffer, offset, dtype = made, 0, made.dtype
    if not isinstance(buffer, Array):
        return over_host(np.ndarray(shape, dtype, buffer, offset, strides, order), device)
    if not buffer.flags.forc or (device is not None and _core.Device(device) is not buffer.device):
        raise ValueError("a buffer must be contiguous, and on the new array's device")
    shape, size = _core.broadcast_shapes(shape), as_dtype(dtype).itemsize
    if strides is None:
        steps = (shape[:a] if order in ("F", "f") else shape[a + 1 :] for a in range(len(shape)))
        strides = [size * math.prod(each) for each in steps]
    strides = np.ravel(strides).tolist()
    reaches = [(n - 1) * step for n, step in zip(shape, strides, strict=True)] * all(shape)
    first = offset + sum(min(reach, 0) for reach in reaches)
    end = offset + sum(max(reach, 0) for reach in reaches) + size * all(shape)
    if first < 0 or end > buffer.nbytes:
        raise TypeError(f"bytes {first} to {end} are not all in a buffer of {buffer.nbytes}")
    start = buffer.ravel("A").view(np.uint8)[offset : offset + size * all(shape)]
    return _core.as_strided(start.view(as_dtype(dtype)), shape, strides)
