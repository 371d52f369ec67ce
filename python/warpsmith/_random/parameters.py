"""What every distribution does with its parameters, size, dtype, out and device."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import checked, roomy, stored, widest_float
from .._base.host import is_for_devices
from .._base.kinds import as_dtype, kind_of
from .._base.operands import first_array
from .._basics.creation import arange, asarray

if TYPE_CHECKING:
    from collections.abc import Callable

    from .._core import Array, Device, Generator


def device_of(rng: Generator, given: Any, *others: object) -> Device:
    """The one that was given, or the generator's, or that of any arrays, or the current one."""
    like = first_array(others)
    return _core.Device(given or rng.device or (None if like is None else like.device))


def as_items(given: Any, device: Device) -> Any:
    """An Array, or a NumPy array of text or objects, which no device holds."""
    first = given[0] if isinstance(given, list | tuple) and given else given
    if not isinstance(first, _core.Array) and not is_for_devices(np.asarray(first)):
        return np.asarray(given)
    return asarray(given, device=device)


def draw_uploaded(rng: Generator, method: str, named: dict[str, Any]) -> Any:
    """Calls a method of the extension with its parameters on the device."""
    device = device_of(rng, named.get("device"), *named.values())
    for name in named.keys() - {"size", "dtype", "out"}:
        if np.iterable(named[name]) and not isinstance(named[name], str | _core.Array):
            named[name] = as_items(named[name], device)
    if method == "permutation" and isinstance(items := named["x"], np.ndarray):
        order = rng.permutation(items.shape[named["axis"]], device=device)
        return items.take(order.get(), named["axis"])
    return getattr(rng, method)(**named)


@functools.cache
def _sampler(law: str, result: str, *types: str) -> _core.Elementwise:
    declared = "".join(f", {kind} p{i}" for i, kind in enumerate(types))
    passed = "".join(f", p{i}" for i in range(len(types)))
    body = f"ws_random_t r = ws_random_start(key, place); y = ws_random_{law}(&r{passed})"
    return _core.Elementwise(f"uint64 key, int64 place{declared}", f"{result} y", body, name=law)


class Draw:
    """One call of a distribution. Its parameters are given by name."""

    def __init__(
        self,
        rng: Generator,
        size: Any,
        options: dict[str, Any],
        kinds: str = "f",
        /,
        **parameters: Any,
    ) -> None:
        if unknown := options.keys() - {"dtype", "out", "device"}:
            raise TypeError(f"got an unexpected keyword argument '{min(unknown)}'")
        self.rng, self._out, dtype = rng, options.get("out"), options.get("dtype")
        self.device = device_of(rng, options.get("device"), self._out, *parameters.values())
        self.wide = widest_float(self.device)
        if self._out is not None:
            size = checked(self._out).shape if size is None else size
            dtype = self._out.dtype if dtype is None else dtype
        self.dtype = as_dtype((self.wide if kinds == "f" else np.int64) if dtype is None else dtype)
        if kind_of(self.dtype) not in kinds:
            raise TypeError(f"this distribution cannot give {self.dtype}")
        self.real = roomy(self.dtype) if kinds == "f" else self.wide
        # Host data is checked where it is, which needs no wait.
        self._given: dict[str, Any] = {
            name: x if isinstance(x, _core.Array) else np.asarray(x)
            for name, x in parameters.items()
        }
        shapes = [x.shape for x in self._given.values()]
        self.shape = _core.broadcast_shapes(*shapes, () if size is None else size)
        if size is not None and self.shape != _core.broadcast_shapes(size):
            raise ValueError(f"parameters of shapes {shapes} do not fit the size {size}")

    def require(self, holds: Callable[..., Any], rule: str) -> None:
        """Tests all the parameters together. For arrays, it waits for the device."""
        if not holds(*self._given.values()).all():
            raise ValueError(rule)

    def get(
        self,
        name: str,
        holds: Callable[[Any], Any] | None = None,
        rule: str = "",
        dtype: Any = None,
    ) -> Array:
        """A parameter on the device, once it has passed a test."""
        x = self._given[name]
        if dtype is not None and isinstance(x, np.ndarray) and x.dtype.kind == "f":
            x = x.astype(dtype) if (abs(x) < 2.0**63).all() and (x == np.rint(x)).all() else x
        if kind_of(x.dtype) not in ("biuf" if dtype is None else "biu"):
            raise TypeError(
                f"{name} must be {'real' if dtype is None else 'an integer'}, not {x.dtype}"
            )
        if holds and not holds(x).all():
            raise ValueError(f"{name} must be {rule}" + ("" if x.ndim else f", but is {x}"))
        if isinstance(x, _core.Array):
            return x.astype(dtype or self.real, copy=False)
        if x.ndim:
            return asarray(x, dtype or self.real, device=self.device)
        return _core.full(dtype or self.real, self.device, None, (), x[()])

    def positive(self, name: str) -> Array:
        return self.get(name, lambda x: x > 0, "positive")

    def not_negative(self, name: str, dtype: Any = None) -> Array:
        return self.get(name, lambda x: x >= 0, "0 or more", dtype)

    def uniform(self) -> Array:
        """From 0 up to, but never, 1."""
        return self.rng.random(self.shape, self.real, device=self.device)

    def inner(self) -> Array:
        """Between 0 and 1, and never either."""
        return _core.maximum(self.uniform(), float(np.finfo(self.real).epsneg) / 2)

    def normal(self) -> Array:
        return self.rng.standard_normal(self.shape, self.real, device=self.device)

    def exponential(self) -> Array:
        return self.rng.standard_exponential(self.shape, self.real, device=self.device)

    def sample(self, law: str, result: Any, *parameters: Array) -> Array:
        """Calls one of the functions ws_random_* of kernels/random/generator.h for each element."""
        places = arange(math.prod(self.shape), device=self.device).reshape(self.shape)
        sampler = _sampler(law, np.dtype(result).name, *(x.dtype.name for x in parameters))
        found: Array = sampler(self.rng.key(device=self.device), places, *parameters)
        return found

    def gamma(self, shape: Array) -> Array:
        return self.sample("gamma", self.real, shape)

    def give(self, values: Array) -> Array:
        """Counts stop at the greatest number of their dtype."""
        if self.dtype.kind in "iu" and values.dtype != self.dtype:
            most = int(np.iinfo(self.dtype).max)
            values = _core.where(values >= most, self.dtype.type(most), values.astype(self.dtype))
        return stored(values.astype(self.dtype, copy=False), self._out)
