"""Sobol's quasi-random sequences. Element j of a fill belongs to dimension j % dimensions."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .... import _adapters
from .._enums import direction_vector_set
from .._runtime.contexts import Stream, scope
from .._runtime.memory import DeviceAllocation
from ..elementwise import ElementwiseKernel
from ..gpuarray import GPUArray, to_gpu
from .dtypes import dtype_to_ctype
from .fills import Generating, check_kind

_DIMENSIONS = 20000  # as many as cuRAND has
_SCRAMBLE_SEED = 1

# A dimension's state is cuRAND's: its position, that point, its scrambling constant, and its
# direction numbers. Point k is the exclusive or of those at the bits of k's Gray code.
_PREAMBLE = """__device__ WORD ws_point(const WORD *state, WORD k) {
  WORD x = state[2];
  k ^= k >> 1;
  for (int bit = 0; k; bit++, k >>= 1)
    if (k & 1) x ^= state[3 + bit];
  return x;
}
"""
_FILL = """const WORD *state = states + i % count * (BITS + 3);
const WORD x = ws_point(state, *state + i / count);
const double u = ((x >> SPARE) + 0.5) / (1ull << (BITS - SPARE));
out[i] = """
# The dimensions share out `drawn` points, or each skips its own count.
_ADVANCE = """WORD *state = states + i * (BITS + 3);
*state += skips ? skips[i] : drawn / count + (i < drawn % count);
state[1] = ws_point(state, *state)"""
# The smallest count whose cumulative probability reaches u.
_POISSON = """__device__ double ws_poisson(double u, double mean) {
  double k = fmax(floor(mean - 12 * sqrt(mean)), 0.0);
  double p = mean > 0 ? exp(k * log(mean) - mean - lgamma(k + 1)) : 1;
  for (u -= p; u > 0 && p > 0; u -= p) p *= mean / ++k;
  return k;
}"""


def _as_signed(words: NDArray[Any], bits: int) -> GPUArray:
    return to_gpu(np.ascontiguousarray(words, f"u{bits // 8}").view(f"i{bits // 8}"))


def _from_curand(which: int, bits: int) -> NDArray[Any] | None:
    with scope():
        table = _adapters.curand_table(which, bits)
    return None if table is None else np.frombuffer(table, f"u{bits // 8}")


def generate_direction_vectors(count: int, direction: int | None = None) -> GPUArray:
    """Joe and Kuo's numbers, from cuRAND or else SciPy. Beyond 20000 dimensions they repeat."""
    which = direction_vector_set(direction or direction_vector_set.VECTOR_32)
    bits = int(which.name[-2:])
    if (numbers := _from_curand(which, bits)) is None:
        try:
            from scipy.stats import qmc  # type: ignore[import-untyped, unused-ignore]
        except ImportError as error:
            raise ImportError(
                "Sobol's direction numbers need cuRAND or SciPy; install one"
            ) from error
        numbers = qmc.Sobol(min(count, _DIMENSIONS), scramble=False, bits=bits)._sv
        if which.name.startswith("SCRAMBLED"):
            numbers = _scrambled(numbers, bits)
    return _as_signed(np.resize(numbers, (count, bits)), bits)


def _scrambled(numbers: NDArray[Any], bits: int) -> NDArray[Any]:
    """Times a random unit triangular matrix of bits: each bit also flips some lower ones."""
    rng, word = np.random.default_rng(_SCRAMBLE_SEED), numbers.dtype.type
    result = numbers.copy()
    for bit in range(1, bits):
        flips = rng.integers(1 << bit, size=(len(numbers), 1), dtype=word)
        result ^= (numbers >> word(bit) & word(1)) * flips
    return result


def _scramble_constants(count: int, bits: int) -> GPUArray:
    if (numbers := _from_curand(0, bits)) is not None:
        return _as_signed(np.resize(numbers, count), bits)
    rng = np.random.default_rng([_SCRAMBLE_SEED, bits])
    return _as_signed(rng.integers(1 << bits, size=count, dtype=np.uint64), bits)


def generate_scramble_constants32(count: int) -> GPUArray:
    return _scramble_constants(count, 32)


def generate_scramble_constants64(count: int) -> GPUArray:
    return _scramble_constants(count, 64)


@functools.cache
def _kernel(bits: int, parameters: str, operation: str, device: object) -> ElementwiseKernel:
    word = "unsigned" if bits == 32 else "unsigned long long"
    macros = f"#define WORD {word}\n#define BITS {bits}\n#define SPARE {max(bits - 52, 0)}\n"
    return ElementwiseKernel(
        f"{parameters}, {word} *states, long long count",
        operation,
        "sobol",
        preamble=macros + _PREAMBLE + _POISSON,
    )


