"""Reductions against NumPy, which computes floats in float64.

GPUs take every dtype. Elsewhere compiles are slow, and each test takes a sample.
"""

import json
import sys

import numpy as np
import pytest

import warpsmith as ws
from support import BUILD, DTYPES, REQUIRED, assert_same, generator, need_dtype, random, run_python

NAMES = ["sum", "prod", "min", "max", "argmin", "argmax", "any", "all"]
NAMES += ["mean", "var", "std", "count_nonzero"]
ROUNDED = {"sum", "prod", "mean", "var", "std"}

# Each takes a function that makes an array of a shape, and gives a view and the axes to reduce.
LAYOUTS = {
    "shifted": lambda new: (new(70_003)[1:], None),
    "reversed and stepped": lambda new: (new(9000)[::-3], 0),
    "many pairs": lambda new: (new(5001, 2), 1),
    "many short rows": lambda new: (new(4099, 12), 1),
    "two long rows": lambda new: (new(2, 8192), 0),
    "odd columns": lambda new: (new(3001, 37), 0),
    "transposed": lambda new: (new(67, 132).T, None),
    "middle": lambda new: (new(5, 700, 19), 1),
    "outer and inner": lambda new: (new(90, 7, 136)[:, ::-1], (0, 2)),
    "alternating": lambda new: (new(6, 5, 7, 8).transpose(3, 1, 0, 2), (1, 2)),
    "no axes": lambda new: (new(9, 11), ()),
    "no dimensions": lambda new: (new(), None),
}


def check(name, x, host, **options):
    actual = getattr(ws, name)(x, **options)
    with np.errstate(all="ignore"):
        expected = np.asarray(getattr(np, name)(host, **options))
    need_dtype(actual.device, expected.dtype)
    if name not in ROUNDED or expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual.get(), expected, strict=True)
        return
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    options.pop("dtype", None)
    wide = host.astype(np.result_type(host, np.float64))
    exact = getattr(np, name)(wide, **options)
    scale = getattr(np, name)(np.abs(wide), **options) if name in ("sum", "mean") else abs(exact)
    ulps = 1 if expected.dtype == np.float16 else 64 if expected.real.itemsize == 8 else 8
    ulps *= 50 if name == "prod" and expected.dtype != np.float16 else 1
    # A few items at a time are measured from their first, which may be far from the rest.
    ulps *= 4 if name in ("var", "std") and expected.dtype != np.float16 else 1
    info = np.finfo(expected.dtype)
    assert np.all(abs(actual.get() - exact) <= ulps * info.eps * scale + info.smallest_subnormal)


def values(rng, name, shape, dtype):
    host = random(rng, shape, dtype)
    if name == "prod":
        return 1 + host / 512 if host.dtype.kind in "fc" else host | host.dtype.type(1)
    if name in ("any", "all", "count_nonzero"):
        host[(rng.random(shape) < 0.99) ^ (name == "all")] = 0
    return host


