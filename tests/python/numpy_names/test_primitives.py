"""The kernels behind `at`, `convolve`, `partition` and the quantiles, over several blocks.

As a script, this launches each of them on the default device.
"""

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import assert_same, generator, need_dtype, random, run_python

LONG = (1 << 17) + 37
COMBINATIONS = [("add", "float32"), ("add", "float64"), ("add", "int64"), ("multiply", "int32")]
COMBINATIONS += [("maximum", "float32"), ("minimum", "int64"), ("bitwise_xor", "uint16")]
CONVOLVED = ["int32", "int64", "float16", "float32", "float64", "complex64"]
SELECTED = ["int16", "uint32", "int64", "float16", "float32", "float64"]


def whole(rng, shape, dtype):
    """Small whole numbers, whose sums are exact in any order."""
    values = rng.integers(-3, 4, shape)
    return (values + 1j * values[::-1] if dtype == "complex64" else values).astype(dtype)


@pytest.mark.parametrize(("name", "dtype"), COMBINATIONS)
def test_at(device, name, dtype):
    rng = generator(name, dtype)
    table, values, positions = (
        whole(rng, 700, dtype),
        whole(rng, 5000, dtype),
        rng.integers(-300, 300, 5000),
    )
    ours = ws.asarray(table)
    getattr(ws, name).at(ours[3:], ws.asarray(positions), ws.asarray(values))
    getattr(np, name).at(table[3:], positions, values)
    assert_same(ours + 0, table + 0)


@pytest.mark.parametrize("dtype", CONVOLVED)
def test_convolve(device, dtype):
    rng = generator(dtype)
    signal = whole(rng, 3001, dtype)
    for length, mode in [(1, "full"), (8, "same"), (253, "valid"), (1000, "full"), (3000, "same")]:
        taps = whole(rng, length, dtype)
        ours = ws.convolve(ws.asarray(signal)[1:], ws.asarray(taps), mode)
        np.testing.assert_array_equal(ours.get(), np.convolve(signal[1:], taps, mode), strict=True)


@pytest.mark.parametrize("dtype", SELECTED)
def test_selection(device, dtype):
    rows = random(generator(dtype), (3, LONG), dtype)
    rows[1] = rows[1, :5].repeat(LONG // 5 + 1)[:LONG]
    if rows.dtype.kind == "f":
        rows[2, :4] = -np.inf, np.nan, np.inf, -0.0
    ranks = [0, LONG // 2, LONG // 2 + 1, 7, LONG - 2, LONG - 1]
    found = ws._core.select_ranks(ws.asarray(rows), ranks).get()
    np.testing.assert_array_equal(found, np.sort(rows)[:, ranks], strict=True)


@pytest.mark.parametrize("dtype", ["int16", "float32", "int64"])
def test_partition(device, dtype):
    rng = generator(dtype)
    columns = np.stack([random(rng, LONG, dtype), whole(rng, LONG, dtype)], 1)
    if dtype == "float32":
        columns[:3, 0] = np.nan, np.inf, -np.inf
    x, ordered = ws.asarray(columns), np.sort(columns, 0)
    for rank in (0, LONG // 3, LONG - 1):
        found, positions = ws.partition(x, rank, 0).get(), x.argpartition(rank - LONG, 0).get()
        parts = [np.sort(found[:rank], 0), found[rank, None], np.sort(found[rank + 1 :], 0)]
        np.testing.assert_array_equal(np.concatenate(parts), ordered, strict=True)
        np.testing.assert_array_equal(np.take_along_axis(columns, positions, 0), found)
        assert (np.arange(LONG) == np.sort(positions, 0).T).all()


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
def test_they_compile_for_cuda():
    assert run_python(__file__, **FAKE).stdout == "cuda\n"


if __name__ == "__main__":
    few = ws.zeros(3, "int32")
    for name, dtype in COMBINATIONS:
        ws._core.combine_at(name, ws.zeros(3, dtype.replace("16", "32")), few, few)
    for dtype in CONVOLVED:
        ws.convolve(ws.empty(9, dtype), ws.empty(2, dtype))
    for dtype in SELECTED:
        ws.partition(ws.empty(LONG, dtype), 5)
    ws.argpartition(ws.empty(LONG, "float32"), 5)
    x, rng = ws.ones(3, "float32"), ws.random.default_rng(1)
    made = [ws.i0(x), ws.frexp(x), ws.bitwise_count(few), ws.ldexp(x.astype("float64"), few)]
    made += [rng.beta(1, 2, 3), rng.binomial(5, 0.5, 3), rng.hypergeometric(3, 3, 3, 3)]
    made += [rng.vonmises(0, 1, 3), rng.zipf(2, 3), rng.gamma(2, size=3)]
    ws.synchronize()
    print(x.device.kind)
