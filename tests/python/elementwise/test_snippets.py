"""ws.Elementwise."""

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, generator, random


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "float32"])
def test_a_letter_takes_the_arguments_type(device, dtype):
    clip = ws.Elementwise("T x, float32 t", "T y", "y = x < t ? 0 : x")
    host = random(generator(dtype), (40, 50), dtype)
    assert_same(clip(ws.asarray(host).T, 0.5), np.where(host < 0.5, 0, host).T)


def test_arguments_of_one_letter_promote(device):
    add = ws.Elementwise("T a, T b", "T y", "y = a + b")
    a, b = np.int8([[100], [-3]]), np.float32([0.5, 1])
    assert_same(add(ws.asarray(a), ws.asarray(b)), a + b)
    assert_same(add(ws.asarray(a), 2), a + 2)
    with pytest.raises(OverflowError, match="int8"):
        add(ws.asarray(a), 200)


def test_outputs(device):
    both = ws.Elementwise("T x", "T total, bool big", "if (x < 2) return; total += x; big = true")
    x, total = ws.asarray([1, 2, 3]), ws.asarray([10, 20, 30])
    given, big = both(x, out=(total, None))
    assert given is total
    assert_same(total, [10, 22, 33])
    assert_same(big, [False, True, True])
    assert_same(both(x)[0], [0, 2, 3])
    pair = ws.Elementwise("", "T a, T b", "a = 1; b = 2")
    with pytest.raises(ValueError, match="overlap"):
        pair(out=(x, x[::-1]))


def test_an_output_is_never_narrowed(device):
    frame, total = ws.asarray([1, 1], ws.uint8), ws.asarray([1000, 255])
    ws.Elementwise("T x", "T y", "y += x")(frame, out=total)
    with pytest.raises(TypeError, match="y is uint8, which cannot hold"):
        ws.Elementwise("T x", "uint8 y", "y += x")(frame, out=total)
    assert_same(total, [1001, 256])


def test_maths_follows_types(device):
    body = (
        "a = abs(x); b = max(x, 0) + min(2, x); c = pow(x, 2) + sqrtf(n) + floor(n); d = abs(n - 5)"
    )
    function = ws.Elementwise("T x, int32 n", "T a, T b, T c, int32 d", body)
    for dtype in (np.float32, np.float64):
        a, b, c, d = function(ws.asarray([-1.5, 3], dtype), 4)
        assert_same(a, dtype([1.5, 3]))
        assert_same(b, dtype([-1.5, 5]))
        assert_same(c, dtype([8.25, 15]), ulps=16)
        assert_same(d, np.int32([1, 1]))


def test_every_maths_function(device):
    x = np.float32([0.25, 0.75])
    same = "acos asin asinh atan atanh cbrt ceil cos cosh exp exp2 expm1 fabs floor log log10 log1p"
    same += " log2 rint sin sinh sqrt tan tanh trunc isnan isinf isfinite signbit"
    calls = {f"{name}(x)": getattr(np, name)(x) for name in same.split()}
    pairs = ["atan2", "copysign", "fmax", "fmin", "fmod", "hypot", "nextafter", "pow"]
    calls |= {f"{name}(x, 2)": getattr(np, name)(x, 2) for name in pairs}
    calls |= {"fma(x, 2, 1)": 2 * x + 1, "rsqrt(x)": x**-0.5, "erf(x) + erfc(x)": x**0}
    calls |= {"exp10(x)": 10**x, "round(x)": np.round(x), "tgamma(x + 1) / tgamma(x)": x}
    body = "".join(f"if (which == {i}) y = {call};\n" for i, call in enumerate(calls))
    function = ws.Elementwise("T x, int32 which", "T y", body)
    result = function(ws.asarray(x), ws.arange(len(calls), dtype=ws.int32)[:, None])
    assert_same(result, np.float32(list(calls.values())), ulps=32)


