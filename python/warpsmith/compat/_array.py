"""What the arrays of the two replacements share. Each holds a Warpsmith array, `_native`."""

import contextlib
import functools
import operator
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .._adapters import ArrayBase, Holder

# An operand's type: an array's dtype, or a number's class.
OperandType = np.dtype[Any] | type
Plan = Callable[..., Any]

COMPARISONS = frozenset({"lt", "le", "eq", "ne", "gt", "ge"})


class Flags(NamedTuple):
    c_contiguous: bool
    f_contiguous: bool
    forc: bool

    def __str__(self) -> str:
        return f"  C_CONTIGUOUS : {self.c_contiguous}\n  F_CONTIGUOUS : {self.f_contiguous}"


class Plans(dict[tuple[Any, ...], Plan]):
    """For each key (operator, *operand types), a function of native arrays and numbers.

    `make` gets the key's items. An operator has its name in Python's module operator, less any
    underscore. It never gets one in place: those store the plain one's result, whatever its dtype.
    """

    def __init__(self, make: Callable[..., Plan]) -> None:
        self.make = make

    def __missing__(self, key: tuple[Any, ...]) -> Plan:
        name, *types = key
        self[key] = (
            _stored(self[name[1:], *types], name, types) if updates(name) else self.make(*key)
        )
        return self[key]


def updates(name: str) -> bool:
    return name[0] == "i" and name != "invert"


def python_operator(name: str) -> Plan:
    function: Plan = getattr(operator, f"__{name}__")
    return function


def common_dtype(*types: OperandType) -> np.dtype[Any]:
    """NumPy's, in which Python's numbers take the type of the arrays beside them."""
    return np.result_type(*(t if isinstance(t, np.dtype) else t(1) for t in types))


def numpy_dtype(name: str, *types: OperandType) -> np.dtype[Any]:
    """The dtype that NumPy gives the operator's result."""
    samples = (np.ones(1, t) if isinstance(t, np.dtype) else t(1) for t in types)
    dtype: np.dtype[Any] = python_operator(name)(*samples).dtype
    return dtype


def plan_as(dtype: np.dtype[Any], name: str, *types: OperandType) -> Plan:
    """NumPy's operator, with its result converted to `dtype` by the same kernel."""
    function = python_operator(name)
    if numpy_dtype(name, *types) == dtype:
        return function
    return lambda *operands: function(*operands).astype(dtype)


def _stored(plan: Plan, name: str, types: list[OperandType]) -> Plan:
    if common_dtype(*types).kind == "c" != np.dtype(types[0]).kind:
        raise TypeError(f"an array of {types[0]} cannot be updated with complex numbers")
    if plan is python_operator(name[1:]) and numpy_dtype(name[1:], *types) == types[0]:
        return python_operator(name)

    def update(left: ws.Array, right: Any) -> None:
        left[...] = plan(left, right)

    return update


def native(value: Any) -> Any:
    """A replacement's array as a Warpsmith array, and any other value as it is."""
    return value._native if isinstance(value, Holder) else value


def order_of(array: ws.Array) -> Any:
    return "F" if array.flags.f_contiguous and not array.flags.c_contiguous else "C"


def span(shape: tuple[int, ...], dtype: np.dtype[Any], strides: Any) -> int:
    """The bytes that an array reaches over. The strides may be an order's letter."""
    if isinstance(strides, str) or 0 in shape:
        return int(np.prod(shape, dtype=object)) * dtype.itemsize
    return dtype.itemsize + sum(abs(s) * (n - 1) for n, s in zip(shape, strides, strict=True))


def multiply_add(a: Any, x: ws.Array, b: Any, y: ws.Array) -> Any:
    return a * x + b * y


