"""What the elementwise, reduction and scan kernels share."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .... import _adapters
from ..._array import CompatArray
from .._errors import translate
from .._runtime.contexts import Stream, scope
from .._runtime.source import headers_for, translate_options
from .dtypes import declarations, dtype_to_ctype


class Snippet(_adapters.Indexed):
    _translate = staticmethod(translate)

    def __init__(
        self,
        arguments: Any,
        body: str,
        name: str,
        options: Iterable[str] | None,
        preamble: str,
        dtype: DTypeLike | None = None,
        combine: str | None = None,
        identity: str | None = None,
    ) -> None:
        parameters = declarations(arguments)
        if not any(parameter.is_pointer for parameter in parameters):
            raise RuntimeError(f"{name} needs a pointer among its arguments")
        result_type = None if dtype is None else dtype_to_ctype(np.dtype(dtype))
        text = " ".join([body, preamble, result_type or "", *(p.type_name for p in parameters)])
        headers = headers_for("") + "#include <pycuda-complex.hpp>\n" * ("pycuda::" in text)
        headers += "#include <cuda_fp16.h>\n" * ("half" in text.replace("__half", " half").split())
        super().__init__(
            parameters,
            body,
            tuple(translate_options(options)),
            preamble=f"{headers}#line 1\n{preamble}",
            name=name,
            index_type="size_t",
            result_type=result_type,
            result_dtype=dtype,
            combine=combine,
            identity=identity,
        )
        self.name = name

    def _first_array(self, arguments: Iterable[Any]) -> CompatArray:
        for argument in arguments:
            if isinstance(argument, CompatArray):
                return argument
        raise TypeError(f"{self.name} needs a GPUArray among its arguments")

    def _scope(self, arguments: Iterable[Any], stream: Stream | None) -> scope:
        return scope(stream, self._first_array(arguments)._native.device, translate)
