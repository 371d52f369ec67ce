"""A reduction from expressions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike

import warpsmith as ws

from . import _generated, _parameters
from ._parameters import Parameter, Types
from ._raw import Launcher
from .cuda.stream import Stream

_THREADS = 256

# `_lanes` neighbouring threads share one result. The reduced axes of the inputs are their last.
_BODY = """typedef {state} _type_reduce;
const ptrdiff_t _results = _words.at[0], _length = _words.at[1];
const int _lanes = _words.at[2], _lane = threadIdx.x % _lanes;
const CSize _in_ind = {{_results * _length}}, _out_ind = {{_results}};
const ptrdiff_t _i = ((ptrdiff_t)blockIdx.x * blockDim.x + threadIdx.x) / _lanes;
auto _merge = [&](const _type_reduce& a, const _type_reduce& b) -> _type_reduce {{
  return ({reduce_expr}
  );
}};
_type_reduce _state = _type_reduce({identity});
for (ptrdiff_t _J = _lane; _i < _results && _J < _length; _J += _lanes) {{
  const ptrdiff_t _j = _J * _results + _i; {inputs}
  const _type_reduce _item = static_cast<_type_reduce>({map_expr}
  );
  _state = _J == _lane ? _item : _merge(_state, _item);
}}
__shared__ long long _room[{threads} * ((sizeof(_type_reduce) + 7) / 8)];
_type_reduce* _states = (_type_reduce*)_room + threadIdx.x;
for (int _step = _lanes / 2; _step; _step /= 2) {{
  *_states = _state;
  __syncthreads();
  if (_lane < _step) _state = _merge(_state, _states[_step]);
  __syncthreads();
}}
if (_i < _results && !_lane) {{
  const _type_reduce a = _state; {outputs}
  {post_map_expr};
}}"""


class ReductionKernel:
    """Plain C runs as a reduction of Warpsmith's own, on any device. Other code is CUDA source."""

    def __init__(
        self,
        in_params: str,
        out_params: str,
        map_expr: str,
        reduce_expr: str,
        post_map_expr: str,
        identity: object,
        name: str = "reduce_kernel",
        reduce_type: DTypeLike | None = None,
        reduce_dims: bool = True,
        preamble: str = "",
        options: Sequence[str] = (),
    ) -> None:
        if not name.isidentifier():
            raise ValueError(f"a kernel's name must be an identifier, not {name!r}")
        self.in_params, self.out_params = map(_parameters.parse, (in_params, out_params))
        self.params = self.in_params + self.out_params
        self.nin, self.nout, self.nargs = map(len, (self.in_params, self.out_params, self.params))
        self.map_expr, self.reduce_expr, self.post_map_expr = map_expr, reduce_expr, post_map_expr
        self.identity = "" if identity is None else str(identity)
        self.name, self.preamble, self.options = name, preamble, tuple(options)
        self.reduce_type, self.reduce_dims = reduce_type, reduce_dims
        self._needs_cuda = bool(options) or not self.identity
        self._needs_cuda |= _parameters.needs_cuda(
            self.params, map_expr, reduce_expr, post_map_expr, self.identity, preamble
        )
        self._snippets: dict[Any, tuple[ws.Reduction, ws.Elementwise]] = {}
        self._launchers: dict[Any, Launcher] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_snippets": {}, "_launchers": {}}

    def __call__(
        self,
        *args: Any,
        out: ws.Array | None = None,
        axis: Any = None,
        keepdims: bool = False,
        stream: Stream | None = None,
    ) -> Any:
        if stream is not None:
            with stream:
                return self(*args, out=out, axis=axis, keepdims=keepdims)
        values = list(map(_parameters.as_argument, args if out is None else (*args, out)))
        if len(values) not in (self.nin, self.nargs):
            raise TypeError(
                f"{self.name} takes {self.nin} or {self.nargs} arguments, not {len(values)}"
            )
        types = _parameters.find_types(self.name, self.params, values)
        inputs = _parameters.converted(self.in_params, values, types)
        shape = _parameters.common_shape(self.in_params, inputs)
        if shape is None:
            raise ValueError(f"{self.name} needs an array that is not raw among its inputs")
        axes = tuple(range(len(shape))) if axis is None else normalize_axis_tuple(axis, len(shape))
        if not self.identity and any(not shape[axis] for axis in axes):
            raise ValueError(f"{self.name} has no identity, so it cannot reduce no elements")
        kept = tuple(
            1 if i in axes else n for i, n in enumerate(shape) if keepdims or i not in axes
        )
        outputs = _parameters.outputs_for(self.out_params, values[self.nin :], types, kept)
        if not self._as_snippets(inputs, outputs, types, axes, keepdims):
            self._as_cuda([*inputs, *outputs], types, shape, sorted(axes))
        return outputs[0] if self.nout == 1 else tuple(outputs)

    def _state(self, types: Types) -> np.dtype[Any] | str:
        """The type of a and b: a dtype, or the name of one that only the compiler knows."""
        given = self.out_params[0].type if self.reduce_type is None else self.reduce_type
        if not isinstance(given, str):
            return np.dtype(given)
        return types.get(given, _generated.DTYPES.get(given, given))

    def _as_snippets(
        self, inputs: list[Any], outputs: list[ws.Array], types: Types, axes: Any, keepdims: bool
    ) -> bool:
        state, key = self._state(types), tuple(types.items())
        if self._needs_cuda or isinstance(state, str):
            return False
        types = types | {state.name: state}
        if not _parameters.fits_snippet(types):
            return False
        try:
            if key not in self._snippets:
                self._snippets[key] = self._make_snippets(types, state)
            reduce, finish = self._snippets[key]
            finish(reduce(*inputs, axis=axes, keepdims=keepdims), out=tuple(outputs))
        except (ws.CompileError, ValueError):
            if ws.default_device().kind == "opencl":
                raise
            self._needs_cuda = True
        return not self._needs_cuda

    def _make_snippets(
        self, types: Types, state: np.dtype[Any]
    ) -> tuple[ws.Reduction, ws.Elementwise]:
        preamble = _parameters.snippet_preamble(types, self.preamble)
        inputs = _parameters.snippet_list(self.in_params, types)
        outputs = _parameters.snippet_list(self.out_params, types)
        texts = self.map_expr, self.reduce_expr, self.identity
        return (
            ws.Reduction(inputs, f"{state} _state", *texts, preamble=preamble, name=self.name),
            ws.Elementwise(
                f"{state} a", outputs, self.post_map_expr, preamble=preamble, name=self.name
            ),
        )

    def _as_cuda(
        self, values: list[Any], types: Types, shape: tuple[int, ...], axes: list[int]
    ) -> None:
        others = [axis for axis in range(len(shape)) if axis not in axes]
        results, length = (math.prod(shape[axis] for axis in part) for part in (others, axes))
        if not results:
            return
        forms = []
        for index, (p, value) in enumerate(zip(self.params, values, strict=True)):
            is_item = index < self.nin and not p.is_raw
            if is_item and isinstance(value, ws.Array):
                values[index] = ws.broadcast_to(value, shape).transpose([*others, *axes])
            forms.append(_generated.form_of(values[index], is_item))
        key = ws.default_device(), *types.items(), *forms
        if key not in self._launchers:
            self._launchers[key] = self._build(types, forms)
        # Each thread has an element to start from, unless there is none at all.
        lanes = min(_THREADS, 1 << max(length.bit_length() - 1, 0))
        lanes = lanes if ws.default_device().is_gpu else 1
        blocks = -(-results * lanes // _THREADS)
        _generated.launch(self._launchers[key], values, (results, length, lanes), blocks, _THREADS)

    def _build(self, types: Types, forms: list[_generated.Form | None]) -> Launcher:
        def elements(pairs: list[tuple[Parameter, Any]], index: str) -> str:
            return " ".join(_generated.element(p, form, index) for p, form in pairs)

        pairs, state = list(zip(self.params, forms, strict=True)), self._state(types)
        body = _BODY.format(
            state=state if isinstance(state, str) else _generated.c_name(state),
            threads=_THREADS,
            inputs=elements(pairs[: self.nin], "_i * _length + _J"),
            outputs=elements(pairs[self.nin :], "_i"),
            **vars(self),
        )
        names = "".join(
            f"typedef {_generated.c_name(types[p.type])} type_{side}{index}_raw;"
            for side, parameters in (("in", self.in_params), ("out", self.out_params))
            for index, p in enumerate(parameters)
        )
        return _generated.build(
            self.name, self.params, forms, types, 3, f"{names} {self.preamble}", body, self.options
        )
