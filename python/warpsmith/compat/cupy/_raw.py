"""Kernels from whole CUDA source, or from a binary."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import warpsmith as ws

from ... import _adapters
from .._attributes import function_attributes
from .._left_out import refuse
from .._nvcc import from_nvcc
from .cuda.memory import ArrayPointer, MemoryPointer
from .cuda.stream import Stream

_INCLUDE = str(Path(__file__).with_name("include"))
_HINTS = ("max_dynamic_shared_size_bytes", "preferred_shared_memory_carveout")


def compile_source(source: str, options: Iterable[str]) -> ws.Module:
    """For the default device."""
    device = ws.default_device()
    if device.kind == "opencl":
        raise NotImplementedError(
            f"CUDA source does not run on {device}; use warpsmith run --device cuda, or cpu"
        )
    return ws.Module(source, options=[*from_nvcc(options, [_INCLUDE], device), "-default-device"])


class Launcher(_adapters.Launcher):
    """Launches on the current stream, and takes an array of any dtype for a pointer."""

    def __init__(self, kernel: ws.Kernel) -> None:
        self._kernel, self._stream = kernel, None

    @staticmethod
    def _translate(error: BaseException) -> BaseException:
        return error


def _argument(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.size != 1:
        raise TypeError("a NumPy array is passed by value, so it must have one element; upload it")
    return value._view(0) if isinstance(value, MemoryPointer) else value


class RawModule:
    """It is compiled for each device when that first uses it. Either backend is Warpsmith's."""

    def __init__(
        self,
        code: str | None = None,
        *,
        path: str | os.PathLike[str] | None = None,
        options: Sequence[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        name_expressions: Iterable[str] | None = None,
        jitify: bool | None = None,
    ) -> None:
        if (code is None) == (path is None):
            raise TypeError("pass either code or path")
        if backend not in ("nvrtc", "nvcc"):
            raise ValueError(f"the backend is 'nvrtc' or 'nvcc', not {backend!r}")
        self.code, self.file_path, self.options, self.backend = code, path, tuple(options), backend
        self.enable_cooperative_groups = enable_cooperative_groups
        self.name_expressions = None if name_expressions is None else tuple(name_expressions)
        self._modules: dict[ws.Device, ws.Module] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_modules": {}}

    def _module(self) -> ws.Module:
        device = ws.default_device()
        if device not in self._modules:
            self._modules[device] = self._build()
        return self._modules[device]

    def _build(self) -> ws.Module:
        if self.code is None:
            return ws.Module(Path(self.file_path or "").read_bytes())
        if self.enable_cooperative_groups and "this_grid" in self.code:
            refuse("enable_cooperative_groups", "barriers across a whole grid")
        head = "#include <warpsmith-nvcc.hpp>\n#line 1\n" * (self.backend == "nvcc")
        return compile_source(head + self.code, self.options)

    def compile(self, log_stream: Any = None) -> None:
        log = _adapters.module_log(self._module())
        if log_stream is not None:
            log_stream.write(log)

    def get_function(self, name: str) -> RawKernel:
        kernel = RawKernel.__new__(RawKernel)
        kernel._adopt(self, name)
        kernel._launcher()
        return kernel

    def get_global(self, name: str) -> MemoryPointer:
        return ArrayPointer(self._module().symbol(name, np.uint8))


class RawKernel:
    """The kernel `name` of some CUDA source. It is compiled for each device on first use."""

    def __init__(
        self,
        code: str,
        name: str,
        options: Sequence[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        *,
        enable_cooperative_groups: bool = False,
        jitify: bool | None = None,
    ) -> None:
        module = RawModule(
            code,
            options=options,
            backend=backend,
            enable_cooperative_groups=enable_cooperative_groups,
        )
        self._adopt(module, name)

    def _adopt(self, module: RawModule, name: str) -> None:
        self._source, self.name = module, name
        self.code, self.options, self.backend = module.code, module.options, module.backend
        self._launchers: dict[ws.Device, Launcher] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_launchers": {}}

    def _launcher(self) -> Launcher:
        device = ws.default_device()
        if device not in self._launchers:
            try:
                self._launchers[device] = Launcher(self._source._module()[self.name])
            except KeyError as error:
                raise ws.Error(*error.args) from None
        return self._launchers[device]

    def compile(self, log_stream: Any = None) -> None:
        self._source.compile(log_stream)
        self._launcher()

    def __call__(
        self,
        grid: Sequence[int],
        block: Sequence[int],
        args: Iterable[Any],
        *,
        shared_mem: int = 0,
        stream: Stream | None = None,
    ) -> None:
        if stream is not None:
            with stream:
                return self(grid, block, args, shared_mem=shared_mem)
        self._launcher()._launch(tuple(map(_argument, args)), grid, block, shared_mem, None)

    @property
    def attributes(self) -> dict[str, int]:
        """The two hints may be set. A launch asks for the shared memory that it needs by itself."""
        told = function_attributes(self._launcher()._kernel, ws.default_device())
        return told | {name: vars(self)[name] for name in _HINTS if name in vars(self)}

    def __getattr__(self, name: str) -> int:
        if name.startswith("_") or name not in self.attributes:
            raise AttributeError(f"a RawKernel has no attribute '{name}'")
        return self.attributes[name]
