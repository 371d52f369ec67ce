"""Many lists of varying lengths, one after another in an array."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import warpsmith as ws

from .._array import Allocator, Array, from_native
from .._runtime.devices import Context
from .._runtime.events import Event, WaitList
from .._runtime.kernels import Kernel
from .._runtime.programs import Program
from .._runtime.queues import CommandQueue, command
from .dtypes import Arguments, dtype_to_ctype, parse_arg_list, without_offset

# It runs twice: to count each object's entries, and then to write them.
_SOURCE = """
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef {index} index_type;
#define USER_ARG_DECL {user_parameters}
#define USER_ARGS {user_arguments}
#define LIST_ARG_DECL {list_parameters} int plg_writes, index_type *plg_at,
#define LIST_ARGS {list_arguments} plg_writes, plg_at,
{appends}
#line 1
{preamble}
#line 1
{generate}
__kernel void {name}(USER_ARG_DECL {list_parameters} {starts} int plg_writes, index_type plg_n) {{
  const index_type i = get_global_id(0);
  if (i >= plg_n) return;
  index_type plg_at[] = {{{first_places}}};
  generate({order} i);
  if (!plg_writes) {{ {store_counts} }}
}}
"""


@dataclasses.dataclass
class BuiltList:
    count: int | None
    starts: Array | None
    lists: Array | None = None
    num_nonempty_lists: int | None = None
    nonempty_indices: Array | None = None
    compressed_indices: Array | None = None


def _each(items: Iterable[str]) -> str:
    return "".join(f"{item}, " for item in items)


class ListOfListsBuilder:
    def __init__(
        self,
        context: Context,
        list_names_and_dtypes: Iterable[tuple[str, DTypeLike]],
        generate_template: str,
        arg_decls: Arguments,
        count_sharing: Mapping[str, str] | None = None,
        devices: object = None,
        name_prefix: str = "plb_build_list",
        options: Any = None,
        preamble: str = "",
        debug: bool = False,
        complex_kernel: bool = False,
        eliminate_empty_output_lists: Sequence[str] | bool = False,
    ) -> None:
        self.context, self.arg_decls = context, parse_arg_list(arg_decls)
        self._dtypes = {name: np.dtype(dtype) for name, dtype in list_names_and_dtypes}
        self._mothers = {name: name for name in self._dtypes} | dict(count_sharing or {})
        self._counted = [name for name in self._dtypes if self._mothers[name] == name]
        compressed = eliminate_empty_output_lists or ()
        self._compressed = list(self._counted if compressed is True else compressed)
        for name in (*self._mothers, *self._mothers.values(), *self._compressed):
            if name not in self._dtypes:
                raise ValueError(f"'{name}' is not among the lists {list(self._dtypes)}")
        self._texts = {"name": name_prefix, "preamble": preamble, "generate": generate_template}
        self._options = options
        self._programs: dict[np.dtype[Any], Program] = {}

    def _append(self, name: str) -> str:
        place = f"plg_at[{self._counted.index(self._mothers[name])}]"
        step = f"{place}++; " if name in self._counted else ""
        write = f"if (plg_writes && plg_list_{name}) plg_list_{name}[{place} - 1] = (value);"
        return f"#define APPEND_{name}(value) {{ {step}{write} }}\n"

    def _kernel(self, index: np.dtype[Any]) -> Kernel:
        if index not in self._programs:
            lists = self._dtypes.items()
            declared = self._texts["generate"].rpartition("void generate")[2].partition(")")[0]
            is_user_first = 0 <= declared.find("USER_ARG_DECL") < declared.find("LIST_ARG_DECL")
            source = _SOURCE.format(
                index=dtype_to_ctype(index),
                user_parameters=_each(without_offset(item).declarator() for item in self.arg_decls),
                user_arguments=_each(item.name for item in self.arg_decls),
                list_parameters=_each(
                    f"__global {dtype_to_ctype(t)} *plg_list_{n}" for n, t in lists
                ),
                list_arguments=_each(f"plg_list_{name}" for name in self._dtypes),
                appends="".join(map(self._append, self._dtypes)),
                starts=_each(f"__global index_type *plg_starts_{name}" for name in self._counted),
                first_places=_each(f"plg_writes ? plg_starts_{n}[i] : 0" for n in self._counted),
                order="USER_ARGS LIST_ARGS" if is_user_first else "LIST_ARGS USER_ARGS",
                store_counts="".join(
                    f"plg_starts_{name}[i + 1] = plg_at[{k}];"
                    for k, name in enumerate(self._counted)
                ),
                **self._texts,
            )
            self._programs[index] = Program(self.context, source).build(self._options)
        return Kernel(self._programs[index], self._texts["name"])

    def __call__(
        self,
        queue: CommandQueue,
        n_objects: int,
        *args: Any,
        allocator: Allocator | None = None,
        omit_lists: Iterable[str] | None = None,
        wait_for: WaitList = None,
    ) -> tuple[dict[str, BuiltList], Event]:
        omitted = set(omit_lists or ())
        if not omitted <= set(self._dtypes):
            raise ValueError(f"{sorted(omitted)} are not all among the lists {list(self._dtypes)}")
        index = np.dtype(np.int32 if n_objects < 2**31 - 256 else np.int64)
        kernel, size = self._kernel(index), (n_objects + -n_objects % 256,)
        starts = {
            name: Array(queue, n_objects + 1, index, allocator=allocator).fill(0)
            for name in self._counted
        }
        nothing = [None] * len(self._dtypes)
        kernel(
            queue, size, None, *args, *nothing, *starts.values(), 0, n_objects, wait_for=wait_for
        )
        for own in starts.values():
            own._compute(lambda x: x.set(ws.cumsum(x, dtype=index)), own)
        counts = {name: int(own[-1].get()) for name, own in starts.items()}

        built = {
            name: BuiltList(
                counts[mother],
                starts[mother],
                Array(queue, counts[mother], self._dtypes[name], allocator=allocator),
            )
            for name, mother in self._mothers.items()
            if name not in omitted
        }
        lists = [built[n].lists if n in built and built[n].count else None for n in self._dtypes]
        with command(queue) as event:
            kernel(queue, size, None, *args, *lists, *starts.values(), 1, n_objects)
            for name, result in built.items():
                if self._mothers[name] in self._compressed:
                    _drop_empty(result, starts[self._mothers[name]], allocator)
        return built, event


def _drop_empty(result: BuiltList, starts: Array, allocator: Allocator | None) -> None:
    own = functools.partial(from_native, cq=starts._queue_or(), allocator=allocator)
    places = starts._native
    has_entries = places[1:] != places[:-1]
    kept = ws.nonzero(has_entries)[0]
    result.num_nonempty_lists = kept.size
    result.nonempty_indices = own(kept.astype(places.dtype))
    result.starts = own(ws.concatenate([places[kept], places[-1:]]))
    result.compressed_indices = own(
        ws.concatenate([places[:1], ws.cumsum(has_entries, dtype=places.dtype)])
    )


class KeyValueSorter:
    def __init__(self, context: Context) -> None:
        self.context = context

    def __call__(
        self,
        queue: CommandQueue,
        keys: Array,
        values: Array,
        nkeys: int,
        starts_dtype: DTypeLike,
        allocator: Allocator | None = None,
        wait_for: WaitList = None,
    ) -> tuple[Array, Array, Event]:
        """Where each key's values start, the values in the order of their keys, and the event."""
        work = command(queue, wait_for, uses=(keys._native, values._native))
        with work as event:
            ordered, lists = ws.sort_by_key(*work.local)
            starts = ws.searchsorted(ordered, ws.arange(nkeys + 1)).astype(starts_dtype)
            work.produce(starts, lists)
        allocator = allocator or values.allocator
        result = from_native(lists, queue, allocator)
        result._dtype = values._dtype
        return from_native(starts, queue, allocator), result, event
