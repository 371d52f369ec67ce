"""Stand-ins for what is left out. Importing one works, and using it raises."""

from collections.abc import Callable
from typing import Any, NoReturn


def refuse(name: str, feature: str) -> NoReturn:
    raise NotImplementedError(f"{name}: Warpsmith does not have {feature}")


def left_out(name: str, feature: str) -> Callable[..., NoReturn]:
    return lambda *arguments, **keywords: refuse(name, feature)


def left_out_class(name: str, feature: str) -> Any:
    """Programs can still name it, as in isinstance."""
    return type(name.rpartition(".")[2], (), {"__init__": left_out(name, feature)})
