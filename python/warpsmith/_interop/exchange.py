"""The CUDA array interface, and other libraries' arrays as the arguments of kernels."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from .._base.kinds import stored_dtype
from .._core import Array
from .dlpack import LEGACY_DEFAULT_STREAM, from_dlpack

_VERSION = 3


def cuda_array_interface(self: Array, /) -> dict[str, Any]:
    """For other libraries, on a cuda device. CUDA's default stream waits for our work on it.

    That stream is named, rather than ours, since some libraries ignore the name and just use it.
    """
    if self.device.kind != "cuda":
        raise AttributeError(f"an array on {self.device} has no __cuda_array_interface__")
    address, flags = _core.hand_over(self, LEGACY_DEFAULT_STREAM), self.flags
    return {
        "version": _VERSION,
        "shape": self.shape,
        "typestr": self.dtype.str,
        "descr": self.dtype.descr,
        "data": (address if self.size else 0, not flags.writeable),
        "strides": None if flags.c_contiguous else self.strides,
        "stream": LEGACY_DEFAULT_STREAM,
    }


def _read_dtype(interface: dict[str, Any]) -> np.dtype[Any]:
    dtype: np.dtype[Any] = np.dtype(interface["typestr"])
    if dtype.kind == "V" and "descr" in interface:
        dtype = np.lib.format.descr_to_dtype(interface["descr"])
    if dtype != dtype.newbyteorder("="):
        raise TypeError(f"memory on a device is little-endian, not {dtype}")
    return stored_dtype(dtype)


def from_cuda_array_interface(owner: Any, interface: dict[str, Any]) -> Array:
    """An array over the owner's memory, which keeps the owner alive."""
    about = f"the __cuda_array_interface__ of {type(owner).__name__}"
    if missing := [key for key in ("shape", "typestr", "data") if key not in interface]:
        raise ValueError(f"{about} lacks {', '.join(missing)}")
    if interface.get("mask") is not None:
        raise ValueError(f"{about} has a mask, which arrays here cannot have")
    if interface.get("stream") == 0:
        raise ValueError(f"{about} names stream 0; the legacy default stream is 1")
    address, is_read_only = interface["data"]
    shape = interface["shape"]
    device = _core.Device("cuda") if 0 in shape else _core.device_of_address(address)
    # None should mean that no work is pending, but Numba says it of work on the default stream.
    stream = interface.get("stream") or LEGACY_DEFAULT_STREAM
    dtype, strides = _read_dtype(interface), interface.get("strides")
    return _core.from_address(owner, device, address, dtype, shape, strides, is_read_only, stream)


def _is_foreign(value: object) -> bool:
    return not isinstance(value, Array | np.ndarray | type) and (
        hasattr(value, "__dlpack__") or hasattr(value, "__cuda_array_interface__")
    )


def _borrow(value: Any) -> Array:
    if hasattr(type(value), "__warpsmith_array__"):
        array: Array = value.__warpsmith_array__()
        return array
    if hasattr(value, "__dlpack__"):
        return from_dlpack(value)
    return from_cuda_array_interface(value, value.__cuda_array_interface__)


def _stream_of(value: Any) -> int:
    """The CUDA stream to which its library's next work goes. PyTorch's interface does not say."""
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.Tensor):
        stream = torch.cuda.current_stream(value.device).cuda_stream
    else:
        stream = getattr(value, "__cuda_array_interface__", {}).get("stream")
    return stream or LEGACY_DEFAULT_STREAM


_Loans = dict[int, tuple[Any, Array]]


def _lend(value: Any, loans: _Loans) -> Any:
    if type(value) is tuple:
        return tuple(_lend(item, loans) for item in value)
    if id(value) not in loans and _is_foreign(value):
        loans[id(value)] = value, _borrow(value)
    return loans[id(value)][1] if id(value) in loans else value


def _restore(result: Any, loans: _Loans) -> Any:
    """An output that the caller gave comes back as the caller's own object."""
    if type(result) is tuple:
        return tuple(_restore(item, loans) for item in result)
    return next((value for value, array in loans.values() if array is result), result)


def borrowing(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, for other libraries' arrays. Their earlier and later work stays in order."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        loans: _Loans = {}
        lent = {name: _lend(value, loans) for name, value in keywords.items()}
        result = function(*_lend(arguments, loans), **lent)
        for value, array in loans.values():
            if array.device.kind == "cuda":
                _core.hand_over(array, _stream_of(value))
        return _restore(result, loans)

    return call
