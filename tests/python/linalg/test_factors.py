"""Solvers and factorisations, by their residuals and their orthogonality.

The shapes reach each method: registers, shared memory, a block, panels, and the libraries.
"""

import ctypes.util

import numpy as np
import pytest

import warpsmith as ws
from support import generator, random, run_python
from warpsmith import linalg


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow_on_pocl)


SQUARE = [((20, 1), "float32"), ((20, 3), "float32"), slow((4, 5, 8), "complex64")]
SQUARE += [((19, 20), "float64"), slow((2, 41), "complex128"), ((100,), "float32")]
SQUARE += [slow((4, 70), "complex64")]
OBLONG = [((20, 3, 3), "float32"), ((20, 4, 2), "complex64"), ((19, 11, 20), "float64")]
OBLONG += [slow((300, 20), "float64"), ((100, 70), "float32"), slow((4, 70, 90), "complex64")]


def squares(shape, dtype):
    return random(generator(shape), (*shape, shape[-1]), dtype)


def adjoint(x):
    return x.conj().swapaxes(-1, -2)


def assert_small(residual, scale):
    """Within a few roundings for each row, of the largest in `scale`."""
    limit = 4 * (max(residual.shape[-2:]) + 4) * np.finfo(residual.dtype).eps
    assert np.abs(residual).max(initial=0) <= limit * np.abs(scale).max(initial=0)


def assert_orthonormal(columns):
    identity = np.eye(columns.shape[-1], dtype=columns.dtype)
    assert_small(adjoint(columns) @ columns - identity, 1)


def results_of(function, *hosts, **options):
    """Also checks that shapes and dtypes are NumPy's, and that the operands are kept."""
    operands = [ws.asarray(host) for host in hosts]
    ours = getattr(linalg, function)(*operands, **options)
    theirs = getattr(np.linalg, function)(*hosts, **options)
    ours, theirs = (x if isinstance(theirs, tuple) else (x,) for x in (ours, theirs))
    if function in ("eig", "eigvals") and np.isrealobj(hosts[0]) and not theirs[0].imag.any():
        theirs = [x.real for x in theirs]  # newer NumPy leaves them complex
    assert [(x.shape, x.dtype) for x in ours] == [(x.shape, x.dtype) for x in theirs]
    for operand, host in zip(operands, hosts, strict=True):
        np.testing.assert_array_equal(operand.get(), host)
    return [x.get() for x in ours]


@pytest.mark.parametrize(("shape", "dtype"), SQUARE, ids=str)
def test_solve_inv_and_det(device, shape, dtype):
    a = squares(shape, dtype)
    a[..., 0, 0] *= shape[-1] == 1
    b = random(generator(), (shape[-1], 11), dtype)
    (x,) = results_of("solve", a, b)
    assert_small(a @ x - b, np.abs(a) @ np.abs(x))
    (x,) = results_of("solve", a, b[:, :1])
    assert_small(a @ x - b[:, :1], np.abs(a) @ np.abs(x))
    (x,) = results_of("inv", a)
    assert_small(a @ x - np.eye(shape[-1], dtype=dtype), np.abs(a) @ np.abs(x))
    sign, logarithm = results_of("slogdet", a)
    np.testing.assert_allclose(sign, np.linalg.slogdet(a).sign, 1e-3)
    np.testing.assert_allclose(logarithm, np.linalg.slogdet(a).logabsdet, 1e-4, 1e-4)
    a /= 5 * shape[-1] ** 0.5
    np.testing.assert_allclose(results_of("det", a)[0], np.linalg.det(a), 2e-3)


@pytest.mark.parametrize(("shape", "dtype"), SQUARE, ids=str)
def test_cholesky(device, shape, dtype):
    root = squares(shape, dtype)
    a = root @ adjoint(root) + np.eye(shape[-1], dtype=dtype)
    (lower,) = results_of("cholesky", np.tril(a))
    assert not np.triu(lower, 1).any()
    assert_small(lower @ adjoint(lower) - a, a)
    (upper,) = results_of("cholesky", np.triu(a), upper=True)
    assert_small(adjoint(upper) @ upper - a, a)
    a[(-1,) * a.ndim] = -1
    with pytest.raises(np.linalg.LinAlgError, match="positive definite"):
        linalg.cholesky(ws.asarray(a))


