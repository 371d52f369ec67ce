"""Stand-ins for what is left out. Importing one works, and using it raises."""

from collections.abc import Callable
from typing import Any

from .._left_out import left_out as left_out
from .._left_out import refuse as refuse


def left_out_module(module: str, feature: str) -> Callable[[str], Any]:
    """The __getattr__ of a module that is left out as a whole."""

    def find(name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"module '{module}' has no attribute '{name}'")
        return False if name == "available" else refuse(f"{module}.{name}", feature)

    return find
