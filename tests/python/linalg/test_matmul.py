"""Matrix products against NumPy.

Operands hold small whole numbers, so that every order of summation gives the same, exact answer.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pytest
from sampling import FULL
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import DTYPES, ROOT, assert_same, generator, random, run, run_python, run_script

VARIABLES = {"cuda": "WARPSMITH_CUBLAS", "opencl": "WARPSMITH_CLBLAST", "cpu": "WARPSMITH_CBLAS"}
NO_BLAS = dict.fromkeys(VARIABLES.values(), "none")

# Together they reach every kernel, with whole and partial tiles.
SHAPES = {
    "tiny": ((3, 5), (5, 2)),
    "4 by 4": ((1031, 4, 4), (1031, 4, 4)),
    "3 by 3": ((1031, 3, 3), (1031, 3, 3)),
    "points": ((5000, 3), (3, 2)),
    "small with long sums": ((300, 4, 40), (300, 40, 4)),
    "panel": ((3, 133, 10), (3, 10, 516)),
    "odd panel": ((2, 70, 7), (2, 7, 41)),
    "shifted panel": ((2, 261, 7), (2, 7, 509)),
    "columns": ((3, 3), (3, 5001)),
    "deep": ((3, 20011), (20011, 7)),
    "batched deep": ((5, 2, 600), (5, 600, 2)),
    "tiles": ((2, 33, 35), (2, 35, 65)),
    "fitted tiles": ((600, 33, 17), (600, 17, 20)),
    "full tiles": ((600, 50, 17), (600, 17, 64)),
    "split sums": ((17, 1100), (1100, 9)),
    "tall": ((259, 70), (70, 5)),
    "flat": ((3, 70), (70, 259)),
    "matrix and vector": ((70, 90), (90,)),
    "vector and matrices": ((90,), (3, 90, 70)),
    "vectors": ((3000,), (3000,)),
    "broadcast": ((3, 1, 5, 6), (4, 6, 7)),
}
LARGE = {
    "large": ((257, 400), (400, 340)),
    "large batch": ((2, 1, 130, 129), (15, 129, 136)),
    "many tiles": ((1540, 40), (40, 1540)),
}


def whole_numbers(rng, shape, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.1
    if dtype.kind in "iu":
        return random(rng, shape, dtype)
    values = rng.integers(-2, 3, shape)
    return (values + 1j * rng.integers(-2, 3, shape) if dtype.kind == "c" else values).astype(dtype)


def reference(a, b):
    dtype = np.result_type(a, b)
    wide = np.result_type(dtype, np.float64) if dtype.kind in "fc" else dtype
    return (a.astype(wide) @ b.astype(wide)).astype(dtype)


def placed(host, how):
    """The values on the device, within a larger array of sevens; and that array."""
    if host.ndim < 2 and how == "transposed":
        how = "plain"
    if how == "plain":
        whole = view = ws.asarray(host)
    elif how == "transposed":
        whole = ws.asarray(np.ascontiguousarray(np.swapaxes(host, -1, -2)))
        view = whole.mT
    else:
        step = 1 if how == "window" else -2
        index = (slice(1, -1),) * (host.ndim - 1) + (slice(1, -1) if step == 1 else np.s_[-2:0:-2],)
        shape = (*(n + 2 for n in host.shape[:-1]), abs(step) * host.shape[-1] + 2)
        padded = np.full(shape, 7, host.dtype)
        padded[index] = host
        whole = ws.asarray(padded)
        view = whole[index]
    return view, whole


def check(shapes, dtype, hows=("plain", "plain", "plain")):
    rng = generator(shapes, dtype, hows)
    a, b = (whole_numbers(rng, shape, dtype) for shape in shapes)
    expected = np.asarray(reference(a, b))
    poison = np.full_like(expected, np.nan if expected.dtype.kind in "fc" else 1)
    out, whole = placed(poison, hows[2] if expected.ndim else "plain")
    assert ws.matmul(placed(a, hows[0])[0], placed(b, hows[1])[0], out=out) is out
    np.testing.assert_array_equal(out.get(), expected, strict=True)
    if whole.size > out.size:
        sevens = np.count_nonzero(whole.get() == np.asarray(7).astype(dtype))
        assert sevens >= whole.size - out.size


def is_sampled(device):
    """OpenCL on a CPU takes seconds for each kernel."""
    return device.kind == "opencl" and not device.is_gpu and not FULL


def cases(name, device):
    """The shape as plain float32, and then with one other dtype and other strides, or with five."""
    if not is_sampled(device) or name in ("4 by 4", "panel"):
        yield "float32", ("plain",) * 3
    hows = ["plain", "transposed", "window", "reversed"]
    number = 5 * [*SHAPES, *LARGE].index(name)
    for i in range(number, number + (15 if FULL else 1), 3):
        yield DTYPES[i % len(DTYPES)], tuple(map(str, generator(name, i).choice(hows, 3)))


@pytest.mark.parametrize("name", SHAPES)
def test_products(device, name):
    for dtype, hows in cases(name, device):
        check(SHAPES[name], dtype, hows)


@pytest.mark.parametrize("shape", [(133, 3, 10), (261, 2, 7), (70, 2, 16)], ids=str)
def test_gram_matrices_of_views(device, shape):
    g = whole_numbers(generator(shape), shape, "float32")
    result = ws.asarray(g).transpose(1, 0, 2) @ ws.asarray(g).transpose(1, 2, 0)
    np.testing.assert_array_equal(result.get(), np.einsum("ibk,jbk->bij", g, g))


def test_sizes_around_the_tiles(device):
    rng = generator()
    sizes = [2, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257]
    first = 0 if FULL else 9 if is_sampled(device) else 3
    for _ in range(60 if FULL else 25):
        m, k, n = map(int, rng.choice(sizes[first:], 3))
        check(((m, k), (k, n)), "int32")


def scrambled(rng, host):
    """The values on the device, with their axes in any order and direction in memory."""
    order = rng.permutation(host.ndim) if rng.random() < 0.5 else np.arange(host.ndim)
    flips = tuple(np.s_[:: rng.choice([1, 1, 1, -1])] for _ in host.shape)
    stored = ws.asarray(host[flips].transpose(order).copy())
    return stored.transpose(np.argsort(order).tolist())[flips]


def test_batches_that_broadcast_on_any_strides(device):
    rng = generator()
    for _ in range(150 if FULL else 60):
        m, k, n = rng.choice([1, 2, 5, 20] if FULL or device.kind == "cpu" else [1, 2, 5], 3)
        batch = rng.integers(1, 4, rng.integers(0, 4))
        a, b = (
            whole_numbers(rng, (*np.where(rng.random(len(batch)) < 0.5, batch, 1), *last), "f4")
            for last in [(m, k), (k, n)]
        )
        out = scrambled(rng, np.full_like(a @ b, np.nan))
        ws.matmul(scrambled(rng, a), scrambled(rng, b), out=out)
        np.testing.assert_array_equal(out.get(), a @ b)


def large_products():
    for name, shapes in LARGE.items():
        for dtype, hows in cases(name, ws.default_device()):
            check(shapes, dtype, hows)


@pytest.mark.slow_on_pocl
def test_large_products_with_no_blas(device):
    printed = run_python(__file__, "large_products", WARPSMITH_DEVICE=device, **NO_BLAS).stdout
    assert printed.split()[0] == "None"


@pytest.mark.parametrize("dtype", ["float32", "float16", "float64", "complex64", "complex128"])
@pytest.mark.slow_on_pocl
def test_large_products_by_a_blas(device, dtype):
    if not ws.blas_library():
        pytest.skip(f"{device} has no BLAS")
    if is_sampled(device) and dtype != "float32":
        pytest.skip("CLBlast takes seconds to compile for each dtype")
    for hows in [
        ("plain", "plain", "plain"),
        ("transposed", "window", "window"),
        ("window", "transposed", "transposed"),
        ("reversed", "reversed", "reversed"),
    ]:
        check(LARGE["large"], dtype, hows)
        if not is_sampled(device):
            check(LARGE["large batch"], dtype, hows)
    row = whole_numbers(generator(), 330, dtype)
    square = ws.broadcast_to(ws.asarray(row), (330, 330))
    np.testing.assert_array_equal((square @ square).get(), reference(square.get(), square.get()))


@pytest.mark.slow_on_pocl
def test_float32_keeps_its_precision_unless_asked(device):
    a, b = (generator(i).standard_normal((384, 384), np.float32) for i in range(2))
    exact = a.astype(np.float64) @ b

    def error(**options):
        result = ws.matmul(ws.asarray(a), ws.asarray(b), **options).get()
        return np.linalg.norm(result - exact) / np.linalg.norm(exact)

    assert error() < 1e-6
    assert error(allow_tf32=True) < 1e-3


def test_float16_is_summed_as_float32(device):
    ones = ws.asarray(np.ones((2, 5000), np.float16))
    assert_same(ones @ ones.T, np.full((2, 2), 5000, np.float16))
    assert_same(ones[0] @ ones[1], np.float16(5000))


def test_infinities_stay_in_their_rows_and_columns(device):
    a, b = np.ones((33, 33), np.float32), np.ones((33, 33), np.float32)
    a[1, 0], b[-1, -1] = np.inf, np.nan
    assert_same(ws.asarray(a) @ ws.asarray(b), np.einsum("ik,kj->ij", a, b))


def test_dtypes_promote(device):
    a, b = np.arange(15, dtype=np.int8).reshape(3, 5), np.arange(10, dtype=np.float32).reshape(5, 2)
    x, y = ws.asarray(a), ws.asarray(b)
    assert_same(x @ y, a @ b)
    assert_same(ws.matmul(x, x.T, dtype="float32"), np.matmul(a, a.T, dtype="float32"))
    assert_same(ws.matmul(x, y, ws.empty((3, 2), "float64")), (a @ b).astype("float64"))


@pytest.mark.parametrize(
    "shapes", [((0, 3), (3, 2)), ((2, 0), (0, 3)), ((0, 2, 3), (3, 4)), ((0,), (0,))], ids=str
)
def test_empty_operands(device, shapes):
    a, b = (np.ones(shape, np.float32) for shape in shapes)
    assert_same(ws.asarray(a) @ ws.asarray(b), a @ b)


def test_outputs_may_overlap_operands(device):
    host = whole_numbers(generator(), (33, 33), "float32")
    x = same = ws.asarray(host)
    x @= x
    assert x is same
    np.testing.assert_array_equal(x.get(), host @ host)
    x.set(host)
    ws.matmul(x, x[0], out=x[1])
    np.testing.assert_array_equal(x[1].get(), host @ host[0])


def test_operands_that_are_not_aligned(device):
    host = whole_numbers(generator(), (5, 5), "float32")
    x, out = (ws.empty(101, "uint8")[1:].view("float32").reshape(5, 5) for _ in range(2))
    x.set(host)
    np.testing.assert_array_equal(ws.matmul(x, x, out=out).get(), host @ host)


def test_a_replay_multiplies_again(device):
    for side in (5,) if is_sampled(device) else (5, 330):
        shift = np.roll(np.eye(side, dtype=np.float32), 1, 0)
        x, y = ws.asarray(shift), ws.asarray(shift)
        with ws.record() as steps:
            x @= y
        steps.replay(times=3)
        np.testing.assert_array_equal(x.get(), np.linalg.matrix_power(shift, 4))


def test_indices_beyond_32_bits(device):
    if not device.is_gpu and not FULL:
        pytest.skip("it needs 2 GiB")
    tall = ws.empty((2**16 + 1, 2**15), "uint8")
    host = random(generator(), (33, 20), "uint8")
    rows = tall[:: 2**11, :20]
    rows.set(host)
    assert_same(rows @ rows.T, host @ host.T)
    assert_same(rows[:, :3] @ rows[:3, :3], host[:, :3] @ host[:3, :3])


OTHERS = [
    ("vecdot", (4, 1, 30), (5, 30), {}),
    ("vecdot", (30, 4), (30, 1), {"axis": 0}),
    ("vecdot", (3, 0), (0,), {}),
    ("tensordot", (2, 3, 4), (3, 4, 5), {}),
    ("tensordot", (2, 3), (4,), {"axes": 0}),
    ("tensordot", (2, 3, 4), (4, 5, 2), {"axes": ((0, -1), (2, 0))}),
    ("tensordot", (2, 3), (4, 2), {"axes": (0, 1)}),
    ("tensordot", (2, 0), (0, 3), {"axes": 1}),
    ("dot", (2, 3, 4), (5, 4, 2), {}),
    ("dot", (4,), (5, 4, 2), {}),
    ("dot", (2, 3, 4), (4,), {}),
    ("dot", (), (2, 3), {}),
    ("inner", (2, 3, 4), (5, 4), {}),
    ("inner", (4,), (4,), {}),
    ("outer", (2, 3), (4,), {}),
    ("vdot", (2, 6), (3, 4), {}),
]


@pytest.mark.parametrize(("name", "first", "second", "options"), OTHERS, ids=str)
def test_other_products(device, name, first, second, options):
    for dtype in DTYPES if FULL else ["complex64"]:
        rng = generator(first, second)
        a, b = (np.asarray(whole_numbers(rng, shape, dtype)) for shape in (first, second))
        result = getattr(ws, name)(ws.asarray(a), ws.asarray(b), **options)
        np.testing.assert_array_equal(result.get(), getattr(np, name)(a, b, **options), strict=True)


def test_dot_as_a_method_with_numbers_and_into_an_array(device):
    host = np.arange(4, dtype=np.float32).reshape(2, 2)
    x, out = ws.asarray(host), ws.empty((2, 2), "float32")
    assert x.dot(x, out=out) is out
    assert_same(out, host @ host)
    assert_same(ws.dot(x, 2.0), np.dot(host, 2.0))
    assert_same(ws.vecdot(x, x, out=out[0]), np.vecdot(host, host))


BAD = [
    (lambda x: x @ x, ValueError, r"\(2, 3\) and \(2, 3\)"),
    (lambda x: x @ 2, ValueError, r"at least one axis.*\(\)"),
    (lambda x: x @ "text", TypeError, "unsupported operand"),
    (lambda x: x.reshape(2, 1, 3) @ ws.empty((3, 3, 1)), ValueError, r"broadcast.*\(3, 3, 1\)"),
    (lambda x: ws.matmul(x, x.T, out=x), ValueError, r"\(2, 3\).*\(2, 2\)"),
    (lambda x: ws.matmul(x, x.T, out=ws.empty((2, 2), "int32")), TypeError, "float32.*int32"),
    (lambda x: ws.matmul(x, x.T, out=ws.broadcast_to(x[0, :2], (2, 2))), ValueError, "read-only"),
    (lambda x: ws.matmul(x, x.T, dtype="int32"), TypeError, "to int32"),
    (lambda x: ws.matmul(x, x.T, out=3), TypeError, "out must be"),
    (lambda x: ws.matmul(x), TypeError, "missing 1 required"),
    (lambda x: ws.empty(2, [("a", "f4")]) @ x, TypeError, "matmul"),
    (lambda x: ws.vecdot(x, x[:, :1]), ValueError, r"\(2, 3\) and \(2, 1\)"),
    (lambda x: ws.vecdot(x, x, axis=2), np.exceptions.AxisError, "axis 2"),
    (lambda x: ws.tensordot(x, x.T), ValueError, "not aligned"),
    (lambda x: ws.tensordot(x, x, 3), ValueError, "3 axes"),
    (lambda x: ws.tensordot(x, x, ([0], [0, 1])), ValueError, "one length"),
    (lambda x: ws.tensordot(x, x, ([0, 0], [0, 1])), ValueError, "duplicate"),
    (lambda x: ws.vdot(x, x[0]), ValueError, r"\(2, 3\) and \(3,\)"),
    (lambda x: ws.outer(x[0], x[0], out=x), ValueError, r"\(2, 3\).*\(3, 3\)"),
]


@pytest.mark.parametrize(("call", "error", "words"), BAD)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call(ws.empty((2, 3), "float32"))


def test_arrays_on_two_devices(opencl_device):
    with pytest.raises(ValueError, match="to_device"):
        ws.empty((2, 2)) @ ws.empty((2, 2), device="cpu")


PRODUCT = "x = ws.ones((99, 99)); assert (x @ x)[5, 7].item() == 99; print(ws.blas_library())"


def test_the_systems_openblas():
    found = sorted(Path("/usr/lib").glob("*/libopenblas.so.0"))
    if not found:
        pytest.skip("OpenBLAS is not installed")
    printed = run_script(PRODUCT, WARPSMITH_DEVICE="cpu", WARPSMITH_CBLAS=found[0]).stdout
    assert printed.strip() == str(found[0])


@pytest.mark.parametrize("file", ["libm.so.6", "/nowhere/libblas.so"])
def test_a_named_library_that_is_of_no_use_is_reported(file):
    result = run_script(PRODUCT, check=False, WARPSMITH_DEVICE="cpu", WARPSMITH_CBLAS=file)
    assert "WARPSMITH_CBLAS names cannot be used" in result.stderr
    assert file in result.stderr


@pytest.mark.parametrize(
    ("vendor", "header"),
    [("CUBLAS", "cublas_v2.h"), ("CLBLAST", "clblast_c.h"), ("CBLAS", "cblas.h")],
)
def test_the_tables_agree_with_the_vendors_headers(vendor, header):
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include")
    folders = [toolkit, Path("/usr/include"), *Path("/usr/include").glob("*-linux-gnu")]
    if not any((folder / header).exists() for folder in folders):
        pytest.skip(f"{header} is not installed")
    flags = ["-std=c++17", "-fsyntax-only", f"-DCHECK_{vendor}", f"-I{toolkit}", f"-I{ROOT}/src"]
    run("c++", *flags, ROOT / "tests/c/blas_tables.cpp")


def compile_only():
    for name, shapes in (SHAPES | LARGE).items():
        for dtype, _ in cases(name, ws.default_device()):
            ws.matmul(*(ws.empty(shape, dtype) for shape in shapes))


@pytest.mark.slow
def test_generated_cuda_compiles(report):  # noqa: F811
    assert int(run_python(__file__, "compile_only", **FAKE, **NO_BLAS).stdout.split()[1]) >= 25


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    print(ws.blas_library(), sum(ws.cache_info()[:2]))


def test_a_vector_times_a_matrix_that_no_cache_holds(device):
    vector = np.arange(4099, dtype=np.float32) % 7
    matrix = (np.arange(4099 * 8192, dtype=np.int32) % 11).astype(np.float32).reshape(4099, -1)
    assert_same(ws.asarray(vector) @ ws.asarray(matrix), vector @ matrix)
