"""What a function gets in place of its arrays and numbers, while `fuse` traces it."""

from __future__ import annotations

import functools
import inspect
import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

import warpsmith as ws

from .. import _core
from .tracing import NUMBERS, Known, Trace, Variant, derive, pattern_of

_COMPARISONS = {"eq": "equal", "ne": "not_equal", "lt": "less", "le": "less_equal"}
_COMPARISONS |= {"gt": "greater", "ge": "greater_equal"}
_ARITHMETIC = {"add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide"}
_ARITHMETIC |= {"floordiv": "floor_divide", "mod": "remainder", "pow": "pow"}
_ARITHMETIC |= {"and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor"}
_ARITHMETIC |= {"lshift": "bitwise_left_shift", "rshift": "bitwise_right_shift"}
_UNARY = {"neg": "negative", "pos": "positive", "abs": "abs", "invert": "bitwise_invert"}
_METHODS = {"sum", "prod", "min", "max", "argmin", "argmax", "any", "all", "mean", "var", "std"}
_METHODS |= {"clip", "round", "conj", "conjugate"}


class _StandIn:
    def __init__(self, trace: Trace, known: Known | None, term: int = -1) -> None:
        self._trace, self._known, self._term = trace, known, term
        self._views: dict[str, Placeholder] = {}

    def _term_of(self, operand: Any) -> int:
        if not isinstance(operand, _StandIn):
            return self._trace.fusion.constant(operand)
        if operand._trace is not self._trace:
            raise ValueError(
                f"{self._trace.name} uses a placeholder from another run of a fused function; "
                "pass arrays as arguments, and return results"
            )
        return self._trace.term(operand._known) if operand._known else operand._term

    def _result(self, make: Callable[[int], int], out: Any) -> Any:
        if isinstance(out, tuple) and len(out) == 1:
            out = out[0]
        if isinstance(out, _core.Array):
            self._trace.note_write()
        term = make(-1 if out is None else self._term_of(out))
        return Placeholder(self._trace, None, term) if out is None else out

    def _apply(self, name: str, *inputs: object, out: object = None) -> Any:
        terms = tuple(map(self._term_of, inputs))
        return self._result(functools.partial(self._trace.fusion.apply, name, terms), out)

    def _reduce(self, name: str, given: dict[str, Any]) -> Any:
        if given.get("ddof") and given.get("correction") is not None:
            raise ValueError("ddof and correction mean the same; give only one")
        if given.get("where", True) is not True or given.keys() & {"initial", "mean"}:
            raise TypeError(
                f"{name} takes no where=, initial= or mean= in a fused function; use ws.where"
            )
        options = given.get("axis"), given.get("keepdims", False), given.get("dtype")
        correction = given.get("correction") or given.get("ddof") or 0
        reduce = functools.partial(
            self._trace.fusion.reduce, name, self._term_of(given["x"]), *options, correction
        )
        return self._result(reduce, given.get("out"))

    def __warpsmith_function__(
        self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        arity = self._trace.fusion.arity(name)
        if not arity:
            signature = inspect.signature(getattr(_core, name))
            return self._reduce(name, signature.bind(*arguments, **keywords).arguments)
        if len(arguments) == arity + 1 and not keywords:
            return self._apply(name, *arguments[:-1], out=arguments[-1])
        if others := keywords.keys() - {"out"}:
            raise TypeError(f"{name} takes no {min(others)}= in a fused function")
        return self._apply(name, *arguments, **keywords)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        if method != "__call__" or not hasattr(ws, ufunc.__name__):
            return NotImplemented
        if not keywords and len(inputs) <= 2 and all(map(_is_number, inputs)):
            return Number(self._trace, derive(ufunc, *map(_known_or_self, inputs)))
        return getattr(ws, ufunc.__name__)(*inputs, **keywords)

    def __array_function__(
        self, function: Any, types: object, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Any:
        ours = getattr(ws, function.__name__, None)
        return ours(*arguments, **keywords) if ours else NotImplemented

    def _operate(self, special: str, name: str, *operands: Any) -> Any:
        if not all(map(_is_number, operands)):
            return self._apply(name, *operands)
        function = getattr(operator, f"__{special}__")
        return Number(self._trace, derive(function, *map(_known_or_self, operands)))

    def __divmod__(self, other: object) -> tuple[Any, Any]:
        return operator.floordiv(self, other), operator.mod(self, other)

    def __rdivmod__(self, other: object) -> tuple[Any, Any]:
        return operator.floordiv(other, self), operator.mod(other, self)

    def _derive(self, function: Callable[..., Any], *others: object) -> Any:
        if not self._known:
            raise TypeError(
                f"{self._trace.name} is fused, so only its arguments have shapes and views, not "
                "what it computes; take the view first, or reduce with keepdims=True"
            )
        return _stand_in(self._trace, derive(function, self._known, *others))


class Number(_StandIn):
    """Python does its arithmetic, in each call. Using its value ties the trace to that value."""

    _known: Known

    def _pin(self, function: Callable[[Any], Any]) -> Any:
        return self._trace.pin(function, self._known)

    def __bool__(self) -> bool:
        return bool(self._pin(bool))

    def __index__(self) -> int:
        return int(self._pin(operator.index))

    def __int__(self) -> int:
        return int(self._pin(int))

    def __float__(self) -> float:
        return float(self._pin(float))

    def __complex__(self) -> complex:
        return complex(self._pin(complex))

    def __hash__(self) -> int:
        return int(self._pin(hash))

    def __round__(self, digits: object = None) -> Any:
        return self._derive(round, _known_or_self(digits))

    def __getattr__(self, name: str) -> Any:
        if name not in ("real", "imag"):
            raise AttributeError(f"a number has no {name} in a fused function")
        return self._derive(getattr, name)

    def __repr__(self) -> str:
        return f"<placeholder for a number, now {self._known.example}>"


class Placeholder(_StandIn):
    """An array whose dtype and rank are known."""

    __hash__ = None  # type: ignore[assignment]

    def _describe(self) -> tuple[np.dtype[Any], int]:
        if self._known:  # which need not become a parameter for this
            return self._known.example.dtype, self._known.example.ndim
        return self._trace.fusion.describe(self._term)

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._describe()[0]

    @property
    def ndim(self) -> int:
        return self._describe()[1]

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(self._derive(_extent, axis) for axis in range(self.ndim))

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS:
            return functools.partial(getattr(ws, name), self)
        if name in ("real", "imag"):
            return getattr(ws, name)(self)
        if name in ("size", "T", "mT"):
            return self._derive(getattr, name)
        raise AttributeError(f"an array has no {name} in a fused function, like {self._trace.name}")

    def __array_namespace__(self, *, api_version: str | None = None) -> object:
        return ws

    def astype(self, dtype: Any, *, copy: bool = True) -> Placeholder:
        if not copy and np.dtype(dtype) == self.dtype:
            return self
        return Placeholder(self._trace, None, self._trace.fusion.cast(self._term_of(self), dtype))

    def copy(self) -> Placeholder:
        return self.astype(self.dtype)

    def fill(self, value: object) -> None:
        self._trace.fusion.assign(self._term_of(self), self._term_of(value))

    def __len__(self) -> int:
        return operator.index(self._derive(len))

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, key: object) -> Any:
        index = _plain_index(key, self.ndim)
        if index == (slice(None),) * self.ndim:
            return self
        # Equal views are one array, which a kernel can update in place.
        if repr(index) not in self._views:
            self._views[repr(index)] = self._derive(operator.getitem, (*index, ...))
        return self._views[repr(index)]

    def __setitem__(self, key: object, value: object) -> None:
        if self[key] is not value:  # as it is at the end of `x[key] += y`
            self[key].fill(value)

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError(
            f"{self._trace.name} is fused, so it cannot read or branch on an array's values; "
            "use where(condition, a, b), or do that outside the function"
        )

    __bool__ = __int__ = __float__ = __complex__ = __index__ = __array__ = item = get = _refuse

    def __repr__(self) -> str:
        return f"<placeholder for a {self.ndim}-dimensional {self.dtype} array>"


def _add_operators() -> None:
    def forward(special: str, name: str) -> Callable[..., Any]:
        return lambda self, *others: self._operate(special, name, self, *others)

    def reflected(special: str, name: str) -> Callable[..., Any]:
        return lambda self, other: self._operate(special, name, other, self)

    def in_place(name: str) -> Callable[..., Any]:
        return lambda self, other: self._apply(name, self, other, out=self)

    for special, name in (_COMPARISONS | _ARITHMETIC | _UNARY).items():
        setattr(_StandIn, f"__{special}__", forward(special, name))
    for special, name in _ARITHMETIC.items():
        setattr(_StandIn, f"__r{special}__", reflected(special, name))
        setattr(Placeholder, f"__i{special}__", in_place(name))


_add_operators()


def _is_number(item: object) -> bool:
    return isinstance(item, (Number, *NUMBERS))


def _known_or_self(item: object) -> object:
    return item._known if isinstance(item, Number) else item


def _extent(array: _core.Array, axis: int) -> int:
    return array.shape[axis]


def _plain_index(key: object, ndim: int) -> tuple[object, ...]:
    """With an item for every axis, and no placeholder."""

    def plain(item: Any) -> object:
        if isinstance(item, slice):
            return slice(plain(item.start), plain(item.stop), plain(item.step))
        if item is None or item is ...:
            return item
        if isinstance(item, Number | int | np.integer) and not isinstance(item, bool):
            return operator.index(item)
        raise TypeError(
            "in a fused function, an index is made of integers, slices, None and ...; "
            "use where(mask, a, b), or index outside the function"
        )

    items = list(map(plain, key if isinstance(key, tuple) else (key,)))
    rest = ndim - sum(item is not None and item is not ... for item in items)
    at = items.index(...) if ... in items else len(items)
    return (*items[:at], *[slice(None)] * rest, *items[at + 1 :])


def _stand_in(trace: Trace, known: Known) -> object:
    if isinstance(known.example, _core.Array):
        return Placeholder(trace, known)
    if isinstance(known.example, NUMBERS):
        return Number(trace, known)
    try:
        hash(known.example)
    except TypeError:
        raise TypeError(
            f"{trace.name} is fused, so it takes warpsmith arrays, numbers and hashable constants, "
            f"not this {type(known.example).__name__}; pass each array by itself, and upload "
            "host data with asarray"
        ) from None
    return known.example


def _flatten(result: Any, leaves: list[Any]) -> Callable[[tuple[Any, ...]], object]:
    """Appends the leaves of nested tuples, lists and dicts, and gives what puts them back."""
    kind: Any = type(result)
    if kind is dict:
        parts = {key: _flatten(item, leaves) for key, item in result.items()}
        return lambda values: {key: part(values) for key, part in parts.items()}
    if kind in (tuple, list) or hasattr(kind, "_make"):
        make, items = getattr(kind, "_make", kind), [_flatten(item, leaves) for item in result]
        return lambda values: make(item(values) for item in items)
    leaves.append(result)
    return operator.itemgetter(len(leaves) - 1)


def trace(
    function: Callable[..., object], arguments: tuple[object, ...], names: tuple[str, ...]
) -> Variant:
    """The last arguments are given by those names."""
    run = Trace(getattr(function, "__name__", "the fused function"), len(arguments))
    given = [_stand_in(run, Known(item, slot=slot)) for slot, item in enumerate(arguments)]
    positional = len(given) - len(names)
    keywords = dict(zip(names, given[positional:], strict=True))
    with run.setup:
        result = function(*given[:positional], **keywords)

    leaves: list[Any] = []
    pack = _flatten(result, leaves)
    slots, computed, term_of = {}, {}, _StandIn(run, None)._term_of
    for leaf in leaves:
        if isinstance(leaf, _core.Array):  # the next call would overwrite it
            computed[id(leaf)] = run.fusion.cast(term_of(leaf), leaf.dtype)
        elif known := leaf._known if isinstance(leaf, _StandIn) else Known(leaf):
            slots[id(leaf)] = run.slot(known)
        else:
            computed[id(leaf)] = term_of(leaf)
    run.end_setup()
    run.fusion.finish(*computed.values())
    slots |= {key: run.slot_count + i for i, key in enumerate(computed)}
    packer: Callable[[tuple[Any, ...]], object] | None = pack
    if leaves and leaves[0] is result:
        packer = None
    elif type(result) is tuple and list(map(id, result)) == list(map(id, leaves)):
        packer = tuple  # which runs no Python
    return Variant(
        run.fusion,
        names,
        tuple(map(pattern_of, arguments)),
        tuple(run.steps),
        tuple(run.inputs),
        tuple(slots[id(leaf)] for leaf in leaves),
        packer,
    )
