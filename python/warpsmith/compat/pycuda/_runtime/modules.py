"""Modules, their kernels, and the arguments that copy themselves."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .... import _adapters
from ..._array import native
from ..._attributes import function_attributes
from ..._transfers import host_bytes
from .._enums import function_attribute
from .._errors import Error, LogicError, RuntimeError, translate_for_driver
from .contexts import Context, Event, Stream, default_stream, peers, scope
from .managed import managed_address
from .memory import DeviceAllocation, mem_alloc, memcpy_dtoh_async, memcpy_htod_async
from .references import Reference, SurfaceReference, TextureReference
from .symbols import demangled

__all__ = [
    "ArgumentHandler",
    "Function",
    "In",
    "InOut",
    "Linker",
    "Module",
    "Out",
    "module_from_buffer",
    "module_from_file",
]

# Starts what compiler.compile gives in place of a cubin: its own arguments, as JSON.
SOURCE_MARK = b"Warpsmith source\n"
_OLD_NAMES = {"lmem": "local_size_bytes", "smem": "shared_size_bytes", "registers": "num_regs"}


class ArgumentHandler:
    _allocation: DeviceAllocation | None = None

    def __init__(self, ary: NDArray[Any]) -> None:
        self.array = ary

    def get_device_alloc(self) -> DeviceAllocation:
        if self._allocation is None:
            self._allocation = mem_alloc(host_bytes(self.array).size)
        return self._allocation

    def pre_call(self, stream: Stream | None) -> None:
        pass

    def post_call(self, stream: Stream | None) -> None:
        pass


class In(ArgumentHandler):
    def pre_call(self, stream: Stream | None) -> None:
        memcpy_htod_async(self.get_device_alloc(), self.array, stream)


class Out(ArgumentHandler):
    def post_call(self, stream: Stream | None) -> None:
        memcpy_dtoh_async(self.array, self.get_device_alloc(), stream)


class InOut(In, Out):
    pass


def _plain_argument(value: Any) -> Any:
    if isinstance(value, np.ndarray) and (address := managed_address(value)) is not None:
        return address
    if isinstance(value, _adapters.Holder | ws.Array | np.ndarray | np.generic | int | float):
        return value
    if isinstance(value, ArgumentHandler):
        return _plain_argument(value.get_device_alloc())
    if hasattr(value, "__cuda_array_interface__"):
        return value.__cuda_array_interface__["data"][0]
    if hasattr(value, "gpudata"):
        return _plain_argument(value.gpudata)
    return int(value) if hasattr(value, "__index__") or hasattr(value, "__int__") else value


class Function(_adapters.Launcher):
    """Calls with arrays, allocations and numbers stay in C. Others come to `_call`."""

    _translate = staticmethod(translate_for_driver)
    # What the calls from before CUDA 4 have set. The parameters are by their offsets.
    _block, _shared = (1, 1, 1), 0

    def __init__(self, module: Module, kernel: ws.Kernel) -> None:
        self._module, self._kernel = module, kernel
        self._stream = default_stream(module._module.device)
        self._is_plain = not module._declarations
        self._attributes: dict[int, int] = {}
        self._parameters: dict[int, Any] = {}

    def _call(
        self,
        *arguments: Any,
        block: Any = None,
        grid: Any = (1, 1),
        stream: Stream | None = None,
        shared: int | None = None,
        texrefs: Iterable[TextureReference] = (),
        time_kernel: bool = False,
        **others: Any,
    ) -> float | None:
        if others:
            raise ValueError(f"a launch does not take the keywords {', '.join(others)}")
        if block is None:
            raise ValueError("a launch needs block=")
        handlers = [value for value in arguments if isinstance(value, ArgumentHandler)]
        for handler in handlers:
            handler.pre_call(stream)
        if self._module._references:
            self._module._refresh_references()
        values = tuple(map(_plain_argument, arguments))
        if peers:
            values = tuple(map(self._reach, values))
        if time_kernel:
            Context.synchronize()
        start = time.perf_counter()
        self._launch(values, grid, block, shared or self._shared, stream)
        if time_kernel:
            Context.synchronize()
        seconds = time.perf_counter() - start
        for handler in handlers:
            handler.post_call(stream)
        if handlers and stream is None:
            with scope() as default:
                default.synchronize()
        return seconds if time_kernel else None

    def _reach(self, value: Any) -> Any:
        """The memory of a peer goes as its address."""
        array = native(value)
        is_peers = isinstance(array, ws.Array) and (self._stream.device, array.device) in peers
        return _adapters.address_of(array) if is_peers else value

    def prepare(
        self,
        arg_types: Iterable[Any],
        texrefs: Iterable[TextureReference] | int | None = None,
        shared: int | None = None,
    ) -> Self:
        """The kernel's own signature decides how arguments are converted."""
        if isinstance(texrefs, int):  # as older versions took it
            shared, texrefs = texrefs, None
        if shared is not None:
            self.set_shared_size(shared)
        self.texrefs = list(texrefs or ())
        self.arg_format = "".join(
            "P" if kind is None else kind if isinstance(kind, str) else np.dtype(kind).char
            for kind in arg_types
        )
        return self

    def prepared_timed_call(
        self, grid: Any, block: Any, *arguments: Any, shared_size: int = 0
    ) -> Callable[[], float]:
        start = Event().record()
        self.prepared_call(grid, block, *arguments, shared_size=shared_size)
        end = Event().record()
        return lambda: 1e-3 * end.time_since(start)

    def set_block_shape(self, x: int, y: int, z: int) -> None:
        self._block = x, y, z

    def set_shared_size(self, bytes: int) -> None:
        self._shared, self._is_plain = bytes, False

    def param_set(self, *arguments: Any) -> None:
        self._parameters = dict(enumerate(arguments))

    def param_setv(self, offset: int, value: Any) -> None:
        """Sets one whole parameter."""
        self._parameters[offset] = value

    param_seti = param_setf = param_setv

    def param_set_size(self, bytes: int) -> None:
        """The kernel's signature tells it."""

    def param_set_texref(self, texref: TextureReference) -> None:
        """A kernel has all of its module's references."""

    def launch_grid_async(self, width: int, height: int, stream: Stream | None) -> None:
        arguments = (self._parameters[offset] for offset in sorted(self._parameters))
        self._call(*arguments, block=self._block, grid=(width, height), stream=stream)

    def launch_grid(self, width: int, height: int) -> None:
        self.launch_grid_async(width, height, None)

    def launch(self) -> None:
        self.launch_grid(1, 1)

    def get_attribute(self, attr: int) -> int:
        values = list(function_attributes(self._kernel, self._module._module.device).values())
        if not 0 <= attr < len(values):
            raise LogicError(f"a function has no attribute {attr}")
        return self._attributes.get(attr, values[attr])

    def set_attribute(self, attr: int, value: int) -> None:
        """A launch asks for the shared memory that it needs by itself, and the rest are hints."""
        if attr < function_attribute.MAX_DYNAMIC_SHARED_SIZE_BYTES:
            raise LogicError(f"the attribute {function_attribute(attr)} cannot be set")
        self._attributes[attr] = value

    def set_cache_config(self, fc: int) -> None:
        """A hint, which is left to the driver."""

    set_shared_config = set_cache_config

    def __getattr__(self, name: str) -> int:
        name = _OLD_NAMES.get(name, name)
        if name.upper() not in function_attribute.names:
            raise AttributeError(f"a Function has no attribute '{name}'")
        return self.get_attribute(function_attribute.names[name.upper()])


