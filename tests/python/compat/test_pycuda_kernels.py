"""pycuda.compiler, and calls of kernels."""

import struct

import numpy as np
import pytest
from compat_support import same, sample
from numpy.testing import assert_allclose, assert_array_equal
from pycuda_support import compiler, cuda, differs, gpuarray, load, module, tools
from pycuda_support import context as context

SOURCE = """
__constant__ float table[4];
__device__ int counter;
struct Rows { int count, unused; float *values; };

__global__ void multiply(float *out, float *a, float *b) {
  const int i = threadIdx.x + blockDim.x * (blockIdx.x + gridDim.x * blockIdx.y);
  out[i] = a[i] * b[i];
}
__global__ void scale(float *x, float factor, int n) {
  if (x && threadIdx.x < n) x[threadIdx.x] *= factor;
}
__global__ void mixed(float4 v, Rows r, double *out, char c, long long l, short s, double d) {
  out[0] = c, out[1] = l, out[2] = s, out[3] = d, out[4] = v.w, out[5] = r.count;
}
__global__ void twice(Rows *rows) {
  for (int i = threadIdx.x; i < rows[blockIdx.x].count; i += blockDim.x)
    rows[blockIdx.x].values[i] *= 2;
}
__global__ void reverse(float *x) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}
__global__ void look_up(float *out) {
  out[threadIdx.x] = table[threadIdx.x];
  atomicAdd(&counter, 1);
}
"""


def kernel(name):
    return module(SOURCE).get_function(name)


def test_in_out_and_inout():
    a, b, out = sample(400), sample(400, seed=1), np.zeros(400, np.float32)
    kernel("multiply")(cuda.Out(out), cuda.In(a), cuda.In(b), block=(50, 1, 1), grid=(4, 2))
    assert_array_equal(out, a * b)
    seconds = kernel("scale")(
        cuda.InOut(out), np.float32(2), np.int32(400), block=(400, 1, 1), time_kernel=True
    )
    assert 0 < seconds < 60
    assert_array_equal(out, 2 * a * b)


def test_what_a_pointer_takes():
    x, stream = gpuarray.to_gpu(np.ones(8, np.float32)), cuda.Stream()

    pointers = [x, x.gpudata, np.intp(x.ptr), np.uint64(x.ptr), x.view(np.int8)]
    for pointer in pointers:
        kernel("scale")(pointer, np.float32(2), np.int32(8), block=(8, 1, 1), stream=stream)
    stream.synchronize()
    kernel("scale")(x[6:], np.float32(-1), np.int32(2), block=(8, 1, 1))
    kernel("scale")(np.intp(0), np.float32(0), np.int32(8), block=(8, 1, 1))
    same(x, np.float32([32] * 6 + [-32] * 2))


@differs("refuses a PointerHolderBase that has only get_pointer")
def test_objects_that_stand_for_pointers():
    x = gpuarray.to_gpu(np.ones(8, np.float32))

    class Holder(cuda.PointerHolderBase):
        def get_pointer(self):
            return x.ptr

    class Foreign:
        @property
        def __cuda_array_interface__(self):
            return {"shape": (8,), "typestr": "<f4", "data": (x.ptr, False), "version": 3}

    for pointer in [Holder(), Foreign(), x.reshape(2, 4).T]:
        kernel("scale")(pointer, np.float32(2), np.int32(8), block=(8, 1, 1))
    same(x, np.full(8, 8, np.float32))


def test_mapped_host_memory():
    host = cuda.pagelocked_empty(8, np.float32, mem_flags=cuda.host_alloc_flags.DEVICEMAP)
    host[:] = 3
    address = np.intp(host.base.get_device_pointer())
    kernel("scale")(address, np.float32(2), np.int32(8), block=(8, 1, 1))
    cuda.Context.synchronize()
    assert_array_equal(host, 6)


def test_numbers_vectors_and_structs():
    out = np.zeros(6)
    vector, rows = gpuarray.vec.make_float4(1, 2, 3, 4), np.array([9, 0, 0, 0], np.int32)
    numbers = np.int8(3), np.int64(2**40), np.int16(-5), np.float64(0.1)
    kernel("mixed")(vector, rows, cuda.Out(out), *numbers, block=(1, 1, 1))
    assert_array_equal(out, [*numbers, 4, 9])


