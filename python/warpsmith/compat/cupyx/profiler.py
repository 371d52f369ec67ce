"""Timing a function on the host and on the device."""

import contextlib
import dataclasses
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from ..cupy.cuda.device import Device
from ..cupy.cuda.stream import Event, get_elapsed_time

__all__ = ["benchmark", "profile", "time_range"]


@dataclasses.dataclass(repr=False)
class Times:
    """Seconds for each repeat: on the host, and in a row for each device."""

    name: str
    cpu_times: NDArray[np.float64]
    gpu_times: NDArray[np.float64]
    devices: Sequence[int]

    def to_str(self, show_gpu: bool = False) -> str:
        rows = {"CPU": self.cpu_times}
        if show_gpu:
            rows |= {f"GPU-{n}": row for n, row in zip(self.devices, self.gpu_times, strict=True)}
        parts = (
            f"{label}: {us.mean():9.3f} us +/- {us.std():6.3f} ({us.min():.3f} to {us.max():.3f})"
            for label, us in ((label, 1e6 * row) for label, row in rows.items())
        )
        return f"{self.name:<20}:    " + "    ".join(parts)

    def __repr__(self) -> str:
        return self.to_str(True)


def _mark(devices: Sequence[int]) -> list[Event]:
    events = [Event() for _ in devices]
    for device, event in zip(devices, events, strict=True):
        with Device(device):
            event.record()
    return events


def benchmark(
    func: Callable[..., object],
    args: Sequence[Any] = (),
    kwargs: Mapping[str, Any] | None = None,
    n_repeat: int = 10000,
    *,
    name: str | None = None,
    n_warmup: int = 10,
    max_duration: float = math.inf,
    devices: Sequence[int] | None = None,
) -> Times:
    """Each call's deferred work is issued within its time."""
    if n_repeat < 1:
        raise ValueError(f"n_repeat must be at least 1, not {n_repeat}")
    devices = (Device().id,) if devices is None else devices
    rows: list[list[float]] = []
    for _ in range(n_warmup):
        func(*args, **(kwargs or {}))
        ws.evaluate()
    ws.synchronize()
    deadline = time.perf_counter() + max_duration
    while len(rows) < n_repeat and (not rows or time.perf_counter() < deadline):
        starts, start = _mark(devices), time.perf_counter()
        func(*args, **(kwargs or {}))
        ws.evaluate()
        seconds, ends = time.perf_counter() - start, _mark(devices)
        for end in ends:
            end.synchronize()
        rows.append([seconds, *(ms / 1e3 for ms in map(get_elapsed_time, starts, ends))])
    times = np.array(rows).T
    return Times(name or str(getattr(func, "__name__", func)), times[0], times[1:], devices)


@contextlib.contextmanager
def time_range(
    message: str | None = None,
    color_id: int | None = None,
    argb_color: int | None = None,
    sync: bool = False,
) -> Iterator[None]:
    """It marks nothing. With `sync`, it waits for the device at both ends."""
    wait = Device().synchronize if sync else lambda: None
    wait()
    try:
        yield
    finally:
        wait()


profile = contextlib.nullcontext
