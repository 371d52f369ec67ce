"""The exceptions that the library's statuses become."""

import builtins

import numpy as np


class Error(Exception):
    """A failure of a device, a driver or a compiler, and the base of Warpsmith's exceptions.

    Misuse, such as a bad shape or dtype, raises the exception that NumPy would.

    >>> try:
    ...     ws.Device("cuda:99")
    ... except ws.Error as error:
    ...     print(type(error).__name__)
    DeviceUnavailable
    """

    __module__ = "warpsmith"


class CompileError(Error):
    """Source that does not compile. The message holds the compiler's log.

    >>> ws.Module("__global__ void k() { unknown(); }")
    Traceback (most recent call last):
    warpsmith.CompileError: ...unknown...
    """

    __module__ = "warpsmith"


class KernelFault(Error):
    """A kernel failed while it ran, as by an illegal address or a failed assert.

    A GPU reports it at some later call, and is then lost until the process ends. The cpu device
    stays usable. `warpsmith run --check` finds the line.

    >>> module = ws.Module("__global__ void k() { assert(threadIdx.x == 1); }", device="cpu")
    >>> module["k"](size=1)
    Traceback (most recent call last):
    warpsmith.KernelFault: ...assert...
    """

    __module__ = "warpsmith"


class DeviceUnavailable(Error):
    """A device cannot be used. The message says what was tried, and what to do.

    >>> ws.Device("cuda:99")
    Traceback (most recent call last):
    warpsmith.DeviceUnavailable: ...
    """

    __module__ = "warpsmith"


def by_name(name: str) -> type[BaseException]:
    """The exception that the C header's table of statuses names."""
    found: type[BaseException] = (
        globals().get(name) or getattr(builtins, name, None) or getattr(np.exceptions, name)
    )
    return found
