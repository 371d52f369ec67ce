"""The switch of NVIDIA's profilers."""

import contextlib

profile = contextlib.nullcontext


def start() -> None:
    """Does nothing: a profiler sees the whole run."""


stop = start
