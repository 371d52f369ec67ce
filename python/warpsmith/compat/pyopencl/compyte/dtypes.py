"""The registry of dtypes, as an object."""

from types import SimpleNamespace

from ..._types import TypeNameNotKnown as TypeNameNotKnown
from .._dtypes import dtype_to_ctype as dtype_to_ctype
from .._dtypes import get_or_register_dtype as get_or_register_dtype
from .._dtypes import register_dtype as register_dtype
from .._dtypes import registry

NAME_TO_DTYPE, DTYPE_TO_NAME = registry.dtypes, registry.names
TYPE_REGISTRY = SimpleNamespace(
    dtype_to_ctype=dtype_to_ctype,
    get_or_register_dtype=get_or_register_dtype,
    name_to_dtype=NAME_TO_DTYPE,
    dtype_to_name=DTYPE_TO_NAME,
)
