"""Seeding generators."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from typing import Any, SupportsIndex

from numpy.random import SeedSequence

from .._core import Device, Generator

__all__ = ["BitGenerator", "Philox", "SeedSequence", "default_rng"]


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
    seed: Generator | SeedSequence | SupportsIndex | Iterable[SupportsIndex] | None = None,
    *,
    device: Device | str | None = None,
) -> Generator:
    """A generator, seeded by integers, a SeedSequence, or else the operating system.

    It draws on `device`, or on whichever is current at each draw. A generator is returned as it is.
    """
    if isinstance(seed, Generator):
        return seed
    if isinstance(seed, BitGenerator):
        return (
            seed.generator if device is None else Generator(seed, seed.generator.position, device)
        )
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
    """The source of a generator's bits, which is always Philox. Generator takes one as a seed."""

    __module__ = "warpsmith.random"

    def __init__(self, seed: Any = None) -> None:
        self.generator = default_rng(seed)

    def __index__(self) -> int:
        return self.generator.seed

    @property
    def state(self) -> dict[str, Any]:
        """The seed and the position. Set it to go back to an earlier position."""
        numbers = {"seed": self.generator.seed, "position": self.generator.position}
        return {"bit_generator": "Philox", "state": numbers}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        seed, position = read_state(state)
        if seed != self.generator.seed:
            raise ValueError(f"a generator keeps its seed; make Generator({seed}, {position})")
        self.generator.position = position

    def spawn(self, n_children: int) -> list[BitGenerator]:
        """Independent sources."""
        return [BitGenerator(child) for child in spawn(self.generator, n_children)]


Philox = BitGenerator


def bit_generator(rng: Generator, /) -> BitGenerator:
    """The generator's state, in NumPy's form."""
    return BitGenerator(rng)
