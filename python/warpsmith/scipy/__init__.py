"""Parts of SciPy, on the device. Each is imported on first use, and none needs SciPy."""

import importlib
from types import ModuleType

__all__ = ["fft", "linalg", "ndimage", "signal", "sparse", "special"]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
