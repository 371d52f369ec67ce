"""Functions, methods and the random module take NumPy's arguments, by its names and places."""

import importlib
import inspect
import io
from inspect import Parameter

import numpy as np
import pytest

import warpsmith as ws

pytestmark = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="few of its C functions have signatures"
)

SERIES = ["chebyshev", "hermite", "hermite_e", "laguerre", "legendre", "polynomial", "polyutils"]
# Each with the least number of signatures that it has in common with NumPy's.
SPACES = {
    "": 370, "ndarray": 45, "add": 5, "emath": 9, "fft": 18, "linalg": 30, "poly1d": 2,
    "random": 55, "random.Generator": 40, "random.RandomState": 45, "lib.stride_tricks": 2,
    "polynomial.Polynomial": 19, **{f"polynomial.{name}": 6 for name in SERIES},
}  # fmt: skip
OTHER_MEANINGS = {"record", "flatiter", "ufunc"}
# The signature cannot show these. The last test calls the first two.
UNSEEN = {
    "clip": {"a_min", "a_max"},  # by position they are min and max, as the standard says
    "Generator": {"bit_generator"},
    "fill": {"value"},  # NumPy does not take it by name either
    "einsum_path": {"einsum_call"},  # NumPy's own, and not documented
}
# These take their options as **options. Each call is given every default of NumPy's by name.
OPEN_ENDED = {
    "array2string": lambda xp: [xp.ones(2)],
    "divmod": lambda xp: [xp.ones(2), 2],
    "errstate": lambda xp: [],
    "format_float_positional": lambda xp: [0.5],
    "format_float_scientific": lambda xp: [0.5],
    "frexp": lambda xp: [xp.ones(2)],
    "genfromtxt": lambda xp: [["1 2"]],
    "loadtxt": lambda xp: [["1 2"]],
    "modf": lambda xp: [xp.ones(2)],
    "savetxt": lambda xp: [io.StringIO(), xp.ones(2)],
    "spacing": lambda xp: [xp.ones(2)],
    "trace": lambda xp: [xp.ones((2, 2))],
}
VARIABLE = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def find(root, path):
    for name in filter(None, path.split(".")):
        root = getattr(root, name)
    return root


def lacking(ours, theirs):
    """NumPy's parameters that ours does not take by the same name, or at the same place."""
    own = list(ours.parameters.values())
    named = {p.name for p in own if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    placed = [p for p in own if p.kind <= p.POSITIONAL_OR_KEYWORD]
    for place, p in enumerate(theirs.parameters.values()):
        if p.kind in VARIABLE or p.name == "self":
            continue
        fits = p.kind == p.POSITIONAL_ONLY or p.name in named
        if fits and p.kind != p.KEYWORD_ONLY:
            fits = place < len(placed) and (
                p.kind == p.POSITIONAL_ONLY or placed[place].name == p.name
            )
            fits = fits and (p.default is p.empty or placed[place].default is not p.empty)
        if not fits:
            yield p.name


@pytest.mark.parametrize("path", SPACES)
def test_signatures(path):
    importlib.import_module("numpy.polynomial")
    ours, theirs, compared, found = find(ws, path), find(np, path), 0, {}
    for name in set(dir(ours)) & set(dir(theirs)) - OTHER_MEANINGS:
        if name[0] == "_" or not callable(getattr(theirs, name)):
            continue
        try:
            wanted = inspect.signature(getattr(theirs, name))
        except ValueError:
            continue
        compared += 1
        names = set(lacking(inspect.signature(getattr(ours, name)), wanted))
        if (names := names - UNSEEN.get(name, set())) and (path or name not in OPEN_ENDED):
            found[name] = names
    assert found == {}
    assert compared >= SPACES[path]


@pytest.mark.parametrize("name", OPEN_ENDED)
def test_open_ended_functions_take_numpys_options(name):
    with ws.Device("cpu"):
        arguments = OPEN_ENDED[name](ws)
        rest = list(inspect.signature(getattr(np, name)).parameters.values())[len(arguments) :]
        options = {p.name: p.default for p in rest if p.kind not in VARIABLE}
        getattr(ws, name)(*arguments, **options)
        with pytest.raises(TypeError, match="nonsense"):
            getattr(ws, name)(*arguments, nonsense=1)


def test_what_the_signatures_do_not_show():
    x = ws.arange(4, device="cpu")
    assert ws.clip(x, 1, 2).tolist() == ws.clip(a=x, a_min=1, a_max=2).tolist() == [1, 1, 2, 2]
    assert ws.random.Generator(bit_generator=ws.random.PCG64(7)).seed == 7
    assert ws.trace(a=x.reshape(2, 2)) == 3
