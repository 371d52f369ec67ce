"""The further distributions against SciPy's, and NumPy's other interfaces to random numbers."""

import math
import pickle

import numpy as np
import pytest

import warpsmith as ws
from support import need, need_dtype

COUNT = 100_000
RARE = 1e-5  # the seeds are fixed, so a test that passes always does

# Ours by name and parameters, and SciPy's by name, parameters, and perhaps its place and scale.
CONTINUOUS = [
    ("standard_gamma", [0.2], "gamma", [0.2]),
    ("gamma", [7.5, 2], "gamma", [7.5, 0, 2]),
    ("beta", [0.3, 2], "beta", [0.3, 2]),
    ("beta", [30, 4], "beta", [30, 4]),
    ("chisquare", [3], "chi2", [3]),
    ("noncentral_chisquare", [0.5, 4], "ncx2", [0.5, 4]),
    ("f", [3, 9], "f", [3, 9]),
    ("noncentral_f", [3, 9, 2], "ncf", [3, 9, 2]),
    ("standard_t", [2.5], "t", [2.5]),
    ("standard_cauchy", [], "cauchy", []),
    ("gumbel", [1, 2], "gumbel_r", [1, 2]),
    ("laplace", [1, 2], "laplace", [1, 2]),
    ("logistic", [1, 2], "logistic", [1, 2]),
    ("lognormal", [1, 0.5], "lognorm", [0.5, 0, math.e]),
    ("pareto", [3], "lomax", [3]),
    ("power", [2.5], "powerlaw", [2.5]),
    ("rayleigh", [2], "rayleigh", [0, 2]),
    ("weibull", [1.5], "weibull_min", [1.5]),
    ("triangular", [1, 2, 5], "triang", [0.25, 1, 4]),
    ("vonmises", [0, 0], "uniform", [-math.pi, math.tau]),
    ("vonmises", [0, 0.7], "vonmises", [0.7]),
    ("vonmises", [1, 1e7], "norm", [1, 1e-7**0.5]),
    ("wald", [2, 5], "invgauss", [0.4, 0, 5]),
]
DISCRETE = [
    ("binomial", [12, 0.3], "binom", [12, 0.3]),
    ("binomial", [21, 0.5], "binom", [21, 0.5]),
    ("binomial", [1000, 0.93], "binom", [1000, 0.93]),
    ("binomial", [10**6, 0.2], "binom", [10**6, 0.2]),
    ("negative_binomial", [2.5, 0.3], "nbinom", [2.5, 0.3]),
    ("geometric", [0.2], "geom", [0.2]),
    ("hypergeometric", [7, 5, 9], "hypergeom", [12, 7, 9]),
    ("hypergeometric", [2, 500, 100], "hypergeom", [502, 2, 100]),
    ("hypergeometric", [3000, 5000, 700], "hypergeom", [8000, 3000, 700]),
    ("logseries", [0.8], "logser", [0.8]),
    ("zipf", [2.5], "zipf", [2.5]),
]


@pytest.fixture
def rng(device):
    return ws.random.default_rng(2718)


@pytest.mark.slow_on_pocl
@pytest.mark.parametrize(("name", "given", "theirs", "parameters"), CONTINUOUS, ids=str)
def test_continuous(rng, name, given, theirs, parameters):
    drawn = getattr(rng, name)(*given, COUNT).get()
    stats = need("scipy.stats")
    assert stats.kstest(drawn, getattr(stats, theirs)(*parameters).cdf).pvalue > RARE


@pytest.mark.slow_on_pocl
@pytest.mark.parametrize(("name", "given", "theirs", "parameters"), DISCRETE, ids=str)
def test_discrete(rng, name, given, theirs, parameters):
    stats = need("scipy.stats")
    drawn, law = getattr(rng, name)(*given, COUNT).get(), getattr(stats, theirs)(*parameters)
    assert drawn.dtype == np.int64
    assert law.support()[0] <= drawn.min() <= drawn.max() <= law.support()[1]
    cuts = np.unique(law.ppf(np.linspace(0.001, 0.999, 60)))
    cuts = cuts[cuts < law.support()[1]]
    counts = np.bincount(np.searchsorted(cuts, drawn), minlength=len(cuts) + 1)
    assert (
        need("scipy.stats").chisquare(counts, COUNT * np.diff([0, *law.cdf(cuts), 1])).pvalue > RARE
    )


