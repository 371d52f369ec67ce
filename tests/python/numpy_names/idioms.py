"""Lines of NumPy code by topic. Each is run with `np` as NumPy and as Warpsmith, and compared.

The last part of a line, after any semicolons, is its result.
"""

# ruff: noqa: E501

import math
import warnings
from collections import deque

import numpy

import warpsmith as ws
from support import generator

_rng = generator("idioms")
INPUTS = {
    "v": _rng.standard_normal(11),
    "w": _rng.random(11) + 0.5,
    "m": _rng.standard_normal((4, 6)),
    "t": _rng.standard_normal((2, 3, 4)),
    "z": _rng.standard_normal(7) + 1j * _rng.standard_normal(7),
    "long": _rng.standard_normal(2500),
    "i": numpy.array([3, 1, 4, 1, 5, 0, 2, 6, 5, 3, 5]),
    "gaps": numpy.array([[1, numpy.nan, 3, -2], [4, 0, 2, 9], [numpy.nan] * 4]),
    "odd": numpy.array([0, -0.0, 1, -2.5, 3e300, numpy.inf, -numpy.inf, numpy.nan]),
    "none": numpy.zeros(0),
    "point": numpy.array(2.5),
}

IDIOMS = {
    "host data": """
        np.prod(m.shape), np.sum([1, 2]), np.max(range(4)), np.mean(2.0), np.nansum([1.0, np.nan])
        np.cumsum([1, 2]), np.sort([2, 1]), np.argsort((2, 1)), np.unique([2, 1, 2])
        np.concatenate([[0], v]), np.stack([v, list(range(11))]), np.append(v, [1, 2])
        np.vstack([[1, 2], [3, 4]]), np.hstack([1, v]), np.column_stack([[1, 2], [3, 4]])
        np.reshape([1, 2], (2, 1)), np.tile([1, 2], 2), np.repeat([1, 2], 2), np.repeat(3, 2)
        np.take([5, 6, 7], i[:3] % 3), np.nonzero([0, 1]), np.where([0, 1]), np.roll([1, 2], 1)
        np.shape([[1, 2]]), np.ndim(3), np.size(m, 1), np.atleast_2d(1), np.flip([1, 2])
        np.zeros_like([1, 2]), np.full((2, 2), [1, 2]), np.diag([1, 2]), np.triu([[1, 2], [3, 4]])
        np.meshgrid([1, 2], v), np.array([1.0, v[0]]), np.copy([1])
        np.bincount([1, 1], [0.5, 2]), np.searchsorted([1, 2], i), np.isin([1], [1, 2])
        np.average([1, 2], weights=[1, 3]), np.diff([1, 4], prepend=[0, 0]), np.median([3, 1])
        np.interp(v, [0, 1], [2, 4]), np.select([v > 0], [list(range(11))], 7), np.round([1.5])
        np.sum(v, where=[True] * 5 + [False] * 6), np.lexsort(([2, 1], [0, 0])), np.ptp([1, 4])
    """,
    "creation": """
        np.linspace([0, 1], v[:2], 4, axis=1), np.linspace(0, [1, 2], 3, False, True)
        np.logspace(0, [1, 2], 3), np.logspace(0, 1, 3, base=[2, 3], axis=1)
        np.geomspace(1, 1000, 4), np.geomspace([-1, 2], [-8, 4], 3, False), np.geomspace(1, 2, 0)
        np.mgrid[0:2, 1:2:3j], np.ogrid[:2, :3], np.mgrid[1:4], np.indices((2, 3)), np.indices(())
        np.r_[1, v, 2:5, 0:1:3j], np.c_[v, i], np.r_["0,2", v, w], np.r_["1,2,0", v, w], np.r_[1, 2]
        np.fromfunction(lambda a, b: a + b, (2, 3)), np.diagflat(m[:2, :2], 1), v[np.s_[1::2]]
        np.vander(v, 3), np.vander(i[:3], increasing=True), np.vander(v, 0), np.ndarray((2, 0))
        np.frombuffer(b"abcd", "uint8"), np.fromiter(range(3), int), np.fromstring("1 2", sep=" ")
        np.require(m.T, requirements="C").flags.c_contiguous, np.require(m, "f4", ["F", "W"])
        np.real_if_close(v + 0j), np.real_if_close(z), np.isfortran(m.T), np.asarray_chkfinite(v)
        np.common_type(i, z), np.min_scalar_type(i[0]), np.mintypecode([v]), np.iterable(point)
        np.binary_repr(i[0], 4), np.base_repr(i[4], 3), np.format_float_positional(v[0], 3)
        np.array2string(m, precision=2), np.array_str(v, precision=1), list(np.ndenumerate(m[:1]))
    """,
    "shapes": """
        np.block([[m, m], [m[:1], m[:1]]]), np.block([1, v]), np.block(v), np.dsplit(t, 2)
        np.kron(m, v[:2]), np.kron(point, m.T), np.kron(none, v), np.rollaxis(t, 2), np.rollaxis(t, 0, 3)
        b = np.broadcast(v[:2, None], v[:2]); b.shape, b.size, list(b)
        np.resize(m.T, (5, 7)), np.resize(v, 3), np.resize(none, 2), np.resize(point, (2, 2))
        np.trim_zeros(i * (i < 5) * (i != 3)), np.trim_zeros(i * 0), np.trim_zeros(i * (i != 3), "b")
        np.trace(m, 1), np.trace([[1, 2], [3, 4]]), np.array_equiv(v, [v, v]), np.array_equiv(v, m)
        np.lib.stride_tricks.sliding_window_view(m.T, (2, 3)).sum((2, 3))
        np.lib.stride_tricks.sliding_window_view(v[::-1], 4, 0), np.lib.stride_tricks.as_strided(v, (2, 2))
        np.lib.stride_tricks.as_strided(v, (3, 2), (16, 8))[1] = 7; v
        m[1:].base is m, m[1:].T[0].base is m, (m + 1).base, m.T.reshape(-1).base is m, m.flags.owndata
        np.fill_diagonal(m.T, [1, 2, 3], wrap=True); np.fill_diagonal(t[:, :2, :2], 5); m, t
        np.fill_diagonal(m, v[:3]); np.copyto(v, list(range(11)), where=v > 0); m, v
    """,
    "padding": """
        np.pad(m, ((1, 2), (0, 3)), "maximum"), np.pad(m, 2, "minimum", stat_length=2)
        np.pad(m, 1, "median"), np.pad(i, 2, "mean", stat_length=(2, 3)), np.pad(v, 2, "empty")[2:-2]
        np.pad(m, (2, 3), "linear_ramp", end_values=(5, -4)), np.pad(i, 3, "linear_ramp")
        np.pad(v[:3], 9, "reflect", reflect_type="odd"), np.pad(v[:3], (8, 1), "symmetric", reflect_type="odd")
        np.pad([1, 2], 1, constant_values=(7, 8)), np.pad(v, 1, lambda x, *rest: x[:1].fill(9))
    """,
    "indexing": """
        m.T.flat[3], m.flat[-1], m.T.flat[2:9:3], m.flat[[1, 7]], list(m[:1, :2].flat), len(m.flat)
        m.T.flat[[1, 7]] = 5; m.flat[::5] = [1, 2]; m.flat[3] = 0; v.flat = [1, 2]; m, v
        np.put(m.T, [1, -1, 4], [7, 8]); v.put(i + 9, 3, "wrap"); np.put(w, [], []); m, v, w
        np.putmask(m, m > 0, [1, 2, 3, 4, 5]); np.place(v, v > 0, [7, 8]); m, v
        np.compress([0, 1, 1], m, 1), m.compress([1, 0, 1]), np.extract(m > 0, m.T), np.extract([], none)
        np.choose(i % 3, [v, 2, w]), (i - 2).choose([v, w], mode="clip"), np.choose([[5], [2]], m, mode="wrap")
        np.delete(m, 1, 0), np.delete(m, [0, -1, 0], 1), np.delete(m, np.s_[::2]), np.delete(v, v > 0), np.delete(v, [])
        np.insert(m, 1, 5, 1), np.insert(m, 1, v[:4], 1), np.insert(m, [1], m[:, :2], 1), np.insert(m, -1, [1, 2])
        np.insert(v, [4, 1, 1, 11], [1, 2, 3, 4]), np.insert(i, np.s_[2:4], 7.5), np.insert(none, 0, 1), np.insert(v, [], [])
        np.diag_indices(2, 3), np.diag_indices_from(m[:, :4]), np.mask_indices(3, np.triu, 1), m[np.ix_([1, 0], v[:6] > 0)]
        np.tril_indices(3, -1, 4), np.triu_indices(3, 1), np.tril_indices_from(m), np.triu_indices_from(m, 2)
        np.unravel_index(i, (2, 4), "F"), np.unravel_index(5, (2, 4)), np.ravel_multi_index((i, i), (3, 4), ("wrap", "clip"), "F")
    """,
    "elementwise": """
        np.frexp(odd), np.frexp(v.astype("float16")), np.ldexp(odd, i[:8] - 3), np.ldexp(v.astype("f4"), 3), np.ldexp(1.0, i)
        np.bitwise_count(i * -(2**60 - 1)), np.bitwise_count((i * 40).astype("int8")), np.spacing(v)
        np.i0(v * 30), np.i0(v.astype("float32") * 9), np.i0([0, 21.9, 22.1, 700, np.nan])
        np.packbits(m > 0, 1), np.packbits(i, bitorder="little"), np.packbits(none > 0), i.byteswap(), z[::2].byteswap().byteswap()
        b = (m * 50).astype("int8").view("uint8"); np.unpackbits(b, 0), np.unpackbits(b, 1, -3, "little"), np.unpackbits(b[0], count=50)
        np.add(m, m, order="F").flags.f_contiguous, np.add(i, 1, signature="dd->d"), np.divmod(v, 2, w, w.copy()), np.add.identity
        np.piecewise(v, [v < 0, v > 1], [lambda x: -x, 1, lambda x: x * 2]), np.piecewise(point, [True], [3])
        np.vectorize(lambda a, b: a if a > b else -b)(v, 0.5), np.vectorize(otypes=[float])(abs)(i)
        np.apply_along_axis(np.diag, 1, t), np.apply_along_axis(lambda x: x.sum(), 0, m), np.apply_over_axes(np.sum, t, [0, 2])
    """,
    "folds": """
        np.subtract.reduce(m), np.hypot.reduce(m, None), np.bitwise_and.reduce(i | 8), np.logaddexp.reduce(none), np.divide.reduce(i + 1)
        np.gcd.reduce(i * 6, keepdims=True), np.logical_xor.reduce(m > 0, 1), np.maximum.reduce(m, 1), np.logical_or.reduce(m)
        np.subtract.reduce(v, initial=2, where=v > 0), np.bitwise_or.reduce(i, where=v > 0), np.add.reduce([1, 2])
        np.fmax.accumulate(gaps, 1), np.minimum.accumulate(gaps), np.bitwise_xor.accumulate(i), np.logical_and.accumulate(i)
        np.logaddexp.accumulate(v), np.subtract.accumulate(m, 1), np.maximum.accumulate(z), np.add.outer([1, 2], v)
        np.add.reduceat(v, [0, 4, 4, 9]), np.add.reduceat(m, [0, 4, 1, 5], 1), np.maximum.reduceat(i, [2, 7]), np.add.reduceat(v, [])
        np.subtract.reduceat(v, [0, 3, 2]), np.add.reduceat(z, [1, 3]), np.multiply.reduceat(m, [0, 1])
        np.add.at(v, i, w); np.subtract.at(w, i - 3, 1); np.add.at(i, i, i); v, w, i
        np.maximum.at(m.T, (i % 6, i % 4), v); np.add.at(t, (slice(None), [0, 0]), 1); np.add.at(z, [1, 1], 2j); m, t, z
        a, b = i.astype("uint8"), v > 9; np.add.at(a, i, 200); np.logical_or.at(b, i, v > 0); a, b
        np.power.at(w, i, 2); np.negative.at(v, i); np.multiply.at(i, [0, 0], 1.5); np.add.at(m, [], 1); w, v, i, m
        a = long.astype("f4"); np.add.at(a, (long * 3).astype("i4"), 1); np.fmin.at(gaps, [0, 0, 2], m[:3, :4]); a, gaps
    """,
    "statistics": """
        [np.quantile(m, [0, 0.25, 0.5, 0.9, 1], 1, method=k) for k in METHODS]
        [np.nanpercentile(gaps, [0, 40, 50], 1, method=k) for k in ("hazen", "closest_observation")]
        np.quantile(v, [0, 0.3, 1], method="inverted_cdf", weights=i), np.median(z), np.median(m, 0, None, False, True)
        np.nanquantile(gaps[:2], 0.6, 1, method="inverted_cdf", weights=[[1, 2, 1, 3]] * 2)
        np.cov(m, fweights=i[:6], aweights=w[:6]), np.cov([1, 2, 4], [3, 1, 0], aweights=[1, 2, 3])
        np.interp(v * 9, [5, 1, 3], [1, 2, 0], period=6), np.cross(m[:, :3], v[:3]), np.cross(m[:3], [1, 2, 4], 0, axisc=0)
        np.gradient(m, 2.0), np.gradient(i), np.gradient(m, w[:6].cumsum(), axis=1, edge_order=2), np.gradient(v, w[0], edge_order=2)
        np.ediff1d(m, [1, 2], 0), np.ediff1d(none), np.unwrap(m * 5, axis=0), np.unwrap(i, period=4)
        [f(n) for f in (np.bartlett, np.blackman, np.hamming, np.hanning) for n in (0, 1, 6)], np.kaiser(7, 14), np.kaiser(1, 2)
    """,
    "convolution": """
        [f(a, b, k) for f in (np.convolve, np.correlate) for a, b in ((v, w[:4]), (w[:4], v), (v[::2], w[:3])) for k in MODES]
        [np.convolve(long, long[:n], k) for n in (1, 9, 600, 2500) for k in MODES]
        np.correlate(z[:2], z, "same"), np.convolve(i, -i), np.convolve(v > 0, [True, True]), np.convolve(point, 2)
        np.convolve(v, [np.inf, 1]), np.convolve(i.astype("int8") * 9, i.astype("int8"))
    """,
    "polynomials": """
        np.polyval([1, 2, 3], m), np.polyval(v, 0.5), np.polyadd(v, [1]), np.polysub([1], i), np.polymul([0, 1, 2], v)
        np.polydiv(v[:5], w[:2]), np.polyder(i, 2), np.polyint(v, 2, [1, 2]), np.poly(v[:3]), np.poly([1j, -1j])
        np.polyfit(v, w, 2), np.polyfit(v[:4], m, 1, w=w[:4], cov=True), np.polynomial.polynomial.polyfit(v, w, 1)
        np.sort(np.roots([0, 1, -3, 2, 0])), np.roots([5]), np.poly(m[:2, :2] + m[:2, :2].T), np.sort(np.poly1d([1, 0, 4]).r.imag)
        p = np.poly1d([0, 1, 2, 3]); (2 * p * p - 1).c, p(v), p(p).c, (p**2).deriv().c, p[1], p[7], str(p), p.order, (p / 2).c
        S = P.polynomial; S.polyval(v, m), S.polyvalfromroots(v, [1, 2]), S.polyvander(m, 2), S.polycompanion(v[:4])
        U = np.polynomial.polyutils; U.as_series([[1, 0], v]), U.trimcoef([1, 2, 0.01], 0.1), U.trimseq(i * (i != 5))
    """,
    "series": """
        [f(v[:5], w[:3]) for f in (P.polynomial.polymul, P.chebyshev.chebdiv, P.laguerre.lagmul, P.hermite_e.hermesub)]
        L = P.legendre; L.legfit(v[:4], m, [0, 2], w=w[:4]), L.legint(m, 2, [1, 2], 0.5, 2, 1), L.leg2poly(v[:5]), L.leggauss(3), L.legx
        H = P.hermite; H.hermcompanion(v[:5]), H.hermroots(H.hermfromroots(v[:3])), H.hermval2d(v, w, m), H.hermvander2d(v, w, [1, 2])
        p = P.Chebyshev.fit(v, w, 3); p(v), p.convert(kind=P.Polynomial).coef, p.deriv(2).coef, p.integ(1, 2, 0.5).coef, p.linspace(3)
        P.Chebyshev.interpolate(np.exp, 3, [0, 2]).coef, P.chebyshev.chebpts1(3), P.chebyshev.chebpts2(4)
        q = P.Laguerre([1, 2, 3]); (w[0] * q * q - q / 2).coef, (q**2 // [1, 1]).coef, q(q).coef, str(q), q == q.copy()
    """,
    "values": """
        m[i[0]][0] = 7; row = t[i[1], :]; row += 1; m, t, m[i[1], i[:2]], [0] * i[0], i[1] * (1, 2)
        v[0].is_integer(), v[0].as_integer_ratio(), i[0].bit_count(), math.trunc(v[0]), math.ceil(v[0]), bytes(i)
        np.array([(i[0], v[0])], "i4,f8").tolist(), np.loadtxt(["a 1"], str).tolist()
        np.exp(deque([1, 2])), np.dot(deque(range(11)), v), np.where(deque([True]), v, 0), np.isclose(deque([2]), 2)
        E = np.emath; E.sqrt(v), E.sqrt(w), E.logn(2, v), E.power(i + 1, -1), E.arccos(v), E.log10(z)
        it = np.nditer(m.T[::-1], ["multi_index"]); [(x, it.multi_index) for x in it], list(np.nditer([m[:2, :1], v[:2]], order="F"))
        it = np.nditer([v[:3], w[:2], None], op_axes=[[0, -1], [-1, 0], None]); [c.fill(a * b) for a, b, c in it]; it.operands[2]
    """,
    "arguments": """
        np.sum(a=m, axis=0), np.take(a=[1, 2], indices=i % 2), np.isin(element=i, test_elements=[1]), np.sinc(x=v), v.searchsorted(v=9)
        np.zeros(2, like=v), np.asarray(a=[1], like=v), np.arange(2, like=v), np.broadcast_to(v, (2, 11)).flags.owndata
        np.matmul(t, t, axes=[(0, 2), (2, 0), (2, 1)]), np.matmul(m, m.T, order="F").flags.f_contiguous, np.matmul(i, v, dtype="i8", casting="unsafe")
        np.vecdot(m, m, axis=0, keepdims=True), np.vecdot(z, z, dtype="c8"), np.vecdot(m, m.T, axes=[0, 1]), np.matmul(i, i, signature="dd->d")
        r = np.zeros(11, "i8,f8"); r["f0"], r["f1"] = i, v; np.sort(r).tolist(), r.argsort(order="f1"), np.partition(r, 3, order=["f0"])[3].tolist()
        r = np.zeros((2, 4), [("a", "i8", 2), ("b", "f8")]); r["a"], r["b"] = i[:8].reshape(4, 2) % 3, -m[:2, :4]; r.sort(order="a"); r["b"]
        np.ndarray((2, 2), "f8", m, 8, (48, 16))[...] = 5; m, np.ndarray((2, 3), "i4", i.data, order="F"), np.frombuffer(i, "u2", 3, 8)
        np.ndarray(2, "u1", b"abc", 1), np.ndarray((2, 3), strides=(8, 16)).strides, z.getfield("f8", 8), z.setfield(1, "f8") or z
        v.resize(3, 5, refcheck=False); a = np.array(m.T, order="F"); a.resize((2, 3)); i.resize(1, 11); v, a, i
    """,
    "sets": """
        np.union1d(i, [9, 1]), np.intersect1d(i, [5, 9, 1], return_indices=True), np.intersect1d(i, none), np.setxor1d(i, [9, 1])
        np.setdiff1d(i, [1]), np.setdiff1d([3, 1, 2], [1], True), np.intersect1d(gaps, gaps), np.sort_complex(z), np.sort_complex(i)
        np.partition(m, 2)[:, 2], np.partition(gaps, [1, -1], None)[[1, -1]], v[v.argpartition(3)[3]], np.partition(none, 0)
        m.partition(1, 0); m[1]
    """,
    "histograms": """
        [np.histogram(long, k) for k in ("auto", "doane", "fd", "rice", "scott", "sqrt", "sturges")]
        np.histogram(v, "stone"), np.histogram(i, "auto"), np.histogram(none, "auto"), np.histogram_bin_edges(v, "fd", (0, 1))
        np.histogram(v[:7], 3, weights=z), np.histogram([1, 2], [0, 1.5, 3])
        np.histogram2d(long, long[::-1], (3, 4)), np.histogram2d(v, w, [-1, 0, 1, 2], density=True, weights=i)
        np.histogramdd(m.T, 2), np.histogramdd([v, i], [[-1, 0, 1], 2], [None, (1, 5)]), np.histogram2d(none, none, 2)
        np.digitize(odd, [-1, 0, 1]), np.digitize(i, [5, 3, 1], True), np.digitize(0.5, w[:1])
    """,
}
CONSTANTS = {
    "math": math,
    "deque": deque,
    "MODES": ["full", "same", "valid"],
    "METHODS": [
        "inverted_cdf", "averaged_inverted_cdf", "closest_observation", "hazen", "weibull",
        "interpolated_inverted_cdf", "median_unbiased", "normal_unbiased", "midpoint",
    ],
}  # fmt: skip


def evaluate(line, module):
    names = {name: module.array(x) for name, x in INPUTS.items()} | CONSTANTS | {"np": module}
    names["P"] = module.polynomial
    *statements, result = line.split("; ")
    exec("\n".join(statements), names)
    return eval(result, names)


def assert_alike(ours, theirs):
    if isinstance(theirs, list | tuple):
        assert len(ours) == len(theirs)
        for pair in zip(ours, theirs, strict=True):
            assert_alike(*pair)
    elif isinstance(theirs, numpy.ndarray | numpy.number):
        assert isinstance(ours, ws.Array)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        if theirs.dtype.kind in "fc":
            slack = numpy.finfo(theirs.dtype).eps ** 0.75
            numpy.testing.assert_allclose(ours.get(), theirs, slack, slack)
        else:
            numpy.testing.assert_array_equal(ours.get(), theirs)
    else:
        assert ours == theirs


def check(line):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected = evaluate(line, numpy)
    assert_alike(evaluate(line, ws), expected)
