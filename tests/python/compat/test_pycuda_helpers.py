"""The parts of PyCUDA that packages import, and its rarer features."""

import numpy as np
import pytest
from compat_support import same, sample
from pycuda_support import compiler, context, cuda, differs, gpuarray, load, module  # noqa: F401

import warpsmith as ws
from support import need, run_script

elementwise, reduction, curandom = map(load, ["elementwise", "reduction", "curandom"])
X, Y, F4 = sample(300), sample(300, seed=1), np.dtype("f4")
TWICE = "__global__ void twice(float *x) { x[threadIdx.x] *= 2; }"


class Text:
    def __str__(self):
        return "#include <stdio.h>\n__global__ void k(int32_t *x) { *x = 7; }\n#define LAST"


def test_source_that_nvcc_takes():
    source = str(Text())
    for made in (
        compiler.SourceModule(Text()),
        cuda.module_from_buffer(compiler.compile(source)),
        compiler.DynamicModule().add_source(source).link(),
    ):
        x = gpuarray.zeros(1, "i4")
        made.get_function("k")(x, block=(1, 1, 1))
        same(x, np.int32([7]))


def test_the_portable_macros():
    source = """KERNEL void k(GLOBAL_MEM int *x) {
      LOCAL_MEM int s[4]; s[LID_0] = LID_0 + LDIM_0 * GID_0; local_barrier();
      x[LID_0 + LDIM_0 * GID_0] = s[3 - LID_0]; }"""
    x = gpuarray.empty(8, "i4")
    module(load("_cluda").CLUDA_PREAMBLE + source).get_function("k")(x, block=(4, 1, 1), grid=(2,))
    same(x, np.int32([3, 2, 1, 0, 7, 6, 5, 4]))


def launch(function, z, *arguments):
    function.prepared_async_call(z._grid, z._block, None, *arguments, z.gpudata, z.mem_size)
    return z


def test_elementwise_kernels_that_a_library_launches():
    x, y, z = gpuarray.to_gpu(X), gpuarray.to_gpu(Y), gpuarray.empty(300, F4)
    axpbyz = elementwise.get_axpbyz_kernel(F4, F4, F4)
    same(launch(axpbyz, z, 2, x.gpudata, 3, y.gpudata), 2 * X + 3 * Y)
    same(launch(elementwise.get_reverse_kernel(F4), z, x.gpudata), X[::-1])
    same(launch(elementwise.get_unary_func_kernel("floor", F4), z, x.gpudata), np.floor(X))
    kernel = elementwise.ElementwiseKernel("float *z", "z[i] = i")
    _, function, arguments = kernel.generate_stride_kernel_and_types(True)
    assert [argument.name for argument in arguments] == ["z", "start", "stop", "step"]
    function.prepared_call((1, 1), (32, 1, 1), z.fill(0).gpudata, 1, 300, 2)
    same(z, (np.arange(300) * (np.arange(300) % 2)).astype(F4))


@differs("needs texture references, which CUDA 12 lacks")
def test_a_linear_combination_with_a_factor_on_the_device():
    x, y, factor = gpuarray.to_gpu(X), gpuarray.to_gpu(Y), gpuarray.to_gpu(np.float32([4]))
    summands = (False, F4, F4), (True, F4, F4)
    function, (texture,) = elementwise.get_linear_combination_kernel(summands, F4)
    factor.bind_to_texref_ext(texture, allow_double_hack=True)
    same(launch(function, gpuarray.empty(300, F4), 2, x.gpudata, y.gpudata), 2 * X + 4 * Y)


def test_reduction_kernels():
    x, y, at = gpuarray.to_gpu(X), gpuarray.to_gpu(Y), gpuarray.to_gpu(np.int32([5, 9]))
    same(reduction.get_dot_kernel(F4, F4, F4)(x, y), X @ Y)
    same(reduction.get_subset_sum_kernel(F4, at.dtype, F4)(at, x), X[5] + X[9])
    same(reduction.get_minmax_kernel("max", F4)(-x), -X.min())
    same(reduction.get_minmax_kernel("max", at.dtype)(-at), np.int32(-5))


@differs("runs each operation apart")
def test_operators_fuse():
    x, y = gpuarray.to_gpu(X), gpuarray.to_gpu(Y)
    cumath, results = load("cumath"), []
    assert ws.fuse(lambda: results.append(cumath.sqrt(x * x + y) - 1)).count_steps() == 1


