"""ws.Texture, against sampling written in NumPy."""

import itertools

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, generator, random

CUDA = """
template <class T, int N> __global__ void sample(T *out, const float4 *at, cudaTextureObject_t t) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = at[i];
  out[i] = N == 0 ? tex1Dfetch<T>(t, (int)p.x) : N == 1 ? tex1D<T>(t, p.x)
         : N == 2 ? tex2D<T>(t, p.x, p.y) : tex3D<T>(t, p.x, p.y, p.z);
}"""
OPENCL = """
#define SAMPLE(name, T, read, image, where) \\
  kernel void name(global T *out, global const float4 *at, read_only image t, sampler_t s) { \\
    out[get_global_id(0)] = read(t, s, at[get_global_id(0)] where); }
SAMPLE(k_float1, float4, read_imagef, image1d_t, .x)
SAMPLE(k_float2, float4, read_imagef, image2d_t, .xy)
SAMPLE(k_float3, float4, read_imagef, image3d_t, .xyzw)
SAMPLE(k_int2, int4, read_imagei, image2d_t, .xy)
SAMPLE(k_uint2, uint4, read_imageui, image2d_t, .xy)
kernel void k_float0(global float4 *out, global const float4 *at, read_only image1d_buffer_t t) {
  out[get_global_id(0)] = read_imagef(t, (int)at[get_global_id(0)].x);
}"""
POINTS = 256
MODULES = {}


def find_kernel(lane, channels, ndim):
    device = ws.default_device()
    if device not in MODULES:
        MODULES[device] = ws.Module(OPENCL if device.kind == "opencl" else CUDA)
    if device.kind == "opencl":
        return MODULES[device][f"k_{lane}{ndim}"]
    return MODULES[device][f"sample<{lane}{channels if channels > 1 else ''}, {ndim}>"]


def sample(texture, points, lane="float", fetch=False):
    """The texture's channels at each (x, y, z, 0)."""
    width = 4 if texture.device.kind == "opencl" else texture.channels
    out = ws.empty((len(points), width), f"{lane}32")
    kernel = find_kernel(lane, texture.channels, 0 if fetch else len(texture.size))
    kernel(out, ws.asarray(points, ws.float32), texture, size=len(points))
    return out.get()[:, : texture.channels]


def texels_at(texels, indices, modes):
    """`texels` has a channel axis. `indices` and `modes` are in x, y, z order."""
    inside, where = True, []
    for index, size, mode in zip(indices, texels.shape[-2::-1], modes, strict=False):
        folded = index % (2 * size)
        choices = {"wrap": index % size, "mirror": np.minimum(folded, 2 * size - 1 - folded)}
        where.append(choices.get(mode, np.clip(index, 0, size - 1)))
        inside &= (mode != "border") | (where[-1] == index)
    return texels[tuple(where[::-1])] * inside[:, None]


def reference(texels, positions, is_linear, modes):
    """`positions` has a row for each axis, in texels."""
    if not is_linear:
        return texels_at(texels, np.floor(positions).astype(int), modes)
    low = np.floor(positions - 0.5).astype(int)
    weights, total = positions - 0.5 - low, 0
    for corner in itertools.product((0, 1), repeat=len(positions)):
        step = np.array(corner)[:, None]
        weight = np.where(step, weights, 1 - weights).prod(axis=0)
        total = total + weight[:, None] * texels_at(texels, low + step, modes)
    return total


def check(host, texels, lane="float", **options):
    """Samples inside and around the texture, at odd eighths of a texel, which no GPU rounds."""
    size = np.array(texels.shape[-2::-1])[:, None]
    rng = generator(host.shape, str(options))
    positions = rng.integers(-6 * size, 10 * size, (len(size), POINTS)) / 4 + 0.125
    points = np.zeros((POINTS, 4))
    points[:, : len(size)] = (positions / size if options.get("normalized") else positions).T
    modes = options.get("address", "clamp")
    modes = [modes] * 3 if isinstance(modes, str) else modes
    is_linear = options.get("filter") == "linear"
    texture = ws.Texture(ws.asarray(host), channels=texels.shape[-1], **options)
    np.testing.assert_allclose(
        sample(texture, points, lane),
        reference(texels, positions, is_linear, modes),
        atol=0.01 if is_linear else 1e-6,
        err_msg=str(options),
    )


@pytest.mark.parametrize(
    ("shape", "channels"), [((13,), 4), ((9,), 1), ((5, 7), 1), ((6, 3), 2), ((3, 4, 5), 4)]
)
def test_every_filter_and_address_mode(device, shape, channels):
    texels = generator(shape).random((*shape, channels), np.float32)
    host = texels if channels > 1 else texels[..., 0]
    for filter, (address, normalized) in itertools.product(
        ("nearest", "linear"),
        [("clamp", 0), ("border", 0), ("clamp", 1), ("border", 1), ("wrap", 1), ("mirror", 1)],
    ):
        check(host, texels, filter=filter, address=address, normalized=normalized)


