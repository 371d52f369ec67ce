"""The PyOpenCL replacement: devices, buffers, images, programs and events."""

import functools
import importlib.util
import threading

import numpy as np
import pytest
from compat_support import sample
from pyopencl_support import cl, cltypes, differs, load, tools
from pyopencl_support import queue as queue

from support import run_python

FLAGS = cl.mem_flags
SOURCE = """
#include <pyopencl-complex.h>
kernel void add(global const float *a, global float *b, float by) {
  b[get_global_id(0)] = a[get_global_id(0)] + by;
}
kernel void sizes(global int *out) {
  out[get_global_id(1) * 16 + get_global_id(0)] = get_global_size(0) * 100 + get_global_size(1);
}
kernel __attribute__((reqd_work_group_size(8, 1, 1))) void flip(global float *x, local float *t) {
  t[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = t[7 - get_local_id(0)];
}
kernel void values(global float *out, float4 v, cfloat_t z, global int *none) {
  out[0] = v.z * SCALE; out[1] = cfloat_mul(z, z).imag; out[2] = none == 0;
}
kernel void shift(read_only image2d_t from, write_only image2d_t to, sampler_t how) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, how, (float2)(at.x + 1.5f, at.y + 0.5f)));
}
"""


@functools.cache
def program(context):
    return cl.Program(context, SOURCE).build(options=["-D", "SCALE=2"])


def kernel(queue, name):
    return cl.Kernel(program(queue.context), name)


def upload(queue, host):
    return cl.Buffer(queue.context, FLAGS.READ_WRITE | FLAGS.COPY_HOST_PTR, hostbuf=host)


def read(queue, buffer, dtype=np.float32):
    host = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, host, buffer)
    return host


def test_platforms_devices_and_contexts(queue):
    device, context = queue.device, queue.context
    assert device.platform in cl.get_platforms()
    assert device in device.platform.get_devices(device_type=device.type)
    assert device.platform.version.startswith("OpenCL")
    assert device.get_info(cl.device_info.NAME) == device.name
    assert len(device.max_work_item_sizes) == device.max_work_item_dimensions == 3
    assert context.get_info(cl.context_info.DEVICES) == [device]
    properties = [(cl.context_properties.PLATFORM, device.platform)]
    assert cl.Context(dev_type=device.type, properties=properties).devices[0] == device
    assert cl.create_some_context(answers=[device.platform.name[:5], "0"]).devices == [device]
    assert cl.command_type.to_string(cl.command_type.MARKER) == "MARKER"
    assert load("characterize").has_double_support(device) == ("khr_fp64" in device.extensions)
    with pytest.raises(cl.RuntimeError, match="DEVICE_NOT_FOUND"):
        cl.Context(dev_type=cl.device_type.CUSTOM)


def test_the_ways_to_launch(queue):
    host = sample(1001)
    a, b, add = (
        upload(queue, host),
        cl.Buffer(queue.context, FLAGS.WRITE_ONLY, 4004),
        kernel(queue, "add"),
    )
    add(queue, host.shape, None, a, b, np.float32(1)).wait()
    assert (read(queue, b) == host + 1).all()
    add.set_scalar_arg_dtypes([None, None, np.float32])
    add(queue, (143,), (7,), a, b, 2, g_times_l=True)
    assert (read(queue, b) == host + 2).all()
    add.set_args(a, b, np.float32(3))
    add.set_arg(2, np.float32(4))
    cl.enqueue_nd_range_kernel(queue, add, (994,), (7,), global_work_offset=(7,))
    assert (read(queue, b) == host + np.where(np.arange(1001) < 7, 2, 4)).all()


def test_the_global_size_is_exact(queue):
    out = upload(queue, np.zeros((300, 16), np.int32))
    program(queue.context).sizes(queue, (13, 77), None, out)
    expected = np.zeros((300, 16), np.int32)
    expected[:77, :13] = 1377
    assert (read(queue, out, np.int32) == expected.ravel()).all()