@differs("runs each operation apart")
def test_elementwise_kernels_fuse():
    make, x = load("elementwise").ElementwiseKernel, gpuarray.to_gpu(X)
    scale = make("float a, float *x, float *z", "z[i] = a * x[i] / 2 + 1")
    shift = make("float *z", "z[i] += i")
    y, z, results = gpuarray.empty_like(x), gpuarray.empty_like(x), []

    def work():
        scale(3, x + 1, y)
        scale(2, y, z)
        shift(z)
        results.append(z * z - x)

    assert ws.fuse(work).count_steps() == 1
    ws.fuse(work)()
    expected = 3 * (X + 1) / 2 + 2 + np.arange(X.size, dtype=F4)
    same(results[-1], expected * expected - X)
    make("float *z", "z[i] += i")(z, range=slice(5, 1, -2))  # the pending call keeps the kernel
    expected[[5, 3]] += [5, 3]
    same(z, expected)


@differs("needs texture references, which CUDA 12 lacks")
def test_the_kernels_that_take_and_put():
    kernels, order = load("elementwise"), np.arange(X.size, dtype="i4")[::-1].copy()
    x, at, z = gpuarray.to_gpu(X), gpuarray.to_gpu(order), gpuarray.empty(X.size, F4)
    take, (source,) = kernels.get_take_kernel(F4, order.dtype)
    x.bind_to_texref_ext(source)
    take.prepared_call(z._grid, z._block, at.gpudata, z.gpudata, z.size)
    same(z, X[::-1])
    move, (source,) = kernels.get_take_put_kernel(F4, order.dtype, True)
    x.bind_to_texref_ext(source)
    move.prepared_call(z._grid, z._block, at, at - 290, z, 1, 5)
    same(z[295:], X[6:11])
    kernels.get_put_kernel(F4, order.dtype).prepared_call(z._grid, z._block, at, z, x + 1, z.size)
    same(z, X[::-1] + 1)


def test_a_stage_of_a_reduction():
    kernel, types = load("reduction").get_reduction_kernel_and_types(
        1, "float", 64, "0", "a + b", "x[i] * by", "float *x, float by"
    )
    parts = gpuarray.empty(3, F4)
    kernel.prepared_call(
        (3, 1), (64, 1, 1), parts.gpudata, gpuarray.to_gpu(X).gpudata, 2, 2, X.size
    )
    assert types == ["P", "f"]
    same(parts, 2 * np.add.reduceat(X, [0, 128, 256]))


@differs("runs each operation apart")
def test_an_output_keeps_its_values_unless_it_is_always_overwritten():
    x, make = gpuarray.to_gpu(X), load("elementwise").ElementwiseKernel
    for operation, expected in [
        ("float t = x[i]; z[i] = t + 1; z[i] *= 2", 2 * X + 2),
        ("float t = z[i]; z[i] = t + x[i]", X + 7),
        ("z[i] = z[i] + x[i]", X + 7),
        ("if (x[i] > 5) continue; z[i] = 0", (X > 5) * np.float32(7)),
    ]:
        make("float *x, float *z", operation)(x, z := gpuarray.to_gpu(np.full(X.size, 7, F4)))
        same(z, expected)
    double = make("float *x, float *z", "z[i] = 2 * x[i]")
    assert ws.fuse(lambda: [double(x, z) for _ in range(3)]).count_steps() == 3  # for timeit


def test_a_snippets_macros_reach_only_its_own_text():
    x, options = gpuarray.to_gpu(X), ["-DU=3", "-DON", "-DTWICE(v)=2*v"]
    load("elementwise").ElementwiseKernel(
        "float *x", "x[i] = TWICE(x[i]) + U + ON", options=options
    )(x)
    same(x, 2 * X + 4)


@differs("runs each operation apart")
def test_a_fused_elementwise_kernel_leaves_operators_rounded():
    a, b = np.random.default_rng(1).random((2, 1000), F4)
    x, y, z = gpuarray.to_gpu(a), gpuarray.to_gpu(b), gpuarray.empty(1000, F4)
    add = load("elementwise").ElementwiseKernel(
        "float *x, float *y, float *z", "z[i] = x[i] + y[i]"
    )
    ws.fuse(lambda: add(x * y, y, z))()
    same(z, a * b + b)


@pytest.mark.parametrize(
    ("operation", "preamble"),
    [
        ("z[i] = ((float *)at)[i]", ""),
        (
            "z[i] = fetch(at, i)",
            "typedef float *P; __device__ float fetch(long at, int k) { return P(at)[k]; }",
        ),
    ],
)
def test_an_elementwise_kernel_that_follows_an_address_runs_in_order(operation, preamble):
    x, z = gpuarray.to_gpu(X), gpuarray.zeros(X.size, F4)
    kernel = load("elementwise").ElementwiseKernel(
        "float *z, long at", operation, preamble=preamble
    )
    kernel(z, x.ptr)
    x.fill(0)
    same(z, X)


def test_managed_memory():
    if cuda.Context.get_device().name() != ws.Device("cpu").name:
        pytest.skip("managed memory is tested only on the cpu")
    a = cuda.managed_zeros(10, F4, mem_flags=cuda.mem_attach_flags.GLOBAL)
    a += X[:10]
    module(TWICE).get_function("twice")(a[2:], block=(8, 1, 1))
    cuda.Context.synchronize()
    expected = np.concatenate([X[:2], 2 * X[2:10]])
    np.testing.assert_array_equal(a, expected)
    same(gpuarray.GPUArray(10, F4, gpudata=a.base), expected)