@pytest.mark.parametrize("name", NAMES)
def test_dtypes(device, name):
    at = NAMES.index(name) + 5 * (device.kind == "cpu")
    for dtype in DTYPES if device.is_gpu else [DTYPES[(at + k) % len(DTYPES)] for k in (0, 7)]:
        host = values(generator(name, dtype), name, (45, 208), dtype)
        for axis in (None, 0, 1) if device.is_gpu else (DTYPES.index(dtype) // 7,):
            check(name, ws.asarray(host), host, axis=axis, keepdims=axis == 1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(device, layout):
    cases = [("sum", "uint8"), ("argmax", "int16"), ("var", "float32"), ("sum", "float32")]
    cases += [("min", "complex128"), ("mean", "float16"), ("argmin", "float64")]
    for name, dtype in cases if device.is_gpu else [cases[list(LAYOUTS).index(layout) % 4]]:

        def new(*shape, name=name, dtype=dtype):
            return random(generator(layout, name), shape, dtype)

        host, axis = LAYOUTS[layout](new)
        x, _ = LAYOUTS[layout](lambda *shape, new=new: ws.asarray(new(*shape)))
        check("max" if "arg" in name and isinstance(axis, tuple) else name, x, host, axis=axis)


def test_lengths_around_each_boundary(device):
    host = generator().integers(-999, 999, 2**22 + 8, "int32")
    x = ws.asarray(host)
    for length in sorted({2**power + step for power in range(23) for step in (-1, 0, 1)} - {0}):
        for name in ("sum", "argmax") if length > 64 or device.is_gpu else ("sum",):
            check(name, x[:length], host[:length])


@pytest.mark.parametrize("axis", [0, 1])
def test_every_matrix_shape(device, axis):
    bits = 24 if device.is_gpu else 20
    host = generator().integers(-999, 999, 2**bits, "int32")
    x = ws.asarray(host)
    for power in range(bits + 1):
        for trim in (0, 1) if device.is_gpu or 6 < power < bits - 6 else (0,):
            shape = max(2**power - trim, 1), max(2 ** (bits - power) - trim, 1)
            views = [a[: shape[0] * shape[1]].reshape(shape) for a in (x, host)]
            for name in ("sum", "argmin") if device.is_gpu else ("sum",):
                check(name, *views, axis=axis)


@pytest.mark.slow_on_pocl
def test_a_short_middle_axis(device):
    host = generator().integers(-999, 999, (2, 700, 4, 3), "int32")
    for name in ("sum", "argmin"):
        check(name, ws.asarray(host)[:, 1:], host[:, 1:], axis=2)


@pytest.mark.slow_on_pocl
def test_float32_sums_stay_accurate(device):
    ones = ws.ones((2**25, 2), "float32")
    assert ones.reshape(-1)[: 2**25].sum().item() == 2**25
    assert ones.sum(axis=0).get().tolist() == [2**25] * 2
    ones.fill(0.1)
    for total in (ones.sum().item() / 2, *ones.sum(axis=0).get()):
        assert total == pytest.approx(2**25 * float(np.float32(0.1)), rel=5e-7)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8"])
def test_the_variance_of_bytes_is_accurate(device, dtype):
    """Nearly all are at one end of the range, where a sum of squares in floats would cancel."""
    host = np.full((700, 640), {"bool": 1, "int8": -128, "uint8": 255}[dtype], dtype)
    host[generator(dtype).random(host.shape) < 0.01] ^= True
    host[5], host[:, 7] = 0, 0
    for axis in (None, 0, 1):
        assert_same(
            ws.asarray(host).var(axis), host.astype(np.longdouble).var(axis).astype(float), 64
        )


def test_variance_is_stable_and_repeats(device):
    host = (1e6 + generator().standard_normal((2**18, 8))).astype("float32")
    x = ws.asarray(host)
    check("var", x, host)
    check("var", x, host, ddof=1)
    check("var", x, host, axis=0, correction=2.5)
    assert len({(x.var().item(), x.sum().item()) for _ in range(5)}) == 1
    assert ws.full(1024, 1e30, dtype="float32").var().item() == 0
    assert ws.asarray(np.tile(np.float32([1e30, -1e30]), 512)).var().item() == np.inf


def test_nan_and_infinity(device):
    host = generator().random(100_000, "float32")
    host[[70_000, 99_999]] = np.inf
    x = ws.asarray(host)
    assert (x.sum().item(), x.max().item(), x.argmax().item()) == (np.inf, np.inf, 70_000)
    assert np.isnan(x.var().item())
    x[80_001] = x[90_000] = np.nan
    assert all(np.isnan(f(x).item()) for f in (ws.sum, ws.max, ws.min))
    assert x.argmin().item() == x.argmax().item() == 80_001
    x.fill(-np.inf)
    assert (x.max().item(), x.argmax().item()) == (-np.inf, 0)


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_positions_count_in_index_order(device, dtype):
    host = generator(dtype).integers(-40, 1, (7, 45, 200)).astype(dtype)
    if dtype == "float32":
        host[::2] *= np.where(host[::2] == 0, -1, 1)  # both zeros are the maximum
        host[3, 20:, 150] = np.nan
    x = ws.asarray(host)
    for view in (lambda a: a.T[::-1], lambda a: a[:3].transpose(0, 2, 1)):
        assert_same(view(x).argmax(), view(host).argmax())
        assert_same(view(x).argmin(), view(host).argmin())


def test_empty(device):
    x = ws.empty((0, 3), "float32")
    assert [f(x).item() for f in (ws.sum, ws.prod, ws.all)] == [0, 1, True]
    assert np.isnan(x.mean().item())
    assert np.isnan(x.var(ddof=-1).item())
    assert_same(x.sum(axis=0), np.zeros(3, "float32"))
    assert x.max(axis=1).shape == (0,)
    for function in (ws.min, ws.max, ws.argmin, ws.argmax):
        with pytest.raises(ValueError, match=r"axis 0 of shape \(0, 3\) is empty"):
            function(x, axis=0)


def test_dtype_and_out(device):
    host = random(generator(), (64, 64), "int32")
    x = ws.asarray(host)
    for name, dtype in [("sum", "int8"), ("sum", "bool"), ("mean", "float32"), ("mean", "int64")]:
        check(name, x, host, dtype=dtype)
    out = ws.zeros(128, "int64")
    view = out[::-2]
    assert x.sum(1, None, view) is view
    assert_same(view, host.sum(1))
    assert not out.get()[::2].any()
    unaligned = ws.zeros(513, "uint8")[1:].view("int64")
    assert_same(np.sum(x, axis=1, out=unaligned), host.sum(1))
    check("sum", unaligned, host.sum(1))
    assert_same(ws.sum(x, axis=1, out=x[0]), host.sum(1).astype("int32"))


def test_scratch_memory_is_small(device):
    x = ws.zeros((4096, 1024), "float32")
    for call in (x.sum, lambda: x.var(axis=0), lambda: x.reshape(-1, 8).var(axis=0)):
        device.trim()
        before = device.memory()
        call()
        after = device.memory()
        assert after.used + after.cached - before.used - before.cached < x.nbytes / 100


def test_more_than_32_bits_of_elements(device):
    if not device.is_gpu or device.memory().total < 20 << 30:
        pytest.skip("needs a large GPU")
    x = ws.ones((65537, 65536), "int8")
    assert_same(x.sum(axis=1), np.full(65537, 65536))
    assert_same(x.sum(axis=0), np.full(65536, 65537))
    x[-1, -2] = 2
    assert (x.sum().item(), x.argmax().item()) == (x.size + 1, x.size - 2)
    assert x[::32768].sum(axis=0)[-3:].tolist() == [3, 4, 3]  # few elements, far apart


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: x.sum(axis=2), np.exceptions.AxisError, "axis 2 is out of bounds"),
        (lambda x: x.sum(axis=(1, -1)), ValueError, "duplicate"),
        (lambda x: x.sum(axis=1.0), TypeError, "integer"),
        (lambda x: x.argmax(axis=(0, 1)), TypeError, "integer or None"),
        (lambda x: x.max(dtype="int8"), TypeError, "dtype"),
        (lambda x: x.var(dtype="int8"), TypeError, "floating"),
        (lambda x: x.var(ddof=1, correction=1), ValueError, "only one"),
        (lambda x: x.sum(0, out=x), ValueError, r"\(2, 3\).*\(3,\)"),
        (lambda x: x.sum(0, out=np.zeros(3)), TypeError, "warpsmith.Array"),
        (lambda x: x.sum(0, out=ws.broadcast_to(x[0, 0], 3)), ValueError, "read-only"),
        (lambda x: x.argmax(0, out=x[0]), TypeError, "integer dtype"),
        (lambda x: ws.sum(["a"]), TypeError, "not supported"),
        (lambda x: dot()(x), TypeError, "2 inputs"),
        (lambda x: dot()(1, 2), TypeError, "needs an array"),
        (lambda x: dot()(x, x.T), ValueError, r"\(2, 3\) \(3, 2\)"),
        (lambda x: ws.Reduction("T x", "T s, T t", "x", "a", "0"), ValueError, "one output"),
        (lambda x: ws.Reduction("T x", "T s", "x", "nowhere", "0")(x), ws.CompileError, "nowhere"),
    ],
)
def test_bad_input(device, call, error, words):
    with pytest.raises(error, match=words):
        call(ws.empty((2, 3), "float32"))


