"""A sample of every family of built-in kernel, for other compilers and simulators to run.

Each case is a function of a namespace and its arrays, so that NumPy can check it. As a script, this
runs them on the default device: `check` compares the results, and `compile` only launches.
"""

import sys

import numpy as np

import warpsmith as ws
from support import LAYOUTS, generator


def assign(x, index, value):
    x = x.copy()
    x[index] = value
    return x


def positions(xp, count, extent):
    return xp.arange(count) * 7 % extent


CASES = {
    "functions": lambda xp, x: xp.sin(x(40, 40)) + x(40, 40).T * xp.exp(x(40)) ** 2,
    "complex": lambda xp, x: xp.sqrt(x(99) * 1j + x(99)) / (x(99) + 2j),
    "integers": lambda xp, x: (x(99) * 99).astype("int32") // 7 % 5 << 2,
    "float16": lambda xp, x: x(64, 33).astype("float16").T.copy() * 2,
    "range": lambda xp, x: xp.arange(5, 999, 3),
    "sum": lambda xp, x: x(70_000).sum(),
    "sums of rows": lambda xp, x: x(300, 37).sum(1),
    "sums of columns": lambda xp, x: x(300, 20, 3).sum((0, 2)),
    "extremes": lambda xp, x: x(300, 70).T.argmax(),
    "variance": lambda xp, x: x(50, 300).var(0),
    "ones": lambda xp, x: xp.ones(100, "int32").cumsum(),
    "long scan": lambda xp, x: x(70_000).cumsum(),
    "scans of rows": lambda xp, x: x(70, 50).cumsum(1),
    "scans of columns": lambda xp, x: x(500, 9).cumsum(0),
    "many columns": lambda xp, x: x(4, 70_000).cumsum(0),
    "gather": lambda xp, x: x(500, 3)[positions(xp, 999, 500)],
    "scatter": lambda xp, x: assign(x(500), positions(xp, 999, 500), x(999)),
    "mask": lambda xp, x: x(9999)[x(9999) > 0.5],
    "through a mask": lambda xp, x: assign(x(999), x(999) > 0.5, 2),
    "nonzero": lambda xp, x: xp.argwhere(x(50, 60) > 0.5),
    "short sorts": lambda xp, x: xp.sort(x(20, 100)),
    "long sort": lambda xp, x: xp.sort(x(30_000)),
    "argsort": lambda xp, x: xp.argsort(x(20_000), stable=True),
    "lexsort": lambda xp, x: xp.lexsort((x(300), x(300) > 0.5)),
    "search": lambda xp, x: xp.searchsorted(xp.sort(x(300)), x(999)),
    "bincount": lambda xp, x: xp.bincount(positions(xp, 9999, 50)),
    "weighted": lambda xp, x: xp.bincount(positions(xp, 9999, 50), x(9999)),
    "histogram": lambda xp, x: xp.histogram(x(9999), 16, (0, 1))[0],
    "tiled product": lambda xp, x: x(70, 50) @ x(50, 65),
    "small products": lambda xp, x: x(50, 4, 4) @ x(50, 4, 4),
    "panel product": lambda xp, x: x(300, 4) @ x(4, 600),
    "deep product": lambda xp, x: x(4, 3000) @ x(3000, 4),
    "dot": lambda xp, x: x(3000) @ x(3000),
    "triangle": lambda xp, x: xp.tril(x(30, 40)),
}
for _name, _layout in LAYOUTS.items():
    CASES[_name] = lambda xp, x, layout=_layout: xp.add(*layout(x))
# Their shapes, or their checks, follow from values that a driver's double does not compute.
READS_VALUES = {"mask", "nonzero", "bincount", "weighted"}


def run(xp, name):
    rng = generator(name)
    return CASES[name](xp, lambda *shape: xp.asarray(np.asarray(rng.random(shape, "float32"))))


def own_kernels():
    """Pairs of a result and what it should be, for what NumPy has no function for."""
    x = ws.arange(999, dtype=ws.float32) % 9
    host, rng = np.arange(999) % 9, ws.random.default_rng(1)
    yield ws.Elementwise("T x", "T y", "y = max(x, 3) + abs(-x)")(x), np.maximum(host, 3) + host
    yield ws.Reduction("T x", "T s", "x * x", "a + b", "0")(x), host @ host
    running = ws.Scan("T x", "T y", map="x", combine="a + b", identity="0")
    yield running(x, segments=x == 0), host * (host + 1) / 2
    yield ws.fuse(lambda a: ws.sqrt(ws.sum(a * a)))(x), np.sqrt(host @ host)
    pairs = ws.zeros(999, [("a", "f4"), ("b", "i2")])
    pairs["a"] = x
    yield pairs[::-1].copy()["a"], host[::-1]
    yield (rng.random(99_999, "float32").mean() * 10).round(), 5
    yield (rng.standard_normal(99_999, "float32").std() * 10).round(), 10
    yield rng.exponential(x + 1, dtype="float32").min() >= 0, True
    yield rng.integers(3, 7, 999).max(), 6
    yield (rng.poisson(20, 99_999).sum() + 50_000) // 99_999, 20
    yield ws.sort(rng.permutation(999)), np.arange(999)


def main(mode, *names):
    # These read counts, so they come first, while the memory of the driver's double holds zeros.
    if mode == "compile":
        labels = ws.asarray(np.zeros(9999, "int32"))
        ws.bincount(labels, minlength=9), ws.bincount(labels, labels * 1.0, minlength=9)
        labels[labels > 0], labels.nonzero()
    for name in names or CASES:
        if mode == "check":
            actual = run(ws, name).get()
            np.testing.assert_allclose(actual, run(np, name), 1e-4, 1e-6, err_msg=name)
        elif name not in READS_VALUES:
            run(ws, name)
    for actual, expected in () if names else own_kernels():
        if mode == "check":
            np.testing.assert_allclose(actual.get(), expected, 1e-5)
    print(sum(ws.cache_info()[:2]))


if __name__ == "__main__":
    main(*sys.argv[1:])
