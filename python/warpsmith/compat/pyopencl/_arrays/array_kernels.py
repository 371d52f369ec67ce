"""The operations of arrays as whole kernels, for libraries that launch those themselves.

Each takes its results, its operands, and then the number of elements.
"""

import enum
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._array import Array
from .._runtime.devices import Context
from .._runtime.kernels import Kernel
from ..tools import context_dependent_memoize
from .dtypes import converted, dtype_to_ctype
from .loops import get_elwise_kernel

_BESSEL = "#include <pyopencl-complex.h>\n#include <warpsmith-bessel.cl>"
_COMPLEX_FUNCTIONS = {"+": "add", "-": "sub", "*": "mul", "/": "divide", "pow": "pow"}
_F4, _F8 = np.dtype(np.float32), np.dtype(np.float64)

_Term = tuple[str, DTypeLike]  # an expression and its type


class ArgumentKind(enum.Enum):
    ARRAY = enum.auto()
    DEV_SCALAR = enum.auto()
    SCALAR = enum.auto()


def get_argument_kind(v: Any) -> ArgumentKind:
    if not isinstance(v, Array):
        return ArgumentKind.SCALAR
    return ArgumentKind.ARRAY if v.shape else ArgumentKind.DEV_SCALAR


def get_decl_and_access_for_kind(name: str, kind: ArgumentKind) -> tuple[str, str]:
    if kind is ArgumentKind.SCALAR:
        return name, name
    return f"*{name}", _at(name, kind is ArgumentKind.DEV_SCALAR)


def _at(name: str, is_scalar: bool) -> str:
    return f"{name}[{0 if is_scalar else 'i'}]"


@context_dependent_memoize
def _kernel(
    context: Context,
    names: str,
    operation: str,
    *dtypes: DTypeLike,
    preamble: str = "",
    name: str | None = None,
) -> Kernel:
    """A name with a star is a pointer."""
    pairs = zip(dtypes, names.split(), strict=True)
    arguments = ", ".join(f"{dtype_to_ctype(dtype)} {own}" for dtype, own in pairs)
    return get_elwise_kernel(
        context, arguments, operation, name or "elwise_kernel", preamble=preamble
    )


def _combine(operator: str, a: _Term, b: _Term, dtype: DTypeLike) -> _Term:
    """It is computed in a type that holds both operands and the result."""
    common = np.result_type(a[1], b[1], dtype)
    if operator == "pow" and common.kind in "iu":
        common = _F8
    left, right = (converted(*term, common) for term in (a, b))
    if common.kind == "c":
        return (
            f"{dtype_to_ctype(common)[:-1]}{_COMPLEX_FUNCTIONS[operator]}({left}, {right})",
            common,
        )
    return (
        f"pow({left}, {right})" if operator == "pow" else f"({left} {operator} {right})"
    ), common


def _store(value: _Term, dtype: DTypeLike, name: str = "z") -> str:
    return f"{name}[i] = {converted(*value, dtype)}"


def _each(text: str, count: int) -> str:
    """The text for each of several arrays, with its number for @."""
    return " ".join(text.replace("@", str(k)) for k in range(count))


def get_take_kernel(
    context: Context, dtype: DTypeLike, idx_dtype: DTypeLike, vec_count: int = 1
) -> Kernel:
    dests, sources, operation = (
        _each(text, vec_count) for text in ("*dest@", "*src@", "dest@[i] = src@[idx[i]];")
    )
    return _kernel(
        context, f"{dests} {sources} *idx", operation, *[dtype] * (2 * vec_count), idx_dtype
    )


def get_take_put_kernel(
    context: Context, dtype: DTypeLike, idx_dtype: DTypeLike, with_offsets: bool, vec_count: int = 1
) -> Kernel:
    dests, sources, offsets = (
        _each(n, vec_count) for n in ("*dest@", "*src@", "offset@" * with_offsets)
    )
    operation = _each(f"dest@[to[i]] = src@[at[i]{' + offset@' * with_offsets}];", vec_count)
    arrays, numbers = [dtype] * vec_count, [idx_dtype] * (vec_count * with_offsets)
    dtypes = *arrays, idx_dtype, idx_dtype, *arrays, *numbers
    return _kernel(context, f"{dests} *to *at {sources} {offsets}", operation, *dtypes)


