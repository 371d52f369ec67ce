"""The finder that gives the replacements under the real packages' names."""

import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

# Each distribution, and the names that it is imported by.
PACKAGES = {"pycuda": ("pycuda",), "pyopencl": ("pyopencl",), "cupy": ("cupy", "cupyx")}
# A folder for each, with its metadata and a module that calls `load`.
SITE = Path(__file__).with_name("site")

# Modules that are Warpsmith's own, with all that is below them.
_OWN = {
    f"cupy.{name}": f"warpsmith.{name}"
    for name in ("exceptions", "fft", "lib", "linalg", "polynomial", "typing")
} | {"cupyx.scipy": "warpsmith.scipy"}


def _target(name: str) -> str:
    head = ".".join(name.split(".")[:2])
    return _OWN[head] + name.removeprefix(head) if head in _OWN else f"{__package__}.{name}"


class _Aliases(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes pycuda.x the same module as warpsmith.compat.pycuda.x."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def add(self, package: str) -> None:
        self.names.update(PACKAGES[package])
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] not in self.names:
            return None
        own = importlib.util.find_spec(_target(name))
        if own is None:
            return None
        spec = importlib.machinery.ModuleSpec(name, self, origin=own.origin)
        spec.submodule_search_locations = own.submodule_search_locations
        return spec

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_target(module.__name__))


aliases = _Aliases()


def load(name: str) -> None:
    """Put a replacement in the place of the module of that name, which is being imported."""
    aliases.add(next(package for package, names in PACKAGES.items() if name in names))
    sys.modules[name] = importlib.import_module(_target(name))
