"""Platforms, devices and contexts."""

from __future__ import annotations

import dataclasses
import functools
import os
import struct
import sys
import warnings
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

import warpsmith as ws

from .... import _adapters
from ..._left_out import left_out
from .._enums import (
    context_info,
    context_properties,
    device_info,
    device_svm_capabilities,
    device_topology_type_amd,
    device_type,
    platform_info,
)
from .._errors import LogicError, failure, translate

__all__ = [
    "Context",
    "Device",
    "DeviceTopologyAmd",
    "Platform",
    "choose_devices",
    "create_some_context",
    "get_cl_header_version",
    "get_platforms",
    "unload_platform_compiler",
]


class Described:
    """An OpenCL object. Each item of its `_info` constants is an attribute, in lower case."""

    _info: ClassVar[Any]
    reference_count = 1

    def get_info(self, param: int) -> Any:
        return self._look_up(self._info, param)

    def _look_up(self, constants: Any, param: int) -> Any:
        name = constants.to_string(param, "%d").lower()
        try:
            return getattr(self, name)
        except AttributeError:
            routine = f"{type(self).__name__}.get_info"
            raise failure(routine, "INVALID_VALUE", f"{name} is not known") from None

    def _get_cl_version(self) -> tuple[int, int]:
        """Libraries ask this of platforms, devices, contexts and queues."""
        owner: Any = getattr(self, "device", None) or getattr(self, "devices", [self])[0]
        major, minor = owner.version.split()[1].split(".")[:2]
        return int(major), int(minor)

    def _handle(self) -> int:
        """The driver's, where a subclass has one."""
        return id(self)

    @property
    def int_ptr(self) -> int:
        handle = self._handle()
        _by_handle[self._info, handle] = self
        return handle

    @classmethod
    def from_int_ptr(cls, int_ptr_value: int, retain: bool = True) -> Any:
        known = _by_handle.get((cls._info, int_ptr_value))
        return cls._from_handle(int_ptr_value, retain) if known is None else known

    @classmethod
    def _from_handle(cls, handle: int, retain: bool) -> Any:
        left_out(
            f"pyopencl.{cls.__name__}.from_int_ptr", "a way to adopt one of another library's"
        )()


_by_handle: weakref.WeakValueDictionary[tuple[Any, int], Described] = weakref.WeakValueDictionary()


@dataclasses.dataclass(slots=True)
class DeviceTopologyAmd:
    bus: int = 0
    device: int = 0
    function: int = 0
    type = device_topology_type_amd.PCIE


class NameVersion(NamedTuple):
    name: str
    version: int


def ask_number(routine: str, handle: int, param: int, signed: bool = False) -> int:
    return int.from_bytes(_adapters.opencl_info(routine, handle, param), "little", signed=signed)


def _ask_driver(routine: str, handle: int, constants: Any, name: str) -> Any:
    """A fact that is not among the attributes of Warpsmith's device."""
    answer = _adapters.opencl_info(routine, handle, getattr(constants, name.upper()))
    if name.endswith("_with_version") or name in ("opencl_c_all_versions", "opencl_c_features"):
        pairs = struct.iter_unpack("I64s", answer)
        return [NameVersion(text.partition(b"\0")[0].decode(), version) for version, text in pairs]
    if name in ("partition_properties", "partition_type", "global_free_memory_amd"):
        return [item for (item,) in struct.iter_unpack("n", answer)]
    if name == "topology_amd":
        return DeviceTopologyAmd(*answer[-3:])
    if name in ("board_name_amd", "spir_versions"):
        return answer.partition(b"\0")[0].decode()
    return int.from_bytes(answer, "little")


class Platform(Described):
    _info = platform_info

    def __init__(self, handle: int, attributes: dict[str, Any]) -> None:
        self.name, self.vendor, self.version, self.profile, self.extensions = (
            attributes.get(f"platform_{item}", "")
            for item in ("name", "vendor", "version", "profile", "extensions")
        )
        self._id = handle
        self._devices: list[Device] = []

    def __getattr__(self, name: str) -> Any:
        if hasattr(platform_info, name.upper()) and not name.startswith("_"):
            return _ask_driver("clGetPlatformInfo", self._id, platform_info, name)
        raise AttributeError(f"a Platform has no attribute '{name}'")

    def _handle(self) -> int:
        return self._id

    @classmethod
    def _from_handle(cls, handle: int, retain: bool) -> Any:
        found = [platform for platform in _platforms() if platform._id == handle]
        return found[0] if found else super()._from_handle(handle, retain)

    def get_devices(self, device_type: int = device_type.ALL) -> list[Device]:
        if device_type == 1:  # the default one
            return self._devices[:1]
        return [device for device in self._devices if device.type & device_type]

    def __repr__(self) -> str:
        return f"<pyopencl.Platform '{self.name}' at {self.int_ptr:#x}>"


