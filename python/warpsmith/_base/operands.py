"""Host data as operands: it is uploaded to the device of the arrays beside it."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from .. import _core
from .._core import Array

if TYPE_CHECKING:
    from collections.abc import Callable

    from .._core import DeviceLike

_Function = TypeVar("_Function", bound="Callable[..., Any]")


def as_array(x: object, like: Array | None = None) -> Array:
    """An array itself. Anything else is uploaded, to the device of `like` or the current one."""
    if isinstance(x, Array):
        return x
    from .._basics.creation import upload_beside  # which is built on functions that use this one

    return upload_beside(x, like)


def first_array(given: Any) -> Array | None:
    return next((x for x in given if isinstance(x, Array)), None)


def as_arrays(*given: object) -> list[Array]:
    """Each as an array. What is on the host goes to the device of the others."""
    like = first_array(given)
    return [as_array(x, like) for x in given]


def device_like(like: object, device: DeviceLike) -> DeviceLike:
    """The device that the arguments like= and device= name together."""
    if like is None or isinstance(like, np.ndarray):
        return device
    if not isinstance(like, Array):
        raise TypeError(f"like must be an array, not {type(like).__name__}")
    if device is not None and _core.Device(device) is not like.device:
        raise ValueError(f"like is on {like.device}, but device is {device}")
    return like.device


def extended(function: _Function, otherwise: Callable[..., Any]) -> _Function:
    """A function of the extension, whose refused calls go to a Python one that takes more."""
    wrapper = functools.update_wrapper(_core.Hosted(function, otherwise), function)
    wrapper.__module__ = "warpsmith"
    return cast("_Function", wrapper)


@functools.cache
def _signature(function: Callable[..., Any]) -> Any:
    import inspect  # it is slow to import

    return inspect.signature(function)


def hosted(function: _Function, *others: str) -> _Function:
    """A function of the extension, with host data allowed as its first argument and as `others`.

    The arguments that the extension takes only by position may then be given by name too.
    """

    def upload_and_call(*arguments: Any, **options: Any) -> Any:
        like = first_array((*arguments, *options.values()))
        if options or others or not arguments:
            try:
                bound = _signature(function).bind(*arguments, **options)
            except TypeError as error:
                raise TypeError(f"{function.__name__}: {error}") from None
            for name in others:
                if bound.arguments.get(name) is not None:
                    bound.arguments[name] = as_array(bound.arguments[name], like)
            arguments, options = bound.args, bound.kwargs
        return function(as_array(arguments[0], like), *arguments[1:], **options)

    return extended(function, upload_and_call)
