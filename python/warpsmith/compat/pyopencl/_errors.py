"""PyOpenCL's exceptions, and which of them stands for each of Warpsmith's."""

import builtins
from typing import NoReturn

import warpsmith as ws

from ._enums import status_code

__all__ = [
    "CommandQueueUsedAfterExit",
    "CompilerWarning",
    "Error",
    "LogicError",
    "MemoryError",
    "RepeatedKernelRetrieval",
    "RuntimeError",
]


class Error(Exception):
    code: int = status_code.INVALID_VALUE
    routine = ""

    @property
    def what(self) -> str:
        return str(self)


class LogicError(Error):
    pass


class MemoryError(Error):
    pass


class RuntimeError(Error):
    pass


class KernelFault(LogicError, RuntimeError, ws.KernelFault):
    """PyOpenCL raises one or the other for a fault, according to the driver's code."""


class CompilerWarning(UserWarning):
    pass


class CommandQueueUsedAfterExit(UserWarning):
    pass


class RepeatedKernelRetrieval(UserWarning):
    """Never issued, since that is cheap."""


def failure(routine: str, status: str, detail: object, kind: type[Error] | None = None) -> Error:
    """The error that PyOpenCL raises for a status, such as "INVALID_VALUE"."""
    kind = kind or (LogicError if status.startswith("INVALID") else RuntimeError)
    error = kind(f"{routine} failed: {status} - {detail}")
    error.code, error.routine = getattr(status_code, status), routine
    return error


def refuse(routine: str, code: int) -> NoReturn:
    """The extension calls this with a status of the driver's."""
    raise failure(routine, status_code.to_string(code, "INVALID_VALUE%.0s"), "the driver refuses")


def translate(error: BaseException, routine: str = "clEnqueueNDRangeKernel") -> BaseException:
    """For an array's operations, whose misuse raises Python's own exceptions."""
    if isinstance(error, Error):
        return error
    if isinstance(error, ws.CompileError):
        return failure("clBuildProgram", "BUILD_PROGRAM_FAILURE", f"\n\n{error}")
    if isinstance(error, ws.KernelFault):
        return failure(routine, "OUT_OF_RESOURCES", error, KernelFault)
    if isinstance(error, builtins.MemoryError):
        return failure(routine, "MEM_OBJECT_ALLOCATION_FAILURE", error, MemoryError)
    return failure(routine, "OUT_OF_RESOURCES", error) if isinstance(error, ws.Error) else error
