"""bfloat16, against ml_dtypes.

As a script, this launches each kind of kernel with it on the default device.
"""

import io
import pickle

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import DTYPES, generator, need, need_dtype, run_python, run_script

ml_dtypes = need("ml_dtypes")
BF16 = np.dtype(ml_dtypes.bfloat16)
EVERY = np.arange(1 << 16, dtype=np.uint16).view(BF16)
KERNEL = """
#include <cuda_bf16.h>
#include <cuda_fp16.h>
__global__ void k(__nv_bfloat16* y, const __nv_bfloat162* x, __nv_bfloat16 a, __half b) {
  const int i = threadIdx.x;
  y[i] = __hfma(a, __low2bfloat16(x[i]), __float2bfloat16(__half2float(b))) + x[i].y;
}"""

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def numbers(shape, seed=0):
    return (4 * generator(seed).standard_normal(shape)).astype(BF16)


def same(ours, expected, steps=0):
    """The dtype and the values agree, within that many steps of the last digit."""
    host, expected = ours.get(), np.asarray(expected)
    assert (host.shape, host.dtype) == (expected.shape, expected.dtype)
    if host.dtype == BF16:
        host, expected = host.astype(np.float64), expected.astype(np.float64)
    if steps:
        np.testing.assert_allclose(host, expected, steps * 2**-7, 2**-126)
    else:
        np.testing.assert_array_equal(host, expected)


def test_spellings(device):
    assert ws.bfloat16 is ml_dtypes.bfloat16
    same(ws.asarray([1, 2.7], "bfloat16"), np.array([1, 2.7], BF16))
    same(ws.full(2, BF16.type(0.3)), np.full(2, 0.3, BF16))
    same(ws.arange(300, dtype=ws.bfloat16), np.arange(300).astype(BF16))
    same(ws.linspace(0, 1, 9, dtype="bfloat16"), np.linspace(0, 1, 9).astype(BF16))
    assert ws.finfo("bfloat16").eps == 2**-7
    assert ws.isdtype(BF16, ("bool", "real floating")) and not ws.isdtype(BF16, np.float16)
    assert ws.issubdtype(BF16, ws.floating) and not ws.issubdtype(ws.bfloat16, np.float16)
    x = ws.asarray(np.array([1, 2.5], BF16))
    assert repr(x) == f"Array([1, 2.5], dtype=bfloat16, device='{device}')"
    assert (x.tolist(), float(x[1]), f"{x[1]:.2f}") == ([1, 2.5], 2.5, "2.50")


def test_ml_dtypes_is_imported_only_on_demand():
    script = """
import sys
assert ws.ones(2, "float16").sum() == 2 and "ml_dtypes" not in sys.modules
sys.modules["ml_dtypes"] = None
for use in (lambda: ws.bfloat16, lambda: ws.zeros(2, "bfloat16"), lambda: ws.array(1, "bfloat16")):
    try:
        use()
    except (AttributeError, ImportError) as error:
        assert "pip install ml_dtypes" in str(error)
        print("refused")
del sys.modules["ml_dtypes"]
print(ws.array([0.5], "bfloat16"))"""
    assert run_script(script, WARPSMITH_DEVICE="cpu").stdout == "refused\n" * 3 + "[0.5]\n"


def test_promotion():
    x = np.ones(1, BF16)
    for other in (*(np.ones(1, dtype) for dtype in DTYPES), x, True, 1):
        assert ws.result_type(BF16, getattr(other, "dtype", other)) == (x + other).dtype
        assert ws.result_type(getattr(other, "dtype", other), BF16) == (other + x).dtype
    assert (ws.result_type(BF16, 1.5), ws.result_type(BF16, 1j)) == (BF16, np.complex64)


