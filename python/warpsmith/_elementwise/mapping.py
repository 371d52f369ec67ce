"""Applying Python functions to parts of arrays."""

from __future__ import annotations

import functools
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index
from .._base.host import is_for_devices
from .._base.operands import as_array, first_array
from .._basics.conversion import on_host
from .._basics.creation import zeros_like
from .._shape.joining import stack
from .._shape.manipulation import expand_dims, moveaxis

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from numpy.typing import ArrayLike

    from .._core import Array

__all__ = ["apply_along_axis", "apply_over_axes", "piecewise", "vectorize"]


def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any
) -> Array:
    """Call a function for each line along an axis. Its results' axes take that axis's place."""
    x = as_array(arr)
    axis = axis_index(axis, x.ndim)
    lines = moveaxis(x, axis, -1)
    if 0 in lines.shape[:-1]:
        raise ValueError(f"shape {x.shape} has no lines along axis {axis}")
    results = [
        as_array(func1d(lines[(*index, ...)], *args, **kwargs), x)
        for index in np.ndindex(lines.shape[:-1])
    ]
    whole = stack(results, dtype=results[0].dtype, casting="unsafe").reshape(
        lines.shape[:-1] + results[0].shape
    )
    return moveaxis(whole, range(x.ndim - 1, whole.ndim), range(axis, axis + results[0].ndim))


def apply_over_axes(func: Callable[[Array, int], Any], a: ArrayLike, axes: Any) -> Array:
    """Call func(x, axis) for each axis in turn, and keep that axis if it is dropped."""
    x = as_array(a)
    for given in axes if np.iterable(axes) else [axes]:
        axis = axis_index(given, x.ndim)
        result = as_array(func(x, axis), x)
        if result.ndim not in (x.ndim, x.ndim - 1):
            raise ValueError(f"the function turned shape {x.shape} into {result.shape}")
        x = result if result.ndim == x.ndim else expand_dims(result, axis)
    return x


def piecewise(x: ArrayLike, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any) -> Array:
    """Each function or number where its condition holds. A further one serves where none does."""
    x = as_array(x)
    if isinstance(condlist, bool | np.bool_) or (x.ndim and not as_array(condlist[0], x).ndim):
        condlist = [condlist]
    masks = [as_array(condition, x).astype(bool, copy=False) for condition in condlist]
    if len(funclist) == len(masks) + 1:
        masks.append(~functools.reduce(_core.logical_or, masks))
    if len(funclist) != len(masks):
        raise ValueError(f"piecewise got {len(masks)} conditions for {len(funclist)} functions")
    result = zeros_like(x)
    for mask, function in zip(masks, funclist, strict=True):
        if not callable(function):
            result[mask] = function
        elif (chosen := x[mask]).size:
            result[mask] = function(chosen, *args, **kw)
    return result


class vectorize:
    """Calls a Python function for each element, with the options of NumPy's vectorize.

    Python runs on the host, so each call downloads its arguments and uploads its results, and
    for an array on a GPU it gives a RuntimeWarning. Text and objects stay on the host. To stay on
    the device, use whole-array operations or an Elementwise snippet.
    """

    def __init__(
        self,
        pyfunc: Callable[..., Any] | None = None,
        otypes: Any = None,
        doc: str | None = None,
        excluded: Any = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        self.pyfunc, self._options = pyfunc, (otypes, doc, excluded, cache, signature)
        if pyfunc is not None:
            functools.update_wrapper(self, pyfunc, updated=())
            self.__doc__ = doc or self.__doc__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if (function := self.pyfunc) is None:  # it is a decorator with options
            return vectorize(args[0], *self._options)
        like = first_array((*args, *kwargs.values()))
        if like is not None and like.device.is_gpu:
            message = (
                f"vectorize downloads its arguments from {like.device}, and runs Python for each "
                "element; to stay on the device, use whole-array operations or an Elementwise"
            )
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        each = np.vectorize(lambda *a, **k: on_host(function(*a, **k)), *self._options)
        found = each(*on_host(args), **{name: on_host(x) for name, x in kwargs.items()})

        def upload(x: Any) -> Any:
            return as_array(x, like) if is_for_devices(np.asarray(x)) else x

        return tuple(map(upload, found)) if isinstance(found, tuple) else upload(found)
