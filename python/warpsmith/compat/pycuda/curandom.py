"""Random arrays. The pseudo-random generators are Philox, so the numbers are not cuRAND's."""

import functools
import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from ._arrays.fills import Generating, check_kind
from ._arrays.sobol import *  # noqa: F403
from ._enums import direction_vector_set as direction_vector_set
from ._runtime.contexts import Context, Stream, get_version
from ._runtime.memory import DeviceAllocation, mem_alloc
from .compiler import SourceModule
from .gpuarray import GPUArray, to_gpu

_SEEDS = 256  # that a seed getter is asked for

# The states that a program's own kernels draw from, with curand_kernel.h.
_STATES = """#include <curand_kernel.h>
#define I (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void start(STATE *states, const int *seeds, unsigned long long offset) {
  curand_init(seeds[I], I, offset, &states[I]);
}
__global__ void skip(STATE *states, const long long *counts, int step, int unit) {
  const unsigned long long count = counts[I * step];
  if (unit == 0) skipahead(count, &states[I]);
  if (unit == 1) skipahead_sequence(count, &states[I]);
#ifdef HAS_SUBSEQUENCES
  if (unit == 2) skipahead_subsequence(count, &states[I]);
#endif
}
"""
_NUMBERS, _SEQUENCES, _SUBSEQUENCES = range(3)  # what a skip counts
_STATE_BYTES = 48  # of either generator

get_curand_version = get_version


def seed_getter_uniform(n: int) -> GPUArray:
    return to_gpu(np.full(n, np.random.randint(2**31 - 1), np.int32))  # noqa: NPY002


def seed_getter_unique(n: int) -> GPUArray:
    return to_gpu(np.random.randint(0, 2**31 - 1, n, np.int32))  # noqa: NPY002


class XORWOWRandomNumberGenerator(Generating):
    generators_per_block = _SEEDS
    state_type = "curandStateXORWOW"
    has_box_muller = True

    def __init__(
        self, seed_getter: Callable[[int], GPUArray] | None = None, offset: int = 0
    ) -> None:
        # As with PyCUDA, numpy.random.seed decides the default seed.
        seeds = (seed_getter or seed_getter_uniform)(_SEEDS).get()
        self._generator = ws.random.default_rng(
            int.from_bytes(hashlib.blake2b(seeds.tobytes(), digest_size=8).digest())
        )
        self._generator.position = offset
        self.block_count = 4 * max(Context.get_device().multiprocessor_count, 16)
        self._seeds, self._offset = seeds, offset
        self._skips: list[tuple[Any, int]] = []  # that the states have yet to make

    @functools.cached_property
    def module(self) -> SourceModule:
        subsequences = ["-DHAS_SUBSEQUENCES"] * hasattr(self, "call_skip_ahead_subsequence")
        return SourceModule(_STATES, options=[f"-DSTATE={self.state_type}", *subsequences])

    def _for_each_state(self, name: str, *arguments: Any, stream: Stream | None = None) -> None:
        shape = {"block": (self.generators_per_block, 1, 1), "grid": (self.block_count, 1)}
        self.module.get_function(name)(*arguments, stream=stream, **shape)

    @functools.cached_property
    def state(self) -> DeviceAllocation:
        """One for each of generators_per_block * block_count threads. The fills do not use them."""
        count = self.generators_per_block * self.block_count
        states, seeds = (
            mem_alloc(count * _STATE_BYTES),
            to_gpu(np.resize(np.int32(self._seeds), count)),
        )
        self._for_each_state("start", states, seeds, self._offset)
        self._catch_up(states)
        return states

    def _skip(self, counts: Any, unit: int, stream: Stream | None) -> None:
        """By one count, or by one for each state."""
        host = np.atleast_1d(np.asarray(counts)).astype(np.int64)
        steps = int(host.max()) << (0, 40, 30)[unit]
        self._generator.position = (self._generator.position + steps) % 2**64
        self._skips.append((host, unit))
        if "state" in vars(self):
            self._catch_up(self.state, stream)

    def _catch_up(self, states: DeviceAllocation, stream: Stream | None = None) -> None:
        while self._skips:
            host, unit = self._skips.pop()
            each = (
                host
                if host.size == 1
                else np.resize(host, self.generators_per_block * self.block_count)
            )
            self._for_each_state("skip", states, to_gpu(each), host.size > 1, unit, stream=stream)

    def fill_uniform(self, data: GPUArray, stream: Stream | None = None) -> None:
        """Floats above 0 and up to 1, or integers of any value."""
        out = check_kind(data, "fiu")
        with data._scope(stream):
            if data.dtype.kind == "f":
                ws.subtract(1, self._generator.random(out=out, dtype=out.dtype), out=out)
            else:
                info = np.iinfo(data.dtype)
                self._generator.integers(info.min, info.max, None, out.dtype, True, out=out)

    def fill_normal(self, data: GPUArray, stream: Stream | None = None) -> None:
        with data._scope(stream):
            self._generator.standard_normal(out=check_kind(data, "f"), dtype=data.dtype)

    def fill_log_normal(
        self, data: GPUArray, mean: float, stddev: float, stream: Stream | None = None
    ) -> None:
        out = check_kind(data, "f")
        with data._scope(stream):
            ws.exp(self._generator.normal(mean, stddev, out=out, dtype=out.dtype), out=out)

    def fill_poisson(
        self, data: GPUArray, lambda_value: float | None = None, stream: Stream | None = None
    ) -> None:
        """Without lambda_value, each element is its own."""
        out = check_kind(data, "fiu")
        with data._scope(stream):
            out[...] = self._generator.poisson(
                out if lambda_value is None else lambda_value, out.shape
            )

    def call_skip_ahead(self, i: int | GPUArray, stream: Stream | None = None) -> None:
        self._skip(i, _NUMBERS, stream)

    def call_skip_ahead_sequence(self, i: int | GPUArray, stream: Stream | None = None) -> None:
        self._skip(i, _SEQUENCES, stream)

    call_skip_ahead_array, call_skip_ahead_sequence_array = (
        call_skip_ahead,
        call_skip_ahead_sequence,
    )


class MRG32k3aRandomNumberGenerator(XORWOWRandomNumberGenerator):
    state_type = "curandStateMRG32k3a"

    def call_skip_ahead_subsequence(self, i: int | GPUArray, stream: Stream | None = None) -> None:
        self._skip(i, _SUBSEQUENCES, stream)

    call_skip_ahead_subsequence_array = call_skip_ahead_subsequence


def rand(shape: Any, dtype: DTypeLike = np.float32, stream: Stream | None = None) -> GPUArray:
    """Floats from 0 to below 1, or integers of any value."""
    data = GPUArray(shape, dtype)
    generator = ws.random.default_rng(np.random.randint(2**63 - 1))  # noqa: NPY002
    with data._scope(stream):
        if data.dtype.kind in "iu":
            generator.integers(
                np.iinfo(data.dtype).min,
                np.iinfo(data.dtype).max,
                None,
                dtype,
                True,
                out=data._native,
            )
        else:
            generator.random(out=check_kind(data, "f"), dtype=dtype)
    return data
