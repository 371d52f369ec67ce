"""Platforms, devices and contexts."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import warpsmith as ws

from ._enums import context_info, context_properties, device_info, device_type, platform_info
from ._errors import LogicError, failure

__all__ = [
    "Context",
    "Device",
    "Platform",
    "choose_devices",
    "create_some_context",
    "get_platforms",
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

    @property
    def int_ptr(self) -> int:
        """It tells objects apart, but is not the driver's handle."""
        return id(self)


class Platform(Described):
    _info = platform_info

    def __init__(self, attributes: dict[str, Any]) -> None:
        self.name, self.vendor, self.version, self.profile, self.extensions = (
            attributes.get(f"platform_{item}", "")
            for item in ("name", "vendor", "version", "profile", "extensions")
        )
        self._devices: list[Device] = []

    def get_devices(self, device_type: int = device_type.ALL) -> list[Device]:
        if device_type == 1:  # the default one
            return self._devices[:1]
        return [device for device in self._devices if device.type & device_type]

    def __repr__(self) -> str:
        return f"<pyopencl.Platform '{self.name}' at {self.int_ptr:#x}>"


class Device(Described):
    _info = device_info
    parent_device = None

    def __init__(self, native: ws.Device, platform: Platform) -> None:
        self._native, self.platform = native, platform
        told = {"built_in_kernels": "", **native.attributes}
        self.max_work_item_sizes = [told.pop(f"max_work_item_size_{axis}") for axis in "xyz"]
        self.queue_on_host_properties = told.get("queue_properties", 0)
        vars(self).update((k, v) for k, v in told.items() if hasattr(device_info, k.upper()))

    def __getattr__(self, name: str) -> Any:
        if hasattr(device_info, name.upper()) and not name.startswith("_"):
            raise failure("clGetDeviceInfo", "INVALID_VALUE", f"the device does not tell {name}")
        raise AttributeError(f"a Device has no attribute '{name}'")

    @property
    def hashable_model_and_version_identifier(self) -> tuple[Any, ...]:
        return "v1", self.vendor, self.vendor_id, self.name, self.version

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
    found: dict[tuple[object, object], Platform] = {}
    count = 0
    while True:
        try:
            native = ws.Device(f"opencl:{count}")
        except ws.DeviceUnavailable as error:
            if count:
                return list(found.values())
            raise failure("clGetPlatformIDs", "PLATFORM_NOT_FOUND_KHR", error, LogicError) from None
        told = native.attributes
        key = told.get("platform_name"), told.get("platform_version")
        platform = found.setdefault(key, Platform(told))
        platform._devices.append(Device(native, platform))
        count += 1


def get_platforms() -> list[Platform]:
    return list(_platforms())


class Context(Described):
    """Its memory and programs are on its first device. Contexts of one device share everything."""

    _info = context_info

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

    def __repr__(self) -> str:
        return f"<pyopencl.Context at {self.int_ptr:#x} on {', '.join(map(repr, self.devices))}>"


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
    interactive: bool | None = None, answers: Iterable[object] | None = None
) -> Context:
    return Context(choose_devices(interactive, answers))
