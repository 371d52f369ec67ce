"""Elementwise statements as whole kernels, for libraries that launch those themselves."""

from typing import Any

import numpy as np

from .._runtime.devices import Context
from .._runtime.kernels import Kernel
from .._runtime.programs import Program
from .._runtime.source import preamble_for
from .dtypes import (
    Arguments,
    DtypedArgument,
    ScalarArg,
    get_arg_offset_adjuster_code,
    parse_arg_list,
)

__all__ = ["get_elwise_kernel", "get_elwise_kernel_and_types", "get_elwise_program"]

_LOOP = """{preamble}
__kernel void {name}({parameters}) {{
  const int lid = get_local_id(0), gsize = get_global_size(0);
  const int work_group_start = get_local_size(0) * get_group_id(0);
  {offsets}
  {loop_prep};
  for (long i = {start} + (long)(work_group_start + lid) * {step};
       {step} > 0 ? i < {stop} : i > {stop}; i += (long)gsize * {step}) {{
    {operation}
  ;}}
  {after_loop};
}}
"""


def _bounds(use_range: bool) -> dict[str, str]:
    names = ("start", "stop", "step")
    return dict(zip(names, names if use_range else ("0", "n", "1"), strict=True))


def get_elwise_program(
    context: Context,
    arguments: list[DtypedArgument],
    operation: str,
    name: str = "elwise_kernel",
    options: Any = None,
    preamble: str = "",
    loop_prep: str = "",
    after_loop: str = "",
    use_range: bool = False,
) -> Program:
    """The arguments end with n, or with start, stop and step."""
    parameters = ", ".join(argument.declarator() for argument in arguments)
    source = _LOOP.format(
        preamble=preamble_for(preamble, parameters, operation),
        name=name,
        parameters=parameters,
        offsets=get_arg_offset_adjuster_code(arguments),
        loop_prep=loop_prep,
        operation=operation,
        after_loop=after_loop,
        **_bounds(use_range),
    )
    return Program(context, source).build(options)


def get_elwise_kernel_and_types(
    context: Context,
    arguments: Arguments,
    operation: str,
    name: str = "elwise_kernel",
    options: Any = None,
    preamble: str = "",
    use_range: bool = False,
    **texts: str,
) -> tuple[Kernel, list[DtypedArgument]]:
    parsed = parse_arg_list(arguments, with_offset=True)
    parsed += [ScalarArg(np.int64, n) for n in _bounds(use_range).values() if n.isalpha()]
    program = get_elwise_program(
        context, parsed, operation, name, options, preamble, use_range=use_range, **texts
    )
    kernel = Kernel(program, name)
    kernel.set_arg_types(parsed)
    return kernel, parsed


def get_elwise_kernel(
    context: Context,
    arguments: Arguments,
    operation: str,
    name: str = "elwise_kernel",
    options: Any = None,
    **others: Any,
) -> Kernel:
    return get_elwise_kernel_and_types(context, arguments, operation, name, options, **others)[0]
