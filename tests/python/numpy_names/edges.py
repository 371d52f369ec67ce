"""A call of each of NumPy's functions, in which x and y stand for arrays at the edges."""

import warnings

import numpy
from idioms import assert_alike

import warpsmith as ws

_VALUES = numpy.array([[1.5, -2, 0, 4, 0.5, 3], [7, 0, -2, 1, 9, 2], [0.25, 6, 5, -8, 3, 1]])
_GAPS = numpy.where(numpy.isin(_VALUES, [4, 6]), numpy.nan, _VALUES)
# Each is some values, and the view of them that is taken on the device.
EDGES = {
    "empty": (_VALUES, lambda x: x[0, :0]),
    "no rows": (_VALUES, lambda x: x[:0, :3]),
    "0-d": (_VALUES, lambda x: x[0, 0, ...]),
    "strided": (_VALUES, lambda x: x[0, ::-1]),
    "strided matrix": (_VALUES, lambda x: x[::-1, ::2].T),
    "NaN": (_GAPS, lambda x: x[0]),
    "NaN matrix": (_GAPS, lambda x: x[:, 1:4]),
}

# These take the array alone. The elementwise functions have test_elementwise.py.
_OF_ONE = """
    all amax amin angle any argmax argmin argsort argwhere around array array2string array_str
    asanyarray asarray asarray_chkfinite ascontiguousarray asfortranarray atleast_1d atleast_2d
    atleast_3d average block common_type copy corrcoef count_nonzero cov cumprod cumsum
    cumulative_prod cumulative_sum diag diag_indices_from diagflat diagonal diff ediff1d flatnonzero
    flip fliplr flipud frexp gradient histogram histogram_bin_edges histogramdd imag iscomplex
    iscomplexobj isfortran isneginf isposinf isreal isrealobj isscalar lexsort matrix_transpose max
    mean median min modf nan_to_num nanargmax nanargmin nancumprod nancumsum nanmax nanmean
    nanmedian nanmin nanprod nanstd nansum nanvar ndim nonzero ones_like permute_dims polyder
    polyint prod ptp ravel real real_if_close require result_type rot90 round shape size sort
    sort_complex spacing squeeze std sum trace transpose trapezoid tril tril_indices_from trim_zeros
    triu triu_indices_from unique unstack unwrap vander var zeros_like
"""
_OF_TWO = """
    allclose append array_equal array_equiv broadcast_arrays convolve correlate divmod dot extract
    histogram2d inner intersect1d isclose isin kron matmul matvec may_share_memory meshgrid outer
    polyadd polydiv polymul polysub polyval setdiff1d setxor1d shares_memory tensordot union1d vdot
    vecdot vecmat
"""
_OF_A_LIST = "column_stack concat concatenate dstack hstack stack vstack"
# k is x as small integers. A function that writes has the array as its result.
_OTHERS = """
    apply_along_axis(np.sum, 0, x); apply_over_axes(np.sum, x, 0); argpartition(x, 1).shape
    array_split(x, 2); astype(x, "float32"); bincount(k, y); broadcast_to(x, (2, *x.shape))
    choose(k, [x, y, 1]); clip(x, 0, y); compress([1, 0], x); copyto(y, x, where=k > 0) or y
    cross(x, y); delete(x, 0); digitize(x, [0, 2]); dsplit(x[..., None, None], 1)
    einsum("...,...", x, y); empty_like(x).shape; expand_dims(x, 0); fill_diagonal(x, 9) or x
    full(x.shape, x); full_like(x, y); geomspace(abs(x) + 1, 9, 3); hsplit(x, 3); insert(x, 0, 5)
    interp(x, [0, 2], [1, 5]); interp(1, np.sort(x), y); ix_(k); linspace(x, y, 3)
    logspace(x, 1, 2); moveaxis(x, 0, -1); nanpercentile(x, [30, 60]); nanquantile(x, 0.3, 0)
    packbits(k); pad(x, 1); pad(x, 2, "reflect"); pad(x, 1, "mean"); partition(x, 1)[..., 1]
    percentile(x, 30); piecewise(x, [x > 1], [np.negative, 2]); place(x, k > 0, [7, 8]) or x
    poly(x[:0] if x.ndim == 2 else x); polyfit(np.arange(len(x)), x, 1); put(x, [0], 9) or x
    put_along_axis(x, k * 0, 9, -1) or x; putmask(x, k > 0, y) or x; quantile(x, [0.3], 0)
    ravel_multi_index((k, k), (3, 3)); repeat(x, 2); reshape(x, -1); resize(x, 5); roll(x, 1)
    rollaxis(x, -1); searchsorted([0, 2], x); select([x > 1], [y]); split(x, [1])
    swapaxes(x, 0, -1); take(x, k); take_along_axis(x, k, -1); tile(x, 2)
    unique_all(x).counts.sum(); unique_counts(x).values.size
    unique_inverse(x).inverse_indices.shape; unique_values(x).size; unpackbits(k.astype("uint8"))
    unravel_index(k, (2, 2)); vectorize(abs, [float])(x); vsplit(x, 3); where(k, x, y)
    roots(x).size; ndenumerate(x).__next__(); nditer(x).__next__(); broadcast(x, y).shape; r_[x, y]
    c_[x, y]; poly1d(x)(2); min_scalar_type(x); iterable(x); add.reduce(x); maximum.accumulate(x)
    multiply.outer(x, y); add.reduceat(x, [0]); add.at(x, k, 1) or x; emath.sqrt(x)
    lib.stride_tricks.sliding_window_view(x, (1,) * x.ndim)
    polynomial.chebyshev.chebval(x, [1, 2, 3]); polynomial.legendre.legvander(x, 2)
    polynomial.Polynomial([1, 2], [0, 3])(x); polynomial.hermite.hermder(x)
"""
CALLS = [f"{name}(x)" for name in _OF_ONE.split()] + [f"{name}(x, y)" for name in _OF_TWO.split()]
CALLS += [f"{name}([x, y])" for name in _OF_A_LIST.split()]
CALLS += [call.strip() for line in _OTHERS.strip().splitlines() for call in line.split(";")]
# Where NumPy's answer is an accident, or a refusal of what has a plain meaning.
OWN_ANSWERS = {
    "0-d": ("apply_over_axes", "correlate", "histogramdd", "poly", "polyder", "polyint", "roots"),
    "empty": ("bincount", "nanpercentile", "percentile", "quantile"),
    "no rows": ("nanpercentile", "percentile", "polydiv", "quantile"),
    "NaN": ("geomspace",),
    "NaN matrix": ("geomspace",),
}


def _evaluate(call, edge, module):
    values, view = EDGES[edge]
    hosts = {"x": values, "y": values[::-1] + 1, "k": abs(_VALUES).astype(int) % 3}
    names = {name: view(module.array(host)) for name, host in hosts.items()}
    return eval(f"np.{call}", names | {"np": module})


def compare(call, edge):
    """Where NumPy refuses, so does Warpsmith."""
    if call.partition("(")[0] in OWN_ANSWERS.get(edge, ()):
        return
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            expected = _evaluate(call, edge, numpy)
        except Exception as theirs:
            try:
                found = _evaluate(call, edge, ws)
            except (TypeError, ValueError, IndexError, StopIteration):
                return
            raise AssertionError(f"NumPy refuses: {theirs!r}; {found!r}") from None
        assert_alike(_evaluate(call, edge, ws), expected)
