"""What the extension asks of NumPy and Python about objects on the host."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .kinds import as_dtype as as_dtype

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

    from .._core import Array

# No kernel takes this much by value, so a larger object is not copied just to be refused.
_MAX_ARGUMENT_BYTES = 1 << 16


class MemoryInfo(NamedTuple):
    """A device's memory, in bytes."""

    used: int
    cached: int
    total: int


class Flags:
    """What an array's strides allow. It takes NumPy's keys too, as in flags["C_CONTIGUOUS"]."""

    __slots__ = ("_array", "_values")
    _KEYS = ("C_CONTIGUOUS", "F_CONTIGUOUS", "OWNDATA", "WRITEABLE", "ALIGNED", "WRITEBACKIFCOPY")
    aligned, writebackifcopy = True, False

    def __init__(self, array: Array, *values: bool) -> None:
        self._array, self._values = array, values

    @property
    def c_contiguous(self) -> bool:
        return self._values[0]

    @property
    def f_contiguous(self) -> bool:
        return self._values[1]

    @property
    def writeable(self) -> bool:
        return self._values[2]

    @writeable.setter
    def writeable(self, value: bool) -> None:
        from .._core import set_writable  # the extension imports this module while it loads

        set_writable(self._array, value)
        self._values = (*self._values[:2], bool(value))

    @property
    def owndata(self) -> bool:
        return self._array.base is None

    @property
    def forc(self) -> bool:
        return self.c_contiguous or self.f_contiguous

    @property
    def fnc(self) -> bool:
        return self.f_contiguous and not self.c_contiguous

    contiguous = c_contiguous
    fortran = f_contiguous

    def __getitem__(self, key: str) -> bool:
        for name in self._KEYS:
            if key in (name, name[0]):
                return bool(getattr(self, name.lower()))
        raise KeyError(f"there is no flag {key!r}; there are {', '.join(self._KEYS)}")

    def __repr__(self) -> str:
        return "".join(f"  {key} : {self[key]}\n" for key in self._KEYS)


def is_for_devices(host: NDArray[Any]) -> bool:
    """Whether it is not text, dates or objects."""
    return host.dtype.kind not in "OSUTMm"


def check_cast(source: np.dtype[Any], target: np.dtype[Any], casting: Any) -> None:
    if not np.can_cast(source, target, casting):
        raise TypeError(f"cannot cast {source} to {target} by the rule {casting!r}")


def check_kind(source: np.dtype[Any], target: np.dtype[Any]) -> None:
    """Refuses a conversion to a lower kind of number."""
    if not np.can_cast(source, target, "same_kind") and not {source.kind, target.kind} <= {
        "i",
        "u",
    }:
        raise TypeError(f"cannot set {source} values in a {target} array; convert them with astype")


def upload_source(
    host: Any, shape: tuple[int, ...], dtype: np.dtype[Any], casting: str
) -> NDArray[Any]:
    """The host data with exactly that shape and dtype. Within a kind, every integer must fit."""
    if casting == "same_kind" and not (dtype.names and isinstance(host, list | tuple)):
        host = np.asarray(host)
        if host.size:
            check_kind(host.dtype, dtype)
        if dtype.kind in "iu" and host.size and not np.can_cast(host.dtype, dtype):
            np.array([int(host.min()), int(host.max())], dtype)  # raises OverflowError
    source = np.asarray(host, dtype)
    while source.ndim > len(shape) and source.shape[0] == 1:
        source = source.reshape(source.shape[1:])
    try:
        return source if source.shape == shape else np.broadcast_to(source, shape)
    except ValueError:
        raise ValueError(
            f"could not broadcast host data of shape {source.shape} into shape {shape}"
        ) from None


def download_target(out: object, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    if out is None:
        try:
            return np.empty(shape, dtype)
        except MemoryError:
            from .._core import Device  # the extension imports this module while it loads

            Device("cpu").trim()
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        given = getattr(out, "dtype", "")
        raise TypeError(f"out must be a NumPy array of {dtype}, not {type(out).__name__} {given}")
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, but the array has shape {shape}")
    return out


def to_numpy(array: Array, dtype: DTypeLike | None, copy: bool | None) -> NDArray[Any]:
    if copy is False:
        raise ValueError("an array on a device cannot become a NumPy array without a copy")
    return np.asarray(array.get(), dtype)


def to_scalar(array: Array, kind: Callable[[Any], object]) -> object:
    if array.size != 1:
        raise TypeError(f"an array of shape {array.shape} does not convert to a Python number")
    return kind(array.item())


def format_array(array: Array, specification: str) -> str:
    return format(array.item() if specification and not array.ndim else str(array), specification)


def to_index(array: Array) -> object:
    if array.ndim or array.dtype.kind not in "iu":
        raise TypeError(f"a {array.dtype} array of shape {array.shape} is not an integer")
    return array.item()


def _corners(array: Array, edge: int) -> NDArray[Any]:
    """The ends of each long axis, with a gap of one element for NumPy to leave out."""
    host = np.zeros([min(extent, 2 * edge + 1) for extent in array.shape], array.dtype)
    ends = [slice(edge), slice(-max(edge, 1), None)]
    for corner in itertools.product(
        *(ends if n > 2 * edge else [slice(None)] for n in array.shape)
    ):
        array[corner].get(out=host[corner])
    return host


def _is_summarised(array: Array) -> bool:
    return bool(array.ndim and array.size > np.get_printoptions()["threshold"])


def _values_text(array: Array, separator: str, prefix: str) -> str:
    if not _is_summarised(array):
        return np.array2string(array.get(), separator=separator, prefix=prefix)
    host = _corners(array, np.get_printoptions()["edgeitems"])
    return np.array2string(host, separator=separator, prefix=prefix, threshold=0)


def show(array: Array) -> str:
    return _values_text(array, " ", "") if array.ndim else str(array.get())


def represent(array: Array) -> str:
    hides_shape = _is_summarised(array) or (not array.size and array.ndim > 1)
    shape = f"shape={array.shape}, " if hides_shape else ""
    values = _values_text(array, ", ", "Array(")
    return f"Array({values}, {shape}dtype={array.dtype}, device='{array.device}')"


def argument_bytes(value: Any) -> tuple[bytes | None, np.dtype[Any] | None]:
    """A kernel argument's bytes and dtype, as far as it has them."""
    try:
        view = memoryview(value)
    except (TypeError, ValueError):
        return None, None
    dtype = value.dtype if isinstance(value, np.ndarray | np.void) else None
    return view.tobytes() if view.nbytes <= _MAX_ARGUMENT_BYTES else None, dtype


def compiler_strings(
    options: Iterable[str] | None, defines: Mapping[str, object] | None
) -> tuple[list[bytes], int]:
    """The options and then the defines, as the C API takes them, and how many are options."""
    if isinstance(options, str | bytes):
        raise TypeError(f"options is a list of strings, such as [{options!r}]")
    if not isinstance(defines, Mapping | None):
        raise TypeError(f"defines is a dict, such as {{'N': 4}}, not {defines!r}")
    strings = [os.fsencode(option) for option in options or ()]
    count = len(strings)
    for name, value in (defines or {}).items():
        spelled = int(value) if isinstance(value, bool | np.bool_) else value
        strings.append((name if value is None else f"{name}={spelled}").encode())
    if any(b"\0" in string for string in strings):
        raise ValueError("an option or a define holds a zero byte")
    return strings, count