def get_put_kernel(
    context: Context, dtype: DTypeLike, idx_dtype: DTypeLike, vec_count: int = 1
) -> Kernel:
    """It ends with two arrays: whether each source's first element fills, and their lengths."""
    names = f"{_each('*dest@', vec_count)} *to {_each('*src@', vec_count)} *fills *lengths"
    operation = _each("dest@[to[i]] = src@[fills[@] ? 0 : i % lengths[@]];", vec_count)
    arrays = [dtype] * vec_count
    return _kernel(context, names, operation, *arrays, idx_dtype, *arrays, np.uint8, np.int64)


def get_copy_kernel(context: Context, dtype_dest: DTypeLike, dtype_src: DTypeLike) -> Kernel:
    return _kernel(context, "*z *x", _store(("x[i]", dtype_src), dtype_dest), dtype_dest, dtype_src)


def get_fill_kernel(context: Context, dtype: DTypeLike) -> Kernel:
    return _kernel(context, "*z a", "z[i] = a", dtype, dtype)


def get_reverse_kernel(context: Context, dtype: DTypeLike) -> Kernel:
    return _kernel(context, "*z *y", "z[i] = y[n - 1 - i]", dtype, dtype)


def get_arange_kernel(context: Context, dtype: DTypeLike) -> Kernel:
    steps = _combine("*", (converted("i", np.int64, dtype), dtype), ("step", dtype), dtype)
    operation = _store(_combine("+", ("start", dtype), steps, dtype), dtype)
    return _kernel(context, "*z start step", operation, dtype, dtype, dtype)


def get_diff_kernel(context: Context, dtype: DTypeLike) -> Kernel:
    operation = _store(_combine("-", ("x[i + 1]", dtype), ("x[i]", dtype), dtype), dtype)
    return _kernel(context, "*z *x", operation, dtype, dtype)


def get_axpbyz_kernel(
    context: Context,
    dtype_x: DTypeLike,
    dtype_y: DTypeLike,
    dtype_z: DTypeLike,
    x_is_scalar: bool = False,
    y_is_scalar: bool = False,
) -> Kernel:
    ax = _combine("*", ("a", dtype_z), (_at("x", x_is_scalar), dtype_x), dtype_z)
    by = _combine("*", ("b", dtype_z), (_at("y", y_is_scalar), dtype_y), dtype_z)
    operation = _store(_combine("+", ax, by, dtype_z), dtype_z)
    return _kernel(context, "*z a *x b *y", operation, dtype_z, dtype_z, dtype_x, dtype_z, dtype_y)


def get_axpbz_kernel(
    context: Context, dtype_a: DTypeLike, dtype_x: DTypeLike, dtype_b: DTypeLike, dtype_z: DTypeLike
) -> Kernel:
    ax = _combine("*", ("a", dtype_a), ("x[i]", dtype_x), dtype_z)
    operation = _store(_combine("+", ax, ("b", dtype_b), dtype_z), dtype_z)
    return _kernel(context, "*z a *x b", operation, dtype_z, dtype_a, dtype_x, dtype_b)


def _of_two(operator: str) -> Any:
    def get_kernel(
        context: Context,
        dtype_x: DTypeLike,
        dtype_y: DTypeLike,
        dtype_z: DTypeLike,
        x_is_scalar: bool = False,
        y_is_scalar: bool = False,
    ) -> Kernel:
        x, y = (_at("x", x_is_scalar), dtype_x), (_at("y", y_is_scalar), dtype_y)
        operation = _store(_combine(operator, x, y, dtype_z), dtype_z)
        return _kernel(context, "*z *x *y", operation, dtype_z, dtype_x, dtype_y)

    return get_kernel


get_multiply_kernel, get_divide_kernel = _of_two("*"), _of_two("/")


