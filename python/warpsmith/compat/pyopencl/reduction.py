"""A reduction from expressions."""

import builtins
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._reducers import extreme, operands
from .._reducers import get_minmax_neutral as get_minmax_neutral
from .._snippets import indices_for
from ._array import Allocator, Array
from ._devices import Context
from ._dtypes import Arguments, declarations, dtype_to_ctype
from ._events import WaitList
from ._queues import CommandQueue, command
from ._snippets import Snippet, first_array, queue_for
from ._templates import KernelTemplateBase, Pairs, Renderer
from .tools import context_dependent_memoize as context_dependent_memoize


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


def _kernel(
    ctx: Context, out: Any, fold: tuple[str, str], item: str, subset: Any = None, **arrays: Any
) -> ReductionKernel:
    """In `item`, @ stands for the subscript."""
    parameters, at = operands(dtype_to_ctype, subset, **arrays)
    return ReductionKernel(ctx, out, *fold, item.replace("@", at), parameters)


def _sum(dtype: DTypeLike) -> tuple[str, str]:
    if np.dtype(dtype).kind != "c":
        return "0", "a + b"
    name = dtype_to_ctype(dtype).removesuffix("t")
    return f"{name}new(0, 0)", f"{name}add(a, b)"


def _converted(name: str, dtype: DTypeLike, to: DTypeLike) -> str:
    if np.dtype(to).kind != "c":
        return f"({dtype_to_ctype(to)}){name}@"
    function = "cast" if np.dtype(dtype).kind == "c" else "fromreal"
    return f"{dtype_to_ctype(to).removesuffix('t')}{function}({name}@)"


@context_dependent_memoize
def get_sum_kernel(ctx: Context, dtype_out: Any, dtype_in: DTypeLike) -> ReductionKernel:
    out = dtype_in if dtype_out is None else dtype_out
    return _kernel(ctx, out, _sum(out), _converted("x", dtype_in, out), x=dtype_in)


@context_dependent_memoize
def get_any_kernel(ctx: Context, dtype_in: DTypeLike) -> ReductionKernel:
    return _kernel(ctx, np.int8, ("0", "a || b"), "x@ != 0", x=dtype_in)


@context_dependent_memoize
def get_all_kernel(ctx: Context, dtype_in: DTypeLike) -> ReductionKernel:
    return _kernel(ctx, np.int8, ("1", "a && b"), "x@ != 0", x=dtype_in)


@context_dependent_memoize
def get_subset_dot_kernel(
    ctx: Context,
    dtype_out: Any,
    dtype_subset: Any,
    dtype_a: Any = None,
    dtype_b: Any = None,
    conjugate_first: bool = False,
) -> ReductionKernel:
    dtype_a = dtype_out if dtype_a is None else dtype_a
    dtype_b = dtype_a if dtype_b is None else dtype_b
    out = np.result_type(dtype_a, dtype_b) if dtype_out is None else np.dtype(dtype_out)
    x, y = _converted("x", dtype_a, out), _converted("y", dtype_b, out)
    item = f"{x} * {y}"
    if out.kind == "c":
        name = dtype_to_ctype(out).removesuffix("t")
        item = f"{name}mul({name + 'conj' if conjugate_first else ''}({x}), {y})"
    return _kernel(ctx, out, _sum(out), item, dtype_subset, x=dtype_a, y=dtype_b)


def get_dot_kernel(
    ctx: Context,
    dtype_out: Any,
    dtype_a: Any = None,
    dtype_b: Any = None,
    conjugate_first: bool = False,
) -> ReductionKernel:
    return get_subset_dot_kernel(ctx, dtype_out, None, dtype_a, dtype_b, conjugate_first)


@context_dependent_memoize
def get_subset_minmax_kernel(
    ctx: Context, what: str, dtype: DTypeLike, dtype_subset: Any
) -> ReductionKernel:
    return _kernel(ctx, dtype, extreme(what, dtype), "x@", dtype_subset, x=dtype)


def get_minmax_kernel(ctx: Context, what: str, dtype: DTypeLike) -> ReductionKernel:
    return get_subset_minmax_kernel(ctx, what, dtype, None)
