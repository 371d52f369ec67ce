"""Under Oclgrind, the kernels behind warpsmith.scipy make no stray access, whatever they get."""

import numpy as np
import pytest
from test_oclgrind import SIMULATOR

import warpsmith as ws
from support import REQUIRED, generator, run_python
from warpsmith import _scipy
from warpsmith.scipy import ndimage


def launch_all():
    rng = generator()
    data, lengths = rng.random(2500, "f4"), [0, 1100, 7, 0, 1393]
    columns, indptr = rng.integers(0, 2500, 2500, "i4"), np.cumsum([0, *lengths], dtype="i4")
    expected = np.bincount(np.repeat(range(5), lengths), data * data[columns])
    for longest in 0, 1:
        values = ws.asarray(data)
        product = _scipy.csr_matmul(
            values, ws.asarray(columns), ws.asarray(indptr), longest, values
        )
        np.testing.assert_allclose(product.get(), expected, 1e-4)
        wild = ws.asarray(rng.integers(-9000, 9000, 2500, "i4"))
        _scipy.csr_matmul(values, wild, wild[:9], longest, values).get()
        _scipy.csr_matmul(values, wild, wild[:9], longest, values.reshape(50, 50)).get()
    with pytest.raises(ValueError, match="malformed"):
        _scipy.csr_multiply(*(values, wild, wild[:9]) * 2, 8)
    picked = np.sort(rng.random((300, 300)).argsort()[:, :4]).ravel()
    band = values[:1200], ws.asarray(picked), ws.arange(301) * 4
    sums, *_ = _scipy.csr_multiply(*band, *band, 300)
    expected = data[:1200] @ data[:1200].reshape(300, 4).sum(1)[picked]
    np.testing.assert_allclose(sums.get().sum(), expected, 1e-4)
    wide = ws.asarray(data.reshape(-1)[:630].reshape(9, 70))
    ndimage.gaussian_filter(wide, 1).get(), ndimage.median_filter(wide, 3, mode="wrap").get()
    x = ws.asarray(data[:247].reshape(19, 13))
    points = [[np.nan, np.inf, -1e300, 1e18, -0.5, 18.5]] * 2
    for mode in "reflect", "constant":
        ndimage.gaussian_filter(x, 1, mode=mode).get(), ndimage.median_filter(x, 3, mode=mode).get()
    for mode in "wrap", "mirror", "grid-constant":
        ndimage.map_coordinates(x, points, mode=mode, prefilter=False).get()


@pytest.mark.slow
def test_no_stray_access():
    if "oclgrind" not in REQUIRED and not SIMULATOR["WARPSMITH_OPENCL"].exists():
        pytest.skip("Oclgrind is not installed")
    # A malformed structure may have two blocks write one row, so races are not looked for.
    assert run_python(__file__, **{**SIMULATOR, "OCLGRIND_DATA_RACES": 0}).stderr == ""


if __name__ == "__main__":
    launch_all()