@pytest.mark.parametrize(("shape", "dtype"), SQUARE, ids=str)
def test_one_singular_matrix_in_a_batch(device, shape, dtype):
    a = squares(shape, dtype)
    last = (-1,) * (a.ndim - 2)
    a[last][:, -1] = 0
    x = ws.asarray(a)
    for call in lambda: linalg.inv(x), lambda: linalg.solve(x, np.ones(shape[-1], dtype)):
        with pytest.raises(linalg.LinAlgError, match="Singular"):
            call()
    assert linalg.det(x).get()[last] == 0
    assert [part.get()[last] for part in linalg.slogdet(x)] == [0, -np.inf]


@pytest.mark.parametrize(("shape", "dtype"), SQUARE[1::2], ids=str)
def test_triangles_and_factors(device, shape, dtype):
    a, identity = squares(shape, dtype), np.eye(shape[-1], dtype=dtype)
    factors, pivots = ws._core.linalg_lu_factor(ws.asarray(a))
    lower, upper = np.tril(factors.get(), -1) + identity, np.triu(factors.get())
    for matrix in np.ndindex(shape[:-1]):
        for row, other in enumerate(pivots.get()[matrix]):
            a[matrix][[row, other]] = a[matrix][[other, row]]
    assert_small(lower @ upper - a, a)
    for triangle, is_upper in (lower, False), (upper, True):
        x = ws._core.linalg_solve_triangular(factors, ws.asarray(a), is_upper, not is_upper)[0]
        assert_small(triangle @ x.get() - a, np.abs(triangle) @ np.abs(x.get()))


def kinds_of(a):
    """The matrices, and some like them that are graded, of low rank, zero, huge and tiny."""
    grades = np.logspace(0, -12, a.shape[-1]).astype(a.dtype)
    ends = np.finfo(a.dtype)
    low = a[..., :1] * a[..., :1, :]
    return [a, a * grades, low, np.ones_like(a), a * 0, a * (ends.max / 1e4), a * (ends.tiny * 1e9)]


@pytest.mark.parametrize(("shape", "dtype"), OBLONG, ids=str)
def test_qr(device, shape, dtype):
    host = random(generator(shape), shape, dtype)
    for a, mode in [(host, "complete"), *((a, "reduced") for a in kinds_of(host))]:
        q, r = results_of("qr", a, mode=mode)
        assert_orthonormal(q)
        assert not np.tril(r, -1).any()
        assert_small(q @ r - a, a)
    np.testing.assert_allclose(
        results_of("qr", host, mode="r")[0], np.linalg.qr(host, "r"), 0, 0.01
    )
    raw = results_of("qr", host, mode="raw")
    for ours, theirs in zip(raw, np.linalg.qr(host, "raw"), strict=True):
        np.testing.assert_allclose(ours, theirs, 0, 0.01)


@pytest.mark.parametrize(("shape", "dtype"), OBLONG, ids=str)
def test_svd(device, shape, dtype):
    host, k = random(generator(shape), shape, dtype), min(shape[-2:])
    for a, is_full in [(host, True), *((a, False) for a in kinds_of(host))]:
        u, s, vh = results_of("svd", a, full_matrices=is_full)
        assert_orthonormal(u)
        assert_orthonormal(adjoint(vh))
        assert (np.diff(s) <= 0).all()
        assert_small(u[..., :k] * s[..., None, :] @ vh[..., :k, :] - a, s)
    (s,) = results_of("svdvals", host)
    assert_small(s - np.linalg.svdvals(host), s)


@pytest.mark.parametrize(("shape", "dtype"), SQUARE, ids=str)
def test_eigh(device, shape, dtype):
    for half in kinds_of(squares(shape, dtype)):
        a = half + adjoint(half)
        values, vectors = results_of("eigh", np.triu(a), UPLO="U")
        assert_orthonormal(vectors)
        assert (np.diff(values) >= 0).all()
        assert_small(a @ vectors - vectors * values[..., None, :], values)
    assert_small(results_of("eigvalsh", np.tril(a))[0] - values, values)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_eig(device, dtype):
    a = squares((3, 6), dtype)
    for host in a, np.triu(a):
        values, vectors = results_of("eig", host)
        assert_small(host @ vectors - vectors * values[..., None, :], values)
        assert np.allclose(np.linalg.norm(vectors, axis=-2), 1)
        np.testing.assert_allclose(results_of("eigvals", host)[0], values, 1e-3)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize(("shape", "dtype"), SQUARE[1::2], ids=str)