def test_local_memory_vectors_complex_numbers_and_null(queue):
    host = sample(16)
    x = upload(queue, host)
    kernel(queue, "flip")(queue, (16,), (8,), x, cl.LocalMemory(32))
    assert (read(queue, x) == host.reshape(2, 8)[:, ::-1].ravel()).all()
    kernel(queue, "values")(
        queue, (1,), None, x, cltypes.make_float4(1, 2, 3, 4), np.complex64(2 + 3j), None
    )
    assert read(queue, x)[:3].tolist() == [6, 12, 1]


def test_what_programs_and_kernels_tell(queue):
    built, info = program(queue.context), cl.kernel_work_group_info
    assert sorted(built.kernel_names.split(";")) == ["add", "flip", "shift", "sizes", "values"]
    assert len(built.all_kernels()) == built.num_kernels
    add, flip = kernel(queue, "add"), kernel(queue, "flip")
    assert (add.function_name, add.num_args) == ("add", 3)
    assert add.get_work_group_info(info.WORK_GROUP_SIZE, queue.device) >= 64
    required = [
        k.get_work_group_info(info.COMPILE_WORK_GROUP_SIZE, queue.device) for k in (add, flip)
    ]
    assert required == [[0, 0, 0], [8, 1, 1]]
    again = cl.Program(queue.context, queue.context.devices, built.binaries).build()
    assert again.add.num_args == 3
    with pytest.raises(AttributeError, match="absent"):
        _ = built.absent


@differs("needs -cl-kernel-arg-info")
def test_a_kernel_describes_its_parameters(queue):
    info = cl.kernel_arg_info
    told = [
        kernel(queue, "add").get_arg_info(0, p)
        for p in (info.NAME, info.TYPE_NAME, info.ADDRESS_QUALIFIER)
    ]
    assert told == ["a", "float*", cl.kernel_arg_address_qualifier.GLOBAL]


def test_errors_have_their_classes_and_codes(queue):
    x, add, one = upload(queue, sample(8)), kernel(queue, "add"), np.float32(1)
    context = queue.context
    for misuse, kind, status in [
        (
            lambda: cl.Program(context, "kernel void k() { oops; }").build(),
            cl.RuntimeError,
            "BUILD_PROGRAM_FAILURE",
        ),
        (lambda: kernel(queue, "absent"), cl.LogicError, "INVALID_KERNEL_NAME"),
        (lambda: add(queue, (8,), (3,), x, x, one), cl.LogicError, "INVALID_WORK_GROUP_SIZE"),
        (lambda: add(queue, (8,), (2, 1), x, x, one), cl.LogicError, "INVALID_VALUE"),
        (
            lambda: cl.enqueue_nd_range_kernel(queue, kernel(queue, "flip"), (8,), (8,)),
            cl.LogicError,
            "INVALID_KERNEL_ARGS",
        ),
        (lambda: cl.Buffer(context, FLAGS.READ_WRITE, 0), cl.LogicError, "INVALID_BUFFER_SIZE"),
        (lambda: cl.Buffer(context, FLAGS.COPY_HOST_PTR, 4), cl.LogicError, "INVALID_HOST_PTR"),
        (lambda: cl.enqueue_copy(queue, np.zeros(9, "f4"), x), cl.LogicError, "INVALID_VALUE"),
        (
            lambda: cl.enqueue_marker(queue).profile.end,
            cl.RuntimeError,
            "PROFILING_INFO_NOT_AVAILABLE",
        ),
    ]:
        with pytest.raises(kind, match=status) as caught:
            misuse()
        assert caught.value.code == getattr(cl.status_code, status)
    with pytest.raises(TypeError):
        add(queue, (8,), None, x, x)
    with pytest.raises(cl.LogicError):
        add(queue, (8,), None, x, "text", one)
    with pytest.raises(ValueError, match="contiguous"):
        cl.enqueue_copy(queue, np.zeros(8, "f4")[::2], x)


