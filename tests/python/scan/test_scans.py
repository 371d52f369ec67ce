"""Scans, against NumPy and plain recurrences."""

import sys

import numpy as np
import pytest
from sampling import FULL
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import DTYPES, assert_same, generator, random, run_python

# A uint64 stands for the map x -> high * x + low, modulo 2^32. Such maps do not commute.
COMPOSE = "(a >> 32) * (b >> 32) << 32 | ((b >> 32) * a + b) & 0xffffffffu"
SAME = 1 << 32
compose = ws.Scan("uint64 x", "uint64 y", "x", COMPOSE, "(uint64_t)1 << 32")
add = ws.Scan("T x", "T y", map="x", combine="a + b", identity="0")

# A shape and an axis. Together they reach every way of sharing a scan out, on every device.
SHAPES = [
    ((700_001,), 0),
    ((5, 140_003), 1),
    ((3001, 37), 1),
    ((40_000, 2), 1),
    ((150_001, 3), 0),
    ((9001, 70), 0),
    ((3, 5003), 0),
    ((1201, 5, 3), 1),
    ((3, 700, 33), 1),
]
# Each takes a function that makes an array of a shape, and gives a view and an axis.
VIEWS = {
    "reversed and stepped": lambda new: (new(30_001)[::-3], 0),
    "window": lambda new: (new(70, 567)[1:, 2:], 1),
    "transposed, down": lambda new: (new(67, 1301).T, 0),
    "transposed, along": lambda new: (new(1301, 67).T, 1),
    "transposed, short": lambda new: (new(4001, 3).T, 0),
    "inner columns": lambda new: (new(300, 9, 4)[:, ::-1, :3], 0),
    "flattened window": lambda new: (new(70, 567)[1:, 2:], None),
    "flattened transposed": lambda new: (new(45, 67).T, None),
}


def is_gpu(device):
    return device.kind == "cuda" or (device.kind == "opencl" and device.attributes["type"] & 4)


# OpenCL on a processor compiles slowly, so it is spared the tests that reach no new kernel code.
quick = pytest.mark.parametrize(
    "device",
    [d for d in ws.devices() if FULL or d.kind == "cpu" or is_gpu(d)],
    ids=str,
    indirect=True,
)


def composed(x, axis, starts=False, exclusive=False):
    """The reference, by doubling the reach of each result."""
    starts = np.moveaxis(np.broadcast_to(starts, x.shape), axis, 0).copy()
    x, high = np.moveaxis(x, axis, 0).copy(), np.uint64(32)
    starts[:1] = True
    closed, reach = starts.copy(), 1
    while reach < len(x):
        a, b = x[:-reach], x[reach:]
        both = (a >> high) * (b >> high) << high | ((b >> high) * a + b) & np.uint64(SAME - 1)
        x[reach:] = np.where(closed[reach:], b, both)
        closed[reach:] = closed[reach:] | closed[:-reach]
        reach *= 2
    if exclusive:
        x = np.where(starts, np.uint64(SAME), np.roll(x, 1, 0))
    return np.moveaxis(x, 0, axis)


def maps(rng, shape):
    return random(rng, shape, "uint64") | np.uint64(SAME)  # odd factors forget nothing


@pytest.mark.parametrize("dtype", DTYPES if FULL else ["bool", "int8", "float16", "complex64"])
@quick
def test_dtypes(device, dtype):
    rng = generator(dtype)
    host = (rng.integers(-1, 2, 9001) + (1j if dtype.startswith("complex") else 0)).astype(dtype)
    assert_same(ws.cumulative_sum(ws.asarray(host)), np.cumulative_sum(host))
    host = np.where(rng.random(9001) < 0.001, 2, -1).astype(dtype)
    assert_same(ws.cumulative_prod(ws.asarray(host)), np.cumulative_prod(host), ulps=1)


@pytest.mark.parametrize(("shape", "axis"), SHAPES, ids=str)
def test_order_is_kept_in_every_shape(device, shape, axis):
    host = maps(generator(shape), shape)
    assert_same(compose(ws.asarray(host), axis=axis), composed(host, axis))


@pytest.mark.parametrize(("shape", "axis"), SHAPES if FULL else [SHAPES[0], SHAPES[4]], ids=str)
def test_exclusive_segments(device, shape, axis):
    rng = generator(shape)
    host = maps(rng, shape)
    for density in (0.3, 0.00002):
        starts = rng.random(shape) < density
        actual = compose(ws.asarray(host), axis=axis, exclusive=True, segments=ws.asarray(starts))
        assert_same(actual, composed(host, axis, starts, exclusive=True))


