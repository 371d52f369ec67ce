"""The registry of dtypes, as an object."""

from ..._types import TypeNameNotKnown as TypeNameNotKnown
from .._dtypes import dtype_to_ctype as dtype_to_ctype
from .._dtypes import get_or_register_dtype as get_or_register_dtype
from .._dtypes import register_dtype as register_dtype
from .._dtypes import registry

TYPE_REGISTRY, NAME_TO_DTYPE, DTYPE_TO_NAME = registry, registry.dtypes, registry.names
