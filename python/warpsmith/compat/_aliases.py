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
# A folder for each, with its metadata and a module that calls `load`. The metadata is an egg-info
# file, because a wheel is built without any dist-info folder but its own.
SITE = Path(__file__).with_name("site")


def _target(name: str) -> str:
    return f"{__package__}.{name}"


def _become(name: str) -> None:
    sys.modules[name] = module = importlib.import_module(_target(name))
    if name == "cupy":  # programs tell the results of get_array_module apart by this
        module.__name__ = name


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
        _become(module.__name__)


aliases = _Aliases()


def load(name: str) -> None:
    """Put a replacement in the place of the module of that name, which is being imported."""
    aliases.add(next(package for package, names in PACKAGES.items() if name in names))
    _become(name)
