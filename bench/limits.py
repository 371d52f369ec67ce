"""What the hardware and the drivers can do at best."""

import functools
import json
import re
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

import warpsmith as ws
from warpsmith import _core

from . import vendor
from .native import native
from .timing import Batch, batch_of, measure

CUDA_KERNEL = 'extern "C" __global__ void k(float *x, float v) { x[threadIdx.x] = v; }'
OPENCL_KERNEL = "kernel void k(global float *x, float v) { x[get_global_id(0)] = v; }"

# Only reads: its store happens for no data that the benchmark uses.
READ_KERNEL = """
__global__ void read(const uint4 *x, unsigned *out) {
  const uint4 *at = x + blockIdx.x * 1024ll + threadIdx.x;
  unsigned bits = 0;
  for (int i = 0; i < 1024; i += 256) bits |= at[i].x | at[i].y | at[i].z | at[i].w;
  if (bits >> 31) *out = bits;
}"""


def _loaded(kind: str) -> list[str]:
    """The libraries that a back end loaded."""
    log = json.loads(_core.info_report(True))["backends"][kind]["log"]
    return re.findall(r"^loaded (.*)$", log, re.MULTILINE)


def nvrtc_seconds(device: ws.Device, source: str, options: str = "") -> float:
    major, minor = (device.attributes[f"compute_capability_{part}"] for part in ("major", "minor"))
    return native("nvrtc", _loaded("cuda")[-1], source, f"-arch=sm_{major}{minor} {options}")


def raw_launch(device: ws.Device) -> Batch | None:
    """Launches from C."""
    if device.kind == "cuda":
        nvrtc_seconds(device, CUDA_KERNEL)
        native("cuda_open", int(str(device).split(":")[1]))
    elif device.kind == "opencl":
        native("opencl_open", _loaded("opencl")[0], device.name, OPENCL_KERNEL)
    else:
        return None
    return functools.partial(native, f"{device.kind}_launch")


@dataclass(frozen=True)
class Bandwidth:
    """The seconds to copy, read and fill `nbytes`."""

    nbytes: int
    copy: float
    read: float
    fill: float

    def floor(self, read: int, written: int) -> float:
        both = min(read, written)
        rest = (read - both) * self.read + (written - both) * self.fill
        return (both * self.copy + rest) / self.nbytes


def bandwidth(host: NDArray[Any]) -> Bandwidth:
    """Copy and fill are the CUDA driver's. Read is the best of a kernel and CUB's sum."""
    nbytes = host.nbytes
    native("cuda_upload", host.ctypes.data, nbytes)
    kernel, out = ws.Module(READ_KERNEL)["read"], ws.empty(1, ws.uint32)
    words = ws.asarray(host).view(ws.uint32).reshape(-1, 4)
    copy, fill, read = measure(
        lambda count: native("cuda_move", count, nbytes, False),
        lambda count: native("cuda_move", count, nbytes, True),
        batch_of(
            lambda: kernel(words, out, grid=len(words) // 1024, block=256),
            lambda _: ws.synchronize(),
        ),
    )
    native("cuda_free")
    return Bandwidth(nbytes, copy, min(read, vendor.seconds("sum", host.size) or read), fill)