def test_many_transposed_inputs(device):
    names = [f"x{i}" for i in range(20)]
    total = ws.Elementwise(", ".join(f"T {n}" for n in names), "T y", f"y = {' + '.join(names)}")
    host = generator().integers(100, size=(20, 70, 50))
    assert_same(total(*(x.T for x in ws.asarray(host))), host.sum(axis=0).T)


def test_preamble(device):
    preamble = "#define size 3\n#define loop 1\nT triple(T v) { return size * fabs(v) * loop; }"
    function = ws.Elementwise("T x", "T y", "y = triple(x) // a comment", preamble=preamble)
    assert_same(function(ws.asarray([-2.0], ws.float32)), np.float32([6]))


def test_constants(device):
    preamble = "CONSTANT float weights[] = {1, 2};"
    body = "size_t at = x; y = weights[at] * FLT_EPSILON * (INT_MAX > 0)"
    function = ws.Elementwise("T x", "float32 y", body, preamble=preamble)
    assert_same(function(ws.asarray([1, 0])), np.float32([2, 1]) * np.finfo(np.float32).eps)


def test_float16_computes_as_float32(device):
    function = ws.Elementwise("T x", "T y", "T big = x * x; y = big / x")
    assert_same(function(ws.asarray([1000], ws.float16)), np.float16([1000]))


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_complex_values(device, dtype):
    host = random(generator(), 50, dtype)
    z = ws.asarray(host)
    body = "y = cadd(cmul(z, conj(z)), cdiv(sqrt(z), 2)); y.imag += abs(z)"
    expected = host * host.conj() + np.sqrt(host) / 2 + 1j * abs(host)
    assert_same(ws.Elementwise("T z", "T y", body)(z), expected, ulps=16)
    with pytest.raises(ws.CompileError, match="cmul"):
        ws.Elementwise("T z", "T y", "y = z * z")(z)


def test_a_compile_error_has_the_snippets_line(device):
    function = ws.Elementwise("T x", "T y", "y = x;\n\ny += nowhere", name="broken")
    with pytest.raises(
        ws.CompileError, match=r"(?s)broken does not compile.*snippet[:(]3\b.*nowhere"
    ):
        function(ws.ones(3))


@pytest.mark.parametrize(
    ("inputs", "outputs", "words"),
    [
        ("x", "T y", "a type and a name"),
        ("T *x", "T y", "a type and a name"),
        ("real x", "T y", "no dtype 'real'"),
        ("T x", "T x", "two parameters"),
        ("T x", "", "at least one output"),
        (", ".join(f"T x{i}" for i in range(99)), "T y", "at most 48"),
    ],
)
def test_bad_parameter_lists(inputs, outputs, words):
    with pytest.raises(ValueError, match=words):
        ws.Elementwise(inputs, outputs, "")


def test_bad_calls(device):
    function = ws.Elementwise("int32 n", "T y", "y = n")
    out = ws.empty(2, ws.float32)
    with pytest.raises(TypeError, match="1 inputs"):
        function(1, 2, out=out)
    with pytest.raises(TypeError, match="parameter n is int32, but got float64"):
        function(1.5, out=out)
    with pytest.raises(TypeError, match="output y"):
        function(1)
    assert_same(function(3, out=out), np.float32([3, 3]))


def test_complex_values_have_the_elementary_functions(device):
    z = np.array([0.5 + 0.25j, -1 + 2j, 3 - 0.5j], "complex64")
    both = ws.Elementwise("T z", "T a, T b", "a = sin(z); b = cadd(acosh(z), cos(z.real))")
    a, b = both(ws.asarray(z))
    assert_same(a, np.sin(z), ulps=8)
    assert_same(b, np.arccosh(z) + np.cos(z.real), ulps=8)


def test_texts_may_start_with_a_byte_order_mark(device):
    x, preamble = ws.arange(4), "\ufeff#define TWICE(v) (2 * (v))"
    assert ws.Elementwise("T x", "T y", "\ufeffy = TWICE(x)", preamble=preamble)(x).sum() == 12
    assert ws.Reduction("T x", "T s", "TWICE(x)", "a + b", "0", preamble=preamble)(x) == 12
