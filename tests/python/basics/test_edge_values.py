"""Inputs at which a shortcut gives a wrong value: odd bools, narrow floats and integers' limits."""

import importlib
import itertools

import numpy as np
import pytest

import warpsmith as ws
from support import INTEGERS, assert_same, special

ODD = np.uint8([2, 0, 255, 1, 0, 128, 2, 0] * 5)
ON_BOOLS = {
    "isin": lambda xp, b: xp.isin(b, b[3:4]),
    "isin among them": lambda xp, b: xp.isin(b[3:5], b[:1]),
    "bincount": lambda xp, b: xp.bincount(b),
    "weights": lambda xp, b: xp.bincount(b, b).astype("float32"),
    "histogram": lambda xp, b: xp.histogram(b.astype(bool), 2, (0, 1))[0],
    "searchsorted": lambda xp, b: xp.searchsorted(xp.sort(b), b, "right"),
    "sort": lambda xp, b: xp.sort(b) == b,
    "argsort": lambda xp, b: xp.argsort(b, stable=True),
    "lexsort": lambda xp, b: xp.lexsort((b[::-1], b)),
    "unique": lambda xp, b: xp.unique(b, return_counts=True)[1],
    "take": lambda xp, b: xp.arange(300).take(b),
    "repeat": lambda xp, b: xp.arange(40).repeat(b),
    "mask": lambda xp, b: xp.arange(40)[b],
    "nonzero": lambda xp, b: b.nonzero()[0],
    "sum": lambda xp, b: b.sum(),
    "argmax": lambda xp, b: b.argmax(),
    "cumsum": lambda xp, b: b.cumsum(),
    "product": lambda xp, b: (b[:, None] @ b[None, ::-1]) & b,
    "long product": lambda xp, b: (b.reshape(2, 20) @ b.reshape(20, 2)).astype("int8"),
    "equal": lambda xp, b: b == b[::-1],
    "invert": lambda xp, b: ~b,
    "diff": lambda xp, b: xp.diff(b),
    "cast": lambda xp, b: b.astype("int16"),
    "join": lambda xp, b: xp.concatenate([b, xp.arange(2)]),
}


@pytest.mark.filterwarnings("ignore:Converting input")
@pytest.mark.parametrize("name", ON_BOOLS)
def test_any_byte_but_zero_is_true(device, name):
    function = ON_BOOLS[name]
    assert_same(function(ws, ws.asarray(ODD).view(bool)), function(np, ODD != 0))


def test_host_data_is_compared_by_value(device):
    x = ws.asarray([2, 0])
    for same in ([2, 0], (2, 0), np.array([2, 0]), range(2, -1, -2)):
        assert ws.array_equal(x, same)
        assert ws.array_equal(same, x)
        assert ws.allclose(x, same)
        assert_same(x - same, [0, 0])
    assert not ws.array_equal(x, [2, 1])
    assert not ws.array_equal(x, [[2, 0]])
    assert not ws.array_equal(x[0], [2])


@pytest.mark.parametrize("dtype", ["uint8", "int8", "int32", "uint32"])
def test_clip_never_wraps(device, dtype):
    info = np.iinfo(dtype)
    x = np.array([info.max - 5, info.min, 7], dtype)
    low, high = np.array([2**40, -(2**41), 0]), np.array([2**41, -(2**40), 5])
    clipped = ws.clip(*map(ws.asarray, (x, low, high)))
    assert_same(clipped, np.array([info.max, info.min, 5], dtype))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_round_exactly(device, dtype):
    values = [
        v for v in [*special(dtype).tolist(), 5, 15, 25, -15, 105] if v >= np.iinfo(dtype).min
    ]
    for decimals in (-1, -2, -25):
        kept = [
            v for v in values if np.iinfo(dtype).min <= round(v, decimals) <= np.iinfo(dtype).max
        ]
        assert ws.asarray(kept, dtype).round(decimals).tolist() == [
            round(v, decimals) for v in kept
        ]


def half(*values):
    return ws.asarray(values, ws.float16)