def test_copies_and_fills(queue):
    host = np.arange(48, dtype=np.uint8)
    a, b = upload(queue, host), upload(queue, np.zeros(48, np.uint8))
    expected, part = np.zeros(48, np.uint8), bytearray(4)
    cl.enqueue_copy(queue, b, a, byte_count=8, src_offset=4, dst_offset=16)
    cl.enqueue_copy(queue, b, b"\7\7", dst_offset=1, is_blocking=False).wait()
    cl.enqueue_fill_buffer(queue, b, np.uint16(0x0201), 40, 8)
    expected[16:24], expected[1:3], expected[40:] = host[4:12], 7, [1, 2] * 4
    assert (read(queue, b, np.uint8) == expected).all()
    cl.enqueue_copy(queue, part, a, src_offset=10)
    assert list(part) == [10, 11, 12, 13]

    grid, window = host.reshape(6, 8), np.zeros((3, 4), np.uint8)
    rectangle = {"buffer_origin": (2, 1), "host_origin": (1, 0), "region": (3, 3)}
    rectangle |= {"buffer_pitches": (8,), "host_pitches": (4,)}
    cl.enqueue_copy(queue, window, a, **rectangle)
    assert (window[:, 1:] == grid[1:4, 2:5]).all()
    cl.enqueue_copy(queue, b, window, **rectangle)
    pitches = {"src_pitches": (8,), "dst_pitches": (8,)}
    cl.enqueue_copy(queue, b, a, src_origin=(0, 0), dst_origin=(6, 4), region=(2, 2), **pitches)
    expected = expected.reshape(6, 8)
    expected[1:4, 2:5], expected[4:, 6:] = grid[1:4, 2:5], grid[:2, :2]
    assert (read(queue, b, np.uint8) == expected.ravel()).all()


def test_sub_buffers_and_maps(queue):
    host = sample(2048)
    whole = cl.Buffer(queue.context, FLAGS.USE_HOST_PTR, hostbuf=host.copy())
    part = whole.get_sub_region(4096, 4096)
    assert (part.size, part.offset) == (4096, 4096)
    kernel(queue, "add")(queue, (1001,), (7,), part, part, np.float32(1))
    host[1024:2025] += 1
    both = cl.map_flags.READ | cl.map_flags.WRITE
    mapped, event = cl.enqueue_map_buffer(queue, whole, both, 0, (2, 1024), np.float32)
    event.wait()
    with mapped.base:
        assert (mapped.ravel() == host).all()
        mapped[0, 5] = host[5] = -1
    assert (read(queue, whole) == host).all()
    assert whole.hostbuf[5] == -1
    plain = upload(queue, host)
    mapped, _ = cl.enqueue_map_buffer(queue, plain, cl.map_flags.WRITE, 8, (1,), np.float32)
    mapped[0] = host[2] = 99
    del mapped
    assert (read(queue, plain) == host).all()


def test_images_and_samplers(queue):
    host, context = sample((5, 8, 4)), queue.context
    source = cl.image_from_array(context, host, 4)
    form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    target = cl.create_image(context, FLAGS.WRITE_ONLY, form, shape=(8, 5))
    assert (source.shape, source.width, source.format.itemsize) == ((8, 5), 8, 16)
    out = np.empty_like(host)
    for mode, edge in (
        (cl.addressing_mode.CLAMP, 0),
        (cl.addressing_mode.CLAMP_TO_EDGE, host[:, -1]),
    ):
        sampler = cl.Sampler(context, False, mode, cl.filter_mode.NEAREST)
        kernel(queue, "shift")(queue, (8, 5), None, source, target, sampler)
        cl.enqueue_copy(queue, out, target, origin=(0, 0), region=(8, 5))
        assert (out[:, :-1] == host[:, 1:]).all()
        assert (out[:, -1] == edge).all()

    cl.enqueue_copy(queue, target, host, origin=(0, 0), region=(8, 5))
    cl.enqueue_fill_image(queue, target, np.float32([1, 2, 3, 4]), (1, 2), (2, 1))
    cl.enqueue_copy(queue, target, source, src_origin=(0, 0), dest_origin=(6, 3), region=(2, 2))
    host[2, 1:3], host[3:, 6:] = [1, 2, 3, 4], host[:2, :2]
    texels = cl.Buffer(context, FLAGS.READ_WRITE, host[2:].nbytes)
    cl.enqueue_copy(queue, texels, target, offset=0, origin=(0, 2), region=(8, 3))
    assert (read(queue, texels) == host[2:].ravel()).all()


