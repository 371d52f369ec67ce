"""Searches, sets and counts, against NumPy."""

import sys

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401
from test_sorting import FULL, is_sampled, keys, sampled_out

import warpsmith as ws
from support import DTYPES, assert_same, generator, random, run_python

SOME = DTYPES if FULL else ["int32", "float32", "complex64"]


@pytest.mark.parametrize("dtype", DTYPES if FULL else [*SOME, "uint8", "float16"])
def test_searchsorted_and_isin(device, dtype):
    sampled_out(device, unless=dtype == "int32")
    rng = generator(dtype)
    values = keys(rng, (41, 51), dtype)
    for length in (0, 1, 2, 50, 51):
        members = np.resize(np.concatenate([values[0, :9], keys(rng, 42, dtype)]), length)
        ordered = np.sort(members)
        for side in ("left", "right"):
            found = ws.searchsorted(ws.asarray(ordered), ws.asarray(values), side=side)
            assert_same(found, np.searchsorted(ordered, values, side))
        expected = (values[..., None] == members).any(-1)
        assert_same(ws.isin(ws.asarray(values), ws.asarray(members)), expected)
        assert_same(ws.isin(ws.asarray(values), ws.asarray(members), invert=True), ~expected)


def test_search_operands(device):
    sampled_out(device)
    host = np.array([7, -3, 100, 7, 0], "int32")
    x, order = ws.asarray(host), np.argsort(host)
    ordered = x[::-1].copy()
    ordered.sort()
    for value in (7, 6.5, 2**40, -(2**70), [0, 101], np.int8(7)):
        expected = np.searchsorted(
            host[order], float(value) if value == -(2**70) else value, "right"
        )
        assert_same(ordered.searchsorted(value, "right"), expected)
    found = ws.searchsorted(x, x[::-2], sorter=ws.asarray(order))
    assert_same(found, np.searchsorted(host, host[::-2], sorter=order))
    assert_same(ws.isin(x, 7), host == 7)
    assert_same(ws.isin(x, 2**32 + 7), np.zeros(5, bool))
    assert_same(ws.isin(100, x), True)
    assert_same(ws.isin(x[::-1], [[0, 7.5], [-3, 4]]), np.isin(host[::-1], [0, -3]))
    assert_same(ws.searchsorted(x, x[:0]), np.zeros(0, "int64"))


def assert_all_same(actual, expected):
    for ours, theirs in zip(actual, expected, strict=True):
        assert_same(ours, theirs)


@pytest.mark.parametrize("dtype", SOME)
def test_unique(device, dtype):
    sampled_out(device, unless=dtype == "int32")
    shapes = [] if is_sampled(device) else [(), (0, 3), (3, 17)]
    for shape in shapes + [(70_001,)] * (dtype == "int32"):
        host = keys(generator(dtype, shape), shape or 1, dtype).reshape(shape)
        x, expected = ws.asarray(host), np.unique_all(host)
        found = ws.unique_all(x)
        assert found._fields == expected._fields
        assert_all_same(found, expected)
        assert_same(ws.unique_values(x), expected.values)
        assert_all_same(ws.unique_counts(x), (expected.values, expected.counts))
        assert_all_same(ws.unique_inverse(x), (expected.values, expected.inverse_indices))
        assert_all_same(ws.unique(x, True, True, True), np.unique(host, True, True, True))


def test_unique_slices(device):
    sampled_out(device)
    for shape in [(51, 2, 2), (2, 51), (0, 3), (4, 0), (51,)]:
        host = generator(shape).integers(-1, 1, shape).astype("int32")
        for axis in (0, -1)[: 1 + (len(shape) < 3)]:
            found = ws.unique(ws.asarray(host), True, True, True, axis)
            assert_all_same(found, np.unique(host, True, True, True, axis))


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int16", "int64"] if FULL else ["int32"])
def test_bincount(device, dtype):
    rng = generator(dtype)
    for size, bins in [(1, 1), (5000, 3), (70_001, 200), (70_001, 6144), (30_000, 6145)]:
        host = rng.integers(0, bins, size).astype(dtype)
        host[-1] = np.array(bins - 1).astype(dtype)
        weights = rng.integers(-8, 8, size) / 4
        x = ws.asarray(host)
        assert_same(ws.bincount(x), np.bincount(host))
        assert_same(ws.bincount(x[1:], minlength=7), np.bincount(host[1:], minlength=7))
        assert_same(ws.bincount(x, ws.asarray(weights)), np.bincount(host, weights))
    assert_same(ws.bincount(x[:0]), np.zeros(0, "int64"))
    assert_same(ws.bincount(x[:0], minlength=2), np.zeros(2, "int64"))


