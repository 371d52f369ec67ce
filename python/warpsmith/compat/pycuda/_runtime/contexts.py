"""Devices, contexts, streams and events. All contexts of a device share its one real context."""

from __future__ import annotations

import atexit
import contextlib
import functools
import threading
import time
from collections.abc import Callable
from types import TracebackType
from typing import Any, Self, cast

import warpsmith as ws

from .... import _adapters, _core
from ..._attributes import attributes_of
from .._enums import compute_mode, device_attribute, event_flags, func_cache, limit, shared_config
from .._errors import LogicError, translate_for_driver

__all__ = ["Context", "Device", "Event", "Stream", "get_driver_version", "get_version", "init"]

_INDEPENDENT, _BLOCKING, _LEGACY = range(3)

_CPU_LIMITS = {
    limit.STACK_SIZE: 1024,
    limit.PRINTF_FIFO_SIZE: 1 << 20,
    limit.MALLOC_HEAP_SIZE: 8 << 20,
}


@functools.cache
def _gpus() -> list[ws.Device]:
    found: list[ws.Device] = []
    try:
        while True:
            found.append(ws.Device(f"cuda:{len(found)}"))
    except (ws.DeviceUnavailable, ValueError):
        return found


def _devices() -> list[ws.Device]:
    """The CUDA GPUs, unless there are none or the cpu was chosen."""
    # Asking for the default device also gives the warning about a GPU that cannot be used.
    default = ws.default_device()
    return _gpus() if default.kind != "cpu" and _gpus() else [ws.Device("cpu")]


def default_number() -> int:
    return _devices().index(ws.default_device()) if ws.default_device() in _devices() else 0


def _finish(device: ws.Device) -> None:
    """What kernels have printed comes out only after a wait."""
    with contextlib.suppress(ws.Error):
        device.synchronize()


@functools.cache
def default_stream(device: ws.Device) -> ws.Stream:
    """CUDA's stream 0, which other libraries use too."""
    atexit.register(_finish, device)
    return _core.stream_of_kind(device, _LEGACY)


class _Stack(threading.local):
    def __init__(self) -> None:
        self.contexts: list[Context] = []


_stack = _Stack()


# Each device, and a peer whose memory its kernels may access.
peers: set[tuple[ws.Device, ws.Device]] = set()


def _tell_driver() -> None:
    """Other libraries work on the GPU of the driver's current context."""
    if _stack.contexts and _stack.contexts[-1]._device.kind == "cuda" and len(_gpus()) > 1:
        with contextlib.suppress(ws.Error):  # the next use of a lost device tells of it
            _adapters.cuda_context(_stack.contexts[-1]._device, True)


def _set_peer_access(peer: Context, is_allowed: bool) -> None:
    with scope() as stream:
        pair = stream.device, peer._device
        if (pair in peers) == is_allowed:
            raise LogicError(f"peer access is {'already' if is_allowed else 'not'} enabled")
        if pair[0] is pair[1]:
            raise LogicError("a peer must be on another device")
        _adapters.set_peer_access(*pair, is_allowed)
    (peers.add if is_allowed else peers.remove)(pair)
    _adapters.want_care(is_allowed)


def current_device() -> ws.Device:
    return _stack.contexts[-1]._device if _stack.contexts else _devices()[default_number()]


class scope:
    """Inside, work goes to a stream, or to stream 0 of a device, and errors become PyCUDA's."""

    def __init__(
        self,
        stream: Stream | None = None,
        device: ws.Device | None = None,
        translate: Callable[[BaseException], BaseException] = translate_for_driver,
    ) -> None:
        if not isinstance(stream, Stream | None):
            raise TypeError(f"stream must be a Stream or None, not {type(stream).__name__}")
        self.translate = translate
        self.stream = stream._stream if stream else default_stream(device or current_device())

    def __enter__(self) -> ws.Stream:
        return self.stream.__enter__()

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.stream.__exit__()
        if error is not None and (own := self.translate(error)) is not error:
            raise own from None


