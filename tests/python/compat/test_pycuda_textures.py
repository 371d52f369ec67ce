"""Texture and surface references."""

import numpy as np
import pytest
from compat_support import same, sample
from numpy.testing import assert_allclose, assert_array_equal
from pycuda_support import context as context
from pycuda_support import cuda, differs, gpuarray, module, tools

pytestmark = differs("lost them with CUDA 12")

SOURCE = """
#include <pycuda-helpers.hpp>
texture<float, 2> plane;  // not texture<float, 3> commented_out;
texture<float4, cudaTextureType2D, cudaReadModeElementType> colours;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> bytes;
texture<float, 1> line, unbound;
texture<fp_tex_double, 1> doubles;
texture<fp_tex_cdouble, 3> volume;
surface<void, cudaSurfaceType2D> canvas;
surface<void, cudaSurfaceType3D> block;
#define X threadIdx.x
#define Y threadIdx.y
#define Z threadIdx.z
#define I (X + blockDim.x * (Y + blockDim.y * Z))

__device__ float look(texture<float, 2> t, float x, float y) { return tex2D(t, x, y); }
__global__ void read_plane(float *out, float dx, float scale) {
  out[I] = look(plane, (X + dx) * scale, (Y + 0.5f) * scale);
}
__global__ void read_colours(float *out) { out[I] = tex2D(colours, X, Y).z; }
__global__ void read_bytes(float *out) { out[I] = tex2D(bytes, X, Y); }
__global__ void fetch(float *out) { out[I] = tex1Dfetch(line, (int)X - 1); }
__global__ void fetch_doubles(double *out) { out[I] = fp_tex1Dfetch(doubles, X); }
__global__ void read_volume(pycuda::complex<double> *out) { out[I] = fp_tex3D(volume, X, Y, Z); }
__global__ void paint() {
  float value;
  surf2Dread(&value, canvas, 4 * X, Y, cudaBoundaryModeClamp);
  surf2Dwrite(2 * value + surf2Dread<float>(canvas, -4, Y, cudaBoundaryModeZero), canvas, 4 * X, Y);
}
__global__ void negate(double *out) {
  fp_surf3Dread(&out[I], block, X, Y, Z, cudaBoundaryModeClamp);
  fp_surf3Dwrite(-out[I], block, X, Y, Z, cudaBoundaryModeClamp);
}
"""


def run(name, shape, *arguments, dtype=np.float32):
    out = np.zeros(shape, dtype)
    block = (*reversed(shape), 1, 1)[:3]
    module(SOURCE).get_function(name)(cuda.Out(out), *arguments, block=block)
    return out


def test_matrices_filters_and_address_modes():
    a, plane = sample((4, 4)), module(SOURCE).get_texref("plane")
    plane.set_flags(0)
    cuda.matrix_to_texref(np.asfortranarray(a), plane, order="F")
    assert_array_equal(run("read_plane", (4, 4), 0.5, 1), a.T)
    cuda.matrix_to_texref(a, plane, order="C")
    assert_array_equal(run("read_plane", (4, 4), 1.5, 1), a[:, [1, 2, 3, 3]])
    plane.set_filter_mode(cuda.filter_mode.LINEAR)
    plane.set_address_mode(0, cuda.address_mode.WRAP)
    plane.set_flags(plane.get_flags() | cuda.TRSF_NORMALIZED_COORDINATES)
    assert_allclose(run("read_plane", (4, 4), 1, 0.25), (a + np.roll(a, -1, 1)) / 2, 1e-6)
    assert plane.get_format() == (cuda.array_format.FLOAT, 1)


def test_channels_and_scaled_reads():
    rgba, grey = sample((3, 5, 4)), sample((3, 5), np.uint8) * 25
    array = cuda.make_multichannel_2d_array(rgba, "C")
    cuda.bind_array_to_texref(array, module(SOURCE).get_texref("colours"))
    cuda.matrix_to_texref(grey, module(SOURCE).get_texref("bytes"), "C")
    assert_array_equal(run("read_colours", (3, 5)), rgba[..., 2])
    assert_allclose(run("read_bytes", (3, 5)), grey / 255, 1e-6)


def test_bound_memory_is_live():
    a, x = sample(6), gpuarray.to_gpu(sample(6))
    x.bind_to_texref_ext(module(SOURCE).get_texref("line"))
    assert_array_equal(run("fetch", (8,)), [0, *a, 0])
    x *= 2
    out = gpuarray.empty(8, np.float32)
    fetch = module(SOURCE).get_function("fetch").prepare("P", [module(SOURCE).get_texref("line")])
    fetch.prepared_call((1, 1), (8, 1, 1), out.gpudata)
    same(out[1:7], 2 * a)
    plane, shape = module(SOURCE).get_texref("plane"), cuda.ArrayDescriptor()
    shape.width, shape.height, shape.num_channels = 2, 2, 1
    plane.set_address_2d(x.gpudata, shape, 12)
    plane.set_filter_mode(cuda.filter_mode.POINT)
    plane.set_flags(0)
    for factor in (2, 4):
        assert_array_equal(run("read_plane", (2, 2), 0.5, 1), factor * a.reshape(2, 3)[:, :2])
        x *= 2


def test_double_and_complex_values():
    d, z = sample(9, np.float64) / 3, sample((2, 3, 4), np.complex128) / 3
    assert tools.dtype_to_ctype(d.dtype, with_fp_tex_hack=True) == "fp_tex_double"
    doubles = module(SOURCE).get_texref("doubles")
    gpuarray.to_gpu(d).bind_to_texref_ext(doubles, allow_double_hack=True)
    module(SOURCE).get_texref("volume").set_array(cuda.gpuarray_to_array(gpuarray.to_gpu(z), "C"))
    assert_array_equal(run("fetch_doubles", d.shape, dtype=d.dtype), d)
    assert_array_equal(run("read_volume", z.shape, dtype=z.dtype), z)


def test_a_texture_sees_what_a_surface_wrote():
    a, plane = sample((3, 5)), module(SOURCE).get_texref("plane")
    array = cuda.np_to_array(a, "C", allowSurfaceBind=True)
    module(SOURCE).get_surfref("canvas").set_array(array)
    cuda.bind_array_to_texref(array, plane)
    plane.set_flags(0)
    for factor in (2, 4):
        module(SOURCE).get_function("paint")(block=(5, 3, 1))
        assert_array_equal(run("read_plane", (3, 5), 0.5, 1), factor * a)
    cuda.memcpy_htoa(array, 0, a)
    assert_array_equal(run("read_plane", (3, 5), 0.5, 1), a)


def test_a_surface_of_doubles():
    d, back = sample((2, 3, 4), np.float64) / 3, np.empty((2, 3, 4))
    array = cuda.np_to_array(d, "C", allowSurfaceBind=True)
    module(SOURCE).get_surfref("block").set_array(array)
    assert_array_equal(run("negate", d.shape, dtype=d.dtype), d)
    cuda.memcpy_atoh(back, array, 0)
    assert_array_equal(back, -d)


@pytest.mark.parametrize("name", ["commented_out", "canvas", "missing"])
def test_an_unknown_reference(name):
    with pytest.raises(cuda.LogicError, match=name):
        module(SOURCE).get_texref(name)