def test_events_order_and_time_commands(queue):
    timed = cl.CommandQueue(queue.context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    host, add = sample(7000), kernel(queue, "add")
    x = upload(queue, host)
    gate = cl.UserEvent(queue.context)
    gate.set_status(cl.command_execution_status.COMPLETE)
    first = add(queue, host.shape, (7,), x, x, np.float32(1), wait_for=[gate])
    queue.flush()
    second = add(timed, host.shape, (7,), x, x, np.float32(2), wait_for=[first])
    called = threading.Event()
    second.set_callback(cl.command_execution_status.COMPLETE, lambda status: called.set())
    cl.wait_for_events([second, cl.enqueue_barrier(timed)])
    assert first.command_execution_status == cl.command_execution_status.COMPLETE
    assert second.command_type == cl.command_type.NDRANGE_KERNEL
    assert 0 < second.profile.end - second.profile.start < 20e9
    assert called.wait(20)
    assert (read(timed, x) == host + 3).all()


def test_a_pool_keeps_its_accounts(queue):
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    block = pool.allocate(1000)
    cl.enqueue_copy(queue, block, sample(250))
    assert (pool.active_blocks, pool.held_blocks, pool.active_bytes) == (1, 0, 1000)
    assert pool.managed_bytes == pool.alloc_size(pool.bin_number(1000)) == 1023
    block.release()
    assert (pool.active_blocks, pool.held_blocks) == (0, 1)
    block = pool(1001)
    assert (pool.active_blocks, pool.held_blocks) == (1, 0)
    del block
    pool.free_held()
    assert (pool.held_blocks, pool.managed_bytes) == (0, 0)


@differs("has these")
def test_what_is_left_out_says_so(queue):
    for name in ("Pipe", "GLBuffer"):
        with pytest.raises(NotImplementedError, match=name):
            getattr(cl, name)(queue.context)
    with pytest.raises(NotImplementedError, match="SPIR-V"):
        cl.Program(queue.context, b"\x03\x02\x23\x07")


REIKNA = """
import numpy as np
from reikna.algorithms import Reduce, predicate_sum
from reikna.cluda import ocl_api
from reikna.fft import FFT
thread = ocl_api().Thread.create()
host = np.random.default_rng(0).random((4, 64)).astype(np.complex64)
x = thread.to_device(host)
y = thread.empty_like(x)
FFT(x, axes=(1,)).compile(thread)(y, x)
assert np.allclose(y.get(), np.fft.fft(host), atol=1e-4)
assert np.allclose((x + x).get(), 2 * host) and type(x + x) is type(x)
assert np.allclose(x[1:, ::2].get(), host[1:, ::2])
total = Reduce(x, predicate_sum(np.complex64))
out = thread.empty_like(total.parameter.output)
total.compile(thread)(out, x)
assert np.allclose(out.get(), host.sum())
temporary = thread.temp_array(x.shape, x.dtype)
thread.copy_array(x, dest=temporary)
assert (temporary.get() == host).all()
"""
KERNEL_TUNER = """
import kernel_tuner, numpy as np
source = '''__kernel void twice(__global float *y, __global float *x) {
  y[get_global_id(0)] = 2 * x[get_global_id(0)];
}'''
x = np.arange(4096, dtype=np.float32)
results, _ = kernel_tuner.tune_kernel(
    "twice", source, x.size, [np.zeros_like(x), x], {"block_size_x": [32, 64]},
    answer=[2 * x, None], lang="OpenCL", quiet=True)
assert len(results) == 2 and all(result["time"] > 0 for result in results)
"""


@differs("is not what warpsmith run gives")
@pytest.mark.parametrize(
    ("name", "script"),
    [("reikna", REIKNA), ("kernel_tuner", KERNEL_TUNER)],
    ids=["reikna", "kernel_tuner"],
)
def test_libraries_run_unmodified(queue, name, script, tmp_path):
    if not importlib.util.find_spec(name):
        pytest.skip(f"{name} is not installed")
    (tmp_path / "job.py").write_text(f"{script}\nimport pyopencl\nprint(pyopencl.__name__)")
    printed = run_python("-m", "warpsmith", "run", tmp_path / "job.py").stdout
    assert printed.endswith("warpsmith.compat.pyopencl\n")