class Module:
    def __init__(self, module: ws.Module, declarations: dict[str, str] | None = None) -> None:
        self._module, self._declarations = module, declarations or {}
        self._references: dict[str, Reference] = {}

    def _scope(self) -> scope:
        return scope(device=self._module.device)

    def get_function(self, name: str) -> Function:
        with self._scope():
            try:
                return Function(self, self._module[name])
            except (KeyError, ws.CompileError):
                if demangled(name) == name:
                    raise
                return Function(self, self._module[demangled(name)])

    def get_global(self, name: str) -> tuple[int, int]:
        with self._scope():
            memory = self._module.symbol(demangled(name), np.uint8)
            return _adapters.address_of(memory), memory.size

    def _reference(self, name: str, kind: str) -> Any:
        declaration = self._declarations.get(name, "")
        if not declaration.removeprefix("__device__").lstrip().startswith(kind):
            raise LogicError(f"the source declares no {kind} reference named {name}")
        if name not in self._references:
            with self._scope():
                variable = self._module.symbol(name, np.uint64)
            self._references[name] = (
                TextureReference(variable, "NormalizedFloat" in declaration)
                if kind == "texture"
                else SurfaceReference(variable)
            )
        return self._references[name]

    def get_texref(self, name: str) -> TextureReference:
        reference: TextureReference = self._reference(name, "texture")
        return reference

    def get_surfref(self, name: str) -> SurfaceReference:
        reference: SurfaceReference = self._reference(name, "surface")
        return reference

    def _refresh_references(self) -> None:
        # Textures go first, since a surface counts its array as changed from then on.
        with self._scope():
            for reference in sorted(
                self._references.values(), key=lambda r: type(r) is SurfaceReference
            ):
                reference._refresh()


