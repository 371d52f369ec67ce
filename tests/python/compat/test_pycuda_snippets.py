"""pycuda.elementwise, reduction and scan."""

import numpy as np
import pytest
from compat_support import same, sample
from pycuda_support import context as context
from pycuda_support import cuda, differs, gpuarray, load, tools

ElementwiseKernel = load("elementwise").ElementwiseKernel
ReductionKernel = load("reduction").ReductionKernel
scan = load("scan")
to_gpu = gpuarray.to_gpu


def test_elementwise():
    combine = ElementwiseKernel(
        "float a, float *x, int b, const float *y, float *z",
        "z[i] = a * x[i] + square(b) * y[i]",
        "combine",
        preamble="__device__ float square(float v) { return v * v; }",
    )
    a, b = sample((70, 33)), sample((70, 33), seed=1)
    z, stream = gpuarray.empty(a.shape, np.float32), cuda.Stream()
    x, y = to_gpu(a), to_gpu(b)
    combine(5, x, 2, y, z, stream=stream)
    stream.synchronize()
    same(z, 5 * a + 4 * b)
    with pytest.raises(TypeError):
        combine(5, x, 2, y, z, colour=1)


def test_elementwise_with_any_index():
    gather = ElementwiseKernel("float *z, float *x, int *at", "z[i] = x[at[n - 1 - i]] + i")
    a, at = sample(300), np.int32([7, 299, 0, 7])
    z = gpuarray.empty(4, np.float32)
    gather(z, to_gpu(a), to_gpu(at))
    same(z, a[at[::-1]] + np.arange(4, dtype=np.float32))


def test_elementwise_over_a_range():
    mark = ElementwiseKernel("int *z", "if (i == 5) continue; z[i] = i")
    z, expected = to_gpu(np.zeros(12, np.int32)), np.zeros(12, np.int32)
    mark(z, range=slice(1, 8, 2))
    mark(z, slice=slice(-2, None))
    expected[[1, 3, 7, 10, 11]] = 1, 3, 7, 10, 11
    same(z, expected)


def test_elementwise_on_complex_numbers():
    turn = ElementwiseKernel(
        "pycuda::complex<float> w, pycuda::complex<float> *z, float *size",
        "z[i] *= w; size[i] = norm(z[i]) + z[i].real()",
        preamble="#include <pycuda-complex.hpp>",
    )
    c = sample(40, np.complex64)
    z, size = to_gpu(c), gpuarray.empty(40, np.float32)
    turn(2j, z, size)
    c *= 2j
    same(z, c)
    same(size, c.real**2 + c.imag**2 + c.real)


@differs("refuses arrays that are not contiguous, and checks no argument count")
def test_elementwise_on_any_strides():
    add = ElementwiseKernel("float *z, float *x, float *y", "z[i] = x[i] + y[i]")
    a = sample((6, 6))
    x, z = to_gpu(a), gpuarray.zeros((6, 12), np.float32)
    add(z[:, ::2], x, x.T)
    ElementwiseKernel("float *z, float *x", "z[i] = x[(i - 1) % 4]")(z[0, 1::2], x)
    same(z[0, 1::2], a[0, [3, 0, 1, 2, 3, 0]])  # i is unsigned
    same(z[:, ::2], a + a.T)
    with pytest.raises(TypeError, match="3 arguments"):
        add(z, x)


@differs("takes no vector by value")
def test_elementwise_has_all_of_cuda():
    count = ElementwiseKernel(
        "float *x, int *bins, float2 by",
        "turn(x[i], by); atomicAdd(&bins[__float2int_rd(x[i]) % BINS], 1)",
        options=["-DBINS=4", "--use_fast_math"],
        preamble="__device__ void turn(float &v, float2 by) { v = fmaf(v, by.x, by.y); }",
    )
    a = sample(1000)
    x, bins = to_gpu(a), to_gpu(np.zeros(4, np.int32))
    count(x, bins, gpuarray.vec.make_float2(2, 1))
    same(x, 2 * a + 1)
    same(bins, np.bincount((2 * a + 1).astype(int) % 4).astype(np.int32))


def test_reduction():
    dot = ReductionKernel(
        np.float32, neutral="0", reduce_expr="a+b", map_expr="x[i]*y[i]",
        arguments="float *x, float *y",
    )  # fmt: skip
    a = sample(5000)
    x, out = to_gpu(a), gpuarray.zeros(3, np.float32)
    same(dot(x, x), (a * a).sum())
    dot(x[:10], x[10:20], out=out[1])
    same(out, np.float32([0, a[:10] @ a[10:20], 0]))


@differs("raises struct.error")
def test_reduction_of_nothing():
    same(ReductionKernel(np.float32, "1", "a*b")(gpuarray.empty(0, np.float32)), np.float32(1))


def test_reduction_of_structs():
    extent = np.dtype([("low", np.float32), ("high", np.float32), ("at", np.int32)])
    tools.get_or_register_dtype("extent", extent)
    preamble = """
    struct extent {
      float low, high;
      int at;
      __device__ extent() {}
      __device__ extent(float l, float h, int a) : low(l), high(h), at(a) {}
      __device__ extent(extent const volatile &o) : low(o.low), high(o.high), at(o.at) {}
      __device__ extent volatile &operator=(extent const &o) volatile {
        low = o.low, high = o.high, at = o.at;
        return *this;
      }
    };
    __device__ extent join(extent a, extent b) {
      return extent(min(a.low, b.low), max(a.high, b.high), a.high > b.high ? a.at : b.at);
    }"""
    measure = ReductionKernel(
        extent, "extent(1e9f, -1e9f, -1)", "join(a, b)", "extent(x[i], x[i], i)", "float *x",
        preamble=preamble,
    )  # fmt: skip
    a = sample(3000)
    a[1234] = 50
    assert measure(to_gpu(a)).get().tolist() == (a.min(), 50, 1234)


def test_scans():
    a = sample(9000, np.int32)
    x, out = to_gpu(a), gpuarray.empty(9000, np.int32)
    assert scan.ExclusiveScanKernel(np.int32, "a+b", "0")(x, out) is out
    same(out, np.cumsum(a, dtype=np.int32) - a)
    scan.InclusiveScanKernel(np.int32, "a > b ? a : b")(x)
    same(x, np.maximum.accumulate(a))
