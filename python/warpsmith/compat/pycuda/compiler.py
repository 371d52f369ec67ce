"""Compiling CUDA source, without nvcc. Code is always made for the current device."""

import json
from collections.abc import Iterable
from typing import Any, Self

import warpsmith as ws

from ._contexts import scope
from ._errors import CompileError as CompileError
from ._errors import left_out
from ._modules import SOURCE_MARK, Module
from ._source import translate_options, translate_source

# Set this list in place to give every compile options, unless it has its own.
DEFAULT_NVCC_FLAGS: list[str] = []


def _options(options: Iterable[str] | None, include_dirs: Iterable[str] | None) -> list[str]:
    given = options if options is not None else DEFAULT_NVCC_FLAGS or None
    # nvcc lets a source have functions for the host.
    return [*translate_options(given, include_dirs or ()), "-default-device"]


def _text(source: str | bytes) -> str:
    return source if isinstance(source, str) else source.decode()


class SourceModule(Module):
    """Kernels are found by their names in the source, with or without extern "C"."""

    def __init__(
        self,
        source: str,
        nvcc: str = "nvcc",
        options: Iterable[str] | None = None,
        keep: bool = False,
        no_extern_c: bool = False,
        arch: str | None = None,
        code: str | None = None,
        cache_dir: Any = None,
        include_dirs: Iterable[str] | None = None,
    ) -> None:
        text, declarations = translate_source(_text(source))
        with scope():
            super().__init__(ws.Module(text, options=_options(options, include_dirs)), declarations)
        self.module = Module(self._module, declarations)
        self.module._references = self._references


class DynamicSourceModule(SourceModule):
    def __init__(
        self, source: str, *arguments: Any, cuda_libdir: Any = None, **keywords: Any
    ) -> None:
        try:
            super().__init__(source, *arguments[:8], **keywords)
        except CompileError:
            if "<<<" in source:
                left_out("compiler.DynamicSourceModule", "launches from inside a kernel")()
            raise


class DynamicModule(SourceModule):
    """Its sources are compiled together, as one text."""

    def __init__(self, *arguments: Any, include_dirs: Iterable[str] = (), **keywords: Any) -> None:
        self._sources: list[str] = []
        self._options: list[str] = []
        self._include_dirs = include_dirs

    def add_source(
        self, source: str, nvcc_options: Iterable[str] | None = None, name: str = "kernel.ptx"
    ) -> Self:
        self._sources.append(f"#line 1\n{source}\n")
        self._options += [option for option in nvcc_options or () if option not in self._options]
        return self

    def add_stdlib(self, libname: str) -> Self:
        if libname != "cudadevrt":
            left_out("compiler.DynamicModule.add_stdlib", "a linker")()
        return self

    def link(self) -> Self:
        super().__init__(
            "".join(self._sources), options=self._options, include_dirs=self._include_dirs
        )
        return self

    add_data = left_out("compiler.DynamicModule.add_data", "a linker")
    add_file = left_out("compiler.DynamicModule.add_file", "a linker")


def compile(
    source: str,
    nvcc: str = "nvcc",
    options: Iterable[str] | None = None,
    keep: bool = False,
    no_extern_c: bool = False,
    arch: str | None = None,
    code: str | None = None,
    cache_dir: Any = None,
    include_dirs: Iterable[str] | None = None,
    target: str = "cubin",
) -> bytes:
    """A cubin. For the cpu, and for source with references, bytes that only this package loads."""
    if target != "cubin":
        left_out(f"compiler.compile(target={target!r})", "other targets than cubin")()
    source = _text(source) if no_extern_c else f'extern "C" {{ {_text(source)}\n}}'
    text, declarations = translate_source(source)
    translated = _options(options, include_dirs)
    with scope():
        binary = ws.Module(text, options=translated).binary
    if binary is None or declarations:
        return SOURCE_MARK + json.dumps([text, translated, declarations]).encode()
    return binary