class Device(Described):
    _info = device_info
    parent_device: Device | None = None

    def __init__(self, native: ws.Device, platform: Platform) -> None:
        self._native, self.platform = native, platform
        # Whatever the driver has, these are left out.
        told: dict[str, Any] = {
            **native.attributes,
            "built_in_kernels": "",
            "il_version": "",
        }
        told.pop("svm_capabilities", None)
        self._parts: dict[tuple[int, ...], list[Device]] = {}
        self.max_work_item_sizes = [told.pop(f"max_work_item_size_{axis}") for axis in "xyz"]
        self.queue_on_host_properties = told.get("queue_properties", 0)
        vars(self).update((k, v) for k, v in told.items() if hasattr(device_info, k.upper()))

    @functools.cached_property
    def svm_capabilities(self) -> int:
        if self._get_cl_version() < (2, 0):
            return 0
        told = ask_number("clGetDeviceInfo", self._handle(), device_info.SVM_CAPABILITIES)
        # A GPU gets memory as a buffer, which for any but the driver's own is a copy.
        return told & ~int(device_svm_capabilities.FINE_GRAIN_SYSTEM * self._native.is_gpu)

    def __getattr__(self, name: str) -> Any:
        if hasattr(device_info, name.upper()) and not name.startswith("_"):
            return _ask_driver("clGetDeviceInfo", self._handle(), device_info, name)
        raise AttributeError(f"a Device has no attribute '{name}'")

    def _handle(self) -> int:
        return _adapters.opencl_device_id(self._native)

    @classmethod
    def _from_handle(cls, handle: int, retain: bool) -> Any:
        found = [device for device in all_devices() if device._handle() == handle]
        return found[0] if found else super()._from_handle(handle, retain)

    def create_sub_devices(self, properties: Iterable[int]) -> list[Device]:
        """They last as long as the process, so one partition always gives the same ones."""
        key = tuple(properties)
        if key not in self._parts:
            wanted = struct.pack(f"{len(key) + 2}n", *key, 0, 0)
            ids = memoryview(_adapters.partition(self._handle(), wanted)).cast("P")
            try:
                natives = [_adapters.add_sub_device(self._native, part) for part in ids]
            except ValueError as error:
                raise failure("clCreateSubDevices", "OUT_OF_RESOURCES", error) from None
            self._parts[key] = [Device(native, self.platform) for native in natives]
            for part in self._parts[key]:
                part.parent_device = self
        return list(self._parts[key])

    def _family(self) -> list[Device]:
        return [self, *(d for parts in self._parts.values() for p in parts for d in p._family())]

    @property
    def hashable_model_and_version_identifier(self) -> tuple[Any, ...]:
        return "v1", self.vendor, self.vendor_id, self.name, self.version

    @property
    def persistent_unique_id(self) -> tuple[Any, ...]:
        warnings.warn("use hashable_model_and_version_identifier", DeprecationWarning, stacklevel=2)
        return self.hashable_model_and_version_identifier

    @functools.cached_property
    def _stream(self) -> ws.Stream:
        """For work that names no queue."""
        return ws.Stream(self._native)

    @functools.cached_property
    def _epoch(self) -> ws.Event:
        """What profiled times count from."""
        epoch = ws.Event().record(self._stream)
        epoch.synchronize()
        return epoch

    def __repr__(self) -> str:
        return f"<pyopencl.Device '{self.name}' on '{self.platform.name}' at {self.int_ptr:#x}>"


@functools.cache
def _platforms() -> list[Platform]:
    found: dict[int, Platform] = {}
    count = 0
    while True:
        try:
            native = ws.Device(f"opencl:{count}")
        except ws.DeviceUnavailable as error:
            if count:
                return list(found.values())
            raise failure("clGetPlatformIDs", "PLATFORM_NOT_FOUND_KHR", error, LogicError) from None
        key = ask_number(
            "clGetDeviceInfo", _adapters.opencl_device_id(native), device_info.PLATFORM
        )
        platform = found.setdefault(key, Platform(key, native.attributes))
        platform._devices.append(Device(native, platform))
        count += 1


def get_platforms() -> list[Platform]:
    return list(_platforms())


