"""The elementwise engine on every kind of layout."""

import numpy as np
import pytest

import warpsmith as ws
from support import LAYOUTS, assert_same, generator, random

SIZES = ["uint8", "int16", "float32", "float64", "complex128"]


def check_layout(name, dtypes):
    """Also checks that nothing around the output, or in the inputs, has changed."""
    rng, hosts, arrays = generator(name, dtypes), [], []

    def new_host(*shape):
        hosts.append(random(rng, shape, dtypes[len(hosts)]))
        return hosts[-1]

    def new_array(*shape):
        arrays.append(ws.asarray(hosts[len(arrays)]))
        return arrays[-1]

    expected, actual = LAYOUTS[name](new_host), LAYOUTS[name](new_array)
    np.add(*expected)
    ws.add(*actual)
    for array, host in zip(arrays, hosts, strict=True):
        assert_same(array, host)


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("dtype", SIZES)
def test_layout(device, name, dtype):
    check_layout(name, [dtype] * 3)


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_with_mixed_sizes(device, name):
    check_layout(name, ["uint8", "int16", "float32"])


def test_sizes_around_block_boundaries(device):
    host = random(generator(), 140_000, "float32")
    x = ws.asarray(host)
    for size in (1, 3, 4, 5, 1023, 1024, 1025, 4097, 65535, 65536, 65537, 131073):
        for start in (0, 1):
            assert_same(x[start : start + size] * 2, host[start : start + size] * 2)


def random_view(rng, base, shape):
    order = rng.permutation(len(shape))
    steps = rng.choice([1, 1, 2, -1], len(shape))
    index = tuple(slice(None, None, int(step)) for step in steps)
    whole = [shape[axis] * abs(int(step)) for axis, step in zip(order, steps, strict=True)]
    start = int(rng.integers(20))
    return [
        array[start : start + int(np.prod(whole))]
        .reshape(whole)[index]
        .transpose(np.argsort(order).tolist())
        for array in base
    ]


@pytest.mark.parametrize("seed", range(6))
def test_random_views_of_one_buffer(device, seed):
    """Inputs and output overlap at random; the result is as if the inputs were copied first."""
    rng = generator(seed)
    for _ in range(4):
        shape = [int(n) for n in rng.choice([1, 2, 5, 16, 40], rng.integers(1, 4))]
        host = random(rng, 8 * int(np.prod(shape)) + 20, "int32")
        base = ws.asarray(host)
        (a, x), (b, y), (c, z) = (random_view(rng, (host, base), shape) for _ in range(3))
        c[...] = a - b
        ws.subtract(x, y, out=z)
        assert_same(base, host)


def test_row_major_plus_column_major(device):
    host = np.arange(6).reshape(2, 3)
    total = ws.asarray(host) + ws.asarray(host, order="F")
    assert_same(total, [[0, 2, 4], [6, 8, 10]])
    assert total.strides == host.strides


def test_an_array_with_its_transpose(device):
    host = generator().integers(3, size=(512, 512)).astype(np.float32)
    x = ws.asarray(host)
    assert_same(x + x.T, host + host.T)
    assert_same(x == x.T, host == host.T)
    assert_same(x.T.astype(ws.int16), host.T.astype(np.int16))
    x += x.T
    assert_same(x, host + host.T)


@pytest.mark.parametrize(
    ("dtype", "side", "width"), [("uint8", 416, 160), ("uint8", 417, 161), ("uint16", 417, 161)]
)
def test_small_elements_beside_a_transpose(device, dtype, side, width):
    """Rows are aligned or not, and the last tiles are partly empty."""
    host = generator().integers(0, 256, (3, side, side), dtype)
    x = ws.asarray(host)
    for array in (host, x):
        out, other, turned = array[0, :150, :width], array[1, :150], array[2, :width, :150].T
        out += turned
        for direct in (other[:, 3:], other[:, ::2], other[0], other[:, :1]):
            out ^= np.add(direct[..., :width], turned, out=np.empty_like(out))
    assert_same(x, host)


def test_overlapping_assignment(device):
    host = np.arange(100_000, dtype=np.int32)
    x = ws.asarray(host)
    for array in (host, x):
        array[4:] = array[:-4]
        array[:] = array[::-1]
        array -= array[7]
    assert_same(x, host)


def test_unaligned_elements(device):
    host = generator().integers(0, 60, 4004, np.uint8)
    raw = ws.asarray(host)
    for array in (host, raw):
        array[1:4001].view(np.float32)[:] *= 2
    assert_same(raw, host)


def test_only_the_result_is_allocated(device):
    m, n = ws.ones((512, 512), ws.float32), ws.ones((512, 512), ws.int16)
    device.trim()
    before = device.memory().used
    result = m + n.T
    m[:, :256] += m[:, 256:]
    m[::2] *= m[1::2]
    m += m
    assert device.memory()[:2] == (before + result.nbytes, 0)


def test_sizes_and_values_do_not_recompile(device):
    def work(size):
        (ws.ones(size, ws.float32) * size)[1:].get()

    work(100)
    work(100)  # small work fuses the second time
    before = ws.cache_info()
    for size in range(101, 200):
        work(size)
    assert ws.cache_info() == before


def test_more_than_32_bits_of_elements(device):
    if not device.is_gpu:
        pytest.skip("it needs more than 8 GiB")
    x = ws.zeros(2**32 + 5, ws.int8)
    x += 1
    x[-3:] = 7
    assert_same(x[2**32 :], np.int8([1, 1, 7, 7, 7]))
    assert_same(x[:: 2**31], np.int8([1, 1, 1]))
    square = x[: 2**32].reshape(2**16, 2**16)
    square[-1, 5] = 3
    total = square.T + ws.arange(2**16, dtype=ws.int32).astype(ws.int8)
    assert_same(total[5, -2:], np.int8([-1, 2]))
    host = x.get()
    assert host[: 2**32 - 2**16].min() == host[: 2**32 - 2**16].max() == 1
    del x, square, total
    device.trim()


def test_strides_beyond_32_bits():
    """Untouched pages cost nothing, so this fits the cpu device."""
    x = ws.empty(2**32 + 5, ws.int8, device="cpu")
    x[:: 2**31] = 1
    x[:: 2**31] += x[:: 2**31]
    assert_same(x[:: -(2**31)][:0], np.int8([]))
    assert_same(x[2**32], np.int8(2))
    del x
    ws.Device("cpu").trim()
