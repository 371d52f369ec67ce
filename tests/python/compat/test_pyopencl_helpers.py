"""The parts of PyOpenCL that packages import, shared virtual memory, and the notebook magics."""

# ruff: noqa: F811
import numpy as np
import pytest
from compat_support import same, sample
from pyopencl_support import cl, cla, differs, load, queue, tools  # noqa: F401

import warpsmith as ws
from support import need

X, F4 = sample(40), np.dtype("f4")
TWICE = "__kernel void twice(__global float *x) { x[get_global_id(0)] *= 2; }"


def test_small_facts(queue):
    assert cla.maximum.__name__ == "maximum"
    for owner in (queue, queue.context, queue.device, queue.device.platform):
        assert owner._get_cl_version() >= (1, 2)
    assert load("compyte.array").c_contiguous_strides(4, (2, 3)) == (12, 4)
    assert cl._cl.Device is cl.Device


def test_results_keep_a_subclass(queue):
    class Image(cla.Array):
        pass

    x = Image(queue, 4, F4).fill(1)
    for result in (x * 2, x[1:], x.astype("i4"), cla.sum(x), cla.empty_like(x)):
        assert type(result) is Image
    same(x[1:] + 2, np.float32([3, 3, 3]))


def test_arguments_with_offsets(queue):
    arguments = tools.parse_arg_list("__global float *x, int by", with_offset=True)
    parameters = ", ".join(argument.declarator() for argument in arguments)
    assert parameters == "__global float *x__base, long x__offset, int by"
    body = f"{tools.get_arg_offset_adjuster_code(arguments)} x[get_global_id(0)] += by;"
    kernel = cl.Program(queue.context, f"__kernel void k({parameters}) {{ {body} }}").build().k
    kernel.set_arg_types(tools.get_arg_list_arg_types(arguments))
    x = cla.to_device(queue, X)
    kernel(queue, (10,), None, x[30:], 3)
    same(x, X + np.repeat(np.float32([0, 3]), [30, 10]))


def test_an_elementwise_kernel_gives_its_kernel(queue):
    scale = load("elementwise").ElementwiseKernel(queue.context, "float *x, float a", "x[i] *= a")
    kernel, arguments = scale.get_kernel(False)
    assert [argument.name for argument in arguments] == ["x", "a", "n"]
    assert "x[i] *= a" in kernel.program.source
    x = cla.to_device(queue, X)
    kernel(queue, (8,), None, x, 2, x.size)
    same(x, 2 * X)


def test_reduction_kernels(queue):
    reduction, z = load("reduction"), sample(9, "c8")
    x, on_device = cla.to_device(queue, X), cla.to_device(queue, z)
    same(reduction.get_minmax_kernel(queue.context, "min", F4)(x), X.min())
    vdot = reduction.get_dot_kernel(queue.context, z.dtype, z.dtype, z.dtype, True)
    same(vdot(on_device, on_device), np.vdot(z, z))


@differs("runs each operation apart")
def test_operators_and_kernels_fuse_on_a_queue_that_others_know(queue):
    assert queue.int_ptr
    x, z, results = cla.to_device(queue, X), cla.empty(queue, X.shape, F4), []
    halve = load("elementwise").ElementwiseKernel(
        queue.context, "float *x, float *z", "z[i] = x[i] / 2 + i"
    )

    @ws.fuse
    def work():
        halve(x * x, z)
        results.append(load("clmath").floor(z) - 1)

    assert work.count_steps() == 1
    work()
    same(results[-1], np.floor(X * X / 2 + np.arange(40, dtype=F4)) - 1)
    assert z.data.int_ptr  # others may now queue work on z behind ours, which must be there by then
    assert work.count_steps() == 4


def launch(name, settings, out, *operands):
    """Runs a kernel of `elementwise` as a library would."""
    kernel = getattr(load("elementwise"), f"get_{name}_kernel")(out.context, *settings)
    cla.elwise_kernel_runner(lambda *arguments: kernel)(out, *operands)
    return out


