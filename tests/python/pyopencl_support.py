"""What the tests of the PyOpenCL replacement share.

They follow PyOpenCL's documentation. With WARPSMITH_TEST_PEER=1 they run on the real package
instead, less those marked `differs`.
"""

import functools
import importlib
import os

import numpy as np
import pytest

import warpsmith as ws

PEER = os.environ.get("WARPSMITH_TEST_PEER") == "1"


def load(name=""):
    return importlib.import_module(
        f"{'' if PEER else 'warpsmith.compat.'}pyopencl.{name}".strip(".")
    )


def differs(reason):
    """Marks a test that the real package fails."""
    return pytest.mark.skipif(PEER, reason=f"PyOpenCL {reason}")


cl, cla, cltypes, tools = map(load, ["", "array", "cltypes", "tools"])


@functools.cache
def _queue():
    return cl.CommandQueue(cl.create_some_context(interactive=False))


@pytest.fixture
def queue():
    if not any(device.kind == "opencl" for device in ws.devices()):
        pytest.skip("there is no OpenCL device")
    return _queue()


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
