"""The kernels behind `at`, `reduceat`, `convolve`, `partition`, quantiles and `histogramdd`.

As a script, this launches each of them on the default device.
"""

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import assert_same, generator, need_dtype, random, run_python

LONG = (1 << 18) + 37
COMBINATIONS = [("add", "float32"), ("add", "float64"), ("add", "int64"), ("multiply", "int32")]
COMBINATIONS += [("maximum", "float32"), ("minimum", "int64"), ("bitwise_xor", "uint16")]
CONVOLVED = ["int32", "int64", "float16", "float32", "float64", "complex64"]
SELECTED = ["float32", "uint8", "int16", "int64", "float16", "float64"]
SEGMENTED = [("add", "float32"), ("add", "int8"), ("add", "complex64"), ("minimum", "int16")]
SEGMENTED += [("fmax", "float16"), ("logical_and", "uint8"), ("multiply", "uint64")]


def one_on_pocl(cases):
    return [cases[0], *(pytest.param(c, marks=pytest.mark.slow_on_pocl) for c in cases[1:])]


def whole(rng, shape, dtype):
    """Small whole numbers, whose sums are exact in any order."""
    values = rng.integers(-3, 4, shape)
    return (values + 1j * values[::-1] if dtype == "complex64" else values).astype(dtype)


