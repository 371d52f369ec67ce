"""What CUDA's driver would say of a device."""

import functools
from typing import Any

import warpsmith as ws

from .pycuda._enums import device_attribute

# What the cpu is to CUDA source, where it does not say so itself.
_CPU_ATTRIBUTES = {
    "DRIVER_VERSION": 12000,
    "COMPUTE_CAPABILITY_MAJOR": 7,
    "WARP_SIZE": 32,
    "MAX_BLOCK_DIM_X": 1024,
    "MAX_BLOCK_DIM_Y": 1024,
    "MAX_BLOCK_DIM_Z": 64,
    "MAX_GRID_DIM_X": 2**31 - 1,
    "MAX_GRID_DIM_Y": 65535,
    "MAX_GRID_DIM_Z": 65535,
    "MAX_THREADS_PER_MULTIPROCESSOR": 1024,
    "MAX_BLOCKS_PER_MULTIPROCESSOR": 1,
    "MAX_REGISTERS_PER_BLOCK": 65536,
    "MAX_REGISTERS_PER_MULTIPROCESSOR": 65536,
    "TOTAL_CONSTANT_MEMORY": 65536,
    "MAX_PITCH": 2**31 - 1,
    "TEXTURE_ALIGNMENT": 64,
    "TEXTURE_PITCH_ALIGNMENT": 32,
    "INTEGRATED": 1,
    "CAN_MAP_HOST_MEMORY": 1,
    "UNIFIED_ADDRESSING": 1,
    "MANAGED_MEMORY": 1,
    "HOST_REGISTER_SUPPORTED": 1,
}


@functools.cache
def attributes_of(device: ws.Device) -> dict[str, Any]:
    reported: dict[str, Any] = {name.upper(): value for name, value in device.attributes.items()}
    if device.kind == "cuda":
        return {"GPU_OVERLAP": int(reported.get("ASYNC_ENGINE_COUNT", 0) > 0), **reported}
    shared = reported.get("MAX_SHARED_MEMORY_PER_BLOCK", reported.get("LOCAL_MEM_SIZE", 0))
    return {
        **dict.fromkeys(device_attribute.names, 0),
        **_CPU_ATTRIBUTES,
        "MULTIPROCESSOR_COUNT": reported.get("THREADS", reported.get("MAX_COMPUTE_UNITS", 1)),
        "MAX_SHARED_MEMORY_PER_MULTIPROCESSOR": shared,
        "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN": shared,
        **{name: value for name, value in reported.items() if isinstance(value, int)},
    }


def function_attributes(kernel: ws.Kernel, device: ws.Device) -> dict[str, int]:
    """In the order of the driver's numbers for them."""
    told = attributes_of(device)
    version = 10 * told["COMPUTE_CAPABILITY_MAJOR"] + told["COMPUTE_CAPABILITY_MINOR"]
    dynamic = told["MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"] - kernel.shared_bytes
    return {
        "max_threads_per_block": kernel.max_threads,
        "shared_size_bytes": kernel.shared_bytes,
        "const_size_bytes": 0,
        "local_size_bytes": kernel.private_bytes or 0,
        "num_regs": kernel.registers or 0,
        "ptx_version": version,
        "binary_version": version,
        "cache_mode_ca": 0,
        "max_dynamic_shared_size_bytes": dynamic,
        "preferred_shared_memory_carveout": -1,
    }