def test_pointers_inside_structs():
    parts = [sample(3), sample(70)]
    memory = [cuda.to_device(part) for part in parts]
    packed = (struct.pack("iiP", p.size, 0, int(m)) for p, m in zip(parts, memory, strict=True))
    kernel("twice")(cuda.to_device(b"".join(packed)), block=(32, 1, 1), grid=(2, 1))
    for part, held in zip(parts, memory, strict=True):
        assert_array_equal(cuda.from_device_like(held, part), 2 * part)


def test_prepared_calls():
    x, stream = gpuarray.to_gpu(np.ones(4, np.float32)), cuda.Stream()
    scale = kernel("scale").prepare("Pfi")
    scale.prepared_call((1, 1), (4, 1, 1), x.gpudata, 2, 4)
    scale.prepared_async_call((1, 1), (4, 1, 1), stream, x.ptr + 4, 3.0, 2)
    stream.synchronize()
    scale.prepare([np.intp, np.float32, "i"])
    assert scale.prepared_timed_call((1, 1), (4, 1, 1), x.gpudata, 0.5, 4)() >= 0
    kernel("reverse").prepare("P").prepared_call((1, 1), (3, 1, 1), x.gpudata, shared_size=12)
    same(x, np.float32([3, 3, 1, 1]))


def test_shared_memory_globals_and_attributes():
    address, size = module(SOURCE).get_global("table")
    counter = module(SOURCE).get_global("counter")[0]
    assert size == 16
    cuda.memcpy_htod(address, np.float32([1, 2, 3, 4]))
    cuda.memset_d32(counter, 10, 1)
    x = gpuarray.empty(4, np.float32)
    kernel("look_up")(x, block=(4, 1, 1))
    reverse = kernel("reverse")
    reverse.set_cache_config(cuda.func_cache.PREFER_SHARED)
    reverse.set_attribute(cuda.function_attribute.MAX_DYNAMIC_SHARED_SIZE_BYTES, 1024)
    reverse(x, block=(4, 1, 1), shared=16)
    same(x, np.float32([4, 3, 2, 1]))
    assert cuda.from_device(counter, 1, np.int32) == 14
    assert reverse.get_attribute(cuda.function_attribute.MAX_THREADS_PER_BLOCK) == 1024
    assert min(reverse.num_regs, reverse.local_size_bytes, reverse.shared_size_bytes) >= 0


def test_bad_calls():
    x, numbers = gpuarray.empty(4, np.float32), (np.float32(1), np.int32(0))
    with pytest.raises(cuda.LogicError):
        kernel("missing")
    with pytest.raises(cuda.LogicError):
        module(SOURCE).get_global("missing")
    with pytest.raises(ValueError, match="block"):
        kernel("scale")(x, *numbers)
    with pytest.raises(ValueError, match="colour"):
        kernel("scale")(x, *numbers, block=(1, 1, 1), colour=1)
    with pytest.raises(cuda.LogicError):
        kernel("scale")(x, *numbers, block=(2048, 1, 1))
    with pytest.raises(TypeError):
        kernel("scale")(x, "1", numbers[1], block=(1, 1, 1))


@differs("passes bytes on without looking at the signature")
def test_arguments_follow_the_signature():
    x = gpuarray.to_gpu(np.ones(2, np.float32))
    kernel("scale")(x.ptr, 1.5, 2, block=(2, 1, 1))
    kernel("scale")(x, np.float64(2), np.int64(1), block=(2, 1, 1))
    same(x, np.float32([3, 1.5]))
    with pytest.raises(TypeError, match=r"scale\(float \*x, float factor, int n\)"):
        kernel("scale")(x, np.float32(1), block=(1, 1, 1))
    with pytest.raises(TypeError, match=r"\bx\b"):
        kernel("scale")(np.ones(2, np.float32), 1, 2, block=(1, 1, 1))


def test_compile_error():
    with pytest.raises(cuda.CompileError) as caught:
        compiler.SourceModule("__global__ void k() { undeclared_name = 1; }")
    assert "undeclared_name" in caught.value.stderr
    assert "undeclared_name" in str(caught.value)


