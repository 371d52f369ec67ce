"""A statement that runs for each element."""

import math
from collections.abc import Sequence
from typing import Any

import warpsmith as ws

from . import _generated, _parameters
from ._parameters import Types
from ._raw import Launcher
from .cuda.stream import Stream

_LOOP = """CIndexer<{ndim}> _ind(_words.at);
{loop_prep};
for (ptrdiff_t i = (ptrdiff_t)blockIdx.x * blockDim.x + threadIdx.x; i < _ind.size();
     i += (ptrdiff_t)gridDim.x * blockDim.x) {{
  _ind.set(i); {elements}
#line 1
{operation}
;}}
{after_loop};"""


class ElementwiseKernel:
    """Plain C runs as a snippet, which fuses and has any device. Other code is CUDA source."""

    def __init__(
        self,
        in_params: str,
        out_params: str,
        operation: str,
        name: str = "kernel",
        reduce_dims: bool = True,
        preamble: str = "",
        no_return: bool = False,
        return_tuple: bool = False,
        *,
        options: Sequence[str] = (),
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        if not name.isidentifier():
            raise ValueError(f"a kernel's name must be an identifier, not {name!r}")
        self.in_params, self.out_params = map(_parameters.parse, (in_params, out_params))
        self.params = self.in_params + self.out_params
        self.nin, self.nout, self.nargs = map(len, (self.in_params, self.out_params, self.params))
        self.operation, self.name, self.preamble = operation, name, preamble
        self.reduce_dims, self.no_return, self.return_tuple = reduce_dims, no_return, return_tuple
        self._options = tuple(options)
        self._around = {"loop_prep": loop_prep, "after_loop": after_loop}
        self._needs_cuda = bool(options or loop_prep or after_loop or not self.nout)
        self._needs_cuda |= _parameters.needs_cuda(self.params, operation, preamble)
        self._snippets: dict[Any, ws.Elementwise] = {}
        self._launchers: dict[Any, Launcher] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_snippets": {}, "_launchers": {}}

    def __call__(
        self,
        *args: Any,
        size: int | None = None,
        stream: Stream | None = None,
        block_size: int = 128,
    ) -> Any:
        if stream is not None:
            with stream:
                return self(*args, size=size, block_size=block_size)
        if len(args) not in (self.nin, self.nargs):
            raise TypeError(
                f"{self.name} takes {self.nin} or {self.nargs} arguments, not {len(args)}"
            )
        if block_size < 1:
            raise ValueError(f"block_size must be positive, not {block_size}")
        values = list(map(_parameters.as_argument, args))
        types = _parameters.find_types(self.name, self.params, values)
        shape = _parameters.common_shape(self.params, values)
        if shape is not None and size is not None:
            raise ValueError(f"{self.name}: size= is only for calls whose arrays are all raw")
        if shape is None and size is None and any(p.is_raw for p in self.params):
            raise ValueError(f"{self.name}: all of its arrays are raw, so it needs size=")
        shape = shape or (() if size is None else (size,))
        inputs, given = _parameters.converted(self.in_params, values, types), values[self.nin :]
        if given:
            _parameters.outputs_for(self.out_params, given, types, shape)
        outputs = None if size is not None else self._as_snippet(inputs, given, types)
        if outputs is None:
            outputs = _parameters.outputs_for(self.out_params, given, types, shape)
            self._as_cuda([*inputs, *outputs], types, shape, block_size)
        if self.no_return:
            return None
        return outputs[0] if self.nout == 1 and not self.return_tuple else tuple(outputs)

    def _as_snippet(self, inputs: list[Any], given: list[Any], types: Types) -> Any:
        """The outputs, or None if the code is not a snippet."""
        has_array = any(isinstance(value, ws.Array) for value in (*inputs, *given))
        if self._needs_cuda or not has_array or not _parameters.fits_snippet(types):
            return None
        key = tuple(types.items())
        try:
            if key not in self._snippets:
                self._snippets[key] = ws.Elementwise(
                    _parameters.snippet_list(self.in_params, types),
                    _parameters.snippet_list(self.out_params, types),
                    self.operation,
                    preamble=_parameters.snippet_preamble(types, self.preamble),
                    name=self.name,
                )
            made = self._snippets[key](*inputs, out=tuple(given) or None)
        except (ws.CompileError, ValueError):
            if ws.default_device().kind == "opencl":
                raise
            self._needs_cuda = True
            return None
        return made if isinstance(made, tuple) else (made,)

    def _as_cuda(
        self, values: list[Any], types: Types, shape: tuple[int, ...], threads: int
    ) -> None:
        count, forms = math.prod(shape), []
        if not count:
            return
        for index, (p, value) in enumerate(zip(self.params, values, strict=True)):
            if isinstance(value, ws.Array) and not p.is_raw and value.shape != shape:
                values[index] = ws.broadcast_to(value, shape)
            forms.append(_generated.form_of(values[index], index < self.nin and not p.is_raw))
        key = ws.default_device(), len(shape), *types.items(), *forms
        if key not in self._launchers:
            elements = " ".join(
                _generated.element(p, form, "i" if form and form.is_contiguous else "_ind.get()")
                for p, form in zip(self.params, forms, strict=True)
            )
            body = _LOOP.format(
                ndim=len(shape), elements=elements, operation=self.operation, **self._around
            )
            self._launchers[key] = _generated.build(
                self.name, self.params, forms, types, len(shape), self.preamble, body, self._options
            )
        _generated.launch(self._launchers[key], values, shape, -(-count // threads), threads)
