"""What a kernel's author uses: sizes, headers, variables, printf, facts about kernels, binaries."""

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, kernel_source, make_kernel, run_script

ONE = {"grid": 1, "block": 1}

WHERE_CUDA = """
#define AXIS(a) (blockIdx.a * blockDim.a + threadIdx.a)
__device__ int width() { return gridDim.x * blockDim.x; }
__device__ void wait_for_all() { __syncthreads(); }
#define WAIT wait_for_all()
extern "C" __global__ void __launch_bounds__(512) mark(int *__restrict__ out, int *rounded) {
  int waits = 1;
  atomicAdd(&out[(AXIS(z) * 40 + AXIS(y)) * 320 + AXIS(x)], waits);
  *rounded = width();
}
__global__ void waits(int *out, int *rounded) {
  WAIT;
  out[(AXIS(z) * 40 + AXIS(y)) * 320 + AXIS(x)] += 1;
  *rounded = width();
}"""
WHERE_OPENCL = """
#define AT (get_global_id(2) * 40 + get_global_id(1)) * 320 + get_global_id(0)
void wait_for_all(void) { barrier(CLK_LOCAL_MEM_FENCE); }
kernel void mark(global int *out, global int *rounded) {
  out[AT] += 1;
  *rounded = get_global_size(0);
}
kernel void waits(global int *out, global int *rounded) {
  wait_for_all();
  out[AT] += 1;
  *rounded = get_global_size(0);
}"""


