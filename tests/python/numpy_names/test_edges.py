"""Each function gives NumPy's result for empty, 0-d, strided and NaN inputs."""

import re

import numpy as np
import pytest
from edges import CALLS, EDGES, compare
from sampling import sample

import warpsmith as ws
from support import need_dtype

# These have no array to compute with. The idioms and the tests of files and settings call them.
NO_ARRAYS = """
    arange array_repr bartlett base_repr binary_repr blackman broadcast_shapes can_cast diag_indices
    einsum_path empty errstate eye finfo flatiter format_float_positional format_float_scientific
    from_dlpack frombuffer fromfile fromfunction fromiter fromstring genfromtxt hamming hanning
    identity iinfo indices isdtype issubdtype kaiser load loadtxt mask_indices mintypecode ndarray
    ones record save savetxt savez savez_compressed seterr show_config tri tril_indices triu_indices
    ufunc zeros
"""


@pytest.mark.slow_on_pocl
@pytest.mark.parametrize("call", CALLS)
def test_edges(device, call):
    need_dtype(device, "float64")
    for edge in sample(device, list(EDGES), call):
        compare(call, edge)


def test_no_function_is_missed():
    names = {name for name in dir(np) if name[0] != "_"} & set(dir(ws))
    ours = {name for name in names if getattr(ws, name) is not getattr(np, name)}
    functions = {name for name in ours if callable(getattr(ws, name))}
    composed = {name for name in functions if not isinstance(getattr(ws, name), ws.ufunc)}
    assert composed - {re.match(r"\w+", call)[0] for call in CALLS} == set(NO_ARRAYS.split())