@pytest.mark.parametrize("dtype", DTYPES[1:-2] if FULL else ["int32", "float16", "float32"])
def test_histogram(device, dtype):
    sampled_out(device, unless=dtype == "float32")
    rng = generator(dtype)
    host = (np.round(rng.normal(40, 9, (301, 233)), 1)).astype(dtype)
    x = ws.asarray(host)
    for options in [
        {},
        {"bins": 37},
        {"bins": 100, "range": (30, 40.0)},
        {"bins": 3, "range": (40, 40)},
        {"bins": [0, 30.1, 40, 40, 55]},
        *[{"bins": 7000}] * (dtype != "float16"),
    ]:
        counts, edges = ws.histogram(x, **options)
        assert_same(edges, np.histogram_bin_edges(host, **options))
        assert_same(counts, np.histogram(host, edges.get())[0])
    assert_all_same(ws.histogram(x[:0]), np.histogram(host[:0]))


def test_histogram_options(device):
    sampled_out(device)
    rng = generator("options")
    host = random(rng, (40, 50), "float32")
    host[0, :3] = np.nan, np.inf, 9
    weights = rng.integers(0, 9, host.shape).astype("float32")
    x, w = ws.asarray(host), ws.asarray(weights)
    assert_all_same(
        ws.histogram(x.T, 5, (-9, 9), weights=w.T), np.histogram(host, 5, (-9, 9), weights=weights)
    )
    edges = np.array([-np.inf, 0, 9, np.inf], "float32")
    assert_all_same(ws.histogram(x, ws.asarray(edges)), np.histogram(host, edges))
    assert_same(ws.histogram(x[1:], density=True)[0], np.histogram(host[1:], density=True)[0], 4)


def test_bad_input(device):
    sampled_out(device)
    x = ws.asarray(np.array([3, -2, 1], "int32"))
    floats = ws.asarray(np.array([1, np.nan, 2], "float32"))
    for call, error, words in [
        (lambda: ws.searchsorted(x[None], 1), ValueError, r"\(1, 3\)"),
        (lambda: ws.searchsorted(x, 1, "middle"), ValueError, "middle"),
        (lambda: ws.searchsorted(x, 1, sorter=x[1:]), ValueError, r"\(2,\).*\(3,\)"),
        (lambda: ws.searchsorted(x, 1, sorter=floats), TypeError, "float32"),
        (lambda: ws.searchsorted(x, 1, sorter=x), IndexError, "3"),
        (lambda: ws.isin(x, x, kind="hash"), ValueError, "hash"),
        (lambda: ws.unique(x, axis=1), np.exceptions.AxisError, "1"),
        (lambda: ws.unique(ws.empty(2, [("a", "int32")])), TypeError, "unique"),
        (lambda: ws.bincount(x), ValueError, "-2"),
        (lambda: ws.bincount(floats), TypeError, "float32"),
        (lambda: ws.bincount(x[None]), ValueError, r"\(1, 3\)"),
        (lambda: ws.bincount(x, floats[1:]), ValueError, r"\(2,\).*\(3,\)"),
        (lambda: ws.bincount(x, minlength=-1), ValueError, "-1"),
        (lambda: ws.histogram(floats), ValueError, "nan"),
        (lambda: ws.histogram(x, 0), ValueError, "positive"),
        (lambda: ws.histogram(x, "best"), ValueError, "sturges"),
        (lambda: ws.histogram(x, x), ValueError, "monotonically"),
        (lambda: ws.histogram(x, range=(2, 1)), ValueError, r"\[2, 1\]"),
        (lambda: ws.histogram(x, range=3), TypeError, "two numbers"),
        (lambda: ws.histogram(floats, 99, (1, 1.000001)), ValueError, "99 bins"),
    ]:
        with pytest.raises(error, match=words):
            call()


@pytest.mark.parametrize(
    ("length", "dtype", "skipped"),
    [(1024, "f4", 0), (100_003, "i4", 1), (1030, "i2", 3), (5001, "f8", 1), (9001, "c8", 1)],
)
def test_many_values_among_many_elements(device, length, dtype, skipped):
    """The table may start and end between aligned packs, and every element is sought."""
    rng = np.random.default_rng(length)
    whole = np.sort(rng.integers(0, length, length + skipped)).astype(dtype)
    table, each = whole[skipped:], np.arange(-9, length + 9).astype(dtype)
    values = rng.permutation(np.resize(each, 5 << (20 if device.is_gpu else 15)))
    ours = ws.asarray(whole)[skipped:], ws.asarray(values)
    at = values.real.astype(int) + 9
    for side in "left", "right":
        assert_same(ws.searchsorted(*ours, side=side), np.searchsorted(table, each, side)[at])
    assert_same(ws.isin(ours[1], ours[0]), np.isin(each, table)[at])


def compile_for_cuda():
    for dtype in ("uint8", "float16", "complex128"):
        x = ws.empty(9, dtype)
        ws.searchsorted(x, x)
        ws.isin(x, x[:1])
    for dtype in ("int16", "float16"):
        x = ws.empty(9, dtype)
        ws.histogram(x, range=(0, 1))
        ws.histogram(x, range=(0, 1), weights=x)


@pytest.mark.slow
def test_generated_cuda_compiles(report):  # noqa: F811
    assert int(run_python(__file__, "compile_for_cuda", **FAKE).stdout) >= 10


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    print(sum(ws.cache_info()[:2]))
