"""The kernels of tests/kernels, unchanged on every device that runs CUDA, against NumPy.

test_check_mode.py runs each case again, in check mode.
"""

import functools

import numpy as np
import pytest

import warpsmith as ws
from support import ROOT, assert_same, generator

CASES = {}


@functools.cache
def load(file, device):
    path = ROOT / "tests" / "kernels" / f"{file}.cu"
    return ws.Module(path.read_text(), name=path.name, device=device)


def case(file, kernel=None):
    """The function gets the kernel of its name, and a random generator."""

    def register(function):
        name = function.__name__
        CASES[name] = lambda: function(
            load(file, ws.default_device())[kernel or name], generator(name)
        )
        return function

    return register


def close(actual, expected, tolerance=1e-5):
    np.testing.assert_allclose(actual.get(), expected, tolerance, tolerance)


def integers(rng, shape, dtype="int32", low=-100, high=100):
    return rng.integers(low, high, shape).astype(dtype)


@case("blocks")
def tiled_product(kernel, rng):
    a, b = rng.random((2, 50, 50), np.float32)
    c = ws.empty((50, 50), ws.float32)
    kernel(ws.asarray(a), ws.asarray(b), c, 50, grid=(4, 4), block=(16, 16))
    close(c, a @ b)


@case("blocks")
def transpose(kernel, rng):
    x, out = integers(rng, (64, 96), "int16"), ws.empty((96, 64), ws.int16)
    kernel(ws.asarray(x), out, 64, 96, grid=(3, 2), block=(32, 8))
    assert_same(out, x.T)


@case("blocks")
def histogram(kernel, rng):
    x, counts = integers(rng, 20_001, "uint8"), ws.zeros(256, ws.uint32)
    kernel(ws.asarray(x), x.size, counts, grid=7, block=96)
    assert_same(counts, np.bincount(x, minlength=256).astype(np.uint32))


@case("blocks", "prefix_sums<long long>")
def prefix_sums(kernel, rng):
    host = integers(rng, (3, 1024), "int64")
    kernel(x := ws.asarray(host), grid=3, block=1024, shared=2 * 8 * 1024)
    assert_same(x, host.cumsum(axis=1))


@case("blocks")
def bitonic_sort(kernel, rng):
    host = integers(rng, (5, 256))
    kernel(x := ws.asarray(host), grid=5, block=256, shared=1024)
    assert_same(x, np.sort(host))


@case("blocks")
def stencil(kernel, rng):
    x, out = rng.random(644, np.float32), ws.empty(640, ws.float32)
    kernel(ws.asarray(x), out, size=640, block=64)
    close(out, np.convolve(x, [1, 4, 6, 4, 1], "valid"))


@case("blocks")
def block_votes(kernel, rng):
    x, out = integers(rng, (3, 105)) + np.int32([[-200], [0], [200]]), ws.empty((3, 4), ws.int32)
    kernel(ws.asarray(x), out, grid=3, block=(7, 5, 3))
    assert_same(out, np.int32([[0, 0, 0, 0], [(x[1] > 0).sum(), 0, 1, 1], [105, 1, 1, 1]]))


@case("blocks")
def last_block_sums(kernel, rng):
    for x in integers(rng, (2, 40, 128)):
        kernel(ws.asarray(x), sums := ws.zeros(41, ws.int32), grid=40, block=128)
        assert sums[0].item() == x.sum()


@case("blocks")
def largest(kernel, rng):
    x, out = rng.standard_normal((4, 100), np.float32), ws.empty(4, ws.float32)
    kernel(ws.asarray(x), out, grid=4, block=100)
    assert_same(out, x.max(axis=1))


@case("warps")
def shuffle_sum(kernel, rng):
    x, total = rng.random(10_007), ws.zeros(1)
    kernel(ws.asarray(x), x.size, total, grid=5, block=192)
    close(total, [x.sum()], 1e-12)


@case("warps")
def shuffles(kernel, rng):
    x, out, lane = integers(rng, (8, 8)), ws.empty((8, 8, 4), ws.int32), np.arange(8)
    kernel(ws.asarray(x), out, grid=1, block=(4, 16))
    up, down = np.where(lane >= 3, lane - 3, lane), np.where(lane < 6, lane + 2, lane)
    assert_same(out, x[:, np.stack([np.full(8, 3), up, down, lane ^ 5], axis=1)])


@case("warps")
def compact(kernel, rng):
    x, out = integers(rng, (10, 32)), ws.zeros((10, 32), ws.int32)
    kernel(ws.asarray(x), out, size=320)
    assert_same(out, np.int32([sorted(np.maximum(row, 0), key=lambda v: v == 0) for row in x]))