def test_what_is_not_finite_ends_an_iteration(device, shape, dtype, bad):
    a = squares(shape, dtype)
    a[..., -1, 0] = bad
    for function in linalg.svd, linalg.eigh, linalg.eig:
        with pytest.raises(linalg.LinAlgError, match="NaN or infinity"):
            function(ws.asarray(a))
    assert not np.isfinite(linalg.qr(ws.asarray(a)).R.get()).all()


@pytest.mark.parametrize(("shape", "dtype"), SQUARE[1::2], ids=str)
@pytest.mark.filterwarnings("ignore:invalid value encountered in slogdet")
def test_nan_spoils_only_its_own_matrix(device, shape, dtype):
    a = squares((17, shape[-1]), dtype)
    a[3, :, 0] = np.nan
    (x,), (sign, logarithm) = results_of("inv", a), results_of("slogdet", a)
    assert np.isnan(x[3]).any()
    assert np.isnan(logarithm[3])
    a, x = np.delete(a, 3, 0), np.delete(x, 3, 0)
    assert_small(a @ x - np.eye(shape[-1], dtype=dtype), np.abs(a) @ np.abs(x))
    np.testing.assert_allclose(np.delete(sign, 3), np.linalg.slogdet(a).sign, 1e-3)


def test_pinv_finds_the_rank_of_float32(device):
    a = np.arange(1, 10, dtype="float32").reshape(3, 3)
    np.testing.assert_allclose(results_of("pinv", a)[0], np.linalg.pinv(a, 1e-6), 1e-4, 1e-5)


def test_large_eig_is_the_librarys(device):
    a = squares((512,), "float32")
    with ws.trace(quiet=True) as trace:
        values, vectors = (x.get() for x in linalg.eig(ws.asarray(a)))
    assert_small(a @ vectors - vectors * values, values)
    is_cuda = device.kind == "cuda" and ws.lapack_library() is not None
    assert ("cuSOLVER" if is_cuda else "LAPACK") in [entry.name for entry in trace.entries]


def test_views_and_broadcast_batches(device):
    a, b = squares((5, 1, 6), "float32"), random(generator(), (2, 4, 3), "float32")
    cut = np.s_[::-1, :, ::2, 1::2]
    x = linalg.solve(ws.asarray(a)[cut].mT, ws.asarray(np.tile(b, (2, 1, 1))).mT)
    assert x.flags.c_contiguous
    expected = np.linalg.solve(a[cut].mT, np.tile(b, (2, 1, 1)).mT)
    np.testing.assert_allclose(x.get(), expected, 1e-3, 1e-4)


def test_a_determinant_survives_its_partial_products(device):
    a = np.tile(np.diag(np.float32([1e30, 1e30, -1e-35])), (20, 1, 1))
    np.testing.assert_allclose(linalg.det(ws.asarray(a)).get(), -1e25, 1e-6)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3, 3), (2, 0, 0), (3, 0), (0, 3)], ids=str)
def test_empty_matrices(device, shape):
    a, names = np.zeros(shape, "float32"), ["qr", "svd", "pinv"]
    if shape[-1] == shape[-2]:
        names += ["inv", "det", "slogdet", "cholesky", "eigh", "eig"]
    for name in names:
        theirs = getattr(np.linalg, name)(a)
        expected = theirs if isinstance(theirs, tuple) else [theirs]
        for ours, wanted in zip(results_of(name, a), expected, strict=True):
            np.testing.assert_array_equal(ours, wanted)


