"""A statement that runs for each element."""

import builtins
import re
from collections.abc import Iterable
from typing import Any, Self

from .._snippets import around, indices_for
from ._arrays.dtypes import ScalarArg as ScalarArg
from ._arrays.dtypes import VectorArg as VectorArg
from ._arrays.dtypes import declarations
from ._arrays.dtypes import dtype_to_ctype as dtype_to_ctype
from ._arrays.loops import *  # noqa: F403
from ._arrays.loops import build_loop, get_elwise_kernel_and_types
from ._arrays.snippets import Snippet
from ._errors import LogicError
from ._runtime.contexts import Stream
from ._runtime.modules import Function
from ._runtime.references import TextureReference
from ._runtime.source import translate_options, translate_source
from .gpuarray import GPUArray, splay
from .tools import context_dependent_memoize as context_dependent_memoize

_LOOP_NAME = r"\b(tid|total_threads|cta_start)\b"
_DECLARED = r"(?:int|unsigned|long|_t|auto|float|double|define)[\s*]+"


class ElementwiseKernel(Snippet):
    def __new__(
        cls,
        arguments: Any = "",
        operation: str = "",
        name: str = "",
        keep: bool = False,
        options: Any = None,
        preamble: str = "",
        *more: Any,
        **texts: Any,
    ) -> Self:
        kind: Any = cls
        if cls is ElementwiseKernel:
            text = " ".join([str(arguments), operation, preamble, *texts.values()])
            names_loop = set(re.findall(_LOOP_NAME, text)) - set(
                re.findall(_DECLARED + _LOOP_NAME, text)
            )
            if names_loop or translate_source(preamble, translate_options(options))[1]:
                kind = _LoopKernel
        made: Self = super().__new__(kind)
        return made

    def __init__(
        self,
        arguments: Any,
        operation: str,
        name: str = "kernel",
        keep: bool = False,
        options: Iterable[str] | None = None,
        preamble: str = "",
        *,
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        texts = {"preamble": preamble, "loop_prep": loop_prep, "after_loop": after_loop}
        self._describe(arguments, operation, name, options, **texts)
        operation = around(operation, loop_prep, after_loop)
        super().__init__(arguments, operation, name, options, preamble)

    def _describe(
        self, arguments: Any, operation: str, name: str, options: Any, **texts: str
    ) -> None:
        self.name = name
        given = {"arguments": arguments, "operation": operation, "name": name, "options": options}
        self.gen_kwargs: dict[str, Any] = given | texts

    def generate_stride_kernel_and_types(self, use_range: bool) -> tuple[Any, Function, list[Any]]:
        """A module with a kernel that does the same, that kernel, and its arguments."""
        return get_elwise_kernel_and_types(use_range=use_range, **self.gen_kwargs)

    def _call(
        self,
        *arguments: Any,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
        stream: Stream | None = None,
    ) -> None:
        indices = indices_for(arguments, range, slice)
        with self._scope(arguments, stream):
            self._run(arguments, indices)

    def get_texref(self, name: str, use_range: bool = False) -> TextureReference:
        raise LogicError(f"the preamble declares no texture reference named {name}")


class _LoopKernel(ElementwiseKernel):
    """For an operation that has references, which are a module's, or that names the loop's."""

    def __init__(
        self,
        arguments: Any,
        operation: str,
        name: str = "kernel",
        keep: bool = False,
        options: Iterable[str] | None = None,
        preamble: str = "",
        **texts: str,
    ) -> None:
        parameters = ", ".join(
            f"{item.type_name} {'*' * item.is_pointer}{item.name}"
            for item in declarations(arguments)
        )
        bounds = "ws_start", "ws_stop", "ws_step"
        parameters += ", size_t n, " + ", ".join(f"ptrdiff_t {bound}" for bound in bounds)
        self._describe(arguments, operation, name, options, preamble=preamble, **texts)
        self._module = build_loop(parameters, bounds, operation, name, options, preamble, **texts)
        self._function: Function = self._module.get_function(name)

    def __call__(
        self,
        *arguments: Any,
        range: builtins.slice | None = None,
        slice: builtins.slice | None = None,
        stream: Stream | None = None,
    ) -> None:
        if not all(value.flags.forc for value in arguments if isinstance(value, GPUArray)):
            raise RuntimeError(f"{self.name} needs contiguous arrays")
        size = self._first_array(arguments).size
        indices = indices_for(arguments, range, slice) or (0, size, 1)
        grid, block = splay(len(builtins.range(*indices)))
        self._function(*arguments, size, *indices, grid=grid, block=block, stream=stream)

    def get_texref(self, name: str, use_range: bool = False) -> TextureReference:
        return self._module.get_texref(name)
