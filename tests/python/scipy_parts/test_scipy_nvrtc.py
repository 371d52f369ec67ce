"""The kernels behind warpsmith.scipy compile with NVRTC, over the test double of the driver."""

import pytest
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import run_python
from warpsmith import _scipy
from warpsmith.scipy import ndimage, special


def launch_all():
    for dtype in "uint8", "float32":
        x = ws.empty((40, 100), dtype)
        (
            ndimage.gaussian_filter(x, 2),
            ndimage.convolve(x, ws.ones((9, 9))),
            ndimage.maximum_filter(x, 3),
        )
        ndimage.median_filter(x, 3), ndimage.median_filter(x, 9), ndimage.rotate(x, 9, mode="wrap")
    ndimage.uniform_filter(x.reshape(8, 10, 50)), ndimage.map_coordinates(x, x[:2], order=1)
    _scipy.label(x, bytes([1] * 9))
    indices = ws.zeros(5000, "int32")
    for dtype in "int8", "complex64", "float64":
        data = ws.empty(5000, dtype)
        for longest in 5, 0:
            _scipy.csr_matmul(data, indices, indices, longest, data)
    _scipy.csr_matmul(data, indices, indices, 0, data[:4992].reshape(-1, 64))
    ws.evaluate(special.erf(x + 1j) + special.loggamma(x + 1j) + special.psi(x + 1j))
    _scipy.cascade(*(ws.empty(shape, "float32") for shape in [(1, 9, 1), (2, 2, 3), (1, 4, 1)]))
    functions = [f for f in vars(special).values() if isinstance(f, ws._core.Function)]
    for y in x, data:
        ws.evaluate(sum(f(*[y] * f.nin) for f in functions))


@pytest.mark.slow
def test_kernels_compile(report):  # noqa: F811
    assert int(run_python(__file__, **FAKE).stdout) >= 30


if __name__ == "__main__":
    launch_all()
    ws.synchronize()
    print(sum(ws.cache_info()[:2]))
