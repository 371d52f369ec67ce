"""Sharing memory with other libraries, by the Array API standard's DLPack protocol."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import _core

if TYPE_CHECKING:
    from .._core import Array, DeviceLike

__all__ = ["from_dlpack"]

CUDA = 2
_VERSION = (1, 0)
_HOST = (1, 0)
LEGACY_DEFAULT_STREAM = 1


def describe_device(self: Array, /) -> tuple[int, int]:
    """DLPack's type and number of the array's device."""
    return _core.dlpack_describe(self.device)


def _stream_number(device: _core.Device, stream: int | None) -> int:
    if device.kind == "opencl" and stream == -1:  # as mpi4py asks, which wants an address
        raise BufferError(f"memory on {device} has no address; use get() or to_device('cpu')")
    if device.kind != "cuda":
        if stream not in (None, -1):
            raise ValueError(f"an array on {device} takes stream=None, not {stream!r}")
        return stream or 0
    if stream is not None and (stream == 0 or stream < -1):
        raise ValueError(f"stream {stream} names no CUDA stream; the legacy default one is 1")
    return LEGACY_DEFAULT_STREAM if stream is None else stream


def export(
    self: Array,
    /,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A capsule for another library's from_dlpack. Its stream waits for our work on the array."""
    device = self.device if dl_device is None else _core.dlpack_find(*dl_device)
    if device is not self.device:
        if copy is False:
            raise BufferError(f"an array on {self.device} cannot reach {device} without a copy")
        self = self.to_device(device)
    if stream == -1 and device.kind == "cuda":  # mpi4py asks so, and knows no streams
        _core.synchronize()
    is_unversioned = max_version is None or max_version[0] < _VERSION[0]
    return _core.to_capsule(self, is_unversioned, _stream_number(device, stream), copy)


def _borrow(x: Any, copy: bool | None) -> Array:
    source = _core.dlpack_find(*x.__dlpack_device__())
    stream = None
    if source.kind == "cuda":  # the protocol forbids 0, which is the driver's name for this one
        stream = _core.current_stream_handle(source) or LEGACY_DEFAULT_STREAM
    try:
        capsule = x.__dlpack__(stream=stream, max_version=_VERSION, copy=None if copy else copy)
    except TypeError:  # it was written before these keywords
        capsule = x.__dlpack__(stream=stream)
    shared = _core.from_capsule(capsule, stream or 0)
    if type(x).__module__.partition(".")[0] in ("jax", "jaxlib"):  # it takes them to be constant
        return _core.broadcast_to(shared, shared.shape)
    return shared


def _is_reachable(x: Any) -> bool:
    try:
        return _core.dlpack_find(*x.__dlpack_device__()).kind != "opencl"
    except BufferError:
        return False


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array over the memory of `x`, an array of any library that supports DLPack.

    Writes on either side are seen on the other. With `device`, an array that is elsewhere is copied
    there. `copy=True` always copies, and `copy=False` raises BufferError if a copy is needed. An
    array over JAX's memory is read-only.
    """
    if not hasattr(x, "__dlpack__"):
        raise AttributeError(f"{type(x).__name__} has no __dlpack__; upload it with asarray")
    if isinstance(x, _core.Array):
        shared = x.view()
    elif device is None or copy is False or _is_reachable(x):
        shared = _borrow(x, copy)
    else:
        shared = _core.from_capsule(x.__dlpack__(max_version=_VERSION, dl_device=_HOST), 0)
    moves = device is not None and _core.Device(device) is not shared.device
    if moves and copy is False:
        raise BufferError(f"an array on {shared.device} cannot reach {device} without a copy")
    return _core.convert(None, device, None, shared, True) if moves or copy else shared
