"""CuPy's arrays, streams, graphs and memory."""

# ruff: noqa: F811
import gc

import numpy as np
import pytest
import scipy.fft
import scipy.fftpack
from compat_support import same, sample
from cupy_support import anywhere, cp, cupyx, differs, fft, fftpack, profiler, with_cuda_source  # noqa: F401

import warpsmith as ws

A = sample((3, 5))


@differs("has arrays of its own")
def test_the_names_are_warpsmiths():
    assert (cp.ndarray, cp.sum, cp.linalg.svd) == (ws.Array, ws.sum, ws.linalg.svd)
    assert not hasattr(cp, "Module")


def test_to_and_from_the_host(anywhere):
    a = cp.asarray(A, blocking=True)
    assert (cp.get_array_module(1, a), cp.get_array_module(A)) == (cp, np)
    assert isinstance(a, cp.ndarray)
    assert cp.asnumpy(a.T, order="A").flags.f_contiguous
    np.testing.assert_array_equal(a.get(order="F"), A)
    np.testing.assert_array_equal(cp.asnumpy([1, 2]), [1, 2])
    same(cp.array(A, "i4", True, "C", False, 3), A.astype("i4")[None])
    cp.testing.assert_allclose(a, A)
    with pytest.raises(AssertionError):
        cp.testing.assert_array_equal(a + 1, a)
    with pytest.raises(cp.exceptions.AxisError):
        a.sum(axis=2)


def test_columns_stay_columns(anywhere, tmp_path):
    np.savez(tmp_path / "a.npz", a=A.T)
    assert cp.load(tmp_path / "a.npz")["a"].strides == (4, 20)
    a = cp.asarray(A.T)
    converted = eval("a.astype('i4')", {"a": a})  # in code that has not imported Warpsmith
    for x in a, converted, cp.array(a), cp.copy(a), cp.zeros_like(a), cp.full_like(a, 1):
        assert x.strides == (4, 20)
    same(converted, A.T.astype("i4"))
    assert cp.asarray(sample((2, 3, 4)).swapaxes(0, 1)).flags.c_contiguous
    assert cp.empty_like(a, "f4", "C").flags.c_contiguous


def test_fuse_takes_either_kind_of_array(anywhere):
    @cp.fuse(kernel_name="magnitude")
    def magnitude(x):
        return (x * x) ** 0.5

    same(magnitude(cp.asarray(A)), A, 1e-6)
    assert isinstance(magnitude(A), np.ndarray)


@differs("has arrays of its own")
def test_warpsmiths_own_members_survive_the_import(anywhere):
    x = cp.asarray(A)[1:]
    assert isinstance(x.data, cp.cuda.MemoryPointer)
    assert bytes(x.data) == x.data.tobytes() == A[1:].tobytes()
    assert x.data.nbytes == x.nbytes
    assert x.data.device is x.device
    assert x.data.obj is x
    assert x.T.astype("i4").flags.c_contiguous
    made = ws.Array((2, 3), "int8", None, 0, None, "F", device="cpu")
    assert (made.device.kind, made.strides) == ("cpu", (1, 2))
    assert (
        ws.Array(2, "u1", b"abc", 1).tolist()
        == ws.Array(2, "u1", buffer=b"bc").tolist()
        == [98, 99]
    )
    with pytest.raises(TypeError, match="device"):
        ws.Array(3, "u1", x.data, device="cpu")
    assert not hasattr(ws.fft, "config")
    assert not hasattr(ws.scipy.signal, "butter")
    with pytest.raises(np.linalg.LinAlgError):
        ws.linalg.inv(ws.zeros((2, 2), "f4"))


def test_random_numbers_take_a_dtype(anywhere):
    cp.random.seed(1)
    first = cp.random.rand(50, 4, dtype="f4")
    cp.random.seed(1)
    same(cp.random.rand(50, 4, dtype="f4"), first.get())
    assert first.dtype == "f4"
    assert 0.3 < float(first.mean()) < 0.7
    normal = cp.random.RandomState(2).normal(10, 1, 400, "f4")
    assert normal.dtype == "f4"
    assert 9.5 < float(normal.mean()) < 10.5


def test_scatter_add_counts_repeats(anywhere):
    a = cp.zeros(3, "f4")
    cupyx.scatter_add(a, cp.asarray([1, 0, 1]), cp.asarray([1, 2, 4], "f4"))
    same(a, np.float32([2, 5, 0]))


