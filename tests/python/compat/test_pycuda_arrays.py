"""pycuda.gpuarray, cumath and curandom."""

import pickle

import numpy as np
import pytest
from compat_support import same, sample
from numpy.testing import assert_array_equal
from pycuda_support import context as context
from pycuda_support import cuda, differs, gpuarray, load

import warpsmith as ws

cumath, curandom = load("cumath"), load("curandom")
to_gpu = gpuarray.to_gpu


def test_attributes_and_transfers():
    host = np.asfortranarray(sample((3, 4)))
    x = to_gpu(host)
    assert (x.shape, x.dtype, x.size, x.ndim, x.nbytes, len(x)) == ((3, 4), "f4", 12, 2, 48, 3)
    assert (x.strides, x.mem_size, x.ptr) == (host.strides, 12, int(x.gpudata))
    assert (x.flags.c_contiguous, x.flags.f_contiguous, x.flags.forc) == (False, True, True)
    assert isinstance(x.gpudata, cuda.DeviceAllocation)
    assert x.get().flags.f_contiguous
    assert str(x) == str(host)
    target = np.empty_like(host)
    assert x.get(target) is target
    assert_array_equal(target, host)
    same(x.copy(), host)
    with pytest.raises(ValueError, match="size"):
        x.set(sample(5))
    stream, locked = cuda.Stream(), cuda.pagelocked_zeros(4, np.float32)
    y = gpuarray.to_gpu_async(sample(4), stream=stream)
    y.get_async(stream, locked)
    stream.synchronize()
    assert_array_equal(locked, sample(4))


def test_creation():
    same(gpuarray.zeros((2, 3), np.float32), np.zeros((2, 3), np.float32))
    same(gpuarray.ones(3, np.float32), np.ones(3, np.float32))
    same(gpuarray.arange(2, 9, 3, dtype=np.float32), np.float32([2, 5, 8]))
    like = gpuarray.empty((2, 3), np.float32, order="F")
    assert gpuarray.empty_like(like).strides == (4, 8)
    same(gpuarray.ones_like(like), np.ones((2, 3), np.float32))
    same(like.fill(2.5), np.full((2, 3), 2.5, np.float32))
    assert gpuarray.empty(0, np.float32).get().shape == (0,)


def test_an_array_over_given_memory():
    host = sample(12)
    memory = cuda.to_device(host)
    same(gpuarray.GPUArray((3, 4), np.float32, gpudata=memory), host.reshape(3, 4))
    same(gpuarray.GPUArray(4, np.float32, gpudata=int(memory) + 32), host[8:])


def test_views():
    host = sample((4, 6))
    x = to_gpu(host)
    same(x[1], host[1])
    same(x[1:3, 2:5], host[1:3, 2:5])
    same(x[..., 2], host[..., 2])
    same(x.T, host.T)
    same(x.reshape(2, -1, 3).transpose((1, 0, 2)), host.reshape(2, -1, 3).transpose(1, 0, 2))
    same(x[None].squeeze().ravel(), host.ravel())
    same(x.view(np.int32), host.view(np.int32))
    assert x[1].ptr == x.ptr + 24
    x[0] = x[3]
    x[1:3, :2] = np.zeros((2, 2), np.float32)
    host[0], host[1:3, :2] = host[3], 0
    same(x, host)
    with pytest.raises(IndexError):
        x[4]


def test_arithmetic():
    a, b = sample(100), sample(100, seed=1)
    x, y = to_gpu(a), to_gpu(b)
    same(2 * x + y - 1, 2 * a + b - 1)
    same(3 - x * y, 3 - a * b)
    same(x / y, a / b, 1e-6)
    same(x**2, a**2, 1e-6)
    same(abs(-x), a)
    same(x.mul_add(2, y, 3), 2 * a + 3 * b)
    alias = x
    x += y
    x *= 2
    same(alias, (a + b) * 2)


def test_result_dtypes():
    a, n = sample(10), sample(10, np.int32)
    x, k = to_gpu(a), to_gpu(n)
    same(x > 4, (a > 4).astype(np.float32))
    same(x + k, a + n)
    same(k < x, (n < a).astype(np.float64))
    same(k / k[:], np.ones(10, np.int32))
    same(x.astype(np.int32), a.astype(np.int32))
    same(gpuarray.sum(k), n.sum(dtype=np.int32))


def test_complex():
    c = sample(10, np.complex64)
    z = to_gpu(c)
    same(z.real, c.real)
    same(z.imag, c.imag)
    same(z * z.conj(), c * c.conj())
    same(abs(z), abs(c), 1e-6)


