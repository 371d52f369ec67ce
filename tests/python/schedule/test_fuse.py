"""Fused functions, against NumPy and against the same code unfused."""

import collections
import gc
import math
import threading
import weakref

import numpy as np
import pytest
from sampling import FULL

import warpsmith as ws
from support import assert_same, generator, random


def arrays(*shapes, dtype="float32"):
    rng = generator(shapes, dtype)
    return [random(rng, shape, dtype) for shape in shapes]


def check(function, *arguments, steps=None, ulps=0):
    """`function` takes the namespace first. Results and arguments end up as NumPy's do."""
    hosts = [a.copy() if isinstance(a, np.ndarray) else a for a in arguments]
    ours = [ws.asarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
    fused = ws.fuse(function)
    with np.errstate(all="ignore"):
        expected, actual = function(np, *hosts), fused(ws, *ours)
    if not isinstance(expected, tuple):
        expected, actual = (expected,), (actual,)
    for a, e in zip([*actual, *ours], [*expected, *hosts], strict=True):
        if isinstance(e, np.ndarray) or isinstance(a, ws.Array):
            assert_same(a, e, ulps)
        else:
            assert a == e
    assert steps is None or fused.count_steps(ws, *ours) == steps


def test_a_chain_is_one_kernel_and_allocates_only_its_result(device):
    a, b = arrays((300, 1000), (1000,))
    check(lambda xp, a, b: xp.sqrt(a * a + b * b) * 0.5 + 1, a, b, steps=1)
    x, y = ws.asarray(a), ws.asarray(b)
    gc.collect()
    device.synchronize()
    device.trim()
    before = device.memory()
    result = ws.fuse(lambda a, b: ws.sqrt(a * a + b * b) * 0.5 + 1)(x, y)
    after = device.memory()
    assert after.cached == before.cached
    assert result.nbytes <= after.used - before.used < 1.1 * result.nbytes


def random_program(rng, length):
    exact = ["add", "subtract", "multiply", "divide", "maximum", "less", "floor_divide"]
    names = [*exact, "abs", "sqrt", "where", "astype", "exp", "pow"]
    lines = [(rng.choice(names), rng.integers(1000, size=3)) for _ in range(length)]

    def program(*arguments):
        values = list(arguments)
        for name, picks in lines:
            a, b, c = values[-1], *(values[pick % len(values)] for pick in picks[:2])
            try:
                if name == "astype":
                    values.append(a.astype(["float16", "float32", "float64"][picks[2] % 3]))
                elif name == "where":
                    values.append(ws.where(a > 1, b, c))
                elif name == "pow":
                    values.append(a ** [2, 0.5, 3, 2.0][picks[2] % 4])
                elif name in exact:
                    values.append(getattr(ws, name)(*((a, b) if picks[2] % 2 else (b, a))))
                else:
                    values.append(getattr(ws, name)(a))
            except TypeError:  # as for bool - bool
                continue
        return values[-1], values[len(values) // 2 + 2]

    return program


@pytest.mark.parametrize("seed", range(40 if FULL else 3))
def test_random_expressions_keep_their_bits(device, seed):
    rng = generator(seed)
    program = random_program(rng, 8)
    dtypes = rng.choice(["float32", "float16", "float64", "int16", "uint8"], 3)
    x, y, z = (
        ws.asarray(random(rng, shape, dtype))
        for shape, dtype in zip([(33, 1), (70,), (70, 33)], dtypes, strict=True)
    )
    arguments = 3, -0.3, x, y, z.T
    with ws.eager():
        one_by_one = program(*arguments)
    for fused, plain in zip(ws.fuse(program)(*arguments), one_by_one, strict=True):
        assert_same(fused, plain.get())


@pytest.mark.slow_on_pocl
def test_numbers_are_arguments_with_pythons_arithmetic(device):
    runs = []

    @ws.fuse
    def scale(x, a, n=2):
        runs.append(1)
        return x * (a / 3 + n**2) - a, a + 1

    (host,) = arrays(100)
    x = ws.asarray(host)
    scale(x, 1.0, n=1)
    compiles = ws.cache_info().compiles
    for a, n in [(0.1, 5), (-7.5, 2**40)]:
        y, number = scale(x, a, n=n)
        assert_same(y, host * (a / 3 + n**2) - a)
        assert number == a + 1
    assert_same(scale(x[:7], 2.0, n=1)[0], host[:7] * (2 / 3 + 1) - 2)
    assert (len(runs), ws.cache_info().compiles) == (4, compiles)
    assert scale(x, np.float64(2), n=1)[0].dtype == np.float64


@pytest.mark.slow_on_pocl
def test_a_numbers_value_may_be_used(device):
    @ws.fuse
    def function(x, axis, flag, a, mode):
        y = x.max(axis=axis) * math.sqrt(a)
        return -y if flag > 0 and mode == "flip" else y

    (host,) = arrays((4, 5))
    for axis, flag, a, mode in [(0, 1, 4.0, "flip"), (0, -1, 9.0, "flip"), (1, 1, 4.0, None)] * 2:
        expected = function.__wrapped__(host, axis, flag, a, mode)
        assert_same(function(ws.asarray(host), axis, flag, a, mode), expected)


@pytest.mark.slow_on_pocl
def test_integers_compare_by_value_and_overflow(device):
    (host,) = arrays(50, dtype="uint8")
    check(lambda xp, x, n: (x < n, x > -1, x == 2**63, x < 2**70, x + 7), host, 1000, steps=1)
    x = ws.asarray(host)

    @ws.fuse
    def update(x, n, power):
        x += 1
        return x.sum(), x + n, x.astype("int32") ** power

    with pytest.raises(OverflowError, match="300 is out of bounds for uint8"):
        update(x, 300, 1)
    with pytest.raises(ValueError, match="negative integer powers"):
        update(x, 3, -1)
    assert_same(x, host + np.uint8(2))


def test_results_share_a_kernel_where_their_shapes_are_equal(device):
    def both(xp, a, b):
        return a + 1, a * b

    check(both, *arrays((6, 5), (6, 5)), steps=1)
    check(both, *arrays((1, 5), (6, 5)), steps=2)
    check(both, *arrays((0, 5), (1, 5)), steps=0)


@pytest.mark.slow_on_pocl
def test_results_keep_their_structure_and_identity(device):
    Pair = collections.namedtuple("Pair", "left right")
    x = ws.arange(4)

    @ws.fuse
    def function(x):
        y = x + 1
        return {"pair": Pair(y, [x + 1, y]), "same": x, "copy": x.copy(), "none": None}

    result = function(x)
    left, (equal, again) = result["pair"]
    assert result["same"] is x
    assert again is left
    assert result["none"] is None
    left.fill(0)
    x.fill(9)
    assert_same(equal, np.arange(1, 5))
    assert_same(result["copy"], np.arange(4))


@pytest.mark.slow_on_pocl
def test_in_place_updates(device):
    def step(xp, x, v, dt):
        old = x.copy()
        v -= dt * x
        x += dt * v
        t = x * 2
        alias = t
        t += 1
        xp.subtract(t, old, out=old)
        return alias, old

    def exchange(xp, row, m):  # each store replaces what the other one reads
        top = m.max(axis=0) + m[0]
        m += row
        row[...] = top + row

    def reset(xp, x):
        x.fill(3)
        return x.sum()

    check(step, *arrays(99, 99), 0.25, steps=1)
    check(exchange, *arrays(5, (4, 5)))
    check(reset, *arrays(7))


@pytest.mark.slow_on_pocl
def test_overlapping_arguments_and_views(device):
    def twice(a, b):
        before = b * 2
        a += 1
        return before + b

    def smooth(xp, u):
        u[1:-1] = (u[2:] + u[:-2]) / 2
        u[::2] += u[-1]
        return u[:, None] - u / u.shape[0]

    def rotate(xp, points):
        x, y = points[..., 0], points[..., 1]
        points[:, 0], points[:, 1] = x - y, x + y

    check(rotate, *arrays((9, 2)), steps=1)
    x = ws.arange(5.0)
    assert_same(ws.fuse(twice)(x, x), 3 * np.arange(5.0) + 1)
    check(smooth, *arrays(41))
    check(lambda xp, m: m + m.T, *arrays((40, 40)), steps=1)


def test_captured_arrays_are_read_and_written_in_each_call(device):
    weights, total = ws.ones(3), ws.zeros(3)

    @ws.fuse
    def accumulate(x):
        nonlocal total
        total += weights * x

    accumulate(ws.ones(3))
    weights.fill(10)
    accumulate(ws.ones(3))
    assert_same(total, np.full(3, 11.0))


@pytest.mark.slow_on_pocl
def test_work_without_arguments_is_done_in_each_call(device):
    weights, rng, twin = ws.ones(3), ws.random.default_rng(5), ws.random.default_rng(5)

    @ws.fuse
    def function(x):
        total = ws.zeros(3)
        scaled, noise = weights * 2, rng.random(3)
        total += scaled * x + noise
        return total

    first = function(ws.ones(3))
    weights.fill(10)
    second = function(ws.ones(3))
    assert_same(first, 2 + twin.random(3).get())
    assert_same(second, 20 + twin.random(3).get())
    with ws.record() as steps:
        third = function(weights)
    steps.replay()
    assert_same(third, 200 + twin.random(3).get())


def test_a_reduction_shares_a_kernel_with_the_work_around_it(device):
    def softmax(xp, x):
        e = xp.exp(x - x.max(axis=-1, keepdims=True))
        return e / e.sum(axis=-1, keepdims=True)

    def layer(xp, x, w, bias):
        return xp.maximum(xp.sum(x * x * w * w, axis=0) + bias * bias, 0).astype("float64")

    def normalise(xp, x):
        return (x - x.mean()) / x.std() + x.mean() + 100

    x, y, bias = arrays((700, 64), (64,), (64,))
    check(lambda xp, x, y: xp.sqrt(xp.sum((x - y) ** 2, axis=-1)), x, y, steps=1, ulps=16)
    check(layer, x, y, bias, steps=1, ulps=2**34)
    check(softmax, x.reshape(350, 128) / 8, steps=1, ulps=32)
    check(normalise, x, steps=2, ulps=16)
    check(lambda xp, x: (x > 0).sum() / (x < 0).sum(), np.tile(x, (9, 1)), steps=1)
    check(lambda xp, x, y: xp.argmax(x + y, 0, keepdims=True) + y, x, y, steps=1)
    check(lambda xp, x, y: xp.sum(x[:0] * y, axis=0) + y, x, y)


def test_long_chains_are_cut(device):
    def chain(xp, x, a):
        for i in range(10_000 if FULL or device.kind == "cpu" else 400):
            x = x + a if i % 2 else a - x
        return x

    def many(xp, *xs):
        return sum(i * x for i, x in enumerate(xs))

    check(chain, *arrays(10, dtype="int32"), 3)
    if FULL or device.kind == "cpu":
        check(many, *arrays(*[3] * 70))


@pytest.mark.slow_on_pocl
def test_fused_functions_nest_and_suit_numpy_and_methods(device):
    double = ws.fuse(lambda x: np.float32(2) * x)

    class Model:
        @ws.fuse
        def predict(self, x):
            """Documented."""
            return np.sqrt(ws.clip(double(x), 1, 9))

    (host,) = arrays(20)
    assert_same(Model().predict(ws.asarray(host)), np.sqrt(np.clip(2 * host, 1, 9)))
    assert Model.predict.__doc__ == "Documented."


def test_threads_share_a_fused_function(device):
    function, results = ws.fuse(lambda x, a: x * a + 1), {}

    def work(a):
        results[a] = function(ws.ones(9, device=device), a).get()

    threads = [threading.Thread(target=work, args=(a,)) for a in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert {a: set(r) for a, r in results.items()} == {a: {a + 1} for a in range(6)}


def test_no_argument_is_kept(device):
    function, x = ws.fuse(lambda x: x[1:] + 1), ws.ones(3)
    function(x)
    reference = weakref.ref(x)
    del x
    assert reference() is None


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda x, y: x + y, ValueError, r"shapes \(2, 3\) \(4,\)"),
        (lambda x, y: ws.add(x, 1, out=y), ValueError, r"shapes \(2, 3\) \(4,\)"),
        (lambda x, y: ws.divide(y, 2, out=y), TypeError, "float64 result of divide"),
        (lambda x, y: x.sum(axis=2), ValueError, "axis 2"),
        (lambda x, y: x[:0].max(), ValueError, "no identity"),
    ],
)
def test_misuse(device, function, error, message):
    with pytest.raises(error, match=message):
        ws.fuse(function)(ws.ones((2, 3), "int64"), ws.ones(4, "int64"))


def test_it_is_ordinary_python(device):
    settings, seen = {"scale": 2}, []

    @ws.fuse
    def function(pair):
        x, y = pair
        seen.append(float(x.max()))
        return (x if x.sum() > 0 else y)[x > 1] * settings["scale"]

    x = ws.arange(4.0)
    assert_same(function([x, -x]), np.array([4.0, 6.0]))
    settings["scale"] = 3
    assert_same(function([x + 1, -x]), np.array([6.0, 9.0, 12.0]))
    assert seen == [3, 4]