def test_casts_round_once(device):
    same(ws.asarray(EVERY).astype("float32"), EVERY.astype("float32"))
    steps = np.array([0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFF], np.uint32)
    singles = ((EVERY.view(np.uint16).astype(np.uint32) << 16)[:, None] | steps).view(np.float32)
    same(ws.asarray(singles).astype(BF16), singles.astype(BF16))
    for dtype, powers in [("int32", range(9, 31)), ("int64", range(9, 63)), ("uint64", [63])]:
        signs = [1, -1] if dtype[0] == "i" else [1]
        cases = [(s * 2**p, s * 2 ** (p - 8), s * d) for s in signs for p in powers for d in (0, 1)]
        given = [power + half + more for power, half, more in cases]
        expected = np.array([float(power + 2 * half * abs(more)) for power, half, more in cases])
        same(ws.asarray(given, dtype).astype(BF16), expected.astype(BF16))
        assert ws.full((), given[-1], BF16).item() == expected[-1]
    need_dtype(device, "float64")
    doubles = [1 + 2**-8, 1 + 2**-8 + 2**-40, 2**-134, 2**-134 * (1 + 2**-40), -1e300, np.nan]
    expected = np.array([1, 1 + 2**-7, 0, 2**-133, -np.inf, np.nan], BF16)
    same(ws.asarray(doubles).astype(BF16), expected)
    same(ws.stack([ws.full((), each, BF16) for each in doubles]), expected)


def test_arithmetic_has_the_same_bits_fused_or_not(device):
    def work(xp, a, b):
        chain = xp.sqrt(abs(a * b + BF16.type(0.3))) / (a - b) + xp.maximum(a, BF16.type(2))
        return chain, xp.nextafter(a, b), xp.where(a < b, -a, xp.floor(b))

    hosts = EVERY, generator().permutation(EVERY)
    expected = work(np, *hosts)
    arrays = [ws.asarray(host) for host in hosts]
    with ws.eager():
        eager = work(ws, *arrays)
    for ours, theirs in zip((*work(ws, *arrays), *eager), expected * 2, strict=True):
        same(ours, theirs)


def test_functions(device):
    host = numbers(500)
    x, small = ws.asarray(host), np.arange(500, dtype=np.int8)
    same(ws.exp(x), np.exp(host), 1)
    same(ws.hypot(small, x), np.hypot(small, host), 1)
    same(x + np.ones(500, np.float16), host + np.ones(500, np.float16))
    same(ws.modf(x)[0], np.modf(host)[0])
    same(ws.nan_to_num(x / 0)[:1], np.sign(host[:1]) * ml_dtypes.finfo(BF16).max)


def test_reductions_and_scans_sum_as_float32(device):
    host = numbers((40, 3000))
    x, wide = ws.asarray(host), host.astype(np.float64)
    same(ws.ones(1000, BF16).sum(), np.array(1000, BF16))
    same(x.std(0), wide.std(0).astype(BF16), 1)
    same(abs(x).cumsum(1), abs(wide).cumsum(1).astype(BF16), 1)
    same(x.argmax(1), wide.argmax(1))
    same(ws.add.reduceat(abs(x), [0, 9], 1), np.add.reduceat(abs(wide), [0, 9], 1).astype(BF16), 1)
    host[:, 0] = np.nan
    same(ws.nanmedian(ws.asarray(host), 1), np.median(wide[:, 1:], 1).astype(BF16))


@pytest.mark.slow_on_pocl
def test_sorting_and_indexing(device):
    host = generator().permutation(EVERY)
    x, wide = ws.asarray(host), host.astype(np.float32)
    halves = ws.sort(x.view("float16"))  # which has a kernel of its own
    assert np.isnan(halves[-2046:].get()).all()
    same(ws.sort(x), np.sort(wide).astype(BF16))
    same(ws.sort(x[:999], descending=True), np.sort(wide[:999])[::-1].astype(BF16))
    same(ws.partition(x, 65_000)[65_000], np.sort(wide)[65_000].astype(BF16))
    same(x[x > 1e38], host[wide > BF16.type(1e38)])
    table = ws.zeros(2, BF16)
    ws.add.at(table, ws.zeros(1000, "int32"), 0.5)
    same(table, np.array([500, 0], BF16))


