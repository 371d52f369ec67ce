"""A reduction from expressions."""

import builtins
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._array import Allocator, Array
from ._devices import Context
from ._dtypes import Arguments, declarations, dtype_to_ctype
from ._events import WaitList
from ._queues import CommandQueue, command
from ._snippets import Snippet, first_array, indices_for, queue_for
from ._templates import KernelTemplateBase, Pairs, Renderer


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
        result, indices = out._native[(*(0,) * out.ndim, ...)], indices_for(args, range, slice)
        work = command(queue, wait_for, uses=(*args, result))
        with work as event:
            given = work.local[:-1] if self._has_array else work.local
            self._snippet._reduce(given, indices, work.local[-1])
        return (out, event) if return_event else out


class ReductionTemplate(KernelTemplateBase):
    """The alias reduction_t is the result's type."""

    def __init__(
        self,
        arguments: Arguments,
        neutral: str,
        reduce_expr: str,
        map_expr: str | None = None,
        is_segment_start_expr: object = None,
        input_fetch_exprs: object = None,
        name_prefix: str = "reduce",
        preamble: str = "",
        template_processor: str | None = None,
    ) -> None:
        super().__init__(template_processor)
        self.arguments, self.name_prefix, self.preamble = arguments, name_prefix, preamble
        self._expressions = neutral, reduce_expr, map_expr

    def build_inner(
        self,
        context: Context,
        type_aliases: Pairs = (),
        var_values: Pairs = (),
        more_preamble: str = "",
        more_arguments: Arguments = (),
        declare_types: Iterable[DTypeLike] = (),
        options: Any = None,
        devices: object = None,
    ) -> Any:
        render = Renderer(self.template_processor, type_aliases, var_values)
        arguments = render.arguments(self.arguments, more_arguments)
        dtypes = [*declare_types, *(item.dtype for item in declarations(arguments))]
        preamble = render.preamble(context, dtypes, self.preamble, more_preamble)
        neutral, reduce_expr, map_expr = map(render, self._expressions)
        dtype, name = render.types["reduction_t"], render(self.name_prefix)
        return ReductionKernel(
            context, dtype, neutral, reduce_expr, map_expr, arguments, name, options, preamble
        )
