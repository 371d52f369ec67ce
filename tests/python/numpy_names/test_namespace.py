"""The namespace as a whole: what is left out, lazy loading and NumPy's dispatch."""

import operator
import pickle

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, need, run_script


def test_a_name_that_is_left_out_says_what_to_use():
    with pytest.raises(AttributeError, match=r"leaves out NumPy's ma; .*nanmean"):
        _ = ws.ma
    with pytest.raises(AttributeError, match=r"leaves out NumPy's is_busday; .*get\(\)"):
        _ = ws.is_busday
    for name in "lib.format", "random.mtrand", "testing.measure", "polynomial.legendre.pu":
        with pytest.raises(AttributeError, match="leaves out NumPy's"):
            operator.attrgetter(name)(ws)
    with pytest.raises(AttributeError, match="has no attribute 'nonsense'"):
        _ = ws.nonsense


def test_rare_topics_load_on_first_use():
    script = """import sys
assert not {"warpsmith._index.editing", "warpsmith.random", "warpsmith.testing"} & {*sys.modules}
from warpsmith import *
print(insert is ws.insert, random.rand is ws.random.rand)"""
    assert run_script(script).stdout == "True True\n"


def test_functions_pickle_by_name():
    for function in (ws.sum, ws.amax, ws.nansum, ws.sort, ws.insert):
        assert pickle.loads(pickle.dumps(function)) is function
    assert "sum" in ws.sum.__doc__


@pytest.mark.parametrize("setting", [ws.errstate, ws.seterr])
def test_raising_on_floating_point_errors_is_refused(setting):
    before = np.geterr()
    with pytest.raises(NotImplementedError, match="divide='raise'"):
        setting(divide="raise")
    assert np.geterr() == before


def test_numpys_functions_dispatch(device):
    host = np.arange(6, dtype="float32")
    for call in [
        lambda x: np.delete(x, 1),
        lambda x: np.sum(a=x),
        lambda x: np.trace(x.reshape(2, 3)),
        lambda x: np.lib.stride_tricks.sliding_window_view(x, 2),
        lambda x: np.maximum.reduceat(x, [0, 2]),
        lambda x: np.frexp(x)[1],
    ]:
        assert_same(call(ws.asarray(host)), call(host))


def test_host_data_goes_to_the_device_of_the_other_operands():
    for device in ws.devices():
        x = ws.arange(3, device=device)
        results = [
            ws.concatenate([[0], x]),
            ws.r_[0, x],
            ws.convolve([1, 2], x),
            ws.array([1, x[0]]),
        ]
        results += [ws.searchsorted([1, 2], x), ws.insert([1], x[:1], 5), ws.union1d([1], x)]
        assert {result.device for result in results} == {device}


def test_the_hosts_side(device):
    x = ws.arange(3, dtype="int32")
    assert type(ws.asnumpy(x)) is type(ws.asnumpy([1])) is np.ndarray
    assert (ws.get_array_module(1, x), ws.get_array_module(x.get())) == (ws, np)
    assert bytes(x.data) == x.get().tobytes()
    ws.testing.assert_array_equal(x, [0, 1, 2], strict=False)
    with pytest.raises(AssertionError, match="Mismatched"):
        ws.testing.assert_allclose(x, desired=x + 1)
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        x[0] = 1


