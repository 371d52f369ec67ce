"""PyCUDA's exceptions, and which of them stands for each of Warpsmith's."""

import builtins
from collections.abc import Sequence

import warpsmith as ws

__all__ = ["CompileError", "Error", "LaunchError", "LogicError", "MemoryError", "RuntimeError"]


class Error(Exception):
    pass


class LogicError(Error):
    pass


class LaunchError(Error):
    pass


class MemoryError(Error):
    pass


class RuntimeError(Error):
    pass


class CompileError(Error):
    def __init__(
        self,
        msg: str,
        command_line: Sequence[str] | None = None,
        stdout: str | None = None,
        stderr: str | None = None,
    ) -> None:
        super().__init__(msg)
        self.msg, self.command_line, self.stdout, self.stderr = msg, command_line, stdout, stderr

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.msg, self.stdout, self.stderr]))


class KernelFault(LogicError, LaunchError, ws.KernelFault):
    """PyCUDA raises one or the other for a fault, according to the driver's code."""


def translate(error: BaseException) -> BaseException:
    """For an array's operations, whose misuse raises Python's own exceptions."""
    if isinstance(error, Error):
        return error
    if isinstance(error, ws.CompileError):
        return CompileError("compilation failed", [], "", str(error))
    kinds = {ws.KernelFault: KernelFault, builtins.MemoryError: MemoryError, ws.Error: LogicError}
    for kind, own in kinds.items():
        if isinstance(error, kind):
            return own(str(error))
    return error


def translate_for_driver(error: BaseException) -> BaseException:
    """For calls that the driver would have refused."""
    if isinstance(error, ValueError | KeyError):
        return LogicError(*error.args)
    return translate(error)
