"""A statement that runs for each element."""

import builtins
from typing import Any

from ._devices import Context
from ._dtypes import Arguments, declarations
from ._dtypes import ScalarArg as ScalarArg
from ._dtypes import VectorArg as VectorArg
from ._errors import left_out_class
from ._queues import CommandQueue, Event, WaitList, command
from ._snippets import Snippet, indices_for, queue_for

ElementwiseTemplate = left_out_class("elementwise.ElementwiseTemplate", "kernel templates")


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
        """A work-item does one element, so loop_prep and after_loop run around each."""
        self.context, self.arguments, self.operation, self.name = (
            context,
            arguments,
            operation,
            name,
        )
        if loop_prep or after_loop:
            operation = f"{loop_prep}; do {{ {operation}\n; }} while (0); {after_loop}"
        self._snippet = Snippet(declarations(arguments), operation, name, options, preamble)

    def __call__(
        self,
        *args: Any,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
        queue: CommandQueue | None = None,
        wait_for: WaitList = None,
    ) -> Event:
        with command(queue_for(args, queue), wait_for) as event:
            self._snippet._run(args, indices_for(args, range, slice))
        return event
