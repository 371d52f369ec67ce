"""The CUDA kernel around the code of an elementwise or a reduction kernel, and its launch."""

import re
import struct
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

import warpsmith as ws

from ._parameters import Parameter, Types
from ._raw import Launcher, compile_source

_C_NAMES = {
    "b1": "bool",
    "i1": "signed char",
    "i2": "short",
    "i4": "int",
    "i8": "long long",
    "u1": "unsigned char",
    "u2": "unsigned short",
    "u4": "unsigned int",
    "u8": "unsigned long long",
    "f2": "float16",
    "f4": "float",
    "f8": "double",
    "c8": "complex<float>",
    "c16": "complex<double>",
}
DTYPES = {name: np.dtype(code) for code, name in _C_NAMES.items()}


class Form(NamedTuple):
    """What a kernel is compiled for, of one array. A number has None for its form."""

    ndim: int
    is_contiguous: bool
    is_const: bool


def c_name(dtype: np.dtype[Any]) -> str:
    if dtype.str[1:] not in _C_NAMES:
        raise TypeError(f"a kernel's arguments are numbers, not {dtype}")
    return _C_NAMES[dtype.str[1:]]


def form_of(value: Any, is_const: bool) -> Form | None:
    if not isinstance(value, ws.Array):
        return None
    flags = value.flags
    return Form(value.ndim, flags.c_contiguous, is_const or not flags.writeable)


def element(parameter: Parameter, form: Form | None, index: str) -> str:
    """Declares the parameter's name as one element, unless it is raw or a number."""
    if form is None or parameter.is_raw:
        return ""
    declared = "const auto" if form.is_const else "auto&"
    return f"{declared} {parameter.name} = _raw_{parameter.name}[{index}];"


def build(
    name: str,
    parameters: Sequence[Parameter],
    forms: Sequence[Form | None],
    types: Types,
    own_words: int,
    preamble: str,
    body: str,
    options: Iterable[str],
) -> Launcher:
    """The body finds `own_words` numbers of its own at the start of `_words.at`."""
    declared, arrays, words = [], [], own_words
    for p, form in zip(parameters, forms, strict=True):
        kind = c_name(types[p.type])
        if form is None:
            declared.append(f"{kind} {p.name}")
            continue
        declared.append(f"{'const ' * form.is_const}void* _data_{p.name}")
        arrays.append(
            f"CArray<{'const ' * form.is_const}{kind}, {form.ndim}, {int(form.is_contiguous)}> "
            f"{'_raw_' * (not p.is_raw)}{p.name}(_data_{p.name}, _words.at + {words});"
        )
        words += 2 * form.ndim
    text = "".join(f"typedef {c_name(dtype)} {t};\n" for t, dtype in types.items() if len(t) == 1)
    text += f"""struct _words_t {{ long long at[{words + 1}]; }};
#line 1 "preamble"
{preamble}
#line 1 "generated"
extern "C" __global__ void {name}({", ".join(declared)}, const _words_t _words) {{
{" ".join(arrays)}
{body}
}}"""
    headers = ["carray", "complex"] + ["float16"] * bool(re.search(r"\bfloat16\b", text))
    head = "".join(f"#include <cupy/{header}.cuh>\n" for header in headers)
    return Launcher(compile_source(f"#include <math.h>\n{head}{text}", options)[name])


def launch(
    launcher: Launcher, values: Sequence[Any], own_words: Sequence[int], blocks: int, threads: int
) -> None:
    words = list(own_words)
    for value in values:
        if isinstance(value, ws.Array):
            words += value.shape + value.strides
    packed = struct.pack(f"{len(words) + 1}q", *words, 0)
    launcher._launch((*values, packed), (min(blocks, 2**31 - 1),), (threads,), 0, None)
