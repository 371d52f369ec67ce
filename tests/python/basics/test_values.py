"""Where NumPy gives a scalar, we give an Array that behaves as one."""

import copy
import pickle

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, make_kernel


def test_elements_swap(device):
    x = ws.asarray([3, 1, 2])
    x[0], x[1] = x[1], x[0]
    assert x.tolist() == [1, 3, 2]


def test_elements_keep_their_values(device):
    x, log = ws.zeros((2, 2), ws.int32), []
    for _ in range(3):
        log += [x[0, 0], x[1][1], *x[0]]
        x += 1
    assert [int(each) for each in log] == [0] * 4 + [1] * 4 + [2] * 4


MAKERS = {
    "element": lambda x: x[1],
    "element at an array": lambda x: x[x.argmax()],
    "iteration": lambda x: next(iter(x)),
    "sum": lambda x: x.sum(),
    "nanmax": np.nanmax,
    "arithmetic": lambda x: x[0, ...] + 1,
    "function": lambda x: np.abs(x[0, ...]),
    "product": lambda x: x @ x,
    "dot": lambda x: x.dot(x),
    "take": lambda x: x.take(2),
    "search": lambda x: x.searchsorted(2),
    "median": lambda x: np.median(x.astype("float32")),
    "norm": lambda x: np.linalg.norm(x[2:].astype("float32")),
    "cast": lambda x: x.sum().astype("float32"),
    "copy": lambda x: copy.copy(x.sum()),
    "pickle": lambda x: pickle.loads(pickle.dumps(x.sum())),
    "real": lambda x: x.sum().real,
    "empty index": lambda x: x[0, ...][()],
}


@pytest.mark.parametrize("name", MAKERS)
def test_updating_a_value_binds_another(device, name):
    host = np.int32([1, 2, 4])
    x = ws.asarray(host)
    value, expected = MAKERS[name](x), MAKERS[name](host)
    first = value
    value += 1
    assert_same(first, expected)
    assert_same(value, expected + 1)
    assert_same(x, host)
    assert ws.isscalar(first)
    assert hash(first) == hash(expected)


def test_an_update_may_change_the_dtype_and_the_shape(device):
    x = ws.arange(4)
    total = x.sum()
    total /= 4
    assert total.item() == 1.5
    total += x
    assert total.tolist() == [1.5, 2.5, 3.5, 4.5]


@pytest.mark.parametrize(
    "convert",
    [ws.asarray, ws.array, ws.copy, ws.ravel, ws.atleast_1d, lambda s: s[...], lambda s: s[None]],
)
def test_an_array_made_of_a_value_is_apart_from_it(device, convert):
    for value in (ws.arange(4).sum(), ws.arange(7)[6]):
        alias = array = convert(value)
        array += 1
        assert (value.item(), alias.item()) == (6, 7)


def test_arrays_of_no_dimensions_are_still_arrays(device):
    x = ws.arange(3)
    view, zero = x[1, ...], ws.zeros(())
    alias = zero
    view += 5
    zero += 1
    assert (x.tolist(), alias.item()) == ([0, 6, 2], 1)
    for array in (view, zero, x):
        assert not ws.isscalar(array)
        with pytest.raises(TypeError, match="unhashable"):
            hash(array)


def test_values_are_keys(device):
    x = ws.asarray([1, 2, 1, 3], ws.float32)
    assert len(set(x)) == 3
    assert {1: "one"}[x[2]] == "one"
    missing = ws.asarray([np.nan], ws.float32)[0]
    assert hash(missing) == hash(missing)


def test_a_write_to_an_element_is_refused_and_not_lost(device):
    x = ws.zeros(2, ws.float32)
    kernel = make_kernel("GLOBAL float *a", "a[i] = 1")
    for write in (
        lambda: ws.add(1, 2, out=x[0]),
        lambda: x[0].fill(1),
        lambda: x[0].set(1),
        lambda: kernel(x[0], size=1),
    ):
        with pytest.raises(ValueError, match="read-only"):
            write()
    kernel(x[1, ...], size=1)
    assert x.tolist() == [0, 1]


def test_a_recording_updates_values_in_place(device):
    x = ws.arange(4)
    total, element = x.sum(), x[2]
    with ws.record() as steps:
        total += 1
        element *= 2
        x[0] += 1
    steps.replay(times=3)
    assert (total.item(), element.item(), x.tolist()) == (9, 16, [3, 1, 2, 3])


def test_a_record_stays_a_view(device):
    p = ws.zeros(2, [("a", "i4")])
    p[1]["a"] = 3
    assert p["a"].tolist() == [0, 3]
