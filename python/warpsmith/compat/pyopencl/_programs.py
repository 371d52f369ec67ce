"""Programs, which are Warpsmith's modules, and kernels."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

import warpsmith as ws

from ... import _adapters
from ._devices import Context, Described, Device
from ._enums import (
    kernel_arg_access_qualifier,
    kernel_arg_address_qualifier,
    kernel_arg_info,
    kernel_info,
    kernel_work_group_info,
    program_build_info,
    program_info,
)
from ._errors import failure, left_out, translate
from ._queues import CommandQueue, Event, WaitList, command
from ._source import split_options, with_headers

__all__ = ["Kernel", "Program", "enqueue_nd_range_kernel"]

# A binary is this, then JSON of the source and the options. The compile cache holds the code.
_BINARY = b"warpsmith program 1\n"
_SPIRV = b"\x03\x02\x23\x07"
_BUILT, _NOT_BUILT, _FAILED = 0, -1, -2


class Program(Described):
    _info = program_info
    _module: ws.Module | None = None
    _status, _log = _NOT_BUILT, ""

    def __init__(
        self, context: Context, source: Any, binaries: Sequence[bytes] | None = None
    ) -> None:
        """Takes the source, or devices and their binaries."""
        self.context, self.devices = context, list(context.devices)
        self.num_devices = len(self.devices)
        self._options: list[str] = []
        self._is_binary = binaries is not None
        if binaries is not None:
            if not binaries or not bytes(binaries[0]).startswith(_BINARY):
                reason = "Warpsmith loads only the binaries that it gave; build from the source"
                raise failure("clCreateProgramWithBinary", "INVALID_BINARY", reason)
            source, self._options = json.loads(bytes(binaries[0])[len(_BINARY) :])
        if isinstance(source, bytes) and source.startswith(_SPIRV):
            left_out("Program", "SPIR-V")()
        self.source: str = source.decode() if isinstance(source, bytes) else source

    def build(self, options: Any = None, devices: object = None, cache_dir: object = None) -> Self:
        if not self._is_binary:
            forced = os.environ.get("PYOPENCL_BUILD_OPTIONS")
            self._options = split_options(options) + split_options(forced)
        try:
            self._module = ws.Module(
                with_headers(self.source), options=self._options, device=self.devices[0]._native
            )
        except Exception as error:
            self._status, self._log = _FAILED, str(error)
            raise translate(error, "clBuildProgram") from None
        self._status, self._log = _BUILT, ""
        return self

    compile = left_out("Program.compile", "separate compiling and linking")

    def _built(self) -> ws.Module:
        if self._module is None:
            raise failure("clCreateKernel", "INVALID_PROGRAM_EXECUTABLE", "call build() first")
        return self._module

    def get_build_info(self, device: Device, param: int) -> Any:
        return {
            program_build_info.STATUS: self._status,
            program_build_info.OPTIONS: " ".join(self._options),
            program_build_info.LOG: self._log,
        }[param]

    @property
    def kernel_names(self) -> str:
        return ";".join(self._built().kernel_names)

    @property
    def num_kernels(self) -> int:
        return len(self._built().kernel_names)

    @property
    def binaries(self) -> list[bytes]:
        return [_BINARY + json.dumps([self.source, self._options]).encode()] * self.num_devices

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


def _translate_launch(error: BaseException) -> BaseException:
    text = str(error)
    if isinstance(error, TypeError | ValueError | OverflowError) and ": parameter " in text:
        return failure("clSetKernelArg", "INVALID_ARG_VALUE", text)
    if isinstance(error, ValueError):
        status = "INVALID_WORK_GROUP_SIZE" if "block" in text else "INVALID_VALUE"
        return failure("clEnqueueNDRangeKernel", status, text)
    return translate(error)


class Kernel(_adapters.Enqueuer, Described):
    """The compiler tells the parameters' types, so numbers need no dtypes."""

    _info = kernel_info
    _event_type = Event
    _translate = staticmethod(_translate_launch)
    _arguments: dict[int, Any] | None = None
    attributes = ""

    def __init__(self, program: Program, name: str) -> None:
        try:
            self._adopt(program, program._built()[name])
        except KeyError as error:
            raise failure("clCreateKernel", "INVALID_KERNEL_NAME", error.args[0]) from None

    def _adopt(self, program: Program, kernel: ws.Kernel) -> Self:
        self._kernel, self.program = kernel, program
        return self

    def clone(self) -> Kernel:
        twin = Kernel(self.program, self.function_name)
        twin._arguments = dict(self._arguments or {})
        return twin

    @property
    def context(self) -> Context:
        return self.program.context

    @property
    def function_name(self) -> str:
        return self._kernel.name

    def _declarations(self) -> list[str]:
        inside = self._kernel.signature.partition("(")[2][:-1]
        return inside.split(", ") if inside else []

    @property
    def num_args(self) -> int:
        return len(self._declarations())

    def _check_index(self, routine: str, index: int) -> None:
        if not 0 <= index < self.num_args:
            reason = f"{self._kernel.signature} has no parameter {index}"
            raise failure(routine, "INVALID_ARG_INDEX", reason)

    def get_arg_info(self, arg_index: int, param: int) -> Any:
        self._check_index("clGetKernelArgInfo", arg_index)
        *words, name = re.findall(r"\w+|\*", self._declarations()[arg_index])
        first = words[0].upper()
        spaces, accesses = kernel_arg_address_qualifier, kernel_arg_access_qualifier
        is_image = hasattr(accesses, first)
        own = [word for word in words[is_image or hasattr(spaces, first) :] if word != "const"]
        return {
            kernel_arg_info.NAME: name,
            kernel_arg_info.TYPE_NAME: " ".join(own).replace(" *", "*"),
            kernel_arg_info.ADDRESS_QUALIFIER: getattr(
                spaces, "GLOBAL" if is_image else first, spaces.PRIVATE
            ),
            kernel_arg_info.ACCESS_QUALIFIER: getattr(accesses, first, accesses.NONE),
            kernel_arg_info.TYPE_QUALIFIER: int("const" in words or first == "CONSTANT"),
        }[param]

    def get_work_group_info(self, param: int, device: Device) -> Any:
        told = vars(device)
        answers = {
            kernel_work_group_info.WORK_GROUP_SIZE: self._kernel.max_threads,
            kernel_work_group_info.LOCAL_MEM_SIZE: self._kernel.shared_bytes,
            kernel_work_group_info.PRIVATE_MEM_SIZE: self._kernel.private_bytes,
            kernel_work_group_info.PREFERRED_WORK_GROUP_SIZE_MULTIPLE: told.get(
                "preferred_work_group_size_multiple", told.get("warp_size_nv", 32)
            ),
        }
        if param == kernel_work_group_info.COMPILE_WORK_GROUP_SIZE:
            # Only a block that the declaration requires does not follow the size.
            block = self._kernel.block_for((1, 1, 1))
            return list(block) if block == self._kernel.block_for((2, 2, 2)) else [0, 0, 0]
        if param not in answers:
            raise failure("clGetKernelWorkGroupInfo", "INVALID_VALUE", f"{param:#x} is not known")
        return answers[param]

    def set_scalar_arg_dtypes(self, arg_dtypes: Iterable[Any]) -> None:
        count = len([dtype is None or np.dtype(dtype) for dtype in arg_dtypes])
        if count != self.num_args:
            raise TypeError(f"{self._kernel.signature} has {self.num_args} parameters, not {count}")

    def set_arg(self, index: int, arg: Any) -> None:
        self._check_index("clSetKernelArg", index)
        if self._arguments is None:
            self._arguments = {}
        self._arguments[index] = arg.copy() if isinstance(arg, np.ndarray) else arg

    def set_args(self, *args: Any) -> None:
        if len(args) != self.num_args:
            raise TypeError(
                f"{self._kernel.signature} takes {self.num_args} arguments, not {len(args)}"
            )
        for index, arg in enumerate(args):
            self.set_arg(index, arg)

    def _call(
        self,
        queue: CommandQueue,
        global_size: Sequence[int],
        local_size: Sequence[int] | None,
        *args: Any,
        global_offset: Sequence[int] | None = None,
        wait_for: WaitList = None,
        g_times_l: bool = False,
        allow_empty_ndrange: bool = False,
    ) -> Event:
        if g_times_l and local_size is not None:
            ndim = max(len(global_size), len(local_size))
            groups, local_size = ((*size, 1, 1)[:ndim] for size in (global_size, local_size))
            global_size = [count * size for count, size in zip(groups, local_size, strict=True)]
        with command(queue, wait_for) as event:
            self._launch(args, global_size, local_size, global_offset)
        return event

    capture_call = left_out("Kernel.capture_call", "captured calls")


def enqueue_nd_range_kernel(
    queue: CommandQueue,
    kernel: Kernel,
    global_work_size: Sequence[int],
    local_work_size: Sequence[int] | None,
    global_work_offset: Sequence[int] | None = None,
    wait_for: WaitList = None,
    g_times_l: bool = False,
    allow_empty_ndrange: bool = False,
) -> Event:
    given, count = kernel._arguments or {}, kernel.num_args
    if len(given) < count:
        missing = min(set(range(count)) - set(given))
        raise failure(
            "clEnqueueNDRangeKernel", "INVALID_KERNEL_ARGS", f"argument {missing} is not set"
        )
    return kernel._call(
        queue,
        global_work_size,
        local_work_size,
        *(given[index] for index in range(count)),
        global_offset=global_work_offset,
        wait_for=wait_for,
        g_times_l=g_times_l,
    )