def test_parameters_broadcast_from_the_host_or_the_device(rng):
    means = rng.gamma(ws.asarray([[1.0], [50]]), [1, 2], (4000, 2, 2), dtype="float32").mean(0)
    assert means.dtype == np.float32
    np.testing.assert_allclose(means.get(), [[1, 2], [50, 100]], 0.08)
    assert rng.normal([0, 100], 0).tolist() == [0, 100]
    assert rng.binomial([0, 5, 5], [0.5, 0, 1]).tolist() == [0, 0, 5]
    assert ws.isscalar(rng.binomial(3, 0.5))
    assert rng.binomial(3, 0.5, (0, 2)).shape == (0, 2)
    out = ws.zeros(3, "int8")
    assert rng.binomial(1000, 1, out=out) is out
    assert out.tolist() == [127] * 3


def test_bad_parameters(rng):
    for call, error, text in [
        (lambda: rng.gamma(-1), ValueError, "shape must be 0 or more, but is -1"),
        (lambda: rng.beta(1, ws.asarray([1, np.nan])), ValueError, "b must be positive"),
        (lambda: rng.gamma([1, 2], size=1), ValueError, "do not fit the size"),
        (lambda: rng.binomial(2.5, 0.5), TypeError, "n must be an integer"),
        (lambda: rng.zipf(2, dtype="float32"), TypeError, "cannot give float32"),
        (lambda: rng.hypergeometric(1, 1, 3), ValueError, "must not exceed"),
        (lambda: rng.choice(2, 3, False), ValueError, "without replacement"),
        (lambda: rng.choice(2, p=[0.5, 0.6]), ValueError, "add up to 1"),
        (lambda: rng.multinomial(2, [0.7, 0.7, 0]), ValueError, "more than 1"),
        (lambda: ws.random.mtrand, AttributeError, "leaves out NumPy's mtrand; use default_rng"),
    ]:
        with pytest.raises(error, match=text):
            call()
    assert rng.position == 0


@pytest.mark.slow_on_pocl
def test_choice(rng):
    chances = [0.1, 0, 0.6, 0.3, 0]
    counts = np.bincount(rng.choice(5, COUNT, p=chances).get(), minlength=5)
    np.testing.assert_allclose(counts / COUNT, chances, 0.04)
    assert sorted(rng.choice(5, 3, False, chances).tolist()) == [0, 2, 3]
    assert sorted(rng.choice([7, 8, 9], 3, replace=False).tolist()) == [7, 8, 9]
    assert len(set(rng.choice(10**5, 1500, replace=False).tolist())) == 1500
    assert rng.choice(np.ones((2, 5)), (3, 4), axis=1).shape == (2, 3, 4)
    assert ws.isscalar(rng.choice([4, 5]))
    rows = rng.permuted(ws.tile(ws.arange(20), (2, 1)), axis=1).get()
    assert (np.sort(rows) == np.arange(20)).all()
    assert (rows[0] != rows[1]).any()


@pytest.mark.slow_on_pocl
def test_vectors(rng):
    chances, colors = np.array([0.2, 0, 0.45, 0.3, 0.05]), np.array([5, 0, 15])
    counts = rng.multinomial(40, chances, COUNT).get()
    assert (counts.sum(1) == 40).all()
    np.testing.assert_allclose(counts.mean(0), 40 * chances, 0.02)
    np.testing.assert_allclose(counts.var(0), 40 * chances * (1 - chances), 0.03)
    np.testing.assert_allclose(
        rng.multivariate_hypergeometric(colors, 8, COUNT).get().mean(0), [2, 0, 6], 0.02
    )
    np.testing.assert_allclose(rng.dirichlet(colors * 1e-4, COUNT).get().mean(0), colors / 20, 0.03)
    covariance = [[2, -1], [-1, 3]]
    points = rng.multivariate_normal([5, 0], covariance, COUNT).get()
    np.testing.assert_allclose(np.cov(points.T), covariance, 0.04)
    np.testing.assert_allclose(points.mean(0), [5, 0], atol=0.03)
    with pytest.raises(ValueError, match="semidefinite"):
        rng.multivariate_normal([0, 0], [[1, 2], [2, 1]], check_valid="raise")


