"""The CUDA array interface, JAX, and other libraries' arrays as the arguments of kernels."""

import importlib.util
import weakref

import numpy as np
import pytest
from test_dlpack import Foreign
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import DTYPES, assert_same, make_kernel, need, run_python

ADD = "__global__ void add(float *x, float by) { x[blockIdx.x * blockDim.x + threadIdx.x] += by; }"


class Described:
    """Has only the CUDA array interface."""

    def __init__(self, interface, owner=None):
        self.__cuda_array_interface__, self.owner = interface, owner


@pytest.fixture
def gpu():
    if not any(device.kind == "cuda" for device in ws.devices()):
        pytest.skip("there is no CUDA device")
    with ws.Device("cuda") as device:
        yield device


def test_a_kernel_takes_anothers_array_with_the_same_checks():
    add = ws.Module(ADD, device="cpu")["add"]
    host = np.arange(6, dtype=np.float32)
    add(Foreign(host[2:]), 0.5, size=4)
    np.testing.assert_array_equal(host, [0, 1, 2.5, 3.5, 4.5, 5.5])
    with pytest.raises(TypeError, match=r"add.*float64"):
        add(Foreign(np.zeros(4)), 1, size=4)
    with pytest.raises(ValueError, match="contiguous"):
        add(Foreign(host[::2]), 1, size=3)
    with pytest.raises(ValueError, match="read-only"):
        add(Foreign(np.broadcast_to(host, 6)), 1, size=6)
    with pytest.raises(TypeError, match=r"add\(float \*x, float by\)"):
        add(Foreign(host), size=6)
    with pytest.raises(TypeError, match="asarray"):
        add(host, 1, size=6)
    np.testing.assert_array_equal(host, [0, 1, 2.5, 3.5, 4.5, 5.5])


def test_an_array_of_another_device_is_refused(opencl_device):
    with pytest.raises(ValueError, match="cpu"):
        make_kernel("GLOBAL float *x", "x[i] = 1")(Foreign(np.zeros(4, "float32")), size=4)


def test_snippets_and_fused_functions_take_them_too():
    host, into = np.arange(6.0).reshape(2, 3).T, np.zeros((3, 2))
    x, out = Foreign(host), Foreign(into)
    both = ws.Elementwise("T x", "T y, T z", "y = x + 1; z = -x")
    first, second = both(x, out=(out, None))
    assert first is out
    np.testing.assert_array_equal(into, host + 1)
    assert_same(second, -host)
    parts = {"map": "x", "combine": "a + b", "identity": "0"}
    assert_same(ws.Reduction("T x", "T s", **parts)(x, axis=0), host.sum(0))
    assert_same(ws.Scan("T x", "T s", **parts)(x, axis=0), host.cumsum(0))
    fused = ws.fuse(lambda a, b: a * b + 1)
    for _ in range(2):
        assert_same(fused(x, b=out), host * into + 1)
        host += 1

    alive = weakref.ref(host)
    del host, x
    assert alive() is None


def test_only_cuda_arrays_have_the_interface(device):
    assert hasattr(ws.empty(1), "__cuda_array_interface__") == (device.kind == "cuda")


