"""Prefix sums from an expression."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from .._array import order_of
from ._arrays.dtypes import dtype_to_ctype, get_or_register_dtype
from ._arrays.snippets import Snippet
from ._cluda import CLUDA_PREAMBLE as CLUDA_PREAMBLE
from ._gpuarray import Allocator, GPUArray
from ._runtime.contexts import Stream
from .compiler import SourceModule as SourceModule

# Without a neutral element, an item carries a flag that says whether it is there.
_OPTIONAL = """
struct {optional} {{ {item} value; int is_there; }};
__device__ {optional} ws_join_optional({optional} left, {optional} right) {{
  if (!left.is_there || !right.is_there) return left.is_there ? left : right;
  {item} a = left.value, b = right.value;
  left.value = ({combine}
  );
  return left;
}}"""


class InclusiveScanKernel:
    _is_exclusive = False

    def __init__(
        self,
        dtype: DTypeLike,
        scan_expr: str,
        neutral: str | None = None,
        name_prefix: str = "scan",
        options: Iterable[str] | None = None,
        preamble: str = "",
        devices: Any = None,
    ) -> None:
        self.dtype = self._state = np.dtype(dtype)
        item, body = dtype_to_ctype(self.dtype), "input[i]"
        if neutral is None and self._is_exclusive:
            raise ValueError("an exclusive scan needs a neutral element")
        if neutral is None and self.dtype.kind != "V":
            neutral = {"a+b": "0", "a*b": "1"}.get("".join(scan_expr.split()))
        if neutral is None:
            optional = "ws_optional_" + "".join(c if c.isalnum() else "_" for c in item)
            fields = np.dtype([("value", self.dtype), (optional, np.int32)], align=True)
            self._state = get_or_register_dtype(optional, fields)
            preamble += _OPTIONAL.format(optional=optional, item=item, combine=scan_expr)
            body, scan_expr, neutral = (
                f"{optional}{{input[i], 1}}",
                "ws_join_optional(a, b)",
                f"{optional}()",
            )
        self._snippet = Snippet(
            f"const {item} *input",
            body,
            name_prefix,
            options,
            preamble,
            self._state,
            scan_expr,
            str(neutral),
        )

    def __call__(
        self,
        input_ary: GPUArray,
        output_ary: Any = None,
        allocator: Allocator | None = None,
        stream: Stream | None = None,
    ) -> GPUArray:
        """In place, unless there is an output, or that is "new"."""
        out: GPUArray = input_ary if output_ary is None else output_ary
        if isinstance(output_ary, str) and output_ary == "new":
            out = GPUArray(input_ary.shape, self.dtype, allocator or input_ary.allocator)
        if out.shape != input_ary.shape or not out.dtype == input_ary.dtype == self.dtype:
            raise ValueError(f"the input and the output must have one shape, and be {self.dtype}")
        with self._snippet._scope([input_ary], stream):
            order = order_of(input_ary._native)
            items = input_ary._native.reshape(-1, order=order)
            is_direct = self._state == self.dtype and out.ndim == 1
            results = out._native if is_direct else ws.empty(out.size, self._state)
            self._snippet._scan((items,), None, results, self._is_exclusive)
            if not is_direct:
                values = results if self._state == self.dtype else results["value"]
                out._native[...] = values.reshape(out.shape, order=order)
        return out


class ExclusiveScanKernel(InclusiveScanKernel):
    _is_exclusive = True
