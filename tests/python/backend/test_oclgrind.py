"""The portable kernels under Oclgrind, a simulated GPU that reports bad accesses, data races and
divergent barriers. Each test starts a process that calls one of the functions below.
"""

import sys
from pathlib import Path

import numpy as np
import pytest
from sampling import FULL

import warpsmith as ws
from support import LAYOUTS, REQUIRED, assert_same, generator, make_kernel, random, run_python

# The least that a desktop GPU offers. Oclgrind's exit status ignores what it finds.
SIMULATOR = {
    "WARPSMITH_OPENCL": Path("/usr/lib/oclgrind/liboclgrind-rt.so"),
    "WARPSMITH_DEVICE": "opencl",
    "WARPSMITH_CLBLAST": "none",
    "OCLGRIND_MAX_WGSIZE": 256,
    "OCLGRIND_LOCAL_MEM_SIZE": 32 << 10,
    "OCLGRIND_COMPUTE_UNITS": 2,
    "OCLGRIND_CHECK_API": 1,
    "OCLGRIND_DATA_RACES": 1,
    "OCLGRIND_MAX_ERRORS": 3,
    "OCLGRIND_NUM_THREADS": 1,
}
RNG = generator()


def pair(shape, dtype):
    host = random(RNG, shape, dtype)
    return ws.asarray(host), host


def dtypes(*names):
    return names if FULL else names[:1]


def elementwise():
    for k, layout in enumerate(LAYOUTS.values()):
        for dtype in ("uint8", "float32", "complex128") if FULL else ["Bf"[k % 2]]:
            sources = []

            def new(*shape, sources=sources, dtype=dtype):
                sources.append(random(RNG, shape, dtype))
                return ws.asarray(sources[-1])

            x, y, out = layout(new)
            a, b, _ = layout(lambda *shape, sources=sources: sources.pop(0))
            ws.add(x, y, out)
            assert_same(out, np.broadcast_to(a + b, out.shape))


def reductions():
    for dtype in dtypes("int32", "uint8", "int64"):
        for shape, axis in [(70001, None), ((300, 37), 0), ((37, 300), 1), ((2000, 3), 1)]:
            x, host = pair(shape, dtype)
            assert_same(x.sum(axis), host.sum(axis))
        assert_same(x.T.argmax(1), host.T.argmax(1))
    x, host = pair((9, 300), "uint8")
    assert_same(x[:, 1:].sum(), host[:, 1:].sum())
    x, host = pair((3, 5000), "float64")
    assert_same(x.var(1), host.var(1), 64)


def scans():
    for dtype in dtypes("int64", "uint8"):
        for shape, axis in [(20001, 0), ((150, 70), 0), ((70, 150), 1), ((900, 3), 0)]:
            x, host = pair(shape, dtype)
            assert_same(ws.cumsum(x, axis), np.cumsum(host, axis))


def sorts():
    for dtype in dtypes("int16", "float32", "uint64"):
        for shape in (20001, (9, 700), (200, 9)):
            x, host = pair(shape, dtype)
            assert_same(ws.argsort(x), np.argsort(host, stable=True))
        assert_same(ws.sort(x.ravel()), np.sort(host.ravel()))


def searching():
    x, host = pair(5000, "uint8")
    assert_same(ws.searchsorted(ws.asarray(np.sort(host)), x), np.searchsorted(np.sort(host), host))
    assert_same(ws.bincount(x), np.bincount(host))
    assert_same(ws.bincount(x, x), np.bincount(host, host))
    assert_same(ws.histogram(x, 7)[0], np.histogram(host, 7)[0])


def indexing():
    x, host = pair((300, 20), "int32")
    rows = RNG.integers(0, 300, 500)
    assert_same(x[ws.asarray(rows)], host[rows])
    assert_same(x[x > 0], host[host > 0])
    assert_same(ws.nonzero(x > 0)[1], np.nonzero(host > 0)[1])
    x[ws.asarray(rows), 3] = ws.arange(500, dtype="int32")
    host[rows, 3] = np.arange(500)
    assert_same(x, host)


def products():
    for dtype in dtypes("int32", "int64"):
        for m, k, n in [(70, 19, 67), (40, 5, 300), (3, 5000, 2), (5, 20, 9)]:
            (x, a), (y, b) = pair((m, k), dtype), pair((k, n), dtype)
            assert_same(x @ y, a @ b)


def random_numbers():
    """NumPy has other streams, so the moments stand for them."""
    rng = ws.random.default_rng(1)
    for draw, mean, variance in [(rng.random, 1 / 2, 1 / 12), (rng.standard_normal, 0, 1)]:
        values = draw(5001).get()
        np.testing.assert_allclose([values.mean(), values.var()], [mean, variance], atol=0.06)
    assert sorted(rng.permutation(999).tolist()) == list(range(999))


def planted():
    x = ws.zeros(1024, ws.int32)
    make_kernel("GLOBAL int *x", "x[1024] = 1")(x, grid=1, block=1)
    make_kernel("GLOBAL int *x", "x[0] = i")(x, grid=1, block=2)
    ws.synchronize()


def reports(function):
    if "oclgrind" not in REQUIRED and not SIMULATOR["WARPSMITH_OPENCL"].exists():
        pytest.skip("Oclgrind is not installed; Debian's package is oclgrind")
    result = run_python(__file__, function.__name__, **SIMULATOR)
    lines = result.stderr.splitlines()
    return "\n".join(line for line in lines if not line.endswith(" generated."))


@pytest.mark.parametrize(
    "family",
    [elementwise, reductions, scans, sorts, searching, indexing, products, random_numbers],
)
@pytest.mark.slow
def test_the_portable_kernels_are_clean(family):
    assert reports(family) == ""


def test_bad_kernels_are_reported():
    found = reports(planted)
    assert "Invalid write of size 4" in found
    assert "Write-write data race" in found


if __name__ == "__main__":
    assert ws.default_device().name == "Oclgrind Simulator"
    globals()[sys.argv[1]]()
