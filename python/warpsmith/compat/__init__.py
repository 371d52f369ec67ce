"""Replacements for PyCUDA and PyOpenCL."""

import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
from collections.abc import Sequence
from types import ModuleType

__all__ = ["install"]

_PACKAGES = ("pycuda", "pyopencl")


class _Aliases(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes pycuda.x the same module as warpsmith.compat.pycuda.x."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] not in _PACKAGES:
            return None
        own = importlib.util.find_spec(f"{__name__}.{name}")
        if own is None:
            return None
        spec = importlib.machinery.ModuleSpec(name, self, origin=own.origin)
        spec.submodule_search_locations = own.submodule_search_locations
        return spec

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(f"{__name__}.{module.__name__}")


_aliases = _Aliases()


def install() -> None:
    """Make `import pycuda` and `import pyopencl` give the replacements, in this process."""
    if _aliases in sys.meta_path:
        return
    for name in _PACKAGES:
        if name in sys.modules:
            raise RuntimeError(f"{name} is imported already; call install() before importing it")
    sys.meta_path.insert(0, _aliases)
