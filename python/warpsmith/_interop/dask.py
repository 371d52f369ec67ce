"""What Dask needs to know about arrays, and a cluster with a worker for each device."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dask.array import dispatch
from dask.sizeof import sizeof

import warpsmith as ws

from .. import _pickle
from .._base.checks import axis_indices

if TYPE_CHECKING:
    from .._core import DeviceLike


def _count(x: ws.Array, axis: Any = None, keepdims: bool = False, dtype: Any = float) -> ws.Array:
    """How many elements a reduction takes for each of its results."""
    axes = axis_indices(axis, x.ndim)
    shape = [1 if a in axes else n for a, n in enumerate(x.shape) if keepdims or a not in axes]
    return ws.full(shape, math.prod([x.shape[a] for a in axes]), dtype, device=x.device)


def _count_numbers(x: ws.Array, **options: Any) -> ws.Array:
    return ws.sum(~ws.isnan(x), **options)


def _percentiles(x: ws.Array, q: Any, method: str = "linear") -> tuple[ws.Array | None, int]:
    """A chunk's percentiles, and its length."""
    return ws.percentile(x, list(q), method=method) if len(x) else None, len(x)


dispatch.percentile_lookup.register(ws.Array, _percentiles)
dispatch.concatenate_lookup.register(ws.Array, ws.concatenate)
dispatch.tensordot_lookup.register(ws.Array, ws.tensordot)
dispatch.numel_lookup.register(ws.Array, _count)
dispatch.nannumel_lookup.register(ws.Array, _count_numbers)
sizeof.register(ws.Array, lambda x: x.nbytes)


def dask_setup(worker: object) -> None:
    """Make all arrays that reach this `worker` arrive on its default device.

    Dask calls it in a worker that is started with `--preload warpsmith.dask`.
    """
    _pickle.home = ws.default_device()


def local_cluster(devices: Sequence[DeviceLike] | None = None, **worker_options: Any) -> Any:
    """A Dask cluster on this machine's loopback, with a worker process for each of `devices`.

    By default those are the default device and all others of its kind. The `worker_options` go to
    Dask's Nanny.

    >>> import distributed, warpsmith.dask
    >>> with warpsmith.dask.local_cluster(["cpu"]) as cluster:
    ...     with distributed.Client(cluster) as client:
    ...         print(client.submit(ws.default_device).result())
    cpu
    """
    from distributed import Nanny, Scheduler, SpecCluster

    if devices is None:
        best = ws.default_device()
        devices = [d for d in ws.devices() if (d.kind, d.is_gpu) == (best.kind, best.is_gpu)]
    if isinstance(devices, str) or not devices:
        raise ValueError(f"devices is a list such as ['cuda:0', 'cuda:1'], not {devices!r}")
    host = {"host": "127.0.0.1", "dashboard_address": None}
    options = {**host, "nthreads": 1, **worker_options}
    preload = options.get("preload") or []
    options["preload"] = ["warpsmith.dask", *([preload] if isinstance(preload, str) else preload)]
    workers = {}
    for number, device in enumerate(devices):
        environment = {**options.get("env", {}), "WARPSMITH_DEVICE": str(ws.Device(device))}
        workers[number] = {"cls": Nanny, "options": {**options, "env": environment}}
    scheduler = {**host, "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return SpecCluster(workers, {"cls": Scheduler, "options": scheduler})