def test_refusals(device):
    x, strided = ws.arange(6, dtype="int32"), ws.lib.stride_tricks.as_strided
    for call, error, text in [
        (lambda: strided(x, (7,), (4,)), ValueError, "beyond the array's memory"),
        (lambda: strided(x, (2,), (-4,)), ValueError, "beyond the array's memory"),
        (lambda: strided(x, (5, 5), (2**62, 2**62)), ValueError, "beyond the array's memory"),
        (lambda: strided(x, (2,), (3,)), ValueError, "multiples"),
        (lambda: strided(x, (2, 2), (4, 4)).fill(0), ValueError, "read-only"),
        (lambda: ws.add.at(x, ws.asarray([0, 6]), 1), IndexError, "index 6"),
        (lambda: ws.add.at(x, [0, -7], 1), IndexError, "-7"),
        (lambda: ws.add.at(x.get(), [0], 1), TypeError, "asarray"),
        (lambda: ws.add.reduceat(x, [6]), IndexError, "index 6"),
        (lambda: ws.sin.reduce(x), ValueError, "two inputs"),
        (lambda: ws.subtract.reduce(x[:0]), ValueError, "no identity"),
        (lambda: ws.ldexp(x, 0.5), TypeError, "does not apply"),
        (lambda: ws.convolve(x, x[:0]), ValueError, "not empty"),
        (lambda: ws.partition(x, 6), ValueError, "out of bounds"),
        (lambda: ws.choose(x, [1, 2]), ValueError, "index 5"),
        (lambda: ws.pad(x, 1, "edge", end_values=1), ValueError, "does not take end_values"),
        (lambda: ws.sum(np.ma.array([1, 2], mask=[0, 1])), TypeError, "masked"),
        (lambda: ws.where(x, "a", "b"), TypeError, "no text"),
        (lambda: ws.array([[1]], ndmax=1), ValueError, "ndmax"),
        (lambda: ws.zeros(1, like=[1]), TypeError, "like must be"),
        (lambda: ws.sort(ws.zeros(2, "i4,i4"), order="f2"), ValueError, "different fields"),
        (lambda: ws.matmul(x, x, casting="no", dtype="int8"), TypeError, "cannot cast"),
        (lambda: ws.nditer(x, ["external_loop"]), ValueError, "leaves out"),
        (lambda: next(ws.nditer(x)).fill(1), ValueError, "read-only"),
        (lambda: x.setflags(uic=True), ValueError, "only write"),
        (lambda: ws.ndarray(2, "i4", x, 4, (-8,)), TypeError, "not all in a buffer"),
        (lambda: ws.ndarray(4, buffer=x), TypeError, "not all in a buffer"),
    ]:
        with pytest.raises(error, match=text):
            call()
    assert x.tolist() == list(range(6))


def test_like_names_the_device():
    for device in ws.devices():
        x = ws.empty(1, "int8", device=device)
        made = [ws.ones(2, "int8", like=x), ws.array([1], like=x), np.require([1], like=x)]
        assert {each.device for each in made} == {device}
        for other in set(ws.devices()) - {device}:
            with pytest.raises(ValueError, match="like is on"):
                ws.empty(1, like=x, device=other)


def test_setting_the_shape(device):
    x = ws.arange(6, dtype="int32")
    view = x[:]
    for shape in [(2, 3), 6, (-1, 3)]:
        x.shape = shape
    x[1] = 0
    assert (x.shape, view.tolist()) == ((2, 3), [0, 1, 2, 0, 0, 0])
    x.flags.writeable = False
    x.shape = 6
    assert not x.flags.writeable
    with pytest.raises(ValueError, match="copy"):
        view.reshape(2, 3).T.shape = 6
    with pytest.raises(AttributeError, match="value"):
        x[0].shape = 1


def test_resize_does_not_part_an_array_from_its_views(device):
    x = ws.arange(3, dtype="int32")
    view = x[1:]
    for refused in x, view:
        with pytest.raises(ValueError, match="cannot resize"):
            refused.resize(5)
    x.resize(5, refcheck=False)
    x += 1
    assert (x.tolist(), view.tolist()) == ([1, 2, 3, 1, 1], [1, 2])


def test_no_write_to_a_host_buffer_is_lost(device):
    memory = bytearray(4)
    x = ws.ndarray(2, "uint8", memory, 1)
    if device.kind == "cpu":
        x += 7
        assert list(memory) == [0, 7, 7, 0]
    else:
        with pytest.raises(ValueError, match="read-only"):
            x += 7


def test_vectorize_shows_that_it_runs_on_the_host(device, recwarn):
    x = ws.asarray([1, -2], "int32")
    assert ws.vectorize(lambda n: "+" if n > 0 else "-")(x).tolist() == ["+", "-"]
    assert ["runs Python for each" in str(each.message) for each in recwarn] == [
        True
    ] * device.is_gpu


def test_objects_broadcast_beside_arrays(device):
    """Matplotlib's bar does this."""
    x, nothing = np.broadcast_arrays(ws.zeros(2, "int8"), None)
    assert (x.device, nothing.tolist()) == (device, [None, None])


def test_scipys_special_functions_dispatch(device):
    erf, host = need("scipy.special").erf, np.float32([-1, 0.5])
    assert_same(erf(ws.asarray(host)), erf(host), 8)


def test_descending_partitions(device):
    host = np.int32([[3, 9, 1, 7, 5], [2, 4, 8, 6, 0]])
    x, expected = ws.asarray(host), np.sort(host)[:, ::-1]
    assert_same(ws.partition(x, [1, -1], descending=True)[:, [0, 1, 4]], expected[:, [0, 1, 4]])
    assert x.argpartition(1, None, descending=True)[:2].tolist() == [1, 7]
