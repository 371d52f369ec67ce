"""The Array API standard's names and signatures, and libraries that are written against them."""

import importlib.util
import inspect
import sys

import numpy as np
import pytest
from sampling import FULL

import warpsmith as ws
from support import assert_same, run_python

# Revision 2025.12: each signature, and the functions that have it.
SIGNATURES = {
    "x, /": """abs acos acosh asin asinh atan atanh bitwise_invert ceil conj cos cosh exp expm1
        floor imag isfinite isinf isnan log log1p log2 log10 logical_not negative positive real
        reciprocal round sign signbit sin sinh square sqrt tan tanh trunc matrix_transpose nonzero
        unique_all unique_counts unique_inverse unique_values finfo iinfo""",
    "x1, x2, /": """add atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift
        bitwise_xor copysign divide equal floor_divide greater greater_equal hypot less less_equal
        logaddexp logical_and logical_or logical_xor maximum minimum multiply nextafter not_equal
        pow remainder subtract matmul can_cast""",
    "": "__array_namespace_info__",
    "obj, /, *, dtype=None, device=None, copy=None": "asarray",
    "start, /, stop=None, step=1, *, dtype=None, device=None": "arange",
    "shape, *, dtype=None, device=None": "empty ones zeros",
    "x, /, *, dtype=None, device=None": "empty_like ones_like zeros_like",
    "n_rows, n_cols=None, /, *, k=0, dtype=None, device=None": "eye",
    "x, /, *, device=None, copy=None": "from_dlpack",
    "shape, fill_value, *, dtype=None, device=None": "full",
    "x, /, fill_value, *, dtype=None, device=None": "full_like",
    "start, stop, /, num, *, dtype=None, device=None, endpoint=True": "linspace",
    "*arrays, indexing='xy'": "meshgrid",
    "x, /, *, k=0": "tril triu",
    "x, dtype, /, *, copy=True, device=None": "astype",
    "*arguments": "broadcast_arrays broadcast_shapes result_type",
    "x, /, shape": "broadcast_to",
    "dtype, kind": "isdtype",
    "x, /, min=None, max=None": "clip",
    "x, indices, /, *, axis=None": "take",
    "x, indices, /, *, axis=-1": "take_along_axis",
    "x1, x2, /, *, axes=2": "tensordot",
    "x1, x2, /, *, axis=-1": "vecdot",
    "arrays, /, *, axis=0": "concat stack unstack",
    "x, /, axis": "expand_dims squeeze",
    "x, /, *, axis=None": "flip",
    "x, source, destination, /": "moveaxis",
    "x, /, axes": "permute_dims",
    "x, repeats, /, *, axis=None": "repeat",
    "x, /, shape, *, copy=None": "reshape",
    "x, /, shift, *, axis=None": "roll",
    "x, repetitions, /": "tile",
    "x, /, *, axis=None, keepdims=False": "all any argmax argmin count_nonzero max mean min",
    "x1, x2, /, *, side='left', sorter=None": "searchsorted",
    "condition, x1, x2, /": "where",
    "x1, x2, /, *, invert=False": "isin",
    "x, /, *, axis=-1, descending=False, stable=True": "argsort sort",
    "x, /, *, axis=None, dtype=None, include_initial=False": "cumulative_prod cumulative_sum",
    "x, /, *, axis=None, dtype=None, keepdims=False": "prod sum",
    "x, /, *, axis=None, correction=None, keepdims=False": "std var",
    "x, /, *, axis=-1, n=1, prepend=None, append=None": "diff",
}
DTYPES = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES += ["bool", "float32", "float64", "complex64", "complex128"]
OPERATORS = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift"
OTHER_DUNDERS = """abs neg pos invert lt le gt ge eq ne bool int float complex index getitem setitem
    array_namespace dlpack dlpack_device"""


@pytest.mark.parametrize(
    ("name", "text"), [(name, text) for text, names in SIGNATURES.items() for name in names.split()]
)
def test_signature(name, text):
    """Every call that the standard allows binds, to parameters of the same names and defaults."""
    standard = inspect.signature(eval(f"lambda {text}: 0")).parameters
    ours = inspect.signature(getattr(ws, name))
    positional = [p for p in standard.values() if p.kind != p.KEYWORD_ONLY]
    required = [p for p in standard.values() if p.default is p.empty]
    ours.bind(*required)
    ours.bind(*positional, **{n: p for n, p in standard.items() if p not in positional})
    for place, parameter in enumerate(standard.values()):
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            own = ours.parameters[parameter.name]
            assert own.kind != own.POSITIONAL_ONLY
            assert parameter.default in (parameter.empty, own.default)
        if parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
            assert list(ours.parameters)[place] == parameter.name