def dot():
    return ws.Reduction("T x, T y", "T s", map="x * y", combine="a + b", identity="0")


def own_reductions():
    """Gives each result, and what it should be."""
    rng = generator()
    m, v = rng.integers(-99, 99, (700, 301), "int32"), rng.integers(-9, 9, 301, "int8")
    yield dot()(ws.asarray(m), ws.asarray(v), axis=1), m @ v
    half = m.astype("float16")
    furthest = ws.Reduction(
        "T x, T c", "T s", "far(x - c)", "max(a, b)", "0", preamble="T far(T d) { return abs(d); }"
    )
    yield furthest(ws.asarray(half), 3, axis=0, keepdims=True), abs(half - 3).max(0, keepdims=True)
    z = (m + 1j * v).astype("complex64")
    total = ws.Reduction("T z", "T s", "conj(z)", "cadd(a, b)", "0")
    yield total(ws.asarray(z), out=ws.empty((), "complex64")), z.conj().sum()


def test_own_reductions(device):
    for actual, expected in own_reductions():
        assert_same(actual, expected)


def compile_many():
    """Runs over the test double of the CUDA driver, where kernels compile but do nothing."""
    for at, dtype in enumerate(DTYPES):
        for name in NAMES[at % 6 :: 6]:
            getattr(ws, name)(ws.empty((45, 208), dtype), axis=at % 2)
    for layout in LAYOUTS.values():
        x, axis = layout(lambda *shape: ws.empty(shape, "float16"))
        x.var(axis)
    ws.empty(2**31, "uint8").argmax()
    list(own_reductions())


@pytest.mark.slow
def test_generated_cuda_compiles():
    fake = {"WARPSMITH_CUDA_DRIVER": BUILD / "libfake_cuda.so", "WARPSMITH_DEVICE": "cuda"}
    report = json.loads(run_python("-m", "warpsmith", "info", "--json", **fake).stdout)
    if not report["backends"]["cuda"]["available"]:
        (pytest.fail if "nvrtc" in REQUIRED else pytest.skip)("NVRTC is not installed")
    assert int(run_python(__file__, **fake).stdout) >= 40


if __name__ == "__main__":
    compile_many()
    sys.stdout.write(str(sum(ws.cache_info()[:2])))
