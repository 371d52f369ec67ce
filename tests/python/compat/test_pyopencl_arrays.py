"""The PyOpenCL replacement: arrays, and the kernels that are made from expressions."""

import math

import numpy as np
import pytest
from compat_support import same, sample
from pyopencl_support import cl, cla, cltypes, differs, load, tools
from pyopencl_support import queue as queue

import warpsmith as ws

algorithm, clmath, clrandom, elementwise, reduction, scan = map(
    load, ["algorithm", "clmath", "clrandom", "elementwise", "reduction", "scan"]
)


def test_operators_give_pyopencls_dtypes(queue):
    f, i = sample(100), sample(100, np.int32, 1)
    x, n = cla.to_device(queue, f), cla.to_device(queue, i)
    same(2 * x + x, 3 * f)
    same(n / n, i / i)
    same(x > 4, (f > 4).astype(np.int8))
    same(cla.sum(n), i.sum(dtype=np.int32))
    same(cla.dot(x, x), f @ f)
    same(cla.max(x, initial=20), np.float32(20))
    same(x.any(), np.int8(1))
    x += 1
    same(x, f + 1)
    assert (x + x).queue is queue


def test_layouts_views_and_buffers(queue):
    host = np.asfortranarray(sample((4, 6)))
    x = cla.to_device(queue, host)
    assert (x + x).strides == x.strides == host.strides
    assert (x.nbytes, x.data.size, (x + x).data.size) == (96, 96, 96)
    column = x[:, 2]
    assert (column.offset, column.base_data) == (32, x.data)
    with pytest.raises(cla.ArrayHasOffsetError):
        _ = column.data
    column.fill(0)
    host[:, 2] = 0
    same(cla.Array(queue, (6, 4), np.float32, data=x.data), host.T)
    same(cla.Array(queue, 2, np.float32, data=x.data, offset=4), host[1:3, 0])
    mapped = x.map_to_host()
    mapped[1, 1] = host[1, 1] = -5
    mapped.base.release(queue)
    assert (x.with_queue(None).get(queue) == host).all()
    assert cla.empty(queue, 0, np.float32).data is None
    assert repr(cla.to_device(queue, np.int32([1, 2]))) == "cl.Array([1, 2], dtype=int32)"


@differs("needs contiguous arrays of one shape")
def test_strides_and_broadcasting_are_right(queue):
    host = sample((6, 6))
    x = cla.to_device(queue, host)
    same(x + x.T, host + host.T)
    same(x[::2] + x[1], host[::2] + host[1])
    same(clmath.erf(x[:, 1]), np.float32([math.erf(v) for v in host[:, 1]]), 1e-5)


@differs("has no Warpsmith arrays")
def test_conversion_shares_memory(queue):
    x = cla.zeros(queue, 4, np.float32)
    native = ws.asarray(x)
    native[1] = 5
    cla.to_device(queue, native)[2] = 7
    same(x, np.float32([0, 5, 7, 0]))


def test_functions_of_arrays(queue):
    f, at = sample(12), np.int32([3, 0, 7])
    x, indices = cla.to_device(queue, f), cla.to_device(queue, at)
    same(cla.arange(queue, 1, 7, 2, dtype=np.int32), np.int32([1, 3, 5]))
    same(cla.concatenate([x, x[:2]]), np.concatenate([f, f[:2]]))
    same(cla.take(x, indices), f[at])
    same(cla.subset_max(indices, x), f[at].max())
    same(cla.if_positive(x - 4, x, cla.zeros_like(x)), np.where(f > 4, f, 0))
    same(cla.cumsum(x), f.cumsum())
    same(cla.multi_put([x[:3]], indices, out=[cla.zeros(queue, 8, np.float32)])[0][3], f[0])
    same(clmath.sqrt(x), np.sqrt(f), 1e-6)
    fraction, whole = clmath.modf(x)
    same(fraction, np.modf(f)[0])
    same(whole, np.modf(f)[1])


def test_an_allocator_gives_the_memory(queue):
    sizes = []

    def allocate(size):
        sizes.append(size)
        return cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, size)

    x = cla.to_device(queue, sample(10), allocator=allocate)
    same(x + x, 2 * sample(10))
    assert sizes == [40, 40]


def test_random_numbers(queue):
    generator = clrandom.PhiloxGenerator(queue.context, seed=1)
    first = generator.uniform(queue, 20000, np.float32, a=2, b=4).get()
    assert 2 <= first.min() < 2.01 < 3.99 < first.max() <= 4
    again = clrandom.PhiloxGenerator(queue.context, seed=1).uniform(
        queue, 20000, np.float32, a=2, b=4
    )
    same(again, first)
    normal = generator.normal(queue, 20000, np.float32, mu=5, sigma=2).get()
    assert abs(normal.mean() - 5) < 0.1 > abs(normal.std() - 2)
    assert set(clrandom.rand(queue, 1000, np.int32, a=1, b=4).get()) == {1, 2, 3}


def test_elementwise_kernels(queue):
    f, z = sample(50), sample(50, np.complex64)
    x, y = cla.to_device(queue, f), cla.zeros(queue, 50, np.float32)
    body = "if (i == 0) PYOPENCL_ELWISE_CONTINUE; y[i] = twice(a) * x[i] - x[i - 1]"
    step = elementwise.ElementwiseKernel(
        queue.context, "float a, float *x, float *y", body, preamble="#define twice(v) (2 * (v))"
    )
    step(1.5, x, y).wait()
    expected = np.append(np.float32(0), 3 * f[1:] - f[:-1])
    same(y, expected)
    step(0, x, y, range=slice(10, 20, 2))
    expected[10:20:2] = -f[9:19:2]
    same(y, expected)
    w = cla.to_device(queue, z)
    body = "w[i] = cfloat_divide(cfloat_exp(w[i]), cfloat_sqrt(cfloat_neg(w[i])))"
    preamble = "#include <pyopencl-complex.h>"
    elementwise.ElementwiseKernel(queue.context, "cfloat_t *w", body, preamble=preamble)(w)
    same(w, np.exp(z) / np.sqrt(-z), 1e-5)


