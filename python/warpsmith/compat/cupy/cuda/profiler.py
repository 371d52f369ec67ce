"""The switch of NVIDIA's profilers."""


def start() -> None:
    """Does nothing: a profiler sees the whole run."""


stop = start
