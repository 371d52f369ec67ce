"""Special functions in users' snippets."""

import numpy as np
import pytest
from scipy_support import assert_close

import warpsmith as ws
from support import need

reference = need("scipy.special")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_snippets_call_them_by_name(device, dtype):
    x = np.linspace(0.05, 0.95, 40, dtype=dtype)
    body = "y = expit(x) + ndtri(x) + gamma * gammainc(2, x) + betainc(2, 3, x) + j0(x) + exp(x)"
    expected = reference.expit(x) + reference.ndtri(x) + 3 * reference.gammainc(2, x)
    expected += reference.betainc(2, 3, x) + reference.j0(x) + np.exp(x)
    actual = ws.Elementwise("T x, T gamma", "T y", body)(ws.asarray(x), 3)
    assert_close(actual, expected.astype(dtype))


def test_a_preamble_keeps_its_own_function_of_that_name(device):
    own = "T expit(T x) { return x + ndtr(x); }"
    assert ws.Elementwise("T x", "T y", "y = expit(x)", preamble=own)(ws.zeros(1)).item() == 0.5


def test_complex_arguments(device):
    z = np.array([0.5 + 1j, -2.5 - 3j])
    actual = ws.Elementwise("T z", "T y", "y = cadd(erf(z), loggamma(z))")(ws.asarray(z))
    assert_close(actual, reference.erf(z) + reference.loggamma(z))