def test_options_headers_and_complex_numbers(tmp_path):
    (tmp_path / "mine.h").write_text("#define OFFSET 2\n")
    source = """
    #include <stdio.h>
    #include <stdint.h>
    #include <math.h>
    #include <pycuda-complex.hpp>
    #include "mine.h"
    const int TWO = 2;
    float on_the_host(float x) { return x * M_PI; }
    template <class T> __device__ T mix(T z) { return exp(z) * conj(z) / (z + 1.0f) + abs(z); }
    extern "C" __global__ void k(pycuda::complex<float> *z, pycuda::complex<float> w) {
      const uint32_t i = threadIdx.x;
      z[i] = mix(z[i]) + pycuda::complex<float>(OFFSET * SCALE, w.imag()) + pow(z[i], TWO);
      z[i] -= sqrt(w) + log(w) + sin(w) + pycuda::polar(norm(w), arg(w));
    }"""
    options = ["-O3", "-DSCALE=3", "--ptxas-options=-v", "-Xcompiler", "-Wall", "-lineinfo"]
    options += ["--maxrregcount", "64", "-std=c++17"]
    made = compiler.SourceModule(
        source, options=options, no_extern_c=True, include_dirs=[str(tmp_path)], cache_dir=False
    )
    z, w = sample(8, np.complex64) / 4, np.complex64(1 + 2j)
    expected = np.exp(z) * z.conj() / (z + 1) + abs(z) + (6 + 2j) + z**2
    expected -= np.sqrt(w) + np.log(w) + np.sin(w) + abs(w) * w
    made.get_function("k")(cuda.InOut(z), w, block=(8, 1, 1))
    assert_allclose(z, expected, 1e-5)


def test_a_kernel_by_its_mangled_name():
    made = compiler.SourceModule("__global__ void nine(int *x) { *x = 9; }", no_extern_c=True)
    x = gpuarray.to_gpu(np.zeros(1, np.int32))
    made.get_function("_Z4ninePi")(x, block=(1, 1, 1))
    same(x, np.int32([9]))
    source = """namespace n { template <class T> struct box { T v; };
    template <class A, class B, int N> __global__ void k(int *x) { *x = sizeof(B) * N; } }
    template __global__ void n::k<n::box<float>, n::box<n::box<float>*>, -3>(int *);"""
    made = compiler.SourceModule(source, no_extern_c=True)
    made.get_function("_ZN1n1kINS_3boxIfEENS1_IPS2_EELin3EEEvPi")(x, block=(1, 1, 1))
    same(x, np.int32([-24]))


def test_c_names_of_dtypes_have_their_sizes():
    x = gpuarray.to_gpu(np.int64([2**40]))
    wide, own = tools.dtype_to_ctype(np.int64), gpuarray.to_gpu(np.zeros(1, "l"))
    body = "y[i] = x[i] >> 30; x[i] *= 2"
    load("elementwise").ElementwiseKernel(f"{wide} *x, long *y", body)(x, own)
    same(x, np.int64([2**41]))
    same(own, np.array([1024], "l"))


def test_compile_then_load():
    binary = compiler.compile('extern "C" __global__ void k(int *x) { *x = 7; }', no_extern_c=True)
    x = gpuarray.to_gpu(np.zeros(1, np.int32))
    cuda.module_from_buffer(binary).get_function("k")(x, block=(1, 1, 1))
    same(x, np.int32([7]))
    with pytest.raises(cuda.Error):
        cuda.module_from_buffer(b"neither PTX nor a cubin")


def test_dynamic_source_module():
    made = compiler.DynamicSourceModule("__global__ void k(int *x) { *x = 8; }")
    x = gpuarray.to_gpu(np.zeros(1, np.int32))
    made.get_function("k")(x, block=(1, 1, 1))
    same(x, np.int32([8]))


def test_pooled_memory_is_an_argument():
    pool = tools.DeviceMemoryPool()
    x = gpuarray.to_gpu(np.ones(4, np.float32), allocator=pool.allocate)
    kernel("scale")(x.gpudata, np.float32(5), np.int32(4), block=(4, 1, 1))
    y = x.copy()
    same(y, np.full(4, 5, np.float32))
    assert pool.active_blocks == 2
