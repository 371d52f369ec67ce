"""Sorts, against NumPy's stable ones."""

import sys

import numpy as np
import pytest
from sampling import FULL
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import DTYPES, assert_same, generator, random, run_python, special


def is_sampled(device):
    """OpenCL on a processor compiles slowly, so it takes each kernel in only a few forms."""
    return device.kind == "opencl" and not device.is_gpu and not FULL


def sampled_out(device, unless=False):
    if is_sampled(device) and not unless:
        pytest.skip("on this device, left to WARPSMITH_TEST_FULL=1")


def keys(rng, shape, dtype):
    """Random values, with many ties among the special ones."""
    host, ties = random(rng, shape, dtype), special(dtype)
    if host.dtype.kind == "f":
        ties = np.concatenate([ties, -ties])
    if host.dtype.kind == "c":
        ties = np.append(ties, [complex(1, np.nan), complex(0, np.nan), complex(np.nan, np.nan)])
    chosen = rng.random(shape) < 0.3
    host[chosen] = rng.choice(ties, chosen.sum())
    return host


def stable_order(host, axis=-1, descending=False):
    if not descending:
        return np.argsort(host, axis, stable=True)
    return host.shape[axis] - 1 - np.flip(stable_order(np.flip(host, axis), axis), axis)


def assert_same_bits(actual, expected):
    host = actual.get()
    assert (host.shape, host.dtype) == (expected.shape, expected.dtype)
    assert host.tobytes() == expected.tobytes()


def check(x, host, axis=-1, descending=False, functions=(ws.sort, ws.argsort)):
    order = stable_order(host, axis, descending)
    for function in functions:
        expected = order if function is ws.argsort else np.take_along_axis(host, order, axis)
        assert_same_bits(function(x, axis=axis, descending=descending), expected)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype(device, dtype):
    sampled_out(device, unless=dtype in ("uint8", "int32", "float32", "float64"))
    rng, functions = generator(dtype), (ws.sort, ws.argsort)
    if is_sampled(device) and dtype != "int32":
        functions = [ws.argsort if dtype == "float32" else ws.sort]
    for shape in [(33, 51), (3, 1000), (70_001,)]:
        host = keys(rng, shape, dtype)
        for descending in (False, True):
            check(ws.asarray(host), host, -1, descending, functions)


def around(*sizes):
    return sorted({size + step for size in sizes for step in (-1, 0, 1)})


