"""A reduction from expressions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._contexts import Stream
from ._dtypes import dtype_to_ctype
from ._gpuarray import Allocator, GPUArray
from ._snippets import Snippet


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
