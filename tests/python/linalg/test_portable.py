"""The kernels of fft and linalg through NVRTC, and under Oclgrind, which keeps matrices in
registers as a GPU does and reports races. Each test starts a process that calls a function below.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pytest
from sampling import FULL
from test_nvrtc import FAKE, report  # noqa: F401
from test_oclgrind import SIMULATOR

import warpsmith as ws
from support import REQUIRED, ROOT, generator, random, run, run_python
from warpsmith import fft, linalg


def transforms():
    for name, shape, axis, dtype in [
        ("fft", (3, 256), 1, "complex64"),
        ("ifft", (60, 5), 0, "complex128"),
        ("rfft", (2, 53), 1, "float32"),
        ("rfft", (3, 60), 1, "float32"),
        ("irfft", (1, 4097), 1, "complex64"),
    ]:
        host = random(generator(shape), shape, dtype)
        yield getattr(fft, name)(host, axis=axis), getattr(np.fft, name)(host, axis=axis)
    host = random(generator(), (3, 60), "float32") / 8
    x = ws.asarray(host)
    x += fft.irfft(fft.rfft(x * x[0].copy()) * 2)
    yield x, host + 2 * host * host[0]


def factors(shape, dtype):
    host = random(generator(shape), shape, dtype) / 8
    square = host @ host.conj().mT + np.eye(shape[-1], dtype=dtype)
    a, h = ws.asarray(host), ws.asarray(square)
    yield linalg.solve(a, h[..., :2]), np.linalg.solve(host, square[..., :2])
    yield linalg.inv(h), np.linalg.inv(square)
    yield linalg.slogdet(a).logabsdet, np.linalg.slogdet(host).logabsdet
    yield linalg.cholesky(h), np.linalg.cholesky(square)
    yield linalg.qr(a[..., :9]).Q, np.linalg.qr(host[..., :9]).Q
    if shape[-1] < 32:
        values, vectors = linalg.eigh(h)
        yield vectors * values[..., None, :] @ vectors.conj().mT, square
        u, s, vh = linalg.svd(a)
        yield u * s[..., None, :] @ vh, host


def in_registers():
    return factors((3, 3, 3), "complex64")


def in_shared_memory():
    """Or with a row in each lane, where the routine has such a kernel."""
    return factors((1, 9, 9), "float32")


def in_global_memory():
    return factors((1, 66, 66), "float64")


FAMILIES = [transforms, in_registers, in_shared_memory, in_global_memory]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.slow
def test_generated_cuda_compiles(report, family):  # noqa: F811
    result = run_python(
        __file__, family.__name__, **FAKE, WARPSMITH_CUSOLVER="none", WARPSMITH_CUBLAS="none"
    )
    assert int(result.stdout) >= 6


@pytest.mark.parametrize("family", [*FAMILIES[:-1], *FAMILIES[-1:] * FULL])
@pytest.mark.slow
def test_the_kernels_are_clean(family):
    if "oclgrind" not in REQUIRED and not SIMULATOR["WARPSMITH_OPENCL"].exists():
        pytest.skip("Oclgrind is not installed; Debian's package is oclgrind")
    lines = run_python(__file__, family.__name__, **SIMULATOR).stderr.splitlines()
    assert [line for line in lines if not line.endswith(" generated.")] == []


def test_the_tables_agree_with_cusolvers_header():
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include")
    if not (toolkit / "cusolverDn.h").exists():
        pytest.skip("cusolverDn.h is not installed")
    flags = ["-std=c++17", "-fsyntax-only", f"-I{toolkit}", f"-I{ROOT}/src"]
    run("c++", *flags, ROOT / "tests/c/cusolver_tables.cpp")


if __name__ == "__main__":
    for actual, expected in globals()[sys.argv[1]]():
        if ws.default_device().kind != "cuda":  # the driver's double computes nothing
            np.testing.assert_allclose(actual.get(), expected, 1e-3, 1e-3)
    ws.synchronize()
    print(sum(ws.cache_info()[:2]))
