"""Programs, which are Warpsmith's modules."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Self

import warpsmith as ws

from .... import _adapters
from ..._left_out import left_out
from .._enums import program_binary_type, program_build_info, program_info
from .._errors import CompilerWarning, failure, translate
from ..tools import is_spirv
from .devices import Context, Described, Device
from .kernels import Kernel
from .source import split_options, with_headers

__all__ = ["Program", "compiler_output", "link_program"]

# A binary is this, then JSON of its type and its units. The compile cache holds the code.
_BINARY = b"warpsmith program 2\n"
_BUILT, _NOT_BUILT, _FAILED = 0, -1, -2

_Unit = tuple[str, list[str]]  # a source, and its options


def compiler_output(text: str) -> None:
    if os.environ.get("PYOPENCL_COMPILER_OUTPUT", "0").lower() in ("0", "", "false", "no", "off"):
        text = "Non-empty compiler output; set PYOPENCL_COMPILER_OUTPUT=1 to see it"
    warnings.warn(text, CompilerWarning, stacklevel=3)


class Program(Described):
    """It is built at once for one of its devices, and for each other when that is first used."""

    _info = program_info
    _module: ws.Module | None = None  # the first device's
    _status, _log, _type = _NOT_BUILT, "", program_binary_type.NONE
    il = b""
    scope_global_ctors_present = scope_global_dtors_present = False

    def __init__(
        self, arg1: Context, arg2: Any = None, arg3: Sequence[bytes] | None = None
    ) -> None:
        """Takes a context, and then the source, or devices and their binaries."""
        context, source, binaries = arg1, arg2, arg3
        if source is None:
            raise TypeError("a Program needs a source, or devices and their binaries")
        self.context, self.devices = context, list(context.devices)
        self.num_devices, self._first_device = len(self.devices), self.devices[0]
        self._options: list[str] = []
        self._units: list[_Unit] = []
        self._modules: dict[Device, ws.Module] = {}
        self._has_source = binaries is None
        if binaries is not None:
            if not binaries or not bytes(binaries[0]).startswith(_BINARY):
                reason = "Warpsmith loads only the binaries that it gave; build from the source"
                raise failure("clCreateProgramWithBinary", "INVALID_BINARY", reason)
            self._type, self._units = json.loads(bytes(binaries[0])[len(_BINARY) :])
            source, self._options = self._units[0] if len(self._units) == 1 else ("", [])
        if is_spirv(source):
            left_out("pyopencl.Program", "SPIR-V")()
        self.source: str = source.decode() if isinstance(source, bytes) else source

    def _take_source(self, options: Any, headers: dict[str, str] | None = None) -> None:
        forced = os.environ.get("PYOPENCL_BUILD_OPTIONS")
        self._options = split_options(options) + split_options(forced)
        self._units = [(with_headers(self.source, headers), self._options)]

    def _create(self, device: Device, is_linked: bool = False) -> ws.Module:
        if is_linked or len(self._units) > 1:
            units = tuple((text, tuple(options)) for text, options in self._units)
            return _adapters.link_module(units, device._native)
        return ws.Module(self._units[0][0], options=self._units[0][1], device=device._native)

    def _finish(self, devices: Sequence[Device] | None, routine: str, status: str) -> Self:
        """Makes it executable."""
        device = self.context.devices[0]
        self._first_device = device if not devices or device in devices else devices[0]
        self._module, self._modules = None, {}
        try:
            self._module = self._create(self._first_device)
        except (ws.CompileError, KeyError) as error:
            self._status, self._log = _FAILED, error.args[0]
            raise failure(routine, status, f"\n\n{self._log}") from None
        except Exception as error:
            raise translate(error, routine) from None
        self._status, self._type = _BUILT, program_binary_type.EXECUTABLE
        self._log = _adapters.module_log(self._module)
        return self

    def build(
        self, options: Any = None, devices: Sequence[Device] | None = None, cache_dir: object = None
    ) -> Self:
        if self._has_source:
            self._take_source(options)
        self._finish(devices, "clBuildProgram", "BUILD_PROGRAM_FAILURE")
        if self._log:
            compiler_output(self._log)
        return self

    def compile(
        self,
        options: Any = None,
        devices: Sequence[Device] | None = None,
        headers: Iterable[tuple[str, Program]] | None = None,
    ) -> Self:
        self._take_source(options, {name: header.source for name, header in headers or ()})
        self._module, self._log = None, ""
        try:
            self._log = _adapters.module_log(self._create((devices or self.devices)[0], True))
        except KeyError:
            pass  # it compiles, and needs other units to link
        except ws.CompileError as error:
            self._status, self._log = _FAILED, str(error)
            raise failure("clCompileProgram", "COMPILE_PROGRAM_FAILURE", f"\n\n{error}") from None
        except Exception as error:
            raise translate(error, "clCompileProgram") from None
        self._status, self._type = _BUILT, program_binary_type.COMPILED_OBJECT
        return self

    def _built(self, device: Device | None = None) -> ws.Module:
        if self._module is None:
            raise failure("clCreateKernel", "INVALID_PROGRAM_EXECUTABLE", "call build() first")
        if device is None or device is self._first_device:
            return self._module
        if device not in self._modules:
            try:
                self._modules[device] = self._create(device)
            except Exception as error:
                raise translate(error, "clBuildProgram") from None
        return self._modules[device]

    def get_info(self, arg: int) -> Any:
        return super().get_info(arg)

    def get_build_info(self, device: Device, param: int) -> Any:
        if param == program_build_info.LOG and self._module is not None:
            return _adapters.module_log(self._built(device))
        return {
            program_build_info.STATUS: self._status,
            program_build_info.OPTIONS: " ".join(self._options),
            program_build_info.LOG: self._log,
            program_build_info.BINARY_TYPE: self._type,
            program_build_info.GLOBAL_VARIABLE_TOTAL_SIZE: 0,
        }[param]

    @property
    def kernel_names(self) -> str:
        return ";".join(self._built().kernel_names)

    @property
    def num_kernels(self) -> int:
        return len(self._built().kernel_names)

    @property
    def binaries(self) -> list[bytes]:
        return [_BINARY + json.dumps([self._type, self._units]).encode()] * self.num_devices

    @property
    def binary_sizes(self) -> list[int]:
        return [len(binary) for binary in self.binaries]

    def all_kernels(self) -> list[Kernel]:
        return [Kernel(self, name) for name in self._built().kernel_names]

    def __getattr__(self, name: str) -> Kernel:
        """Each is a new kernel, with arguments of its own."""
        if self._module is not None:
            try:
                return Kernel.__new__(Kernel)._adopt(self, self._module[name])
            except KeyError:
                pass
        remedy = "" if self._module else "; call build() first"
        raise AttributeError(
            f"'{name}' is neither an attribute nor a kernel of the program{remedy}"
        )


def link_program(
    context: Context,
    programs: Iterable[Program],
    options: Any = None,
    devices: Sequence[Device] | None = None,
) -> Program:
    """Other options than -create-library only permit optimisations, and are not passed on."""
    linked, parts = Program(context, ""), list(programs)
    linkable = program_binary_type.COMPILED_OBJECT, program_binary_type.LIBRARY
    if not parts or any(part._type not in linkable for part in parts):
        raise failure("clLinkProgram", "INVALID_OPERATION", "it needs programs from compile()")
    linked._has_source, linked._options = False, split_options(options)
    linked._units = [unit for part in parts for unit in part._units]
    if "-create-library" not in linked._options:
        return linked._finish(devices, "clLinkProgram", "LINK_PROGRAM_FAILURE")
    linked._status, linked._type = _BUILT, program_binary_type.LIBRARY
    return linked
