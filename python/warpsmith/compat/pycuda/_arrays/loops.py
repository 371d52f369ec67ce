"""Elementwise statements as whole kernels, for libraries that launch those themselves.

Each takes its arguments, and then the number of elements. Any grid covers them all.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._runtime.modules import Function
from ..compiler import SourceModule
from ..tools import context_dependent_memoize
from .dtypes import ScalarArg, VectorArg, declarations, dtype_to_ctype

_Arguments = list[VectorArg | ScalarArg]

_LOOP = """#include <pycuda-complex.hpp>
{preamble}
extern "C" __global__ void {name}({parameters}) {{
  const unsigned tid = threadIdx.x, total_threads = gridDim.x * blockDim.x;
  const unsigned cta_start = blockDim.x * blockIdx.x;
  {loop_prep};
  for (long long i = {start} + (long long)(cta_start + tid) * {step};
       {step} > 0 ? i < {stop} : i > {stop}; i += (long long)total_threads * {step}) {{
    {operation}
  ;}}
  {after_loop};
}}
"""


def build_loop(
    parameters: str,
    bounds: Sequence[str],
    operation: str,
    name: str,
    options: Iterable[str] | None,
    preamble: str = "",
    loop_prep: str = "",
    after_loop: str = "",
) -> SourceModule:
    """The bounds are the expressions for the loop's start, stop and step."""
    texts = {"preamble": preamble, "loop_prep": loop_prep, "after_loop": after_loop}
    texts |= dict(zip(("start", "stop", "step"), bounds, strict=True))
    source = _LOOP.format(name=name, parameters=parameters, operation=operation, **texts)
    return SourceModule(source, options=options)


def _module_maker(*bounds: str) -> Any:
    def get_module(
        arguments: _Arguments,
        operation: str,
        name: str = "kernel",
        keep: bool = False,
        options: Iterable[str] | None = None,
        preamble: str = "",
        loop_prep: str = "",
        after_loop: str = "",
    ) -> SourceModule:
        parameters = ", ".join(argument.declarator() for argument in arguments)
        return build_loop(
            parameters, bounds, operation, name, options, preamble, loop_prep, after_loop
        )

    return get_module


get_elwise_module = _module_maker("0", "(long long)n", "1")
get_elwise_range_module = _module_maker("start", "stop", "step")


def get_elwise_kernel_and_types(
    arguments: Any,
    operation: str,
    name: str = "kernel",
    keep: bool = False,
    options: Iterable[str] | None = None,
    use_range: bool = False,
    **texts: str,
) -> tuple[SourceModule, Function, _Arguments]:
    parsed: _Arguments = [
        (VectorArg if item.is_pointer else ScalarArg)(item.dtype, item.name)
        for item in declarations(arguments)
    ]
    if use_range:
        parsed += [ScalarArg(np.intp, bound) for bound in ("start", "stop", "step")]
    else:
        parsed.append(ScalarArg(np.uintp, "n"))
    build = get_elwise_range_module if use_range else get_elwise_module
    module = build(parsed, operation, name, keep, options, **texts)
    return module, module.get_function(name).prepare([a.struct_char for a in parsed]), parsed


def get_elwise_kernel(
    arguments: Any,
    operation: str,
    name: str = "kernel",
    keep: bool = False,
    options: Iterable[str] | None = None,
    **others: Any,
) -> Function:
    return get_elwise_kernel_and_types(arguments, operation, name, keep, options, **others)[1]


@context_dependent_memoize
def _kernel(names: str, operation: str, *dtypes: DTypeLike) -> Function:
    """A name with a star is a pointer."""
    pairs = zip(dtypes, names.split(), strict=True)
    arguments = ", ".join(f"{dtype_to_ctype(dtype)} {name}" for dtype, name in pairs)
    return get_elwise_kernel(arguments, operation)


def _at(is_scalar: bool) -> str:
    return "[0]" if is_scalar else "[i]"