def test_the_modules_functions_draw_what_a_generator_does(device):
    need_dtype(device, "float64")
    ws.random.seed(5)
    state, rng = ws.random.get_state(), ws.random.default_rng(5)
    first = ws.random.rand(2, 3).tolist()
    assert first == rng.random((2, 3)).tolist() == ws.random.RandomState(5).rand(2, 3).tolist()
    assert ws.random.randn() == rng.standard_normal()
    assert ws.random.randint(3, 9, 4).tolist() == rng.integers(3, 9, 4).tolist()
    assert set(ws.random.random_integers(2, size=99).tolist()) == {1, 2}
    assert sorted(ws.random.permutation([3, 1, 2]).tolist()) == [1, 2, 3]
    assert len(ws.random.bytes(5)) == 5
    letters = list("abcdefghijkl")
    ws.random.shuffle(letters)
    assert letters != sorted(letters) == list("abcdefghijkl")
    ws.random.set_state(state)
    assert ws.random.sample((2, 3)).tolist() == first
    old = ws.random.RandomState(1)
    assert pickle.loads(pickle.dumps(old)).rand() == old.rand()


def test_seeds(rng):
    sequence = ws.random.SeedSequence(7)
    assert (
        ws.random.default_rng(sequence).seed == ws.random.Generator(ws.random.Philox(7)).seed == 7
    )
    children = [*map(ws.random.default_rng, sequence.spawn(2)), *rng.spawn(2), *rng.spawn(2)]
    assert len({7, rng.seed, *(child.seed for child in children)}) == 8
    assert ws.random.default_rng(rng.seed).spawn(1)[0].seed == children[2].seed
    state, first = rng.bit_generator.state, rng.integers(2**60)
    rng.bit_generator.state = state
    assert rng.integers(2**60) == first


@pytest.mark.parametrize("name", ["PCG64", "PCG64DXSM", "MT19937", "SFC64", "Philox"])
def test_bit_generators_are_philox(device, name):
    def draw(rng):
        return rng.integers(2**30, size=4, dtype="int32").tolist()

    source, same = getattr(ws.random, name)(5), ws.random.default_rng(5)
    for _ in range(2):  # generators share their source's stream
        assert draw(ws.random.Generator(source)) == draw(same)
    assert source.jumped().jumped().state == source.jumped(2).state != source.state
    other = ws.random.default_rng()
    other.bit_generator.state = source.state
    assert draw(other) == draw(same)


def test_choice_without_shuffling_is_fair(device):
    rng = ws.random.default_rng(3)
    picks = np.array([rng.choice(6, 3, False, shuffle=False).get() for _ in range(120)])
    assert all(len(set(each)) == 3 for each in picks)
    assert need("scipy.stats").chisquare(np.bincount(picks.ravel(), minlength=6)).pvalue > 1e-3


def test_text_is_picked_on_the_host(device):
    words = np.array(["a", "bb", "c"])
    for draw in lambda rng, x: rng.choice(x, 5), lambda rng, x: rng.permutation(x):
        expected = words[draw(ws.random.default_rng(1), 3).get()]
        assert draw(ws.random.default_rng(1), list(words)).tolist() == expected.tolist()


def test_exponential_methods_agree(device):
    first, second = (
        ws.random.default_rng(1).standard_exponential(3, "f4", m) for m in ("zig", "inv")
    )
    assert first.tolist() == second.tolist()
    with pytest.raises(ValueError, match="method"):
        ws.random.default_rng().standard_exponential(3, "f4", first)


def test_whole_floats_serve_as_counts(device):
    def draws(ten):
        state = ws.random.RandomState(1)
        rng = ws.random.default_rng(state)
        found = state.randint(ten, size=3), rng.integers(0, ten, 3), rng.binomial(ten, 0.5, 3)
        return [x.tolist() for x in found]

    assert draws(1e1) == draws(10)
    assert 0 <= ws.random.uniform(1, 0, dtype="float32") < 1
