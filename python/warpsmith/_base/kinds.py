"""What NumPy would say of a dtype if it knew bfloat16, which it takes for two opaque bytes."""

from __future__ import annotations

from typing import Any

import numpy as np


def _ml_dtypes() -> Any:
    try:
        import ml_dtypes
    except ImportError:
        raise ImportError(
            "bfloat16 needs the package ml_dtypes; run 'pip install ml_dtypes'",
            name="ml_dtypes",
        ) from None
    return ml_dtypes


def as_dtype(given: Any) -> np.dtype[Any]:
    """numpy.dtype, which here knows the name "bfloat16" from the start."""
    is_bfloat16 = isinstance(given, str) and given == "bfloat16"
    dtype: np.dtype[Any] = np.dtype(_ml_dtypes().bfloat16 if is_bfloat16 else given)
    return dtype


def is_bfloat16(dtype: np.dtype[Any]) -> bool:
    return dtype.type.__name__ == "bfloat16"


def kind_of(dtype: np.dtype[Any]) -> str:
    """dtype.kind, but 'f' for bfloat16."""
    return "f" if is_bfloat16(dtype) else dtype.kind


def is_half(dtype: np.dtype[Any]) -> bool:
    """Whether it is float16 or bfloat16."""
    return dtype.itemsize == 2 and kind_of(dtype) == "f"


def float_info(dtype: Any) -> Any:
    dtype = as_dtype(dtype)
    return (_ml_dtypes() if is_bfloat16(dtype) else np).finfo(dtype)


def stored_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The dtype that a file or another library means. Two opaque bytes are a bfloat16."""
    return as_dtype("bfloat16") if dtype == "V2" else dtype