@context_dependent_memoize
def get_linear_combination_kernel(
    summand_descriptors: Sequence[tuple[bool, DTypeLike, DTypeLike]], dtype_z: DTypeLike
) -> tuple[Function, list[Any]]:
    """Each summand is (whether its factor is on the device, that one's dtype, the array's).

    A factor on the device is no argument, but bound to the next of the texture references.
    """
    arguments, terms, textures = [], [], {}
    for k, (is_on_device, factor, vector) in enumerate(summand_descriptors):
        if is_on_device:
            kind = dtype_to_ctype(factor, with_fp_tex_hack=True)
            textures[f"tex_a{k}"] = f"texture<{kind}, 1, cudaReadModeElementType> tex_a{k};\n"
        else:
            arguments.append(f"{dtype_to_ctype(factor)} a{k}")
        arguments.append(f"{dtype_to_ctype(vector)} *x{k}")
        terms.append(f"fp_tex1Dfetch(tex_a{k}, 0) * x{k}[i]" if is_on_device else f"a{k} * x{k}[i]")
    module, function, _ = get_elwise_kernel_and_types(
        ", ".join([*arguments, f"{dtype_to_ctype(dtype_z)} *z"]),
        f"z[i] = {' + '.join(terms)}",
        "linear_combination",
        preamble="#include <pycuda-helpers.hpp>\n" * bool(textures) + "".join(textures.values()),
    )
    return function, [module.get_texref(name) for name in textures]


@context_dependent_memoize
def _gather(
    dtype: DTypeLike, count: int, head: str, tail: str, statement: str
) -> tuple[Function, list[Any]]:
    """In `tail` and `statement`, @ is the number of each array. Its source is a texture."""
    numbers, kind = [str(k) for k in range(count)], dtype_to_ctype(dtype, with_fp_tex_hack=True)
    lists = (
        part.replace("@", k) for part in (f"{dtype_to_ctype(dtype)} *dest@", tail) for k in numbers
    )
    textures = "".join(
        f"texture<{kind}, 1, cudaReadModeElementType> tex_src{k};\n" for k in numbers
    )
    module, function, _ = get_elwise_kernel_and_types(
        ", ".join(filter(None, [head, *lists])),
        "".join(statement.replace("@", k) for k in numbers),
        "take",
        preamble=f"#include <pycuda-helpers.hpp>\n{textures}",
    )
    return function, [module.get_texref(f"tex_src{k}") for k in numbers]


def get_take_kernel(
    dtype: DTypeLike, idx_dtype: DTypeLike, vec_count: int = 1
) -> tuple[Function, list[Any]]:
    statement = "dest@[i] = fp_tex1Dfetch(tex_src@, idx[i]);"
    return _gather(dtype, vec_count, f"{dtype_to_ctype(idx_dtype)} *idx", "", statement)


def get_take_put_kernel(
    dtype: DTypeLike, idx_dtype: DTypeLike, with_offsets: bool, vec_count: int = 1
) -> tuple[Function, list[Any]]:
    index = dtype_to_ctype(idx_dtype)
    return _gather(
        dtype,
        vec_count,
        f"{index} *to, {index} *at",
        f"{index} offset@" * with_offsets,
        f"dest@[to[i]] = fp_tex1Dfetch(tex_src@, at[i]{' + offset@' * with_offsets});",
    )


def get_put_kernel(dtype: DTypeLike, idx_dtype: DTypeLike, vec_count: int = 1) -> Function:
    names = [f"*{side}{k}" for side in ("dest", "src") for k in range(vec_count)]
    operation = "".join(f"dest{k}[to[i]] = src{k}[i];" for k in range(vec_count))
    return _kernel(" ".join(["*to", *names]), operation, idx_dtype, *[dtype] * len(names))


def get_copy_kernel(dtype_dest: DTypeLike, dtype_src: DTypeLike) -> Function:
    return _kernel("*dest *src", "dest[i] = src[i]", dtype_dest, dtype_src)


def get_fill_kernel(dtype: DTypeLike) -> Function:
    return _kernel("a *z", "z[i] = a", dtype, dtype)


def get_reverse_kernel(dtype: DTypeLike) -> Function:
    return _kernel("*y *z", "z[i] = y[n - 1 - i]", dtype, dtype)


def get_arange_kernel(dtype: DTypeLike) -> Function:
    return _kernel("*z start step", "z[i] = start + (decltype(step))i * step", dtype, dtype, dtype)


def get_axpbyz_kernel(
    dtype_x: DTypeLike,
    dtype_y: DTypeLike,
    dtype_z: DTypeLike,
    x_is_scalar: bool = False,
    y_is_scalar: bool = False,
) -> Function:
    operation = f"z[i] = a * x{_at(x_is_scalar)} + b * y{_at(y_is_scalar)}"
    return _kernel("a *x b *y *z", operation, dtype_x, dtype_x, dtype_y, dtype_y, dtype_z)


def get_axpbz_kernel(dtype_x: DTypeLike, dtype_z: DTypeLike) -> Function:
    return _kernel("a *x b *z", "z[i] = a * x[i] + b", dtype_z, dtype_x, dtype_z, dtype_z)


