"""Filtering by a predicate, and sorting by a key."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from ._array import Allocator, Array, from_native
from ._arrays.dtypes import Argument as Argument
from ._arrays.dtypes import Arguments, declarations, dtype_to_ctype
from ._arrays.dtypes import DtypedArgument as DtypedArgument
from ._arrays.dtypes import OtherArg as OtherArg
from ._arrays.dtypes import ScalarArg as ScalarArg
from ._arrays.dtypes import VectorArg as VectorArg
from ._arrays.dtypes import get_arg_offset_adjuster_code as get_arg_offset_adjuster_code
from ._arrays.lists import BuiltList as BuiltList
from ._arrays.lists import KeyValueSorter as KeyValueSorter
from ._arrays.lists import ListOfListsBuilder as ListOfListsBuilder
from ._arrays.snippets import Snippet, first_array, queue_for
from ._runtime.devices import Context
from ._runtime.events import Event, WaitList
from ._runtime.queues import CommandQueue, command
from .array import empty_like
from .scan import GenericScanKernel
from .scan import GenericScanKernelBase as GenericScanKernelBase
from .scan import ScanTemplate as ScanTemplate
from .tools import dtype_to_c_struct

_Extras = Iterable[tuple[str, Any]] | None
_KEEP = "if (prev_item != item) pyopencl_kept[item - 1] = ary[i];"
_COUNT = "if (i + 1 == N) pyopencl_count[0] = item;"
_make_scan = functools.lru_cache(256)(GenericScanKernel)


def _declare(name: str, value: Any) -> str:
    if isinstance(value, Array):
        return f"const {dtype_to_ctype(value.dtype)} *{name}"
    return f"{dtype_to_ctype(np.asarray(value).dtype)} {name}"


def _select(
    ary: Array,
    predicate: str,
    extra_args: _Extras,
    preamble: str,
    queue: CommandQueue | None,
    wait_for: WaitList,
    keeps_rest: bool = False,
) -> tuple[Any, ...]:
    """The elements that pass, perhaps those that do not, the count of the first, and the event."""
    queue, extras = ary._queue_or(queue), list(extra_args or ())
    item, index = dtype_to_ctype(ary.dtype), np.dtype(np.int32 if ary.size < 2**31 else np.int64)
    outputs = {"kept": empty_like(ary, queue)} | (
        {"rest": empty_like(ary, queue)} if keeps_rest else {}
    )
    count = Array(queue, (), f"u{index.itemsize}", allocator=ary.allocator)
    arguments = [f"const {item} *ary", *(f"{item} *pyopencl_{name}" for name in outputs)]
    arguments += [
        f"{dtype_to_ctype(count.dtype)} *pyopencl_count",
        *(_declare(*extra) for extra in extras),
    ]
    rest = " else pyopencl_rest[i - item] = ary[i];" * keeps_rest
    if item not in preamble:
        preamble = dtype_to_c_struct(queue.device, ary.dtype) + preamble
    scan = _make_scan(
        queue.context,
        index,
        ", ".join(arguments),
        f"({predicate}\n) ? 1 : 0",
        "a + b",
        "0",
        _KEEP + rest + _COUNT,
        index_dtype=index,
        preamble=preamble,
    )
    if not ary.size:
        count.fill(0)
    values = (value for _, value in extras)
    event = scan(ary, *outputs.values(), count, *values, queue=queue, wait_for=wait_for)
    return *outputs.values(), count, event


def copy_if(
    ary: Array,
    predicate: str,
    extra_args: _Extras = None,
    preamble: str = "",
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
) -> tuple[Any, ...]:
    return _select(ary, predicate, extra_args, preamble, queue, wait_for)


def remove_if(
    ary: Array,
    predicate: str,
    extra_args: _Extras = None,
    preamble: str = "",
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
) -> tuple[Any, ...]:
    return _select(ary, f"!({predicate}\n)", extra_args, preamble, queue, wait_for)


def partition(
    ary: Array,
    predicate: str,
    extra_args: _Extras = None,
    preamble: str = "",
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
) -> tuple[Any, ...]:
    return _select(ary, predicate, extra_args, preamble, queue, wait_for, keeps_rest=True)


def unique(
    ary: Array,
    is_equal_expr: str = "a == b",
    extra_args: _Extras = None,
    preamble: str = "",
    queue: CommandQueue | None = None,
    wait_for: WaitList = None,
) -> tuple[Any, ...]:
    """The first of each run of equal elements."""
    macro = f"\n#define PYOPENCL_IS_EQUAL(a, b) ({' '.join(is_equal_expr.split())})\n"
    predicate = "i == 0 || !PYOPENCL_IS_EQUAL(ary[i - 1], ary[i])"
    return _select(ary, predicate, extra_args, preamble + macro, queue, wait_for)


class RadixSort:
    """A stable sort, by the low bits of a key."""

    def __init__(
        self,
        context: Context,
        arguments: Arguments,
        key_expr: str,
        sort_arg_names: Sequence[str],
        bits_at_a_time: int = 2,
        index_dtype: DTypeLike = np.int32,
        key_dtype: DTypeLike = np.uint32,
        scan_kernel: object = None,
        options: Any = None,
    ) -> None:
        parameters = declarations(arguments)
        self._sorted = [i for i, item in enumerate(parameters) if item.name in sort_arg_names]
        if len(self._sorted) != len(sort_arg_names):
            raise ValueError(f"{list(sort_arg_names)} must all be among the arguments")
        self._key_dtype = np.dtype(f"u{np.dtype(key_dtype).itemsize}")
        key = dtype_to_ctype(self._key_dtype)
        records = {
            item.dtype: dtype_to_c_struct(context.devices[0], item.dtype) for item in parameters
        }
        self._find_keys = Snippet(
            parameters + declarations(f"{key} *pyopencl_keys, {key} pyopencl_mask"),
            f"pyopencl_keys[i] = ({key})({key_expr}\n) & pyopencl_mask",
            "radix_sort",
            options,
            "".join(records.values()),
        )

    def __call__(
        self,
        *args: Any,
        queue: CommandQueue | None = None,
        allocator: Allocator | None = None,
        key_bits: int | None = None,
        wait_for: WaitList = None,
    ) -> tuple[list[Array], Event]:
        queue, first = queue_for(args, queue), first_array(args)
        moved = [args[i] for i in self._sorted]
        size, width = moved[0].size, 8 * self._key_dtype.itemsize
        work = command(queue, wait_for, uses=args)
        with work as event:
            keys = ws.empty(size, self._key_dtype)
            self._find_keys._run(
                (*work.local, keys, (1 << min(key_bits or width, width)) - 1), (0, size, 1)
            )
            ordered = ws.sort_by_key(keys, *(work.local[i]._native for i in self._sorted))[1:]
            work.produce(*ordered)
        own = allocator or getattr(first, "allocator", None)
        results = [from_native(values, queue, own) for values in ordered]
        for result, array in zip(results, moved, strict=True):
            result._dtype = array._dtype
        return results, event
