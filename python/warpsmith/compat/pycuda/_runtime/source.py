"""From what nvcc would be given to what Warpsmith compiles."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from ..._nvcc import INCLUDE, from_nvcc
from .contexts import current_device
from .headers import with_headers

_REFERENCE_TYPE = re.compile(r"\b(texture|surface)(?=\s*<)")
_DECLARATION = re.compile(r"\b(?:texture|surface)\s*<([^;(){}]*)>\s*(\w+(?:\s*,\s*\w+)*)\s*;")
_DECLARATION_OR_COMMENT = re.compile(
    r"//[^\n]*|/\*.*?\*/|(?:__device__\s+)?" + _DECLARATION.pattern, re.S
)


_REFERENCE_OR_LAUNCH = re.compile(f"{_REFERENCE_TYPE.pattern}|<<<")

# Set this list in place to give every compile options, unless it has its own.
DEFAULT_NVCC_FLAGS = shlex.split(os.environ.get("PYCUDA_DEFAULT_NVCC_FLAGS", ""))


def translate_options(options: Iterable[str] | None, include_dirs: Iterable[str] = ()) -> list[str]:
    given = DEFAULT_NVCC_FLAGS if options is None else options
    return from_nvcc(given, include_dirs, current_device())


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
        if not f.is_relative_to(INCLUDE) and not os.path.exists(f / "cuda_runtime.h")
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
