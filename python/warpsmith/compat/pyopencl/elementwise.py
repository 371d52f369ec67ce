"""A statement that runs for each element."""

import builtins
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._snippets import around, indices_for
from ._arrays.array_kernels import *  # noqa: F403
from ._arrays.dtypes import Argument as Argument
from ._arrays.dtypes import Arguments, DtypedArgument, declarations
from ._arrays.dtypes import ScalarArg as ScalarArg
from ._arrays.dtypes import VectorArg as VectorArg
from ._arrays.dtypes import dtype_to_ctype as dtype_to_ctype
from ._arrays.loops import *  # noqa: F403
from ._arrays.loops import get_elwise_kernel_and_types
from ._arrays.snippets import Snippet, queue_for
from ._arrays.templates import KernelTemplateBase, Pairs
from ._runtime.devices import Context
from ._runtime.events import Event, WaitList
from ._runtime.kernels import Kernel
from ._runtime.queues import CommandQueue, command
from .tools import context_dependent_memoize as context_dependent_memoize
from .tools import dtype_to_c_struct as dtype_to_c_struct


class ElementwiseKernel:
    def __init__(
        self,
        context: Context,
        arguments: Arguments,
        operation: str,
        name: str = "elwise_kernel",
        options: Any = None,
        *,
        preamble: str = "",
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        self.context, self.arguments, self.operation, self.name = (
            context,
            arguments,
            operation,
            name,
        )
        self.options = options
        self.kwargs = {"preamble": preamble, "loop_prep": loop_prep, "after_loop": after_loop}
        operation = around(operation, loop_prep, after_loop)
        self._snippet = Snippet(declarations(arguments), operation, name, options, preamble)

    def get_kernel(self, use_range: bool) -> tuple[Kernel, list[DtypedArgument]]:
        """A kernel that does the same, with its source in its program, and its arguments."""
        given = self.context, self.arguments, self.operation, self.name, self.options
        kwargs: dict[str, Any] = self.kwargs
        return get_elwise_kernel_and_types(*given, use_range=use_range, **kwargs)

    def __call__(
        self,
        *args: Any,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
        capture_as: Any = None,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
    ) -> Event:
        queue, indices = queue_for(args, queue), indices_for(args, range, slice)
        if capture_as is not None:
            kernel, _ = self.get_kernel(use_range=True)
            bounds = indices or indices_for(args, builtins.slice(None), None) or ()
            kernel.capture_call(capture_as, queue, (1024,), None, *args, *bounds, wait_for=wait_for)
        work = command(queue, wait_for, uses=args)
        with work as event:
            self._snippet._run(work.local, indices)
        return event


class ElementwiseTemplate(KernelTemplateBase):
    def __init__(
        self,
        arguments: Arguments,
        operation: str,
        name: str = "elwise",
        preamble: str = "",
        template_processor: str | None = None,
    ) -> None:
        super().__init__(template_processor)
        self.arguments, self.operation, self.name, self.preamble = (
            arguments,
            operation,
            name,
            preamble,
        )

    def build_inner(
        self,
        context: Context,
        type_aliases: Pairs = (),
        var_values: Pairs = (),
        more_preamble: str = "",
        more_arguments: Arguments = (),
        declare_types: Iterable[DTypeLike] = (),
        options: Any = None,
    ) -> Any:
        render = self.get_renderer(type_aliases, var_values)
        arguments = render.arguments(self.arguments, more_arguments)
        preamble = render.preamble(
            context.devices[0], declare_types, arguments, self.preamble, more_preamble
        )
        return ElementwiseKernel(
            context,
            arguments,
            render(self.operation),
            render(self.name),
            options,
            preamble=preamble,
        )


def real_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    return np.empty(0, dtype).real.dtype


def complex_dtype_to_name(dtype: DTypeLike) -> str:
    if np.dtype(dtype).kind != "c":
        raise RuntimeError(f"{np.dtype(dtype)} is not complex")
    return dtype_to_ctype(dtype).removesuffix("_t")