def init(flags: int = 0) -> None:
    _devices()


def get_driver_version() -> int:
    return int(attributes_of(current_device())["DRIVER_VERSION"])


def get_version() -> tuple[int, int, int]:
    version = get_driver_version()
    return version // 1000, version % 1000 // 10, version % 10


class Device:
    def __init__(self, number: int | str) -> None:
        devices = _devices()
        found = [d for i, d in enumerate(devices) if number in (i, Device._of(d).pci_bus_id())]
        if not found:
            names = ", ".join(f"{i} ({device.name})" for i, device in enumerate(devices))
            raise LogicError(f"there is no device {number!r}; the devices are {names}")
        self._device = found[0]

    @staticmethod
    def _of(device: ws.Device) -> Device:
        made = object.__new__(Device)
        made._device = device
        return made

    @staticmethod
    def count() -> int:
        return len(_devices())

    def name(self) -> str:
        return self._device.name

    def pci_bus_id(self) -> str:
        domain, bus, slot = (
            attributes_of(self._device)[f"PCI_{p}_ID"] for p in ("DOMAIN", "BUS", "DEVICE")
        )
        return f"{domain:04X}:{bus:02X}:{slot:02X}.0"

    def compute_capability(self) -> tuple[int, int]:
        return self.compute_capability_major, self.compute_capability_minor

    def total_memory(self) -> int:
        return self._device.memory().total

    def get_attribute(self, attr: int) -> int:
        value = self.get_attributes().get(attr)
        if value is None:
            raise LogicError(f"the device has no attribute {attr}")
        return cast("int", value)

    def get_attributes(self) -> dict[Any, Any]:
        known = attributes_of(self._device)
        found = {
            key: known[key.name] for key in device_attribute.values.values() if key.name in known
        }
        mode = device_attribute.COMPUTE_MODE
        return found | {mode: compute_mode(found.get(mode, 0))}

    def __getattr__(self, name: str) -> int:
        if name.upper() not in device_attribute.names:
            raise AttributeError(f"a Device has no attribute '{name}'")
        return self.get_attribute(device_attribute.names[name.upper()])

    def make_context(self, flags: int = 0) -> Context:
        context = Context(self._device)
        context.push()
        return context

    def retain_primary_context(self) -> Context:
        context = _primary_context(self._device)
        context._holders += 1
        return context

    def can_access_peer(self, dev: Device) -> bool:
        return self._device.kind == "cuda" and _adapters.can_access_peer(self._device, dev._device)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and self._device is other._device

    def __hash__(self) -> int:
        return hash(self._device)