def test_the_kernels_behind_arrays(queue):
    order, numbers = np.arange(39, -1, -1, dtype="i4"), sample(40, "c8", 1)
    x, at, z = (cla.to_device(queue, host) for host in (X, order, numbers))
    kinds, c8, i4 = load("elementwise").ArgumentKind, numbers.dtype, order.dtype
    fills, lengths = cla.zeros(queue, 1, "u1"), cla.to_device(queue, np.int64([8]))
    two, half = np.float32(2), np.complex64(0.5j)
    for name, settings, operands, expected in [
        ("axpbyz", (F4, c8, c8), (half, x, np.complex64(3), z), half * X + 3 * numbers),
        ("divide", (i4, F4, F4), (at, x), order.astype(F4) / X),
        ("pow", (i4, i4, i4, True, False), (at, np.int32(3)), order**3),
        ("arange", (F4,), (two, two), np.arange(2, 82, 2, F4)),
        ("take", (F4, i4), (x, at), X[::-1]),
        ("put", (F4, i4), (at, x, fills, lengths), np.resize(X[:8], 40)[::-1]),
        ("minmaximum", ("minimum", F4, F4, F4, kinds.ARRAY, kinds.SCALAR), (x, two), X.clip(max=2)),
        ("if_positive", (i4, F4, True, False, False, True), (at, x, two), np.where(order, X, two)),
        ("array_scalar_comparison", ("<", F4), (x, two), (X < 2).view("i1")),
        ("fmod", (F4, F4, F4), (x * 3 + 1, x), np.fmod(X * 3 + 1, X)),
    ]:
        same(
            launch(name, settings, cla.empty(queue, 40, expected.dtype), *operands), expected, 1e-6
        )


def test_a_reductions_stages(queue):
    kernel = load("reduction").ReductionKernel(
        queue.context, F4, "0", "a + b", "2 * x[i]", "float *x"
    )
    x, parts, total = cla.to_device(queue, X), cla.empty(queue, 2, F4), cla.empty(queue, 1, F4)
    for stage, out, inputs, bounds in [
        (kernel.stage_1_inf, parts, [], (1, 3, 40)),
        (kernel.stage_2_inf, total, [parts.data], (0, 1, 2)),
    ]:
        sizes = (out.size * stage.group_size,), (stage.group_size,)
        numbers = *map(np.int64, bounds), np.uint32(1), np.int64(40)
        stage.kernel(queue, *sizes, out.data, np.int64(0), *inputs, x.data, np.int64(0), *numbers)
    assert "2 * x[i]" in kernel.stage_1_inf.source
    same(total, 2 * X[1::3].sum(keepdims=True))


def test_a_templates_renderer_and_a_registry_of_ones_own(queue):
    template = load("elementwise").ElementwiseTemplate("", "", template_processor="printf")
    render = template.get_renderer([("item", F4)], [("by", 3)], queue.context)
    assert render.render_argument_list("item *x") == [tools.VectorArg(F4, "x")]
    text = render.get_type_decl_preamble(queue.device, []) + TWICE.replace("float", "item")
    x = cla.to_device(queue, X)
    render.get_rendered_kernel(text.replace("2", "%(by)d"), "twice")(queue, (40,), None, x.data)
    same(x, 3 * X)
    dtypes = load("compyte.dtypes")
    dtypes.fill_registry_with_c99_stdint_types(registry := dtypes.DTypeRegistry())
    assert registry.dtype_to_ctype(np.dtype("u2")) == "uint16_t"
    parsed = dtypes.parse_c_arg_backend("int8_t *p", None, tools.VectorArg, registry.name_to_dtype)
    assert parsed == tools.VectorArg(np.dtype("i1"), "p")


