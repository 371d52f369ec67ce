"""Which names of NumPy's the package has, and where each comes from."""

import importlib
from types import ModuleType
from typing import Any

import numpy as np

import warpsmith as ws


def shared_names(own: ModuleType, numpy: ModuleType) -> set[str]:
    """The names of NumPy's that a module of Warpsmith's has."""
    return {name for name in set(dir(own)) & set(dir(numpy)) if name[0] != "_"}


NAMES = shared_names(ws, np)


def find(name: str) -> Any:
    if name == "testing":
        return importlib.import_module(f"{__package__}.testing")
    if name not in NAMES:
        raise AttributeError(f"module 'cupy' has no attribute '{name}'")
    return getattr(ws, name)
