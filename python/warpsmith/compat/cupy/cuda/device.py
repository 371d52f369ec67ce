"""Devices. They are those of the default device's kind, by their numbers."""

import itertools
import operator
from typing import Any, NoReturn, Self

import warpsmith as ws

from .... import _core
from ..._attributes import attributes_of
from ..._left_out import refuse
from .. import _modules
from ._current import current

__all__ = ["Device", "get_device_id", "is_available"]
__getattr__, __dir__ = _modules.completion(__name__)

_RUNTIME_NAMES = {
    "MultiprocessorCount": "MultiProcessorCount",
    "MaxThreadsPerMultiprocessor": "MaxThreadsPerMultiProcessor",
}


def runtime_name(attribute: str) -> str:
    """What CUDA's runtime calls an attribute of the driver's."""
    name = attribute.title().replace("_", "").replace("Maximum", "Max")
    return _RUNTIME_NAMES.get(name, name)


def number_of(device: ws.Device) -> int:
    return int(str(device).partition(":")[2] or 0)


def find_device(number: int) -> ws.Device | None:
    kind = ws.default_device().kind
    if kind == "cpu":
        return None if number else ws.default_device()
    try:
        return ws.Device(f"{kind}:{number}")
    except (ws.DeviceUnavailable, ValueError):
        return None


def count_devices() -> int:
    return next(number for number in itertools.count() if find_device(number) is None)


def get_device_id() -> int:
    """The current device's number."""
    return number_of(ws.default_device())


def get_compute_capability() -> str:
    """That of the current device, such as "90"."""
    return Device().compute_capability


def is_available() -> bool:
    """There is always a device, if only the CPU."""
    return count_devices() > 0


class Device:
    """A device by its number, or the current one. In a with statement it is current."""

    def __init__(self, device: Any = None) -> None:
        if isinstance(device, Device):
            device = device._device
        self._given: Any = ws.default_device() if device is None else device
        given = self._given
        self.id = number_of(given) if isinstance(given, ws.Device) else operator.index(given)

    @property
    def _device(self) -> ws.Device:
        """A number that is too high raises only when it is used, as in CuPy."""
        found = self._given if isinstance(self._given, ws.Device) else find_device(self.id)
        if found is None:
            raise ws.DeviceUnavailable(f"there is no device {self.id}, of {count_devices()}")
        return found

    def use(self) -> Self:
        current.choose(self._device, current.streams)
        return self

    def __enter__(self) -> Self:
        device = self._device
        current.save()
        current.choose(device, current.streams)
        return self

    def __exit__(self, *exception: object) -> None:
        current.restore()

    def synchronize(self) -> None:
        self._device.synchronize()

    @property
    def mem_info(self) -> tuple[int, int]:
        """The bytes that are free, and all of them."""
        return _core.available_memory(self._device), self._device.memory().total

    @property
    def attributes(self) -> dict[str, int]:
        known = attributes_of(self._device).items()
        return {runtime_name(name): value for name, value in known if isinstance(value, int)}

    @property
    def compute_capability(self) -> str:
        return "{ComputeCapabilityMajor}{ComputeCapabilityMinor}".format_map(self.attributes)

    @property
    def pci_bus_id(self) -> str:
        return "{PciDomainId:04X}:{PciBusId:02X}:{PciDeviceId:02X}.0".format_map(self.attributes)

    @classmethod
    def from_pci_bus_id(cls, pci_bus_id: str) -> Self:
        for device in map(cls, range(count_devices())):
            if device.pci_bus_id.endswith(pci_bus_id.upper()):
                return device
        raise ws.DeviceUnavailable(f"no device has the PCI address {pci_bus_id}")

    def __getattr__(self, name: str) -> NoReturn:
        if name.endswith("_handle"):
            refuse(f"cupy.cuda.Device.{name}", "handles of NVIDIA's libraries to lend")
        raise AttributeError(f"a Device has no attribute '{name}'")

    def __index__(self) -> int:
        return self.id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device | ws.Device) and self.id == Device(other).id

    def __hash__(self) -> int:
        return hash(self._device)

    def __repr__(self) -> str:
        return f"<CUDA Device {self.id}>"
