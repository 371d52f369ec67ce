"""What the tests of both replacements share."""

import os

import numpy as np

PEER = os.environ.get("WARPSMITH_TEST_PEER") == "1"


def sample(shape, dtype=np.float32, seed=0):
    """Multiples of a quarter from 1 to 9, with which arithmetic is exact."""
    rng = np.random.default_rng(seed)
    values = rng.integers(4, 37, shape) / 4
    if np.dtype(dtype).kind == "c":
        values = values + 1j * rng.integers(1, 9, shape)
    return np.asarray(values).astype(dtype)


def same(actual, expected, rtol=0):
    host, expected = actual.get(), np.asarray(expected)
    assert (host.shape, host.dtype) == (expected.shape, expected.dtype)
    if rtol:
        np.testing.assert_allclose(host, expected, rtol)
    else:
        np.testing.assert_array_equal(host, expected)