def get_cl_header_version() -> tuple[int, int]:
    """The version of OpenCL whose constants the package has."""
    return 3, 0


def all_devices() -> list[Device]:
    return [d for platform in _platforms() for whole in platform._devices for d in whole._family()]


def unload_platform_compiler(platform: Platform) -> None:
    """A hint, which is not passed on."""


class Context(Described):
    """Memory starts on its first device. Contexts of one device share everything."""

    _info = context_info
    _needs_care = False  # a command must make sure that its memory is at hand

    def __init__(
        self,
        devices: Iterable[Device] | None = None,
        properties: Sequence[tuple[int, Any]] | None = None,
        dev_type: int | None = None,
        cache_dir: object = None,
    ) -> None:
        self.properties = list(properties or ())
        if any(key != context_properties.PLATFORM for key, _ in self.properties):
            raise NotImplementedError("pyopencl.Context: Warpsmith does not have OpenGL interop")
        if devices is None:
            platforms = [platform for _, platform in self.properties] or _platforms()
            choices = (p.get_devices(dev_type or device_type.DEFAULT) for p in platforms)
            devices = next(filter(None, choices), None)
            if devices is None:
                raise failure("Context", "DEVICE_NOT_FOUND", "there is no device of that type")
        elif dev_type is not None:
            raise failure("Context", "INVALID_VALUE", "pass devices or dev_type, not both")
        self.devices = list(devices)
        if not self.devices or not all(isinstance(device, Device) for device in self.devices):
            raise failure("clCreateContext", "INVALID_VALUE", "it needs a list of devices")
        self.num_devices = len(self.devices)

    def _take_care(self) -> None:
        if not self._needs_care:
            self._needs_care = True
            _adapters.want_care(True)
            weakref.finalize(self, _adapters.want_care, False)

    def _handle(self) -> int:
        """That of the first device, since each has its own."""
        try:
            return _adapters.opencl_context(self.devices[0]._native)
        except Exception as error:
            raise translate(error, "clCreateContext") from None

    @classmethod
    def _from_handle(cls, handle: int, retain: bool) -> Any:
        first = _adapters.opencl_info("clGetContextInfo", handle, context_info.DEVICES)
        context = cls([Device.from_int_ptr(struct.unpack_from("P", first)[0])])
        return context if context._handle() == handle else super()._from_handle(handle, retain)

    def __repr__(self) -> str:
        return f"<pyopencl.Context at {id(self):#x} on {', '.join(map(repr, self.devices))}>"


def _match(kind: str, choices: Sequence[Any], answer: str) -> Any:
    """The choice with that number, or with those letters in its name."""
    if answer.isdigit() and int(answer) < len(choices):
        return choices[int(answer)]
    for choice in choices:
        if answer.lower() in choice.name.lower():
            return choice
    raise failure(
        "choose_devices", "DEVICE_NOT_FOUND", f"'{answer}' matches no {kind} in {choices}"
    )


def _ask(kind: str, choices: Sequence[Any], answers: list[str], interactive: bool) -> str:
    if answers or not interactive or len(choices) == 1:
        return answers.pop(0) if answers else ""
    print(f"Choose {kind}:", *(f"[{i}] {choice}" for i, choice in enumerate(choices)), sep="\n")
    return input("Choice [0]:").strip()


def choose_devices(
    interactive: bool | None = None, answers: Iterable[object] | None = None
) -> list[Device]:
    """The answers, else PYOPENCL_CTX, else an OpenCL WARPSMITH_DEVICE, else the user's choice."""
    platforms = _platforms()
    if answers is None and "PYOPENCL_CTX" in os.environ:
        answers = os.environ["PYOPENCL_CTX"].split(":")
    if answers is None and os.environ.get("WARPSMITH_DEVICE", "").startswith("opencl"):
        native = ws.Device(os.environ["WARPSMITH_DEVICE"])
        return [d for platform in platforms for d in platform._devices if d._native is native]
    if interactive is None:
        interactive = answers is None and sys.stdin is not None and sys.stdin.isatty()
    left = [str(answer) for answer in answers or ()]
    platform = _match("platform", platforms, _ask("platform", platforms, left, interactive))
    chosen = _ask("device(s)", platform._devices, left, interactive)
    return [_match("device", platform._devices, answer) for answer in chosen.split(",")]


def create_some_context(
    interactive: bool | None = None,
    answers: Iterable[object] | None = None,
    cache_dir: object = None,
) -> Context:
    return Context(choose_devices(interactive, answers))