CALLS = [
    "lstsq(tall, tall[:, 0] ** 2)",
    "lstsq(low, tall)",
    "lstsq(tall.T, a[0, :3])",
    "pinv(tall), pinv(low, 1e-9), pinv(a, rtol=None), pinv(h, hermitian=True)",
    "matrix_rank(low), matrix_rank(a, 5.0), matrix_rank(h, hermitian=True), matrix_rank(a[0, 0])",
    "cond(a), cond(a, -2), cond(a, 1), cond(a * 0, 'fro'), cond(a * 0)",
    "norm(tall, 2), norm(a, -2, (2, 1), True), matrix_norm(a, ord='nuc')",
    "matrix_power(a, 0), matrix_power(a, 5), matrix_power(a, -2)",
    "multi_dot([a[0, 0], a[1], tall.T, tall, a[0]]), outer(tall[0], tall[:, 1])",
    "tensorinv(a[0].reshape(3, 1, 3)), tensorsolve(a[0].reshape(3, 1, 3), tall[:1], (0,))",
    "svd(h, hermitian=True).S, svd(h, compute_uv=False, hermitian=True)",
    "solve([[2, 1], [1, 3]], [1, 2]), det([[1, 2], [3, 4]])",
]


@pytest.mark.slow_on_pocl
@pytest.mark.parametrize("call", CALLS)
def test_what_is_built_on_them(device, call):
    a, tall = squares((2, 3), "float64"), random(generator(), (6, 3), "float64")
    hosts = {"a": a, "h": a + a.mT, "tall": tall, "low": tall[:, :1] * tall[:1]}
    ours = eval(call, vars(linalg).copy(), {name: ws.asarray(x) for name, x in hosts.items()})
    for actual, expected in zip(ours, eval(call, vars(np.linalg).copy(), hosts), strict=True):
        assert actual.shape == np.shape(expected)
        np.testing.assert_allclose(actual.get(), expected, 1e-9, 1e-10)


def test_bad_input(device):
    x = ws.ones((2, 3), "float32")
    for kind, match, call in [
        (linalg.LinAlgError, "square", lambda: linalg.inv(x)),
        (linalg.LinAlgError, "needs matrices", lambda: linalg.svd(x[0])),
        (ValueError, "differ in their rows", lambda: linalg.solve(x[:, :2], x.T)),
        (ValueError, "broadcast", lambda: linalg.solve(ws.ones((2, 1, 1)), ws.ones((3, 1, 1)))),
        (TypeError, "float16", lambda: linalg.qr(x.astype("float16"))),
        (ValueError, "mode must be", lambda: linalg.qr(x, "thin")),
        (ValueError, "UPLO must be", lambda: linalg.eigh(x, "X")),
        (linalg.LinAlgError, "as many rows", lambda: linalg.lstsq(x, x.T)),
    ]:
        with pytest.raises(kind, match=match):
            call()


def test_a_replay_reports_a_singular_matrix(device):
    host = squares((20, 3), "float32")
    a = ws.asarray(host)
    with ws.record() as recording:
        x = linalg.inv(a)
    recording.replay()
    np.testing.assert_allclose(x.get(), np.linalg.inv(host), 1e-3, 1e-5)
    a[7] = 0
    with pytest.raises(ValueError, match="Singular"):
        recording.replay()
        ws.synchronize()


def test_the_systems_lapack():
    """Unlike NumPy's, it has 32-bit integers."""
    name = ctypes.util.find_library("lapack") or pytest.skip("the system has no LAPACK")
    script = "import test_factors; test_factors.large_matrices()"
    run_python("-c", script, WARPSMITH_DEVICE="cpu", WARPSMITH_LAPACK=name)


def large_matrices():
    device = ws.default_device()
    for test in test_solve_inv_and_det, test_cholesky, test_eigh:
        test(device, (70,), "float64")
    for test in test_qr, test_svd:
        test(device, (80, 70), "float64")


def without_libraries():
    assert ws.lapack_library() is None
    large_matrices()
    with pytest.raises(ws.Error, match="needs LAPACK"):
        linalg.eig(ws.eye(2))


@pytest.mark.slow_on_pocl
def test_all_but_eig_works_without_libraries(device):
    if not device.supports("float64"):
        pytest.skip("the device has no float64")
    script = "import test_factors; test_factors.without_libraries()"
    run_python(
        "-c", script, WARPSMITH_DEVICE=device, WARPSMITH_LAPACK="none", WARPSMITH_CUSOLVER="none"
    )
