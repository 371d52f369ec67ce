"""The common calls of CUDA's runtime."""

from types import SimpleNamespace
from typing import Any

import numpy as np

import warpsmith as ws

from .... import _adapters, _core
from ..._attributes import attributes_of
from ..._left_out import refuse
from ..._transfers import host_at, view_at
from ...pycuda._enums import device_attribute
from . import profiler
from .device import Device, count_devices, get_device_id, runtime_name

CUDARuntimeError = ws.Error
is_hip = False
memcpyHostToHost, memcpyHostToDevice, memcpyDeviceToHost, memcpyDeviceToDevice = range(4)
memcpyDefault = 4
streamCaptureModeGlobal, streamCaptureModeThreadLocal, streamCaptureModeRelaxed = range(3)
memoryTypeUnregistered, memoryTypeHost, memoryTypeDevice, memoryTypeManaged = range(4)
hostAllocDefault, hostAllocPortable, hostAllocMapped, hostAllocWriteCombined = 0, 1, 2, 4
cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize = range(3)

# The members of cudaDeviceProp whose names do not follow from the attributes'.
_PROPERTIES = {
    "major": "ComputeCapabilityMajor",
    "minor": "ComputeCapabilityMinor",
    "sharedMemPerBlock": "MaxSharedMemoryPerBlock",
    "sharedMemPerBlockOptin": "MaxSharedMemoryPerBlockOptin",
    "sharedMemPerMultiprocessor": "MaxSharedMemoryPerMultiprocessor",
    "regsPerBlock": "MaxRegistersPerBlock",
    "regsPerMultiprocessor": "MaxRegistersPerMultiprocessor",
    "maxBlocksPerMultiProcessor": "MaxBlocksPerMultiprocessor",
    "totalConstMem": "TotalConstantMemory",
    "memoryBusWidth": "GlobalMemoryBusWidth",
    "ECCEnabled": "EccEnabled",
    "deviceOverlap": "GpuOverlap",
    "kernelExecTimeoutEnabled": "KernelExecTimeout",
    "pciBusID": "PciBusId",
    "pciDeviceID": "PciDeviceId",
    "pciDomainID": "PciDomainId",
}

_allocations: dict[int, ws.Array] = {}
_host_allocations: dict[int, object] = {}

_ATTRIBUTES = {getattr(device_attribute, name): name for name in device_attribute.names}
globals().update({f"cudaDevAttr{runtime_name(name)}": int(n) for n, name in _ATTRIBUTES.items()})

getDeviceCount, getDevice = count_devices, get_device_id
profilerStart, profilerStop = profiler.start, profiler.stop


def setDevice(device: int) -> None:
    """Make a device current for this thread."""
    Device(device).use()


def deviceSynchronize() -> None:
    """Wait for all work on the current device."""
    Device().synchronize()


def memGetInfo() -> tuple[int, int]:
    """The current device's free bytes, and all of them."""
    return Device().mem_info


def driverGetVersion() -> int:
    """Such as 12000 for CUDA 12.0, which is what the other devices give."""
    return int(attributes_of(ws.default_device())["DRIVER_VERSION"])


runtimeGetVersion = driverGetVersion


def getDeviceProperties(device: int) -> dict[str, Any]:
    """The members of cudaDeviceProp, but for the limits of textures and surfaces."""
    own, told = Device(device)._device, Device(device).attributes
    return {
        **{name[0].lower() + name[1:]: value for name, value in told.items()},
        **{name: told.get(attribute, 0) for name, attribute in _PROPERTIES.items()},
        "name": own.name.encode(),
        "totalGlobalMem": own.memory().total,
        "maxThreadsDim": tuple(told[f"MaxBlockDim{axis}"] for axis in "XYZ"),
        "maxGridSize": tuple(told[f"MaxGridDim{axis}"] for axis in "XYZ"),
    }


def deviceGetAttribute(attrib: int, device: int) -> int:
    """The value of a cudaDevAttr constant for a device."""
    told = attributes_of(Device(device)._device)
    if _ATTRIBUTES.get(attrib) not in told:
        refuse(f"cupy.cuda.runtime.deviceGetAttribute({attrib})", "this attribute")
    return int(told[_ATTRIBUTES[attrib]])


