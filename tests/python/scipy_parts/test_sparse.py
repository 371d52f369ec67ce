"""warpsmith.scipy.sparse against SciPy."""

import operator
import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy_support import assert_close

import warpsmith as ws
from support import ROOT, generator, need, run
from warpsmith.scipy import sparse

reference = need("scipy.sparse")
FORMATS = ["csr", "csc", "coo"]


def sample(seed=0, shape=(30, 40), dtype="float64", count=200):
    """Unsorted, with repeated entries and empty rows."""
    rng = generator(seed)
    rows, columns = rng.integers(0, shape[0] // 2, count) * 2, rng.integers(0, shape[1], count)
    data = rng.integers(-9, 9, count) + (
        1j * rng.integers(0, 3, count) if "complex" in dtype else 0
    )
    return reference.coo_array(
        (data.astype(dtype), (rows.astype("i4"), columns.astype("i4"))), shape
    )


def ours(matrix, format="csr", kind="array"):
    return getattr(sparse, f"{format}_{kind}")(matrix)


def check(actual, expected):
    if not reference.issparse(expected):
        return assert_close(actual, expected)
    assert actual.shape == expected.shape
    actual.tocsr().check_format()
    assert_close(actual.toarray(), expected.toarray())
    return np.testing.assert_allclose(actual.get().toarray(), expected.toarray())


@pytest.mark.parametrize("format", FORMATS)
def test_conversions(device, format):
    host = sample()
    a = ours(host, format)
    for other in FORMATS:
        assert a.asformat(other).format == other
        check(a.asformat(other), host)
    for same in (
        ours(host.toarray(), format),
        ours(host.tocsc(), format),
        a.copy(),
        a.T.T,
        pickle.loads(pickle.dumps(a)),
    ):
        check(same, host)
    check(a.reshape(60, 20), host.reshape(60, 20))
    a.sum_duplicates()
    assert a.has_canonical_format
    a.eliminate_zeros()
    assert a.nnz == np.count_nonzero(host.toarray()) == a.count_nonzero()
    check(a, host)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.slow_on_pocl
def test_arithmetic_and_indexing(device, format):
    x, y, z = sample().tocsr(), sample(1).tocsr(), sample(2, (40, 22)).tocsr()
    a, b, c = ours(sample(), format), ours(y), ours(z, "csc")
    dense = generator().random((30, 40))
    for function in operator.add, operator.sub, operator.mul, operator.ne, operator.lt:
        check(function(a, b), function(x, y))
    for function in [
        lambda m: 2.5 * m / 3,
        lambda m: -(abs(m) ** 2),
        lambda m: m > 2,
        lambda m: dense - m,
        lambda m: m * dense[0],
        lambda m: m.sum(),
        lambda m: m.sum(0),
        lambda m: m.mean(1),
        lambda m: m.diagonal(),
        lambda m: m.diagonal(-3),
        lambda m: m.diagonal(15),
        lambda m: m[3:20],
        lambda m: m[::-2, 5:],
        lambda m: m[[4, 4, -2]],
        lambda m: m[:, [3, 1]],
        lambda m: m[2, 7],
        lambda m: m[[0, 2], [5, 6]],
        lambda m: m[5:5],
        lambda m: m[np.ix_([0, 2], [5, 6, 1])],
        lambda m: m[m > 2],
        lambda m: m[[2]].multiply(dense),
        lambda m: m @ dense[0],
        lambda m: m @ dense.T,
        lambda m: dense[:, 0] @ m,
        lambda m: m.T @ dense,
    ]:
        check(function(a), function(x))
    check(a @ c, x @ z)
    check(ws.asarray(dense.T) @ a, dense.T @ x)
    check(ws.asarray(dense) * a, dense * x)
    matrix = ours(x[:, :30], format, "matrix")
    check(matrix**3 * matrix, reference.csr_matrix(x[:, :30]) ** 4)
    assert matrix.sum(1).shape == (30, 1)


@pytest.mark.slow_on_pocl
def test_rows_and_columns_have_one_axis(device):
    x, v = sample().tocsr(), generator().random(40)
    for function in [
        lambda m: m[2],
        lambda m: m[:, 3],
        lambda m: m[[0, 2], 7],
        lambda m: pickle.loads(pickle.dumps(2 * m[2] + m[4]))[3:9],
        lambda m: m[2] @ v,
        lambda m: m @ m[2],
        lambda m: m[:, 3] @ m,
        lambda m: m[2].sum(0),
        lambda m: type(m)(v),
        lambda m: m[2].transpose((0,)),
    ]:
        check(function(ours(x)), function(x))
    with pytest.raises(ValueError, match="one axis"):
        ours(x)[2].transpose((1, 0))


@pytest.mark.slow_on_pocl
@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
def test_operations_that_add_entries(device):
    x = sample().tocsr()
    a = ours(x)
    for function in lambda m: m == abs(m), lambda m: m <= 1, lambda m: m.maximum(2):
        with pytest.warns(sparse.SparseEfficiencyWarning):
            check(function(a), function(x))
    for matrix in a, x:
        matrix.setdiag(5)
        matrix.setdiag([1, 2, 3], -2)
    check(a, x)


@pytest.mark.parametrize("dtype", ["bool", "int8", "float32", "complex128"])
def test_products_of_other_dtypes(device, dtype):
    x = sample(dtype=dtype).tocsr()
    v = x.toarray()[0]
    check(ours(sample(dtype=dtype)) @ ws.asarray(v), x @ v)


@pytest.mark.parametrize("index", ["int32", "int64"])
def test_rows_of_very_different_lengths(device, index):
    columns = 99 if index == "int32" else 30_000  # a short vector gets smaller tiles
    rng = generator(index)
    lengths = np.concatenate([[0, 1024, 0, 0, 5000], rng.zipf(1.7, 900) % 700, [0] * 600, [3, 0]])
    indptr = np.append(0, lengths.cumsum()).astype(index)
    parts = rng.random(indptr[-1]), rng.integers(0, columns, indptr[-1]).astype(index), indptr
    shape, v = (len(lengths), columns), rng.random(columns)
    a, x = sparse.csr_array(parts, shape), reference.csr_array(parts, shape)
    assert a.indices.dtype == index
    check(a @ v, x @ v)
    for width in 5, 67:
        check(a @ np.outer(v, v[:width]), x @ np.outer(v, v[:width]))
    check(a.sum(1), x.sum(1))
    assert not a.has_sorted_indices
    assert a.sorted_indices().has_sorted_indices


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex128", "int32"])
@pytest.mark.slow_on_pocl
def test_products_of_sparse_matrices(device, dtype):
    """Short rows are merged, long ones go to a library or are sorted, and so are unsorted ones."""
    for count in 0, 200, 30_000:
        x, y = (sample(k, (300, 300), dtype, count).tocsr() for k in (0, 1))
        for format in "csr", "csc":
            product = ours(x, format) @ ours(y)
            check(product, x @ y)
            assert (product.format, product.nnz) == (format, (x @ y).nnz)
            assert product.has_canonical_format
    check(ours(x[:, ::-1]) @ ours(y[:, ::-1]), x[:, ::-1] @ y[:, ::-1])
    damaged = ours(x)
    damaged.indices[5] = 300
    with pytest.raises(ValueError, match="right sparse matrix is malformed"):
        ours(x) @ damaged


def test_the_tables_agree_with_cusparses_header():
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include")
    if not (toolkit / "cusparse.h").exists():
        pytest.skip("cusparse.h is not installed")
    flags = ["-std=c++17", "-fsyntax-only", f"-I{toolkit}", f"-I{ROOT}/src"]
    run("c++", *flags, ROOT / "tests/c/cusparse_tables.cpp")


def test_indices_beyond_int32(device):
    a = sparse.csr_array(([1.0, 2, 4], ([1, 1, 0], [2**62, 2**62, 7])), (5, 2**62 + 1))
    assert (a + a).data.tolist() == [8, 6]
    assert a.indices.tolist() == [7, 2**62]


def test_empty_matrices(device):
    for shape in (3, 4), (0, 4), (3, 0):
        a, x = sparse.csr_array(shape), reference.csr_array(shape)
        for function in (
            lambda m: m @ np.ones(m.shape[1]),
            lambda m: m + m,
            lambda m: m.T @ m,
            lambda m: m.sum(0),
        ):
            check(function(a), function(x))


@pytest.mark.slow_on_pocl
def test_construction(device):
    x, y = sample(0, (6, 6), count=9), sample(1, (4, 4), count=9)
    for build in [
        lambda s, a, b: s.diags([1.0, -2, 1], [-1, 0, 1], (5, 6)),
        lambda s, a, b: s.diags_array([[1.0, 2, 3], [4, 5]], offsets=[0, 1]),
        lambda s, a, b: s.spdiags(np.arange(8.0).reshape(2, 4), [1, -1], 4, 4),
        lambda s, a, b: s.eye(4, 6, 1) + s.eye_array(4, 6, k=-2),
        lambda s, a, b: s.kron(a, b),
        lambda s, a, b: s.kronsum(a, b),
        lambda s, a, b: s.vstack([s.hstack([a, a]), s.hstack([a.T, a])]),
        lambda s, a, b: s.bmat([[a, None], [None, b]]) + s.block_diag([b, a]),
        lambda s, a, b: s.tril(a, -1) + 2 * s.triu(a),
    ]:
        check(build(sparse, ours(x), ours(y, "coo")), build(reference, x, y))


@pytest.mark.parametrize(
    ("indices", "indptr"),
    [
        ([0, 3], [0, 1, 2]),
        ([-1, 0], [0, 1, 2]),
        ([0, 1], [1, 1, 2]),
        ([0, 1], [0, 3, 2]),
        ([0, 1], [0, 1, 3]),
        ([0, 1], [0, 2]),
        ([0], [0, 1, 1]),
        ([0.5, 1], [0, 1, 2]),
    ],
)
def test_a_malformed_structure_is_refused(device, indices, indptr):
    with pytest.raises(ValueError, match=r"indices|indptr"):
        sparse.csr_array(([1.0, 2.0], indices, indptr), (2, 3))


def test_a_structure_that_is_damaged_later_stays_within_its_arrays(device):
    for count in 200, 9000:
        a = ours(sample(shape=(30, 4000), count=count))
        a.indices[::3], a.indptr[1::2], a.indptr[2::4] = 2**30, -(2**30), 2**30
        assert (a @ ws.ones(4000)).get().shape == (30,)
        with pytest.raises(ValueError, match="indptr"):
            a.check_format()
