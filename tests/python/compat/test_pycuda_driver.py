"""pycuda.driver: devices, contexts, streams and memory."""

import threading

import numpy as np
import pytest
from compat_support import sample
from numpy.testing import assert_array_equal
from pycuda_support import context as context
from pycuda_support import cuda, differs, load, tools


def test_device():
    device, names = cuda.Context.get_device(), cuda.device_attribute
    assert cuda.Device.count() >= 1
    assert device == cuda.Device(0) == cuda.Device(device.pci_bus_id())
    assert hash(device) == hash(cuda.Device(0))
    attributes = device.get_attributes()
    assert attributes[names.WARP_SIZE] == device.get_attribute(names.WARP_SIZE) == 32
    assert device.max_threads_per_block == device.MAX_THREADS_PER_BLOCK == 1024
    assert {str(name): value for name, value in attributes.items()}["MULTIPROCESSOR_COUNT"] > 0
    assert device.compute_capability() == tuple(
        attributes[name]
        for name in (names.COMPUTE_CAPABILITY_MAJOR, names.COMPUTE_CAPABILITY_MINOR)
    )
    assert device.name()
    free, total = cuda.mem_get_info()
    assert 0 < free <= total == device.total_memory()
    assert len(cuda.get_version()) == 3
    assert cuda.get_driver_version() > 9000
    with pytest.raises(cuda.LogicError):
        cuda.Device(99)
    with pytest.raises(AttributeError):
        _ = device.no_such_attribute


def test_enums_and_exceptions():
    assert (cuda.device_attribute.WARP_SIZE, cuda.function_attribute.NUM_REGS) == (10, 4)
    assert (cuda.array_format.FLOAT, cuda.filter_mode.LINEAR, cuda.address_mode.BORDER) == (
        32,
        1,
        3,
    )
    assert cuda.ctx_flags.SCHED_YIELD | cuda.ctx_flags.MAP_HOST == 10
    assert str(cuda.func_cache.PREFER_L1) == "PREFER_L1"
    assert cuda.limit.values[0] == cuda.limit.names["STACK_SIZE"]
    for name in ("CompileError", "LogicError", "LaunchError", "MemoryError", "RuntimeError"):
        assert issubclass(getattr(cuda, name), cuda.Error)


def test_context_stack(context):
    assert cuda.Context.get_current() == context
    inner = cuda.Device(0).make_context(cuda.ctx_flags.SCHED_AUTO)
    assert cuda.Context.get_current() == inner != context
    inner.synchronize()
    inner.pop()
    assert cuda.Context.get_current() == context
    inner.push()
    inner.detach()
    assert cuda.Context.get_current() == context
    assert context.get_api_version() > 3000
    assert context.get_limit(cuda.limit.STACK_SIZE) > 0
    context.set_cache_config(cuda.func_cache.PREFER_NONE)
    assert context.get_cache_config() == cuda.func_cache.PREFER_NONE


def test_each_thread_has_its_own_stack(context):
    seen = []

    def work():
        seen.append(cuda.Context.get_current())
        context.push()
        seen.append(cuda.from_device(cuda.to_device(np.arange(3)), 3, np.int64).tolist())
        context.pop()

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert seen == [None, [0, 1, 2]]


def test_copies_and_addresses():
    host = sample(64)
    first, second = cuda.mem_alloc(host.nbytes), cuda.mem_alloc_like(host)
    assert isinstance(first, cuda.DeviceAllocation)
    cuda.memcpy_htod(first, host)
    cuda.memcpy_dtod(second, first, host.nbytes)
    cuda.memcpy_dtod(int(second) + 16, int(first) + 128, 32)
    cuda.memcpy_htod(int(second) + 4, np.float32(-1).tobytes())
    expected = host.copy()
    expected[4:12], expected[1] = host[32:40], -1
    assert_array_equal(cuda.from_device_like(second, host), expected)
    tail = bytearray(8)
    cuda.memcpy_dtoh(tail, int(first) + 248)
    assert tail == host[62:].tobytes()
    assert cuda.mem_get_address_range(int(first) + 100)[0] == int(first)
    columns = np.asfortranarray(host.reshape(4, 16))
    cuda.memcpy_htod(second, columns)
    assert_array_equal(cuda.from_device(second, (4, 16), "f4", "F"), columns)
    assert_array_equal(cuda.from_device(cuda.to_device(columns), 64, "f4"), host)
    first.free()
    with pytest.raises(cuda.LogicError):
        first.free()