@case("warps")
def half_votes(kernel, rng):
    x, out = integers(rng, (4, 2, 16), low=0, high=10), ws.empty((4, 2, 16, 3), ws.uint32)
    kernel(ws.asarray(x), out, grid=1, block=128)
    rows, expected = x.reshape(4, 32), np.empty(out.shape, np.uint32)
    expected[..., 0] = ((rows[..., None] == rows[:, None]) << np.arange(32)).sum(2).reshape(x.shape)
    expected[..., 1] = (x == [[0], [1]]).any(axis=2, keepdims=True)
    expected[..., 2] = (x < 9).all(axis=2, keepdims=True)
    assert_same(out, expected)


@case("warps")
def append_odd(kernel, rng):
    x, out, count = integers(rng, 600), ws.zeros(600, ws.int32), ws.zeros(1, ws.int32)
    kernel(ws.asarray(x), out, count, grid=6, block=100)
    assert sorted(out.get()[: count.item()]) == sorted(x[x % 2 == 1])


@case("warps")
def softmax(kernel, rng):
    host = rng.standard_normal((12, 32), np.float32)
    kernel(x := ws.asarray(host), grid=3, block=(32, 4))
    close(x, np.exp(host) / np.exp(host).sum(axis=1, keepdims=True))


@case("in_step")
def volatile_sum(kernel, rng):
    x, sums = integers(rng, (6, 128)), ws.zeros(6, ws.int32)
    kernel(ws.asarray(x), sums, grid=6, block=128)
    assert_same(sums, x.sum(axis=1, dtype=np.int32))


@case("threads")
def saxpy(kernel, rng):
    x, host = rng.random((2, 10_007), np.float32)
    kernel(2.5, ws.asarray(x), y := ws.asarray(host), size=x.size)
    close(y, 2.5 * x + host)


@case("threads")
def gravity(kernel, rng):
    bodies, pulls = rng.random((70, 4), np.float32), ws.empty((70, 3), ws.float32)
    kernel(ws.asarray(bodies), 70, pulls, size=70)
    d = bodies[None, :, :3] - bodies[:, None, :3]
    scale = bodies[:, 3] * ((d * d).sum(axis=2) + 0.1) ** -1.5
    close(pulls, (d * scale[..., None]).sum(axis=1), 1e-4)


@case("threads")
def transform(kernel, rng):
    host = rng.random((33, 2))
    by = np.array((-7, (2, 3)), np.dtype([("shift", "i2"), ("scale", "f8", 2)], align=True))[()]
    kernel(x := ws.asarray(host), by, np.uint8([1, 200]), size=33)
    close(x, host * [2, 3] - 7 + [1, 200], 1e-12)


