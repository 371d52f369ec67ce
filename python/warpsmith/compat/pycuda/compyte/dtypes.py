"""The registry of dtypes, as an object."""

from typing import Any

from ... import _types
from ..._types import *  # noqa: F403
from .._arrays.dtypes import DTypeRegistry as DTypeRegistry
from .._arrays.dtypes import dtype_to_ctype as dtype_to_ctype
from .._arrays.dtypes import get_or_register_dtype as get_or_register_dtype
from .._arrays.dtypes import register_dtype as register_dtype
from .._arrays.dtypes import registry

TYPE_REGISTRY, NAME_TO_DTYPE, DTYPE_TO_NAME = registry, registry.dtypes, registry.names


def parse_c_arg_backend(
    c_arg: str, scalar_arg_factory: Any, vec_arg_factory: Any, name_to_dtype: Any = None
) -> Any:
    return _types.parse_with(name_to_dtype or registry, c_arg, scalar_arg_factory, vec_arg_factory)
