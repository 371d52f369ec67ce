"""Sobol's quasi-random sequences. Element j of a fill belongs to dimension j % dimensions."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._contexts import Stream
from ._dtypes import dtype_to_ctype
from ._enums import direction_vector_set
from ._fills import Generating, check_kind
from .elementwise import ElementwiseKernel
from .gpuarray import GPUArray, to_gpu

_DIMENSIONS = 20000  # as many as cuRAND has
_SCRAMBLE_SEED = 1

# Point k is the exclusive or of the direction numbers at the bits of k's Gray code.
_POINT = """const long at = i % count;
unsigned long k = positions[at] + i / count;
WORD x = scrambles[at];
k ^= k >> 1;
for (int bit = 0; k && bit < BITS; bit++, k >>= 1)
  if (k & 1) x ^= directions[at * BITS + bit];
const double u = ((x >> SPARE) + 0.5) / (1ul << (BITS - SPARE));
out[i] = VALUE"""
# The smallest count whose cumulative probability reaches u.
_POISSON = """__device__ double ws_poisson(double u, double mean) {
  double k = fmax(floor(mean - 12 * sqrt(mean)), 0.0);
  double p = mean > 0 ? exp(k * log(mean) - mean - lgamma(k + 1)) : 1;
  for (u -= p; u > 0 && p > 0; u -= p) p *= mean / ++k;
  return k;
}"""


def _as_signed(words: NDArray[Any], bits: int) -> GPUArray:
    return to_gpu(np.ascontiguousarray(words, f"u{bits // 8}").view(f"i{bits // 8}"))


def generate_direction_vectors(count: int, direction: int | None = None) -> GPUArray:
    """Joe and Kuo's numbers, from SciPy. Beyond 20000 dimensions they repeat."""
    try:
        from scipy.stats import qmc  # type: ignore[import-untyped, unused-ignore]
    except ImportError as error:
        raise ImportError("the Sobol generators need SciPy for their direction numbers") from error
    name = direction_vector_set(direction or direction_vector_set.VECTOR_32).name
    bits, is_scrambled = int(name[-2:]), name.startswith("SCRAMBLED")
    engine = qmc.Sobol(min(count, _DIMENSIONS), scramble=False, bits=bits)
    numbers = np.resize(engine._sv, (count, bits))
    return _as_signed(_scrambled(numbers, bits) if is_scrambled else numbers, bits)


def _scrambled(numbers: NDArray[Any], bits: int) -> NDArray[Any]:
    """Times a random unit triangular matrix of bits: each bit also flips some lower ones."""
    rng, word = np.random.default_rng(_SCRAMBLE_SEED), numbers.dtype.type
    result = numbers.copy()
    for bit in range(1, bits):
        flips = rng.integers(1 << bit, size=(len(numbers), 1), dtype=word)
        result ^= (numbers >> word(bit) & word(1)) * flips
    return result


def _scramble_constants(count: int, bits: int) -> GPUArray:
    rng = np.random.default_rng([_SCRAMBLE_SEED, bits])
    return _as_signed(rng.integers(1 << bits, size=count, dtype=np.uint64), bits)


def generate_scramble_constants32(count: int) -> GPUArray:
    return _scramble_constants(count, 32)


def generate_scramble_constants64(count: int) -> GPUArray:
    return _scramble_constants(count, 64)


@functools.cache
def _kernel(bits: int, item: str, value: str, device: object) -> ElementwiseKernel:
    word = "unsigned" if bits == 32 else "unsigned long"
    macros = {"WORD": word, "BITS": bits, "SPARE": max(bits - 52, 0), "VALUE": value}
    return ElementwiseKernel(
        f"{item} *out, const {word} *directions, const {word} *scrambles, "
        "const unsigned long *positions, long count, double a, double b",
        functools.reduce(lambda text, m: text.replace(m, str(macros[m])), macros, _POINT),
        "sobol",
        preamble=_POISSON,
    )


class Sobol32RandomNumberGenerator(Generating):
    """It has a dimension for each direction vector."""

    generators_per_block, block_count = 256, 64
    has_box_muller = False
    _bits, _set = 32, direction_vector_set.VECTOR_32

    def __init__(self, dir_vector: GPUArray | None = None, offset: int = 0) -> None:
        if dir_vector is None:
            count = self.generators_per_block * self.block_count
            dir_vector = generate_direction_vectors(count, self._set)
        self._check(dir_vector, (max(len(dir_vector), 1), self._bits), "dir_vector")
        self._directions = dir_vector
        self._scrambles = _as_signed(np.zeros(len(dir_vector)), self._bits)
        self._positions = np.full(len(dir_vector), offset, np.uint64)

    def _check(self, words: GPUArray, shape: tuple[int, ...], name: str) -> None:
        if words.shape != shape or words.dtype.str[1:] not in (
            f"{k}{self._bits // 8}" for k in "iu"
        ):
            raise TypeError(f"{name} must be integers of {self._bits} bits, of shape {shape}")

    def _fill(
        self, data: GPUArray, kinds: str, value: str, stream: Stream | None, *numbers: float
    ) -> None:
        device, count = check_kind(data, kinds).device, len(self._positions)
        kernel = _kernel(self._bits, dtype_to_ctype(data.dtype), value, device)
        state = self._directions, self._scrambles, to_gpu(self._positions), count
        kernel(data, *state, *(*numbers, 0, 0)[:2], stream=stream)
        self._positions += np.uint64(data.size // count)
        self._positions[: data.size % count] += np.uint64(1)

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
        self._positions += np.asarray(i).astype(np.uint64)

    call_skip_ahead_array = call_skip_ahead


class Sobol64RandomNumberGenerator(Sobol32RandomNumberGenerator):
    _bits, _set = 64, direction_vector_set.VECTOR_64


class ScrambledSobol32RandomNumberGenerator(Sobol32RandomNumberGenerator):
    _set = direction_vector_set.SCRAMBLED_VECTOR_32

    def __init__(
        self,
        dir_vector: GPUArray | None = None,
        scramble_vector: GPUArray | None = None,
        offset: int = 0,
    ) -> None:
        super().__init__(dir_vector, offset)
        if scramble_vector is None:
            scramble_vector = _scramble_constants(len(self._positions), self._bits)
        self._check(scramble_vector, self._positions.shape, "scramble_vector")
        self._scrambles = scramble_vector


class ScrambledSobol64RandomNumberGenerator(ScrambledSobol32RandomNumberGenerator):
    _bits, _set = 64, direction_vector_set.SCRAMBLED_VECTOR_64


__all__ = [name for name in dir() if name.startswith("generate_") or name.endswith("Generator")]