class Context:
    def __init__(self, device: ws.Device) -> None:
        self._device, self._holders = device, 1
        self._limits = dict(_CPU_LIMITS)
        self._cache_config, self._shared_config = func_cache(0), shared_config(1)

    @property
    def handle(self) -> int:
        """On a GPU, the driver's primary context."""
        with scope(device=self._device):
            return (
                _adapters.cuda_context(self._device, False)
                if self._device.kind == "cuda"
                else id(self)
            )

    def push(self) -> None:
        _stack.contexts.append(self)
        _tell_driver()

    @staticmethod
    def pop() -> None:
        if not _stack.contexts:
            raise LogicError("this thread has no context to pop")
        _stack.contexts.pop()
        _tell_driver()

    def detach(self) -> None:
        self._holders -= 1
        if self._holders <= 0:
            _stack.contexts[:] = [context for context in _stack.contexts if context is not self]
            _tell_driver()

    @staticmethod
    def attach(flags: int = 0) -> Context:
        context = Device._of(current_device()).retain_primary_context()
        context.push()
        return context

    @staticmethod
    def get_current() -> Context | None:
        return _stack.contexts[-1] if _stack.contexts else None

    @staticmethod
    def _current() -> Context:
        return Context.get_current() or _primary_context(current_device())

    @staticmethod
    def get_device() -> Device:
        return Device._of(current_device())

    @staticmethod
    def synchronize() -> None:
        with scope() as stream:
            stream.device.synchronize()

    def get_api_version(self) -> int:
        return 3020

    @staticmethod
    def set_limit(limit: int, value: int) -> None:
        with scope() as stream:
            if stream.device.kind == "cuda":
                _core.set_limit(stream.device, limit, value)
            Context._current()._limits[limit] = value

    @staticmethod
    def get_limit(limit: int) -> int:
        with scope() as stream:
            if stream.device.kind == "cuda":
                return _core.get_limit(stream.device, limit)
            return int(Context._current()._limits[limit])

    # These four are hints, which are kept but not passed on.
    @staticmethod
    def set_cache_config(cc: int) -> None:
        Context._current()._cache_config = func_cache(cc)

    @staticmethod
    def get_cache_config() -> Any:
        return Context._current()._cache_config

    @staticmethod
    def set_shared_config(sc: int) -> None:
        Context._current()._shared_config = shared_config(sc)

    @staticmethod
    def get_shared_config() -> Any:
        return Context._current()._shared_config

    @staticmethod
    def enable_peer_access(peer: Context, flags: int = 0) -> None:
        _set_peer_access(peer, True)

    @staticmethod
    def disable_peer_access(peer: Context, flags: int = 0) -> None:
        _set_peer_access(peer, False)


_primary_context = functools.cache(Context)


class Stream:
    def __init__(self, flags: int = 0) -> None:
        with scope() as default:
            self._stream = _core.stream_of_kind(
                default.device, _INDEPENDENT if flags & 1 else _BLOCKING
            )

    @property
    def handle(self) -> int:
        return self._stream.handle

    def synchronize(self) -> None:
        with scope(self) as stream:
            stream.synchronize()

    def is_done(self) -> bool:
        with scope(self) as stream:
            return stream.done

    def wait_for_event(self, evt: Event) -> None:
        with scope(self) as stream:
            if evt._shared:
                evt._shared.queue(False)
            elif evt._event:
                stream.wait(evt._event)


class Event:
    _event: ws.Event | None = None
    _shared: _adapters.SharedEvent | None = None  # in its place, if other processes may know it

    def __init__(self, flags: int = 0) -> None:
        if flags & event_flags.INTERPROCESS:
            if not flags & event_flags.DISABLE_TIMING:
                raise LogicError("an INTERPROCESS event also needs DISABLE_TIMING")
            with scope() as stream:
                self._shared = _adapters.SharedEvent(stream.device)

    def ipc_handle(self) -> bytearray:
        if not self._shared:
            raise LogicError("only an event with the flag INTERPROCESS has a handle")
        with scope():
            return self._shared.export()

    @staticmethod
    def from_ipc_handle(handle: bytes | bytearray) -> Event:
        event = Event()
        with scope() as stream:
            event._shared = _adapters.SharedEvent(stream.device, handle)
        return event

    def record(self, stream: Stream | None = None) -> Self:
        with scope(stream) as own:
            if self._shared:
                self._shared.queue(True)
            else:
                self._event = (self._event or ws.Event()).record(own)
        return self

    def synchronize(self) -> Self:
        with scope():
            if self._event:
                self._event.synchronize()
            while (
                self._shared and not self._shared.query()
            ):  # Ctrl-C could not end the driver's wait
                time.sleep(5e-5)
        return self

    def query(self) -> bool:
        with scope():
            return self._shared.query() if self._shared else not self._event or self._event.done

    def time_since(self, event: Event) -> float:
        """In milliseconds."""
        if not self._event or not event._event:
            raise LogicError(
                "an event has a time only once it is recorded, and without INTERPROCESS"
            )
        with scope():
            return 1e3 * self._event.seconds_since(event._event)

    def time_till(self, event: Event) -> float:
        return event.time_since(self)
