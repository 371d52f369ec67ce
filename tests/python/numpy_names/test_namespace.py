"""The namespace as a whole: signatures, what is left out, lazy loading and NumPy's dispatch."""

import inspect
import pickle

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, run_script

# docs/numpy.md lists these.
NOT_TAKEN = {
    "array": {"ndmax"},
    "clip": {"a_min", "a_max"},  # they are also taken by position, as min and max
    "einsum_path": {"einsum_call"},  # NumPy's own, and not documented
    "load": {"fix_imports", "encoding", "max_header_size"},
    "ndarray": {"buffer", "offset", "strides", "order"},  # it takes order by name only
    "setflags": {"align", "uic"},
    "standard_exponential": {"method", "out"},
}
OTHER_MEANINGS = {"record", "matmul", "vecdot", "matvec", "vecmat"}


def lacking(ours, theirs):
    """NumPy's parameters that ours does not take by the same name, or at the same place."""
    own = list(ours.parameters.values())
    kinds = {parameter.kind for parameter in own}
    for place, parameter in enumerate(theirs.parameters.values()):
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            continue
        is_named = parameter.name in ours.parameters or parameter.VAR_KEYWORD in kinds
        if parameter.kind == parameter.KEYWORD_ONLY:
            fits = is_named or parameter.name == "like"
        elif place >= len(own) or own[place].kind > parameter.POSITIONAL_OR_KEYWORD:
            fits = is_named and parameter.VAR_POSITIONAL in kinds
        else:
            is_unnamed = parameter.POSITIONAL_ONLY in (parameter.kind, own[place].kind)
            fits = is_unnamed or own[place].name == parameter.name
        if not fits:
            yield parameter.name


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="its signatures differ")
def test_signatures_are_numpys():
    spaces = [(ws, np), (ws.Array, np.ndarray), (ws.random.Generator, np.random.Generator)]
    spaces.append((ws.lib.stride_tricks, np.lib.stride_tricks))
    compared, found = 0, {}
    for ours, theirs in spaces:
        for name in set(dir(ours)) & set(dir(theirs)) - OTHER_MEANINGS:
            try:
                signatures = [inspect.signature(getattr(each, name)) for each in (ours, theirs)]
            except (TypeError, ValueError):
                continue
            compared += 1
            if name[0] != "_" and (names := set(lacking(*signatures)) - NOT_TAKEN.get(name, set())):
                found[name] = names
    assert found == {}
    assert compared > 400


def test_a_name_that_is_left_out_says_what_to_use():
    with pytest.raises(AttributeError, match=r"leaves out NumPy's ma; .*nanmean"):
        _ = ws.ma
    with pytest.raises(AttributeError, match=r"leaves out NumPy's is_busday; .*get\(\)"):
        _ = ws.is_busday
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
        (lambda: ws.ndarray(4, buffer=x), TypeError, "not all in a buffer"),
    ]:
        with pytest.raises(error, match=text):
            call()
    assert x.tolist() == list(range(6))
