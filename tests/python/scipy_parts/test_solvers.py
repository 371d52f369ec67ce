"""warpsmith.scipy.sparse.linalg against SciPy."""

import numpy as np
import pytest
from scipy_support import assert_close

import warpsmith as ws
from support import generator, need
from warpsmith.scipy import sparse
from warpsmith.scipy.sparse import linalg

host_sparse, reference = need("scipy.sparse"), need("scipy.sparse.linalg")
LINE = host_sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(9, 9))
B = generator().random(81)
POISSON = (host_sparse.kronsum(LINE, LINE) + host_sparse.diags_array(3 * B)).tocsr()
DRIFT = (POISSON + 0.7 * host_sparse.eye_array(81, k=1)).tocsr()


@pytest.mark.slow_on_pocl
@pytest.mark.parametrize("name", ["cg", "bicgstab", "gmres"])
def test_solvers(device, name):
    host = POISSON if name == "cg" else DRIFT
    a, solve = sparse.csr_array(host), getattr(linalg, name)
    x, info = solve(a, ws.asarray(B))
    assert info == 0
    assert_close(x, getattr(reference, name)(host, B)[0], 1e-9)
    diagonal = a.diagonal()
    jacobi = linalg.LinearOperator(a.shape, lambda r: r / diagonal)
    x, info = solve(a, B, B, rtol=1e-10, M=jacobi)
    assert info == 0
    assert_close(x, reference.spsolve(host, B), 1e-8)
    assert solve(a, B, rtol=1e-15, maxiter=1)[1] == 1
    assert not solve(a, 0 * B)[0].any()
    assert solve(a, B * np.nan)[1] != 0
    x, info = solve(sparse.eye(81), B, rtol=1e-14)
    assert info == 0
    assert_close(x, B)
    ours, theirs = [], []
    options = {"callback_type": "pr_norm"} if name == "gmres" else {}
    solve(a, B, callback=ours.append, **options)
    getattr(reference, name)(host, B, callback=theirs.append, **options)
    assert 0 <= len(ours) - len(theirs) <= (name == "bicgstab")


@pytest.mark.slow_on_pocl
@pytest.mark.slow
def test_complex_systems(device):
    twist = 0.3j * host_sparse.eye_array(81, k=1)
    host = (POISSON + twist + twist.conj().T).tocsr()
    for solve in linalg.cg, linalg.bicgstab, linalg.gmres:
        assert_close(solve(host, B, rtol=1e-10)[0], reference.spsolve(host, B + 0j), 1e-8)
    assert_close(linalg.eigsh(host, 2)[0], np.linalg.eigvalsh(host.toarray())[-2:], 1e-10)


@pytest.mark.parametrize("damp", [0, 0.5])
def test_lsqr(device, damp):
    host = DRIFT[:, :50]
    ours = linalg.lsqr(sparse.csc_array(host), B, damp, calc_var=True)
    theirs = reference.lsqr(host, B, damp, calc_var=True)
    assert_close(ours[0], theirs[0], 1e-6)
    np.testing.assert_allclose(ours[1:7], theirs[1:7], 1e-3)
    assert_close(ours[9], theirs[9], 1e-3)


@pytest.mark.slow_on_pocl
def test_eigsh(device):
    a, values = sparse.csr_array(POISSON), np.linalg.eigvalsh(POISSON.toarray())
    for which, places in {"LM": [-3, -2, -1], "SA": [0, 1, 2], "BE": [0, -2, -1]}.items():
        w, v = linalg.eigsh(a, 3, which=which)
        assert_close(w, values[places], 1e-10)
        assert_close(a @ v, (v * w).get(), 1e-10)
    inverse = np.linalg.inv(POISSON.toarray() - 5 * np.eye(81))
    nearest = np.sort(values[abs(values - 5).argsort()[:2]])
    assert_close(linalg.eigsh(a, 2, sigma=5, OPinv=inverse)[0], nearest, 1e-10)
    assert_close(linalg.eigsh(a, 1, sigma=0, tol=1e-8)[0], values[:1], 1e-8)
    mass = host_sparse.diags_array(1 + B)
    assert_close(
        linalg.eigsh(a, 2, mass, Minv=mass.power(-1))[0],
        reference.eigsh(POISSON, 2, mass)[0],
        1e-10,
    )
    assert_close(linalg.eigsh(sparse.eye(30), 3)[0], np.ones(3))
    with pytest.raises(linalg.ArpackNoConvergence):
        linalg.eigsh(a, 3, ncv=5, maxiter=1)


@pytest.mark.slow_on_pocl
def test_eigsh_modes_and_orders(device):
    dense, mass = POISSON.toarray(), np.diag(1 + B)
    for mode in "buckling", "cayley":
        options = {"sigma": 2.5, "mode": mode, "OPinv": np.linalg.inv(dense - 2.5 * mass)}
        w, v = linalg.eigsh(dense, 2, mass, rng=5, **options)
        assert_close(w, reference.eigsh(dense, 2, mass, **options)[0], 1e-10)
        assert_close(dense @ v, mass @ (v * w).get(), 1e-9)
    shifted = dense - 4.2 * mass
    for which in "LM", "SA":
        options = {"which": which, "return_eigenvectors": False}
        assert_close(linalg.eigsh(shifted, 3, **options), reference.eigsh(shifted, 3, **options))
    w, v = linalg.eigsh(dense[:4, :4], 4, mass[:4, :4])
    assert_close(dense[:4, :4] @ v, mass[:4, :4] @ (v * w).get())


def test_operators_and_norms(device):
    host = DRIFT[:, :50]
    a = sparse.csr_array(host)
    operator = linalg.aslinearoperator(a)
    normal = (2 * operator.T @ operator - operator.H @ a) ** 2
    assert_close(normal @ B[:50], (host.T @ host) @ (host.T @ (host @ B[:50])))
    for order, axis in [
        (None, None),
        (1, None),
        (-np.inf, None),
        (2, 0),
        (np.inf, 1),
        (-np.inf, 0),
    ]:
        assert_close(linalg.norm(a, order, axis), reference.norm(host, order, axis))
    with pytest.raises(ValueError, match="shape"):
        linalg.cg(a, B)
