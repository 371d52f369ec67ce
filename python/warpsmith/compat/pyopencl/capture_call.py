"""Writing a kernel's call out as a program, with its source and its data."""

import base64
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._array import Array
from ._runtime.buffers import Buffer, LocalMemory
from ._runtime.events import WaitList
from ._runtime.kernels import Kernel
from ._runtime.queues import CommandQueue
from ._runtime.transfers import enqueue_copy

_PROGRAM = """\
import base64
import zlib

import numpy as np
import pyopencl as cl

SOURCE = {source!r}


def data(text):
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8)


def main():
    def buffer(text):
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        return cl.Buffer(context, flags, 0, data(text))

    context = cl.create_some_context()
    queue = cl.CommandQueue(context)
    kernel = cl.Kernel(cl.Program(context, SOURCE).build({options!r}), {name!r})
    arguments = [
{arguments}    ]
    kernel(queue, {sizes}, *arguments, global_offset={offset!r}, g_times_l={g_times_l!r})
    queue.finish()
    return arguments


if __name__ == "__main__":
    main()
"""


def _packed(data: Any) -> bytes:
    return base64.b64encode(zlib.compress(np.ascontiguousarray(data).tobytes()))


def _spell(queue: CommandQueue, argument: Any, wait_for: WaitList) -> str:
    if isinstance(argument, Array):
        return f"buffer({_packed(argument.get(queue))!r})"
    if isinstance(argument, Buffer):
        host = np.empty(argument.size, np.uint8)
        enqueue_copy(queue, host, argument, wait_for=wait_for)
        return f"buffer({_packed(host)!r})"
    if isinstance(argument, LocalMemory):
        return f"cl.LocalMemory({argument.size})"
    if isinstance(argument, np.number):
        return f"data({_packed(argument)!r}).view({argument.dtype.str!r})[0]"
    if argument is None or isinstance(argument, int | float):
        return f"float({str(argument)!r})" if isinstance(argument, float) else repr(argument)
    if isinstance(argument, np.ndarray | np.generic | bytes):
        return f"data({_packed(argument)!r})"
    raise TypeError(f"a captured call cannot have a {type(argument).__name__} as an argument")


def _numbers(extents: Sequence[int] | None) -> tuple[int, ...] | None:
    return None if extents is None else tuple(map(int, extents))


def capture_kernel_call(
    kernel: Kernel,
    output_file: Any,
    queue: CommandQueue,
    g_size: Sequence[int],
    l_size: Sequence[int] | None,
    *args: Any,
    wait_for: WaitList = None,
    g_times_l: bool = False,
    allow_empty_ndrange: bool = False,
    global_offset: Sequence[int] | None = None,
) -> None:
    if not kernel.program.source:
        raise RuntimeError("a call can be captured only if its program was built from one source")
    text = _PROGRAM.format(
        source=kernel.program.source,
        options=kernel.program._options,
        name=kernel.function_name,
        arguments="".join(f"        {_spell(queue, argument, wait_for)},\n" for argument in args),
        sizes=f"{_numbers(g_size)}, {_numbers(l_size)}",
        offset=_numbers(global_offset),
        g_times_l=g_times_l,
    )
    if isinstance(output_file, str | os.PathLike):
        Path(output_file).write_text(text)
    else:
        output_file.write(text)
