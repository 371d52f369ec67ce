"""Which names of NumPy's the package has, and where each comes from."""

import importlib
from types import ModuleType
from typing import Any

import numpy as np

import warpsmith as ws

# CuPy takes these from NumPy as they are. None of them touches an array's values.
_FROM_NUMPY = """
generic number integer signedinteger unsignedinteger inexact floating complexfloating dtype bool_
byte short intc int_ intp long longlong ubyte ushort uintc uint uintp ulong ulonglong half single
double csingle cdouble e pi euler_gamma inf nan newaxis finfo iinfo issubdtype promote_types
min_scalar_type mintypecode typename isscalar iterable s_ index_exp ndindex binary_repr base_repr
format_float_positional format_float_scientific get_printoptions set_printoptions printoptions
broadcast_shapes
"""


def shared_names(own: ModuleType, numpy: ModuleType) -> dict[str, Any]:
    """What a module of Warpsmith's has under one of NumPy's names."""
    names = vars(own).keys() & set(dir(numpy))
    return {name: getattr(own, name) for name in names if name[0] != "_"}


def find(name: str) -> Any:
    """An attribute of the package that was not bound when it was imported."""
    if name == "testing":
        return importlib.import_module(f"{__package__}.testing")
    if name[0] != "_" and name in dir(np) and hasattr(ws, name):
        return getattr(ws, name)
    if name in _FROM_NUMPY.split():
        return getattr(np, name)
    raise AttributeError(f"module 'cupy' has no attribute '{name}'")
