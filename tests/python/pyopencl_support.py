"""What the tests of the PyOpenCL replacement share.

They follow PyOpenCL's documentation. With WARPSMITH_TEST_PEER=1 they run on the real package
instead, less those marked `differs`.
"""

import functools
import importlib

import pytest
from compat_support import PEER

import warpsmith as ws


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
