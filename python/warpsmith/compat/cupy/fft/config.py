"""The cache of plans. Warpsmith bounds its own, so CuPy's limits are only remembered."""

import warpsmith as _ws

from ..._left_out import left_out as _left_out

enable_nd_planning = True
use_multi_gpus = False
set_cufft_callbacks = _left_out("cupy.fft.config.set_cufft_callbacks", "cuFFT's callbacks")
set_cufft_gpus = _left_out("cupy.fft.config.set_cufft_gpus", "transforms across devices")


class PlanCache:
    """It stands for one device's tables and plans. A limit of 0 frees them."""

    def __init__(self, device: _ws.Device) -> None:
        self._device, self._limits = device, {"size": 16, "memsize": -1}

    def _limit(self, name: str, value: int) -> None:
        if value < -1:
            raise ValueError(f"{name} is -1 for no limit, or else at least 0; not {value}")
        self._limits[name] = value
        if not value:
            self.clear()

    def clear(self) -> None:
        _ws.fft.clear_plans(self._device)

    def get_size(self) -> int:
        return self._limits["size"]

    def get_memsize(self) -> int:
        return self._limits["memsize"]

    def set_size(self, size: int) -> None:
        self._limit("size", size)

    def set_memsize(self, memsize: int) -> None:
        self._limit("memsize", memsize)

    def show_info(self) -> None:
        print(self)

    def __repr__(self) -> str:
        return f"The plans of {self._device} are Warpsmith's. Limits that were set: {self._limits}"

    get = _left_out("cupy.fft.config.PlanCache.get", "a list of its plans")
    get_curr_size = _left_out("cupy.fft.config.PlanCache.get_curr_size", "a count of its plans")
    get_curr_memsize = _left_out("cupy.fft.config.PlanCache.get_curr_memsize", "that count")


_caches: dict[_ws.Device, PlanCache] = {}


def get_plan_cache() -> PlanCache:
    """That of the current device."""
    device = _ws.default_device()
    return _caches.setdefault(device, PlanCache(device))


def clear_plan_cache() -> None:
    """Free the current device's tables and plans."""
    get_plan_cache().clear()


def get_plan_cache_size() -> int:
    """The limit on the number of plans that was last set."""
    return get_plan_cache().get_size()


def set_plan_cache_size(size: int) -> None:
    """Set the limit on the number of plans."""
    get_plan_cache().set_size(size)


def get_plan_cache_max_memsize() -> int:
    """The limit on the plans' bytes that was last set."""
    return get_plan_cache().get_memsize()


def set_plan_cache_max_memsize(size: int) -> None:
    """Set the limit on the plans' bytes."""
    get_plan_cache().set_memsize(size)


def show_plan_cache_info() -> None:
    """Print the limits."""
    get_plan_cache().show_info()