def get_rdivide_elwise_kernel(
    context: Context, dtype_x: DTypeLike, dtype_y: DTypeLike, dtype_z: DTypeLike
) -> Kernel:
    operation = _store(_combine("/", ("y", dtype_y), ("x[i]", dtype_x), dtype_z), dtype_z)
    return _kernel(context, "*z *x y", operation, dtype_z, dtype_x, dtype_y)


def get_pow_kernel(
    context: Context,
    dtype_x: DTypeLike,
    dtype_y: DTypeLike,
    dtype_z: DTypeLike,
    is_base_array: bool,
    is_exp_array: bool,
) -> Kernel:
    x, y = (f"x{'[i]' * is_base_array}", dtype_x), (f"y{'[i]' * is_exp_array}", dtype_y)
    power, common = _combine("pow", x, y, dtype_z)
    is_whole = np.dtype(dtype_z).kind in "iu"
    operation = _store((f"rint({power})" if is_whole else power, common), dtype_z)
    names = f"*z {'*' * is_base_array}x {'*' * is_exp_array}y"
    return _kernel(context, names, operation, dtype_z, dtype_x, dtype_y)


def get_unary_func_kernel(
    context: Context, func_name: str, in_dtype: DTypeLike, out_dtype: DTypeLike | None = None
) -> Kernel:
    result = in_dtype if out_dtype is None else out_dtype
    return _kernel(context, "*z *y", f"z[i] = {func_name}(y[i])", result, in_dtype)


def get_unop_kernel(
    context: Context, operator: str, res_dtype: DTypeLike, in_dtype: DTypeLike
) -> Kernel:
    return get_unary_func_kernel(context, operator, in_dtype, res_dtype)


def get_logical_not_kernel(context: Context, in_dtype: DTypeLike) -> Kernel:
    return get_unary_func_kernel(context, "0 == ", in_dtype, np.int8)


def get_array_scalar_binop_kernel(
    context: Context, operator: str, dtype_res: DTypeLike, dtype_a: DTypeLike, dtype_b: DTypeLike
) -> Kernel:
    return _kernel(context, "*z *a b", f"z[i] = a[i] {operator} b", dtype_res, dtype_a, dtype_b)


def get_array_binop_kernel(
    context: Context,
    operator: str,
    dtype_res: DTypeLike,
    dtype_a: DTypeLike,
    dtype_b: DTypeLike,
    a_is_scalar: bool = False,
    b_is_scalar: bool = False,
) -> Kernel:
    operation = f"z[i] = {_at('a', a_is_scalar)} {operator} {_at('b', b_is_scalar)}"
    return _kernel(context, "*z *a *b", operation, dtype_res, dtype_a, dtype_b)


def get_array_scalar_comparison_kernel(
    context: Context, operator: str, dtype_a: DTypeLike
) -> Kernel:
    return get_array_scalar_binop_kernel(context, operator, np.int8, dtype_a, dtype_a)


def get_array_comparison_kernel(
    context: Context, operator: str, dtype_a: DTypeLike, dtype_b: DTypeLike
) -> Kernel:
    return get_array_binop_kernel(context, operator, np.int8, dtype_a, dtype_b)


def _calling(as_floats: bool) -> Any:
    def get_kernel(
        context: Context,
        func_name: str,
        x_dtype: DTypeLike,
        y_dtype: DTypeLike,
        out_dtype: DTypeLike,
        preamble: str = "",
        name: str | None = None,
    ) -> Kernel:
        cast = f"({dtype_to_ctype(np.result_type(x_dtype, y_dtype, _F4))})" if as_floats else ""
        operation, dtypes = (
            f"z[i] = {func_name}({cast}x[i], {cast}y[i])",
            (out_dtype, x_dtype, y_dtype),
        )
        return _kernel(context, "*z *x *y", operation, *dtypes, preamble=preamble, name=name)

    return get_kernel


get_binary_func_kernel, get_float_binary_func_kernel = _calling(False), _calling(True)


def get_fmod_kernel(
    context: Context,
    out_dtype: DTypeLike = _F4,
    arg_dtype: DTypeLike = _F4,
    mod_dtype: DTypeLike = _F4,
) -> Any:
    return get_float_binary_func_kernel(context, "fmod", arg_dtype, mod_dtype, out_dtype)


