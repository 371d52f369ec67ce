"""What the tests of the PyCUDA replacement share.

They follow PyCUDA's documentation. With WARPSMITH_TEST_PEER=1 they run on the real package instead,
less those marked `differs`.
"""

import contextlib
import functools
import importlib

import pytest
from compat_support import PEER

import warpsmith as ws


def load(name):
    return importlib.import_module(f"{'' if PEER else 'warpsmith.compat.'}pycuda.{name}")


def differs(reason):
    """Marks a test that the real package fails."""
    return pytest.mark.skipif(PEER, reason=f"PyCUDA {reason}")


cuda, compiler, gpuarray, tools = map(load, ["driver", "compiler", "gpuarray", "tools"])


@functools.cache
def _primary_context(device):
    # Modules and cached kernels last only as long as their context.
    cuda.init()
    return cuda.Device(0).retain_primary_context()


@pytest.fixture(
    autouse=True,
    params=["peer"] if PEER else [d for d in ws.devices() if str(d) in ("cuda:0", "cpu")],
    ids=str,
)
def context(request):
    with contextlib.nullcontext() if PEER else request.param:
        current = _primary_context(request.param)
        current.push()
        try:
            yield current
        finally:
            cuda.Context.pop()


@functools.cache
def _module(source, device):
    return compiler.SourceModule(source)


def module(source):
    """One module for each source and device."""
    return _module(source, cuda.Context.get_device().name())
