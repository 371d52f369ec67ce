"""What the tests of the CuPy replacement share.

They follow CuPy's documentation. With WARPSMITH_TEST_PEER=1 they run on the real package instead,
less those marked `differs`.
"""

import importlib

import pytest
from compat_support import PEER

import warpsmith as ws

cp, cupyx, profiler, fft, fftpack = (
    importlib.import_module(f"{'' if PEER else 'warpsmith.compat.'}{name}")
    for name in ("cupy", "cupyx", "cupyx.profiler", "cupyx.scipy.fft", "cupyx.scipy.fftpack")
)


def differs(reason):
    """Marks a test that the real package fails."""
    return pytest.mark.skipif(PEER, reason=f"CuPy {reason}")


def _fixture(devices):
    @pytest.fixture(params=[cp.cuda.Device(0)] if PEER else devices, ids=str)
    def on_device(request):
        with request.param:
            yield

    return on_device


anywhere = _fixture(ws.devices())
with_cuda_source = _fixture([device for device in ws.devices() if device.kind != "opencl"])
