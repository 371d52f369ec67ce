"""Indexing by arrays and masks, and its functions, against NumPy."""

import sys

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401
from test_scans import FULL, quick

import warpsmith as ws
from support import DTYPES, assert_same, generator, random, run_python

PACKED = np.dtype([("a", "u1", 3), ("b", "f8"), ("c", "i2", 2)])

ROWS = np.array([True, False, True, True])
PLANE = np.arange(30).reshape(5, 6) % 4 == 1
KEYS = [
    np.s_[[3, -1, 0]],
    np.s_[:, [[4], [0]], [1, 2, -6]],
    np.s_[[0, 2], :, [1, 1]],
    np.s_[:, [0, 2], ..., [1, 1]],
    np.s_[1, None, ::-2, [5, 0, 0]],
    np.s_[ROWS],
    np.s_[..., PLANE],
    np.s_[2, PLANE],
    np.s_[ROWS, 1:3, [0, 5, 2]],
    np.s_[:, True, 1],
    np.s_[False],
    np.s_[[]],
    np.s_[np.array(2), [1]],
]


def on_device(key):
    parts = key if isinstance(key, tuple) else (key,)
    return tuple(ws.asarray(p) if isinstance(p, np.ndarray) else p for p in parts)


def check_key(rng, host, key):
    """Reads and assigns, on a copy that lies in memory as `host` does."""
    x = ws.asarray(host.base).transpose(2, 0, 1) if host.base is not None else ws.asarray(host)
    expected = host.copy()
    assert_same(x[on_device(key)], host[key])
    shape = host[key].shape
    for values in (random(rng, shape, host.dtype), random(rng, shape[-1:], host.dtype), 7):
        x[on_device(key)] = values if np.isscalar(values) else ws.asarray(values)
        expected[key] = values
        assert_same(x, expected)


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
@quick
def test_mixtures(device, key):
    host = random(generator(), (4, 5, 6), "int32").copy()
    assert_same(ws.asarray(host)[key], host[key])
    check_key(generator(), host, key)


def random_key(rng, shape):
    key, axis, count = [], 0, rng.integers(1, 4)
    while axis < len(shape) and rng.random() < 0.9:
        extent, kind = shape[axis], rng.integers(7)
        if kind == 0:
            key.append(None)
            continue
        if kind == 1 and not any(part is ... for part in key):
            key.append(...)
            axis += rng.integers(len(shape) - axis + 1)
            continue
        if kind == 2:
            key.append(int(rng.integers(-extent, extent)))
        elif kind == 3:
            key.append(slice(rng.integers(extent), None, rng.choice([1, 2, -1])))
        elif kind == 4:
            mask = np.zeros(shape[axis : axis + rng.integers(1, 3)], bool)
            mask.flat[rng.permutation(mask.size)[:count]] = True
            key.append(mask)
            axis += mask.ndim - 1
        else:
            key.append(rng.integers(-extent, extent, [(count,), (2, 1)][rng.integers(2)]))
        axis += 1
    if any(part is ... for part in key):
        key += [slice(None)] * (len(shape) - axis)
    return tuple(key)


@quick
def test_random_keys(device):
    rng = generator()
    for _ in range(8 if device.kind != "cpu" else 300 if FULL else 20):
        host = random(rng, (5, 6, 4), "int32").copy().transpose(2, 0, 1)
        check_key(rng, host, random_key(rng, host.shape))


@pytest.mark.parametrize("dtype", DTYPES if FULL else ["uint8", "float32", "complex128"])
def test_masks(device, dtype):
    rng = generator(dtype)
    sizes = [0, 1, 31, 33, 8191, 8192, 8193, 65535, 65537, 300_001]
    for size, density in [
        *((size, 0.5) for size in sizes),
        (70_000, 0),
        (70_000, 1),
        (70_000, 1e-3),
    ]:
        host, mask = random(rng, size, dtype), rng.random(size) < density
        x, picks = ws.asarray(host), ws.asarray(mask)
        assert_same(x[picks], host[mask])
        host[mask] = values = random(rng, mask.sum(), dtype)
        x[picks] = ws.asarray(values)
        assert_same(x, host)


@quick
def test_masks_on_views(device):
    host = random(generator(), (300, 201), "float32")
    x = ws.asarray(host)
    assert_same(x.T[x.T > 1], host.T[host.T > 1])
    assert_same(x[0, 1:][(x[0] > 1)[1:]], host[0, 1:][host[0, 1:] > 1])
    bytes_ = np.array([0, 2, 128, 0, 255], "uint8")
    assert_same(x[0, :5][ws.asarray(bytes_).view(bool)], host[0, :5][bytes_ > 0])
    x[::2][x[::2] < 0] = 0
    host[::2][host[::2] < 0] = 0
    assert_same(x, host)