def test_streams_and_events(anywhere):
    stream, start, host = cp.cuda.Stream(non_blocking=True), cp.cuda.Event(), A.copy()
    pinned = cupyx.zeros_like_pinned(host)
    pinned += host
    with stream:
        assert cp.cuda.get_current_stream() == stream
        start.record()
        a = cp.empty((3, 5), "f4")
        a.set(pinned, stream)
        (a * 2).get(out=pinned, blocking=False)
        with cp.cuda.Stream.null:
            assert cp.cuda.get_current_stream() == cp.cuda.Stream.null
    end = stream.record()
    end.synchronize()
    assert stream.done
    assert cp.cuda.get_elapsed_time(start, end) >= 0
    np.testing.assert_array_equal(pinned, 2 * A)
    assert cp.cuda.get_current_stream() == cp.cuda.Stream.null


def test_a_graph_runs_when_it_is_launched(anywhere):
    a, stream = cp.asarray(A), cp.cuda.Stream(non_blocking=True)
    a += 0
    cp.cuda.Device().synchronize()
    with stream:
        stream.begin_capture()
        a += 1
        assert stream.is_capturing()
        graph = stream.end_capture()
    same(a, A)
    graph.launch(stream)
    graph.launch(stream)
    stream.synchronize()
    same(a, A + 2)


def test_devices(anywhere):
    a = cp.zeros(1, "f4")
    with cp.cuda.Device(a.device.id) as device:
        assert cp.zeros(1, "f4").device == device == a.device
        assert cp.cuda.runtime.getDevice() == device.id
        assert 0 < device.mem_info[0] <= device.mem_info[1]
        count = cp.cuda.runtime.cudaDevAttrMultiProcessorCount
        assert cp.cuda.runtime.deviceGetAttribute(count, device.id) > 0
        assert a.device.attributes["WarpSize"] == device.attributes["WarpSize"] > 0
        assert cp.cuda.runtime.getDeviceProperties(device.id)["name"].decode()
    with pytest.raises(cp.cuda.runtime.CUDARuntimeError):
        cp.cuda.Device(cp.cuda.runtime.getDeviceCount()).use()


def test_the_pool_counts_and_limits(anywhere):
    pool = cp.get_default_memory_pool()
    gc.collect()
    before, a = pool.used_bytes(), cp.ones(1 << 20, "u1")
    assert pool.total_bytes() >= pool.used_bytes() >= before + a.nbytes
    del a
    pool.set_limit(size=pool.total_bytes() + (1 << 20))
    try:
        with pytest.raises(cp.cuda.memory.OutOfMemoryError):
            cp.ones(pool.get_limit() + (1 << 20), "u1").get()
    finally:
        pool.set_limit(size=0)
    assert pool.get_limit() == 0


def test_arrays_over_memory(with_cuda_source):
    a = cp.asarray(A)
    assert a[1].data.ptr == a.data.ptr + 20
    assert cp.cuda.runtime.pointerGetAttributes(a.data.ptr).device == a.device.id
    memory = cp.cuda.UnownedMemory(a.data.ptr, a.nbytes, a)
    column = cp.ndarray(3, "f4", cp.cuda.MemoryPointer(memory, 4), strides=(20,))
    same(column, A[:, 1])
    column.fill(0)
    same(a, A * np.float32([1, 0, 1, 1, 1]))
    assert cp.ndarray((2, 3), "i2", order="F").strides == (2, 4)


def test_raw_copies(with_cuda_source):
    runtime, pointer, host = cp.cuda.runtime, cp.cuda.alloc(A.nbytes), np.ones_like(A)
    pointer.copy_from_host(A.ctypes.data, A.nbytes)
    pointer.memset(0, 20)
    address = runtime.malloc(A.nbytes)
    runtime.memcpy(address, pointer.ptr, A.nbytes, runtime.memcpyDeviceToDevice)
    runtime.memcpy(host.ctypes.data, address, A.nbytes, runtime.memcpyDeviceToHost)
    runtime.free(address)
    np.testing.assert_array_equal(host, A * [[0], [1], [1]])


@differs("has no CPU")
def test_unowned_memory_keeps_its_owner():
    host = A.copy()
    with ws.Device("cpu"):
        memory = cp.cuda.UnownedMemory(host.ctypes.data, host.nbytes, host)
        a = cp.ndarray(A.shape, "f4", cp.cuda.MemoryPointer(memory, 0))
        del host, memory
        same(a + 1, A + 1)