@case("threads")
def life(kernel, rng):
    x, out = rng.random((37, 45)) < 0.4, ws.empty((37, 45), ws.bool)
    kernel(ws.asarray(x), out, 45, 37, size=(45, 37))
    around = sum(np.roll(x, (dy, dx), (0, 1)).astype(int) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
    assert_same(out, (around == 3) | ((around == 4) & x))


@case("threads")
def sparse_product(kernel, rng):
    matrix, x = rng.random((40, 30)) * (rng.random((40, 30)) < 0.2), rng.random(30)
    rows, columns = matrix.nonzero()
    starts = np.searchsorted(rows, np.arange(41)).astype(np.int32)
    kernel(
        *map(ws.asarray, (starts, columns, matrix[rows, columns], x)), y := ws.zeros(40), size=40
    )
    close(y, matrix @ x, 1e-12)


@case("threads")
def medians(kernel, rng):
    x, out = integers(rng, (50, 9), "uint32", 1, 1000), ws.empty((50, 2), ws.uint32)
    kernel(ws.asarray(x), out, size=50)
    assert_same(out, np.stack([np.sort(x)[:, 4], np.gcd(x.min(axis=1), x.max(axis=1))], axis=1))


@case("threads")
def atomics(kernel, rng):
    x, ints = integers(rng, 4096), ws.asarray([0, 0, 0, -1, 0, 0], ws.int32)
    wide, real = ws.zeros(2, ws.uint64), ws.zeros(2, ws.float32)
    kernel(ws.asarray(x), ints, wide, real, size=x.size)
    assert_same(ints, np.int32([x.min(), x.max(), -x.sum(), 48, 77, np.bitwise_xor.reduce(x)]))
    assert_same(wide, np.uint64([4096 << 33, int(abs(x).max()) << 40]))
    assert_same(real, np.float32([2048, 7]))


@case("threads")
def bits(kernel, rng):
    def expected(a, b=0x9E3779B9):
        p, q = a.to_bytes(4, "little"), b.to_bytes(4, "little")
        pairs = list(zip(p, q, strict=True))
        counts = [a.bit_count(), 32 - a.bit_length(), (a & -a).bit_length()]
        words = [int(f"{a:032b}"[::-1], 2), a * b >> 32, (a % 2**24) * (b % 2**24)]
        words += [int.from_bytes([p[2], q[3], p[1], p[0]], "little"), a << 7 | a >> 25]
        words += [int.from_bytes([min(u + v, 255) for u, v in pairs], "little")]
        return [word % 2**32 for word in (*counts, *words, 1 + sum(u * v for u, v in pairs))]

    x = [0, 1, 2**31, 2**32 - 1, *rng.integers(0, 2**32, 28).tolist()]
    kernel(ws.asarray(x, ws.uint32), out := ws.empty((32, 10), ws.uint32), size=32)
    assert_same(out, np.uint32([expected(a) for a in x]))


@case("threads")
def maths(kernel, rng):
    v, out = np.append(rng.uniform(-1, 1, 62), [1e-9, 0.999999]), ws.empty((64, 12))
    kernel(ws.asarray(v), out, size=64)
    expected = [np.sin(v), np.cos(v), np.sin(9 * np.pi * v), np.cos(np.pi * v), v, abs(v)]
    expected += [np.sqrt(v * v + 13), 1 / np.cbrt(v), *np.modf(5 * v), np.i0(3 * v)]
    expected = np.stack([*expected, np.clip(2 * v, 0, 1) + np.pi], axis=1)
    close(out, expected, 1e-6)
    np.testing.assert_allclose(out.get()[:, 4:11], expected[:, 4:11], 1e-13)


@case("threads")
def rounding(kernel, rng):
    x = np.float32([0.5, 1.5, -2.5, *rng.uniform(-50, 50, 61)])
    sums, whole = ws.empty((64, 4), ws.float32), ws.empty((64, 4), ws.int32)
    kernel(ws.asarray(x), sums, whole, size=64)
    exact = x.astype(float) + np.float32(1e-4)
    near = exact.astype(np.float32)
    up = np.where(near < exact, np.nextafter(near, np.inf), near)
    down = np.where(near > exact, np.nextafter(near, -np.inf), near)
    assert_same(sums, np.stack([near, np.where(exact < 0, up, down), up, down], axis=1))
    large = np.clip((x * np.float32(1e8)).astype(float), -(2**31), 2**31 - 1)
    assert_same(whole, np.int32([np.rint(x), np.trunc(x), np.ceil(x), np.floor(large)]).T)


@case("toolkit")
def halves(kernel, rng):
    x = rng.standard_normal((64, 2)).astype(np.float16)
    out, wide, by = ws.empty(64, ws.float16), ws.empty(64, ws.float32), np.float16(1.3)
    kernel(ws.asarray(x), by, out, wide, size=64)
    low, high = (x.astype(float) * by + [1, 2]).astype(np.float16).T
    assert_same(out, np.where(low > 0, low + high, -high))
    assert_same(wide, x[:, 1].astype(np.float32) + x[:, 0] * by)


@case("toolkit")
def tile_sums(kernel, rng):
    x, sums = integers(rng, (3, 8, 16)), ws.empty((3, 8), ws.int32)
    kernel(ws.asarray(x), sums, grid=3, block=128)
    assert_same(sums, x.sum(axis=2, dtype=np.int32)[:, ::-1])


@case("toolkit")
def rotate(kernel, rng):
    host = rng.random(40, np.float32).view(np.complex64)
    kernel(z := ws.asarray(host), size=20)
    close(z, host.conj() * np.exp(1j * np.pi / 3) / (1 + 2j))


@pytest.mark.parametrize("name", CASES)
def test_kernel(cuda_device, name):
    CASES[name]()


def test_threads_that_have_ended_count_as_at_the_barrier(cuda_device):
    source = """__global__ void k(int *x) {
      __shared__ int s[96];
      int t = threadIdx.x;
      if (t < 37 || t > 80) return;
      s[t] = t;
      __syncthreads();
      x[blockIdx.x * 96 + t] = s[117 - t];
    }"""
    x, t = ws.zeros((40, 96), ws.int32), np.arange(96, dtype=np.int32)
    ws.Module(source)["k"](x, grid=40, block=96)
    assert_same(x, np.tile(np.where((t < 37) | (t > 80), 0, 117 - t), (40, 1)))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (
            '__global__ void k(int *x) {\n asm volatile("mov.u32 %0, %laneid;" : "=r"(*x)); }',
            "2.*inline PTX",
        ),
        ("#include <mma.h>\n__global__ void k() {}", "tensor cores"),
    ],
)
def test_what_the_cpu_cannot_run_is_a_compile_error(source, words):
    with pytest.raises(ws.CompileError, match=f"{words} do(es)? not run on the cpu"):
        ws.Module(source, device="cpu")
