"""Prefix sums from expressions: one of Warpsmith's scans, and then the output statement."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from ._array import Allocator, Array
from ._arrays.dtypes import Arguments, declarations, dtype_to_ctype, get_or_register_dtype
from ._arrays.dtypes import DtypedArgument as DtypedArgument
from ._arrays.dtypes import get_arg_list_scalar_arg_dtypes as get_arg_list_scalar_arg_dtypes
from ._arrays.dtypes import get_arg_offset_adjuster_code as get_arg_offset_adjuster_code
from ._arrays.snippets import Snippet, first_array, queue_for
from ._arrays.templates import KernelTemplateBase, Pairs
from ._cluda import CLUDA_PREAMBLE as CLUDA_PREAMBLE
from ._runtime.devices import Context
from ._runtime.events import Event, WaitList
from ._runtime.queues import CommandQueue, command
from .array import empty_like
from .tools import bitlog2 as bitlog2
from .tools import context_dependent_memoize as context_dependent_memoize
from .tools import match_dtype_to_c_struct


class ScanPerformanceWarning(UserWarning):
    pass


# An item carries flags where there is no neutral element, and where the expression does something
# else at the start of a segment than start afresh.
_FLAGGED = """
typedef struct {{ {item} value; char is_there, starts; }} {flagged};
{flagged} pyopencl_present({item} value, bool starts) {{
  {flagged} item = {{value, 1, starts}};
  return item;
}}
{flagged} pyopencl_absent(void) {{
  {flagged} item = {{0}};
  return item;
}}
#undef across_seg_boundary
{flagged} pyopencl_join({flagged} left, {flagged} right) {{
  if (!left.is_there) return right;
  if (!right.is_there) return left;
  {item} a = left.value, b = right.value;
  bool across_seg_boundary = right.starts;
  return pyopencl_present(({combine}
  ), left.starts || right.starts);
}}
"""
_STARTS_AFRESH = re.compile(r"[\s(]*across_seg_boundary[\s)]*\?\s*b\s*:")


def _fetching(expression: str, fetches: Iterable[tuple[str, str, int]]) -> str:
    """Each fetched name stands for an element at or before i, where there is one."""
    elements = {
        name: f"{array}[i]" if not offset else f"{array}[i + {offset} < 0 ? 0 : i + {offset}]"
        for name, array, offset in fetches
    }
    return re.sub(r"\w+", lambda word: elements.get(word[0], word[0]), expression)


class GenericScanKernel:
    def __init__(
        self,
        ctx: Context,
        dtype: DTypeLike,
        arguments: Arguments,
        input_expr: str,
        scan_expr: str,
        neutral: str | None,
        output_statement: str,
        is_segment_start_expr: str | None = None,
        input_fetch_exprs: Iterable[tuple[str, str, int]] | None = None,
        index_dtype: DTypeLike | None = None,
        name_prefix: str = "scan",
        options: Any = None,
        preamble: str = "",
        devices: Any = None,
    ) -> None:
        self.context, self.dtype = ctx, np.dtype(dtype)
        self.index_dtype = np.dtype(np.int32 if index_dtype is None else index_dtype)
        item, index = dtype_to_ctype(self.dtype), dtype_to_ctype(self.index_dtype)
        fetches = list(input_fetch_exprs or ())
        preamble = (
            f"#define scan_type {item}\n#define index_type {index}\n"
            f"#define across_seg_boundary 0\n#line 1\n{preamble}\n"
        )
        parameters = declarations(arguments) + declarations(f"{index} N")

        def snippet(more: str, body: str, text: str = "", *result: Any) -> Snippet:
            own = parameters + declarations(more)
            return Snippet(
                own, body, name_prefix, options, preamble + text, *result, index_type=index
            )  # type: ignore[misc]

        if neutral is None and "prev_item" in output_statement:
            raise ValueError("prev_item needs a neutral element")
        mapped, self._state = _fetching(input_expr, fetches), self.dtype
        marks, is_first, self._mark = "", "i == 0", None
        if is_segment_start_expr is not None:
            starts = _fetching(is_segment_start_expr, fetches)
            is_taken = any(parameter.name == "a" for parameter in parameters)
            head = f"{item} a = {mapped}\n;" if re.search(r"\ba\b", starts) and not is_taken else ""
            self._mark = snippet(
                "char *pyopencl_starts", f"{head} pyopencl_starts[i] = ({starts}\n) != 0"
            )
            marks, is_first = "const char *pyopencl_starts", "i == 0 || pyopencl_starts[i]"
        self._restarts = not marks or bool(_STARTS_AFRESH.match(scan_expr))
        if neutral is not None and self._restarts:
            self._scan = snippet("", mapped, "", self.dtype, scan_expr, str(neutral))
        else:
            flagged = "pyopencl_flagged_" + re.sub(r"\W", "_", item)
            fields = np.dtype([("value", self.dtype), (flagged, np.int8, 2)])
            self._state = get_or_register_dtype(
                flagged, match_dtype_to_c_struct(ctx.devices[0], flagged, fields)[0]
            )
            self._scan = snippet(
                "" if self._restarts else marks,
                f"pyopencl_present({mapped}, {0 if self._restarts else 'pyopencl_starts[i]'})",
                _FLAGGED.format(flagged=flagged, item=item, combine=scan_expr),
                self._state,
                "pyopencl_join(a, b)",
                "pyopencl_absent()",
            )

        more = f"const {item} *pyopencl_items, {marks}"
        values = {
            "item": "pyopencl_items[i];",
            "last_item": "pyopencl_items[N - 1];",
            "prev_item": f"{neutral}; if (!({is_first})) prev_item = pyopencl_items[i - 1];",
        }
        named = set(re.findall(r"\w+", output_statement))
        head = "".join(
            f"{item} {name} = {value} " for name, value in values.items() if name in named
        )
        self._output = snippet(more, f"{head}{{ {output_statement}\n; }}")

    def __call__(
        self,
        *args: Any,
        queue: CommandQueue | None = None,
        allocator: Allocator | None = None,
        size: int | None = None,
        wait_for: WaitList = None,
    ) -> Event:
        if size is None:
            first = first_array(args)
            if first is None:
                raise TypeError("a scan without an Array among its arguments needs a size")
            size = first.size
        work = command(queue_for(args, queue), wait_for, uses=args)
        with work as event:
            indices, given = (0, size, 1), (*work.local, size)
            items, starts = ws.empty(size, self._state), []
            if self._mark:
                starts = [ws.empty(size, np.bool_)]
                self._mark._run((*given, *starts), indices)
            if self._restarts:
                self._scan._scan(given, indices, items, False, *starts)
            else:
                self._scan._scan((*given, *starts), indices, items, False)
            values = items if self._state is self.dtype else items["value"].copy()
            self._output._run((*given, values, *starts), indices)
        return event


GenericDebugScanKernel = GenericScanKernelBase = GenericScanKernel


@context_dependent_memoize
def get_cumsum_kernel(
    context: Context, input_dtype: DTypeLike, output_dtype: DTypeLike
) -> GenericScanKernel:
    arguments = f"const {dtype_to_ctype(input_dtype)} *x, {dtype_to_ctype(output_dtype)} *y"
    return GenericScanKernel(context, output_dtype, arguments, "x[i]", "a + b", "0", "y[i] = item")


class InclusiveScanKernel:
    _item = "item"

    def __init__(
        self,
        ctx: Context,
        dtype: DTypeLike,
        scan_expr: str,
        neutral: str | None = None,
        name_prefix: str = "scan",
        options: Any = None,
        preamble: str = "",
        devices: Any = None,
    ) -> None:
        self.dtype, item = np.dtype(dtype), dtype_to_ctype(dtype)
        self._scan = GenericScanKernel(
            ctx,
            dtype,
            f"const {item} *input_ary, {item} *output_ary",
            "input_ary[i]",
            scan_expr,
            neutral,
            f"output_ary[i] = {self._item}",
            index_dtype=np.int64,
            name_prefix=name_prefix,
            options=options,
            preamble=preamble,
        )

    def __call__(
        self,
        input_ary: Array,
        output_ary: Any = None,
        allocator: Allocator | None = None,
        queue: CommandQueue | None = None,
    ) -> Array:
        """In place, unless there is an output, or that is "new"."""
        out: Array = input_ary if output_ary is None else output_ary
        if isinstance(output_ary, str) and output_ary == "new":
            out = empty_like(input_ary, input_ary._queue_or(queue), allocator)
        if out.shape != input_ary.shape or not out.dtype == input_ary.dtype == self.dtype:
            raise ValueError(f"the input and the output must have one shape, and be {self.dtype}")
        self._scan(input_ary, out, queue=queue)
        return out


class ExclusiveScanKernel(InclusiveScanKernel):
    _item = "prev_item"


class ScanTemplate(KernelTemplateBase):
    """The aliases scan_t and index_t are the types of the items and of their indices."""

    def __init__(
        self,
        arguments: Arguments,
        input_expr: str,
        scan_expr: str,
        neutral: str | None,
        output_statement: str,
        is_segment_start_expr: str | None = None,
        input_fetch_exprs: Iterable[tuple[str, str, int]] | None = None,
        name_prefix: str = "scan",
        preamble: str = "",
        template_processor: str | None = None,
    ) -> None:
        super().__init__(template_processor)
        self.arguments, self.name_prefix, self.preamble = arguments, name_prefix, preamble
        self._expressions = input_expr, scan_expr, neutral, output_statement, is_segment_start_expr
        self._fetches = list(input_fetch_exprs or ())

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
        scan_cls: Any = GenericScanKernel,
    ) -> Any:
        render = self.get_renderer(type_aliases, var_values)
        arguments = render.arguments(self.arguments, more_arguments)
        preamble = render.preamble(
            context.devices[0], declare_types, arguments, self.preamble, more_preamble
        )
        return scan_cls(
            context,
            render.type_aliases["scan_t"],
            arguments,
            *map(render, self._expressions),
            self._fetches,
            render.type_aliases.get("index_t"),
            render(self.name_prefix),
            options,
            preamble,
        )
