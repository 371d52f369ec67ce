"""Creation, views and transfers."""

import copy
import itertools

import numpy as np
import pytest

import warpsmith as ws
from support import DTYPES, assert_same, generator, random


@pytest.mark.parametrize("dtype", DTYPES)
def test_creation(device, dtype):
    host = random(generator(dtype), (3, 4), dtype)
    x = ws.asarray(host)
    assert_same(x, host)
    assert (x.device, x.ndim, x.size, x.nbytes, x.itemsize) == (
        device,
        2,
        12,
        host.nbytes,
        host.itemsize,
    )
    assert x[1, 2].item() == host[1, 2].item()
    assert_same(ws.zeros((2, 3), dtype), np.zeros((2, 3), dtype))
    assert_same(ws.ones_like(x), np.ones_like(host))
    assert_same(ws.full(5, 2.75, dtype), np.full(5, 2.75, dtype))
    assert_same(ws.eye(3, 5, k=1, dtype=dtype), np.eye(3, 5, 1, dtype))


def test_default_dtypes(device):
    for value in (True, 1, 2**63, 1.5, 1j, np.float32(2)):
        assert_same(ws.full(2, value), np.full(2, value))
        assert_same(ws.asarray(value), np.asarray(value))
    assert ws.empty(1).dtype == ws.float64


@pytest.mark.slow_on_pocl
def test_ranges(device):
    for bounds in [(5,), (0,), (3, -8, -2), (0.5, 4), (0, 1, 0.1), (2**62, 2**62 + 3), (4, 1)]:
        assert_same(ws.arange(*bounds), np.arange(*bounds))
    for dtype in ("uint8", "float32", "complex64"):
        assert_same(ws.arange(9, 1, -3, dtype), np.arange(9, 1, -3, dtype))
    assert_same(ws.arange(0.1, 50, 0.3, "float32"), np.arange(0.1, 50, 0.3, "float32"), ulps=1)
    for bounds in [(0, 1, 7), (2, -3.5, 100, False), (1, 2, 1), (1, 2, 0), (1j, 2, 5)]:
        assert_same(ws.linspace(*bounds), np.linspace(*bounds), ulps=1)
    assert_same(ws.linspace(-5, 5, 7, dtype=int), np.linspace(-5, 5, 7, dtype=int))


def test_bad_creation(device):
    for shape in ((2**32, 2**32), (-2, -3), (1,) * 65, 2**64):
        with pytest.raises(ValueError, match=r"shape|dimensions|fit"):
            ws.empty(shape)
    for data in (["text"], [object()], np.zeros(1, "M8[s]")):
        with pytest.raises(TypeError, match="not supported"):
            ws.asarray(data)
    with pytest.raises(OverflowError, match="300"):
        ws.full(1, 300, ws.uint8)
    with pytest.raises(ValueError, match="step"):
        ws.arange(0, 5, 0)
    with pytest.raises(ValueError, match="order"):
        ws.empty(1, order="X")


def test_every_slice(device):
    host = np.arange(10)
    x = ws.asarray(host)
    bounds = [None, -(2**70), -11, -3, 0, 2, 7, 8, 10, 2**70]
    for index in itertools.starmap(
        slice, itertools.product(bounds, bounds, [None, 3, -1, -3, 2**70])
    ):
        assert_same(x[index], host[index])


def test_indexing(device):
    host = np.arange(60, dtype=np.int32).reshape(3, 4, 5)
    x = ws.asarray(host)
    for index in [(), 1, -1, (1, 2, 3), (..., 1), (None, 2, ..., None), (slice(1), np.int8(-2))]:
        assert_same(x[index], host[index])
        assert x[index].strides == host[index].strides
    for index in [3, -4, (0, 0, 0, 0), (..., ...), 1.5, "a", 2**70]:
        with pytest.raises(IndexError):
            x[index]
    for array in (host, x):
        array[1, ::2] = 7.9
        array[..., 0] = array[None, 0, :, 1]
        array[2, 1] = [5, 4, 3, 2, 1]
    assert_same(x, host)
    assert [row.shape for row in x] == [(4, 5)] * len(x)
    assert_same(next(reversed(x)), host[-1])
    assert_same(x[np.array(1), ws.asarray(2)], host[1, 2])
    assert ws.empty(np.array(3)).shape == (3,)


def test_reshape_gives_a_view_wherever_numpy_does(device):
    host = np.arange(48, dtype=np.int32).reshape(2, 4, 6)
    x = ws.asarray(host)
    views = [lambda a: a, lambda a: a.T, lambda a: a[..., ::2], lambda a: a[::-1, None, 1:3]]
    for view, shape, order in itertools.product(views, [-1, (2, -1), (-1, 1, 3), (2, 2, -1)], "CF"):
        expected = view(host).reshape(shape, order=order)
        assert_same(view(x).reshape(shape, order=order), expected)
        if np.shares_memory(expected, host):
            assert_same(view(x).reshape(shape, order=order, copy=False), expected)
        else:
            with pytest.raises(ValueError, match="needs a copy"):
                view(x).reshape(shape, order=order, copy=False)
    for shape in ((5, -1), (-1, -1), 47, (0, -1)):
        with pytest.raises(ValueError, match="shape"):
            x.reshape(shape)


