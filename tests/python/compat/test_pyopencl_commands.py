"""The PyOpenCL replacement: held commands, several devices, linking, and the driver's objects."""

import copy
import ctypes
import gc
import io
import threading
import uuid
import warnings
import weakref

import numpy as np
import pytest
from compat_support import PEER, same, sample
from pyopencl_support import cl, cla, differs, load
from pyopencl_support import queue as queue
from test_pyopencl_runtime import FLAGS, kernel, program, read, upload

from support import run_python

STATUS = cl.command_execution_status
ONE = np.float32(1)


def test_a_call_sets_the_arguments(queue):
    x, add = upload(queue, np.zeros(7, "f4")), kernel(queue, "add")
    add(queue, (7,), None, x, x, ONE)
    cl.enqueue_nd_range_kernel(queue, add, (7,), None)
    add.set_arg(2, np.float32(10))
    cl.enqueue_nd_range_kernel(queue, add, (7,), None)
    add(queue, (7,), None, x, x, np.float32(100), wait_for=[])
    cl.enqueue_nd_range_kernel(queue, add, (7,), None)
    assert (read(queue, x) == 212).all()


@differs("would use freed memory")
def test_a_call_keeps_no_buffer_alive(queue):
    x, add = upload(queue, sample(7)), kernel(queue, "add")
    add(queue, (7,), None, x, x, ONE)
    watch = weakref.ref(x)
    del x
    assert watch() is None
    with pytest.raises(cl.LogicError, match="argument 0 has been freed"):
        cl.enqueue_nd_range_kernel(queue, add, (7,), None)


def test_copies_and_maps_that_do_not_block(queue):
    host, out = sample(70000), np.zeros(70000, "f4")
    x = cl.Buffer(queue.context, FLAGS.READ_WRITE, host.nbytes)
    sent = cl.enqueue_copy(queue, x, host, is_blocking=False)
    assert sent.get_ward() is host
    kernel(queue, "add")(queue, host.shape, (7,), x, x, ONE)
    fetched = cl.enqueue_copy(queue, out, x, is_blocking=False)
    mapped, event = cl.enqueue_map_buffer(
        queue, x, cl.map_flags.READ, 4, 9, "f4", is_blocking=False
    )
    cl.wait_for_events([fetched, event])
    assert (out == host + 1).all()
    assert (mapped == host[1:10] + 1).all()
    assert sent.command_execution_status == STATUS.COMPLETE
    out[:] = 0
    cl.enqueue_copy(queue, out, x, is_blocking=False)  # dropping the event waits
    assert (out == host + 1).all()
    values, event = cla.to_device(queue, host, async_=True).get_async()
    event.wait()
    assert (values == host).all()


def test_commands_wait_for_a_user_event(queue):
    context, host, out = queue.context, sample(7), np.zeros(7, "f4")
    held, third = cl.CommandQueue(context), cl.CommandQueue(context)
    x, y, add = (
        upload(queue, np.zeros(7, "f4")),
        upload(queue, np.zeros(7, "f4")),
        kernel(queue, "add"),
    )
    gate, called = cl.UserEvent(context), threading.Event()
    first = add(held, (7,), None, x, y, ONE, wait_for=[gate])
    second = add(held, (7,), None, y, y, ONE)
    fetched = cl.enqueue_copy(third, out, y, wait_for=[second], is_blocking=False)
    fetched.set_callback(STATUS.COMPLETE, lambda status: called.set())
    held.flush()
    cl.enqueue_copy(queue, x, host)  # what the event stands for
    assert not read(queue, y).any()
    assert min(e.command_execution_status for e in (first, second, fetched)) > STATUS.RUNNING
    gate.set_status(STATUS.COMPLETE)
    fetched.wait()
    assert (out == host + 2).all()
    assert called.wait(20)