@pytest.mark.parametrize(("name", "dtype"), COMBINATIONS)
def test_at(device, name, dtype):
    rng = generator(name, dtype)
    for extent, count in [(700, 5000), (20, 30_000), (700, 30_000)]:
        table, values = whole(rng, extent, dtype), whole(rng, count, dtype)
        values = values | 1 if name == "multiply" else values
        positions = rng.integers(3 - extent, extent // 3, count)
        ours = ws.asarray(table)
        getattr(ws, name).at(ours[3:], ws.asarray(positions), ws.asarray(values))
        getattr(np, name).at(table[3:], positions, values)
        assert_same(ours + 0, table + 0)


def test_at_in_slices_of_a_table(device):
    rng = generator()
    count = 1 << (23 if device.kind == "cuda" else 20)
    extent = 100_001 if device.kind == "cuda" else 9001
    positions, values = rng.integers(-extent, extent, count), whole(rng, count, "float32")
    ours = ws.zeros(extent, "float32")
    ws.add.at(ours, ws.asarray(positions), ws.asarray(values))
    assert_same(ours, np.bincount(positions % extent, values, extent).astype("float32"))


@pytest.mark.parametrize("case", one_on_pocl(SEGMENTED), ids="-".join)
def test_reduceat(device, case):
    name, dtype = case
    rng = generator(name, dtype)
    host = whole(rng, (2, 140_000, 3), dtype)
    host = host | 1 if name == "multiply" else host
    if name == "fmax":
        host[:, ::2] = np.nan
    short = np.sort(rng.integers(0, 2000, 300))
    cases = [(host[0, :2000, 0], short, 0), (host[0, :, 0], [5, 139_000, 700, 300, 1024, 1025], -1)]
    if name == "add":
        cases += [(host, [*short, 9, 139_999], 1), (host[0, :600].reshape(-1, 20), [0, 7, 7, 2], 0)]
    for x, starts, axis in cases:
        ours = getattr(ws, name).reduceat(ws.asarray(x), starts, axis)
        np.testing.assert_array_equal(
            ours.get(), getattr(np, name).reduceat(x, starts, axis), strict=True
        )


def test_long_segments_keep_their_digits(device):
    total = ws.add.reduceat(ws.full(1 << 22, 0.1, "float32"), [3])
    assert total.item() == pytest.approx(((1 << 22) - 3) * 0.1, 1e-5)


@pytest.mark.parametrize("bins", [(3, 4, 2), (40, 30, 20), ([0, 0.1, 0.1, 0.7], 5, [-1, 2])])
def test_histogramdd(device, bins):
    need_dtype(device, "float64")
    rng = generator()
    points, weights = rng.random((70_000, 3), np.float32), whole(rng, 70_000, "float64")
    points[:4, 0] = np.nan, 0.7, 0.9, 0.1
    ranges = [(0.1, 0.9), None, (0, 1)]
    for amounts in (None, weights):
        ours = ws.histogramdd(ws.asarray(points)[::-1], bins, ranges, weights=amounts)[0]
        assert_same(ours, np.histogramdd(points[::-1], bins, ranges, weights=amounts)[0])


@pytest.mark.parametrize("dtype", CONVOLVED)
def test_convolve(device, dtype):
    rng = generator(dtype)
    signal = whole(rng, 3001, dtype)
    for length, mode in [(1, "full"), (8, "same"), (253, "valid"), (1000, "full"), (3000, "same")]:
        taps = whole(rng, length, dtype)
        ours = ws.convolve(ws.asarray(signal)[1:], ws.asarray(taps), mode)
        np.testing.assert_array_equal(ours.get(), np.convolve(signal[1:], taps, mode), strict=True)


def sampled(length):
    """The positions that kernels/select/common.h samples."""
    numbers, step = np.arange(8192, dtype=np.uint32), length // 8192
    mixed = (numbers + 1) * np.uint32(0x9E3779B1)
    return numbers * step + (
        ((mixed ^ mixed >> 15) * np.uint32(0x85EBCA6B)).astype(int) * step >> 32
    )


def hard_rows(length, dtype):
    """Rows that are random, full of ties, sorted, and unlike their sample in each direction."""
    rows = random(generator(dtype), (5, length), dtype)
    rows[1] = rows[1, :5].repeat(length // 5 + 1)[:length]
    rows[2].sort()
    if length >= LONG:
        rows[3, sampled(length)], rows[4, sampled(length)] = rows[2, :8192], rows[2, -8192:]
    if rows.dtype.kind == "f":
        rows[0, :4] = -np.inf, np.nan, np.inf, -0.0
    return rows


@pytest.mark.parametrize("dtype", one_on_pocl(SELECTED))
def test_selection(device, dtype):
    for length in (4099, LONG):
        rows = hard_rows(length, dtype)
        ranks = [0, 7, length // 2, length // 2 + 1, length - 2, length - 1]
        for some in (ranks, np.linspace(0, length - 1, 11, dtype=int).tolist()):
            found = ws._core.select_ranks(ws.asarray(rows), some).get()
            np.testing.assert_array_equal(found, np.sort(rows)[:, some], strict=True)


@pytest.mark.parametrize("dtype", one_on_pocl(["int16", "float32", "int64"]))
def test_partition(device, dtype):
    for length in (300, 4099, LONG):
        rows = hard_rows(length, dtype)
        x, ordered = ws.asarray(rows.T), np.sort(rows)
        for kth in ([0], [length // 3], [length - 1, 5, length // 2]):
            found = ws.partition(x, kth, 0).get().T
            positions = x.argpartition(np.array(kth) - length, 0).get().T
            assert (np.arange(length) == np.sort(positions)).all()
            for arranged in (found, np.take_along_axis(rows, positions, 1)):
                parts = np.split(arranged, sorted([*kth, *(k + 1 for k in kth)]), 1)
                np.testing.assert_array_equal(
                    np.hstack([*map(np.sort, parts)]), ordered, strict=True
                )


def test_long_quantiles_do_not_sort(device):
    need_dtype(device, "float64")
    host = random(generator(), (LONG + 1, 2), "float64")
    host[5, 1] = np.nan
    x = ws.asarray(host)
    with ws.trace(quiet=True) as trace:
        found = ws.quantile(x, [0.1, 0.5], 0)
    assert_same(found, np.quantile(host, [0.1, 0.5], 0), 4)
    assert "select" in trace.table


@pytest.mark.usefixtures("report")
@pytest.mark.slow
def test_they_compile_for_cuda():
    assert run_python(__file__, **FAKE).stdout == "cuda\n"


if __name__ == "__main__":
    few = ws.zeros(3, "int32")
    for name, dtype in COMBINATIONS:
        ws._core.combine_at(name, ws.zeros(3, dtype.replace("16", "32")), few, few)
    for dtype in CONVOLVED:
        ws.convolve(ws.empty(9, dtype), ws.empty(2, dtype))
    for dtype in ("int16", "float64"):
        ws.partition(ws.empty(LONG, dtype), 5)
    ws.argpartition(ws.empty(5000, "float32"), [5, 7, 9])
    for name, dtype in COMBINATIONS[3:5]:
        ws._core.combine_at(name, ws.zeros(3, dtype), ws.zeros(LONG, "int32"), few[0])
    for name, dtype in SEGMENTED[3:6]:
        getattr(ws, name).reduceat(ws.empty(LONG, dtype), [0, 0])
    ws.histogramdd(ws.empty((9, 3), "float32"), 4, [(0, 1)] * 3)
    x, rng = ws.ones(3, "float32"), ws.random.default_rng(1)
    made = [ws.i0(x), ws.frexp(x), ws.bitwise_count(few), ws.ldexp(x.astype("float64"), few)]
    made += [rng.beta(1, 2, 3), rng.binomial(5, 0.5, 3), rng.hypergeometric(3, 3, 3, 3)]
    made += [rng.vonmises(0, 1, 3), rng.zipf(2, 3), rng.gamma(2, size=3)]
    ws.synchronize()
    print(x.device.kind)