def get_binary_op_kernel(
    dtype_x: DTypeLike,
    dtype_y: DTypeLike,
    dtype_z: DTypeLike,
    operator: str,
    x_is_scalar: bool = False,
    y_is_scalar: bool = False,
) -> Function:
    operation = f"z[i] = x{_at(x_is_scalar)} {operator} y{_at(y_is_scalar)}"
    return _kernel("*x *y *z", operation, dtype_x, dtype_y, dtype_z)


def get_scalar_op_kernel(
    dtype_x: DTypeLike, dtype_a: DTypeLike, dtype_y: DTypeLike, operator: str
) -> Function:
    return _kernel("*x a *y", f"y[i] = x[i] {operator} a", dtype_x, dtype_a, dtype_y)


def get_rdivide_elwise_kernel(dtype_x: DTypeLike, dtype_z: DTypeLike) -> Function:
    return _kernel("*x y *z", "z[i] = y / x[i]", dtype_x, dtype_z, dtype_z)


def get_unary_func_kernel(
    func_name: str, in_dtype: DTypeLike, out_dtype: DTypeLike | None = None
) -> Function:
    result = in_dtype if out_dtype is None else out_dtype
    return _kernel("*y *z", f"z[i] = {func_name}(y[i])", in_dtype, result)


def get_binary_func_kernel(
    func: str, dtype_x: DTypeLike, dtype_y: DTypeLike, dtype_z: DTypeLike
) -> Function:
    return _kernel("*x *y *z", f"z[i] = {func}(x[i], y[i])", dtype_x, dtype_y, dtype_z)


def get_binary_func_scalar_kernel(
    func: str, dtype_x: DTypeLike, dtype_y: DTypeLike, dtype_z: DTypeLike
) -> Function:
    return _kernel("*x y *z", f"z[i] = {func}(x[i], y)", dtype_x, dtype_y, dtype_z)


def get_real_kernel(dtype: DTypeLike, real_dtype: DTypeLike) -> Function:
    return get_unary_func_kernel("pycuda::real", dtype, real_dtype)


def get_imag_kernel(dtype: DTypeLike, real_dtype: DTypeLike) -> Function:
    return get_unary_func_kernel("pycuda::imag", dtype, real_dtype)


def get_conj_kernel(dtype: DTypeLike, conj_dtype: DTypeLike) -> Function:
    return get_unary_func_kernel("pycuda::conj", dtype, conj_dtype)


def get_logical_not_kernel(dtype_x: DTypeLike, dtype_out: DTypeLike) -> Function:
    return get_unary_func_kernel("!", dtype_x, dtype_out)


def get_binary_minmax_kernel(
    func: str, dtype_x: DTypeLike, dtype_y: DTypeLike, dtype_z: DTypeLike, use_scalar: bool
) -> Function:
    name = "f" * (np.result_type(dtype_x, dtype_y).kind == "f") + func
    make = get_binary_func_scalar_kernel if use_scalar else get_binary_func_kernel
    return make(name, dtype_x, dtype_y, dtype_z)


def get_pow_array_kernel(
    dtype_x: DTypeLike,
    dtype_y: DTypeLike,
    dtype_z: DTypeLike,
    is_base_array: bool,
    is_exp_array: bool,
) -> Function:
    names = f"{'*' * is_base_array}x {'*' * is_exp_array}y *z"
    operation = f"z[i] = pow(x{'[i]' * is_base_array}, y{'[i]' * is_exp_array})"
    return _kernel(names, operation, dtype_x, dtype_y, dtype_z)


def _of_floats(operation: str) -> Callable[[], Function]:
    return lambda: _kernel("*x *y *z", operation, *[np.float32] * 3)


get_fmod_kernel = _of_floats("z[i] = fmodf(x[i], y[i])")
get_ldexp_kernel = _of_floats("z[i] = ldexpf(x[i], y[i])")
get_modf_kernel = _of_floats("z[i] = modff(x[i], &y[i])")
get_frexp_kernel = _of_floats("int exponent; y[i] = frexpf(x[i], &exponent); z[i] = exponent")


def _chooser(test: str, crit_dtype: DTypeLike, dtype: DTypeLike) -> Function:
    operation = f"z[i] = crit[i] {test} ? x[i] : y[i]"
    return _kernel("*crit *x *y *z", operation, crit_dtype, dtype, dtype, dtype)


def get_if_positive_kernel(crit_dtype: DTypeLike, dtype: DTypeLike) -> Function:
    return _chooser("> 0", crit_dtype, dtype)


def get_where_kernel(crit_dtype: DTypeLike, dtype: DTypeLike) -> Function:
    return _chooser("!= 0", crit_dtype, dtype)


__all__ = [name for name in dir() if name.startswith("get_")]