class CompatArray(ArrayBase):
    """A subclass sets `_plans`, and defines the three methods that raise NotImplementedError.

    Operators run in C where every array `_is_plain`. Their result is then made without __init__,
    with the `_stream` and `_settings` of the first array, so other attributes need class defaults.
    """

    _plans: ClassVar[Plans]
    __array_priority__ = 100

    @staticmethod
    def _translate(error: BaseException) -> BaseException:
        """The package's own exception for one of Warpsmith's."""
        raise NotImplementedError

    def _view(self, array: ws.Array) -> Self:
        """An array like this one, over a view of its memory."""
        raise NotImplementedError

    def _result(self, array: ws.Array) -> Self:
        """An array like this one for a result, moved to memory of its allocator if need be."""
        raise NotImplementedError

    def _compute(self, function: Plan, *operands: Any) -> Any:
        """Call a function of native arrays, on this array's stream."""
        try:
            with self._stream or contextlib.nullcontext():
                return function(*map(native, operands))
        except Exception as error:
            raise self._translate(error) from None

    def _map(self, function: Plan, *operands: Any) -> Self:
        """The result of an elementwise function. It is column-major if this array is."""
        values = [native(operand) for operand in operands]
        arrays = [value for value in values if isinstance(value, ws.Array)]
        if order_of(self._native) == "C" or any(a.ndim not in (0, self.ndim) for a in arrays):
            return self._result(self._compute(function, *values))
        turned = [value.T if isinstance(value, ws.Array) else value for value in values]
        return self._result(self._compute(function, *turned).T)

    @property
    def real(self) -> Self:
        return self._map(lambda x: x.real.copy(), self) if self.dtype.kind == "c" else self

    @property
    def imag(self) -> Self:
        return self._map(
            (lambda x: x.imag.copy()) if self.dtype.kind == "c" else ws.zeros_like, self
        )

    def _operate(self, name: str, *operands: Any) -> Any:
        values = [
            value[()] if isinstance(value, np.ndarray) and not value.ndim else native(value)
            for value in operands
        ]
        if any(isinstance(value, np.ndarray) for value in values):
            raise TypeError("an operand is a NumPy array; upload it to the device first")
        if not all(isinstance(v, ws.Array | int | float | complex | np.generic) for v in values):
            return NotImplemented
        plan = self._plans[name, *(v.dtype if isinstance(v, ws.Array) else type(v) for v in values)]
        if not updates(name):
            return self._map(plan, *values)
        self._compute(plan, *values)
        return self

    @property
    def shape(self) -> tuple[int, ...]:
        return self._native.shape

    @property
    def strides(self) -> tuple[int, ...]:
        return self._native.strides

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._native.dtype

    @property
    def ndim(self) -> int:
        return self._native.ndim

    @property
    def size(self) -> int:
        return self._native.size

    @functools.cached_property
    def nbytes(self) -> int:
        return self._native.nbytes

    @property
    def flags(self) -> Flags:
        flags = self._native.flags
        rows, columns = flags.c_contiguous, flags.f_contiguous
        return Flags(rows, columns, rows or columns)

    @property
    def T(self) -> Self:
        return self._view(self._native.T)

    def __hash__(self) -> int:
        raise TypeError(f"a {type(self).__name__} is not hashable")

    def __str__(self: Any) -> str:
        return str(self.get())

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.get(), dtype)

    def __len__(self) -> int:
        return len(self._native)

    def __bool__(self) -> bool:
        return bool(self._compute(bool, self))

    def __getitem__(self, index: Any) -> Self:
        parts = tuple(map(native, index if isinstance(index, tuple) else (index,)))
        if not any(part is ... for part in parts):
            parts = (*parts, ...)  # one element is a view too
        found = self._compute(operator.getitem, self, parts)
        is_copy = any(isinstance(part, ws.Array | np.ndarray | list) for part in parts)
        return self._result(found) if is_copy else self._view(found)

    def __setitem__(self, index: Any, value: Any) -> None:
        parts = tuple(map(native, index if isinstance(index, tuple) else (index,)))
        self._compute(operator.setitem, self, parts, value)

    def _reshaped(self, shape: Any, order: Any) -> Self:
        try:
            return self._view(self._native.reshape(shape, order=order, copy=False))
        except ValueError:
            return self._result(self._compute(lambda x: x.reshape(shape, order=order), self))

    def reshape(self, *shape: Any, order: str = "C") -> Self:
        return self._reshaped(shape[0] if len(shape) == 1 else shape, order)

    def ravel(self, order: str = "C") -> Self:
        return self._reshaped(-1, order)

    def view(self, dtype: Any = None) -> Self:
        array, wanted = self._native, self.dtype if dtype is None else dtype
        return self._view(array.T.view(wanted).T if order_of(array) == "F" else array.view(wanted))

    def squeeze(self) -> Self:
        return self._reshaped([extent for extent in self.shape if extent != 1], "C")

    def transpose(self, axes: Any = None) -> Self:
        return self._view(self._native.transpose(axes))

    def __dlpack__(self, **options: Any) -> Any:
        return self._native.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._native.__dlpack_device__()

    def __warpsmith_array__(self) -> ws.Array:
        """What warpsmith.asarray gives, without a copy."""
        return self._native
