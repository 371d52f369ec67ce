"""Reductions that pass over NaNs, norms, and other summaries, against NumPy."""

import inspect

import numpy as np
import pytest
from sampling import FULL, each_of, sample, upload

import warpsmith as ws
from support import assert_same, generator, need_dtype, random

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

AXES = [None, 0, -1, (0, 2)]
SELECTING = [f"{nan}{name}" for nan in ("", "nan") for name in ("sum", "prod", "min", "max")]
SELECTING += ["any", "all", "mean", "var", "std", "nanmean", "nanvar", "nanstd"]


def assert_close(actual, expected, wide=None):
    """`wide` is the same result, computed in a wider dtype."""
    expected = np.asarray(expected)
    need_dtype(actual.device, expected.dtype)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    tolerance = 16 * np.finfo(expected.dtype).eps if expected.dtype.kind in "fc" else 0
    expected = expected if wide is None else np.asarray(wide).astype(expected.dtype)
    np.testing.assert_allclose(actual.get(), expected, float(tolerance), 8 * float(tolerance))


def widened(host):
    return host.astype(np.promote_types(host.dtype, "float64")) if host.dtype.kind in "fc" else host


@each_of("name", ["sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax"], opencl=2)
def test_passing_over_nans(device, name):
    ours, theirs = getattr(ws, f"nan{name}"), getattr(np, f"nan{name}")
    for dtype in ["int8", "float16", "float32", "float64", "complex64"] if FULL else ["float32"]:
        rng = generator(name, dtype)
        host = (random(rng, (5, 4, 9), "complex64") / 8).astype(dtype)
        if host.dtype.kind in "fc":
            host[rng.random(host.shape) < 0.2] = np.nan
            host[:, 2] = 1 if "arg" in name else np.nan
        options = {"ddof": 1} if name in ("var", "std") else {}
        for axis in sample(device, AXES[: 3 if "arg" in name else 4], name, dtype):
            options["keepdims"] = axis == 0
            expected, wide = (theirs(h, axis, **options) for h in (host, widened(host)))
            assert_close(ours(upload(host, name, axis), axis, **options), expected, wide)


def test_nothing_but_nans(device):
    x = ws.full(3, np.nan, ws.float32)
    assert_same(ws.nansum(x[:0]), np.float32(0))
    assert_same(ws.nansum(x[0]), np.float32(0))
    assert_same(ws.nanmax(x), np.float32("nan"))
    with pytest.raises(ValueError, match="every element is NaN"):
        ws.nanargmax(x)
    with pytest.raises(ValueError, match="nanmax has no identity"):
        ws.nanmax(x[:0])
    with pytest.raises(TypeError, match="nanmean of float32 cannot have the dtype int64"):
        ws.nanmean(x, dtype=int)


NORMS = [(None, None), (None, 1), ("fro", (2, 0)), (1, (0, 1)), (-np.inf, (-1, 1))]
NORMS += [(order, -1) for order in (0, 1, 3, -0.5, np.inf, -np.inf)]


@each_of("case", NORMS, opencl=2)
def test_norm(device, case):
    order, axis = case
    for dtype in ["bool", "int16", "float16", "float64", "complex64"] if FULL else ["float32"]:
        host = random(generator(dtype), (5, 4, 9), dtype)
        host = host % 9 if host.dtype.kind in "iu" else host
        arguments = order, axis, axis == (0, 1)
        expected, wide = (np.linalg.norm(h, *arguments) for h in (host, widened(host)))
        assert_close(np.linalg.norm(upload(host, dtype), *arguments), expected, wide)


def test_norms_that_are_refused(device):
    x = ws.ones((2, 2))
    for arguments in [(x, 3), (x[0], "nuc"), (x[0], "fro"), (x[None], 1), (x, 1, (0, 0))]:
        with pytest.raises(ValueError, match=r"norm|repeated"):
            ws.linalg.norm(*arguments)


