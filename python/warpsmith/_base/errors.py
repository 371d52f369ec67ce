"""The exceptions that the library's statuses become."""

import builtins

import numpy as np


class Error(Exception):
    """A failure of a device, a driver or a compiler."""

    __module__ = "warpsmith"


class CompileError(Error):
    """Source that does not compile. The message holds the compiler's log."""

    __module__ = "warpsmith"


class KernelFault(Error):
    """A kernel failed while it ran."""

    __module__ = "warpsmith"


class DeviceUnavailable(Error):
    """A device cannot be used. The message says what was tried, and the remedy."""

    __module__ = "warpsmith"


def by_name(name: str) -> type[BaseException]:
    """The exception that the C header's table of statuses names."""
    found: type[BaseException] = (
        globals().get(name) or getattr(builtins, name, None) or getattr(np.exceptions, name)
    )
    return found