def test_benchmark(anywhere):
    calls = []
    times = profiler.benchmark(calls.append, (1,), n_repeat=4, n_warmup=2)
    assert (len(calls), times.cpu_times.shape, times.gpu_times.shape) == (6, (4,), (1, 4))
    assert "append" in str(times)


@differs("has these")
def test_what_is_left_out_says_so():
    with pytest.raises(NotImplementedError, match=r"cupyx\.jit\.rawkernel"):
        cupyx.jit.rawkernel()
    with pytest.raises(NotImplementedError, match="NCCL"):
        cp.cuda.nccl.get_unique_id()
    assert not cp.cuda.nccl.available
    with pytest.raises(NotImplementedError, match=r"cupyx\.scipy\.signal\.butter"):
        cupyx.scipy.signal.butter(4, 0.5)
    assert not isinstance(A, cupyx.scipy.sparse.dia_matrix)
    assert not hasattr(cupyx.scipy.signal, "buttr")


def test_a_class_derived_from_ndarray(anywhere):
    class Measured(cp.ndarray):
        def __array_finalize__(self, model):
            self.unit = getattr(model, "unit", None)

    x = cp.asarray(A).view(type=Measured)
    x.unit = "m"
    for made, expected in [(x[1:], A[1:]), (x.T, A.T), (x * 2, A * 2), (cp.negative(x), -A)]:
        assert (type(made), made.unit) == (Measured, "m")
        same(made, expected)
    assert Measured((2,), "f4").unit is None
    same(cp.ElementwiseKernel("T x", "T y", "y = x * x", "square")(x), A * A)


def test_older_names_and_cupys_own_arguments(anywhere):
    a = cp.asarray(A)
    same(cp.argmax(a, 1, "i8", None, True), A.argmax(1, keepdims=True))
    same(cp.reshape(a, newshape=(5, 3)), A.reshape(5, 3))
    same(cp.unravel_index(cp.asarray([7]), dims=(3, 5))[1], np.int64([2]))
    same(cp.product(a, axis=0), A.prod(0))
    assert cp.allclose(a, a).item()
    same(a.ptp(axis=0), np.ptp(A, 0))
    same(cp.testing.shaped_arange((2, 2), cp, "c8"), np.complex64([[1, 2], [3, 4]]) * (1 + 1j))


def test_a_random_state_can_be_made_the_shared_one(anywhere):
    cp.random.set_random_state(cp.random.RandomState(5))
    same(cp.random.rand(3, dtype="f4"), cp.random.RandomState(5).rand(3, dtype="f4").get())


def test_a_singular_matrix_raises_only_if_asked(anywhere):
    stack = cp.asarray(np.float32([[[4, 0], [0, 1]], [[1, 1], [1, 1]], [[1, 0], [0, 16]]]))
    inverses = cp.linalg.inv(stack)
    same(inverses[::2], np.linalg.inv(stack.get()[::2]))
    assert not np.isfinite(inverses[1].get()).all()
    assert not np.isfinite(cp.linalg.solve(stack[1], stack[0, 0]).get()).all()
    with cupyx.errstate(linalg="raise"), pytest.raises(np.linalg.LinAlgError):
        cp.linalg.cholesky(-stack[0])
    assert cupyx.geterr()["linalg"] == "ignore"
    with pytest.raises((np.linalg.LinAlgError, ValueError)):
        cp.linalg.solve(stack[0], cp.ones((3, 1), "f4"))


def test_transforms_take_plans(anywhere):
    host = sample((3, 8), "c8")
    z, expected = cp.asarray(host), np.fft.fft(host)
    plan = fft.get_fft_plan(z, axes=1)
    cp.testing.assert_allclose(fft.fft(z, plan=plan), expected, atol=1e-4)
    cache = cp.fft.config.get_plan_cache()
    cache.set_size(0)
    assert cp.fft.config.get_plan_cache_size() == 0
    cache.set_size(16)
    with plan:
        cp.testing.assert_allclose(cp.fft.fft(z), expected, atol=1e-4)
    with pytest.raises(ValueError):
        fft.get_fft_plan(z, (3, 8), 1)
    with scipy.fft.set_backend(fft):
        assert isinstance(scipy.fft.fft(z), cp.ndarray)


@pytest.mark.parametrize("n", [None, 8])
def test_packed_real_transforms(anywhere, n):
    host = sample((7, 2))
    for name in "rfft", "irfft":
        ours, theirs = getattr(fftpack, name), getattr(scipy.fftpack, name)
        cp.testing.assert_allclose(ours(cp.asarray(host), n, 0), theirs(host, n, 0), atol=1e-4)
