"""Kernels."""

from __future__ import annotations

import re
import struct
import weakref
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

import warpsmith as ws

from .... import _adapters
from ..._left_out import left_out
from .._arrays.dtypes import Argument, has_offset
from .._enums import (
    kernel_arg_access_qualifier,
    kernel_arg_address_qualifier,
    kernel_arg_info,
    kernel_info,
    kernel_work_group_info,
)
from .._errors import failure, translate
from .devices import Context, Described, Device
from .events import Event, WaitList
from .queues import CommandQueue, command

if TYPE_CHECKING:
    from .programs import Program

__all__ = ["Kernel", "enqueue_nd_range_kernel"]


def _weakly(argument: Any) -> Any:
    return weakref.ref(argument) if isinstance(argument, _adapters.Holder) else argument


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
    _offsets: Sequence[bool] = ()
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
        twin._arguments = dict(self._set_arguments())
        return twin

    def _on(self, device: Device) -> Kernel:
        """One that launches on that device."""
        if device is self.program._first_device:
            return self
        return Kernel.__new__(Kernel)._adopt(
            self.program, self.program._built(device)[self.function_name]
        )

    def _set_arguments(self) -> dict[int, Any]:
        """By their places. A call sets them all, and keeps its buffers only by weak references."""
        if self._last_call is not None:
            self._arguments, self._last_call = dict(enumerate(self._last_call)), None
        if self._arguments is None:
            self._arguments = {}
        return self._arguments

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
        told, kernel = vars(device), self._on(device)._kernel
        answers = {
            kernel_work_group_info.WORK_GROUP_SIZE: kernel.max_threads,
            kernel_work_group_info.LOCAL_MEM_SIZE: kernel.shared_bytes,
            kernel_work_group_info.PRIVATE_MEM_SIZE: kernel.private_bytes,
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

    def set_arg_types(self, arg_types: Iterable[Any]) -> None:
        """A VectorArg with an offset stands for two parameters, which one Array then fills."""
        types = [t if t is None or isinstance(t, Argument) else np.dtype(t) for t in arg_types]
        offsets = [has_offset(item) for item in types]
        if (count := len(types) + sum(offsets)) != self.num_args:
            raise TypeError(f"{self._kernel.signature} has {self.num_args} parameters, not {count}")
        if any(offsets):
            self._offsets, self.__class__ = offsets, _KernelWithOffsets

    set_scalar_arg_dtypes = set_arg_types

    def get_info(self, param_name: int) -> Any:
        return super().get_info(param_name)

    def set_arg(self, arg_index: int, arg: Any) -> None:
        self._check_index("clSetKernelArg", arg_index)
        self._set_arguments()[arg_index] = arg.copy() if isinstance(arg, np.ndarray) else arg

    # Libraries call these, though they are private. Each list is flat, and repeats its pattern.

    def _set_arg_multi(self, indices_and_args: Sequence[Any]) -> None:
        for index, arg in zip(indices_and_args[::2], indices_and_args[1::2], strict=True):
            self.set_arg(index, arg)

    def _set_arg_buf_pack_multi(self, indices_codes_and_args: Sequence[Any]) -> None:
        items = iter(indices_codes_and_args)
        for index, code, arg in zip(items, items, items, strict=True):
            self.set_arg(index, struct.pack(code, arg))

    _set_arg_buf, _set_arg_buf_multi = set_arg, _set_arg_multi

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
        event = self._enqueue(
            queue, global_size, local_size, args, global_offset, wait_for, g_times_l
        )
        self._last_call = tuple(map(_weakly, args))
        return event

    def _enqueue(
        self,
        queue: CommandQueue,
        global_size: Sequence[int],
        local_size: Sequence[int] | None,
        args: tuple[Any, ...],
        offset: Sequence[int] | None,
        wait_for: WaitList,
        g_times_l: bool,
    ) -> Event:
        if 0 in (() if local_size is None else local_size) and 0 in global_size:
            local_size = None
        if g_times_l and local_size is not None:
            ndim = max(len(global_size), len(local_size))
            groups, local_size = ((*size, 1, 1)[:ndim] for size in (global_size, local_size))
            global_size = [count * size for count, size in zip(groups, local_size, strict=True)]
        work = command(queue, wait_for, uses=args)
        with work as event:
            kernel = self._on(queue.device) if queue.context._needs_care else self
            kernel._launch(work.local, global_size, local_size, offset)
        return event

    def capture_call(self, output_file: Any, *args: Any, **keywords: Any) -> None:
        """Takes what a call takes, and writes a program that makes that call."""
        from ..capture_call import capture_kernel_call

        capture_kernel_call(self, output_file, *args, **keywords)

    get_sub_group_info = left_out("pyopencl.Kernel.get_sub_group_info", "the calls of OpenCL 2.1")


class _KernelWithOffsets(Kernel):
    def _spread(self, args: tuple[Any, ...]) -> list[Any]:
        if len(args) != len(self._offsets):
            raise TypeError(
                f"{self.function_name} takes {len(self._offsets)} arguments, not {len(args)}"
            )
        spread = []
        for arg, is_pair in zip(args, self._offsets, strict=True):
            if is_pair and arg is not None and not arg.flags.forc:
                raise ValueError(f"{self.function_name} needs contiguous arrays")
            spread += (
                [arg] if not is_pair else [None, 0] if arg is None else [arg.base_data, arg.offset]
            )
        return spread

    def set_args(self, *args: Any) -> None:
        super().set_args(*self._spread(args))

    def capture_call(self, output_file: Any, *args: Any, **keywords: Any) -> None:
        super().capture_call(output_file, *args[:3], *self._spread(args[3:]), **keywords)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return super().__call__(*args[:3], *self._spread(args[3:]), **keywords)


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
    given, args = kernel._set_arguments(), []
    for index in range(kernel.num_args):
        argument = given.get(index)
        is_weak = isinstance(argument, weakref.ref)
        args.append(argument() if is_weak else argument)  # type: ignore[misc]
        if index not in given or (is_weak and args[-1] is None):
            reason = f"argument {index} {'has been freed' if is_weak else 'is not set'}"
            raise failure("clEnqueueNDRangeKernel", "INVALID_KERNEL_ARGS", reason)
    return kernel._enqueue(
        queue,
        global_work_size,
        local_work_size,
        tuple(args),
        global_work_offset,
        wait_for,
        g_times_l,
    )