@pytest.mark.parametrize(
    ("compute", "expected"),
    [
        (lambda: ws.median(half(40000, 40064)), 40032),
        (lambda: ws.nanmedian(half(40000, np.nan, 40064)), 40032),
        (lambda: ws.quantile(half(-40000, 40000), 0.75), 20000),
        (lambda: ws.average(half(300, 500), weights=half(40000, 40000)), 400),
        (lambda: ws.trapezoid(half(40000, 40000)), 40000),
        (lambda: ws.round(half(1000.5), 2)[0], 1000.5),
        (lambda: ws.round(half(0.25), 5)[0], 0.25),
        (lambda: ws.round(half(1000), -5)[0], 0),
        (lambda: ws.cross(half(0, 300, 300), half(0, 300, 301))[0], 300),
        (lambda: ws.cov(half(*[-200, 200] * 4), bias=True, dtype=ws.float16), 40000),
        (lambda: ws.linspace(np.float16(-4e4), np.float16(4e4), 9)[7], 30000),
        (lambda: ws.nanmean(half(40000, 40064)), 40032),
        (lambda: ws.std(half(-400, 400)), 400),
        (lambda: ws.std(half(-400, 400), where=ws.ones(2, bool)), 400),
        (lambda: ws.linalg.norm(half(3000, 4000)), 5000),
    ],
)
def test_float16_does_not_overflow_on_the_way(device, compute, expected):
    assert_same(compute(), np.float16(expected))


def test_wider_floats_do_not_either(device):
    large = ws.asarray([3e38, -3e38, 3.2e38], ws.float32)
    assert_same(ws.median(large[::2]), np.float32(3.1e38), ulps=1)
    assert_same(ws.median(large[:2]), np.float32(0))
    assert_same(ws.round(large, 3), large.get())
    assert_same(ws.median(ws.asarray([1, np.inf], ws.float32)), np.float32(np.inf))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_ldexp_rounds_once(device, dtype):
    about = np.finfo(dtype)
    x = np.array([1, 1 + about.eps, 1.5 - about.eps, about.smallest_subnormal, about.max], dtype)
    x = np.concatenate([x, -x, special(dtype)])[:, None]
    exponents = np.array([*range(-2200, 2200), -(2**31), 2**31 - 1], "int32")
    with np.errstate(all="ignore"):
        assert_same(ws.ldexp(ws.asarray(x), ws.asarray(exponents)), np.ldexp(x, exponents))


def test_interp_between_infinities(device):
    points, at = np.float32([0, 1]), np.float32([-1, 0, 0.5, 1, 2, np.nan])
    for values in itertools.product([-np.inf, 1, np.inf], repeat=2):
        given = at, points, np.float32(values)
        np.testing.assert_array_equal(ws.interp(*map(ws.asarray, given)).get(), np.interp(*given))


def test_the_diagonals_of_linalg_are_of_the_last_axes(device):
    host = np.arange(24).reshape(2, 3, 4)
    assert_same(ws.linalg.diagonal(ws.asarray(host), offset=1), np.linalg.diagonal(host, offset=1))
    assert_same(np.linalg.diagonal(ws.asarray(host)), np.linalg.diagonal(host))


@pytest.mark.parametrize("name", ["linalg", "random", "dask"])
def test_a_module_shows_only_its_own_names(name):
    if name == "dask":
        pytest.importorskip("dask.array")
    module = importlib.import_module(f"warpsmith.{name}")
    assert {each for each in vars(module) if each[0] != "_"} == set(module.__all__)


@pytest.mark.parametrize("order", "cfakA")
def test_orders_are_numpys(device, order):
    rows = np.arange(6, dtype="int32").reshape(2, 3)
    for host, x in [(rows, ws.asarray(rows)), (rows.T, ws.asarray(rows).T)]:
        calls = [
            lambda xp, a: a.copy(order),
            lambda xp, a: a.astype("int16", order),
            lambda xp, a: a.ravel(order),
            lambda xp, a: a.flatten(order),
            lambda xp, a: xp.asarray(a, order=order),
            lambda xp, a: xp.ones_like(a, order=order),
        ]
        if order != "k":
            calls.append(lambda xp, a: a.reshape(6, order=order))
            assert x.tobytes(order) == host.tobytes(order)
        for call in calls:
            assert_same(call(ws, x), call(np, host))
            assert call(ws, x).strides == call(np, host).strides
