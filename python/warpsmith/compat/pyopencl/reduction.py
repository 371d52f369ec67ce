"""A reduction from expressions."""

import builtins
import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from .._reducers import extreme, operands, stage_source
from .._reducers import get_minmax_neutral as get_minmax_neutral
from .._snippets import indices_for
from ._array import Allocator, Array
from ._arrays.dtypes import (
    Arguments,
    ScalarArg,
    VectorArg,
    converted,
    declarations,
    dtype_to_ctype,
    get_arg_offset_adjuster_code,
    parse_arg_list,
)
from ._arrays.dtypes import DtypedArgument as DtypedArgument
from ._arrays.snippets import Snippet, first_array, queue_for
from ._arrays.templates import KernelTemplateBase, Pairs
from ._cluda import CLUDA_PREAMBLE
from ._runtime.devices import Context, Device
from ._runtime.events import WaitList
from ._runtime.kernels import Kernel
from ._runtime.programs import Program
from ._runtime.queues import CommandQueue, command
from ._runtime.source import preamble_for
from .tools import context_dependent_memoize as context_dependent_memoize


class _ReductionInfo(NamedTuple):
    context: Context
    source: str
    group_size: int
    program: Program
    kernel: Kernel
    arg_types: list[DtypedArgument]


def get_reduction_kernel(
    stage: int,
    ctx: Context,
    dtype_out: DTypeLike,
    neutral: str,
    reduce_expr: str,
    map_expr: str | None = None,
    arguments: Arguments | None = None,
    name: str = "reduce_kernel",
    preamble: str = "",
    device: Device | None = None,
    options: Any = None,
    max_group_size: int | None = None,
) -> _ReductionInfo:
    """A kernel that reduces some items for each work-group.

    It takes the results and their offset, the arguments, the range's start, step and stop, the
    items of a work-item, and n. The second stage has the first one's results before the arguments.
    """
    item, inputs = dtype_to_ctype(dtype_out), "pyopencl_reduction_inp" if stage == 2 else "in"
    given = parse_arg_list(arguments or (), with_offset=True)
    if stage == 2 or not given:
        given.insert(0, VectorArg(dtype_out, inputs, with_offset=stage != 2))
    bounds = {bound: f"pcl_{bound}" for bound in ("start", "step", "stop")}
    last = [
        *(ScalarArg(np.int64, bound) for bound in bounds.values()),
        ScalarArg(np.uint32, "pcl_runs"),
        ScalarArg(np.int64, "n"),
    ]
    every = [VectorArg(dtype_out, "pcl_out", with_offset=True), *given, *last]
    threads = min(max_group_size or 256, (device or ctx.devices[0]).max_work_group_size)
    text = stage_source(
        item=item,
        combine=reduce_expr,
        neutral=neutral,
        mapped=map_expr or f"{inputs}[i]",
        name=name,
        parameters=", ".join(argument.declarator() for argument in every),
        setup=f"__local {item} ws_shared[{threads}];\n{get_arg_offset_adjuster_code(every)}",
        threads=threads,
        out="pcl_out",
        runs="pcl_runs",
        **bounds,
    )
    source = f"{preamble_for(preamble, text)}\n{CLUDA_PREAMBLE}{text}"
    program = Program(ctx, source).build(options)
    return _ReductionInfo(ctx, source, threads, program, Kernel(program, name), given)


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
        self._mapped = map_expr
        self._build_stage = functools.partial(
            get_reduction_kernel,
            ctx=ctx,
            dtype_out=dtype_out,
            neutral=neutral,
            reduce_expr=reduce_expr,
            arguments=arguments,
            preamble=preamble,
            options=options,
        )

    @functools.cached_property
    def stage_1_inf(self) -> _ReductionInfo:
        """With `stage_2_inf`, kernels that do the same, and their source."""
        return self._build_stage(1, map_expr=self._mapped)

    @functools.cached_property
    def stage_2_inf(self) -> _ReductionInfo:
        return self._build_stage(2)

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
        render = self.get_renderer(type_aliases, var_values)
        arguments = render.arguments(self.arguments, more_arguments)
        preamble = render.preamble(
            context.devices[0], declare_types, arguments, self.preamble, more_preamble
        )
        neutral, reduce_expr, map_expr = map(render, self._expressions)
        dtype, name = render.type_aliases["reduction_t"], render(self.name_prefix)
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


@context_dependent_memoize
def get_sum_kernel(ctx: Context, dtype_out: Any, dtype_in: DTypeLike) -> ReductionKernel:
    out = dtype_in if dtype_out is None else dtype_out
    return _kernel(ctx, out, _sum(out), converted("x@", dtype_in, out), x=dtype_in)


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
    x, y = converted("x@", dtype_a, out), converted("y@", dtype_b, out)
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
