"""What NumPy's users type beyond the standard, and NumPy's own functions on our arrays."""

import numpy as np
import pytest
from sampling import sample

import warpsmith as ws
from support import assert_same, special


def test_numpys_functions_stay_on_the_device(device):
    host = np.float32([[1, 4], [9, 16]])
    x = ws.asarray(host)
    for call in (
        np.sqrt,
        lambda a: np.sum(a, axis=0),
        lambda a: np.sum(a=a, axis=0),
        lambda a: np.add.reduce(a),
        lambda a: np.concatenate([a, a]),
        lambda a: np.absolute(a, dtype=np.float32),
        lambda a: np.zeros(2, like=a),
        lambda a: np.float32(2) * a,
        lambda a: np.where(a > 4, a, 0),
    ):
        for _ in range(2):  # a ufunc is looked up once
            assert_same(call(x), call(host))
    assert np.sqrt(x, out=x) is x
    assert np.array_equal(x, [[1, 2], [3, 4]])
    assert np.allclose(np.sqrt(host), x)
    assert np.result_type(x, 1j) == np.complex64


@pytest.mark.slow_on_pocl
def test_running_extremes(device):
    for dtype in sample(device, ["bool", "int64", "uint64", "int8", "float32"]):
        host = special(dtype)
        for ufunc in (np.maximum, np.minimum):
            np.testing.assert_array_equal(
                ufunc.accumulate(ws.asarray(host)).get(), ufunc.accumulate(host), strict=True
            )


def test_numpy_never_computes_on_the_host_unasked(device):
    x, host = ws.ones((2, 2)), np.ones((2, 2))
    for call in (np.is_busday, np.datetime_as_string, np.isnat):
        with pytest.raises(TypeError, match=r"Warpsmith has no .*get\(\)"):
            call(x)
    assert isinstance(np.arctan2(host, x), ws.Array)
    for call in (lambda: np.sqrt(x, out=host), lambda: np.ndarray.__iadd__(host, x)):
        with pytest.raises(TypeError, match="out must be"):
            call()


def test_other_array_types_get_their_turn(device):
    class Other:
        def __array_ufunc__(self, *arguments, **options):
            return "ufunc"

        def __array_function__(self, *arguments):
            return "function"

    x = ws.empty(1)
    assert (np.add(x, Other()), np.stack([x, Other()])) == ("ufunc", "function")


def test_comparing_with_other_things(device):
    x = ws.asarray([[1, 2]])
    assert_same(x == None, [[False, False]])  # noqa: E711
    assert_same(x != "auto", [[True, True]])
    assert [value in x for value in (2, 3, None, object())] == [True, False, False, False]
    assert_same(ws.where(x > 1)[1], [1])


def test_keywords(device):
    assert_same(ws.arange(stop=3), [0, 1, 2])
    assert_same(ws.arange(start=1, stop=ws.asarray(3)), [1, 2])
    assert_same(ws.eye(N=1, M=2), [[1.0, 0]])
    assert_same(ws.identity(2), np.identity(2))
    assert_same(ws.tri(2, 3, -1), np.tri(2, 3, -1))
    assert_same(ws.array(1, ndmin=2), [[1]])
    values, step = ws.linspace(start=0, stop=1, num=3, retstep=True)
    assert (values.tolist(), step) == ([0, 0.5, 1], 0.5)
    assert_same(ws.logspace(0, 2, 3), [1.0, 10, 100], 16)
    assert round(values[1], 1) == 0.5
    with pytest.raises(TypeError, match="float64 to float32 by the rule 'safe'"):
        values.astype(ws.float32, casting="safe")


def test_flags(device):
    for view in (lambda a: a, lambda a: a.T, lambda a: a[:, ::2], lambda a: a[:1]):
        ours, theirs = view(ws.empty((3, 4))).flags, view(np.empty((3, 4))).flags
        assert (ours.c_contiguous, ours["F"], ours["WRITEABLE"]) == (theirs["C"], theirs["F"], True)
    assert ws.asfortranarray(ws.empty((3, 4))).flags.f_contiguous


@pytest.mark.parametrize("shape", [(), (0,), (2, 3), (5000,), (40, 2, 30)])
def test_text_is_numpys(device, shape):
    host = np.arange(np.prod(shape, dtype=int), dtype=np.float32).reshape(shape)
    x = ws.asarray(host)
    assert str(x) == str(host)
    expected = repr(host).replace("array", "Array")[:-1] + f", device='{device}')"
    assert repr(x).split() == expected.split()


def test_text_downloads_only_what_it_shows(device):
    huge = ws.broadcast_to(ws.ones((), ws.float32), (2**30, 2**30))
    assert str(huge).splitlines()[0] == "[[1. 1. 1. ... 1. 1. 1.]"
