"""The notebook magics of `%load_ext pyopencl.ipython_ext`."""

import argparse
import functools
import shlex
from pathlib import Path
from typing import Any

from ._runtime.devices import Context
from ._runtime.programs import Program


def _parse(line: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("-o", dest="options", default="")
    parser.add_argument("-f", dest="file")
    # A value may start with a dash, as in -o "-cl-fast-relaxed-math".
    words = iter(shlex.split(line))
    given, others = parser.parse_known_args(
        [f"{word}={next(words, '')}" if word in ("-o", "-f") else word for word in words]
    )
    if others:
        raise ValueError(f"the magic takes -o OPTIONS and -f FILE, not {' '.join(others)}")
    return given


def _read(line: str) -> str:
    if (file := _parse(line).file) is None:
        raise ValueError("name the kernel's file with -f")
    return Path(file).read_text()


def cl_kernel(shell: Any, line: str, cell: str) -> None:
    """Build the cell in the context `cl_ctx` or `ctx`, and give each kernel's name to it."""
    contexts = (shell.user_ns.get(name) for name in ("cl_ctx", "ctx"))
    context = next((found for found in contexts if isinstance(found, Context)), None)
    if context is None:
        raise RuntimeError("the magic needs a Context in a variable named cl_ctx or ctx")
    for kernel in Program(context, cell).build(_parse(line).options).all_kernels():
        shell.user_ns[kernel.function_name] = kernel


def cl_kernel_from_file(shell: Any, line: str) -> None:
    """The same for the file that -f names."""
    cl_kernel(shell, line, _read(line))


def cl_load_edit_kernel(shell: Any, line: str) -> None:
    """Put the file that -f names into the next cell."""
    options = _parse(line).options
    head = f"%%cl_kernel -o {shlex.quote(options)}" if options else "%%cl_kernel"
    shell.set_next_input(f"{head}\n\n{_read(line)}")


def load_ipython_extension(ip: Any) -> None:
    magics: dict[Any, str] = {
        cl_kernel: "cell",
        cl_kernel_from_file: "line",
        cl_load_edit_kernel: "line",
    }
    for magic, kind in magics.items():
        bound = functools.wraps(magic)(functools.partial(magic, ip))
        ip.register_magic_function(bound, kind, magic.__name__)
