"""From what nvcc would be given to what Warpsmith compiles."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from ._contexts import current_device
from ._headers import with_headers

_INCLUDE = Path(__file__).with_name("include")

# nvcc's options for the host, the linker, the target and its own files. The first take a value.
_DROPPED_WITH_VALUE = re.compile(
    "X(compiler|linker|nvlink|cudafe)|(compiler|linker|nvlink)-options|ccbin|compiler-bindir|arch"
    "|gpu-architecture|(gpu-|gen|generate-)?code|[elmoxtLO]|entries|machine|library(-path)?|optimize"
    "|output-(file|directory)|keep-dir|odir|cudart|rdc|relocatable-device-code|default-stream"
    "|Werror|threads"
)
_DROPPED = re.compile(
    r"m32|m64|O\d|L.+|lcu\w+|cubin|ptx|fatbin|keep|[vgc]|verbose|debug|dc|device-c|shared|res(ource)?-usage|pg"
    "|src-in-ptx|Wno-deprecated-gpu-targets|allow-unsupported-compiler|(expt-)?extended-lambda"
    "|expt-relaxed-constexpr"
)
# Those that NVRTC wants in one word.
_JOINED = {
    **dict.fromkeys(["D", "define-macro"], "-D"),
    **dict.fromkeys(["U", "undefine-macro"], "-U"),
    **dict.fromkeys(["I", "include-path", "isystem", "system-include"], "-I"),
    **dict.fromkeys(["include", "pre-include"], "--pre-include="),
    **dict.fromkeys(["Xptxas", "ptxas-options"], "--ptxas-options="),
    **{n: f"--{n}=" for n in ("maxrregcount", "std", "fmad", "ftz", "prec-div", "prec-sqrt")},
}

_REFERENCE_TYPE = re.compile(r"\b(texture|surface)(?=\s*<)")
_DECLARATION = re.compile(r"\b(?:texture|surface)\s*<([^;(){}]*)>\s*(\w+(?:\s*,\s*\w+)*)\s*;")
_DECLARATION_OR_COMMENT = re.compile(
    r"//[^\n]*|/\*.*?\*/|(?:__device__\s+)?" + _DECLARATION.pattern, re.S
)


_REFERENCE_OR_LAUNCH = re.compile(f"{_REFERENCE_TYPE.pattern}|<<<")

# Set this list in place to give every compile options, unless it has its own.
DEFAULT_NVCC_FLAGS = shlex.split(os.environ.get("PYCUDA_DEFAULT_NVCC_FLAGS", ""))


def translate_options(options: Iterable[str] | None, include_dirs: Iterable[str] = ()) -> list[str]:
    if options is None:
        options = DEFAULT_NVCC_FLAGS
    result = [f"-I{folder}" for folder in (*include_dirs, _INCLUDE)]
    result += [f"-I{_INCLUDE}/cpu"] * (current_device().kind == "cpu")
    words = iter(options)
    for word in words:
        name, value, *_ = *re.split("[= ]", word.lstrip("-"), maxsplit=1), ""
        if name in _JOINED or _DROPPED_WITH_VALUE.fullmatch(name):
            value = value or next(words, "")
        if name in ("Xptxas", "ptxas-options"):
            result += [_JOINED[name] + part for part in value.split(",")]
        elif name in _JOINED:
            result.append(_JOINED[name] + value)
        elif not _DROPPED.fullmatch(name) and not _DROPPED_WITH_VALUE.fullmatch(name):
            result.append(word)
    return result


def headers_for(text: str) -> str:
    """What nvcc includes unasked, and the library's headers that the text needs."""
    names = ["warpsmith-nvcc.hpp"]
    if _REFERENCE_TYPE.search(text):
        names.append("warpsmith-references.hpp")
    return "".join(f"#include <{name}>\n" for name in names)


def translate_source(source: str, options: Iterable[str] = ()) -> tuple[str, dict[str, str]]:
    """The source, and the declaration of each of its texture and surface references."""
    references: dict[str, str] = {}
    folders = [Path(), *(Path(word[2:]) for word in options if word.startswith("-I"))]
    own = [
        f
        for f in folders
        if not f.is_relative_to(_INCLUDE) and not os.path.exists(f / "cuda_runtime.h")
    ]
    # Only text that is in the source itself can be rewritten.
    is_cpu = current_device().kind == "cpu"
    source = with_headers(source, own, _REFERENCE_OR_LAUNCH if is_cpu else _REFERENCE_TYPE)

    def declare(match: re.Match[str]) -> str:
        if match[2] is None:
            return match[0]
        references.update(dict.fromkeys(re.findall(r"\w+", match[2]), match[0]))
        return match[0] if match[0].startswith("__device__") else f"__device__ {match[0]}"

    text = _DECLARATION_OR_COMMENT.sub(declare, source)
    if not references:
        return f"{headers_for('')}#line 1\n{source}", references
    return f"{headers_for(source)}#line 1\n" + _REFERENCE_TYPE.sub(
        r"ws_\1_reference", text
    ), references
