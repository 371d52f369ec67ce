"""CuPy's ElementwiseKernel, ReductionKernel, RawKernel and RawModule."""

# ruff: noqa: F811
import pickle

import numpy as np
import pytest
from compat_support import same, sample
from cupy_support import anywhere, cp, differs, with_cuda_source  # noqa: F401

import warpsmith as ws

A, B = sample((3, 5)), sample(5, seed=1)


def test_an_elementwise_kernel_broadcasts_and_converts_numbers(anywhere):
    kernel = cp.ElementwiseKernel("T x, T y", "T z", "T d = x - y; z = d * d", "squared_diff")
    a, b = cp.asarray(A), cp.asarray(B)
    same(kernel(a, b), (A - B) ** 2)
    same(kernel(a.astype("i4"), 5), (A.astype("i4") - 5) ** 2)
    out = cp.empty((5, 3), "f4").T
    assert kernel(a, 2, out) is out
    same(out, (A - 2) ** 2)
    same(kernel(b[:0], 1), B[:0])
    with pytest.raises(TypeError):
        kernel(a, b.astype("i4"))
    with pytest.raises(TypeError):
        kernel(a, B)
    with pytest.raises(ValueError):
        kernel(a, b, cp.empty(5, "f4"))


def test_an_output_tells_its_own_type_and_keeps_its_values(anywhere):
    kernel = cp.ElementwiseKernel("X x", "Z z, int32 m", "z += 2 * x; m = x > 4", "twice")
    z, n = kernel(cp.asarray(B), cp.ones(5, "i8"), cp.empty(5, "i4"))
    same(z, (1 + 2 * B).astype("i8"))
    same(n, (B > 4).astype("i4"))


@differs("runs each kernel apart")
def test_a_plain_kernel_fuses_with_the_operations_around_it(anywhere):
    kernel, a = cp.ElementwiseKernel("T x", "T y", "y = x * x", "square"), cp.asarray(A)
    assert ws.fuse(lambda x: kernel(x + 1) - 2).count_steps(a) == 1


def test_raw_arguments_and_the_index(with_cuda_source):
    kernel = cp.ElementwiseKernel("T x, raw T y", "T z", "z = x + y[_ind.size() - i - 1]", "back")
    a = cp.asarray(A)
    same(kernel(a, a), A + A[::-1, ::-1])
    same(kernel(a.T, a.T), A.T + A.T[::-1, ::-1])
    count = cp.ElementwiseKernel("raw I at", "raw int32 m", "atomicAdd(&m[at[i]], 1)", "count")
    counts = cp.zeros(3, "i4")
    count(cp.asarray([2, 0, 2, 2]), counts, size=4)
    same(counts, np.int32([1, 0, 3]))
    with pytest.raises(ValueError):
        count(cp.asarray([0]), counts)


def test_the_indexer_has_each_axis(with_cuda_source):
    body = "int at[] = {(int)_ind.get()[1], (int)_ind.get()[0]}; y = x[at] + x.shape()[0]"
    kernel = cp.ElementwiseKernel("raw T x", "T y", body, "turn", reduce_dims=False)
    same(kernel(cp.asarray(A), cp.empty((5, 3), "f4")), A.T + 3)


def test_complex_operators_and_half_floats(with_cuda_source):
    kernel = cp.ElementwiseKernel("T x, T y", "T z", "z = x * conj(y) + x.real()", "mix")
    z = sample(7, "c8")
    same(kernel(cp.asarray(z), 2j), z * -2j + z.real)
    ramp = cp.ElementwiseKernel("float16 x", "float16 y", "y = x * 2 + i", "ramp")
    same(ramp(cp.asarray(B, "f2")), (2 * B + np.arange(5)).astype("f2"))


def test_code_that_is_only_cuda(with_cuda_source):
    preamble = "struct Scale { float by; __device__ float of(float x) { return by * x; } };"
    kernel = cp.ElementwiseKernel(
        "float32 x", "float32 y", "y = s.of(x)", preamble=preamble, loop_prep="Scale s = {3}"
    )
    same(kernel(cp.asarray(B)), 3 * B)
    with pytest.raises(cp.cuda.compiler.CompileException, match="nonsense"):
        cp.ElementwiseKernel("T x", "T y", "y = nonsense", "bad")(cp.asarray(B))