def check_size(kernel, size, block=None):
    out, rounded = ws.zeros((6, 40, 320), ws.int32), ws.zeros(2, ws.int32)
    kernel(out, rounded[len(size) % 2 :], size=size, block=block)
    x, y, z = (*size, 1, 1)[:3]
    expected = np.zeros(out.shape, np.int32)
    expected[:z, :y, :x] = 1
    assert_same(out, expected)
    width = (block or kernel.block_for(size))[0]
    assert rounded.get().sum() == -(-x // width) * width * (y > 0)


def test_size_runs_exactly_that_many_threads(device):
    module = ws.Module(WHERE_OPENCL if device.kind == "opencl" else WHERE_CUDA)
    for size in [(307,), (256,), (1,), (301, 37), (33, 17, 5), (0,), (5, 0)]:
        check_size(module["mark"], size)
    check_size(module["mark"], (21, 10, 3), (8, 4, 2))
    for size in [(307,), (288, 6), (30, 7, 5)]:
        check_size(module["waits"], size)
        assert not np.any(np.mod((*size, 1, 1)[:3], module["waits"].block_for(size)))
    with pytest.raises(
        ValueError, match=r"\(8, 1, 1\) does not divide the size \(20, 1, 1\).*barr"
    ):
        check_size(module["waits"], (20,), (8,))
    x = ws.zeros(1, ws.int32)
    with pytest.raises(TypeError, match="either size=, or grid="):
        module["mark"](x, x, size=1, grid=1)
    with pytest.raises(ValueError, match="negative"):
        module["mark"](x, x, size=(4, -1))
    for size in [(1 << 20,), (640, 480), (1_000_003,), (3, 10**7)]:
        block = module["mark"].block_for(size)
        assert 128 <= np.prod(block) <= 256
    assert np.prod(module["waits"].block_for(96 * 1001)) % 32 == 0


def test_launch_bounds_and_facts(cuda_device):
    source = """__global__ void __launch_bounds__(N) k(float *x) {
      __shared__ float s[100]; s[threadIdx.x] = *x; __syncthreads(); *x = s[5]; }
    __global__ void other(float *x) { __shared__ float s[7]; s[(int)*x] = 1; x[1] = s[3]; }"""
    kernel = ws.Module(source, defines={"N": 64})["k"]
    assert (kernel.max_threads, kernel.shared_bytes) == (64, 400)
    assert kernel.block_for(1024) == (64, 1, 1)
    with pytest.raises(ValueError, match="limit for this kernel is 64"):
        kernel(None, grid=1, block=128)
    if cuda_device.kind == "cpu":
        assert kernel.registers is kernel.occupancy(64) is None
    else:
        assert 0 < kernel.registers < 64
        assert kernel.private_bytes == 0
        assert 0 < kernel.occupancy(64, shared=40000) < kernel.occupancy(64) <= 1


def test_none_is_a_null_pointer(device):
    kernel = make_kernel("GLOBAL int *x, GLOBAL const int *add", "x[i] = add ? add[i] : -1")
    x = ws.arange(4, dtype=ws.int32)
    kernel(x[1:], None, size=1)
    kernel(x[2:], x, size=1)
    assert_same(x, np.int32([0, -1, 0, 3]))


def test_a_view_reaches_a_pointer_to_arrays(device):
    x = ws.zeros((3, 4), ws.float32)
    make_kernel("GLOBAL float (*rows)[4]", "rows[i][1] = 5")(x[1:], size=2)
    assert_same(x[:, 1], np.float32([0, 5, 5]))


HEADERS = """
#include <assert.h>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cuda_runtime.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "mine.h"
__global__ void k(double *out, uint16_t n) {
  assert(n < UINT16_MAX);
  const double values[] = {M_PI, std::sqrt(2.0), FLT_EPSILON, INT_MIN, (double)INT64_MAX, INFINITY,
                           sizeof(std::uintptr_t), offsetof(pair, second), twice(n)};
  memcpy(out, values, sizeof values);
}"""
MINE = """#include <stdint.h>
struct pair { int8_t first; int64_t second; };
__device__ inline double twice(int x) { return 2 * x; }
"""


def test_headers(cuda_device, tmp_path):
    (tmp_path / "mine.h").write_text(MINE)
    out = ws.empty(9)
    ws.Module(HEADERS, options=[f"-I{tmp_path}"])["k"](out, 21, **ONE)
    assert_same(out, [np.pi, 2**0.5, 2**-23, -(2**31), 2.0**63, np.inf, 8, 8, 42])


VARIABLES = """
struct pair { int count; float scale; };
__constant__ float table[2][3] = {{1, 2, 3}, {4, 5, 6}};
__device__ unsigned calls;
__device__ pair pairs[5];
namespace inner { __constant__ int2 corner = {7, 8}; }
template <class T> __global__ void look_up(T *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = table[1][0] + inner::corner.y;
  atomicAdd(&calls, 1);
}
__global__ void count() { atomicAdd(&calls, 1); }
"""


def test_variables_have_one_value(cuda_device):
    module = ws.Module(VARIABLES)
    table, calls = module.symbol("table"), module.symbol("calls")
    assert_same(table, np.float32([[1, 2, 3], [4, 5, 6]]))
    assert_same(module.symbol("inner::corner"), np.int32([7, 8]))
    assert module.symbol("pairs").shape == (5, 8)
    assert module.symbol("pairs", np.dtype("i4, f4")).shape == (5,)
    table *= 10
    x, y = ws.zeros(7, ws.int32), ws.zeros(7)
    module["count"](grid=2, block=5)
    module["look_up<int>"](x, size=7, block=4)
    with ws.Stream():
        module["count"](size=3, block=2)
    with ws.record() as steps:
        table += 1
        module["look_up<double>"](y, size=7)
    steps.replay(times=2)
    assert_same(x, np.full(7, 48, np.int32))
    assert_same(y, np.full(7, 50.0))
    for change, value in [(table.fill, 9), (lambda _: None, 9), (steps.replay, 10)]:
        change(1)
        module["look_up<int>"](x, size=7, block=4)
        assert x[0].item() == value
    with pytest.raises(KeyError, match="no variable 'tables'"):
        module.symbol("tables")
    with pytest.raises(ValueError, match="4 bytes, which are no whole float64"):
        module.symbol("calls", "float64")
    del module, steps
    assert_same(calls, np.uint32(10 + 3 + 7 * 7))


def test_opencl_has_no_symbols(opencl_device):
    with pytest.raises(ValueError, match="constant or global pointer"):
        ws.Module("constant int x = 1; kernel void k(global int *y) { *y = x; }").symbol("x")


def test_wrong_names_are_explained_briefly(cuda_device):
    module = ws.Module(
        "template <class T> __global__ void scale(T *x) {\n *x *= 2; }\n"
        "__global__ void f(int) {} __global__ void f(float) {} struct plain {};"
    )
    for name, error, words in [
        ("f", KeyError, "several kernels 'f'"),
        ("scael<int>", KeyError, "no kernel 'scael<int>'.*scale<float>"),
        ("scale<flaot>", ws.CompileError, r"^[^\n]*no instance 'scale<flaot>'[^\n]*flaot[^\n]*$"),
        ("scale<plain>", ws.CompileError, r"kernel\.cu[:(]2"),
    ]:
        with pytest.raises(error, match=words):
            module[name]


OVERLOADS = """__global__ void max(int *x,  // the name of a library function
                    int least) { x[threadIdx.x] = max(x[threadIdx.x], least); }
__global__ void put(int *x, int value) { *x = value; }
__global__ void put(int *x, float value) { *x = -value; }"""


def test_overloaded_names(cuda_device):
    module, x = ws.Module(OVERLOADS), ws.zeros(4, ws.int32)
    assert module["max"].signature == "max(int *x, int least)"
    module["max"](x, 3, size=3, block=4)
    module["put(int *, float)"](x, 2, **ONE)
    assert_same(x, np.int32([-2, 3, 3, 0]))


def test_printf(device):
    source = kernel_source(device, "float x", r'printf("%d: %.1f\n", i, x)')
    script = f"ws.Module({source!r})['k'](1.5, grid=1, block=2); ws.synchronize(); print('end')"
    lines = run_script(script, WARPSMITH_DEVICE=device).stdout.splitlines()
    assert sorted(lines) == ["0: 1.5", "1: 1.5", "end"]


PTX = """// x[threadIdx.x] *= by
.version 7.0
.target sm_50
.address_size 64
.visible .entry scale(.param .u64 x, .param .f32 by) {
  .reg .b64 %a<2>; .reg .b32 %i; .reg .f32 %f<2>;
  ld.param.u64 %a0, [x]; ld.param.f32 %f0, [by];
  mov.u32 %i, %tid.x; mul.wide.u32 %a1, %i, 4; add.u64 %a0, %a0, %a1;
  ld.f32 %f1, [%a0]; mul.f32 %f1, %f1, %f0; st.f32 [%a0], %f1;
  ret;
}"""


def test_ptx_and_cubins(device):
    if device.kind != "cuda":
        with pytest.raises(ValueError, match=f"only on cuda devices, not on {device}"):
            ws.Module(PTX)
        return
    x = ws.ones(6, ws.float32)
    ws.Module(PTX)["scale"](x, 3, size=5)
    cubin = ws.Module(
        "__constant__ float add = 1;"
        "__global__ void scale(float *x, float by, short n) { x[threadIdx.x] *= by + add + n; }"
    ).binary
    module = ws.Module(cubin)
    module.symbol("add", "float32").fill(10)
    module["scale"](x, 0.5, -8, size=2)
    assert_same(x, np.float32([7.5, 7.5, 3, 3, 3, 1]))
    with pytest.raises(ValueError, match="binary cannot be given a guard"):
        module["scale"](x, 0.5, 0, size=5, block=4)
    with pytest.raises(TypeError, match=r"parameter 2 \(4 bytes\) is no pointer"):
        module["scale"](x, x, 0, **ONE)
    with pytest.raises(ValueError, match="whole cubin"):
        ws.Module(cubin[: len(cubin) // 2])
    with pytest.raises(ws.CompileError, match="line 9"):
        ws.Module(PTX.replace("mul.f32", "mull.f32"))


@pytest.mark.parametrize("apart", [False, True])
def test_an_include_folder_may_have_a_space(device, tmp_path, apart):
    folder = tmp_path / "my headers"
    folder.mkdir()
    (folder / "seven.h").write_text("#define SEVEN 7\n")
    options = ["-I", str(folder)] if apart else [f"-I{folder}"]
    x = ws.zeros(1, ws.int32)
    make_kernel("GLOBAL int *x", "*x = SEVEN", '#include "seven.h"\n', options=options)(x, size=1)
    assert (x.item(), (folder / "seven.h").exists()) == (7, True)


@pytest.mark.parametrize("lane", ["float", "int", "double"])
def test_a_vector_of_three_lanes_passes_by_value(device, lane):
    vector = np.array((1, 2, 3), getattr(ws, f"{lane}3"))
    x = ws.zeros(1, ws.float32)
    kernel = make_kernel(
        f"GLOBAL float *x, {lane}3 v, int w", "*x = v.x + 10 * v.y + 100 * v.z + w"
    )
    for given in (vector, vector[()]):
        kernel(x, given, 4000, size=1)
        assert x.item() == 4321
