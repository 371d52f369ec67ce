"""Operators, promotion and casts, against NumPy."""

import itertools
import operator

import numpy as np
import pytest
from sampling import each_of, sample

import warpsmith as ws
from support import COMPARISONS, DTYPES, assert_same, generator, random, special

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def compare(name, hosts):
    arrays = [ws.asarray(host) if isinstance(host, np.ndarray) else host for host in hosts]
    try:
        expected = getattr(np, name)(*hosts)
    except (TypeError, OverflowError) as error:
        with pytest.raises(TypeError if isinstance(error, TypeError) else OverflowError):
            getattr(ws, name)(*arrays)
    else:
        assert_same(getattr(ws, name)(*arrays), expected)


def test_where_the_standard_and_numpy_differ(device):
    x = ws.asarray([np.inf, -np.inf], ws.float32)
    assert_same(x // 2, np.float32([np.inf, -np.inf]))
    assert_same(x**0.5, np.float32([np.inf, np.inf]))


def test_result_types_are_numpys():
    operands = [*map(np.dtype, DTYPES), True, 1, 1.0, 1j, np.float64(1), np.int8(1)]
    for count in (1, 2, 3):
        for chosen in itertools.product(operands, repeat=count):
            assert ws.result_type(*chosen) == np.result_type(*chosen), chosen


@pytest.mark.parametrize("source", DTYPES)
def test_casts(device, source):
    rng = generator(source)
    host = np.concatenate([special(source), random(rng, 300, source)])
    for target in sample(device, DTYPES, source):
        values = host
        if host.dtype.kind in "fc" and np.dtype(target).kind in "iu":
            values = host[abs(host) < 100]  # beyond an integer's range, C leaves the result open
            values = abs(values).astype(source) if np.dtype(target).kind == "u" else values
        assert_same(ws.asarray(values).astype(target), values.astype(target))


def test_float16_conversions_round_once(device):
    every = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    assert_same(ws.asarray(every).astype(ws.float32), every.astype(np.float32))
    exact = np.sort(every[np.isfinite(every)]).astype(np.float64)
    ties = np.append((exact[1:] + exact[:-1]) / 2, [65520, 1e30])
    for dtype in (np.float32, np.float64):
        near = ties.astype(dtype)
        host = np.concatenate([near, np.nextafter(near, 0), np.nextafter(near, 2 * near)])
        assert_same(ws.asarray(host).astype(ws.float16), host.astype(np.float16))
    for value in host[::3001]:
        assert_same(ws.full((), float(value), ws.float16), np.float16(value))


OPERATORS = ["add", "sub", "mul", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"]


def test_operators_reach_their_operations():
    host = np.array([1, 2, 3, 6], np.int32)
    x = ws.asarray(host, device="cpu")
    for name in [*OPERATORS, "truediv", "lt", "le", "eq", "ne", "gt", "ge"]:
        apply = getattr(operator, f"__{name}__")
        assert_same(apply(3, x), apply(3, host))
    for name in OPERATORS:
        y, apply = x.copy(), getattr(operator, f"__i{name}__")
        assert apply(y, 3) is y
        assert_same(y, apply(host.copy(), 3))
    for apply in (operator.neg, operator.pos, operator.abs, operator.invert):
        assert_same(apply(x), apply(host))
    for ours, theirs in zip(divmod(x, 4), divmod(host, 4), strict=True):
        assert_same(ours, theirs)
    assert_same(np.float32(2) * x, np.float32(2) * host)


@each_of("name", COMPARISONS, opencl=1)
def test_integers_compare_by_value(device, name):
    compare(name, [special("int64")[:, None], special("uint64")])
    for number in (-1, 256, 2**63, 2**70, -(2**70)):
        compare(name, [special("uint8"), number])


def test_where(device):
    rng = generator()
    mask, a, b = (
        random(rng, (5, 1), "bool"),
        random(rng, 7, "int16"),
        random(rng, (5, 7), "float32"),
    )
    compare("where", [mask, a, b])
    compare("where", [special("float32"), 1, 0.5])
    compare("where", [mask, 2j, b])


def test_numbers(device):
    assert_same(ws.asarray([1, 3], ws.int32) / ws.asarray([4, 2], ws.int32), [0.25, 1.5])
    host = random(generator(), 100, "float32")
    assert_same(ws.asarray(host) * 0.1, host * np.float32(0.1))
    assert_same(ws.asarray(host) ** 2, host * host)
    assert_same(ws.add(1, 2.5), 3.5)
    assert_same(ws.asarray([2, 0], ws.uint8).view(bool) + False, [True, False])
    assert_same(ws.asarray([2, -1, 1]) ** ws.asarray([-1, -3, -5]), [0, -1, 1])


def test_out(device):
    x, out = ws.asarray([1, 2], ws.int32), ws.empty((3, 2), ws.float32)
    assert ws.add(x, 1, out=out) is out
    assert_same(out, np.float32([[2, 3]] * 3))


def test_misuse(device):
    x = ws.ones((2, 3), ws.uint16)
    with pytest.raises(TypeError, match="float64 result of divide in a uint16"):
        x /= 2
    with pytest.raises(OverflowError, match="-1 is out of bounds for uint16"):
        x + -1
    with pytest.raises(ValueError, match=r"shapes \(2, 3\) \(2,\)"):
        x + x[:, 0]
    with pytest.raises(ValueError, match=r"shape \(3,\), but the result has shape \(2, 3\)"):
        ws.add(x, 1, out=x[0])
    with pytest.raises(ValueError, match="negative integer powers"):
        ws.ones(2, int) ** -1
    with pytest.raises(TypeError):
        x + "1"
    with pytest.raises(TypeError, match="dtipe"):
        ws.add(x, x, dtipe=1)
    assert_same(x, np.ones((2, 3), np.uint16))


@pytest.mark.parametrize("name", ["sin", "cos", "tan", "cbrt"])
def test_a_function_of_every_float16(device, name):
    every = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    got = getattr(ws, name)(ws.asarray(every)).get()
    with np.errstate(all="ignore"):
        exact = getattr(np, name)(every.astype("f8"))
        rounded = exact.astype("f2")
        finite = np.isfinite(rounded)
        assert (abs(got - exact) <= 0.51 * np.spacing(abs(rounded)).astype("f8"))[finite].all()
    np.testing.assert_array_equal(got[~finite], rounded[~finite])
    assert (np.signbit(got) == np.signbit(exact))[finite].all()