def deviceGetPCIBusId(device: int) -> str:
    """A device's address on the bus."""
    return Device(device).pci_bus_id


def deviceCanAccessPeer(device: int, peerDevice: int) -> int:
    """1 if one device can reach the other's memory, and otherwise 0."""
    own, peer = Device(device)._device, Device(peerDevice)._device
    return int(own.kind == "cuda" and _adapters.can_access_peer(own, peer))


def deviceGetLimit(limit: int) -> int:
    """The value of a cudaLimit constant for the current device."""
    return _core.get_limit(ws.default_device(), limit)


def deviceSetLimit(limit: int, value: int) -> None:
    """Set the value of a cudaLimit constant for the current device."""
    _core.set_limit(ws.default_device(), limit, value)


def malloc(size: int) -> int:
    """The address of `size` new bytes, which stay until free."""
    memory = ws.empty(max(size, 1), np.uint8)
    _allocations[address := _adapters.address_of(memory)] = memory
    return address


def free(ptr: int) -> None:
    """Give back what malloc gave."""
    if ptr and _allocations.pop(ptr, None) is None:
        raise CUDARuntimeError(f"{ptr:#x} is not an address that malloc has given")


def mallocAsync(size: int, stream: int) -> int:
    """malloc. The memory is ready for any stream."""
    return malloc(size)


def freeAsync(ptr: int, stream: int) -> None:
    """free. The memory is reused only after Warpsmith's work on it."""
    free(ptr)


def hostAlloc(size: int, flags: int) -> int:
    """The address of `size` bytes of pinned memory. The flags have no effect."""
    memory = ws.pinned_empty(max(size, 1), np.uint8)
    _host_allocations[memory.ctypes.data] = memory
    return memory.ctypes.data


def freeHost(ptr: int) -> None:
    """Give back what hostAlloc gave."""
    if ptr and _host_allocations.pop(ptr, None) is None:
        raise CUDARuntimeError(f"{ptr:#x} is not an address that hostAlloc has given")


def pointerGetAttributes(ptr: int) -> SimpleNamespace:
    """For a device's memory. On the cpu, that is the memory of arrays."""
    device = ws.default_device()
    if device.kind == "cuda":
        device = _core.device_of_address(ptr)
    elif not isinstance(_side(ptr, 1, None), ws.Array):
        raise CUDARuntimeError(f"{ptr:#x} is not in an array's memory")
    number = Device(device).id
    return SimpleNamespace(device=number, devicePointer=ptr, hostPointer=0, type=memoryTypeDevice)


def memset(ptr: int, value: int, size: int) -> None:
    """Set `size` bytes of a device's memory."""
    view_at(ptr, size).fill(value & 0xFF)


def _side(address: int, size: int, is_device: bool | None) -> Any:
    if is_device is None:
        try:
            return _adapters.at_address(address, size, np.uint8)
        except KeyError:
            return host_at(address, size)
    return view_at(address, size) if is_device else host_at(address, size)


def memcpy(dst: int, src: int, size: int, kind: int) -> None:
    """Copy `size` bytes. `kind` is a constant such as memcpyHostToDevice."""
    if not 0 <= kind <= memcpyDefault:
        raise CUDARuntimeError(f"{kind} is no kind of copy")
    target = _side(dst, size, None if kind == memcpyDefault else bool(kind & 1))
    source = _side(src, size, None if kind == memcpyDefault else bool(kind & 2))
    is_download = isinstance(source, ws.Array) and isinstance(target, np.ndarray)
    target[...] = source.get() if is_download else source


def memcpyAsync(dst: int, src: int, size: int, kind: int, stream: int) -> None:
    """It is ordered with all work on that memory, whichever the stream."""
    memcpy(dst, src, size, kind)


def memsetAsync(ptr: int, value: int, size: int, stream: int) -> None:
    """It is ordered with all work on that memory, whichever the stream."""
    memset(ptr, value, size)


def streamSynchronize(stream: int) -> None:
    """It waits for the whole device."""
    deviceSynchronize()


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(f"module 'cupy.cuda.runtime' has no attribute '{name}'")
    refuse(f"cupy.cuda.runtime.{name}", "this part of CUDA's runtime")
