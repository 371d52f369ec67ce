"""Random numbers: exact bits against a plain Philox, and distributions by statistics."""

import math
import pickle
import sys

import numpy as np
import pytest
from test_matmul import is_sampled
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import assert_same, kernel_source, make_kernel, run_python

SEED = 0x0123456789ABCDEF
COUNT = 1 << 18
# Counter, key and result, as published with Random123.
KNOWN_ANSWERS = [
    ([0] * 4, [0] * 2, [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]),
    ([0xFFFFFFFF] * 4, [0xFFFFFFFF] * 2, [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]),
    (
        [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344],
        [0xA4093822, 0x299F31D0],
        [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1],
    ),
]


def philox(counter, key):
    x, y, z, w = np.broadcast_arrays(*(np.asarray(word, np.uint64) for word in counter))
    for number in range(10):
        first, second = x * np.uint64(0xD2511F53), z * np.uint64(0xCD9E8D57)
        keys = (key + number * 0x9E3779B9) % 2**32, ((key >> 32) + number * 0xBB67AE85) % 2**32
        x, z = second >> 32 ^ y ^ keys[0], first >> 32 ^ w ^ keys[1]
        y, w = second % 2**32, first % 2**32
    return np.stack([x, y, z, w], -1).astype(np.uint32)


def words(count, position=0, step=0):
    """What a draw is made from."""
    packs = np.arange(-(-count // 4))
    return philox([packs, step, position % 2**32, position >> 32 << 16], SEED).ravel()[:count]


def fresh():
    return ws.random.default_rng(SEED)


def test_philox_gives_its_known_answers(device):
    kernel = make_kernel(
        "GLOBAL unsigned *io, unsigned long key",
        "ws_philox_t c = {io[0], io[1], io[2], io[3]}; c = ws_philox(c, key);"
        "io[0] = c.x; io[1] = c.y; io[2] = c.z; io[3] = c.w",
    )
    for counter, (low, high), answer in KNOWN_ANSWERS:
        assert philox(counter, high << 32 | low).tolist() == answer
        io = ws.asarray(np.array(counter, np.uint32))
        kernel(io, high << 32 | low, grid=1, block=1)
        assert io.get().tolist() == answer


def test_uniform_bits_are_philoxs(device):
    rng = fresh()
    for position, size in enumerate([1, 3, 4, 255, 1025, 4095, 4096, 4097, 16385, 70001]):
        expected = (words(size, position) >> 8).astype(np.float32) / 2**24
        assert_same(rng.random(size, "float32"), expected)
    rng.position = far = 2**47 + 5
    assert_same(rng.random(5001), (words(10002, far).view(np.uint64) >> 11) / 2**53)
    halves = words(2504, far + 1).view(np.uint16)[:5007]
    assert_same(rng.random(5007, "float16"), ((halves >> 5) / 2**11).astype(np.float16))
    assert rng.position == far + 2


def lemire(count, bound, bits):
    """Unbiased integers in plain Python. A pack's retries take its later blocks."""
    dtype, width = np.dtype(f"uint{bits}"), 128 // bits
    packs = -(-count // width)
    blocks = np.hstack([words(4 * packs, 0, s).view(dtype).reshape(packs, -1) for s in range(20)])
    results = []
    for pack in blocks.tolist():
        retries = iter(pack[width:])
        for word in pack[:width]:
            while word * bound % 2**bits < 2**bits % bound:
                word = next(retries)
            results.append(word * bound >> bits)
    return results[:count]


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [
        ("bool", 0, 2),
        ("int8", -128, 128),
        ("uint16", 5, 1000),
        ("int32", -(2**31), 2**29),
        ("uint32", 0, 2**32),
        ("int32", 7, 8),
        ("int64", -3, 10),
        ("int64", -(2**63), 2**61),
        ("uint64", 0, 2**64),
    ],
)
def test_integers_are_philoxs(device, dtype, low, high):
    offsets = lemire(1501, high - low, max(32, 8 * np.dtype(dtype).itemsize))
    expected = np.array([low + offset for offset in offsets], dtype)
    assert_same(fresh().integers(low, high, 1501, dtype), expected)
    assert_same(fresh().integers(low, high - 1, 1501, dtype, endpoint=True), expected)


def test_integers_are_unbiased(device):
    """Scaling or a remainder, without retries, would give one of the thirds half of the results."""
    x = fresh().integers(3 << 30, size=COUNT, dtype="uint32").get()
    for thirds in (x % 3, x >> 30):
        assert_counts(np.bincount(thirds), np.full(3, 1 / 3))


def assert_counts(counts, chances):
    """Pearson's test, with the rare bins pooled, at about five standard deviations."""
    expected = counts.sum() * chances
    is_rare = expected < 10
    counts, expected = (np.append(x[~is_rare], x[is_rare].sum()) for x in (counts, expected))
    statistic, freedom = np.sum((counts - expected) ** 2 / np.maximum(expected, 1)), len(counts) - 1
    spread = 2 / (9 * freedom)
    assert ((statistic / freedom) ** (1 / 3) - 1 + spread) / math.sqrt(spread) < 5


def normal_cdf(x):
    return np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2


def assert_follows(sample, cdf):
    """Kolmogorov's test, and Pearson's on pairs of neighbours, which must be independent."""
    tolerance = 2.5 / math.sqrt(sample.size) + np.finfo(sample.dtype).eps * 2
    u = cdf(sample.astype(np.float64))
    assert np.abs(np.sort(u) - (np.arange(u.size) + 0.5) / u.size).max() < tolerance
    cells = np.minimum(u * 8, 7).astype(int)
    for start in (0, 1):
        pairs = cells[start:-2:2] * 8 + cells[start + 1 : -1 : 2]
        assert_counts(np.bincount(pairs, minlength=64), np.full(64, 1 / 64))


CONTINUOUS = {
    "random": ((), lambda x: x),
    "uniform": ((-2, 6), lambda x: (x + 2) / 8),
    "standard_normal": ((), normal_cdf),
    "normal": ((1, 3), lambda x: normal_cdf((x - 1) / 3)),
    "standard_exponential": ((), lambda x: -np.expm1(-x)),
    "exponential": ((2.5,), lambda x: -np.expm1(-x / 2.5)),
}


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize("name", CONTINUOUS)
def test_continuous_distributions(device, name, dtype):
    if is_sampled(device) and dtype != "float32" and name != "normal":
        pytest.skip("a sample is enough where compiles are slow")
    parameters, cdf = CONTINUOUS[name]
    sample = getattr(fresh(), name)(*parameters, size=COUNT, dtype=dtype).get()
    assert sample.dtype == dtype
    assert_follows(sample, cdf)


def test_the_polynomials_are_accurate(device):
    """Each pair of normals has the length that its exponential gives, far into the tails."""
    bits = words(COUNT)
    for dtype, u in [
        ("float32", (bits.astype(np.float32) / 2**32 + np.float32(2**-33)).astype(np.float64)),
        ("float64", 1 - (bits.view(np.uint64) >> 11) / 2**53),
    ]:
        eps = np.finfo(dtype).eps
        np.testing.assert_allclose(fresh().exponential(1, u.size, dtype=dtype), -np.log(u), 3 * eps)
        pairs = fresh().standard_normal((u.size // 2, 2), dtype).get().astype(np.float64)
        np.testing.assert_allclose(np.hypot(*pairs.T), np.sqrt(-2 * np.log(u[::2])), 4 * eps)


def test_uniform_never_gives_its_upper_end(device):
    for dtype in ["float32"] if is_sampled(device) else ["float16", "float32", "float64"]:
        high = float(np.nextafter(np.ones((), dtype), np.asarray(2, dtype)))
        assert np.all(fresh().uniform(1, high, 1000, dtype=dtype).get() == 1)
    assert fresh().random(COUNT, "float16").get().max() == 1 - 2**-11
    assert np.all(fresh().uniform(3, 3, 10).get() == 3)


@pytest.mark.parametrize("lam", [0.01, 3, 9.99, 10, 37.5, 10_000])
def test_poisson(device, lam):
    counts = np.bincount(fresh().poisson(lam, COUNT).get())
    logs = [k * math.log(lam) - lam - math.lgamma(k + 1) for k in range(len(counts))]
    assert_counts(counts, np.exp(logs))


def test_poisson_at_its_extremes(device):
    assert not fresh().poisson(0, 100).get().any()
    offsets = fresh().poisson(1e18, COUNT).get() - 10**18
    assert_follows(offsets / 1e9, normal_cdf)
    assert_counts(np.bincount(offsets % 4), np.full(4, 1 / 4))


@pytest.mark.slow_on_pocl
def test_parameters_may_be_arrays(device):
    loc, scale = np.arange(15.0).reshape(5, 1, 3)[::-1], np.arange(7, dtype=np.int32)[:, None]
    result = fresh().normal(ws.asarray(loc[::-1])[::-1], ws.asarray(scale))
    expected = loc + scale * fresh().standard_normal((5, 7, 3)).get()
    np.testing.assert_allclose(result, expected, 0, 1e-14)
    highs = np.array([-4, 9, 1000], np.int16)
    x = fresh().integers(-5, ws.asarray(highs), (20000, 3), "int32").get()
    assert (x.min(0).tolist(), x.max(0).tolist()) == ([-5] * 3, (highs - 1).tolist())
    lam = np.array([0, 2, 500.0])
    np.testing.assert_allclose(
        fresh().poisson(ws.asarray(lam), (20000, 3)).get().mean(0), lam, 0.03
    )
    assert fresh().exponential(ws.empty(0)).shape == (0,)


@pytest.mark.parametrize(
    "view", [np.s_[1:-1], np.s_[4:], np.s_[::-2]], ids=["shifted", "aligned", "stepped"]
)
def test_an_output_gets_the_same_values_on_any_strides(device, view):
    expected = np.full(9001, 7, np.float32)
    whole = ws.asarray(expected)
    out = whole[view]
    assert fresh().random(out=out) is out
    expected[view] = fresh().random(out.shape, "float32").get()
    assert_same(whole, expected)


def test_permutation(device):
    rng = fresh()
    order = rng.permutation(5000).get()
    assert np.array_equal(np.sort(order), np.arange(5000))
    assert_follows((order + 0.5) / 5000, lambda x: x)
    host = np.arange(15000).reshape(3, 5000)
    x = ws.asarray(host)
    assert_same(fresh().permutation(x, axis=-1), host[:, order])
    fresh().shuffle(x.T)
    assert_same(x, host[:, order])
    assert rng.permutation(0).shape == (0,)
    firsts = [rng.permutation(3).get() @ [3, 1, 0] for _ in range(240)]
    assert_counts(np.unique(firsts, return_counts=True)[1], np.full(6, 1 / 6))


def test_a_replay_draws_what_a_loop_would(device):
    def step(rng, total, scale):
        total += rng.random(100, "float32")
        total *= rng.normal(1, scale, 100, dtype="float32")

    scale = ws.asarray(np.float32(0.01))
    looped, replayed = (ws.zeros(100, "float32") for _ in range(2))
    plain, recorded = fresh(), fresh()
    with ws.record() as steps:
        step(recorded, replayed, scale)
    assert recorded.position == 0
    for times in (1, 70):
        steps.replay(times=times)
        for _ in range(times):
            step(plain, looped, scale)
        assert_same(replayed, looped.get())
        assert_same(recorded.random(5, "float32"), plain.random(5, "float32").get())


DRAWS = """ws_random_t r = ws_random_start(*key, i);
    x[6 * i] = ws_random_uniform(&r); x[6 * i + 1] = ws_random_uniform_double(&r);
    x[6 * i + 2] = ws_random_normal(&r); x[6 * i + 3] = ws_random_normal_double(&r);
    x[6 * i + 4] = ws_random_exponential(&r); x[6 * i + 5] = ws_random_exponential_double(&r);
    n[2 * i] = ws_random_below(&r, 6); n[2 * i + 1] = ws_random_poisson(&r, 20)"""
PARAMETERS = "GLOBAL const unsigned long *key, GLOBAL double *x, GLOBAL int *n"
NOISE = (
    "uint64 key",
    "float32 y",
    "ws_random_t r = ws_random_start(key, 0); y = ws_random_normal(&r)",
)


def test_a_kernel_calls_the_generator(device):
    x, n = ws.empty((50000, 6)), ws.empty((50000, 2), "int32")
    make_kernel(PARAMETERS, DRAWS)(fresh().key(), x, n, grid=500, block=100)
    for i, name in enumerate(["random", "standard_normal", "standard_exponential"]):
        assert_follows(x.get()[:, 2 * i : 2 * i + 2].ravel(), CONTINUOUS[name][1])
    assert_counts(np.bincount(n.get()[:, 0]), np.full(6, 1 / 6))
    assert abs(n.get()[:, 1].mean() - 20) < 0.1


def test_a_snippet_calls_the_generator(device):
    assert_follows(ws.Elementwise(*NOISE)(fresh().key(50000)).get(), normal_cdf)


def test_seeds_and_state(device):
    seeds = [0, 1, 2**64, 2**128, [1, 2], (2, 1), None, None]
    assert len({ws.random.default_rng(seed).seed for seed in seeds}) == len(seeds)
    assert ws.random.default_rng(np.array([1, 2])).seed == ws.random.default_rng([1, 2]).seed
    rng = ws.random.default_rng(np.int32(5), device="cpu")
    assert ws.random.default_rng(rng) is rng
    first = rng.random()
    assert (first.shape, first.device.kind) == ((), "cpu")
    copy = pickle.loads(pickle.dumps(rng))
    assert repr(copy) == "Generator(seed=5, position=1)"
    moved = copy.random(9, device=device)
    assert moved.device == device
    assert_same(moved, rng.random(9).get())


BAD = [
    (lambda r: ws.random.default_rng(-1), ValueError, "negative"),
    (lambda r: ws.random.default_rng(1.5), TypeError, "1.5"),
    (lambda r: setattr(r, "position", 2**48), ValueError, "below"),
    (lambda r: r.random(-1), ValueError, "negative"),
    (lambda r: r.random((2**32, 2**32)), ValueError, "4294967296"),
    (lambda r: r.random(3, "int32"), TypeError, "int32"),
    (lambda r: r.random(3, out=ws.empty(4)), ValueError, r"\(4,\).*\(3,\)"),
    (lambda r: r.random(dtype="float32", out=ws.empty(4)), TypeError, "float64.*float32"),
    (lambda r: r.random(out=ws.broadcast_to(ws.empty(1), 4)), ValueError, "read-only"),
    (lambda r: r.uniform(2, 1), ValueError, "2 and 1"),
    (lambda r: r.uniform(0, np.inf), OverflowError, "inf"),
    (lambda r: r.uniform(-3e38, 3e38, dtype="float32"), OverflowError, "float32"),
    (lambda r: r.uniform(ws.asarray([0.0, 2.0]), 1), ValueError, "exceed"),
    (lambda r: r.normal(0, -1), ValueError, "-1"),
    (lambda r: r.normal(1j), TypeError, "real"),
    (lambda r: r.normal("1"), TypeError, "str"),
    (lambda r: r.normal(ws.empty(3), size=4), ValueError, r"\(3,\).*\(4,\)"),
    (lambda r: r.exponential(ws.asarray([1.0, -2.0])), ValueError, "-2"),
    (lambda r: r.integers(), TypeError, "low"),
    (lambda r: r.integers(0), ValueError, "0 and 0"),
    (lambda r: r.integers(5, 4, endpoint=True), ValueError, "5 and 4"),
    (lambda r: r.integers(257, dtype="uint8"), ValueError, "257.*uint8"),
    (lambda r: r.integers(-1, 5, dtype="uint8"), ValueError, "-1.*uint8"),
    (lambda r: r.integers(2**64 + 1, dtype="uint64"), ValueError, "out of bounds"),
    (lambda r: r.integers(3, dtype="bool"), ValueError, "bool"),
    (lambda r: r.integers(2.5), TypeError, "integers"),
    (lambda r: r.integers(3, dtype="float32"), TypeError, "float32"),
    (lambda r: r.poisson(np.nan), ValueError, "NaN"),
    (lambda r: r.poisson(1e19), ValueError, "at most"),
    (lambda r: r.permutation(2.5), TypeError, "float"),
    (lambda r: r.permutation(ws.empty(3), 1), np.exceptions.AxisError, "axis 1"),
]


@pytest.mark.parametrize(("call", "error", "words"), BAD)
def test_bad_input(call, error, words):
    rng = fresh()
    with pytest.raises(error, match=words):
        call(rng)
    assert rng.position == 0


@pytest.mark.slow
def test_generated_cuda_compiles(report):  # noqa: F811
    assert int(run_python(__file__, **FAKE).stdout) >= 18


if __name__ == "__main__":
    rng = fresh()
    for dtype in ("float16", "float32", "float64"):
        for name in ("random", "uniform", "normal", "exponential"):
            getattr(rng, name)(*[0.5] * (name != "random"), size=9, dtype=dtype)
    for dtype in ("int8", "int64"):
        rng.integers(5, size=9, dtype=dtype)
    rng.random(out=ws.empty(9, "float32")[1:])
    with ws.record():
        rng.poisson(ws.empty(3), (2, 3))
    ws.Module(kernel_source(ws.default_device(), PARAMETERS, DRAWS))["k"]
    ws.Elementwise(*NOISE)(rng.key())
    sys.stdout.write(str(sum(ws.cache_info()[:2])))
