"""Warpsmith and its peers, behind the few calls that the rows need."""

import functools
import importlib
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .limits import CUDA_KERNEL, OPENCL_KERNEL

Call = Callable[[], Any]
# An expression, and the values of its names.
Statement = tuple[str, dict[str, Any]]
CLIP = ("T x, float32 t", "T y", "y = x < t ? 0 : x")


class Library:
    """NumPy, whose spellings the others mostly share."""

    name = "NumPy"
    xp: Any = np

    def upload(self, host: NDArray[Any]) -> Any:
        return self.xp.asarray(host)

    def download(self, array: Any) -> NDArray[Any]:
        return np.asarray(array)

    def wait(self, result: object) -> None:
        """Returns once all work is done."""

    def trim(self) -> None:
        """Gives cached memory back to the driver, where the library can."""

    def bind(self, views: Callable[..., Any], work: Callable[..., Any], *arrays: Any) -> Call:
        return functools.partial(work, self, *views(self, *arrays))

    def permute(self, x: Any, axes: tuple[int, ...]) -> Any:
        return x.transpose(axes)

    def contiguous(self, x: Any) -> Any:
        return self.xp.ascontiguousarray(x)

    def threshold(self, x: Any) -> Any:
        return self.xp.where(x < 0.5, 0, x)

    def launch(self, x: Any) -> Statement:
        """Sets the first 32 elements to 3, by a hand-written kernel."""
        raise NotImplementedError


class Warpsmith(Library):
    name = "Warpsmith"
    xp = ws

    def __init__(self) -> None:
        self.clip = ws.Elementwise(*CLIP)

    def wait(self, result: object) -> None:
        ws.synchronize()

    def trim(self) -> None:
        ws.default_device().trim()

    def threshold(self, x: Any) -> Any:
        return self.clip(x, 0.5)

    def launch(self, x: Any) -> Statement:
        kernel = ws.Module(OPENCL_KERNEL if x.device.kind == "opencl" else CUDA_KERNEL)["k"]
        return "k(x, 3.0, grid=1, block=32)", {"k": kernel, "x": x}


class CuPy(Library):
    name = "CuPy"

    def __init__(self) -> None:
        self.xp = importlib.import_module("cupy")
        self.clip = self.xp.ElementwiseKernel(*CLIP)

    def download(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.get())

    def wait(self, result: object) -> None:
        self.xp.cuda.Device().synchronize()

    def trim(self) -> None:
        self.xp.get_default_memory_pool().free_all_blocks()

    def threshold(self, x: Any) -> Any:
        return self.clip(x, 0.5)

    def launch(self, x: Any) -> Statement:
        kernel, arguments = self.xp.RawKernel(CUDA_KERNEL, "k"), (x, np.float32(3))
        return "k((1,), (32,), arguments)", {"k": kernel, "arguments": arguments}


class PyTorch(Library):
    name = "PyTorch"

    def __init__(self) -> None:
        self.xp = importlib.import_module("torch")
        self.xp.cuda.init()

    def upload(self, host: NDArray[Any]) -> Any:
        return self.xp.from_numpy(host).cuda()

    def download(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.cpu())

    def wait(self, result: object) -> None:
        self.xp.cuda.synchronize()

    def trim(self) -> None:
        self.xp.cuda.empty_cache()

    def permute(self, x: Any, axes: tuple[int, ...]) -> Any:
        return x.permute(axes)

    def contiguous(self, x: Any) -> Any:
        return x.contiguous()

    def threshold(self, x: Any) -> Any:
        return self.xp.threshold(x, float(np.nextafter(np.float32(0.5), np.float32(0))), 0)


class Jax(Library):
    name = "JAX"

    def __init__(self) -> None:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        self.jax = importlib.import_module("jax")
        self.xp = self.jax.numpy
        self.jax.devices("gpu")

    def upload(self, host: Any) -> Any:
        x = super().upload(host)
        if host.dtype.kind in "fc" and x.dtype != host.dtype:
            raise TypeError(f"JAX has no {host.dtype} by default")
        return x

    def wait(self, result: object) -> None:
        self.jax.block_until_ready(result)

    def bind(self, views: Callable[..., Any], work: Callable[..., Any], *arrays: Any) -> Call:
        """It has no views, so they are compiled into the work."""
        return functools.partial(self.jax.jit(lambda *xs: work(self, *views(self, *xs))), *arrays)

    def contiguous(self, x: Any) -> Any:
        return x


class HostJax(Jax):
    def __init__(self) -> None:
        self.jax = importlib.import_module("jax")
        self.xp = self.jax.numpy

    def upload(self, host: NDArray[Any]) -> Any:
        return self.jax.device_put(host, self.jax.devices("cpu")[0])


class PyCuda(CuPy):
    name = "PyCUDA"
    trim = Library.trim

    def __init__(self) -> None:
        self.context = importlib.import_module("pycuda.autoprimaryctx").context
        self.xp = importlib.import_module("pycuda.gpuarray")

    def upload(self, host: NDArray[Any]) -> Any:
        return self.xp.to_gpu(host)

    def wait(self, result: object) -> None:
        self.context.synchronize()

    def launch(self, x: Any) -> Statement:
        module = importlib.import_module("pycuda.compiler").SourceModule(CUDA_KERNEL)
        kernel, value = module.get_function("k"), np.float32(3)
        return "k(x, v, grid=(1, 1), block=(32, 1, 1))", {"k": kernel, "x": x, "v": value}


class PyOpenCL(CuPy):
    name = "PyOpenCL"
    trim = Library.trim

    def __init__(self) -> None:
        self.cl = importlib.import_module("pyopencl")
        self.xp = importlib.import_module("pyopencl.array")
        devices = [d for platform in self.cl.get_platforms() for d in platform.get_devices()]
        device = next(d for d in devices if d.name == ws.default_device().name)
        self.queue = self.cl.CommandQueue(self.cl.Context([device]))

    def upload(self, host: NDArray[Any]) -> Any:
        return self.xp.to_device(self.queue, host)

    def wait(self, result: object) -> None:
        self.queue.finish()

    def launch(self, x: Any) -> Statement:
        kernel, value = self.cl.Program(self.queue.context, OPENCL_KERNEL).build().k, np.float32(3)
        return "k(q, (32,), (32,), x, v)", {"k": kernel, "q": self.queue, "x": x.data, "v": value}


PEERS: dict[str, list[type[Library]]] = {
    "cuda": [CuPy, PyTorch, Jax, PyCuda],
    "opencl": [PyOpenCL],
    "cpu": [Library],
}