def test_sizes_around_tiles(device):
    tiles = [128 * 9, 256 * 9, 4096, 128 * 33, 256 * 41, 2 * 256 * 41, 33 * 256 * 41, 1 << 17]
    host = random(generator(), 3 * (max(tiles) + 1), "int32")
    x = ws.asarray(host)
    for size in [1, 2, 33, *(tile + off for tile in tiles for off in (-1, 0, 1))]:
        rows = np.s_[: 3 * size]
        assert_same(x[:size].cumsum(dtype="int32"), host[:size].cumsum(dtype="int32"))
        assert_same(
            x[rows].reshape(3, size).cumsum(1, "int32"), host[rows].reshape(3, size).cumsum(1, "i4")
        )


@pytest.mark.parametrize("name", VIEWS if FULL else list(VIEWS)[::2])
def test_views(device, name):
    rng, bases = generator(name), []
    host, axis = VIEWS[name](lambda *shape: bases.append(random(rng, shape, "int64")) or bases[0])
    x, _ = VIEWS[name](lambda *_: ws.asarray(bases[0]))
    assert_same(ws.cumsum(x, axis), np.cumsum(host, axis))


@pytest.mark.parametrize("shape", [(200_000, 1), (3000, 40)][: 1 + FULL], ids=str)
def test_float16_accumulates_in_float32(device, shape):
    host = (generator().random(shape) < 0.2).astype("float16")
    assert_same(ws.cumsum(ws.asarray(host), 0), host.cumsum(0, "float64").astype("float16"))


