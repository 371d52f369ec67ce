"""Seeding generators."""

import operator
import os
from collections.abc import Iterable
from typing import Any, SupportsIndex

from .._core import Device, Generator


def _words(seed: Any) -> list[int]:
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
    seed: Generator | SupportsIndex | Iterable[SupportsIndex] | None = None,
    *,
    device: Device | str | None = None,
) -> Generator:
    """A generator, seeded by an integer, a sequence of integers, or else the operating system.

    It draws on `device`, or on whichever is current at each draw. A generator is returned as it is.
    """
    if isinstance(seed, Generator):
        return seed
    if seed is None:
        seed = int.from_bytes(os.urandom(8), "little")
    try:
        words = _words(seed)
    except TypeError:
        raise TypeError(
            f"a seed must be an integer or a sequence of integers, not {seed!r}"
        ) from None
    return Generator(_key(words), device=device)