@differs("needs each number's dtype")
def test_a_type_without_a_size_leaves_the_others_known(queue):
    source = """typedef struct hidden hidden_t; typedef short small_t;
    kernel void k(global hidden_t *unused, small_t by, global float *x) { *x *= by; }"""
    x = cla.to_device(queue, X[:1])
    cl.Program(queue.context, source).build().k(queue, (1,), None, None, -3, x.data)
    same(x, -3 * X[:1])
    assert not cl.Program(queue.context, "int f(int x) { return x; }").build().all_kernels()


def test_a_queue_warns_after_its_with_statement(queue):
    with cl.CommandQueue(queue.context) as own:
        cl.enqueue_marker(own)
    with pytest.warns(cl.CommandQueueUsedAfterExit):
        cl.enqueue_marker(own)


@pytest.fixture
def twice(queue):
    if queue.device.type & cl.device_type.GPU:
        pytest.skip("a GPU's driver may keep shared virtual memory in managed memory")
    if not load("characterize").has_fine_grain_buffer_svm(queue.device):
        pytest.skip("the device has no fine-grained shared memory")
    return cl.Program(queue.context, TWICE).build().twice


def test_the_host_and_a_kernel_share_memory(queue, twice):
    host = cl.fsvm_empty(queue.context, 40, F4, alignment=256)
    host[:] = X
    twice(queue, (30,), None, cl.SVM(host[10:]))
    queue.finish()
    np.testing.assert_array_equal(host, X * np.repeat([1, 2], [10, 30]))
    assert host.ctypes.data % 256 == 0
    assert isinstance(host.base, cl.SVMAllocation)


def test_maps_fills_and_copies_of_shared_memory(queue, twice):
    shared, host = cl.SVM(cl.csvm_empty(queue.context, 40, F4)), np.zeros(40, F4)
    cl.enqueue_svm_memfill(queue, shared, np.float32([3]))
    with shared.map_rw(queue) as mapped:
        mapped += X
    twice(queue, (40,), None, shared)
    cl.enqueue_copy(queue, host, shared)
    np.testing.assert_array_equal(host, 2 * (X + 3))


def test_a_kernel_follows_pointers_that_the_host_wrote(queue, twice):
    words = cl.csvm_empty(queue.context, 8, np.uint64)
    shared = cl.SVM(words)
    with shared.map_rw(queue) as mapped:
        mapped[:] = [*(words.ctypes.data + 8 * np.arange(7, 3, -1)), 10, 20, 30, 40]
    source = (
        "kernel void k(global ulong *p) { int i = get_global_id(0); p[i] = *(global ulong *)p[i]; }"
    )
    cl.Program(queue.context, source).build().k(queue, (4,), None, shared)
    with shared.map_ro(queue) as mapped:
        assert mapped[:4].tolist() == [40, 30, 20, 10]
    plain = np.zeros(8, np.uint64)
    cl.enqueue_copy(queue, cl.SVM(plain), shared)
    assert plain[:4].tolist() == [40, 30, 20, 10]


def test_arrays_from_a_pool_of_shared_memory(queue, twice):
    pool = tools.SVMPool(tools.SVMAllocator(queue.context, queue=queue))
    y = cla.to_device(queue, X, allocator=pool) + 1
    assert isinstance(y.data, cl.SVMPointer)
    twice(queue, (40,), None, y.data)
    same(y, 2 * (X + 1))
    assert pool.active_blocks == 1


def test_the_notebook_magics(queue, tmp_path):
    shell = need("IPython.core.interactiveshell").InteractiveShell(ipython_dir=str(tmp_path))
    load("ipython_ext").load_ipython_extension(shell)
    shell.user_ns["ctx"] = queue.context
    shell.run_cell_magic("cl_kernel", '-o "-DBY=5"', TWICE.replace("2", "BY"))
    x = cla.to_device(queue, X)
    shell.user_ns["twice"](queue, (40,), None, x.data)
    same(x, 5 * X)
