"""Host data as operands: it is uploaded to the device of the arrays beside it."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .. import _core
from .._core import Array

if TYPE_CHECKING:
    from collections.abc import Callable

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


def hosted(function: _Function, *others: str) -> _Function:
    """A function of the extension, with host data allowed as its first argument and as `others`."""

    def upload_and_call(*arguments: Any, **options: Any) -> Any:
        like = first_array((*arguments, *options.values()))
        if not arguments and "a" in options:  # NumPy's name for the array
            arguments = (options.pop("a"),)
        if arguments:
            arguments = (as_array(arguments[0], like), *arguments[1:])
        if others:
            import inspect  # it is slow to import

            bound = inspect.signature(function).bind(*arguments, **options)
            for name in others:
                if bound.arguments.get(name) is not None:
                    bound.arguments[name] = as_array(bound.arguments[name], like)
            arguments, options = bound.args, bound.kwargs
        return function(*arguments, **options)

    wrapper = functools.update_wrapper(_core.Hosted(function, upload_and_call), function)
    wrapper.__module__ = "warpsmith"
    return cast("_Function", wrapper)
