"""Every elementwise function against NumPy, on special and random values of every dtype."""

import contextlib
import itertools

import numpy as np
import pytest
from sampling import FULL, STRIDED, sample
from test_nvrtc import FAKE

import warpsmith as ws
from support import DTYPES, REQUIRED, assert_same, generator, need, random, run_python, special

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FUNCTIONS = {f.__name__: f.nin for f in vars(ws).values() if isinstance(f, ws._core.Function)}
FUNCTIONS |= {"clip": 3, "round": 1, "nan_to_num": 1, "isclose": 2, "real": 1, "imag": 1}
FUNCTIONS |= dict.fromkeys(["angle", "isposinf", "isneginf", "isreal", "iscomplex"], 1)
del FUNCTIONS["i0"]  # NumPy's is no ufunc, and overflows too soon
NAMES = sorted(FUNCTIONS)

CIRCULAR = ["sin", "cos", "tan", "sinh", "cosh", "tanh"]
ELEMENTARY = ["exp", "expm1", "exp2", "log", "log1p", "log2", "log10", *CIRCULAR]
ELEMENTARY += [f"a{name}" for name in CIRCULAR]
# The error allowed, in epsilons of the result's magnitude, from NumPy's result in a wider type.
# These are about OpenCL's limits. Functions that are not here must be exact.
REAL_ERRORS = dict.fromkeys([*ELEMENTARY, "atan2", "angle", "hypot", "cbrt"], 5)
REAL_ERRORS |= {"pow": 16, "float_power": 16, "deg2rad": 2, "rad2deg": 2}
REAL_ERRORS |= {"logaddexp": 4, "logaddexp2": 4, "sinc": 6}
COMPLEX_ERRORS = dict.fromkeys([*ELEMENTARY, "angle"], 10) | {"exp2": 40, "sinc": 200}
COMPLEX_ERRORS |= dict.fromkeys(["multiply", "square", "divide", "reciprocal"], 4)
COMPLEX_ERRORS |= {"sqrt": 4, "abs": 4, "sign": 4, "pow": 400, "float_power": 400}
# These cancel near a result of zero, so their error is measured against 1.
ABSOLUTE = {"logaddexp", "logaddexp2", "sinc"}
# The standard leaves these open for complex infinities and NaNs.
FINITE_ONLY = {"multiply", "square", "divide", "reciprocal", "pow", "float_power", "sinc", "exp2"}
WIDER = {"float16": "f8", "float32": "f8", "float64": "g", "complex64": "D", "complex128": "G"}


