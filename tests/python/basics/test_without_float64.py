"""On a device without float64, float32 stands in wherever the user has not asked for float64."""

import numpy as np
import pytest

import warpsmith as ws
from support import BUILD, ROOT, run_python

HIDDEN = {"WARPSMITH_OPENCL": BUILD / "libno_float64.so", "WARPSMITH_DEVICE": "opencl"}

CALLS = [
    lambda xp, i, f: xp.zeros(3),
    lambda xp, i, f: xp.eye(3),
    lambda xp, i, f: xp.full(3, 1.5),
    lambda xp, i, f: xp.asarray([1.5, 2j]),
    lambda xp, i, f: xp.arange(0, 1, 0.125),
    lambda xp, i, f: xp.linspace(0, 1, 7),
    lambda xp, i, f: xp.logspace(0, 2, 5, dtype="float32"),
    lambda xp, i, f: xp.interp(f, xp.sort(f), f),
    lambda xp, i, f: i / 3 + i * 0.5 + f * np.float64(2),
    lambda xp, i, f: xp.sqrt(abs(i)) + (i < f),
    lambda xp, i, f: xp.round(i, -1),
    lambda xp, i, f: xp.isclose(i, i + i % 2, 0, 0),
    lambda xp, i, f: xp.isclose(i, 5),
    lambda xp, i, f: xp.histogram(i, 7)[0],
    lambda xp, i, f: xp.histogram(i - 2**26, 4, (0.5, 2.5))[0],
    lambda xp, i, f: xp.histogram(i, xp.asarray([0, 5.5, 2**26], "float32"))[0],
    lambda xp, i, f: xp.histogram(f, 3, weights=f, density=True)[0],
    lambda xp, i, f: xp.bincount(i % 3, f),
    lambda xp, i, f: xp.stack([i.mean(), i.std(), xp.linalg.norm(i), i @ f]),
    lambda xp, i, f: xp.stack([xp.median(i), xp.nanquantile(f, 0.3), xp.average(i, weights=f)]),
    lambda xp, i, f: xp.percentile(f, [10, 90]),
    lambda xp, i, f: xp.corrcoef(f, f * f),
    lambda xp, i, f: xp.trapezoid(i),
    lambda xp, i, f: xp.concatenate([i, f]),
    lambda xp, i, f: xp.searchsorted(xp.sort(f), i),
]


def check():
    host = np.int32([5, 15, 2**26, 2**26 + 1, 2**26 + 2, -25]), np.float32([1, 2, 0.5, 9, 4, 3])
    given = [ws.asarray(each) for each in host]
    narrower = {"float64": "float32", "complex128": "complex64"}
    for number, call in enumerate(CALLS):
        actual, expected = call(ws, *given).get(), np.asarray(call(np, *host))
        assert actual.dtype == narrower.get(expected.dtype.name, expected.dtype), number
        tolerance = 1e-5 if expected.dtype.kind in "fc" else 0
        np.testing.assert_allclose(actual, expected, tolerance, err_msg=f"call {number}")
    assert ws.random.default_rng(0).normal(size=3).dtype == np.float32
    assert ws.__array_namespace_info__().default_dtypes()["real floating"] == np.float32
    for asked in (lambda: ws.zeros(3, ws.float64), lambda: ws.asarray(np.zeros(3))):
        with pytest.raises(TypeError, match="no double precision"):
            asked()


@pytest.mark.slow
def test_defaults_need_no_float64(opencl_device):
    run_python(__file__, **HIDDEN)


@pytest.mark.slow
def test_every_family_of_kernel_runs(opencl_device):
    run_python(ROOT / "tests/python/kernel_families.py", "check", **HIDDEN)


if __name__ == "__main__":
    check()
