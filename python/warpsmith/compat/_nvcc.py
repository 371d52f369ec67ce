"""From nvcc's options to those of Warpsmith's compilers."""

import re
from collections.abc import Iterable
from pathlib import Path

import warpsmith as ws

# The headers that nvcc has and NVRTC lacks, and PyCUDA's own.
INCLUDE = Path(__file__).with_name("pycuda") / "include"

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


def from_nvcc(options: Iterable[str], include_dirs: Iterable[str], device: ws.Device) -> list[str]:
    result = [f"-I{folder}" for folder in (*include_dirs, INCLUDE)]
    result += [f"-I{INCLUDE}/cpu"] * (device.kind == "cpu")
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
