"""What a device can do, and what suits it."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from ._enums import device_local_mem_type, device_svm_capabilities, device_type
from ._runtime.devices import Context, Device, Platform


class CLCharacterizationWarning(UserWarning):
    pass


def has_double_support(dev: Device) -> bool:
    return "cl_khr_fp64" in dev.extensions.split()


def has_amd_double_support(dev: Device) -> bool:
    return "cl_amd_fp64" in dev.extensions.split()


def nv_compute_capability(dev: Device) -> tuple[int, int] | None:
    if "compute_capability_major_nv" not in vars(dev):
        return None
    return dev.compute_capability_major_nv, dev.compute_capability_minor_nv


def get_pocl_version(
    platform: Platform, fallback_value: tuple[int, int] | None = None
) -> tuple[int, int] | None:
    if platform.name != "Portable Computing Language":
        return None
    found = re.search(r"pocl (\d+)\.(\d+)", platform.version, re.IGNORECASE)
    return (int(found[1]), int(found[2])) if found else fallback_value


def get_simd_group_size(dev: Device, type_size: int) -> int | None:
    """The work-items that run in step, or None if that is not known."""
    if not dev.type & device_type.GPU:
        return 1
    size: int | None = vars(dev).get("warp_size_nv")
    return size


def reasonable_work_group_size_multiple(dev: Device, ctx: Context | None = None) -> int:
    told = vars(dev)
    return int(told.get("warp_size_nv") or told.get("preferred_work_group_size_multiple", 32))


def usable_local_mem_size(dev: Device, nargs: int | None = None) -> int:
    return int(dev.local_mem_size)


def local_memory_access_granularity(dev: Device) -> int:
    return 4


def local_memory_bank_count(dev: Device) -> int:
    if dev.local_mem_type == device_local_mem_type.LOCAL and dev.type & device_type.GPU:
        return 32
    return int(dev.local_mem_size) // local_memory_access_granularity(dev)


def simultaneous_work_items_on_local_access(dev: Device) -> int:
    return 32 if dev.type & device_type.GPU else 1


def why_not_local_access_conflict_free(
    dev: Device,
    itemsize: int,
    array_shape: Sequence[int],
    array_stored_shape: Sequence[int] | None = None,
) -> tuple[int, str | None]:
    """How many work-items meet at one bank, when each takes its own element, and an explanation.

    The last axis is the one of local index 0.
    """
    together = min(simultaneous_work_items_on_local_access(dev), math.prod(array_shape))
    places = np.unravel_index(range(together), array_shape)
    offsets = np.ravel_multi_index(places, array_stored_shape or array_shape) * itemsize
    words = np.unique(offsets // local_memory_access_granularity(dev))
    counts = np.bincount(words % local_memory_bank_count(dev))
    most = int(counts.max())
    return most, f"{most} work-items access bank {counts.argmax()} at once" if most > 1 else None


def get_fast_inaccurate_build_options(dev: Device) -> list[str]:
    return ["-cl-mad-enable", "-cl-fast-relaxed-math", "-cl-no-signed-zeros"]


def has_src_build_cache(dev: Device) -> bool:
    return True


def has_struct_arg_count_bug(dev: Device, ctx: Context | None = None) -> bool:
    return False


def _has_svm(*names: str) -> Callable[[Device], bool]:
    wanted = sum(getattr(device_svm_capabilities, name) for name in names)
    return lambda dev: bool(dev.svm_capabilities & wanted == wanted)


has_coarse_grain_buffer_svm = _has_svm("COARSE_GRAIN_BUFFER")
has_fine_grain_buffer_svm = _has_svm("FINE_GRAIN_BUFFER")
has_fine_grain_buffer_svm_atomics = _has_svm("FINE_GRAIN_BUFFER", "ATOMICS")
has_fine_grain_system_svm = _has_svm("FINE_GRAIN_SYSTEM")
has_fine_grain_system_svm_atomics = _has_svm("FINE_GRAIN_SYSTEM", "ATOMICS")
