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
#line 1 "operation"
{operation}
;}}
#line 1 "after_loop"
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
        self._known: dict[Any, tuple[Types, ws.Elementwise | None]] = {}  # by the arguments' types
        self._launchers: dict[Any, Launcher] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_known": {}, "_launchers": {}}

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
        values = list(map(_parameters.as_argument, args))
        key = tuple(v.dtype if isinstance(v, ws.Array) else (type(v),) for v in values)
        if key not in self._known:
            self._known[key] = self._prepare(values)
        types, snippet = self._known[key]
        inputs, given = _parameters.converted(self.in_params, values, types), values[self.nin :]
        outputs = None
        if snippet is not None and size is None and not self._needs_cuda:
            outputs = self._as_snippet(snippet, inputs, given)
        if outputs is None:
            shape = self._shape(values, size)
            outputs = _parameters.outputs_for(self.out_params, given, types, shape)
            self._as_cuda([*inputs, *outputs], types, shape, block_size)
        if self.no_return:
            return None
        return outputs[0] if self.nout == 1 and not self.return_tuple else tuple(outputs)

    def _prepare(self, values: list[Any]) -> tuple[Types, ws.Elementwise | None]:
        if len(values) not in (self.nin, self.nargs):
            raise TypeError(
                f"{self.name} takes {self.nin} or {self.nargs} arguments, not {len(values)}"
            )
        types = _parameters.find_types(self.name, self.params, values)
        has_array = any(isinstance(value, ws.Array) for value in values)
        if self._needs_cuda or not has_array or not _parameters.fits_snippet(types):
            return types, None
        try:
            return types, ws.Elementwise(
                _parameters.snippet_list(self.in_params, types),
                _parameters.snippet_list(self.out_params, types),
                self.operation,
                preamble=_parameters.snippet_preamble(types, self.preamble),
                name=self.name,
            )
        except ValueError:  # it has a name that only CUDA allows
            return types, None

    def _shape(self, values: list[Any], size: int | None) -> tuple[int, ...]:
        shape = _parameters.common_shape(self.params, values)
        if shape is not None and size is not None:
            raise ValueError(f"{self.name}: size= is only for calls whose arrays are all raw")
        if shape is None and size is None and any(p.is_raw for p in self.params):
            raise ValueError(f"{self.name}: all of its arrays are raw, so it needs size=")
        return shape or (() if size is None else (size,))

    def _as_snippet(self, snippet: ws.Elementwise, inputs: list[Any], given: list[Any]) -> Any:
        """The outputs, or None if the code compiles only as CUDA."""
        try:
            made = snippet(*inputs, out=tuple(given) or None)
        except ws.CompileError:
            if ws.default_device().kind == "opencl":
                raise
            self._needs_cuda = True
            return None
        return made if isinstance(made, tuple) else (made,)

    def _as_cuda(
        self, values: list[Any], types: Types, shape: tuple[int, ...], threads: int
    ) -> None:
        if threads < 1:
            raise ValueError(f"block_size must be positive, not {threads}")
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
