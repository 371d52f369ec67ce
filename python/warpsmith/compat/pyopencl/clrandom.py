"""Random arrays. Every generator is Warpsmith's, so a seed gives other values than PyOpenCL's."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from ._array import Array
from ._runtime.devices import Context
from ._runtime.events import Event
from ._runtime.queues import CommandQueue, command
from .cltypes import vec_type_to_scalar_and_count
from .tools import first_arg_dependent_memoize as first_arg_dependent_memoize


class Random123GeneratorBase:
    # For programs' own kernels: the generator, its header, and the words of its key.
    generator_name: str
    header_name: str
    key_length: int

    def __init__(
        self,
        context: Context,
        key: Sequence[int] | None = None,
        counter: Sequence[int] | None = None,
        seed: int | None = None,
    ) -> None:
        if seed is not None and key is not None and counter is not None:
            raise TypeError("a seed is unused where there are a key and a counter")
        words = [
            int(word) % 2**64
            for word in (*(key or ()), *(counter or ()), *[seed] * (seed is not None))
            if word is not None
        ]
        self.context, self._generator = context, ws.random.default_rng(words or None)

    def _fill(
        self, ary: Array, queue: CommandQueue | None, draw: Callable[[ws.Array], Any]
    ) -> Event:
        numbers = ary._native
        if ary.dtype in vec_type_to_scalar_and_count:
            numbers = numbers[..., None].view(vec_type_to_scalar_and_count[ary.dtype][0])
        work = command(ary._queue_or(queue), uses=(numbers,))
        with work as event:
            draw(work.local[0])
        return event

    def fill_uniform(
        self, ary: Array, a: Any = 0, b: Any = 1, queue: CommandQueue | None = None
    ) -> Event:
        """From a, up to but without b."""

        def draw(x: ws.Array) -> None:
            if x.dtype.kind in "iu":
                x[...] = self._generator.integers(a, b, x.shape, dtype=x.dtype)
                return
            self._generator.random(dtype=x.dtype, out=x)
            if (a, b) != (0, 1):
                start, stop = x.dtype.type(a), x.dtype.type(b)
                _scale_below(x, stop - start, start, np.nextafter(stop, start))

        return self._fill(ary, queue, draw)

    def fill_normal(
        self, ary: Array, mu: Any = 0, sigma: Any = 1, queue: CommandQueue | None = None
    ) -> Event:
        def draw(x: ws.Array) -> None:
            self._generator.standard_normal(dtype=x.dtype, out=x)
            if (mu, sigma) != (0, 1):
                _scale(x, float(sigma), float(mu))

        return self._fill(ary, queue, draw)

    def uniform(self, *args: Any, a: Any = 0, b: Any = 1, **kwargs: Any) -> Array:
        """The other arguments are those of an Array."""
        result = Array(*args, **kwargs)
        self.fill_uniform(result, a, b)
        return result

    def normal(self, *args: Any, mu: Any = 0, sigma: Any = 1, **kwargs: Any) -> Array:
        result = Array(*args, **kwargs)
        self.fill_normal(result, mu, sigma)
        return result


class PhiloxGenerator(Random123GeneratorBase):
    generator_name, header_name, key_length = "philox4x32", "pyopencl-random123/philox.cl", 2


class ThreefryGenerator(Random123GeneratorBase):
    generator_name, header_name, key_length = "threefry4x32", "pyopencl-random123/threefry.cl", 4


def _scale(x: ws.Array, factor: Any, start: Any) -> None:
    x[...] = x * factor + start


def _scale_below(x: ws.Array, factor: Any, start: Any, last: Any) -> None:
    scaled = x * factor + start
    x[...] = ws.where(factor < 0, ws.maximum(scaled, last), ws.minimum(scaled, last))


_generator_of = functools.lru_cache(16)(PhiloxGenerator)


def fill_rand(result: Array, queue: CommandQueue | None = None, a: Any = 0, b: Any = 1) -> None:
    _generator_of(result.context).fill_uniform(result, a, b, queue)


def rand(
    queue: CommandQueue, shape: Any, dtype: DTypeLike, luxury: object = None, a: Any = 0, b: Any = 1
) -> Array:
    return _generator_of(queue.context).uniform(queue, shape, dtype, a=a, b=b)
