"""Fused work whose parts suit different kernels, and what the cpu stores instead."""

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, generator

ROLLED = {
    "both ways": lambda xp, u: xp.roll(u, 1, 1) + xp.roll(u, -1, 1) - xp.roll(u, 170, 1),
    "two axes": lambda xp, u: xp.roll(u, (5, -7), (0, 1)) * 2,
    "flat": lambda xp, u: xp.roll(u.ravel(), 70_001) + 1,
    "reversed": lambda xp, u: xp.roll(u, 40, 1)[:, ::-1] + 1,
    "every third": lambda xp, u: xp.roll(u, 40, 1)[:, 1::3] + xp.roll(u, 41, 1)[:, -2::-3],
    "of a reversed view": lambda xp, u: xp.roll(u[:, ::-1], 9, 1) + u,
    "of a strided view": lambda xp, u: xp.roll(u[:, ::2], 9, 1) + 1,
    "beside a transpose": lambda xp, u: xp.roll(u, (1, 100), (0, 1)) + u.T,
    "odd, beside a transpose": lambda xp, u: xp.roll(u[1:, 1:], (1, 4), (0, 1)) + u[1:, 1:].T,
    "taken, beside a transpose": lambda xp, u: xp.take(u, u.T.astype("i4") * 999, mode="wrap") + u,
    "transposed": lambda xp, u: xp.roll(u, 100, 1).T + u,
    "beside positions": lambda xp, u: xp.roll(u, 3, 1) + xp.arange(300, dtype="f4"),
    "beside float16": lambda xp, u: xp.roll(u, 260, 1) + u.astype("f2").copy(),
    "short rows": lambda xp, u: xp.roll(u.reshape(-1, 3), 1, 1) + 1,
    "reduced": lambda xp, u: (xp.roll(u, 1, 1) - u).max(0),
    "summed": lambda xp, u: (u * (xp.roll(u, 1, 0) + xp.roll(u, -7, 1))).sum(dtype="i4"),
    "flat, reduced": lambda xp, u: (xp.roll(u.ravel(), 451).reshape(300, 300) - u).min(0),
    "its position": lambda xp, u: (xp.roll(u, 2, 1) * u).T.argmax(),
    "two results": lambda xp, u: (v := xp.roll(u, 9, 1) * u).max() - v.min(),
    "less its row's largest": lambda xp, u: (v := xp.roll(u, 140, 1) * u) - v.max(1)[:, None],
    "scanned": lambda xp, u: xp.cumsum(xp.roll(u, 1, 1) + u, 1, dtype="i4"),
}


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64"])
@pytest.mark.parametrize("name", ROLLED)
def test_rolls(device, name, dtype):
    if not device.supports(dtype):
        pytest.skip("the device lacks it")
    host = generator(name).integers(0, 99, (300, 300)).astype(dtype)
    ws.evaluate(result := ROLLED[name](ws, ws.asarray(host)))
    assert_same(result, ROLLED[name](np, host))


