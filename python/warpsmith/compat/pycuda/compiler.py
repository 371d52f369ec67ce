"""Compiling CUDA source, without nvcc. Code is always made for the current device."""

import contextlib
import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import warpsmith as ws

from ... import _adapters
from ._enums import jit_input_type
from ._errors import CompileError as CompileError
from ._runtime.contexts import Context, get_version, scope
from ._runtime.modules import SOURCE_MARK, Linker, Module
from ._runtime.source import DEFAULT_NVCC_FLAGS as DEFAULT_NVCC_FLAGS
from ._runtime.source import translate_options, translate_source


def _translate(
    source: object,
    options: Iterable[str] | None,
    include_dirs: Iterable[str] | None,
    is_extern_c: bool = False,
) -> tuple[str, list[str], dict[str, str]]:
    """The text, its options, and its references."""
    # nvcc lets a source have functions for the host.
    own = [
        *translate_options(DEFAULT_NVCC_FLAGS if options is None else options, include_dirs or ()),
        "-default-device",
    ]
    text = source.decode() if isinstance(source, bytes) else str(source)
    if is_extern_c:
        text = f'extern "C" {{\n#line 1\n{text}\n}}'
    text, declarations = translate_source(text, own)
    return text, own, declarations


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
        text, own, declarations = _translate(source, options, include_dirs)
        with scope():
            self._adopt(Module(ws.Module(text, options=own), declarations))

    def _adopt(self, module: Module) -> None:
        self.module = module
        super().__init__(module._module, module._declarations)
        self._references = module._references


CudaModule = SourceModule


class DynamicModule(SourceModule):
    """Its parts are compiled apart, and then linked."""

    def __init__(
        self,
        nvcc: str = "nvcc",
        link_options: Iterable[Any] | None = None,
        keep: bool = False,
        no_extern_c: bool = False,
        arch: str | None = None,
        code: str | None = None,
        cache_dir: Any = None,
        include_dirs: Iterable[str] | None = None,
        message_handler: Callable[..., Any] | None = None,
        log_verbose: bool = False,
        cuda_libdir: str | None = None,
    ) -> None:
        self.linker = Linker(message_handler, link_options, log_verbose)
        self.no_extern_c, self.include_dirs = no_extern_c, list(include_dirs or ())
        self.cuda_libdir = cuda_libdir

    def add_source(
        self, source: str, nvcc_options: Iterable[str] | None = None, name: str = "kernel.ptx"
    ) -> Self:
        self.linker._add_source(
            *_translate(source, nvcc_options, self.include_dirs, not self.no_extern_c)
        )
        return self

    def add_data(self, data: Any, input_type: int, name: str = "unknown") -> Self:
        self.linker.add_data(data, input_type, name)
        return self

    def add_file(self, filename: str | os.PathLike[str], input_type: int) -> Self:
        self.linker.add_file(filename, input_type)
        return self

    def add_stdlib(self, libname: str) -> Self:
        """The device's runtime library is found where it is needed, unless its folder is given."""
        has_own = Context.get_device()._device.kind == "cpu" or not self.cuda_libdir
        if libname == "cudadevrt" and has_own:
            return self
        root = os.environ.get("CUDA_HOME") or os.environ.get("CUDA_PATH") or "/usr/local/cuda"
        path = Path(self.cuda_libdir or Path(root, "lib64"), f"lib{libname}.a")
        return self.add_file(path, jit_input_type.LIBRARY)

    def link(self) -> Self:
        self._adopt(self.linker.link_module())
        return self


class DynamicSourceModule(DynamicModule):
    """Its kernels may launch kernels. It is linked only if it must be, since that slows them."""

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
        cuda_libdir: str | None = None,
    ) -> None:
        super().__init__(no_extern_c=True, include_dirs=include_dirs, cuda_libdir=cuda_libdir)
        options = None if options is None else list(options)
        with contextlib.suppress(CompileError):
            SourceModule.__init__(self, source, options=options, include_dirs=self.include_dirs)
            return
        self.add_source(source, options).add_stdlib("cudadevrt").link()


def get_nvcc_version(nvcc: str) -> str:
    """In the form of nvcc's answer, with the version of CUDA that the device has."""
    major, minor, patch = get_version()
    return f"Warpsmith\nCuda compilation tools, release {major}.{minor}, V{major}.{minor}.{patch}\n"


def _is_relocatable(options: Iterable[str]) -> bool:
    words = " ".join(options).replace("=", " ")
    return bool(
        re.search(r"(?<!\S)--?((rdc|relocatable-device-code) true|dc|device-c)(?!\S)", words)
    )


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
    """PTX, or else a cubin. For the cpu, and for references, bytes that only this package loads."""
    if target not in ("cubin", "ptx", "fatbin"):
        raise ValueError(f"the target is 'cubin', 'ptx' or 'fatbin', not {target!r}")
    options = list(DEFAULT_NVCC_FLAGS if options is None else options)
    text, own, declarations = _translate(source, options, include_dirs, not no_extern_c)
    is_unit, binary = _is_relocatable(options), None
    with scope() as stream:
        if stream.device.kind == "cuda" and target == "ptx":
            major, minor = Context.get_device().compute_capability()
            virtual = f"-arch=compute_{arch.partition('_')[2] if arch else 10 * major + minor}"
            binary = _adapters.cuda_compile((text, (*own, virtual)), is_unit).rstrip(b"\0")
        elif stream.device.kind == "cuda" and is_unit:
            binary = _adapters.cuda_compile((text, tuple(own)), True)
        elif is_unit:
            with contextlib.suppress(KeyError):  # it compiles, and needs other units to link
                _adapters.link_module(((text, tuple(own)),), stream.device)
        else:
            binary = ws.Module(text, options=own).binary
    if binary is None or declarations:
        return SOURCE_MARK + json.dumps([text, own, declarations]).encode()
    return binary
