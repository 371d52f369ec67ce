"""Raw memory on either side, and copies that need not wait."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import warpsmith as ws

from .. import _adapters


def view_at(address: int, shape: Any, dtype: DTypeLike = np.uint8, strides: Any = "C") -> ws.Array:
    """An array at an address of the default device."""
    if not np.prod(shape):
        return ws.empty(shape, dtype)
    try:
        return _adapters.at_address(address, shape, dtype, strides)
    except KeyError:
        # On a GPU it is another library's, or a fault. On the cpu it could crash the process.
        if ws.default_device().kind == "cpu":
            raise
        return _adapters.borrow(address, shape, dtype, strides)


def upload(target: ws.Array, host: NDArray[Any], is_async: bool) -> None:
    """As with the driver, a copy from pageable memory waits even if it need not."""
    try:
        if is_async:
            return target.set_async(host)
    except (ValueError, TypeError):
        pass
    target.set(host)


def download(host: NDArray[Any], source: ws.Array, is_async: bool) -> None:
    try:
        if is_async:
            source.get_async(host)
            return
    except (ValueError, TypeError):
        pass
    source.get(out=host)


def host_at(mem: Any, size: int, owner: object = None) -> NDArray[np.uint8]:
    """The host's bytes at an address, or at a ctypes pointer. They keep `owner` alive."""
    address = mem.value if isinstance(mem, ctypes.c_void_p) else int(mem)
    if size and not address:
        raise ValueError("the address on the host is null")
    memory = (ctypes.c_char * size).from_address(address or 0)
    vars(memory)["owner"] = owner
    return np.frombuffer(memoryview(memory), np.uint8)


def host_bytes(host: Any) -> NDArray[np.uint8]:
    """The bytes of an object that is contiguous in either order, without a copy."""
    if not isinstance(host, np.ndarray):
        return np.frombuffer(host, np.uint8)
    if not host.flags.forc:
        raise ValueError("the NumPy array is not contiguous; pass a copy of it")
    return np.asarray(host).ravel("A").view(np.uint8)


def count_bytes(shape: Any, dtype: DTypeLike) -> int:
    like = np.broadcast_to(np.empty((), dtype), shape)
    if like.dtype.hasobject:
        raise TypeError(f"this memory cannot hold Python objects, as {like.dtype} does")
    return like.nbytes