def test_vectors(queue):
    host = sample((9, 4)).view(cltypes.float4)[:, 0]
    x = cla.to_device(queue, host)
    kernel = elementwise.ElementwiseKernel(
        queue.context, "float4 *x, float4 by", "x[i] = x[i].wzyx * by"
    )
    kernel(x, cltypes.make_float4(1, 2, 3, 4))
    assert x.dtype == x[1:].dtype == cltypes.float4
    assert (x.get()["s1"] == 2 * host["z"]).all()
    assert (cltypes.float3.itemsize, cltypes.int16.itemsize) == (16, 64)
    assert cltypes.filled_int3(7).tolist() == (7, 7, 7, 0)


def test_structs_match_and_reduce(queue):
    wide, _ = tools.match_dtype_to_c_struct(
        queue.device, "wide", np.dtype([("a", "u1"), ("v", cltypes.float4), ("r", "f4", 2)])
    )
    assert ([wide.fields[name][1] for name in "avr"], wide.itemsize) == ([0, 16, 32], 48)
    span, preamble = tools.match_dtype_to_c_struct(
        queue.device, "span", np.dtype([("low", "f4"), ("high", "f4")])
    )
    span = tools.get_or_register_dtype("span", span)
    preamble += "span make(float low, float high) { span s = {low, high}; return s; }"
    extent = reduction.ReductionKernel(
        queue.context,
        span,
        "make(INFINITY, -INFINITY)",
        "make(min(a.low, b.low), max(a.high, b.high))",
        "make(x[i], x[i])",
        "__global const float *x",
        preamble=preamble,
    )
    f = sample(5000) * np.arange(5000, dtype="f4")
    assert extent(cla.to_device(queue, f)).get().item() == (f.min(), f.max())
    part, event = extent(cla.to_device(queue, f), slice=slice(10, 20), return_event=True)
    event.wait()
    assert part.get().item() == (f[10:20].min(), f[10:20].max())


def test_scans(queue):
    host = sample(5000, np.int32)
    x, out = cla.to_device(queue, host), cla.zeros(queue, 5000, np.int32)
    segmented = scan.GenericScanKernel(
        queue.context,
        np.int32,
        "__global int *x, __global int *out",
        "x[i]",
        "across_seg_boundary ? b : a + b",
        "0",
        "out[i] = item * 1000 + prev_item;",
        is_segment_start_expr="i % 10 == 0",
    )
    segmented(x, out).wait()
    sums = host.reshape(-1, 10).cumsum(1, dtype=np.int32).ravel()
    same(out, sums * 1000 + sums - host)
    same(
        scan.ExclusiveScanKernel(queue.context, np.int32, "a + b", "0")(x, out),
        host.cumsum(dtype="i4") - host,
    )


@differs("needs a neutral element")
def test_an_inclusive_scan_needs_no_neutral_element(queue):
    host = -sample(3000, np.int32)
    largest = scan.InclusiveScanKernel(queue.context, np.int32, "max(a, b)")
    same(largest(cla.to_device(queue, host)), np.maximum.accumulate(host))


def test_algorithms(queue):
    host = sample(3000, np.int32)
    x = cla.to_device(queue, host)
    large, small, count, _ = algorithm.partition(x, "ary[i] > least", [("least", np.int32(4))])
    assert count.dtype == np.uint32
    count = count.get().item()
    same(large[:count], host[host > 4])
    same(small[: 3000 - count], host[host <= 4])
    for function, text, expected in (
        (algorithm.remove_if, "ary[i] % 2", host[host % 2 == 0]),
        (algorithm.unique, "a == b", host[np.diff(host, prepend=0) != 0]),
    ):
        kept, count, _ = function(x, text)
        same(kept[: count.get().item()], expected)
    sort = algorithm.RadixSort(queue.context, "int *ids, float *loads", "ids[i]", ["ids", "loads"])
    values = sample(3000, seed=3)
    (keys, moved), _ = sort(x, cla.to_device(queue, values), key_bits=4)
    same(keys, np.sort(host))
    same(moved, values[host.argsort(kind="stable")])


@differs("does not check")
def test_a_kernel_refuses_an_array_with_gaps(queue):
    x = cla.zeros(queue, (4, 4), np.float32)
    source = "kernel void k(global float *a) { a[get_global_id(0)] = 1; }"
    kernel = cl.Program(queue.context, source).build().k
    with pytest.raises((ValueError, cl.LogicError), match="not contiguous"):
        kernel(queue, (4,), None, x[:, 0])
    kernel(queue, (4,), None, x[1])
    assert x.get().sum(1).tolist() == [0, 4, 0, 0]


def test_an_update_that_would_lose_its_values_is_refused(queue):
    whole, real = cla.to_device(queue, np.int32([7, 9])), cla.to_device(queue, np.float32([7, 9]))
    with pytest.raises(TypeError):
        whole /= 2
    with pytest.raises(TypeError):
        real /= 1j
    real /= 2
    same(real, np.float32([3.5, 4.5]))


def test_fewer_values_than_indices_repeat(queue):
    x = cla.zeros(queue, 7, np.float32)
    x[cla.to_device(queue, np.arange(5, 0, -1))] = cla.to_device(queue, np.float32([1, 2, 3]))
    same(x, np.float32([0, 2, 1, 3, 2, 1, 0]))