def test_bad_copies():
    memory = cuda.mem_alloc(64)
    with pytest.raises(ValueError, match="contiguous"):
        cuda.memcpy_htod(memory, sample(16)[::2])
    with pytest.raises(cuda.LogicError):
        cuda.memcpy_htod(memory, sample(1 << 20))
    with pytest.raises(cuda.MemoryError):
        cuda.mem_alloc(1 << 50)


@pytest.mark.parametrize("bits", [8, 16, 32])
def test_memset(bits):
    dtype, size = np.dtype(f"uint{bits}"), bits // 8
    memory, pitch = cuda.mem_alloc_pitch(100, 5, 4)
    assert pitch >= 100
    expected = np.full((5, pitch // size), 7, dtype)
    getattr(cuda, f"memset_d{bits}")(memory, 7, expected.size)
    getattr(cuda, f"memset_d2d{bits}")(int(memory) + pitch, pitch, 200, 9, 3)
    stream = cuda.Stream()
    getattr(cuda, f"memset_d{bits}_async")(int(memory) + 2 * size, 1, 2, stream)
    stream.synchronize()
    expected[1:4, :9], expected[0, 2:4] = 200, 1
    assert_array_equal(cuda.from_device_like(memory, expected), expected)


def test_memcpy_2d():
    host, back = sample((6, 10)), np.zeros((6, 10), np.float32)
    memory, pitch = cuda.mem_alloc_pitch(40, 6, 4)
    copy = cuda.Memcpy2D()
    copy.set_src_host(host)
    copy.set_dst_device(memory)
    copy.src_pitch, copy.dst_pitch, copy.width_in_bytes, copy.height = 40, pitch, 40, 6
    copy(aligned=True)
    copy = cuda.Memcpy2D()
    copy.set_src_device(memory)
    copy.set_dst_host(back)
    copy.src_pitch, copy.src_x_in_bytes, copy.src_y = pitch, 8, 1
    copy.dst_pitch, copy.dst_x_in_bytes, copy.dst_y = 40, 4, 2
    copy.width_in_bytes, copy.height = 12, 3
    copy(aligned=False)
    expected = np.zeros_like(host)
    expected[2:5, 1:4] = host[1:4, 2:5]
    assert_array_equal(back, expected)


def test_memcpy_3d_through_an_array():
    host, back = sample((3, 4, 5)), np.zeros((2, 4, 5), np.float32)
    shape = cuda.ArrayDescriptor3D()
    shape.width, shape.height, shape.depth, shape.num_channels, shape.flags = 5, 4, 3, 1, 0
    shape.format = cuda.dtype_to_array_format(host.dtype)
    array = cuda.Array(shape)
    assert array.get_descriptor_3d().depth == 3
    copy = cuda.Memcpy3D()
    copy.set_src_host(host)
    copy.set_dst_array(array)
    copy.width_in_bytes = copy.src_pitch = 20
    copy.height = copy.src_height = 4
    copy.depth = 3
    copy()
    copy = cuda.Memcpy3D()
    copy.set_src_array(array)
    copy.set_dst_host(back)
    copy.width_in_bytes = copy.dst_pitch = 20
    copy.height = copy.dst_height = 4
    copy.depth, copy.src_z = 2, 1
    copy()
    assert_array_equal(back, host[1:])


def test_pagelocked_memory_and_streams():
    source = cuda.pagelocked_zeros((50, 20), np.float32, order="F")
    assert source.flags.f_contiguous
    assert not source.any()
    source[:] = sample((50, 20))
    target = cuda.pagelocked_empty_like(source)
    first, second = cuda.mem_alloc(source.nbytes), cuda.mem_alloc(source.nbytes)
    up, down, start, end = cuda.Stream(), cuda.Stream(), cuda.Event(), cuda.Event()
    start.record(up)
    cuda.memcpy_htod_async(first, source, up)
    cuda.memcpy_dtod_async(second, first, source.nbytes, up)
    down.wait_for_event(cuda.Event(cuda.event_flags.DISABLE_TIMING).record(up))
    cuda.memcpy_dtoh_async(target, second, down)
    assert end.record(down).synchronize().query()
    assert down.is_done()
    assert_array_equal(target, source)
    assert 0 <= start.time_till(end) == end.time_since(start) < 60_000
    with pytest.raises(cuda.LogicError):
        cuda.Event().time_till(end)


@differs("2025.1 raises SystemError in register_host_memory, with NumPy 2")
def test_aligned_and_registered_memory():
    aligned = cuda.aligned_zeros(5000, np.int32, alignment=8192)
    assert aligned.ctypes.data % 8192 == 0
    assert not aligned.any()
    registered = cuda.register_host_memory(aligned)
    memory, stream = cuda.to_device(np.arange(5000, dtype=np.int32)), cuda.Stream()
    cuda.memcpy_dtoh_async(registered, memory, stream)
    stream.synchronize()
    assert_array_equal(aligned, np.arange(5000))
    registered.base.unregister()


def test_pools():
    pool = tools.DeviceMemoryPool()
    block = pool.allocate(1000)
    assert (pool.active_blocks, pool.held_blocks, len(block)) == (1, 0, 1000)
    block.free()
    assert (pool.active_blocks, pool.held_blocks) == (0, 1)
    block = pool.allocate(1000)
    assert (pool.active_blocks, pool.held_blocks) == (1, 0)
    del block
    pool.free_held()
    assert pool.held_blocks == 0
    pool.stop_holding()
    pool.allocate(8)
    assert pool.held_blocks == 0
    locked = tools.PageLockedMemoryPool()
    host = locked.allocate((3, 4), np.int16)
    assert (host.shape, host.dtype, locked.active_blocks) == ((3, 4), np.int16, 1)
    del host
    assert (locked.active_blocks, locked.held_blocks) == (0, 1)


@differs("has no flags on a pooled block")
def test_a_pinned_pool_passes_its_flags_on():
    flags = cuda.host_alloc_flags.WRITECOMBINED
    plain = tools.PageLockedMemoryPool().allocate(12345, np.uint8).ctypes.data
    pool = tools.PageLockedMemoryPool(tools.PageLockedAllocator(flags))
    host = pool.allocate(12345, np.uint8)
    assert (host.base.get_flags(), host.ctypes.data == plain) == (flags, False)
    host.fill(7)
    assert cuda.from_device_like(cuda.to_device(host), host).sum() == 7 * 12345
    address = host.ctypes.data
    del host
    assert pool.allocate(12345, np.uint8).ctypes.data == address
    with pytest.raises(cuda.LogicError, match="host_alloc_flags"):
        cuda.pagelocked_empty(1, np.uint8, mem_flags=8)


def test_type_names_and_arguments():
    names = [tools.dtype_to_ctype(np.dtype(code)) for code in ("f4", "i4", "u1", "c16")]
    assert names == ["float", "int", "unsigned char", "pycuda::complex<double>"]
    assert tools.get_or_register_dtype("unsigned int") == np.uint32
    with pytest.raises(ValueError, match="dtype"):
        tools.dtype_to_ctype(np.dtype([("never_registered", "i4")]))
    pointer, number = tools.parse_c_arg("const double *x"), tools.parse_c_arg("unsigned n")
    assert isinstance(pointer, tools.VectorArg)
    assert (pointer.name, pointer.dtype, pointer.struct_char) == ("x", np.float64, "P")
    assert (number.name, number.dtype, number.struct_char) == ("n", np.uint32, "I")
    assert [tools.get_arg_type(text) for text in ("float *x", "int n")] == ["P", "i"]
    with pytest.raises(ValueError, match="nothing"):
        tools.parse_c_arg("nothing x")


def test_memoisation_follows_the_context():
    calls = []
    remembered = tools.context_dependent_memoize(lambda x: calls.append(x) or x)
    assert [remembered(1), remembered(1), remembered(2)] == [1, 1, 2]
    other = tools.make_default_context()
    remembered(1)
    other.detach()
    assert calls == [1, 2, 1]


def test_device_data_and_characterize():
    data, characterize = tools.DeviceData(), load("characterize")
    assert (data.warp_size, data.max_threads) == (32, 1024)
    assert data.align(100) % data.align_bytes() == 0
    assert 0 < tools.OccupancyRecord(data, 256, 1024, 32).occupancy <= 1
    assert characterize.platform_bits() == 64
    assert characterize.has_double_support()
    assert characterize.has_stack()


@differs("has them")
@pytest.mark.parametrize("name", ["gl"])
def test_modules_that_are_left_out_say_so(name):
    with pytest.raises(NotImplementedError, match=f"pycuda.{name}"):
        load(name)