class Sobol32RandomNumberGenerator(Generating):
    """It has a dimension for each direction vector."""

    generators_per_block, block_count = 256, 64
    has_box_muller = False
    state_type = "curandStateSobol32"
    _bits, _set = 32, direction_vector_set.VECTOR_32

    def __init__(self, dir_vector: GPUArray | None = None, offset: int = 0) -> None:
        self._start(dir_vector, None, offset)

    def _start(self, directions: GPUArray | None, scrambles: GPUArray | None, offset: int) -> None:
        if directions is None:
            count = self.generators_per_block * self.block_count
            directions = generate_direction_vectors(count, self._set)
        count = max(len(directions), 1)
        self._check(directions, (count, self._bits), "dir_vector")
        states = np.zeros((count, self._bits + 3), directions.dtype)
        states[:, 3:] = directions.get()
        if self._set.name.startswith("SCRAMBLED"):
            scrambles = _scramble_constants(count, self._bits) if scrambles is None else scrambles
            self._check(scrambles, (count,), "scramble_vector")
            states[:, 2] = scrambles.get()
        self.generators_per_block = math.gcd(count, self.generators_per_block)
        self.block_count = count // self.generators_per_block
        self._states = to_gpu(states)
        self.call_skip_ahead(offset)

    @property
    def state(self) -> DeviceAllocation:
        """A `state_type` for each dimension. The fills and a program's own kernels share them."""
        state: DeviceAllocation = self._states.gpudata
        return state

    def _run(self, parameters: str, operation: str, *arguments: Any, **keywords: Any) -> None:
        kernel = _kernel(self._bits, parameters, operation, self._states._native.device)
        kernel(*arguments, self._states, len(self._states), **keywords)

    def _advance(self, skips: GPUArray | None, drawn: int, stream: Stream | None) -> None:
        parameters, each = "const long long *skips, long long drawn", slice(len(self._states))
        self._run(parameters, _ADVANCE, skips, drawn, range=each, stream=stream)

    def _check(self, words: GPUArray, shape: tuple[int, ...], name: str) -> None:
        if words.shape != shape or words.dtype.str[1:] not in (
            f"{k}{self._bits // 8}" for k in "iu"
        ):
            raise TypeError(f"{name} must be integers of {self._bits} bits, of shape {shape}")

    def _fill(
        self, data: GPUArray, kinds: str, value: str, stream: Stream | None, *numbers: float
    ) -> None:
        parameters = f"{dtype_to_ctype(check_kind(data, kinds).dtype)} *out, double a, double b"
        self._run(parameters, _FILL + value, data, *(*numbers, 0, 0)[:2], stream=stream)
        self._advance(None, data.size, stream)

    def fill_uniform(self, data: GPUArray, stream: Stream | None = None) -> None:
        """Floats above 0 and up to 1, or the leading bits of the points."""
        shift = max(self._bits - 8 * data.itemsize, 0)
        self._fill(data, "fiu", "u" if data.dtype.kind == "f" else f"x >> {shift}", stream)

    def fill_normal(self, data: GPUArray, stream: Stream | None = None) -> None:
        self._fill(data, "f", "normcdfinv(u)", stream)

    def fill_log_normal(
        self, data: GPUArray, mean: float, stddev: float, stream: Stream | None = None
    ) -> None:
        self._fill(data, "f", "exp(a + b * normcdfinv(u))", stream, mean, stddev)

    def fill_poisson(
        self, data: GPUArray, lambda_value: float | None = None, stream: Stream | None = None
    ) -> None:
        """Without lambda_value, each element is its own."""
        mean = "out[i]" if lambda_value is None else "a"
        self._fill(data, "fiu", f"ws_poisson(u, {mean})", stream, lambda_value or 0)

    def call_skip_ahead(self, i: int | GPUArray, stream: Stream | None = None) -> None:
        """By one count, or by one for each dimension."""
        counts = np.broadcast_to(np.asarray(i).astype(np.int64), len(self._states))
        self._advance(to_gpu(counts.copy()), 0, stream)

    call_skip_ahead_array = call_skip_ahead


class Sobol64RandomNumberGenerator(Sobol32RandomNumberGenerator):
    state_type = "curandStateSobol64"
    _bits, _set = 64, direction_vector_set.VECTOR_64


class ScrambledSobol32RandomNumberGenerator(Sobol32RandomNumberGenerator):
    state_type = "curandStateScrambledSobol32"
    _set = direction_vector_set.SCRAMBLED_VECTOR_32

    def __init__(
        self,
        dir_vector: GPUArray | None = None,
        scramble_vector: GPUArray | None = None,
        offset: int = 0,
    ) -> None:
        self._start(dir_vector, scramble_vector, offset)


class ScrambledSobol64RandomNumberGenerator(ScrambledSobol32RandomNumberGenerator):
    state_type = "curandStateScrambledSobol64"
    _bits, _set = 64, direction_vector_set.SCRAMBLED_VECTOR_64


__all__ = [name for name in dir() if name.startswith("generate_") or name.endswith("Generator")]