def test_arrays_follow_a_held_command(queue):
    timed = cl.CommandQueue(queue.context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    host, gate = sample(7), cl.UserEvent(queue.context)
    x = cla.to_device(timed, host)
    event = kernel(queue, "add")(timed, (7,), None, x.data, x.data, ONE, wait_for=[gate])
    x.add_event(event)
    doubled = x + x
    total = cla.sum(doubled.with_queue(queue))
    threading.Timer(0.05, gate.set_status, [STATUS.COMPLETE]).start()
    assert total.get() == 2 * (host + 1).sum()
    timed.finish()
    same(doubled, 2 * (host + 1))
    assert event.profile.end >= event.profile.start


@differs("crashes PoCL")
def test_a_failed_user_event_cancels_its_commands(queue):
    x, gate = upload(queue, np.zeros(7, "f4")), cl.UserEvent(queue.context)
    event = kernel(queue, "add")(queue, (7,), None, x, x, ONE, wait_for=[gate])
    with pytest.raises(TypeError):  # a mistake is told at once
        kernel(queue, "add")(queue, (7,), None, x)
    gate.set_status(-5)
    with pytest.raises(cl.RuntimeError, match="EXEC_STATUS_ERROR"):
        event.wait()
    assert event.command_execution_status < 0
    assert not read(queue, x).any()


def test_a_processor_works_in_the_hosts_memory(queue):
    if not queue.device.type & cl.device_type.CPU:
        pytest.skip("only a processor need not keep a copy")
    whole = np.zeros(30, "f4")
    for host in (whole[:7], whole[9:16]):
        x = cl.Buffer(queue.context, FLAGS.USE_HOST_PTR, hostbuf=host)
        host[:] = 5
        kernel(queue, "add")(queue, (7,), None, x, x, ONE).wait()
    assert whole.tolist() == [6] * 7 + [0] * 2 + [6] * 7 + [0] * 14
    watch = weakref.ref(whole)
    del whole, host, x
    queue.finish()
    gc.collect()
    assert watch() is None


SEVERAL = """
import numpy as np
from compat_support import same, sample
from pyopencl_support import cl, cla, load
from test_pyopencl_runtime import FLAGS, kernel, read, upload

whole = [d for d in cl.get_platforms()[0].get_devices() if d.partition_max_sub_devices > 1][0]
parts = whole.create_sub_devices([cl.device_partition_property.EQUALLY, 1])
assert (parts[1].parent_device, parts[1].max_compute_units) == (whole, 1)
devices = parts[:2] if SUB_DEVICES else cl.get_platforms()[0].get_devices()
context = cl.Context(devices)
queues = first, second = [cl.CommandQueue(context, device) for device in devices]
host, one, add = sample(2048), np.float32(1), kernel(first, "add")

x = upload(first, host)
for queue in (second, second, first, second):
    add(queue, (2048,), (8,), x, x, one).wait()
assert (read(first, x) == host + 4).all()
halves = [x.get_sub_region(start, 4096) for start in (0, 4096)]
cl.wait_for_events([add(q, (1024,), (8,), half, half, one) for q, half in zip(queues, halves)])
assert (np.concatenate(list(map(read, queues, halves))) == host + 5).all()

a, b = cla.to_device(first, host), cla.to_device(second, host)
gate = cl.UserEvent(context)
event = add(second, (2048,), (8,), b.data, a.data, one, wait_for=[gate])
gate.set_status(0)
event.wait()
same(a, host + 1)
same(b + a.with_queue(second), 2 * host + 1)
add_to = load("elementwise").ElementwiseKernel(context, "float *x, float *y", "x[i] += y[i]")
add_to(a.with_queue(second), b).wait()
same(a, 2 * host + 1)

if SUB_DEVICES:
    sys.exit()  # where PoCL cannot copy images
texels = sample((5, 8, 4))
images = [cl.image_from_array(context, texels, 4, mode) for mode in "rw"]
sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
kernel(first, "shift")(second, (8, 5), None, *images, sampler).wait()
out = np.empty_like(texels)
cl.enqueue_copy(first, out, images[1], origin=(0, 0), region=(8, 5))
assert (out[:, :-1] == texels[:, 1:]).all()
"""


@pytest.mark.parametrize("sub_devices", [False, True])
def test_a_context_of_several_devices(queue, sub_devices):
    if queue.device.platform.name != "Portable Computing Language":
        pytest.skip("it takes PoCL to have several devices on request")
    script = f"import sys; sys.path.insert(0, {__file__.rpartition('/')[0]!r})\n"
    script += f"SUB_DEVICES = {sub_devices}\n{SEVERAL}"
    run_python("-c", script, POCL_DEVICES="pthread basic", POCL_MAX_PTHREAD_COUNT=2)


MAIN = """#include "real.h"
static real step(void) { return STEP; }
kernel void apply(global real *x, real by) { x[0] = scaled(x[0], by) + step(); }"""
LIBRARY = """#include "real.h"
typedef int count;
static real step(void) { return 100; }
real scaled(real x, real by) { return x * by + step(); }
kernel void idle() {}
kernel void put(global real *x, count n) { x[0] = n; }"""


@pytest.mark.filterwarnings("ignore:Pre-build")
def test_compiling_apart_and_linking(queue):
    context, info = queue.context, cl.program_build_info
    header = cl.Program(context, "typedef float real;\nreal scaled(real x, real by);")
    main, library = (
        cl.Program(context, source).compile(["-DSTEP=1"], headers=[("real.h", header)])
        for source in (MAIN, LIBRARY)
    )
    assert (
        main.get_build_info(queue.device, info.BINARY_TYPE)
        == cl.program_binary_type.COMPILED_OBJECT
    )
    linked = cl.link_program(
        context, [main, cl.link_program(context, [library], "-create-library")]
    )
    x = upload(queue, np.zeros(2048, "f4"))
    part = x.get_sub_region(4096, 4)
    linked.put(queue, (1,), None, part, np.int32(3))
    linked.apply(queue, (1,), None, part, np.float32(2))
    assert read(queue, x)[1024] == 107
    again = cl.Program(context, context.devices, linked.binaries).build()
    assert sorted(again.kernel_names.split(";")) == ["apply", "idle", "put"]
    with pytest.raises(cl.RuntimeError, match="LINK_PROGRAM_FAILURE"):
        cl.link_program(context, [main])
    with pytest.raises(cl.RuntimeError, match="COMPILE_PROGRAM_FAILURE"):
        cl.Program(context, "oops").compile()


def test_a_build_has_its_log(queue):
    # A new name, so that no cache holds the program.
    source = f"#warning mind the gap\nkernel void k{uuid.uuid4().hex}() {{}}"
    for _ in range(2):  # the second time from our cache
        with pytest.warns(cl.CompilerWarning):
            built = cl.Program(queue.context, source).build()
        assert "mind the gap" in built.get_build_info(queue.device, cl.program_build_info.LOG)
        if PEER:
            break


@differs("passes -w to NVIDIA's compiler, which then gives no later program a log")
def test_a_quiet_build_leaves_later_ones_their_logs(queue, capfd):
    def log_of(*options):
        source = f"#warning mind the gap\nkernel void k{uuid.uuid4().hex}(global int *x) {{}}"
        with warnings.catch_warnings(action="ignore"):
            built = cl.Program(queue.context, source).build(list(options))
        return built.get_build_info(queue.device, cl.program_build_info.LOG)

    # A built-in kernel is quiet too, here one whose snippet the compiler would warn of.
    snippet = f"x[i] == 0; x[i] = {uuid.uuid4().int % 2**30}"
    load("elementwise").ElementwiseKernel(queue.context, "int *x", snippet)(
        cla.empty(queue, 4, np.int32)
    )
    assert not log_of("-w")
    assert "warning" not in capfd.readouterr().err
    assert ":1:2: " in log_of()
    with pytest.raises(cl.Error, match=":2:1: "):
        cl.Program(queue.context, "\noops").build(["-w"])


@differs("passes on NVIDIA's remark on every kernel")
@pytest.mark.filterwarnings("error")
def test_a_clean_build_is_quiet(queue):
    built = cl.Program(queue.context, "kernel void k(global int *x) { *x = 1; }").build()
    assert not built.get_build_info(queue.device, cl.program_build_info.LOG)


IMAGES = """
kernel void layers(read_only image2d_array_t from, write_only image1d_array_t to) {
  int x = get_global_id(0), layer = get_global_id(1);
  write_imagef(to, (int2)(x, layer), read_imagef(from, (int4)(x, 1, layer, 0)));
}
kernel void colour(read_only image2d_t from, global uint4 *to) {
  *to = read_imageui(from, (int2)0);
}
kernel void flat(read_only image1d_buffer_t from, global float4 *to) { *to = read_imagef(from, 1); }
"""


def test_arrays_of_images_and_other_formats(queue):
    context, host = queue.context, sample((3, 2, 4, 4))
    built = cl.Program(context, IMAGES).build()
    form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    stack = cl.create_image(
        context, FLAGS.COPY_HOST_PTR, form, (4, 2, 3), hostbuf=host, is_array=True
    )
    rows = cl.create_image(context, FLAGS.READ_WRITE, form, (4, 3), is_array=True)
    assert (stack.type, stack.height, stack.array_size) == (cl.mem_object_type.IMAGE2D_ARRAY, 2, 3)
    built.layers(queue, (4, 3), None, stack, rows)
    out = np.empty((3, 4, 4), "f4")
    if not PEER:  # which cannot copy from an array of images
        cl.enqueue_copy(queue, out, rows, origin=(0, 0), region=(4, 3))
        assert (out == host[:, 1]).all()
        cl.enqueue_copy(queue, rows, host[:2, 0].copy(), origin=(0, 1), region=(4, 2))
        cl.enqueue_copy(queue, out, rows, origin=(0, 0), region=(4, 3))
        assert (out == [host[0, 1], *host[:2, 0]]).all()

    memory, found = upload(queue, np.zeros(8, "f4")), upload(queue, np.zeros(4, "f4"))
    over = cl.create_image(context, FLAGS.READ_ONLY, form, (2,), buffer=memory)
    cl.enqueue_copy(queue, memory, np.arange(8, dtype="f4"))
    built.flat(queue, (1,), None, over, found)
    assert read(queue, found).tolist() == [4, 5, 6, 7]

    form = cl.ImageFormat(cl.channel_order.BGRA, cl.channel_type.UNSIGNED_INT8)
    if form not in cl.get_supported_image_formats(
        context, FLAGS.READ_ONLY, cl.mem_object_type.IMAGE2D
    ):
        pytest.skip("the driver has no such format")
    image = cl.create_image(
        context, FLAGS.COPY_HOST_PTR, form, (1, 1), hostbuf=np.uint8([1, 2, 3, 4])
    )
    built.colour(queue, (1,), None, image, found)
    assert read(queue, found, "u4").tolist() == [3, 2, 1, 4]
    cl.enqueue_fill_image(queue, image, np.uint32([5, 6, 7, 8]), (0, 0), (1, 1))
    mapped = cl.enqueue_map_image(queue, image, cl.map_flags.READ, (0, 0), (1, 1), 4, "u1")[0]
    assert mapped.tolist() == [7, 6, 5, 8]


def test_another_library_can_use_the_handles(queue):
    library, word = ctypes.CDLL("libOpenCL.so.1"), ctypes.c_size_t
    library.clCreateBuffer.restype = word
    x = upload(queue, sample(2048))
    part = x.get_sub_region(4096, 16)
    made = library.clCreateBuffer(word(queue.context.int_ptr), word(1), word(16), None, None)
    added, done = kernel(queue, "add")(queue, (2048,), (8,), x, x, ONE), word()
    handles = map(word, (queue.int_ptr, part.int_ptr, made, 0, 0, 16, 1))
    assert not library.clEnqueueCopyBuffer(
        *handles, *map(ctypes.byref, (word(added.int_ptr), done))
    )
    event, theirs = cl.Event.from_int_ptr(done.value, False), cl.Buffer.from_int_ptr(made, False)
    other = cl.CommandQueue(queue.context)
    kernel(queue, "add")(other, (4,), None, theirs, theirs, ONE, wait_for=[event])
    assert (read(other, theirs) == sample(2048)[1024:1028] + 2).all()
    assert event.command_type == cl.command_type.COPY_BUFFER
    for own in (queue, queue.context, queue.device, queue.device.platform, program(queue.context)):
        assert type(own).from_int_ptr(own.int_ptr).int_ptr == own.int_ptr


def test_a_captured_call_runs(queue, monkeypatch):
    host, text = sample(7), io.StringIO()
    x = upload(queue, host)
    kernel(queue, "add").capture_call(text, queue, (7,), None, x, x, ONE)
    assert (read(queue, x) == host).all()
    if PEER:
        return  # its program has other names
    monkeypatch.setattr(cl, "create_some_context", lambda: queue.context)
    names = {"cl": cl, "__name__": "captured"}
    exec(text.getvalue().replace("import pyopencl as cl", ""), names)
    assert (read(queue, names["main"]()[1]) == host + 1).all()


def test_an_item_of_the_options_may_hold_several(queue):
    x, source = cla.zeros(queue, 1, np.int32), "kernel void k(global int *x) { *x = A + B * C; }"
    built = cl.Program(queue.context, source).build(["-D A=1 -DB=2", "-D", "C=3"])
    built.k(queue, (0,), (0,), x.data, allow_empty_ndrange=True)
    assert not x.get()
    built.k(queue, (1,), None, x.data)
    doubled = 2 * copy.copy(x)
    doubled.events[-1].wait()
    assert doubled.get() == 14


def test_the_private_calls_that_loopy_makes(queue):
    x, add = upload(queue, np.zeros(7, "f4")), kernel(queue, "add")
    assert "f" in load("invoker").BUF_PACK_TYPECHARS
    assert load("compyte.dtypes").TYPE_REGISTRY.dtype_to_ctype(np.float32) == "float"
    add._set_arg_multi((0, x, 1, x))
    add._set_arg_buf_pack_multi((2, b"f", 2.5))
    cl.enqueue_nd_range_kernel(queue, add, (7,), None)
    assert (read(queue, x) == 2.5).all()
