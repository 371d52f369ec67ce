"""Seeding generators."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

from numpy.random import SeedSequence as SeedSequence

from .._core import Device, Generator

if TYPE_CHECKING:
    from .._core import Array, Shape

_JUMP = 0x9E3779B97F4A7C15  # it is odd, so 2**64 jumps give different seeds


def _words(seed: Any) -> list[int]:
    if isinstance(seed, SeedSequence):  # one that was not spawned is as good as its entropy
        return _words(seed.generate_state(4) if seed.spawn_key else seed.entropy)
    is_sequence = isinstance(seed, Iterable) and getattr(seed, "ndim", None) != 0
    return [operator.index(word) for word in (seed if is_sequence else [seed])]


def _key(words: list[int]) -> int:
    """One word below 2**64 is Philox's key itself. Anything longer is hashed."""
    if any(word < 0 for word in words):
        raise ValueError(f"a seed must not be negative, but got {min(words)}")
    if len(words) == 1 and words[0] < 2**64:
        return words[0]
    import hashlib  # it is slow to import, and seldom needed

    text = " ".join(map(hex, words)).encode()
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "little")


def default_rng(
    seed: Generator
    | BitGenerator
    | SeedSequence
    | SupportsIndex
    | Iterable[SupportsIndex]
    | None = None,
    *,
    device: Device | str | None = None,
) -> Generator:
    """A generator, seeded by integers, a SeedSequence, or else the operating system.

    It draws on `device`, or on whichever is current at each draw. A generator is returned as it is.
    """
    if isinstance(seed, Generator):
        return seed
    if isinstance(rng := getattr(seed, "generator", None), Generator):  # also a RandomState
        return rng if device is None else Generator(rng.seed, rng.position, device)
    if seed is None:
        seed = int.from_bytes(os.urandom(8), "little")
    try:
        words = _words(seed)
    except TypeError:
        raise TypeError(
            f"a seed must be an integer or a sequence of integers, not {seed!r}"
        ) from None
    return Generator(_key(words), device=device)


def spawn(rng: Generator, /, n_children: int) -> list[Generator]:
    """Independent generators. Their seeds are one draw, for which it waits."""
    return [Generator(key, device=rng.device) for key in rng.key(n_children).tolist()]


def read_state(state: dict[str, Any]) -> tuple[int, int]:
    """The seed and the position."""
    if state["bit_generator"] != "Philox" or "position" not in state["state"]:
        raise ValueError(f"this state of {state['bit_generator']} is not from warpsmith.random")
    return state["state"]["seed"], state["state"]["position"]


class BitGenerator:
    """The source of a generator's bits. It is always Philox4x32-10, so its numbers are not NumPy's.

    `seed` is what default_rng takes. Generator(source) draws from the source's stream.
    """

    __module__ = "warpsmith.random"

    def __init__(self, seed: Any = None) -> None:
        self.generator = default_rng(seed)

    @property
    def state(self) -> dict[str, Any]:
        """The seed and the position. Set it to go on from a state that was read before."""
        numbers = {"seed": self.generator.seed, "position": self.generator.position}
        return {"bit_generator": "Philox", "state": numbers}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        restored = Generator(*read_state(state))
        self.generator.seed, self.generator.position = restored.seed, restored.position

    def spawn(self, n_children: int) -> list[Self]:
        """So many independent sources."""
        return [type(self)(child) for child in spawn(self.generator, n_children)]

    def jumped(self, jumps: int = 1) -> Self:
        """An independent source for each number of jumps. A jump changes the seed."""
        seed = (self.generator.seed + operator.index(jumps) * _JUMP) % 2**64
        return type(self)(Generator(seed, self.generator.position, self.generator.device))

    def random_raw(self, size: Shape | None = None, output: bool = True) -> Array | None:
        """Random uint64 in an array of that size, which is dropped unless `output`."""
        bits = self.generator.key(size)
        return bits if output else None


class Philox(BitGenerator):
    """The one bit generator. In place of a seed it takes a `key`; `counter` is the position."""

    __module__ = "warpsmith.random"

    def __init__(self, seed: Any = None, counter: Any = None, key: Any = None) -> None:
        if seed is not None and key is not None:
            raise ValueError("give only one of seed and key")
        super().__init__(seed if key is None else key)
        if counter is not None:
            self.generator.position = sum(word << 64 * i for i, word in enumerate(_words(counter)))


class MT19937(BitGenerator):
    """Another name for Philox: it does not give the numbers of NumPy's MT19937."""

    __module__ = "warpsmith.random"


class PCG64(BitGenerator):
    """Another name for Philox: it does not give the numbers of NumPy's PCG64."""

    __module__ = "warpsmith.random"


class PCG64DXSM(BitGenerator):
    """Another name for Philox: it does not give the numbers of NumPy's PCG64DXSM."""

    __module__ = "warpsmith.random"


class SFC64(BitGenerator):
    """Another name for Philox: it does not give the numbers of NumPy's SFC64."""

    __module__ = "warpsmith.random"


def generator_of(source: object) -> Generator:
    """What Generator(source) gives, where the source is no integer."""
    if not isinstance(source, BitGenerator):
        raise TypeError(
            "Generator needs an integer or a bit generator of warpsmith.random, not "
            f"{type(source).__module__}.{type(source).__name__}; default_rng takes any seed"
        )
    return source.generator


def bit_generator(rng: Generator, /) -> BitGenerator:
    """The source of the generator's bits, whose `state` saves and restores its place."""
    return Philox(rng)