@pytest.mark.parametrize("axis", [None, 0, -1])
def test_a_reduction(anywhere, axis):
    norm = cp.ReductionKernel("T x", "T y", "x * x", "a + b", "y = sqrt(a)", "0", "l2norm")
    expected = np.sqrt((A * A).sum(axis, keepdims=True))
    same(norm(cp.asarray(A), axis=axis, keepdims=True), expected, 1e-6)


@pytest.mark.parametrize("axis", [None, 0, 1, (0, 2)])
def test_a_reduction_with_sizes_and_a_struct(with_cuda_source, axis):
    preamble = """struct Range { float low, high; __device__ Range() : low(1e9), high(-1e9) {}
      __device__ Range(float a, float b) : low(a), high(b) {} };"""
    kernel = cp.ReductionKernel(
        "T x, T shift",
        "T span, int64 m",
        "Range(x + shift, x + shift)",
        "Range(min(a.low, b.low), max(a.high, b.high))",
        "span = a.high + a.low, m = _in_ind.size() / _out_ind.size()",
        "",
        "span",
        reduce_type="Range",
        preamble=preamble,
    )
    host = sample((3, 301, 2)) * np.arange(301, dtype="f4")[:, None]
    span, n = (cp.empty(host.sum(axis).shape, dtype) for dtype in ("f4", "i8"))
    kernel(cp.asarray(host), 1, span, n, axis=axis)
    same(span, host.max(axis) + host.min(axis) + 2)
    same(n, np.full(span.shape, host.size // span.size))


def test_a_complex_reduction(with_cuda_source):
    dot = cp.ReductionKernel("T x, T y", "T z", "conj(x) * y", "a + b", "z = a", "0", "dot")
    z = sample(9, "c8")
    same(dot(cp.asarray(z), cp.asarray(z[::-1])), np.vdot(z, z[::-1]))
    same(dot(cp.asarray(z[:0]), cp.asarray(z[:0])), np.complex64(0))


SOURCE = """#include <cupy/complex.cuh>
__constant__ float table[5];
extern "C" __global__ void turn(const complex<float>* x, complex<float> by, complex<float>* y) {
  extern __shared__ float kept[];
  kept[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  y[threadIdx.x] = x[threadIdx.x] * by + kept[4 - threadIdx.x];
}
template <class T> __global__ void scale(T* x, T by) { x[threadIdx.x] *= by * FACTOR; }
"""


def test_a_module_with_templates_and_globals(with_cuda_source):
    module = cp.RawModule(code=SOURCE, options=("-DFACTOR=2",), name_expressions=["scale<int>"])
    cp.ndarray((5,), "f4", module.get_global("table"))[...] = cp.asarray(B)
    z, out = sample(5, "c8"), cp.empty(5, "c8")
    module.get_function("turn")((1,), (5,), (cp.asarray(z), np.complex64(1j), out), shared_mem=20)
    same(out, z * 1j + B[::-1])
    x = cp.arange(4, dtype="i4")
    module.get_function("scale<int>")((1,), (4,), (x, np.int32(3)))
    same(x, np.int32([0, 6, 12, 18]))


def test_a_raw_kernel_takes_pointers_and_structs(with_cuda_source):
    source = """struct Line { float a; int b; };
    extern "C" __global__ void line(float* y, Line l) { y[threadIdx.x] = l.a * threadIdx.x + l.b; }
    """
    kernel = pickle.loads(pickle.dumps(cp.RawKernel(source, "line")))
    y, line = cp.zeros(4, "f4"), np.array([(0.5, 2)], [("a", "f4"), ("b", "i4")])
    kernel((1,), (2,), (y.data + 8, line))
    same(y, np.float32([0, 0, 2, 2.5]))
    kernel((1,), (1,), (y.data.ptr, line))
    same(y, np.float32([2, 0, 2, 2.5]))
    assert kernel.max_threads_per_block == kernel.attributes["max_threads_per_block"] >= 256
    with pytest.raises(TypeError):
        kernel((1,), (1,), (B, line))