def test_an_address_mode_for_each_axis(cuda_device):
    host = generator().random((5, 7), np.float32)
    check(host, host[..., None], address=("wrap", "border"), normalized=True, filter="linear")


@pytest.mark.parametrize(
    "dtype", ["uint8", "int8", "uint16", "int16", "int32", "uint32", "float16"]
)
def test_narrow_and_integer_texels(device, dtype):
    host = random(generator(dtype), (4, 6, 4), dtype)
    lane = {"u": "uint", "i": "int", "f": "float"}[host.dtype.kind]
    check(host, host, lane)
    if lane != "float" and host.itemsize < 4:
        scaled = np.maximum(host / np.iinfo(dtype).max, -1)
        check(host, scaled, scaled=True)
        check(host, scaled, scaled=True, filter="linear")


@pytest.mark.parametrize("count", [1000, 300_001])
def test_rows_of_four_become_float4_texels(device, count):
    host = generator(count).random((count, 4), np.float32)
    texture = ws.Texture(host, channels=4)
    assert (texture.size, texture.channels, texture.dtype) == ((count,), 4, np.float32)
    points = np.zeros((POINTS, 4))
    points[:, 0] = rows = np.linspace(0, count - 1, POINTS).astype(int)
    np.testing.assert_array_equal(sample(texture, points, fetch=True), host[rows])
    if device.kind != "opencl":
        check(host, host)
        check(host, host, address="border")


def test_a_texture_is_a_copy_that_set_replaces(device):
    host = generator().random((8, 6), np.float32)
    x = ws.asarray(host)
    texture = ws.Texture(x.T[1:])
    x += 1
    points = np.float32([[2.5, 3.5, 0, 0]] * POINTS)
    assert sample(texture, points)[0, 0] == host[2, 4]
    texture.set(x.T[:-1])
    assert sample(texture, points)[0, 0] == host[2, 3] + 1
    with pytest.raises(ValueError, match=r"size is \(8, 5\).*shape is \(8, 6\)"):
        texture.set(x)
    with pytest.raises(TypeError, match="holds float32"):
        texture.set(np.zeros((5, 8)))


def test_a_recording_keeps_and_refills_its_texture(device):
    x, points = ws.ones((4, 4, 4), ws.float32), ws.ones((POINTS, 4), ws.float32)
    out, kernel = ws.empty((POINTS, 4), ws.float32), find_kernel("float", 4, 2)
    with ws.record() as steps:
        x += x
        kernel(out, points, ws.Texture(x, channels=4), size=POINTS)
    steps.replay(times=3)
    assert_same(out, np.full((POINTS, 4), 8, np.float32))


def test_vector_and_complex_dtypes_bring_their_channels(device):
    host = generator().random((3, 4), np.float32)
    points = np.float32([[1.5, 2.5, 0, 0]] * POINTS)
    assert list(sample(ws.Texture(host.view(np.complex64)), points)[0]) == list(host[2, 2:])
    assert list(sample(ws.Texture(host.view(ws.float4)[:, 0]), points)[0]) == list(host[1])


def test_bad_textures(device):
    x = ws.zeros((4, 3), ws.float32)
    for array, options, error, words in [
        (x.astype("float64"), {}, TypeError, "not float64.*astype"),
        (x, {"channels": 3}, ValueError, "not 3; pad"),
        (x, {"channels": 4}, ValueError, r"length 4.*\(4, 3\)"),
        (x[:0], {}, ValueError, r"\(0, 3\)"),
        (x.reshape(2, 2, 3, 1), {}, ValueError, "1 to 3 axes"),
        (x, {"address": "wrap"}, ValueError, "wrap needs normalized"),
        (x, {"address": "repeat"}, ValueError, "'mirror'.*not 'repeat'"),
        (x, {"filter": "cubic"}, ValueError, "not 'cubic'"),
        (x, {"scaled": True}, TypeError, "scaled, not float32"),
        (x.astype("uint8"), {"filter": "linear"}, TypeError, "uint8.*scaled"),
    ]:
        with pytest.raises(error, match=words):
            ws.Texture(array, **options)
    points, kernel = ws.zeros((1, 4), ws.float32), find_kernel("float", 4, 2)
    with pytest.raises(TypeError, match="is a pointer, but got a texture"):
        kernel(points, ws.Texture(x), ws.Texture(x), size=1)
    with pytest.raises(TypeError, match=r"parameter 3.*got an array"):
        kernel(points, points, x, size=1)
    if device.kind == "opencl":
        with pytest.raises(TypeError, match="1-D texture; declare it as image1d_t"):
            kernel(points, points, ws.Texture(x[0]), size=1)


def test_a_texture_gives_its_content_back(device):
    for shape, channels in (((5,), 1), ((3, 4, 2), 2), ((2, 3, 4, 4), 4)):
        host = np.arange(np.prod(shape), dtype="int16").reshape(shape)
        assert_same(ws.Texture(host, channels=channels).to_array(), host)
