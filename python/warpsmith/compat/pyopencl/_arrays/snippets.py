"""What the elementwise, reduction and scan kernels share."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import DTypeLike

from .... import _adapters
from ..._types import Declaration
from .._array import Array
from .._errors import translate
from .._runtime.queues import CommandQueue
from .._runtime.source import preamble_for, split_options
from .dtypes import dtype_to_ctype


class Snippet(_adapters.Indexed):
    _translate = staticmethod(translate)

    def __init__(
        self,
        parameters: tuple[Declaration, ...],
        body: str,
        name: str,
        options: Any,
        preamble: str,
        dtype: DTypeLike | None = None,
        combine: str | None = None,
        identity: str | None = None,
        index_type: str | None = None,
    ) -> None:
        if not any(parameter.is_pointer for parameter in parameters):
            raise RuntimeError(f"{name} needs a pointer among its arguments")
        result_type = None if dtype is None else dtype_to_ctype(dtype)
        types = (parameter.type_name for parameter in parameters)
        super().__init__(
            parameters,
            body,
            tuple(split_options(options)),
            preamble=preamble_for(preamble, body, result_type or "", *types),
            name=name,
            index_type=index_type,
            result_type=result_type,
            result_dtype=dtype,
            combine=combine,
            identity=identity,
        )


def first_array(arguments: Iterable[Any]) -> Array | None:
    return next((argument for argument in arguments if isinstance(argument, Array)), None)


def queue_for(arguments: Iterable[Any], queue: CommandQueue | None) -> CommandQueue:
    if queue is not None:
        return queue
    arrays = [argument for argument in arguments if isinstance(argument, Array)]
    if not arrays:
        raise TypeError("the call needs an Array among its arguments, or a queue")
    return next(filter(None, (array.queue for array in arrays)), None) or arrays[0]._queue_or()