def test_other_names():
    for name in [*DTYPES, "e", "inf", "nan", "newaxis", "pi"]:
        assert getattr(ws, name) is getattr(np, name)
    dunders = [form + name for name in OPERATORS.split() for form in ("", "r", "i")]
    members = [f"__{name}__" for name in dunders + OTHER_DUNDERS.split()]
    members += ["dtype", "device", "mT", "ndim", "shape", "size", "T", "to_device"]
    assert [name for name in members if not hasattr(ws.Array, name)] == []


def test_inspection(device):
    x = ws.ones(2, dtype=ws.complex64)
    assert x.__array_namespace__(api_version=ws.__array_api_version__) is ws
    with pytest.raises(ValueError, match=r"2025\.12, not '2020\.10'"):
        x.__array_namespace__(api_version="2020.10")
    info, numpys = ws.__array_namespace_info__(), np.__array_namespace_info__()
    assert info.default_device() is device
    assert info.devices() == tuple(ws.devices())
    assert info.capabilities()["max dimensions"] == ws.empty((1,) * 64).ndim
    assert info.default_dtypes(device=device) == numpys.default_dtypes()
    for kind in (None, "integral", ("bool", "complex floating")):
        assert info.dtypes(device="cpu", kind=kind) == numpys.dtypes(kind=kind)


def test_questions_about_dtypes(device):
    x = ws.empty(0, ws.complex64)
    limits = ws.finfo(x)
    assert (limits.bits, limits.dtype, limits.eps) == (32, ws.float32, 2**-23)
    assert type(limits.max) is float
    assert ws.iinfo(x.real.astype(ws.int8)).min == -128
    assert ws.can_cast(x, ws.complex128)
    assert not ws.can_cast(ws.int64, ws.int32)
    assert ws.isdtype(x.dtype, ("bool", "complex floating"))


def test_moving_in_a_stream(device):
    x = ws.asarray([1, 2], device="cpu")
    assert_same(x.to_device(device, stream=ws.Stream()), [1, 2])


def scikit_learn(x, y, labels):
    import sklearn
    from sklearn import metrics, preprocessing

    with sklearn.config_context(array_api_dispatch=True):
        yield preprocessing.MinMaxScaler().fit_transform(x)
        yield metrics.mean_squared_error(x, y, multioutput="raw_values")
        yield metrics.accuracy_score(labels, labels[::-1])
        if EVERYTHING:
            yield preprocessing.StandardScaler().fit_transform(x)
            yield preprocessing.normalize(x)
            yield preprocessing.LabelEncoder().fit_transform(labels)
            yield metrics.r2_score(x, y)
            yield metrics.pairwise.cosine_similarity(x, y)
            yield metrics.pairwise.rbf_kernel(x, y)


def scipy(x, y, labels):
    from scipy import integrate, special, stats

    yield special.softmax(x, axis=1)
    yield integrate.trapezoid(x, y, axis=0)
    if EVERYTHING:
        yield special.logsumexp(x, axis=0)
        yield stats.zscore(x)
        yield stats.skew(x)
        yield stats.gmean(x)
        yield stats.variation(y, axis=1)


@pytest.mark.parametrize(("library", "module"), [("scikit_learn", "sklearn"), ("scipy", "scipy")])
@pytest.mark.slow_on_pocl
def test_a_library_gives_numpys_answers(device, library, module):
    if not importlib.util.find_spec(module):
        pytest.skip(f"{module} is not installed")
    run_python(__file__, library, SCIPY_ARRAY_API=1, WARPSMITH_DEVICE=device)


if __name__ == "__main__":
    EVERYTHING = FULL or ws.default_device().kind != "opencl"
    rng, library = np.random.default_rng(0), globals()[sys.argv[1]]
    hosts = [*rng.uniform(0.1, 2, (2, 12, 5)), rng.integers(2, 6, 12)]
    for ours, theirs in zip(library(*map(ws.asarray, hosts)), library(*hosts), strict=True):
        assert isinstance(ours, ws.Array if isinstance(theirs, np.ndarray) else float)
        np.testing.assert_allclose(np.asarray(ours), theirs, 1e-10, 1e-12, strict=True)
