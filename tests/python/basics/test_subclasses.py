"""Classes derived from Array."""

import gc
import weakref

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same

HOST = np.arange(6, dtype="f4").reshape(2, 3)


def labelled(base):
    class Labelled(base):
        def __array_finalize__(self, model):
            self.label = getattr(model, "label", "none")

    return Labelled


Ours, Theirs = labelled(ws.Array), labelled(np.ndarray)


@pytest.mark.parametrize(
    "expression",
    [
        "x[1], x[:, ::2], x[[1, 0]], x.T, x.reshape(6), x.ravel(), x.view('i4'), next(iter(x))",
        "x.copy(), x.astype('i4'), -x, x + 1, 2 * x, x > 2, xp.maximum(1, x)",
    ],
)
def test_views_copies_and_elementwise_results_keep_the_class(device, expression):
    ours, theirs = ws.asarray(HOST).view(Ours), HOST.view(Theirs)
    ours.label = theirs.label = "kept"
    results = eval(expression, {"x": ours, "xp": ws}), eval(expression, {"x": theirs, "xp": np})
    for made, expected in zip(*results, strict=True):
        assert (type(made), made.label) == (Ours, expected.label)
        assert_same(made, np.asarray(expected))


def test_a_view_as_another_class_shares_the_elements(device):
    plain = ws.asarray(HOST)
    x = plain.view(type=Ours)
    x += 1
    assert (type(x), x.label, type(x.view(ws.Array))) == (Ours, "none", ws.Array)
    assert x.base is x[1:].base is plain
    assert_same(plain, HOST + 1)
    assert_same(x.sum(axis=0), (HOST + 1).sum(axis=0))
    with pytest.raises(ValueError, match="derived"):
        plain.view(type=np.ndarray)


def test_an_instance_that_holds_its_own_view_is_collected():
    x = Ours((4,), "f4")
    x.half = x[:2]
    watcher = weakref.ref(x)
    del x
    gc.collect()
    assert watcher() is None


def test_an_error_in_the_hook_reaches_the_caller():
    class Refusing(ws.Array):
        def __array_finalize__(self, model):
            raise KeyError("refused")

    with pytest.raises(KeyError, match="refused"):
        ws.empty(2, "f4").view(Refusing)
