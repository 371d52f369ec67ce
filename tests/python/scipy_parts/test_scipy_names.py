"""Every public name of warpsmith.scipy takes SciPy's arguments, and has a docstring."""

import importlib
import inspect

import pytest

from support import need

MODULES = ["fft", "linalg", "ndimage", "signal", "sparse", "sparse.linalg", "special"]
# The default dtype is the device's widest float, and results are always Warpsmith's arrays.
OWN_PARAMETERS = {"dtype", "device", "xp"}


def members(owner):
    names = getattr(owner, "__all__", dir(owner))
    found = {name: getattr(owner, name) for name in names if name[0] != "_"}
    return {k: v for k, v in found.items() if callable(v) or isinstance(v, property)}


def check_signature(name, ours, theirs):
    try:
        expected = inspect.signature(theirs).parameters
    except (TypeError, ValueError):
        return
    actual = inspect.signature(ours).parameters
    for place, wanted in enumerate(expected.values()):
        if wanted.kind in (wanted.VAR_POSITIONAL, wanted.VAR_KEYWORD) or wanted.name == "xp":
            continue
        assert wanted.name in actual, name
        if wanted.name not in OWN_PARAMETERS:
            assert actual[wanted.name].default == wanted.default, name
        if wanted.kind != wanted.KEYWORD_ONLY:
            assert list(actual).index(wanted.name) == place, name


@pytest.mark.parametrize("module", MODULES)
def test_signatures_and_docstrings(module):
    reference = need(f"scipy.{module}")
    if tuple(map(int, need("scipy").__version__.split(".")[:2])) > (1, 17):
        pytest.skip("a later SciPy may take more arguments")
    for name, ours in members(importlib.import_module(f"warpsmith.scipy.{module}")).items():
        theirs = getattr(reference, name)
        assert ours.__doc__, name
        if inspect.isclass(ours) and issubclass(ours, BaseException):
            continue
        if inspect.isfunction(theirs):
            check_signature(name, ours, theirs)
        elif name.endswith(("_array", "_matrix")):
            check_signature(name, ours.__init__, theirs.__init__)
        for method, function in members(ours).items() if inspect.isclass(ours) else []:
            assert inspect.getdoc(function), f"{name}.{method}"
            # csc_array.tocoo alone copies by default, which no program can rely on.
            if callable(function) and hasattr(theirs, method) and method != "tocoo":
                check_signature(f"{name}.{method}", function, getattr(theirs, method))