def get_modf_kernel(
    context: Context,
    int_dtype: DTypeLike = _F4,
    frac_dtype: DTypeLike = _F4,
    x_dtype: DTypeLike = _F4,
) -> Kernel:
    operation = f"{dtype_to_ctype(x_dtype)} own; rest[i] = modf(x[i], &own); whole[i] = own"
    return _kernel(context, "*whole *rest *x", operation, int_dtype, frac_dtype, x_dtype)


def get_frexp_kernel(
    context: Context,
    sign_dtype: DTypeLike = _F4,
    exp_dtype: DTypeLike = _F4,
    x_dtype: DTypeLike = _F4,
) -> Kernel:
    operation = "int own; z[i] = frexp(x[i], &own); exponent[i] = own"
    return _kernel(context, "*z *exponent *x", operation, sign_dtype, exp_dtype, x_dtype)


def get_ldexp_kernel(
    context: Context,
    out_dtype: DTypeLike = _F4,
    sig_dtype: DTypeLike = _F4,
    expt_dtype: DTypeLike = _F4,
) -> Kernel:
    operation = "z[i] = ldexp(x[i], (int)y[i])"
    return _kernel(context, "*z *x *y", operation, out_dtype, sig_dtype, expt_dtype)


def get_minmaximum_kernel(
    context: Context,
    minmax: str,
    dtype_z: DTypeLike,
    dtype_x: DTypeLike,
    dtype_y: DTypeLike,
    kind_x: ArgumentKind,
    kind_y: ArgumentKind,
) -> Kernel:
    """As in NumPy, a NaN wins."""
    (x, at_x), (y, at_y) = map(get_decl_and_access_for_kind, "xy", (kind_x, kind_y))
    wins = f"a {'<' if minmax.startswith('min') else '>'} b || a != a"
    operation = f"{dtype_to_ctype(dtype_z)} a = {at_x}, b = {at_y}; z[i] = {wins} ? a : b"
    return _kernel(context, f"*z {x} {y}", operation, dtype_z, dtype_x, dtype_y)


def get_if_positive_kernel(
    context: Context,
    crit_dtype: DTypeLike,
    then_else_dtype: DTypeLike,
    is_then_array: bool,
    is_else_array: bool,
    is_then_scalar: bool,
    is_else_scalar: bool,
) -> Kernel:
    x = _at("x", is_then_scalar) if is_then_array else "x"
    y = _at("y", is_else_scalar) if is_else_array else "y"
    names, kind = f"*z *crit {'*' * is_then_array}x {'*' * is_else_array}y", then_else_dtype
    return _kernel(context, names, f"z[i] = crit[i] > 0 ? {x} : {y}", kind, crit_dtype, kind, kind)


def get_bessel_kernel(
    context: Context,
    which_func: str,
    out_dtype: DTypeLike = _F8,
    order_dtype: DTypeLike = np.int32,
    x_dtype: DTypeLike = _F8,
) -> Kernel:
    if which_func not in ("j", "y") or (which_func == "y" and np.dtype(x_dtype).kind == "c"):
        raise NotImplementedError("the Bessel functions are j, and y of real numbers")
    kind = np.complex128 if which_func == "j" else _F8
    value = f"bessel_{which_func}(order, {converted('x[i]', x_dtype, kind)})"
    operation = f"{dtype_to_ctype(kind)} own = {value}; {_store(('own', kind), out_dtype)}"
    dtypes = out_dtype, order_dtype, x_dtype
    return _kernel(context, "*z order *x", operation, *dtypes, preamble=_BESSEL)


def get_hankel_01_kernel(context: Context, out_dtype: DTypeLike, x_dtype: DTypeLike) -> Kernel:
    z = converted("x[i]", x_dtype, np.complex128)
    store = _store(("own@", np.complex128), out_dtype, "h@")
    operation = _each(f"cdouble_t own@ = hankel(@, {z}); {store};", 2)
    return _kernel(
        context, "*h0 *h1 *x", operation, out_dtype, out_dtype, x_dtype, preamble=_BESSEL
    )


__all__ = ["ArgumentKind", *(name for name in dir() if name.startswith("get_"))]