@pytest.mark.parametrize("dtype", ["int32", "float64"] if FULL else ["int32"])
def test_lengths_around_each_tile(device, dtype):
    rng = generator(dtype)
    short = [
        *range(1, 20),
        *around(32, 34, 48, 64, 96, 192, 17 * 128, 17 * 256, 17 * 512, 17 * 1024),
    ]
    tiles = [threads * items for threads in (256, 384, 512) for items in (8, 12, 16, 18, 24)]
    for length in [*short, *around(1 << 14, 1 << 16, *(3 * tile for tile in tiles))]:
        host = keys(rng, (max(1, 9000 // length), length), dtype)
        functions = [ws.argsort, *[ws.sort] * (not is_sampled(device))]
        check(ws.asarray(host), host, -1, length % 2 == 1, functions)


@pytest.mark.parametrize("shape", [(1_300_000,), (3, 140_000), (150, 18_500)], ids=str)
def test_more_tiles_than_run_at_once(device, shape):
    host = keys(generator(shape), shape, "float32" if device.is_gpu or FULL else "int32")
    check(ws.asarray(host), host, functions=[ws.argsort, *[ws.sort] * (device.is_gpu or FULL)])


@pytest.mark.parametrize("length", [510, 70_000])
def test_patterns(device, length):
    ramp = np.arange(length, dtype="int32")
    for host in (ramp, -ramp, ramp * 0 - 7, ramp % 3 << 16, ramp % 256 * 257, ramp[::-1] // 9):
        check(ws.asarray(host), host)
        check(ws.asarray(host), host, descending=True)


@pytest.mark.parametrize(
    "dtype", ["bool", "int8", "uint16", "float16", "float32", "int64", "float64"]
)
def test_many_short_rows_on_the_cpu(dtype):
    """Most go through a network together, but not those near a NaN or a negative zero."""
    rng = generator(dtype)
    for length in [*range(1, 20), 63, 64, 65, 100, 255, 257, 511, 512, 513]:
        host = random(rng, (70, length), dtype)
        edges = special(dtype)
        host[40] = rng.choice(edges, length)
        host[3] = rng.choice(edges[(edges == edges) & (edges != 0)], length)
        x = ws.asarray(host, device="cpu")
        expected = np.sort(host, stable=True)
        assert_same(ws.sort(x), expected)
        assert_same(ws.sort(x[:40], descending=True), expected[:40, ::-1])
        x.sort()
        assert_same(x, expected)


def test_bytes_that_never_differ(device):
    sampled_out(device)
    rng = generator("bytes")
    for mask in (0xFF, 0xFFFF, 0xFF0000FF, 0xFF_0000_0000, 0xFF00_0000_00FF_0000 >> 1, 0):
        host = (random(rng, (2, 40_000), "int64") & mask) + np.array([[0], [0x11 << 40]])
        check(ws.asarray(host), host)


VIEWS = {
    "columns": lambda x: x.T.copy().T,
    "stepped": lambda x: x[::-1, ::2],
    "window": lambda x: x[1:, 3:],
    "shifted": lambda x: x.reshape(-1)[1 : 1 + 3 * x.shape[1]].reshape(3, -1),
}


@pytest.mark.parametrize(
    ("view", "dtype"), [*((view, "int32") for view in VIEWS), ("stepped", "uint8")]
)
def test_strides_axes_and_in_place(device, view, dtype):
    sampled_out(device, unless=view == "shifted")
    for length in (140_000,) if dtype == "uint8" or is_sampled(device) else (102, 2000, 140_000):
        whole = keys(generator(view, length), (4, length), dtype)
        for axis in (0, 1) if length < 3000 else (1,):
            check(VIEWS[view](ws.asarray(whole)), VIEWS[view](whole), axis)
            host = whole.copy()
            x = ws.asarray(host)
            part, expected = VIEWS[view](x), VIEWS[view](host)
            assert part.sort(axis) is None
            expected.sort(axis)
            assert_same(part, expected)
            assert_same(x, host)


def test_long_columns_middle_axes_and_odd_operands(device):
    sampled_out(device)
    rng = generator("odd")
    for shape, axis in [((70_000, 3), 0), ((5, 300, 7), 1), ((5, 4, 3, 2), -4)]:
        host = keys(rng, shape, "int32")
        check(ws.asarray(host), host, axis)
    raw = random(rng, 4001, "uint8")
    check(ws.asarray(raw)[1:].view("int32"), raw[1:].view("int32"))
    host = keys(rng, (1, 51), "int32")
    for axis in (0, 1):
        check(ws.broadcast_to(ws.asarray(host), (4, 51)), np.broadcast_to(host, (4, 51)), axis)


def test_signatures(device):
    sampled_out(device)
    host = np.array([[3, -0.0, np.nan], [0.0, -2, -0.0]], "float32")
    x = ws.asarray(host)
    assert_same(ws.sort(x, None), np.sort(host, None, stable=True))
    assert_same(ws.argsort(x, axis=None, kind="quicksort"), np.array([4, 1, 3, 5, 0, 2]))
    assert_same(x.argsort(0, "stable"), host.argsort(0, "stable"))
    assert_same(ws.sort(x, stable=False), np.sort(host, stable=True))
    assert_same(ws.argsort(x[0, 0]), np.array([0]))
    for shape in [(0,), (3, 0), (0, 3)]:
        check(ws.empty(shape, "float32"), np.empty(shape, "float32"))


def test_bad_input(device):
    x = ws.zeros((2, 3), "int32")
    for call, error, words in [
        (lambda: ws.sort(x, axis=2), np.exceptions.AxisError, "2"),
        (lambda: ws.sort(x[0, 0]), np.exceptions.AxisError, "-1"),
        (lambda: ws.sort(x, axis=1.0), TypeError, "float"),
        (lambda: ws.sort(x, kind="bogo"), ValueError, "bogo"),
        (lambda: ws.sort(x, order="a"), ValueError, "names fields"),
        (lambda: ws.argsort(["a"]), TypeError, "not supported"),
        (lambda: x.sort(None), TypeError, "integer axis"),
        (lambda: ws.broadcast_to(x, (2, 2, 3)).sort(), ValueError, "read-only"),
        (lambda: ws.sort_by_key(x, x), ValueError, r"\(2, 3\)"),
        (lambda: ws.sort_by_key(x[0], x.T, x), ValueError, r"payload 1 .*\(2, 3\).* 3"),
        (lambda: ws.sort_by_key(x[0], x[0, 0]), ValueError, r"\(\)"),
        (lambda: ws.sort_by_key(x[0], None), TypeError, "not supported"),
        (lambda: ws.lexsort([]), TypeError, "one key"),
        (lambda: ws.lexsort([x, x.T]), ValueError, r"\(2, 3\) and \(3, 2\)"),
    ]:
        with pytest.raises(error, match=words):
            call()
    if device.kind != "cpu":
        with pytest.raises(ValueError, match="to_device"):
            ws.sort_by_key(x[0], ws.zeros(3, device="cpu"))


@pytest.mark.parametrize("length", [0, 1, 150, 70_000])
def test_sort_by_key(device, length):
    sampled_out(device, unless=length != 1)
    rng = generator(length)
    host = keys(rng, length, "int32")
    wide = random(rng, (length, 6), "float32")
    views = [
        lambda x: x[:, :4].copy(),
        lambda x: x[::-1, 1],
        lambda x: x[:, ::2],
        lambda x: x[:, :0],
    ]
    views.append(lambda x: x.view("uint8").reshape(length, 2, 12)[:, 0, 1:4])
    for descending in (False, True):
        found = ws.sort_by_key(
            ws.asarray(host), *(view(ws.asarray(wide)) for view in views), descending=descending
        )
        order = stable_order(host, descending=descending)
        for actual, source in zip(found, [host, *(view(wide) for view in views)], strict=True):
            assert_same_bits(actual, source[order])
    (alone,) = ws.sort_by_key(ws.asarray(host))
    assert_same(alone, np.sort(host))


def test_record_payloads(device):
    rng = generator("records")
    dtype = np.dtype([("a", "uint8", 3), ("b", "float64"), ("c", "int16", 2)])
    host, payload = keys(rng, 150, "int32"), random(rng, 150 * 15, "uint8").view(dtype)
    _, moved = ws.sort_by_key(ws.asarray(host), ws.asarray(payload))
    assert_same_bits(moved, payload[stable_order(host)])


def test_lexsort(device):
    sampled_out(device)
    rng = generator("lexsort")
    hosts = [rng.integers(0, 4, (51, 51)).astype(dtype) for dtype in ("int32", "float32", "bool")]
    for axis in (0, -1):
        assert_same(ws.lexsort([ws.asarray(h) for h in hosts], axis), np.lexsort(hosts, axis))
    assert_same(ws.lexsort(ws.asarray(hosts[0][:3])), np.lexsort(hosts[0][:3]))


@pytest.mark.parametrize(("shape", "axis"), [((1 << 20,), 0), ((1 << 19, 2), 0)], ids=str)
def test_scratch_is_one_copy(device, shape, axis):
    sampled_out(device, unless=len(shape) == 1)
    x = ws.asarray(random(generator(shape), shape, "int32"))
    for function, item_bytes in [(ws.sort, 4), (ws.argsort, 12)]:
        ws.synchronize()
        device.trim()
        result = function(x, axis)
        assert device.memory().cached <= 1.1 * item_bytes * x.size
        del result


def test_a_replay_sorts_the_current_contents(device):
    rng = generator("replay")
    x = ws.asarray(keys(rng, 70_001, "int32"))
    with ws.record() as steps:
        ordered, order = ws.sort(x), ws.argsort(x)
    for times in (1, 3):
        host = keys(rng, 70_001, "int32")
        x.set(host)
        steps.replay(times=times)
        assert_same(ordered, np.sort(host))
        assert_same(order, stable_order(host))


def test_more_keys_than_32_bits_count(device):
    if device.kind != "cuda" or device.memory().total < 16 << 30:
        pytest.skip("needs a large CUDA GPU")
    x = ws.full(2**32 + 5, 7, "uint8")
    x[-2], x[3] = 1, 9
    ordered = ws.sort(x)
    assert (ordered[:2].get().tolist(), ordered[-2:].get().tolist()) == ([1, 7], [7, 9])
    assert (ordered[1:-1].min().item(), ordered[1:-1].max().item()) == (7, 7)
    del x, ordered
    device.trim()


def compile_for_cuda():
    for dtype, length in [("uint8", 4), ("float16", 9), ("int32", 9000), ("float64", 100)]:
        for x in (ws.empty((9, length), dtype), ws.empty(1 << 22, dtype)):
            ws.sort(x)
            ws.argsort(x)
    ws.sort(ws.empty(2**30, "uint8"))
    ws.sort_by_key(ws.empty(9, "int32"), ws.empty((9, 4), "float32"), ws.empty((9, 3), "uint8"))


@pytest.mark.slow
def test_generated_cuda_compiles(report):  # noqa: F811
    assert int(run_python(__file__, "compile_for_cuda", **FAKE).stdout) >= 20


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    print(sum(ws.cache_info()[:2]))
