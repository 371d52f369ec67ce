"""A statement that runs for each element."""

import builtins
from collections.abc import Iterable
from typing import Any

from ._contexts import Stream
from ._dtypes import ScalarArg as ScalarArg
from ._dtypes import VectorArg as VectorArg
from ._dtypes import dtype_to_ctype as dtype_to_ctype
from ._errors import left_out
from ._snippets import Snippet


class ElementwiseKernel(Snippet):
    def __init__(
        self,
        arguments: Any,
        operation: str,
        name: str = "kernel",
        keep: bool = False,
        options: Iterable[str] | None = None,
        *,
        preamble: str = "",
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        """A thread does one element, so loop_prep and after_loop run around each."""
        if loop_prep or after_loop:
            operation = f"{loop_prep}; do {{ {operation}\n; }} while (0); {after_loop}"
        super().__init__(arguments, operation, name, options, preamble)

    def _call(
        self,
        *arguments: Any,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
        stream: Stream | None = None,
    ) -> None:
        if range is not None and slice is not None:
            raise TypeError("pass range or slice, not both")
        size = self._first_array(arguments).size
        indices = None if slice is None else slice.indices(size)
        if range is not None:
            indices = range.start or 0, size if range.stop is None else range.stop, range.step or 1
        with self._scope(arguments, stream):
            self._run(arguments, indices)

    get_texref = left_out("elementwise.ElementwiseKernel.get_texref", "textures in these kernels")
