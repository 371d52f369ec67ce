"""einsum against NumPy's. Small whole numbers make every order of summing exact."""

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, generator

EXTENTS = dict(zip("ijklbAB", [2, 3, 4, 5, 6, 2, 3], strict=True))
SUMS = ["ij,jk", "ij,jk->ki", "bij,bjk->bik", "ii", "ii->i", "iji->j", "iii->", "ji", "ij->", "i,i"]
SUMS += ["i,j", "ij,ij->i", "ij,j", "ijk,jil->kl", "ij,kl->ik", "ij,jk,kl->il", "bi,ij,bj->b"]
SUMS += [",ij", "Bi,iA", "ij, jk -> ik", "ij,jk,kl,lb,bA,AB,Bi,i->", "ibj,kbj->kib"]


def operand(shape, dtype="float32"):
    return np.asarray(generator(shape).integers(0, 3, shape), dtype)


def check(subscripts, *hosts, **options):
    actual = ws.einsum(subscripts, *map(ws.asarray, hosts), **options)
    assert_same(actual, np.einsum(subscripts, *hosts, **options))


@pytest.mark.parametrize("subscripts", SUMS)
def test_sums(device, subscripts):
    terms = subscripts.replace(" ", "").split("->")[0].split(",")
    check(subscripts, *(operand([EXTENTS[letter] for letter in term]) for term in terms))


@pytest.mark.parametrize(
    ("subscripts", "shapes"),
    [
        ("...ij,...jk", [(5, 1, 2, 3), (4, 3, 2)]),
        ("i...i->...i", [(2, 3, 4, 2)]),
        ("i...,...->...", [(2, 3), ()]),
        ("ij,jk", [(2, 1), (3, 4)]),
        ("ij,ij->ij", [(2, 1), (1, 4)]),
        ("ij,ij", [(1, 1), (1, 4)]),
        ("ij,jk", [(2, 0), (0, 4)]),
        ("ij,jk", [(2, 1), (0, 4)]),
    ],
    ids=str,
)
def test_ellipses_and_axes_that_stretch(device, subscripts, shapes):
    check(subscripts, *map(operand, shapes))


@pytest.mark.parametrize("dtype", ["bool", "int8", "float16", "complex64"])
def test_dtypes(device, dtype):
    a, b = operand((2, 3), dtype), operand((3, 4), dtype)
    check("ij,jk->i", a, b)
    check("ij,ij", a, a)


def test_options(device):
    a, b = operand((2, 3)), operand((3, 4))
    x, y = ws.asarray(a), ws.asarray(b)
    assert_same(ws.einsum(x, [0, 1], b, [1, 30], [30, ..., 0]), (a @ b).T)
    check("ij,jk", a, b, dtype="int32", casting="unsafe")
    assert ws.einsum("ij,jk", x, y, order="F").flags.f_contiguous
    out = ws.empty((2, 4), "float32")
    assert ws.einsum("ij,jk", x, y, out=out) is out
    assert_same(out, a @ b)
    check("ij,jk,lk", a, b, b, optimize=["einsum_path", (0, 2), (0, 1)])
    assert_same(ws.matvec(x, y.T), np.matvec(a, b.T))
    assert_same(ws.vecmat(x, y), np.vecmat(a, b))


@pytest.mark.slow
def test_random_sums_of_many_operands():
    """Planning is the same on every device. NumPy follows our path, and we follow NumPy's."""
    rng = generator()
    for count in [*range(1, 11)] * 3:
        terms = ["".join(rng.choice([*EXTENTS], rng.integers(3))) for _ in range(count)]
        output = [letter for letter in rng.permutation([*EXTENTS])[:2] if letter in "".join(terms)]
        text = ",".join(terms) + "->" + "".join(output)
        hosts = [operand([EXTENTS[letter] for letter in term], "int64") + 1 for term in terms]
        inputs = [ws.asarray(host, device="cpu") for host in hosts]
        expected = np.einsum(text, *hosts, optimize=ws.einsum_path(text, *inputs)[0])
        for path in True, np.einsum_path(text, *hosts)[0]:
            assert_same(ws.einsum(text, *inputs, optimize=path), np.asarray(expected))


def test_a_diagonal_is_a_view(device):
    x = ws.zeros((3, 3), "float32")
    ws.einsum("ii->i", x)[:] = 1
    assert_same(x, np.eye(3, dtype="float32"))


def test_the_order_avoids_large_products(device):
    matrix, vector = ws.empty((99, 99), "float32"), ws.empty(99, "float32")
    path, description = ws.einsum_path("ij,jk,k", matrix, matrix, vector)
    assert path == ["einsum_path", (1, 2), (0, 1)]
    assert "jk,k->j: 9,801 terms" in description


@pytest.mark.parametrize(
    "subscripts",
    [
        "ij",
        "ijk,ij",
        "ij,ji",
        "ii,ij",
        "i1,ij",
        "ij,ij->ii",
        "ij,ij->k",
        "...,...->",
        "ij-,ij",
        "ij,ij->i,j",
        "ij,ij->i->",
        "......,ij",
        "é,ij",
        "i" * 99 + ",ij",
    ],
)
def test_bad_subscripts(subscripts):
    x = ws.ones((2, 3), "float32")
    with pytest.raises(ValueError, match="einsum"):
        ws.einsum(subscripts, x, x)


@pytest.mark.parametrize("steps", [[], [()], [(0, 0)], [(0, 2)], [(0,)], [(0, 1), (0, 1)]], ids=str)
def test_bad_paths(steps):
    x = ws.ones(3, "float32")
    with pytest.raises(ValueError, match="does not join 2 operands"):
        ws.einsum("i,i", x, x, optimize=["einsum_path", *steps])


def test_too_many_operands():
    with pytest.raises(ValueError, match="1 to 256 operands"):
        ws.einsum("," * 256, *[ws.ones((), "float32")] * 257)