SUMMARIES = [
    "xp.ptp(x, 1)",
    "xp.amax(x), xp.amin(x, 0)",
    "xp.average(x, 0, returned=True)",
    "xp.average(x, 1, xp.abs(x[0]))",
    "xp.average(x, weights=x * x, returned=True, keepdims=True)",
    "x.trace(), np.trace(x, -2), xp.linalg.trace(x[None], offset=1)",
    "xp.median(x), xp.median(x, 1), xp.median(x, (1, 0), keepdims=True)",
    "xp.quantile(x.astype(float), [[0, 0.3], [0.75, 1]], 0, keepdims=True)",
    "xp.percentile(x, 35, method='lower')",
    "xp.nanpercentile(holes, 40, 1), xp.nanmedian(holes, 0), xp.quantile(holes, 0.5, 0)",
    "xp.nanquantile(x, 0.5, 1, method='nearest'), xp.median(x[:0], 0)",
    "xp.nancumsum(holes, 1)",
    "xp.nancumprod(holes[0])",
    "xp.select([x > 1, x > -1], [x, 7], -2)",
    "xp.cross(x[:, :3], x[0, 4:])",
    "xp.unravel_index(xp.argmax(x), x.shape)",
    "xp.ravel_multi_index(xp.nonzero(x > 0), x.shape)",
    "xp.trapezoid(x, x[:, 0], axis=0), xp.trapezoid(x, dx=2)",
    "xp.interp(x, xp.arange(7) - 3, x[0], left=9)",
    "xp.cov(x), xp.cov(x[0], x[1], ddof=0), xp.cov(x[0])",
    "xp.corrcoef(x, rowvar=False)",
]


@each_of("call", SUMMARIES, opencl=2)
def test_summaries(device, call):
    for dtype in ["int32", "float32", "float64"] if FULL else ["float32"]:
        host = (3 * random(generator(call), (6, 7), "float64")).astype(dtype)
        holes = np.where(host > 3, np.nan, host)
        ours, theirs = (
            eval(
                f"[{call}]", {"np": np, "xp": xp, "x": xp.asarray(host), "holes": xp.asarray(holes)}
            )
            for xp in (ws, np)
        )
        for mine, other in zip(ours, theirs, strict=True):
            pairs = zip(mine, other, strict=True) if isinstance(other, tuple) else [(mine, other)]
            for pair in pairs:
                assert_close(*pair)


@each_of("name", SELECTING, opencl=1)
@pytest.mark.slow
def test_where_initial_and_mean(device, name):
    ours, theirs = getattr(ws, name), getattr(np, name)
    takes = inspect.signature(theirs).parameters
    for dtype in sample(device, ["bool", "int8", "float16", "float32", "complex128"], name):
        rng = generator(name, dtype)
        host = (rng.random((3, 5, 4)) * 2.2).astype(dtype)
        if host.dtype.kind in "fc":
            host[1, 2] = np.nan
        mask = rng.random((5, 4)) < 0.7
        mask[2, :2], mask[:, 3] = False, False  # hides some NaNs, and leaves a result with nothing
        choices = [{"where": mask}] * ("min" not in name and "max" not in name)
        if "initial" in takes:
            choices += [{"where": mask, "initial": 1}, {"initial": 1}]
        for axis in sample(device, AXES, name, dtype):
            if "mean" in takes:
                centre = np.ones_like(np.mean(host, axis, keepdims=True))
                choices[1:] = [{"mean": centre}, {"where": mask, "mean": centre, "ddof": 1}]
            for choice in choices:
                given = {key: upload(value, key) for key, value in choice.items()}
                expected = theirs(host, axis, **choice)
                actual = ours(upload(host, name), axis, **given)
                assert_close(actual, expected, theirs(widened(host), axis, **choice))


def test_selections_at_their_edges():
    x = ws.asarray([[1, 5], [7, 3]], ws.int8, device="cpu")
    assert_same(x[:0].max(0, initial=-4), np.int8([-4, -4]))
    assert_same(x.sum(None, None, None, True, 2, x > 3), np.array([[14]]))
    assert_same(np.add.reduce(x, where=x > 3, out=ws.empty_like(x[0])), np.int8([7, 5]))
    assert_same(x.all(where=False), True)
    for call, error, words in [
        (lambda: x.min(where=x > 3), ValueError, "initial"),
        (lambda: x.min(initial=300), OverflowError, "300"),
        (lambda: x.sum(where=x), TypeError, "bool, not int8"),
        (lambda: x.sum(where=(x > 3)[None]), ValueError, r"\(1, 2, 2\).*\(2, 2\)"),
        (lambda: x.argmax(where=x > 3), TypeError, "where"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_comparing_whole_arrays(device):
    x = ws.asarray([1, np.nan], ws.float32)
    assert ws.allclose(x, x + 1e-7, equal_nan=True) is True
    assert ws.allclose(x, x) is False
    assert ws.array_equal(x, x, equal_nan=True) is True
    assert ws.array_equal(x[:1], x[:1, None]) is False