@differs("has a dimension for each thread")
@pytest.mark.parametrize("bits", [32, 64])
def test_sobol_points_are_scipys(bits):
    expected = need("scipy.stats").qmc.Sobol(5, scramble=False).random(16)
    directions = getattr(curandom.direction_vector_set, f"VECTOR_{bits}")
    kind = getattr(curandom, f"Sobol{bits}RandomNumberGenerator")
    generator = kind(curandom.generate_direction_vectors(5, directions), offset=2)
    np.testing.assert_allclose(generator.gen_uniform((6, 5), "f8").get(), expected[2:8], atol=1e-9)
    generator.call_skip_ahead(4)
    np.testing.assert_allclose(generator.gen_uniform((4, 5), "f8").get(), expected[12:], atol=1e-9)


@differs("has a dimension for each thread")
@pytest.mark.parametrize("name", ["Sobol32", "ScrambledSobol64"])
def test_a_kernel_and_the_fills_share_sobols_states(name):
    need("scipy.stats")
    kind, which = getattr(curandom, f"{name}RandomNumberGenerator"), 101 if "32" in name else 104
    directions = curandom.generate_direction_vectors(6, curandom.direction_vector_set(which))
    expected, generator = kind(directions).gen_uniform((8, 6), "f8").get(), kind(directions)
    source = f"""#include <curand_kernel.h>
    extern "C" __global__ void draw({generator.state_type} *states, double *out) {{
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      for (int k = 0; k < 3; k++) out[6 * k + i] = curand_uniform_double(&states[i]);
    }}"""
    draw = compiler.SourceModule(source, no_extern_c=True).get_function("draw")
    first, drawn = generator.gen_uniform((3, 6), "f8"), gpuarray.empty((3, 6), "f8")
    shape = {"block": (generator.generators_per_block, 1, 1), "grid": (generator.block_count, 1)}
    draw(generator.state, drawn, **shape)
    parts = [part.get() for part in (first, drawn, generator.gen_uniform((2, 6), "f8"))]
    np.testing.assert_allclose(np.vstack(parts), expected, atol=1e-9)


@differs("needs cuRAND")
def test_scipy_has_the_direction_numbers_without_curand():
    need("scipy.stats")
    script = """import warpsmith.compat.pycuda.curandom as c
print(c.generate_direction_vectors(9).get().tolist())
points = c.ScrambledSobol32RandomNumberGenerator(c.generate_direction_vectors(1, 102))
assert sorted((points.gen_uniform(64, "f8").get() * 64).astype(int)) == list(range(64))"""
    printed = run_script(script, WARPSMITH_CURAND="none", WARPSMITH_DEVICE="cpu").stdout
    assert printed == f"{curandom.generate_direction_vectors(9).get().tolist()}\n"


@differs("has a dimension for each thread")
def test_scrambled_points_stay_even_in_each_distribution():
    stats = need("scipy.stats")
    directions = curandom.generate_direction_vectors(3, curandom.direction_vector_set(102))

    def draw(name, dtype, *arguments):
        generator = curandom.ScrambledSobol32RandomNumberGenerator(directions)
        return getattr(generator, f"gen_{name}")((64, 3), dtype, *arguments).get()

    points = draw("uniform", "f8")
    assert (np.arange(64) == np.sort((points * 64).astype(int), axis=0).T).all()
    np.testing.assert_allclose(draw("normal", "f8"), stats.norm.ppf(points), atol=1e-6)
    np.testing.assert_array_equal(draw("poisson", "u4", 300), stats.poisson.ppf(points, 300))


@differs("needs texture references, which CUDA 12 lacks")
def test_sparse_products_and_conjugate_gradients():
    matrix = need("scipy.sparse").diags([-1.0, 3.0, -1.0], [-1, 0, 1], shape=(300, 300))
    product, b = load("sparse.packeted").PacketedSpMV(matrix, True, "f8"), X.astype("f8")
    same(product.unpermute(product(product.permute(gpuarray.to_gpu(b)))), matrix @ b)
    thirds = load("sparse.operator").DiagonalPreconditioner(gpuarray.to_gpu(np.full(300, 1 / 3)))
    cg = load("sparse.cg")
    x, _, _ = cg.solve_pkt_with_cg(product, gpuarray.to_gpu(b), thirds, tol=1e-10)
    np.testing.assert_allclose(matrix @ x.get(), b, 1e-7)
    with pytest.raises(cg.ConvergenceError):
        cg.solve_pkt_with_cg(product, gpuarray.to_gpu(b), max_iterations=2)
