"""Random arrays, made on the device by Philox4x32-10."""

from ._core import Generator
from ._random.seeding import default_rng

__all__ = ["Generator", "default_rng"]