@pytest.mark.parametrize("shape", [(0,), (70_001,), (90, 1, 131), (3, 0)], ids=str)
def test_nonzero(device, shape):
    host = generator(shape).choice(np.array([0, -0.0, 1, np.nan], "float32"), shape)
    x = ws.asarray(host)
    for actual, expected in zip(x.nonzero(), host.nonzero(), strict=True):
        assert_same(actual, expected)
    assert_same(ws.flatnonzero(x), np.flatnonzero(host))
    assert_same(ws.argwhere(x), np.argwhere(host))


@quick
def test_no_dimensions(device):
    for value in (0, 5):
        assert_same(ws.argwhere(ws.asarray(value)), np.argwhere(value))
        x = ws.asarray(value)
        assert_same(x[x > 1], np.array(value)[value > 1])
        x[x > 1] = 2
        assert x.item() == min(value, 2)


@pytest.mark.parametrize("size", [50, 100_000, 3_000_000])
def test_the_last_value_for_a_position_stays(device, size):
    """The positions are dense in the smaller tables, and sparse in the largest."""
    rng = generator(size)
    host = np.zeros(size, "int64")
    positions = rng.choice(rng.integers(-size, size, 40_000), 100_000)
    x = ws.asarray(host)
    x[ws.asarray(positions)] = ws.arange(len(positions))
    host[positions] = np.arange(len(positions))
    assert_same(x, host)


@quick
def test_overlaps_read_before_they_write(device):
    host = generator().permutation(50_000)
    x = ws.asarray(host)
    x[x] = x[::-1]
    host[host.copy()] = host[::-1].copy()
    assert_same(x, host)
    x[[5, 5, 7]] += 1
    host[[5, 5, 7]] += 1
    assert_same(x, host)
    flags = ws.asarray(host > 9000)
    flags[flags[::-1]] = ws.zeros(int((host > 9000).sum()), bool)
    assert_same(flags, (host > 9000) & ~(host > 9000)[::-1])


@quick
def test_records_move_whole(device):
    rng = generator()
    host = rng.integers(0, 100, 40 * PACKED.itemsize, "uint8").view(PACKED)
    x, positions, mask = ws.asarray(host), rng.integers(0, 40, 99), rng.random(40) < 0.5
    assert_same(x[positions], host[positions])
    assert_same(x[mask], host[mask])
    for array in (x, host):
        array[positions] = array[positions[::-1]]
        array[mask] = ([1, 2, 3], 0.5, [4, 5])
        array[[0, 1]] = ([6, 7, 8], 1.5, [9, 9])
    assert_same(x, host)


def test_take(device):
    rng = generator()
    host = random(rng, (6, 50, 8), "float32")
    x, wild = ws.asarray(host), rng.integers(-128, 128, (3, 7), "int8")
    assert_same(ws.take(x, ws.asarray(wild % 6), axis=0), host.take(wild % 6, 0))
    assert_same(x.take(wild, 1, mode="wrap"), host.take(wild, 1, mode="wrap"))
    assert_same(x.take(wild, -1, mode="clip"), host.take(wild, -1, mode="clip"))
    assert_same(x.T.take(-2), host.T.take(-2))
    out = ws.empty(2, "float32")
    assert x.take([1, 0], out=out) is out
    assert_same(out, host.take([1, 0]))


@pytest.mark.parametrize(("shape", "axis"), [((30, 70), -1), ((9, 1), 0), ((11,), None)], ids=str)
@quick
def test_along_axis(device, shape, axis):
    rng = generator(shape)
    host = random(rng, (30, 40), "int64")
    x = ws.asarray(host, order="F")
    positions, values = rng.integers(-30, 30, shape), random(rng, shape, "int64")
    expected = np.take_along_axis(host, positions, axis)
    assert_same(ws.take_along_axis(x, ws.asarray(positions), axis=axis), expected)
    ws.put_along_axis(x, ws.asarray(positions), ws.asarray(values), axis)
    np.put_along_axis(host, positions, values, axis)
    assert_same(x, host)


@quick
def test_repeat(device):
    rng = generator()
    host = random(rng, (5, 300), "int64")
    x, counts = ws.asarray(host), rng.integers(0, 4, 300)
    for repeats, axis in [(3, 0), (2, None), (0, 1), ([2], -1), (counts, 1), (0 * counts, 1)]:
        assert_same(ws.repeat(x, repeats, axis=axis), host.repeat(repeats, axis))
    assert_same(x.repeat(ws.asarray([0, 9000, 0, 1, 0]), 0), host.repeat([0, 9000, 0, 1, 0], 0))
    assert_same(x[:0].repeat([], 0), host[:0])


