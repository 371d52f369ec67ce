"""A reduction from expressions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._reducers import extreme, operands, stage_source
from .._reducers import get_minmax_neutral as get_minmax_neutral
from ._arrays.dtypes import dtype_to_ctype, get_arg_type
from ._arrays.snippets import Snippet
from ._cluda import CLUDA_PREAMBLE
from ._gpuarray import Allocator, GPUArray
from ._runtime.contexts import Stream
from ._runtime.modules import Function
from .compiler import SourceModule
from .tools import context_dependent_memoize as context_dependent_memoize


class ReductionKernel(Snippet):
    def __init__(
        self,
        dtype_out: DTypeLike,
        neutral: str,
        reduce_expr: str,
        map_expr: str | None = None,
        arguments: Any = None,
        name: str = "reduce_kernel",
        keep: bool = False,
        options: Iterable[str] | None = None,
        preamble: str = "",
        allocator: Allocator | None = None,
    ) -> None:
        self.dtype_out, self.allocator = np.dtype(dtype_out), allocator
        arguments = arguments or f"const {dtype_to_ctype(self.dtype_out)} *in"
        super().__init__(
            arguments,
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
        *arguments: Any,
        stream: Stream | None = None,
        out: GPUArray | None = None,
        allocator: Allocator | None = None,
    ) -> GPUArray:
        with self._scope(arguments, stream):
            if out is None:
                out = GPUArray(
                    (),
                    self.dtype_out,
                    allocator or self.allocator or self._first_array(arguments)._settings,
                )
            # The result goes to the first element of a longer array.
            self._reduce(arguments, None, out._native[(*(0,) * out.ndim, ...)])
        return out


def get_reduction_module(
    out_type: str,
    block_size: int,
    neutral: str,
    reduce_expr: str,
    map_expr: str,
    arguments: str,
    name: str = "reduce_kernel",
    keep: bool = False,
    options: Iterable[str] | None = None,
    preamble: str = "",
) -> SourceModule:
    """Its kernel takes an element for each block, the arguments, the items of a thread, and n."""
    source = stage_source(
        item=out_type,
        combine=reduce_expr,
        neutral=neutral,
        mapped=map_expr,
        name=name,
        parameters=f"{out_type} *out, {arguments}, unsigned seq_count, unsigned n",
        setup=f"__shared__ __align__(16) char ws_room[{block_size} * sizeof({out_type})];"
        f"{out_type} *ws_shared = ({out_type} *)ws_room;",
        threads=block_size,
        out="out",
        runs="seq_count",
        start=0,
        stop="n",
        step=1,
    )
    return SourceModule(
        f"#include <pycuda-complex.hpp>\n{preamble}\n{CLUDA_PREAMBLE}{source}", options=options
    )


def get_reduction_kernel_and_types(
    stage: int,
    out_type: str,
    block_size: int,
    neutral: str,
    reduce_expr: str,
    map_expr: str | None = None,
    arguments: str | None = None,
    name: str = "reduce_kernel",
    keep: bool = False,
    options: Iterable[str] | None = None,
    preamble: str = "",
) -> tuple[Function, list[str]]:
    """The second stage takes the first one's results before the arguments."""
    if stage == 2:
        arguments = ", ".join(filter(None, [f"const {out_type} *pycuda_reduction_inp", arguments]))
    arguments = arguments or f"const {out_type} *in"
    mapped = map_expr or ("pycuda_reduction_inp[i]" if stage == 2 else "in[i]")
    module = get_reduction_module(
        out_type, block_size, neutral, reduce_expr, mapped, arguments, name, keep, options, preamble
    )
    types = [get_arg_type(argument) for argument in arguments.split(",")]
    return module.get_function(name).prepare(["P", *types, "I", "I"]), types


@context_dependent_memoize
def _kernel(
    out: Any, fold: tuple[str, str], item: str, subset: Any = None, **arrays: Any
) -> ReductionKernel:
    """In `item`, @ stands for the subscript. The result is of the arrays' dtype by default."""
    parameters, at = operands(dtype_to_ctype, subset, **arrays)
    dtype = np.result_type(*arrays.values()) if out is None else out
    return ReductionKernel(dtype, *fold, item.replace("@", at), parameters)


def get_subset_sum_kernel(dtype_out: Any, dtype_subset: Any, dtype_in: Any) -> ReductionKernel:
    return _kernel(dtype_out, ("0", "a + b"), "x@", dtype_subset, x=dtype_in)


def get_sum_kernel(dtype_out: Any, dtype_in: Any) -> ReductionKernel:
    return get_subset_sum_kernel(dtype_out, None, dtype_in)


def get_any_kernel(dtype_out: Any, dtype_in: Any) -> ReductionKernel:
    return _kernel(dtype_out, ("0", "a || b"), "x@ != 0", x=dtype_in)


def get_all_kernel(dtype_out: Any, dtype_in: Any) -> ReductionKernel:
    return _kernel(dtype_out, ("1", "a && b"), "x@ != 0", x=dtype_in)


def get_subset_dot_kernel(
    dtype_out: Any, dtype_subset: Any, dtype_a: Any = None, dtype_b: Any = None
) -> ReductionKernel:
    dtype_a = dtype_out if dtype_a is None else dtype_a
    dtype_b = dtype_a if dtype_b is None else dtype_b
    return _kernel(dtype_out, ("0", "a + b"), "x@ * y@", dtype_subset, x=dtype_a, y=dtype_b)


def get_dot_kernel(dtype_out: Any, dtype_a: Any = None, dtype_b: Any = None) -> ReductionKernel:
    return get_subset_dot_kernel(dtype_out, None, dtype_a, dtype_b)


def get_subset_minmax_kernel(what: str, dtype: DTypeLike, dtype_subset: Any) -> ReductionKernel:
    return _kernel(dtype, extreme(what, dtype), "x@", dtype_subset, x=dtype)


def get_minmax_kernel(what: str, dtype: DTypeLike) -> ReductionKernel:
    return get_subset_minmax_kernel(what, dtype, None)
