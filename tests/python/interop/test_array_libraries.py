"""xarray, einops and Dask's selections give on our arrays what they give on NumPy's."""

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, generator, need, need_dtype

HOST = generator().random((4, 6))


@pytest.fixture
def x():
    need_dtype(ws.default_device(), "float64")
    return ws.asarray(HOST)


@pytest.mark.parametrize(
    "work",
    [
        lambda a: a.rolling(b=3, center=True).mean(),
        lambda a: a.weighted(a[0].drop_vars("a")).mean("b"),
        lambda a: a.b - a * a.b,
        lambda a: a[:, 1:] + a[:, :-1],
    ],
    ids=["rolling", "weighted", "coordinates", "alignment"],
)
def test_xarray(x, work):
    coordinates = {"a": np.arange(4), "b": np.arange(6.0)}
    ours, theirs = (need("xarray").DataArray(each, coordinates, ("a", "b")) for each in (x, HOST))
    assert_same(work(ours).data, work(theirs).data, 8)


def test_einops(x):
    einops = need("einops")
    need("warpsmith.einops")
    for work in [
        lambda a: einops.rearrange(a, "a (b c) -> c (a b)", c=2),
        lambda a: einops.reduce(a, "a (b c) -> a b", "max", c=2),
        lambda a: einops.repeat(a, "a b -> a 2 b"),
    ]:
        assert_same(work(x), work(HOST))


def test_dasks_selections(x):
    array = need("dask.array")
    need("warpsmith.dask")
    for work in [lambda a: array.topk(a, 3), lambda a: array.percentile(a, [30, 50])]:
        ours, theirs = (work(array.from_array(a.ravel(), 6, asarray=False)) for a in (x, HOST))
        assert_same(ours.compute(), theirs.compute(), 8)
