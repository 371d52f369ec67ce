"""warpsmith.scipy.special against SciPy."""

import numpy as np
import pytest
from scipy_support import assert_close

import warpsmith as ws
from support import generator, need
from warpsmith.scipy import special

reference = need("scipy.special")
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SIZES = np.concatenate(
    [np.geomspace(1e-300, 1e300, 41), np.geomspace(1e-6, 720, 200), np.arange(1, 30, 0.5)]
)
LINE = np.concatenate(
    [SIZES, -SIZES, 1 - np.geomspace(1e-15, 0.5, 30), [0, np.inf, -np.inf, np.nan]]
)
SHAPES = np.array([1e-8, 1e-3, 0.1, 0.5, 1, 2.5, 9, 10, 37, 400, 1e4])
SHARES = np.array([0, 1e-100, 1e-9, 0.01, 0.3, 0.5, 0.9, 1 - 1e-9, 1, -1, 2, np.nan])
FAMILIES = {
    "short": "erf erfc ndtr expit log_expit logit entr",
    "error": "erfcx erfinv erfcinv log_ndtr ndtri",
    "gamma": "gamma gammasgn rgamma psi",
    "logarithm": "gammaln loggamma",
    "cylinder": "j0 j1 y0 y1",
    "modified": "i0 i1 i0e i1e k0 k1 k0e k1e",
}


def check(names, *arguments, relative, absolute=1e-300):
    arrays = [ws.asarray(x.ravel()) for x in np.broadcast_arrays(*arguments)]
    results = {name: getattr(special, name)(*arrays) for name in names.split()}
    for name, result in results.items():
        expected = getattr(reference, name)(*(x.get() for x in arrays))
        assert result.dtype == expected.dtype
        np.testing.assert_allclose(result.get(), expected, relative, absolute, err_msg=name)


@pytest.mark.parametrize("family", FAMILIES)
def test_functions_of_one_argument(device, family):
    # SciPy's own I overflows early, and its J and Y lose their phase far out.
    x = LINE[~(abs(LINE) > 700)] if family in ("cylinder", "modified") else LINE
    has_roots = family in ("cylinder", "logarithm")
    check(FAMILIES[family], x, relative=1e-12, absolute=1e-14 if has_roots else 1e-300)


def test_float32_stays_and_integers_widen(device):
    check("erf ndtr expit logit ndtri gamma j0", np.linspace(-3, 3, 60, dtype="f4"), relative=1e-5)
    assert special.gamma(ws.arange(1, 8)).tolist() == [1, 1, 2, 6, 24, 120, 720]
    with pytest.raises(TypeError, match="complex"):
        special.erfinv(ws.zeros(3, "complex64"))


@pytest.mark.slow_on_pocl
def test_complex_arguments(device):
    rng, grid = generator("complex"), np.arange(-12, 13) / 4
    z = 10 ** rng.uniform(-4, 1.3, 900) * np.exp(2j * np.pi * rng.random(900))
    z = np.concatenate([z, (grid[:, None] + 1j * grid).ravel(), [-150.5 + 1j, 30 + 25j]])
    check("erf erfc erfcx ndtr gamma rgamma", z[:-2], relative=1e-12)
    check("loggamma psi", z, relative=1e-12, absolute=1e-14)
    check("log_ndtr", z, relative=1e-11, absolute=1e-13)
    check("xlogy xlog1py", z[::-1], z + 0.1, relative=1e-13, absolute=1e-15)
    check("erf gamma", z[:900].astype("c8") / 4, relative=2e-5)


def test_functions_of_two_arguments(device):
    x = np.array([0, 1e-20, 0.5, 1, 3, 12.5, 150, -0.5, -2.25, np.nan])
    check("xlogy xlog1py", x[:, None], x, relative=1e-14)
    check("beta betaln", x[1:, None], x[1:], relative=1e-11, absolute=1e-15)
    check("beta", np.array([-3.0, -3, 0]), np.array([2.0, 5, 1]), relative=1e-14)


def test_incomplete_gamma(device):
    a = np.append(SHAPES, [0, -1, np.inf, np.nan])[:, None]
    check("gammainc gammaincc", a, np.append(SHAPES * 1.01, [0, -1, np.inf, 1e300]), relative=1e-10)
    check("gammainc gammaincc", np.array(4e9), 4e9 + np.linspace(-2e5, 2e5, 9), relative=1e-10)
    check("gammaincinv gammainccinv", SHAPES[1:, None], SHARES, relative=1e-9)


def test_incomplete_beta(device):
    a, b = SHAPES[1:, None, None], SHAPES[1:, None]
    check("betainc betaincc", a, b, SHARES, relative=1e-9, absolute=1e-250)
    check("betaincinv betainccinv", a[1:], b[1:], np.delete(SHARES, 1), relative=1e-8)


@pytest.mark.parametrize("axis", [None, 1])
def test_sums_of_exponentials(device, axis):
    rng = generator("softmax")
    x, b = 500 * rng.standard_normal((4, 30)), rng.integers(-1, 3, (4, 30)).astype(float)
    for name in "softmax", "log_softmax", "logsumexp":
        assert_close(getattr(special, name)(ws.asarray(x), axis), getattr(reference, name)(x, axis))
    x[0] = -np.inf
    ours = special.logsumexp(ws.asarray(x), axis, b, return_sign=True)
    for pair in zip(ours, reference.logsumexp(x, axis, b, return_sign=True), strict=True):
        assert_close(*pair)
    assert float(special.logsumexp([0, -40.0])) == pytest.approx(np.exp(-40), 1e-12, 0)
    assert special.logsumexp(ws.zeros(0)) == -np.inf