@pytest.mark.parametrize("shape", [(5, 3, 4), (1, 900, 7), (70, 60, 50), (512, 256, 384)])
def test_products(device, shape):
    a, b = abs(numbers(shape[:2], 1)), abs(numbers(shape[1:], 2))
    same(ws.asarray(a) @ ws.asarray(b), (a.astype(float) @ b.astype(float)).astype(BF16), 1)


def test_random_numbers_stay_below_one(device):
    drawn = ws.random.default_rng(1).random(20_000, "bfloat16").get().astype(float)
    assert set(drawn * 256) == set(range(256))


def test_snippets_compute_as_float32(device):
    host = numbers(99)
    scale = ws.Elementwise("bfloat16 x, T a", "T y", "y = x * a + 1")
    same(scale(ws.asarray(host), BF16.type(3)), (host.astype("f4") * 3 + 1).astype(BF16))


def test_kernels_take_cuda_s_type(device):
    if device.kind == "opencl":
        pytest.skip("OpenCL C has no such type")
    host, y = numbers((32, 2)), ws.empty(32, BF16)
    kernel = ws.Module(KERNEL)["k"]
    kernel(y, ws.asarray(host), 1.5, 0.25, grid=1, block=32)
    same(y, (1.5 * host[:, 0].astype(float) + 0.25).astype(BF16) + host[:, 1])
    with pytest.raises(TypeError, match="points to bfloat16, but got a float16 array"):
        kernel(y.view("float16"), ws.asarray(host), 1.5, 0.25, grid=1, block=32)


def test_files_and_pickles(device, tmp_path):
    host = numbers((3, 5))
    x = ws.asarray(host)
    same(pickle.loads(pickle.dumps(x)), host)
    ws.save(tmp_path / "ours.npy", x)
    np.save(tmp_path / "theirs.npy", host)
    assert np.load(tmp_path / "ours.npy").tobytes() == host.tobytes()
    same(ws.load(tmp_path / "theirs.npy"), host)
    ws.savez(file := io.BytesIO(), x=x)
    file.seek(0)
    same(ws.load(file)["x"], host)
    records = np.array([(1.5, 2)], [("a", BF16), ("b", "i4")])
    ws.save(tmp_path / "records.npy", ws.asarray(records))
    same(ws.load(tmp_path / "records.npy")["a"] + 1, records["a"] + 1)


@pytest.mark.parametrize("name", ["torch", "jax.dlpack"])
def test_dlpack(device, name):
    if device.kind == "opencl":
        pytest.skip("they have no OpenCL")
    library, host = pytest.importorskip(name), numbers((4, 64))
    theirs = library.from_dlpack(ws.asarray(host))
    assert "bfloat16" in str(theirs.dtype)
    same(ws.from_dlpack(theirs * 2), host * 2)


def test_what_does_not_take_it_says_so(device):
    x = ws.ones((2, 2), BF16)
    for call in (ws.linalg.inv, ws.Texture):
        with pytest.raises(TypeError, match="bfloat16"):
            call(x)


@pytest.mark.usefixtures("report")
def test_it_compiles_for_cuda():
    assert run_python(__file__, **FAKE).stdout == "cuda\n"


if __name__ == "__main__":
    x = ws.empty((70, 70), BF16)
    made = [ws.nextafter(x, x + ws.empty(70, "int64").astype(BF16)), x.sum(), x.cumsum(1), x @ x]
    made += [ws.sort(x), ws.empty(3).astype(BF16), ws.random.default_rng(1).random(3, BF16)]
    ws.Module(KERNEL)["k"](x, x.reshape(-1, 2), 1, 1, grid=1, block=1)
    ws.synchronize()
    print(x.device.kind)