def test_a_position_out_of_range_touches_nothing_else(device):
    guarded = ws.zeros(30, "int64")
    x = guarded[10:20]
    for bad in (10, -11, 2**62, -(2**63)):
        positions = ws.asarray([1, bad, 2])
        with pytest.raises(
            IndexError, match=f"index {bad} is out of bounds for axis 0 with size 10"
        ):
            x[positions]
        with pytest.raises(IndexError, match=str(bad)):
            x[positions] = ws.ones(3, "int64")
    assert not guarded[:10].get().any()
    assert not guarded[20:].get().any()
    assert_same(x[[9]], np.array([0]))


def test_replay(device):
    x, positions, total = ws.arange(10), ws.asarray([1, 2, 2]), ws.zeros(3, "int64")
    with ws.record() as steps:
        total += x[positions]
        x[positions] = total
        x[x > 8] = -1
        with pytest.raises(ValueError, match="cannot be recorded"):
            x[x > 0]
    steps.replay(times=2)
    assert_same(x, np.array([0, 2, 4, 3, 4, 5, 6, 7, 8, -1]))
    positions[0] = 99
    steps.replay()
    with pytest.raises(IndexError, match="99"):
        ws.synchronize()
    ws.synchronize()


@quick
def test_bad_input(device):
    x = ws.ones((2, 3), "int64")

    def assign(key, values, target=x):
        target[key] = values

    for call, error, words in [
        (lambda: x[x / 2], IndexError, "float64"),
        (lambda: x[1.5], IndexError, "float"),
        (lambda: x[[None]], IndexError, "list of object"),
        (lambda: x[[0], [0], [0]], IndexError, "too many"),
        (lambda: x[[0], 3], IndexError, "index 3 .* axis 1"),
        (lambda: x[[0, 1], [0, 1, 2]], IndexError, r"\(2,\) \(3,\)"),
        (lambda: x[:, [True, False]], IndexError, r"\(2,\).*axis 1 has size 3"),
        (lambda: x[:0, [3]], IndexError, "index 3 .* axis 1"),
        (lambda: x[:0][[0]], IndexError, "size 0"),
        (lambda: assign(x > 0, [1, 2]), ValueError, r"\(2,\).*\(6,\)"),
        (lambda: assign([0], [1, 2]), ValueError, r"\(2,\).*\(1, 3\)"),
        (lambda: assign([0], 2**70), OverflowError, "int64"),
        (lambda: assign([0], 1, ws.broadcast_to(x, (2, 3))), ValueError, "read-only"),
        (lambda: ws.take(x, [0.5]), TypeError, "integer"),
        (lambda: ws.take(x, [0], axis=2), np.exceptions.AxisError, "axis 2"),
        (lambda: ws.take(x, [0], mode="x"), ValueError, "'clip'"),
        (lambda: ws.take(x, [0], out=x), ValueError, r"\(2, 3\).*\(1,\)"),
        (lambda: ws.take_along_axis(x, x[0]), ValueError, "dimensions"),
        (lambda: ws.take_along_axis(x, x.T), IndexError, r"\(3, 2\).*\(2, 3\)"),
        (lambda: ws.nonzero(x[0, 0]), ValueError, "axis"),
        (lambda: ws.repeat(x, -1), ValueError, "-1"),
        (lambda: ws.repeat(x, [1, -2], axis=0), ValueError, "-2"),
        (lambda: ws.repeat(x, [1, 2], axis=1), ValueError, r"\(2,\).*\(3,\)"),
        (lambda: ws.repeat(x, 2**62), ValueError, "too large"),
        (lambda: ws.repeat(x, 1.5), TypeError, "integer"),
    ]:
        with pytest.raises(error, match=words):
            call()
    for other in set(ws.devices()) - {device}:
        with pytest.raises(ValueError, match="to_device"):
            x[ws.asarray([0], device=other)]


def test_beyond_32_bits(device):
    if device.kind != "cuda" and not FULL:
        pytest.skip("8 GiB is for a GPU, or the full matrix")
    x, positions = ws.zeros(2**32 + 5, "uint8"), np.array([3, 2**31 + 1, 2**32 + 4])
    x[positions] = [7, 8, 9]
    assert_same(x[positions], np.array([7, 8, 9], "uint8"))
    assert_same(x[x > 0], np.array([7, 8, 9], "uint8"))
    assert_same(ws.flatnonzero(x), positions)


def compile_for_cuda():
    """The double of the driver runs nothing, so every mask has the count that memory held."""
    x, positions = ws.empty((99, 4), "float32"), ws.zeros(9, "int32")
    x[positions, positions] = x[positions][:, 0]
    x.take(positions, 1, mode="wrap")
    x[:0, positions]
    mask = ws.empty(x.shape, bool)
    for use in (lambda: x[mask], mask.nonzero):
        ws.empty(1, "int64").set(1)
        use()


@pytest.mark.slow
def test_generated_cuda_compiles(report):  # noqa: F811
    assert int(run_python(__file__, **FAKE).stdout) >= 9


if __name__ == "__main__":
    with ws.eager():
        compile_for_cuda()
    sys.stdout.write(str(sum(ws.cache_info()[:2])))
