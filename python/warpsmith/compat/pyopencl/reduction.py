"""A reduction from expressions."""

import builtins
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._array import Allocator, Array
from ._devices import Context
from ._dtypes import Arguments, declarations, dtype_to_ctype
from ._errors import left_out_class
from ._queues import CommandQueue, WaitList, command
from ._snippets import Snippet, first_array, indices_for, queue_for

ReductionTemplate = left_out_class("reduction.ReductionTemplate", "kernel templates")


class ReductionKernel:
    def __init__(
        self,
        ctx: Context,
        dtype_out: DTypeLike,
        neutral: str,
        reduce_expr: str,
        map_expr: str | None = None,
        arguments: Arguments | None = None,
        name: str = "reduce_kernel",
        options: Any = None,
        preamble: str = "",
    ) -> None:
        self.dtype_out = np.dtype(dtype_out)
        if arguments is None:
            arguments = f"const {dtype_to_ctype(self.dtype_out)} *in"
        parameters = declarations(arguments)
        # Over a range, there need be no array. The result then stands in for one.
        self._has_array = any(parameter.is_pointer for parameter in parameters)
        if not self._has_array:
            parameters += declarations("const char *pyopencl_result")
        self._snippet = Snippet(
            parameters,
            map_expr or "in[i]",
            name,
            options,
            preamble,
            dtype_out,
            reduce_expr,
            str(neutral),
        )

    def __call__(
        self,
        *args: Any,
        queue: CommandQueue | None = None,
        allocator: Allocator | None = None,
        wait_for: WaitList = None,
        return_event: bool = False,
        out: Array | None = None,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
    ) -> Any:
        queue, first = queue_for(args, queue), first_array(args)
        if first is None and range is None:
            raise TypeError("a reduction without an Array among its arguments needs a range")
        if out is None:
            out = Array(
                queue, (), self.dtype_out, "C", allocator or getattr(first, "allocator", None)
            )
        # The result goes to the first element of a longer array.
        result, indices = out._native[(0,) * out.ndim], indices_for(args, range, slice)
        with command(queue, wait_for) as event:
            self._snippet._reduce(args if self._has_array else (*args, result), indices, result)
        return (out, event) if return_event else out
