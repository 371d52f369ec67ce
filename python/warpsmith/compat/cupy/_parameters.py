"""The parameters of elementwise and reduction kernels, and the types that a call gives them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

import warpsmith as ws

Types = dict[str, np.dtype[Any]]
_PLAIN = (ws.Array, int, float, complex, np.number, np.bool_)

# What only C++, CUDA or an index can mean. Text without it runs as a snippet of Warpsmith's own.
_NEEDS_CUDA = re.compile(
    r"::|#\s*include|\b(i|_\w*ind|_[ijJ]|auto|template|atomic\w+|printf|assert|sizeof|\w+_cast"
    r"|(thread|block|grid)(Idx|Dim)|continue|break|__(?!device__)\w+)\b"
)


class Parameter(NamedTuple):
    name: str
    type: str  # a dtype's name, or one letter
    is_raw: bool


def parse(text: str) -> tuple[Parameter, ...]:
    parameters = []
    for item in filter(str.strip, text.split(",")):
        words = item.split()
        if len(words) < 2 or not set(words[:-2]) <= {"raw", "const"}:
            raise ValueError(f"cannot read '{item.strip()}'; write a type and a name, as in 'T x'")
        *_, kind, name = words
        if name == "i":
            raise ValueError("a parameter cannot be named i, which is the element's index")
        try:
            kind = kind if len(kind) == 1 else np.dtype(kind).name
        except TypeError:
            raise ValueError(f"'{kind}' is neither a dtype's name nor one letter") from None
        parameters.append(Parameter(name, kind, "raw" in words[:-2]))
    return tuple(parameters)


def needs_cuda(parameters: Sequence[Parameter], *texts: str) -> bool:
    return any(p.is_raw for p in parameters) or bool(_NEEDS_CUDA.search(" ".join(texts)))


def as_argument(value: Any) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if hasattr(value, "__cuda_array_interface__") or hasattr(value, "__warpsmith_array__"):
        return ws.asarray(value)
    raise TypeError(f"an argument is an array on the device or a number, not {type(value)}")


def find_types(kernel: str, parameters: Sequence[Parameter], values: Sequence[Any]) -> Types:
    """The dtype of each type's name. Arrays must agree, and numbers decide only without them."""
    types = {p.type: np.dtype(p.type) for p in parameters if len(p.type) > 1}
    pairs = list(zip(parameters, values, strict=False))
    for parameter, value in pairs:
        if not isinstance(value, ws.Array):
            continue
        if types.setdefault(parameter.type, value.dtype) != value.dtype:
            raise TypeError(
                f"{kernel}: {parameter.name} must be {types[parameter.type]}, not {value.dtype}"
            )
    for parameter, value in pairs:
        if parameter.type not in types:
            types[parameter.type] = np.result_type(value)
    for parameter in parameters:
        if parameter.type not in types:
            raise TypeError(f"{kernel}: no argument tells {parameter.type}; pass {parameter.name}")
    return types


def converted(parameters: Sequence[Parameter], values: Sequence[Any], types: Types) -> list[Any]:
    """The values, with each number as one of its parameter's type."""
    return [
        value if isinstance(value, ws.Array) else np.asarray(value).astype(types[p.type])[()]
        for p, value in zip(parameters, values, strict=False)
    ]


def common_shape(parameters: Sequence[Parameter], values: Sequence[Any]) -> tuple[int, ...] | None:
    """That of the arrays that are not raw, or None without any."""
    pairs = zip(parameters, values, strict=False)
    shapes = {value.shape for p, value in pairs if isinstance(value, ws.Array) and not p.is_raw}
    return np.broadcast_shapes(*shapes) if len(shapes) > 1 else next(iter(shapes), None)


def outputs_for(
    parameters: Sequence[Parameter], given: Sequence[Any], types: Types, shape: tuple[int, ...]
) -> list[ws.Array]:
    """Those that were given, or else new ones."""
    for parameter, value in zip(parameters, given, strict=False):
        if not isinstance(value, ws.Array):
            raise TypeError(f"the output {parameter.name} must be an array, not {type(value)}")
        if not parameter.is_raw and value.shape != shape:
            raise ValueError(f"the output {parameter.name} has shape {value.shape}, not {shape}")
    return list(given) or [ws.empty(shape, types[p.type]) for p in parameters]


def fits_snippet(types: Types) -> bool:
    """A snippet has no operators for complex numbers."""
    return all(dtype.kind != "c" for dtype in types.values())


def snippet_list(parameters: Sequence[Parameter], types: Types) -> str:
    return ", ".join(f"{types[p.type]} {p.name}" for p in parameters)


def snippet_preamble(types: Types, preamble: str) -> str:
    """A snippet has the dtypes' names as types."""
    letters = (f"#undef {t}\n#define {t} {dtype}\n" for t, dtype in types.items() if len(t) == 1)
    return "".join(letters) + f"#line 1\n{preamble}"