def test_jax(cuda_device, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    if not importlib.util.find_spec("jax"):
        need("jax")
    # In a process of its own, since its threads would make later forks unsafe.
    platform = "cuda" if cuda_device.is_gpu else "cpu"
    run_python(__file__, "with_jax", WARPSMITH_DEVICE=cuda_device, JAX_PLATFORMS=platform)


def with_jax():
    import jax

    device, host = ws.default_device(), np.arange(1 << 16, dtype=np.float32)
    x = ws.asarray(host)
    for _ in range(50):
        x += 1
    theirs = jax.dlpack.from_dlpack(x, copy=False)
    assert theirs.device.platform == ("gpu" if device.is_gpu else "cpu")
    assert ws.shares_memory(ws.from_dlpack(theirs), x)
    assert_same(ws.from_dlpack(theirs * 2), (host + 50) * 2)
    assert_same(ws.Elementwise("T x", "T y", "y = x - 1")(theirs + 3), host + 52)


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_kernels_stay_in_order_with_the_librarys_own_stream(gpu, name):
    other = pytest.importorskip(name)
    add, count = ws.Module(ADD)["add"], 1 << 24
    stream = other.cuda.Stream() if name == "torch" else other.cuda.Stream(non_blocking=True)
    with other.cuda.stream(stream) if name == "torch" else stream:
        theirs = other.from_dlpack(ws.zeros(count, ws.float32)) + 1
        for _ in range(10):  # a doubling and an addition do not commute
            theirs *= 2
            add(theirs, 1, size=count)
        assert float(theirs.min()) == float(theirs.max()) == 2047


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_the_interface_both_ways(gpu, name):
    other = pytest.importorskip(name)
    x = ws.zeros((1 << 12, 1 << 12), ws.float32)
    for expected in (100, 200):  # the second time, nothing waits for a compile
        for _ in range(50):
            x += 1
        described = Described(x[1:, ::2].__cuda_array_interface__, x)
        theirs = (other.as_tensor if name == "torch" else other.asarray)(described)
        for _ in range(50):
            theirs += 1
        ours = ws.asarray(Described(theirs.__cuda_array_interface__, theirs))
        assert ws.shares_memory(ours, x)
        assert (float(ours.min()), float(ours.max())) == (expected, expected)


def test_an_interface_without_a_stream_waits_for_the_default_one(gpu):
    cupy = pytest.importorskip("cupy")
    theirs = cupy.zeros(1 << 24, "float32")
    described = Described({**theirs.__cuda_array_interface__, "stream": None}, theirs)
    for expected in (200, 400):  # the second time, nothing waits for a compile
        for _ in range(200):
            theirs += 1
        assert float(ws.asarray(described).min()) == expected


def test_numba(gpu):
    if not importlib.util.find_spec("numba_cuda"):
        pytest.skip("numba-cuda is not installed")
    run_python(__file__, "with_numba", WARPSMITH_DEVICE=gpu)


def with_numba():
    from numba import cuda

    add, count = ws.Module(ADD)["add"], 1 << 24
    x, theirs = ws.ones(count, ws.float32), cuda.device_array(count, np.float32)
    for _ in range(10):
        theirs.copy_to_device(cuda.as_cuda_array(x))
        add(theirs, 1, size=count)
        x += ws.asarray(theirs)
    assert ws.shares_memory(ws.asarray(cuda.as_cuda_array(x)), x)
    assert np.all(cuda.as_cuda_array(x).copy_to_host() == 2047)


# ---- On the driver's double, whose memory is the host's. Each runs in a process of its own. ----


def describe(host, **changes):
    return Described({**host.__array_interface__, **changes}, host)


def interface_values():
    record = np.dtype([("a", "u1"), ("b", "f8", 2)], align=True)
    for dtype in [*DTYPES, record]:
        host = np.ones((3, 4), dtype)
        theirs = ws.asarray(host)[1:, ::-2].__cuda_array_interface__
        expected = host[1:, ::-2].__array_interface__
        assert all(theirs[key] == expected[key] for key in ("shape", "strides", "typestr", "descr"))
        x = ws.asarray(describe(host.T), copy=False)
        assert (x.device.kind, x.strides, x.dtype) == ("cuda", host.T.strides, host.dtype)
        assert x.__cuda_array_interface__["data"] == (host.ctypes.data, False)
        np.testing.assert_array_equal(x.get(), host.T)
    assert ws.empty((0, 2)).__cuda_array_interface__["data"] == (0, False)
    assert ws.asarray(describe(np.ones((0, 2)), data=(0, False))).shape == (0, 2)
    assert not ws.asarray(describe(np.broadcast_to(host, (3, 4)))).flags.writeable

    host = np.ones(3)
    for changes, error, words in [
        ({"stream": 0}, ValueError, "stream 0"),
        ({"mask": host}, ValueError, "mask"),
        ({"data": (8, False)}, ValueError, "0x8 is in no"),
        ({"strides": (8, 8)}, ValueError, "do not fit"),
        ({"shape": (-3,)}, ValueError, "negative"),
        ({"typestr": ">f8"}, TypeError, "little-endian"),
        ({"typestr": "|O"}, TypeError, "not supported"),
    ]:
        with pytest.raises(error, match=words):
            ws.asarray(describe(host, **changes))
    with pytest.raises(ValueError, match="lacks typestr, data"):
        ws.asarray(Described({"shape": (1,)}))

    alive, view = weakref.ref(host), ws.asarray(describe(host))[1:]
    del host
    assert alive() is not None
    del view
    ws.synchronize()
    assert alive() is None


def interface_order():
    add, x = ws.Module(ADD)["add"], ws.empty(4, ws.float32)
    with ws.Stream.from_handle(500):
        add(describe(np.ones(4, "float32"), stream=700), 1, size=4)
        add(describe(np.ones(4, "float32"), stream=None), 1, size=4)
        add(x, 1, size=4)
        assert x.__cuda_array_interface__["stream"] == 1


@pytest.mark.usefixtures("report")
def test_the_interface_on_the_double():
    run_python(__file__, "interface_values", **FAKE)
    log = run_python(__file__, "interface_order", FAKE_CUDA_LOGS=1, **FAKE).stdout
    assert log.splitlines() == [
        *["record 700", "wait 500", "launch 500", "record 500", "wait 700"],
        *["record 1", "wait 500", "launch 500", "record 500", "wait 1"],
        *["launch 500", "record 500", "wait 1"],
    ]


if __name__ == "__main__":
    import sys

    globals()[sys.argv[1]]()
