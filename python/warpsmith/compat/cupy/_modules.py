"""Where the names come from that the replacement's files do not define.

Most are Warpsmith's own, and the rest are left out. Warpsmith's modules never gain CuPy's names.
"""

import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from .._left_out import refuse
from . import _absent

_HOME = "warpsmith.compat."
# These, and the modules below them, have the names of Warpsmith's module of the same name.
_MIRRORS = ["cupy.exceptions", "cupy.fft", "cupy.lib", "cupy.linalg", "cupy.polynomial"]
_MIRRORS += ["cupy.testing", "cupy.typing", "cupyx.scipy"]


def shared_names(own: ModuleType, numpy: ModuleType) -> set[str]:
    """The names of NumPy's that a module of Warpsmith's has."""
    return {name for name in set(dir(own)) & set(dir(numpy)) if name[0] != "_"}


def _own_module(module: str) -> ModuleType | None:
    if module == "cupy":
        return sys.modules["warpsmith"]
    if ".".join(module.split(".")[:2]) not in _MIRRORS:
        return None
    name = f"warpsmith.{module.partition('.')[2]}"
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not name.startswith(str(error.name)):
            raise
        return None


def _own_names(module: str) -> set[str]:
    own = _own_module(module)
    if own is None:
        return set()
    return shared_names(own, np) if module == "cupy" else set(getattr(own, "__all__", dir(own)))


class _LeftOut(type):
    """It stands for a function or a class, which can then be imported and named in isinstance."""

    _feature: str

    def __call__(cls, *arguments: Any, **keywords: Any) -> NoReturn:
        refuse(cls.__name__, cls._feature)

    def __getattr__(cls, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(f"{cls.__name__} has no attribute '{name}'")
        refuse(f"{cls.__name__}.{name}", cls._feature)


def _stand_in(name: str, feature: str) -> type:
    is_raised = name.endswith(("Error", "Exception", "Warning"))  # so that `except` takes it
    return _LeftOut(name, (Warning,) * is_raised, {"_feature": feature})


def _find(module: str, name: str) -> Any:
    full, is_public = f"{module}.{name}", name[0] != "_"
    own, is_package = _own_module(module), "__path__" in vars(sys.modules[_HOME + module])
    if is_public and is_package and importlib.util.find_spec(_HOME + full):
        return importlib.import_module(_HOME + full)
    if is_public and own and (module != "cupy" or name in dir(np)) and hasattr(own, name):
        return getattr(own, name)
    if is_public and not own and module in _absent.MODULES:
        feature = _absent.MODULES[module]
        return False if name == "available" else _stand_in(full, feature)
    if name in _absent.NAMES.get(module, "").split():
        return _stand_in(full, "it")
    raise AttributeError(f"module '{module}' has no attribute '{name}'")


def completion(qualified: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The __getattr__ and __dir__ of the module that has this __name__."""
    module, defined = qualified.removeprefix(_HOME), vars(sys.modules[qualified])

    def names() -> list[str]:
        return sorted(name for name in {*defined, *_own_names(module)} if name[0] != "_")

    def find(name: str) -> Any:
        return names() if name == "__all__" else defined.setdefault(name, _find(module, name))

    return find, names


class _Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes the modules that have no file, because they define nothing themselves."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        module = name.removeprefix(_HOME)
        if module == name or not (module in _absent.MODULES or _own_module(module)):
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"], vars(module)["__dir__"] = completion(module.__name__)


sys.meta_path.append(_Finder())