def special_values(name, dtype):
    if dtype.kind != "c" or name in FINITE_ONLY:
        return special(dtype)
    parts = [0, -0.0, 0.5, 1, -1, 2, -3, np.inf, -np.inf, np.nan]
    if FUNCTIONS[name] == 1:
        info = np.finfo(dtype)
        parts += [1e-20, -1e10, info.max, info.smallest_normal, 0.999 * np.log(info.max) + 0.5]
    parts = parts[:: FUNCTIONS[name] // 3 * 2 + 1]
    return np.array([complex(x, y) for x in parts for y in parts], dtype)


def random_values(rng, name, dtype):
    """Near 1, of everyday sizes, and over the whole range."""
    values = [random(rng, 300, dtype)]
    if dtype.kind in "fc":
        values += [values[0] / 20, 1 + values[0] / 1000, np.round(values[0]) / 2]
    if dtype.kind == "f":
        info = np.finfo(dtype)
        values += [np.ldexp(values[1], rng.integers(info.minexp - 10, info.maxexp - 1, 300))]
        values += [np.log(info.max) * rng.uniform(-1.2, 1.02, 300)]
    return np.concatenate(values).astype(dtype)


def is_as_numpy(name, x, y=None, z=None):
    """Which operands NumPy is the reference for. The others have tests of their own."""
    kind = x.dtype.kind
    if name in ("pow", "float_power") and kind in "ic":
        return y >= 0 if kind == "i" else ~np.isnan(x + y)
    if name in ("pow", "float_power") and kind == "f":
        return np.isfinite(x) | (y != 0.5)
    if name == "floor_divide" and kind == "f":
        return ~np.isinf(x)
    if name == "clip" and kind == "c":
        return ~np.isnan(y) & ~np.isnan(z)
    if name in ("maximum", "minimum", "fmax", "fmin", "clip") and kind in "fc":
        return (x != 0) & (y != 0)  # which zero NumPy picks depends on the processor
    if name == "nextafter" and x.dtype == np.float16:
        return x != y  # NumPy gives the first of two zeros for this dtype alone
    if name == "reciprocal":
        return (x != 0) | (kind == "f")
    if name in ("expm1", "log1p", "sign") and kind == "c":
        return np.isfinite(x) & (abs(x) < 50)
    if name == "sinc":
        return abs(x) < (25 if kind == "c" else 1000)
    return np.ones(x.shape, bool)


def operands(name, dtype):
    rng, dtype = generator(name, dtype), np.dtype(dtype)
    grid = np.meshgrid(*[special_values(name, dtype)] * FUNCTIONS[name])
    hosts = [np.concatenate([side.ravel(), random_values(rng, name, dtype)]) for side in grid]
    if name == "isclose" and dtype.kind in "fc":
        hosts[1][-300:] = hosts[0][-300:] * (1 + rng.choice([1e-7, 2e-2], 300))
    keep = np.flatnonzero(is_as_numpy(name, *hosts))
    return [host[np.resize(keep, (len(keep) // 7 + 1, 7))] for host in hosts]


def check_close(name, hosts, actual, expected, errors):
    hosts = [h if h.dtype.kind in "fc" else h.astype(expected.dtype) for h in hosts]
    wide = [host.astype(WIDER[host.dtype.name]) for host in hosts]
    exact = getattr(np, name)(*wide)
    if name == "log1p" and expected.dtype.kind == "c":  # NumPy loses the digits of small values
        z = wide[0]
        exact.real = np.where(
            abs(z) < 0.5, np.log1p(z.real * (2 + z.real) + z.imag**2) / 2, exact.real
        )
    rounded, info = exact.astype(expected.dtype), np.finfo(expected.dtype)
    parts = [np.where(np.isfinite(part), abs(part), 0) for part in (exact.real, exact.imag)]
    size = np.maximum(np.maximum(*parts), 1 if name in ABSOLUTE else info.smallest_normal)
    for part in (np.real, np.imag):
        ours, theirs = part(actual), part(rounded)
        # An error that is allowed may carry the largest number over into infinity.
        is_right = abs(np.clip(ours, info.min, info.max) - part(exact)) <= errors * info.eps * size
        is_right |= (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
        if expected.dtype.kind == "f":
            is_right &= (
                (theirs != 0) | (name in ABSOLUTE) | (np.signbit(ours) == np.signbit(theirs))
            )
        else:  # the sign of an infinity beside a NaN is open
            is_right |= np.isinf(ours) & np.isinf(theirs) & np.isnan(rounded)
        wrong = [values[~is_right][:4] for values in (*hosts, actual, rounded)]
        assert is_right.all(), f"operands, ours and NumPy's: {wrong}"


def check(name, hosts, upload):
    expected, result = np.asarray(getattr(np, name)(*hosts)), getattr(ws, name)(*map(upload, hosts))
    errors = (COMPLEX_ERRORS if hosts[0].dtype.kind == "c" else REAL_ERRORS).get(name)
    if errors and expected.dtype.kind in "fc":
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
        check_close(
            name, [np.atleast_1d(h) for h in hosts], np.atleast_1d(result.get()), expected, errors
        )
    else:
        assert_same(result, expected)


def dtypes_of(name):
    """Those that the function is mainly for; in the full matrix, all that it takes."""
    taken = []
    for dtype in DTYPES:
        with contextlib.suppress(TypeError):
            result = getattr(np, name)(*[np.empty(0, dtype)] * FUNCTIONS[name])
            if FULL or name not in REAL_ERRORS or np.dtype(dtype).kind in "fc":
                taken += [dtype] * (name != "angle" or result.dtype != float or dtype != "bool")
    return taken


@pytest.mark.parametrize("name", NAMES)
def test_values(device, name):
    for dtype in sample(device, dtypes_of(name), name):
        hosts = operands(name, dtype)
        strided = STRIDED[generator(name, dtype).integers(len(STRIDED))]
        for upload in [ws.asarray, strided] if FULL else [[ws.asarray, strided][len(name) % 2]]:
            check(name, hosts, upload)
        if FULL or name in ("exp", "atan2"):
            check(name, [host[-1, -1, ...] for host in hosts], ws.asarray)


@pytest.mark.parametrize("name", NAMES)
def test_types(device, name):
    """Empty arrays have types but need no kernel, so the whole table is cheap."""
    empties = [np.empty((2, 0), dtype) for dtype in DTYPES]
    numbers = [True, 3, 300, 2.5, 1j, np.float32(2), np.uint8(2), np.array(2)[()]]
    cases = [[x] * FUNCTIONS[name] for x in empties]
    if FUNCTIONS[name] == 2:
        for a, b in itertools.product(empties, [*empties, *numbers]):
            cases += [[a, b], [b, a]][: 1 if name == "ldexp" and type(b) is int else 2]
    for hosts in cases:
        arrays = [ws.asarray(h) if isinstance(h, np.ndarray) else h for h in hosts]
        try:
            expected = getattr(np, name)(*hosts)
        except (TypeError, OverflowError) as error:
            with pytest.raises(TypeError if isinstance(error, TypeError) else OverflowError):
                getattr(ws, name)(*arrays)
        else:
            result = getattr(ws, name)(*arrays)
            assert (result.shape, result.dtype) == (expected.shape, expected.dtype), hosts


INF, NAN, PI = np.inf, np.nan, np.pi
# The standard's special cases in which the sign of a zero counts, or NumPy gives something else:
# the operand's parts, then the result's. Each holds for the conjugates too.
COMPLEX_CASES = {
    "expm1": [
        (-0.0, 0, 0, 0), (1, INF, NAN, NAN), (INF, 0, INF, 0), (-INF, 2, -1, 0),
        (INF, 2, -INF, INF), (-INF, INF, -1, 0), (-INF, NAN, -1, 0), (NAN, 0, NAN, 0),
    ],
    "log1p": [
        (-1, 0, -INF, 0), (2, INF, INF, PI / 2), (-INF, 1, INF, PI), (INF, 1, INF, 0),
        (-INF, INF, INF, 3 * PI / 4), (INF, NAN, INF, NAN), (NAN, INF, INF, NAN),
    ],
    "sign": [(-0.0, 0, 0, 0), (INF, NAN, NAN, NAN), (1, NAN, NAN, NAN)],
    "exp": [(-0.0, 0, 1, 0), (INF, 0, INF, 0), (-INF, 2, -0.0, 0), (NAN, 0, NAN, 0)],
    "log": [(-0.0, 0, -INF, PI), (0, 0, -INF, 0), (INF, 1, INF, 0), (-1, 0, 0, PI)],
    "sqrt": [(-0.0, 0, 0, 0), (-INF, 1, 0, INF), (INF, 1, INF, 0), (-4, 0, 0, 2)],
    "sinh": [(0, 0, 0, 0), (-0.0, 0, -0.0, 0), (INF, 0, INF, 0), (NAN, 0, NAN, 0)],
    "cosh": [(0, 0, 1, 0), (-0.0, 0, 1, -0.0), (INF, 0, INF, 0)],
    "tanh": [(0, 0, 0, 0), (0, INF, 0, NAN), (0, NAN, 0, NAN), (INF, 2, 1, 0), (NAN, 0, NAN, 0)],
    "acos": [(0, 0, PI / 2, -0.0), (-0.0, 0, PI / 2, -0.0), (INF, 1, 0, -INF), (1, 0, 0, -0.0)],
    "acosh": [(-0.0, 0, 0, PI / 2), (INF, 1, INF, 0), (-1, 0, 0, PI)],
    "asinh": [(0, 0, 0, 0), (-0.0, 0, -0.0, 0), (INF, 1, INF, 0), (NAN, 0, NAN, 0)],
    "atanh": [(0, 0, 0, 0), (1, 0, INF, 0), (1, INF, 0, PI / 2), (INF, NAN, 0, NAN)],
}  # fmt: skip


def test_complex_special_cases(device):
    for name, dtype in sample(device, list(itertools.product(COMPLEX_CASES, "FD")), count=3):
        table = np.array(COMPLEX_CASES[name], dtype.lower())
        table = np.concatenate([table, (table * np.int8([1, -1, 1, -1]))[np.isfinite(table[:, 1])]])
        z, expected = table.view(dtype).T
        actual = getattr(ws, name)(ws.asarray(z)).get()
        for part in (np.real, np.imag):
            np.testing.assert_allclose(part(actual), part(expected), 1e-6, err_msg=name)
            is_zero = (part(expected) == 0) & (name != "sign")
            assert not (np.signbit(part(actual)) != np.signbit(part(expected)))[is_zero].any(), name


@pytest.mark.parametrize("name", [*ELEMENTARY, "atan2", "hypot", "cbrt"])
def test_the_cpus_own_functions_over_the_whole_range(name):
    """They are vectorised, and an element's result must not depend on its place."""
    with ws.Device("cpu"):
        for dtype in ("f4", "f8"):
            rng = generator(name, dtype)
            hosts = [rng.integers(0, 2**63, 20_000).view(dtype) for _ in range(FUNCTIONS[name])]
            hosts = [np.append(x, rng.uniform(-4, 4, 20_000).astype(dtype)) for x in hosts]
            grid = np.meshgrid(*[special(dtype)] * len(hosts))
            hosts = [
                np.append(side, np.where(np.isnan(x), np.nan, x))
                for side, x in zip(grid, hosts, strict=True)
            ]
            arrays = [ws.asarray(host) for host in hosts]
            result = getattr(ws, name)(*arrays).get()
            check_close(name, hosts, result, result, 2.5)
            for i in range(1, 200):
                alone = getattr(ws, name)(*(x[-i - 2 : -i] for x in arrays))
                np.testing.assert_array_equal(alone.get(), result[-i - 2 : -i])


def whole_range(rng, dtype):
    """Two operands: pairs of special values, then any finite bits."""
    grid = np.meshgrid(*[np.append(special(dtype), np.array([-3, -2, 3, 1e30], dtype))] * 2)
    hosts = [rng.integers(0, 2**64, 20_000, np.uint64).view(dtype) for _ in grid]
    return [
        np.append(side, np.where(np.isfinite(x), x, 1)) for side, x in zip(grid, hosts, strict=True)
    ]


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("name", ["fmod", "remainder", "floor_divide"])
def test_the_cpus_own_remainders_are_exact(name, dtype):
    rng = generator(name, dtype)
    x, y = whole_range(rng, dtype)
    # Dividends at and beside a multiple of the divisor, with quotients of every length.
    divisors = rng.uniform(-2, 2, 9_000).astype(dtype)
    multiples = divisors * np.round(2 ** rng.uniform(0, 70, 9_000)).astype(dtype)
    x = np.append(x, np.nextafter(multiples, multiples * rng.integers(0, 3, 9_000, np.int8)))
    y = np.append(y, divisors)
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(x, y)
        if name == "floor_divide":  # as the Array API standard has it
            expected = np.where(np.isinf(x), x / y, expected)
    assert_same(getattr(ws, name)(*(ws.asarray(h, device="cpu") for h in (x, y))), expected)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_cpus_own_powers_are_within_a_last_place(dtype):
    rng, info = generator("pow", dtype), np.finfo(dtype)
    x, y = whole_range(rng, dtype)
    # Exponents that spread the results over the range, where the logarithm's error counts most.
    bases = np.append(rng.uniform(0.5, 2, 20_000).astype(dtype), abs(x[-20_000:]))
    with np.errstate(all="ignore"):
        exponents = rng.uniform(info.minexp - 60, info.maxexp + 5, 40_000) / np.log2(bases)
        x, y = np.append(x, [bases, -bases]), np.append(y, [exponents, np.round(exponents)])
        y = y.astype(dtype)
        exact = np.power(x.astype(np.longdouble), y.astype(np.longdouble))
        expected = exact.astype(dtype)
        actual = ws.pow(ws.asarray(x, device="cpu"), ws.asarray(y, device="cpu")).get()
    is_usual = np.isfinite(expected) & (expected != 0)
    assert_same(ws.asarray(actual[~is_usual], device="cpu"), expected[~is_usual])
    assert np.all(abs(actual[is_usual] - exact[is_usual]) <= np.spacing(abs(expected[is_usual])))
    for exponent in (-1, 0, 0.5, 1, 2, 2.5, 3):  # a number takes another loop than an array
        base = ws.asarray(x, device="cpu")
        assert_same(base**exponent, (base ** ws.full_like(base, exponent)).get(), ulps=1)


def test_powers_of_whole_numbers_are_whole():
    for dtype, bits in ((np.float32, 24), (np.float64, 53)):
        cases = [(b, n, b**n) for b in range(-300, 300) for n in range(54) if abs(b**n) <= 2**bits]
        base, exponent, expected = np.array(cases, dtype).T
        assert_same(ws.asarray(base, device="cpu") ** ws.asarray(exponent, device="cpu"), expected)


def test_logarithms_of_powers_are_whole():
    for dtype, count in ((np.float32, 11), (np.float64, 23)):
        whole = np.arange(count, dtype=dtype)
        tens, twos = (
            ws.asarray([float(b**n) for n in range(count)], dtype, device="cpu") for b in (10, 2)
        )
        assert_same(ws.log10(tens), whole)
        assert_same(ws.log2(twos), whole)
        assert_same(ws.exp2(ws.asarray(whole, device="cpu")), twos.get())


def test_roots_of_cubes_are_whole():
    for dtype in (np.float32, np.float64):
        whole = np.arange(-200, 200, dtype=dtype)
        assert_same(ws.cbrt(ws.asarray(whole * whole * whole, device="cpu")), whole)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_i0(device, dtype):
    largest = float(np.log(np.finfo(dtype).max)) + 2
    host = np.append(np.linspace(-30, largest, 3000), [0, np.nan]).astype(dtype)
    wide = abs(host).astype(float)
    assert_same(
        ws.i0(ws.asarray(host)),
        (need("scipy.special").i0e(wide) * np.exp(wide / 2) * np.exp(wide / 2)).astype(dtype),
        24,
    )
    assert ws.i0(ws.asarray([np.inf, -1000], dtype)).tolist() == [np.inf] * 2


def test_round(device):
    for dtype in sample(
        device, ["int16", "uint64", "float16", "float32", "float64", "complex64"], count=2
    ):
        host = (abs(random(generator(dtype), 200, "float64")) * 9).astype(dtype)
        for decimals in (-1, 1, 2):
            assert_same(ws.asarray(host).round(decimals), host.round(decimals))


def test_clip(device):
    host = np.array([0, 5, 200], np.uint8)
    x = ws.asarray(host)
    for bounds in [(None, None), (3, None), (None, 7), (-1, 300), (9, 2), (2.5, None)]:
        assert_same(ws.clip(x, *bounds), np.clip(host, *bounds))
    assert_same(ws.clip(x, a_min=1, a_max=6), np.uint8([1, 5, 6]))
    assert_same(ws.clip(ws.asarray([1, 9], "float32"), max=ws.asarray(2.0)), np.float32([1, 2]))
    assert x.clip(1, 6, out=x) is x
    assert_same(x, np.uint8([1, 5, 6]))


@pytest.mark.slow_on_pocl
def test_other_arguments(device):
    host = np.array([np.nan, np.inf, -np.inf, -1.5])
    x = ws.asarray(host)
    assert_same(ws.isclose(x, x, equal_nan=True), [True] * 4)
    for ours, theirs in zip(ws.modf(x), np.modf(host), strict=True):
        assert_same(ours, theirs)
    assert ws.nan_to_num(x, False, 7, 8, 9) is x
    assert_same(x, [7, 8, 9, -1.5])


@pytest.mark.slow_on_pocl
def test_the_options_of_a_ufunc(device):
    x, out = ws.asarray([1.0, 0, 4]), ws.full(3, -1.0)
    assert ws.divide(2, x, out=out, where=x != 0) is out
    assert_same(out, [2, -1, 0.5])
    small, whole = ws.asarray([200], ws.uint8), ws.empty(3, int)
    assert_same(ws.add(small, 100, dtype=int), [300])
    assert_same(ws.divide(x, 2, whole, casting="unsafe"), [0, 0, 2])
    assert_same(ws.divide.outer(x, x[::2]), np.divide.outer([1, 0, 4], [1, 4]))
    assert_same(ws.add.reduce(x), 5.0)
    for options in ({"dtype": int}, {"out": whole, "casting": "safe"}):
        with pytest.raises(TypeError, match="cast"):
            ws.divide(x, 2, **options)
    assert_same(ws.subtract.reduce(x), -3.0)


def compile_for_cuda():
    for name in NAMES:
        for dtype in sample(ws.Device("cuda"), dtypes_of(name), name)[: None if FULL else 1]:
            getattr(ws, name)(*[ws.empty(100, dtype)] * FUNCTIONS[name])


def test_nvrtc_takes_every_function():
    result = run_python(__file__, check=False, **FAKE)
    if "DeviceUnavailable" in result.stderr and "nvrtc" not in REQUIRED:
        pytest.skip("NVRTC is not installed")
    assert result.returncode == 0, result.stderr


if __name__ == "__main__":
    compile_for_cuda()
