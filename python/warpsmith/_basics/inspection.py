"""The Array API standard's inspection API."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import widest_float

if TYPE_CHECKING:
    from .._core import DeviceLike

__all__ = ["__array_api_version__", "__array_namespace_info__"]

__array_api_version__ = "2025.12"

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_STANDARD_DTYPES = ["bool", *_INTEGERS, "float32", "float64", "complex64", "complex128"]


class Info:
    """What the namespace can do, and on which devices."""

    def capabilities(self) -> dict[str, bool | int]:
        """The optional abilities of the standard."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> _core.Device:
        """The device that this thread makes arrays on."""
        return _core.default_device()

    def devices(self) -> tuple[_core.Device, ...]:
        """Every usable device."""
        return tuple(_core.devices())

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, np.dtype[Any]]:
        """NumPy's defaults, but float32 and complex64 on a device without float64."""
        real = widest_float(_core.Device(device))
        return {
            "real floating": real,
            "complex floating": np.promote_types(real, np.complex64),
            "integral": np.dtype("int64"),
            "indexing": np.dtype("int64"),
        }

    def dtypes(self, *, device: DeviceLike = None, kind: Any = None) -> dict[str, np.dtype[Any]]:
        """The standard's dtypes that the device has; of a kind, as isdtype takes it."""
        supports = _core.Device(device).supports
        return {
            name: np.dtype(name)
            for name in _STANDARD_DTYPES
            if supports(name) and (kind is None or np.isdtype(np.dtype(name), kind))
        }


def __array_namespace_info__() -> Info:
    """What the namespace can do, and on which devices."""
    return Info()
