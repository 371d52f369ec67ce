"""The PyCUDA replacement: linking, kernels that launch kernels, cuRAND's header, and peers.

Run as a script over the driver's test double, it takes the same sources through NVRTC and the
toolkit's linker.
"""

import contextlib
import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
from compat_support import same, sample
from pycuda_support import compiler, cuda, differs, gpuarray, load
from pycuda_support import context as context
from sampling import FULL

import warpsmith as ws
from support import BUILD, REQUIRED, run_python

ONE = {"block": (1, 1, 1)}
MAIN = """
struct pair { int a, b; };
static __device__ int own() { return 1; }
extern __device__ int total;
extern __device__ int spread(int value);
__global__ void first(int *x) { x[threadIdx.x] = spread(threadIdx.x) + own() + total + BIAS; }
"""
LIBRARY = """
struct pair { float a, b; };
static __device__ int own() { return 100; }
__device__ int total;
extern __shared__ int room[];
__device__ int spread(int value) {
  room[threadIdx.x] = value;
  __syncthreads();
  return room[blockDim.x - 1 - threadIdx.x] + own() + BIAS;
}
__global__ void second(int value) { total = value; }
"""


def check_linked(made):
    x = gpuarray.to_gpu(np.zeros(4, np.int32))
    made.get_function("second")(np.int32(1000), **ONE)
    made.get_function("first")(x, block=(4, 1, 1), shared=16)
    same(x, np.int32([1134, 1133, 1132, 1131]))
    assert cuda.from_device(made.get_global("total")[0], 1, np.int32) == 1000


def test_sources_are_compiled_apart():
    made = compiler.DynamicModule()
    made.add_source(MAIN, ["-rdc=true", "-DBIAS=10"]).add_source(
        LIBRARY, ["-rdc=true", "-DBIAS=20"]
    )
    check_linked(made.link())


def test_a_link_can_fail():
    with pytest.raises(cuda.Error, match=r"spread|cuLink"):
        compiler.DynamicModule().add_source(MAIN, ["-rdc=true", "-DBIAS=10"]).link()


def test_the_linker_takes_what_was_compiled(tmp_path):
    linker, kinds = cuda.Linker(), cuda.jit_input_type
    linker.add_data(
        compiler.compile(MAIN, options=["-rdc=true", "-DBIAS=10"], target="ptx"), kinds.PTX
    )
    (tmp_path / "library").write_bytes(
        compiler.compile(LIBRARY, options=["-rdc=true", "-DBIAS=20"])
    )
    linker.add_file(str(tmp_path / "library"), kinds.CUBIN)
    check_linked(linker.link_module())


FAMILY = """
template <class T> __global__ void fill(T *x, T value) {
  __shared__ T staged[4];
  staged[threadIdx.x] = value + threadIdx.x;
  __syncthreads();
  x[threadIdx.x] = staged[3 - threadIdx.x];
}
__global__ void descend(int *x, int depth, int *unused) {
  atomicAdd(x, 1);
  if (depth) descend<<<1, 2>>>(x, depth - 1, NULL);
}
__global__ void twice(int *x) { x[threadIdx.x] *= 2; }
extern "C" __global__ void parent(int *x) {
  if (threadIdx.x == 0) twice<<<1, 9, 0, cudaStreamTailLaunch>>>(x);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  fill<int><<<dim3(1), dim3(4), 0, stream>>>(x + 4 * threadIdx.x, 10 * threadIdx.x);
  cudaStreamDestroy(stream);
  descend <<< 1, 1 >>> (x + 8, 3, NULL);
  if (threadIdx.x) return;
  twice<<<1, 2000>>>(x);
  x[9] = cudaGetLastError() != cudaSuccess;
}
"""


def test_kernels_launch_kernels():
    x = gpuarray.to_gpu(np.zeros(10, np.int32))
    compiler.DynamicSourceModule(FAMILY, no_extern_c=True).get_function("parent")(
        x, block=(2, 1, 1)
    )
    same(x, np.int32([6, 4, 2, 0, 26, 24, 22, 20, 60, 1]))


def test_a_launch_may_be_in_a_header_among_many(tmp_path):
    for k in range(40):  # there are 2^40 ways to the last
        (tmp_path / f"{k}.h").write_text("#pragma once\n" + f'#include "{k + 1}.h"\n' * 2)
    (tmp_path / "40.h").write_text("#define VALUE 3\n")
    (tmp_path / "start.h").write_text(
        '#include "0.h"\n__global__ void child(int *x) { *x = VALUE; }\n'
        "__device__ void start(int *x) { child<<<1, 1>>>(x); }\n"
    )
    source = '#include "start.h"\n__global__ void k(int *x) { start(x); }'
    made = compiler.DynamicSourceModule(source, include_dirs=[str(tmp_path)])
    x = gpuarray.to_gpu(np.zeros(1, np.int32))
    made.get_function("k")(x, **ONE)
    same(x, np.int32([3]))