def test_a_result_that_is_not_stored_rounds_to_float16(device):
    halves = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype(np.float32)
    ties = (halves + np.append(halves[1:], np.float32(65536))) / 2
    rest = np.float32([1e-45, 1e-30, 65536, 1e5, 1e30, 3e38, np.inf, np.nan])
    host = np.concatenate([halves, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf), rest])
    host = np.concatenate([host, -host])
    ws.evaluate(result := ws.asarray(host).astype("f2").astype("f4"))
    with np.errstate(over="ignore"):
        expected = host.astype("f2").astype("f4")
    assert_same(result, expected)
    assert_same(ws.signbit(result[: len(halves)]), np.signbit(halves))
    assert ws.signbit(result[len(host) // 2])


@pytest.mark.parametrize("shape", [(700, 3), (9, 129), (1, 300_001)])
def test_functions_around_a_scan(device, shape):
    def paths(xp, x):
        return xp.exp(xp.cumsum(xp.sqrt(x) / shape[1], 1))

    host = generator(shape).random(shape, np.float32)
    ws.evaluate(result := paths(ws, ws.asarray(host)))
    np.testing.assert_allclose(result.get(), paths(np, host.astype("f8")), 1e-5)


@pytest.mark.parametrize(
    ("function", "dtype", "steps"),
    [
        (lambda xp, x: xp.diff(x * 2), "float32", 1),
        (lambda xp, x: xp.diff(xp.sin(x)), "float32", 2),
        (lambda xp, x: xp.cumsum(xp.sin(x), 0), "float32", 2),
        (lambda xp, x: xp.diff(xp.take(x, x.astype("i4"), mode="wrap")), "float32", 2),
        (lambda xp, x: (x * x).max(1), "float32", 1),
        (lambda xp, x: (x * x).max(1), "float16", 2),
        (lambda xp, x: xp.roll(x, 1, 1) + x, "uint8", 1),
        (lambda xp, x: (xp.roll(x, 1, 1) + x).max(1), "float32", 1),
        (lambda xp, x: (xp.roll(x, 1, 1) + x).max(1), "uint8", 2),
        (lambda xp, x: (x[:, ::2] + 1).max(), "uint8", 2),
        (lambda xp, x: x.min(1) + x.std(1), "float32", 1),
        (lambda xp, x: x.argmin(1) + x.max(1), "float32", 2),
        (lambda xp, x: xp.cumsum(xp.roll(x, 1, 1), 0), "float32", 2),
        (lambda xp, x: x - xp.arange(300, dtype="f4"), "float32", 2),
    ],
)
def test_what_the_cpu_stores(function, dtype, steps):
    host = (generator().random((300, 300)) * 3).astype(dtype)
    with ws.Device("cpu"):
        assert checked_steps(function, host) == steps


def checked_steps(function, host):
    x = ws.asarray(host)
    ws.evaluate()
    before = ws._core.step_count()
    ws.evaluate(result := function(ws, x))
    steps = ws._core.step_count() - before
    np.testing.assert_allclose(result.get(), function(np, host), 1e-5, 1e-6)
    return steps


CROSSED = {
    "reduced": (lambda xp, x: abs(x - x.T).max(), 2),
    "expressions, reduced": (lambda xp, x: (x * 2 + (x * 3).T).max(1), 2),
    "all one way, reduced": (lambda xp, x: (x.T * 2 + x.T * x.T).max(1), 1),
    "turned back, reduced": (lambda xp, x: ((x.T * 2).T + x).max(), 1),
    "broadcast, reduced": (lambda xp, x: (x.T * x[0]).max(0), 1),
    "scanned": (lambda xp, x: xp.cumsum(x.T * 2, 1), 2),
    "rows": (lambda xp, x: (v := x.T * 2) - v.max(1)[:, None], 2),
    "rolled": (lambda xp, x: xp.roll(x.T, 1, 1) * x, 2),
    "rolled, then turned": (lambda xp, x: xp.roll(x, 1, 1).T * x, 2),
}


@pytest.mark.parametrize("name", CROSSED)
def test_work_across_memory_gets_a_kernel_with_tiles(device, name):
    function, steps = CROSSED[name]
    host = generator(name).integers(0, 99, (520, 520)).astype("f4")
    assert checked_steps(function, host) == steps


@pytest.mark.parametrize("dtype", ["uint8", "int16"])
@pytest.mark.parametrize("shape", [(1, 2, 259), (1, 700, 1000), (4100, 2, 72), (3, 5, 4100)])
def test_reducing_rows_that_fill_no_whole_packs(device, shape, dtype):
    host = generator(shape).integers(0, 99, shape).astype(dtype)
    host[-1, -1, -1] = 100
    x = ws.asarray(host)
    for view in np.s_[..., 1:], np.s_[..., :-3]:
        assert_same(x[view].sum((1, 2), dtype="i8"), host[view].sum((1, 2), dtype="i8"))
    assert_same(x[..., 1:].argmax(), host[..., 1:].argmax())
    ws.evaluate(steps := (x[..., 1:] - x[..., :-1]).sum(dtype="i8"))
    assert_same(steps, (host[..., 1:] - host[..., :-1]).sum(dtype="i8"))


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_statistics_that_share_a_pass(device, axis, dtype):
    def statistics(x):
        return x.mean(axis, "f4"), x.std(axis, "f4"), x.max(axis), x - x.var(1, "f4")[:, None]

    host = generator(dtype).integers(0, 256, (131, 1003)).astype(dtype)
    ws.evaluate(*(results := statistics(ws.asarray(host))))
    for result, expected in zip(results, statistics(host), strict=True):
        np.testing.assert_allclose(result.get(), expected, 1e-4)


# Each takes an array whose last axis is short, and a larger one to take views of.
SHORT_ROWS = {
    "less a row": lambda xp, x, big: abs(x - x[0, 0]),
    "times a column": lambda xp, x, big: x * x[..., 1:2] - x[:, :1],
    "views": lambda xp, x, big: big[1:-1, 1:-1, 1:-1] + big[2:, :-2, :-2][::-1, :, ::-1],
    "pairs": lambda xp, x, big: x[:40, 0, None] - x[None, :50, 1],
    "assigned": lambda xp, x, big: assign(big, np.s_[1:-1, 2:, 1:-1], x + x[0, 0]),
    "assigned backwards": lambda xp, x, big: assign(big, np.s_[2:, 1:-1, :1:-1], x + x[0, 0]),
    "largest of a view": lambda xp, x, big: big[:, 1:, 1:].max(),
    "sum": lambda xp, x, big: ((x - x[0, 0]) * x[..., :1]).sum(dtype="i4"),
    "sums of columns": lambda xp, x, big: ((x - x[0, 0]) * x + x).sum((0, 1), dtype="i4"),
    "maxima of planes": lambda xp, x, big: (big[:, 1:, 1:] * big[0, 0, 1:]).max((0, 2)),
    "position": lambda xp, x, big: (x * x[0, 0] - x[:, :1]).argmin(),
    "positions in columns": lambda xp, x, big: (x[:, 0] * x[0, 0] - x[:, 1]).argmax(0),
    "counts in rows": lambda xp, x, big: (big[1:-1, 2:, 2:] > x[0, 0] * x).sum(-1, dtype="i4"),
    "positions in rows": lambda xp, x, big: abs(x - x[0, 0]).argmin(-1),
    "less positions": lambda xp, x, big: x * x - xp.arange(x.shape[-1], dtype=x.dtype),
}


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float16"])
@pytest.mark.parametrize("colours", [2, 3, 4])
def test_colours_of_pixels(device, colours, dtype):
    host = generator(colours).integers(0, 99, (70_001, colours)).astype(dtype)
    image = ws.asarray(host)
    ws.evaluate(bright := (image > 90).any(1), last := image[:, -1] - image[:, 0])
    assert_same(bright, (host > 90).any(1))
    assert_same(last, host[:, -1] - host[:, 0])


@pytest.mark.parametrize("dtype", ["uint8", "int16"])
@pytest.mark.parametrize("axis", [0, 1])
def test_running_extremes_of_narrow_integers(device, axis, dtype):
    host = generator(dtype).integers(0, 256, (200, 1000)).astype(dtype)
    for name in "maximum", "minimum":
        expected = getattr(np, name).accumulate(host, axis)
        assert_same(getattr(ws, name).accumulate(ws.asarray(host), axis), expected)


@pytest.mark.parametrize("centres", [5, 40])
def test_pairs_of_rows_are_reduced_along_either_axis(device, centres):
    def pairs(a, b):
        return abs(a[:, None] - b).max(-1), (a[:, :, None] + b.T.copy()).argmin(1)

    hosts = [generator(n).integers(0, 99, (n, 21)).astype("f4") for n in (700, centres)]
    ws.evaluate(*(results := pairs(*map(ws.asarray, hosts))))
    for result, expected in zip(results, pairs(*hosts), strict=True):
        assert_same(result, expected)


def assign(array, index, values):
    array[index] = values
    return array


@pytest.mark.parametrize("dtype", ["int8", "float32"])
@pytest.mark.parametrize("name", SHORT_ROWS)
def test_short_rows(device, name, dtype):
    random = generator(name, dtype)
    for shape in [(4001, 7, 3), (301, 6, 23)]:
        hosts = [random.integers(-9, 9, np.add(shape, more)).astype(dtype) for more in (0, 2)]
        ws.evaluate(result := SHORT_ROWS[name](ws, *map(ws.asarray, hosts)))
        assert_same(result, SHORT_ROWS[name](np, *hosts))
