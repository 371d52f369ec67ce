"""Every public name is documented. Those that NumPy lacks have an example, which runs."""

import doctest
import inspect
import sys

import numpy as np
import pytest

import warpsmith as ws
from support import ROOT, need, run_python

sys.path.append(str(ROOT))


def documented():
    need("distributed")  # warpsmith.dask is among the modules
    from tools.manual import names

    return dict(names.documented())


def every_public_name_has_a_docstring():
    found = documented()
    assert {"warpsmith.sin", "warpsmith.Array.shape", "warpsmith.scipy.special.erf"} <= set(found)
    assert [name for name, value in found.items() if not (value.__doc__ or "").strip()] == []


def every_function_has_a_signature():
    for name, value in documented().items():
        if inspect.isroutine(value):
            assert inspect.signature(value) is not None, name


def our_own_names_have_an_example():
    theirs = {"warpsmith": [np], "warpsmith.Array": [np.ndarray, np.float64, np.int64]}
    ours = {}
    for name, value in documented().items():
        home, _, last = name.rpartition(".")
        if home in theirs and not any(hasattr(each, last) for each in theirs[home]):
            ours[name] = value
    assert "warpsmith.Elementwise" in ours
    assert [name for name, value in ours.items() if ">>> " not in value.__doc__] == []


@pytest.mark.parametrize(
    "rule",
    [
        every_public_name_has_a_docstring,
        every_function_has_a_signature,
        our_own_names_have_an_example,
    ],
)
def test_names(rule):
    """In a process of its own, since the CuPy replacement adds members to arrays and devices."""
    need("distributed")
    run_python("-c", f"import test_docstrings as t; t.{rule.__name__}()")


def run_examples():
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for text, name in {value.__doc__ or "": name for name, value in documented().items()}.items():
        runner.run(doctest.DocTestParser().get_doctest(text, {"np": np, "ws": ws}, name, None, 0))
    assert (runner.failures, runner.tries > 100) == (0, True)


@pytest.mark.parametrize("name", [str(d) for d in ws.devices() if d.kind != "opencl"])
def test_examples(name):
    """They hold CUDA source, and one turns a replacement on, so they get a process."""
    need("distributed")
    run_python("-c", "import test_docstrings as t; t.run_examples()", WARPSMITH_DEVICE=name)


def test_every_c_function_has_a_comment():
    from tools.manual import c_reference

    headers = c_reference.INCLUDE.glob("warpsmith/*.h")
    found = [b for header in headers for b in c_reference.blocks(header) if "_API " in b.code]
    assert len(found) > 200
    assert [
        block.code for block in found if not block.comment and "#define" not in block.code
    ] == []