IN_STEP = """__device__ void fold(volatile int *s) {
  for (int by = 16; by; by /= 2) s[threadIdx.x] += s[threadIdx.x + by];
}"""
FOLDING = """__device__ void fold(volatile int *s);
__global__ void total(int *x) {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x, s[threadIdx.x + 32] = 0;
  __syncthreads();
  fold(s);
  if (!threadIdx.x) *x = s[0];
}"""


def test_a_warp_stays_in_step_across_units():
    x, made = gpuarray.to_gpu(np.zeros(1, np.int32)), compiler.DynamicModule()
    made.add_source(FOLDING, ["-rdc=true"]).add_source(IN_STEP, ["-rdc=true"]).link()
    made.get_function("total")(x, block=(32, 1, 1))
    same(x, np.int32([496]))


@differs("has lost references")
def test_references_in_a_header_and_in_an_elementwise_kernel(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/plain.h").write_text("#define BY 2\n")
    (tmp_path / "inner/table.h").write_text(
        '#pragma once\n#include "plain.h"\ntexture<float, 1> table;\n'
    )
    (tmp_path / "all.h").write_text('#include "inner/table.h"\n#include <inner/table.h>\n')
    kernel = load("elementwise").ElementwiseKernel(
        "float *x, float by",
        "x[i] = BY * tex1Dfetch(table, n - 1 - i) + by",
        preamble='#include "all.h"',
        options=[f"-I{tmp_path}"],
    )
    host = sample(300)
    table, x = gpuarray.to_gpu(host), gpuarray.to_gpu(np.zeros(300, np.float32))
    table.bind_to_texref_ext(kernel.get_texref("table"))
    kernel(x, 1)
    kernel(x, 2, slice=slice(None, None, -2))
    same(x, 2 * host[::-1] + np.float32([1, 2] * 150))


def test_an_elementwise_kernel_names_its_loop():
    kernel = load("elementwise").ElementwiseKernel(
        "int *x, int *threads",
        "x[i] = i % total_threads == cta_start + tid",
        after_loop="if (cta_start + tid == 0) atomicAdd(threads, 1)",
    )
    x, threads = (gpuarray.to_gpu(np.zeros(n, np.int32)) for n in (300, 1))
    kernel(x, threads)
    same(x, np.ones(300, np.int32))
    same(threads, np.int32([1]))


HEADERS = """#include <algorithm>
#include <iostream>
#include <limits>
#include <time.h>
using namespace std;
extern "C" __global__ void k(float *x) {
  x[0] = std::max(x[0], numeric_limits<float>::epsilon());
  x[1] = numeric_limits<short>::min() + (__CUDACC_VER_MAJOR__ < 9);
}"""


def test_the_cxx_headers_that_sources_include():
    x = gpuarray.to_gpu(np.zeros(2, np.float32))
    made = compiler.SourceModule(HEADERS, options=["--expt-relaxed-constexpr"], no_extern_c=True)
    made.get_function("k")(x, **ONE)
    same(x, np.float32([2**-23, -32768]))


DRAW = """#include <curand_kernel.h>
template <class State> __device__ void draw(double *out) {
  State state;
  curand_init(0x123456789ull, 77, 1001, &state);
  out[0] = curand(&state), out[1] = curand_uniform(&state), out[2] = curand_uniform_double(&state);
  out[3] = curand_normal(&state), out[4] = curand_normal(&state);
  out[5] = curand_log_normal_double(&state, 1, 0.5);
  for (int k = 0; k < 4000; k++) out[6 + k % 2] += curand_poisson(&state, k % 2 ? 50 : 3) / 2000.0;
}
extern "C" __global__ void all(double *out) {
  draw<curandState>(out), draw<curandStatePhilox4_32_10_t>(out + 8);
  draw<curandStateMRG32k3a>(out + 16);
}
extern "C" __global__ void use(curandState *states, float *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = curand_uniform(&states[i]);
}
"""
# What the toolkit's own header gives.
DRAWN = [
    [2388466824, 0.5540302, 0.4989088, -2.967829, -0.7300169, 3.004387],
    [3564278240, 0.6469334, 0.4089273, -1.311701, 0.956152, 2.41873],
    [3862601440, 0.9720282, 0.6654707, -0.5404292, 0.2599686, 7.256776],
]


def test_curands_generators_in_a_kernel():
    made, out = compiler.SourceModule(DRAW, no_extern_c=True), gpuarray.to_gpu(np.zeros((3, 8)))
    made.get_function("all")(out, **ONE)
    generator = load("curandom").XORWOWRandomNumberGenerator()
    shape = {"block": (generator.generators_per_block, 1, 1), "grid": (generator.block_count, 1)}
    drawn = gpuarray.empty((2, generator.generators_per_block * generator.block_count), np.float32)
    for row in range(2):
        made.get_function("use")(generator.state, drawn[row], **shape)
        generator.call_skip_ahead(5)
    assert out.get()[:, 0].tolist() == [row[0] for row in DRAWN]
    np.testing.assert_allclose(out.get()[:, :6], DRAWN, 1e-4)
    np.testing.assert_allclose(out.get()[:, 6:], [[3, 50]] * 3, 0.05)
    assert abs(drawn.get().mean() - 0.5) < 0.01
    assert np.unique(drawn.get()).size > 0.98 * drawn.size


@differs("2025.1 no longer has these calls")
def test_launching_in_the_oldest_way():
    source = "__global__ void k(int *x, int by) { x[blockIdx.x * 2 + threadIdx.x] = by; }"
    kernel, x = (
        compiler.SourceModule(source).get_function("k"),
        gpuarray.to_gpu(np.zeros(5, np.int32)),
    )
    kernel.set_block_shape(2, 1, 1)
    kernel.param_set(x.gpudata, np.int32(7))
    kernel.launch_grid(2, 1)
    same(x, np.int32([7, 7, 7, 7, 0]))


def test_a_kernel_reaches_a_peers_memory():
    if cuda.Device.count() < 2 or not cuda.Device(0).can_access_peer(cuda.Device(1)):
        pytest.skip("it takes two GPUs that are peers")
    peer = cuda.Device(1).make_context()
    x = gpuarray.to_gpu(np.zeros(1, np.int32))
    cuda.Context.synchronize()
    cuda.Context.pop()
    kernel = compiler.SourceModule("__global__ void k(int *x) { *x = 8; }").get_function("k")
    cuda.Context.enable_peer_access(peer)
    kernel(x, **ONE)
    cuda.Context.synchronize()
    cuda.Context.disable_peer_access(peer)
    with pytest.raises(cuda.LogicError):
        cuda.Context.disable_peer_access(peer)
    peer.push()
    found = x.get()
    cuda.Context.pop()
    assert found == 8


@differs("is not what is tested")
def test_nvrtc_and_the_toolkits_linker_take_it_all(context, tmp_path):
    fake = {"WARPSMITH_CUDA_DRIVER": BUILD / "libfake_cuda.so", "WARPSMITH_DEVICE": "cuda"}
    report = json.loads(run_python("-m", "warpsmith", "info", "--json", **fake).stdout)
    if ws.default_device().kind != "cpu":
        pytest.skip("it needs no device, and runs once")
    if not report["backends"]["cuda"]["available"] and "nvrtc" not in REQUIRED:
        pytest.skip("NVRTC is not installed")
    # What the double says of a linked program must not reach a real GPU through the cache.
    if run_python(__file__, FAKE_CUDA_DEVICES=2, WARPSMITH_CACHE_DIR=tmp_path, **fake).stdout:
        pytest.skip("nvJitLink is not beside NVRTC")


def through_nvrtc(folder):
    """Kernels do not run there, so the tests' own comparisons fail."""
    cuda.Device(0).make_context()
    with contextlib.suppress(AssertionError):
        test_a_kernel_reaches_a_peers_memory()
    with contextlib.suppress(AssertionError):
        test_references_in_a_header_and_in_an_elementwise_kernel(folder)
    for test in (
        test_the_cxx_headers_that_sources_include,
        test_an_elementwise_kernel_names_its_loop,
    ):
        with contextlib.suppress(AssertionError):
            test()
    ptx = compiler.compile("__global__ void k() {}", target="ptx")
    assert b".entry k(" in ptx
    try:
        cuda.Linker().link_module()
    except cuda.LogicError as error:
        assert "cuLinkCreate" in str(error)
        return print("no linker")
    test_a_link_can_fail()
    with pytest.raises(
        cuda.LogicError, match="no kernel 'second'"
    ):  # the double lists only its own
        test_the_linker_takes_what_was_compiled(folder)
    slow = [test_curands_generators_in_a_kernel] * FULL
    for test in (test_sources_are_compiled_apart, test_kernels_launch_kernels, *slow):
        with contextlib.suppress(AssertionError):
            test()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        through_nvrtc(Path(name))