def test_other_views(device):
    host = random(generator(), (3, 4), "float32")
    x = ws.asarray(host)
    for dtype in ("uint8", "int32", "complex64"):
        assert_same(x.view(dtype), host.view(dtype))
    assert_same(ws.permute_dims(x, (-1, 0)), host.T)
    with pytest.raises(ValueError, match="contiguous last axis"):
        x.T.view("uint8")
    with pytest.raises(np.exceptions.AxisError):
        x.transpose(0, 2)
    with pytest.raises(ValueError, match="repeated"):
        x.transpose(0, 0)


def test_broadcast_views_cannot_be_written(device):
    x = ws.arange(3)
    view = ws.broadcast_to(x, (2, 3))
    assert_same(view, [[0, 1, 2]] * 2)
    writes = [lambda: view.fill(1), lambda: view.set(1), lambda: ws.add(x, 1, out=view)]
    for write in [*writes, lambda: view.T.__setitem__(0, 1), lambda: view.__iadd__(1)]:
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert_same(x, [0, 1, 2])


def test_copies_only_where_needed(device):
    x = ws.asarray(np.arange(6).reshape(2, 3))
    turned = x.T
    assert ws.asarray(turned) is turned
    assert ws.ascontiguousarray(x) is x
    assert turned.astype(int, copy=False) is turned
    copies = [turned.copy(), ws.ascontiguousarray(turned), ws.array(turned), turned.astype(int)]
    assert {array.strides for array in copies} == {(16, 8)}
    copies += [turned.copy("F"), copy.deepcopy(turned)]
    x.fill(0)
    for array in copies:
        assert_same(array, np.arange(6).reshape(2, 3).T)
    with pytest.raises(ValueError, match="copy"):
        ws.asarray(x, float, copy=False)


VIEWS = [lambda a: a, lambda a: a.T, lambda a: a[::-1], lambda a: a[:, ::-1].T]


@pytest.mark.parametrize("side", [7, 2200], ids=["small", "in pieces"])
@pytest.mark.slow_on_pocl
def test_transfers_between_any_layouts(device, side):
    values = random(generator(), (side, 2 * side), "int32")
    assert_same(ws.asarray(values[::2, ::-1]), values[::2, ::-1])
    for ours, theirs in [*zip(VIEWS, VIEWS[::-1], strict=True), (VIEWS[0], VIEWS[1])]:
        for base in (ws.zeros((side, side), "int32"), ws.zeros(values.shape, "int32")[:, ::2]):
            source, target = theirs(values[:, side:]), theirs(np.empty((side, side), "int32"))
            ours(base).set(source)
            np.testing.assert_array_equal(ours(base.get()), source)
            assert ours(base).get(out=target) is target
            np.testing.assert_array_equal(target, source)


def test_uploads_convert_and_broadcast(device):
    x = ws.empty((2, 3), ws.float32, order="F")
    x.set(np.arange(3))
    assert_same(x, np.float32([[0, 1, 2]] * 2))
    assert np.asarray(x).flags.c_contiguous
    assert_same(ws.asarray(np.arange(3, dtype=">i4")), np.int32([0, 1, 2]))
    with pytest.raises(ValueError, match=r"\(4,\) into shape \(2, 3\)"):
        x.set(np.zeros(4))
    with pytest.raises(TypeError, match="complex"):
        x.set(np.zeros(3, complex))
    small = ws.empty(2, ws.uint8)
    small.set(np.array([1, 255]))
    with pytest.raises(TypeError, match="float32 values in a uint8"):
        small.set(x[0, :2])
    for values, error in (([1.5, 2], TypeError), (np.array([1, 256]), OverflowError)):
        with pytest.raises(error, match="uint8"):
            small.set(values)
    assert_same(small, np.uint8([1, 255]))
    with pytest.raises(ValueError, match="shape"):
        x.get(out=np.empty(6, np.float32))


def test_empty_arrays(device):
    x = ws.asarray(np.empty((0, 3), np.float32))
    assert_same((x + ws.ones(3, ws.float32)).T.reshape(-1, 5), np.empty((0, 5), np.float32))


def test_python_numbers(device):
    x = ws.asarray(3)
    assert (int(x), float(x), complex(x), bool(x), range(9)[x]) == (3, 3.0, 3 + 0j, True, 3)
    assert f"{x:.1f}" == "3.0"
    assert (f"{x}", repr(x)) == ("3", f"Array(3, dtype=int64, device='{device}')")
    for convert, error in ((bool, ValueError), (float, TypeError)):
        with pytest.raises(error, match=r"\(2,\)"):
            convert(ws.zeros(2))
    for convert in (len, iter, hash):
        with pytest.raises(TypeError):
            convert(x)


@pytest.mark.parametrize("other", ws.devices(), ids=str)
def test_two_devices(device, other):
    host = random(generator(), (4, 6), "float32")
    x = ws.asarray(host)[::-1].T
    moved = x.to_device(other)
    assert moved.device is other
    assert_same(moved, host[::-1].T)
    assert_same(ws.asarray(x, ws.float64, device=other), host[::-1].T.astype(float))
    if other is not device:
        with pytest.raises(ValueError, match="to_device"):
            x + moved
