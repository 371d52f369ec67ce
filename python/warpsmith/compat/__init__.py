"""Replacements for PyCUDA, PyOpenCL and CuPy."""

import os
import sys

from ._aliases import PACKAGES, SITE, aliases

__all__ = ["install"]


def install(*packages: str) -> None:
    """Make `pycuda`, `pyopencl` and `cupy`, or the named `packages`, import as the replacements.

    It holds for this process, and for the Python processes that it starts. Call it before those
    packages are imported, or it raises RuntimeError. If CuPy is imported already and is not named,
    it stays as it is.

    >>> import warpsmith.compat
    >>> warpsmith.compat.install("cupy")
    >>> import cupy
    >>> cupy.arange(3).get()
    array([0, 1, 2])
    """
    for name in packages:
        if name not in PACKAGES:
            raise ValueError(f"{name!r} has no replacement; choose from {', '.join(PACKAGES)}")
    chosen = packages or [name for name in PACKAGES if name != "cupy" or not _is_real(name)]
    for name in filter(_is_real, chosen):
        raise RuntimeError(f"{name} is imported already; call install() before importing it")
    for name in chosen:
        aliases.add(name)
        folder, inherited = str(SITE / name), os.environ.get("PYTHONPATH", "")
        if folder not in sys.path:
            sys.path.insert(1, folder)
        if folder not in inherited.split(os.pathsep):
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, inherited]))


def _is_real(name: str) -> bool:
    return name in sys.modules and name not in aliases.names
