"""DLPack, with NumPy on the other side, and PyTorch and CuPy where they are installed."""

import gc
import weakref

import numpy as np
import pytest

import warpsmith as ws
from support import DTYPES, assert_same, generator, random

VIEWS = [np.s_[...], np.s_[1:, ::-2], np.s_[2, 3, ...], np.s_[:0], np.s_[:, None, 1]]


class Foreign:
    """Hides whose array it is. An old one knows no versions."""

    def __init__(self, array, is_old=False):
        self.array, self.is_old = array, is_old

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, *, stream=None, **options):
        if self.is_old and options:
            raise TypeError("unexpected keyword")
        return self.array.__dlpack__(stream=stream, **options)


@pytest.mark.parametrize("dtype", DTYPES)
def test_numpy_shares_memory_both_ways(dtype):
    host = random(generator(dtype), (4, 6), dtype)
    for index in VIEWS:
        for is_old in (False, True):
            x = ws.from_dlpack(Foreign(host[index], is_old))
            back = np.from_dlpack(Foreign(x, is_old))
            assert x.device is ws.Device("cpu")
            np.testing.assert_array_equal(back, host[index], strict=True)
            assert np.shares_memory(back, host) == bool(back.size)


def test_every_device_exports(device):
    host = np.arange(12.0).reshape(3, 4)
    x = ws.asarray(host)
    assert x.__dlpack_device__()[0] == {"cpu": 1, "cuda": 2, "opencl": 4}[device.kind]
    np.testing.assert_array_equal(np.from_dlpack(x[1:], device="cpu"), host[1:])
    for source in (x, Foreign(x), Foreign(x, True)):
        assert ws.shares_memory(ws.from_dlpack(source), x)
        assert not ws.shares_memory(ws.from_dlpack(source, copy=True), x)
    for source in (x, Foreign(x)):
        assert_same(ws.from_dlpack(source, device="cpu"), host)
    assert_same(ws.from_dlpack(host, device=device), host)
    if device.kind != "cpu":
        with pytest.raises(BufferError, match="without a copy"):
            x.__dlpack__(dl_device=(1, 0), copy=False)
        with pytest.raises(BufferError, match="without a copy"):
            ws.from_dlpack(host, device=device, copy=False)


def test_memory_lives_as_long_as_its_users():
    host = np.arange(5.0)
    alive, view = weakref.ref(host), ws.from_dlpack(host)[1:]
    del host
    view += 1
    assert_same(view, [2.0, 3, 4, 5])
    assert alive() is not None
    del view
    assert alive() is None

    cpu = ws.Device("cpu")
    gc.collect()
    before = cpu.memory().used
    users = [np.from_dlpack(ws.ones(999, device=cpu)), ws.ones(9, device=cpu).__dlpack__()]
    assert cpu.memory().used > before
    assert users[0].sum() == 999
    users.clear()
    assert cpu.memory().used == before


def test_two_imports_of_one_memory_overlap():
    host = np.arange(5000.0)
    expected = host[1:] + host[:-1]
    later, earlier = ws.from_dlpack(host[1:]), ws.from_dlpack(host[:-1])
    assert ws.shares_memory(later, earlier)
    later += earlier
    np.testing.assert_array_equal(host[1:], expected)


def test_what_cannot_be_shared():
    x = ws.ones(3, device="cpu")
    fixed = ws.broadcast_to(x, 3)
    assert not np.from_dlpack(fixed).flags.writeable
    assert not ws.from_dlpack(np.broadcast_to(np.ones(3), 3)).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        fixed.__dlpack__(copy=False)
    unaligned = ws.zeros(9, "uint8", device="cpu")[1:].view("float32")
    np.testing.assert_array_equal(np.from_dlpack(unaligned), [0, 0])
    with pytest.raises(BufferError, match="not aligned"):
        np.from_dlpack(unaligned, copy=False)
    with pytest.raises(BufferError, match="DLPack"):
        ws.empty(1, ws.float2, device="cpu").__dlpack__()
    with pytest.raises(BufferError, match="device type 10"):
        x.__dlpack__(dl_device=(10, 0))
    with pytest.raises(ValueError, match="stream=None"):
        x.__dlpack__(stream=5)
    with pytest.raises(AttributeError, match="asarray"):
        ws.from_dlpack([1])


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_cuda_libraries_wait_for_our_work_and_we_for_theirs(name):
    if not any(device.kind == "cuda" for device in ws.devices()):
        pytest.skip("there is no CUDA device")
    other = pytest.importorskip(name)
    with ws.Device("cuda"), ws.Stream():
        x = ws.zeros(1 << 24, ws.float32)
        for expected in (100, 200):  # the second time, nothing waits for a compile
            for _ in range(50):
                x += 1
            theirs = other.from_dlpack(x[3:])
            for _ in range(50):
                theirs += 1
            ours = ws.asarray(theirs[::2])
            assert ws.shares_memory(ours, x)
            assert (float(ours.min()), float(ours.max())) == (expected, expected)