def test_selection_and_joining():
    a, b = sample(20), sample(20, seed=1)
    x, y = to_gpu(a), to_gpu(b)
    same(gpuarray.if_positive(x - y, x, y), np.maximum(a, b))
    same(gpuarray.minimum(x, y), np.minimum(a, b))
    same(gpuarray.concatenate((x, y)), np.concatenate((a, b)))
    same(gpuarray.stack((x, y)), np.stack((a, b)))


def test_reductions():
    a = sample((30, 40))
    x, chosen = to_gpu(a), np.int32([5, 1, 900])
    same(gpuarray.sum(x), a.sum())
    same(gpuarray.max(x), a.max())
    same(gpuarray.dot(x, x), (a * a).sum())
    same(gpuarray.subset_sum(to_gpu(chosen), x), a.ravel()[chosen].sum())


@differs("reads memory in order, whatever the strides, and does not broadcast")
def test_strides_and_broadcasting():
    a = sample((5, 5))
    x = to_gpu(a)
    same(x + x.T, a + a.T)
    same(x[..., None, 2], a[..., None, 2])
    same(x[::2, ::-1] * x[0], a[::2, ::-1] * a[0])
    same(gpuarray.sum(x[:, 1]), a[:, 1].sum())
    x[:, 1].fill(0)
    x.T.set(x.get())
    a[:, 1] = 0
    same(x, a.T)


@differs("is not Warpsmith")
def test_conversion_shares_memory():
    x = to_gpu(sample(4))
    native = ws.asarray(x)
    native += 1
    back = gpuarray.to_gpu(native)
    back *= 2
    same(x, 2 * (sample(4) + 1))


@differs("fails on several of these")
def test_mixed_dtypes_orders_and_streams():
    a, n, stream = np.asfortranarray(sample((3, 4))), np.int32([7, -7, 0]), cuda.Stream()
    x, k = to_gpu(a), to_gpu(n)
    assert (x + x).strides == (x > 0).strides == cumath.sqrt(x, stream).strides == a.strides
    same(np.float64(2) * x, 2 * a.astype(np.float64))
    same(k / 2, np.int32([3, -3, 0]))
    same(gpuarray.maximum(k, 2.5, stream=stream), np.int32([7, 2, 2]))
    same(gpuarray.where(k, k, 5), np.int32([7, -7, 5]))
    same(gpuarray.logical_and(k, 1), n != 0)
    same(cumath.sqrt(abs(k)), np.int32([2, 2, 0]))
    k *= 1.5
    same(k, np.int32([10, -10, 0]))
    at = to_gpu(np.int32([2, 0, 1]))
    same(gpuarray.multi_take_put([k], at, at[::-1], 3)[0], np.int32([10, 0, -10]))
    same(pickle.loads(pickle.dumps(x)), a)
    x.gpudata.free()
    with pytest.raises(cuda.LogicError, match="freed"):
        x + 1


def test_cumath():
    a = sample(50)
    x, out = to_gpu(a), gpuarray.empty(50, np.float32)
    same(cumath.exp(x), np.exp(a), 1e-5)
    assert cumath.floor(x, out=out) is out
    same(out, np.floor(a))
    for actual, expected in zip(cumath.modf(x), np.modf(a), strict=True):
        same(actual, expected)
    fraction, exponent = cumath.frexp(x)
    same(exponent, np.frexp(a)[1].astype(np.float32))
    same(cumath.ldexp(fraction, exponent), a)


def test_vector_types():
    vec = gpuarray.vec
    assert (vec.float4.itemsize, vec.int2.names) == (16, ("x", "y"))
    host = np.array([vec.make_float4(1, 2, 3, 4)] * 3, vec.float4)
    same(to_gpu(host)[1:], host[1:])


def test_rand():
    first, second = (curandom.rand((100, 100)).get() for _ in range(2))
    assert first.dtype == np.float32
    assert 0 <= first.min() <= first.max() <= 1
    assert abs(first.mean() - 0.5) < 0.03
    assert (first != second).any()


def test_generator():
    def seeds(count):
        return to_gpu(np.full(count, 7, np.int32))

    first, second = (curandom.XORWOWRandomNumberGenerator(seeds) for _ in range(2))
    normal = first.gen_normal(20000, np.float32).get()
    assert_array_equal(normal, second.gen_normal(20000, np.float32).get())
    assert abs(normal.mean()) < 0.05
    assert abs(normal.std() - 1) < 0.05
    x = gpuarray.empty(20000, np.float64)
    first.fill_uniform(x)
    assert abs(x.get().mean() - 0.5) < 0.02
    assert abs(np.log(first.gen_log_normal(20000, np.float32, 1, 0.5).get()).mean() - 1) < 0.03
    assert abs(first.gen_poisson(20000, np.uint32, 4).get().mean() - 4) < 0.1
    assert first.gen_uniform(20000, np.int32).get().min() < -(2**30)
