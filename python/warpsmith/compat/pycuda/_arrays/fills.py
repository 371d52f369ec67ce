"""What the pseudo-random and the quasi-random generators share."""

from collections.abc import Callable
from typing import Any

from numpy.typing import DTypeLike

import warpsmith as ws

from .._gpuarray import GPUArray


def check_kind(data: GPUArray, kinds: str) -> ws.Array:
    if data.dtype.kind not in kinds:
        raise NotImplementedError(f"this distribution does not give {data.dtype}")
    return data._native


def _generating(name: str) -> Callable[..., GPUArray]:
    def generate(
        self: Any, shape: Any, dtype: DTypeLike, *arguments: Any, **keywords: Any
    ) -> GPUArray:
        data = GPUArray(shape, dtype)
        getattr(self, name)(data, *arguments, **keywords)
        return data

    return generate


class Generating:
    """Makes an array for each of a subclass's fills."""

    gen_uniform, gen_normal = _generating("fill_uniform"), _generating("fill_normal")
    gen_log_normal, gen_poisson = _generating("fill_log_normal"), _generating("fill_poisson")