def module_from_buffer(
    buffer: Any, options: Iterable[Any] = (), message_handler: Callable[..., Any] | None = None
) -> Module:
    """From PTX, a cubin or a fatbin, or what compiler.compile returned."""
    code = buffer.encode() if isinstance(buffer, str) else bytes(buffer)
    with scope():
        if code.startswith(SOURCE_MARK):
            text, compiler_options, declarations = json.loads(code.removeprefix(SOURCE_MARK))
            module = Module(ws.Module(text, options=compiler_options), declarations)
        else:
            module = Module(
                ws.Module(code.removesuffix(b"\0") if b".version" in code[:512] else code)
            )
    if message_handler:
        message_handler(True, "", "")
    return module


class Linker:
    """It takes what compiler.compile gives, and on a GPU any relocatable code."""

    def __init__(
        self,
        message_handler: Callable[..., Any] | None = None,
        options: Iterable[Any] | None = None,
        log_verbose: bool = False,
    ) -> None:
        self._report = message_handler
        self._units: list[tuple[str | bytes, tuple[str, ...]]] = []
        self._declarations: dict[str, str] = {}

    def _add_source(self, text: str, options: list[str], declarations: dict[str, str]) -> None:
        self._units.append((text, tuple(options)))
        self._declarations |= declarations

    def add_data(self, data: Any, input_type: int, name: str = "unknown") -> None:
        """The bytes themselves tell their type."""
        code = data.encode() if isinstance(data, str) else bytes(data)
        if code.startswith(SOURCE_MARK):
            self._add_source(*json.loads(code.removeprefix(SOURCE_MARK)))
        else:
            self._units.append((code, ()))

    def add_file(self, filename: str | os.PathLike[str], input_type: int) -> None:
        self.add_data(_read(filename), input_type)

    def link_module(self) -> Module:
        units = sorted(self._units, key=lambda unit: isinstance(unit[0], bytes))
        if not units or isinstance(units[0][0], bytes):
            units.insert(0, ("", ()))
        try:
            with scope() as stream:
                module = _adapters.link_module(tuple(units), stream.device)
        except Error as error:
            if self._report:
                self._report(False, "", str(error))
            raise
        if self._report:
            self._report(True, "", "")
        return Module(module, self._declarations)


def _read(filename: str | os.PathLike[str]) -> bytes:
    try:
        return Path(filename).read_bytes()
    except OSError as error:
        raise RuntimeError(f"cannot load a module: {error}") from None


def module_from_file(filename: str | os.PathLike[str]) -> Module:
    return module_from_buffer(_read(filename))