def test_large_on_a_gpu(device):
    """Enough tiles that they overtake one another, and enough columns for a thread each."""
    if not is_gpu(device):
        pytest.skip("it takes a GPU to run that many blocks at once")
    size = 1 << 23
    host = random(generator(), size, "int32")
    x = ws.asarray(host)
    for columns, axis in [(1, 0), (2, 0), (200, 0), (1 << 17, 0), (1 << 17, 1)]:
        rows = size // columns
        table = host[: rows * columns].reshape(rows, columns)
        actual = x[: table.size].reshape(table.shape).cumsum(axis, "int32")
        assert np.array_equal(np.diff(actual.get(), axis=axis, prepend=np.int32(0)), table)
    values = x.astype("float32")
    for shape in [(size,), (size // 8, 8)]:
        first = values.reshape(shape).cumsum(0)
        assert all(ws.all(values.reshape(shape).cumsum(0) == first) for _ in range(5))


@quick
def test_float_sums_stay_accurate_and_repeat(device):
    host = generator().random(3_000_000, np.float32)
    x = ws.asarray(host)
    first = ws.cumsum(x)
    np.testing.assert_allclose(first.get(), np.cumsum(host, dtype="float64"), 5e-6)
    for _ in range(3):
        assert_same(ws.cumsum(x), first.get())
    ones = ws.ones(2**25, "float32")
    assert ws.cumsum(ones, out=ones)[-1].item() == 2**25


@quick
def test_special_values(device):
    for values in ([-0.0, -0.0, 0.0, -0.0], [1, np.inf, 2, -np.inf, 3], [1, np.nan, 2]):
        host = np.array(values, "float32")
        with np.errstate(invalid="ignore"):
            assert_same(ws.cumsum(ws.asarray(host)), np.cumsum(host))


@pytest.mark.parametrize("shape", [(), (0,), (5,), (0, 3), (3, 0), (4, 5)], ids=str)
@quick
def test_initial_and_empty(device, shape):
    host = np.arange(1, 1 + np.prod(shape, dtype=int)).reshape(shape)
    x = ws.asarray(host)
    for axis in range(-1, len(shape)):
        expected = np.cumulative_sum(host, axis=axis, include_initial=True)
        assert_same(ws.cumulative_sum(x, axis=axis, include_initial=True), expected)
    expected = np.cumulative_prod(host, axis=-1, include_initial=True)
    assert_same(ws.cumulative_prod(x, axis=-1, include_initial=True), expected)
    assert_same(x.cumprod(), host.cumprod())


@quick
def test_out(device):
    host = random(generator(), 20_001, "int64")
    x = ws.asarray(host)
    ws.cumsum(x[:-1], out=x[1:])
    assert_same(x[1:], host[:-1].cumsum())
    x, out = ws.asarray(host), ws.empty(len(host), "int8")
    assert ws.cumsum(x, out=out) is out
    assert_same(out, host.cumsum().astype("int8"))
    assert_same(ws.cumsum(x, out=x), host.cumsum())


@quick
def test_misaligned_elements(device):
    host = random(generator(), 8 * 3000 + 1, "uint8")
    x = ws.asarray(host)[1:].view("int64")
    assert_same(ws.cumsum(x, out=x), host[1:].view("int64").cumsum())


@quick
def test_own_scan_broadcasts_arrays_and_numbers(device):
    rng = generator()
    x, weights = rng.integers(0, 99, (50, 400)), rng.integers(0, 99, 400)
    starts = np.arange(400) % 100 == 0
    peak = ws.Scan("T x, T w, T k", "T y", "x * w - k", "max(a, b)", "-1000")
    actual = peak(ws.asarray(x), ws.asarray(weights), 7, axis=-1, segments=ws.asarray(starts))
    expected = np.maximum.accumulate((x * weights - 7).reshape(50, 4, 100), 2)
    assert_same(actual, expected.reshape(50, 400))


@quick
def test_replay_starts_afresh(device):
    x, y = ws.ones(300_000, "int64"), ws.zeros(300_000, "int64")
    with ws.record() as steps:
        y += ws.cumsum(x)
    steps.replay(times=2)
    x += x
    steps.replay()
    assert_same(y, 4 * np.arange(1, 300_001))


@pytest.mark.parametrize("columns", [1, 3, 70])
@quick
def test_scratch_is_under_a_hundredth(device, columns):
    x = ws.ones((1_400_000 // columns, columns), "int64")
    ws.synchronize()
    device.trim()
    ws.cumsum(x, 0, out=x)
    assert device.memory().cached < x.nbytes / 100


@quick
def test_bad_input(device):
    x = ws.ones((2, 3), "int64")
    for call, error, words in [
        (lambda: ws.cumulative_sum(x), ValueError, "needs an axis"),
        (lambda: ws.cumsum(x, 2), np.exceptions.AxisError, "axis 2"),
        (lambda: ws.cumsum(x, (0, 1)), TypeError, "tuple"),
        (lambda: ws.cumsum([1], out=np.ones(1)), TypeError, "asarray"),
        (lambda: ws.cumsum(x, out=x), ValueError, r"\(2, 3\).*\(6,\)"),
        (lambda: ws.cumsum(x, 0, out=ws.broadcast_to(x[0], (2, 3))), ValueError, "read-only"),
        (lambda: ws.cumsum(ws.empty(3, "i4,f4")), TypeError, "cumulative_sum"),
        (lambda: add(x, segments=x), TypeError, "bools"),
        (lambda: add(x, segments=ws.ones(2, bool)), ValueError, r"\(2,\).*\(2, 3\)"),
        (lambda: add(x, x), TypeError, "1 inputs"),
        (lambda: ws.Scan("T x", "T y", "x", "a + c", "0")(x), ws.CompileError, "the scan"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_beyond_32_bits(device):
    if device.kind != "cuda" and not FULL:
        pytest.skip("4 GiB is for a GPU, or the full matrix")
    x = ws.ones(2**32 + 5, "uint8")
    ws.cumsum(x, dtype="uint8", out=x)
    assert_same(x[-7:], np.arange(-1, 6).astype("uint8"))
    assert_same(x[2**31 : 2**31 + 2], np.array([1, 2], "uint8"))


def compile_for_cuda():
    for shape, axis in [((1 << 22,), 0), ((1 << 18, 3), 0), ((1 << 14, 99), 0), ((3, 999), 0)]:
        ws.cumsum(ws.empty(shape, "float32"), axis)
    for dtype in ("bool", "complex128"):
        ws.cumprod(ws.empty((99, 1 << 14), dtype).T, 0, dtype)
    x = ws.empty((40, 1 << 16), "uint64").T
    compose(x, axis=0, exclusive=True, segments=ws.empty(x.shape, bool))
    ws.cumsum(ws.empty((1 << 16, 64), "uint8"), 0)
    ws.cumsum(ws.empty(1 << 20, "float16"))
    ws.cumsum(ws.empty(1 << 20, "complex128"))


@pytest.mark.slow
def test_generated_cuda_compiles(report):  # noqa: F811
    assert int(run_python(__file__, **FAKE).stdout) >= 8


if __name__ == "__main__":
    compile_for_cuda()
    sys.stdout.write(str(sum(ws.cache_info()[:2])))
