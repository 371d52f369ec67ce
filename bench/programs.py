"""Whole programs, each written as its field does in NumPy.

A program has a start, which makes its arrays on the host, and a step. `n` is 8 on a GPU and 2 on a
processor, and scales the problem.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compilers import Function

State = tuple[Any, ...]
INNER = np.s_[1:-1, 1:-1]
VELOCITIES = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
WEIGHTS = [4 / 9] + [1 / 9] * 4 + [1 / 36] * 4


def noise(*shape: int, seed: int = 0) -> NDArray[np.float32]:
    return np.random.default_rng([seed, *shape]).random(shape, np.float32)


def neighbours(u: Any) -> Any:
    return u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]


def periodic_laplacian(xp: Any, u: Any) -> Any:
    return xp.roll(u, 1, 0) + xp.roll(u, -1, 0) + xp.roll(u, 1, 1) + xp.roll(u, -1, 1) - 4 * u


def softmax(xp: Any, x: Any) -> Any:
    e = xp.exp(x - xp.amax(x, axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def layer_norm(xp: Any, x: Any) -> Any:
    centred = x - x.mean(axis=-1, keepdims=True)
    return centred / xp.sqrt((centred**2).mean(axis=-1, keepdims=True) + 1e-5)


def forces(x: Any, mass: Any) -> Any:
    d = x[None, :, :] - x[:, None, :]
    pull = mass * ((d * d).sum(axis=-1) + 0.01) ** -1.5
    return (d * pull[:, :, None]).sum(axis=1)


def nearest(points: Any, centres: Any) -> Any:
    return ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=-1).argmin(axis=1)


def heat(xp: Any, turn: int, u: Any) -> State:
    return (xp.put(u, INNER, u[INNER] + 0.2 * (neighbours(u) - 4 * u[INNER])),)


def wave(xp: Any, turn: int, before: Any, now: Any) -> State:
    return now, 2 * now - before + 0.1 * periodic_laplacian(xp, now)


def poisson(xp: Any, turn: int, u: Any, f: Any, change: Any) -> State:
    new = 0.25 * (neighbours(u) - 1e-3 * f[INNER])
    change = xp.abs(new - u[INNER]).max()
    return xp.put(u, INNER, new), f, change


def conjugate_gradient(xp: Any, turn: int, x: Any, r: Any, p: Any) -> State:
    ap, rr = 0.5 * p - periodic_laplacian(xp, p), (r * r).sum()
    alpha = rr / (p * ap).sum()
    x, r = x + alpha * p, r - alpha * ap
    return x, r, r + (r * r).sum() / rr * p


def lattice_boltzmann(xp: Any, turn: int, *f: Any) -> State:
    rho = sum(f)
    ux = (f[1] + f[5] + f[8] - f[3] - f[6] - f[7]) / rho
    uy = (f[2] + f[5] + f[6] - f[4] - f[7] - f[8]) / rho
    rest, streamed = 1 - 1.5 * (ux * ux + uy * uy), []
    for own, (cx, cy), weight in zip(f, VELOCITIES, WEIGHTS, strict=True):
        along = 3 * (cx * ux + cy * uy)
        balance = weight * rho * (rest + along + 0.5 * along * along)
        streamed.append(xp.roll(own + 1.2 * (balance - own), (cy, cx), (0, 1)))
    return tuple(streamed)


def gray_scott(xp: Any, turn: int, u: Any, v: Any) -> State:
    reaction = u * v * v
    return (
        u + 0.16 * periodic_laplacian(xp, u) - reaction + 0.035 * (1 - u),
        v + 0.08 * periodic_laplacian(xp, v) + reaction - 0.1 * v,
    )


def n_body(xp: Any, turn: int, x: Any, v: Any, mass: Any) -> State:
    v = v + 1e-4 * forces(x, mass)
    return x + 0.01 * v, v, mass


def particles(xp: Any, turn: int, x: Any, v: Any) -> State:
    speed = xp.sqrt((v * v).sum(axis=1, keepdims=True))
    v = v - 0.01 * (x - 0.5) - 0.02 * speed * v
    x = x + 0.01 * v
    return x, xp.where((x < -1) | (x > 2), -v, v)


def asian_option(xp: Any, turn: int, price: Any, total: Any, value: Any) -> State:
    price = price * xp.exp(1e-3 + 0.03 * xp.normal(turn, len(price)))
    total = total + price
    return price, total, xp.clip(total / 32 - 0.5, 0, None).mean()


def k_means(xp: Any, turn: int, points: Any, centres: Any, numbers: Any) -> State:
    members = (nearest(points, centres)[:, None] == numbers)[:, :, None]
    sums = xp.where(members, points[:, None, :], 0.0).sum(axis=0)
    return points, sums / xp.where(members, xp.ones_like(centres), 0.0).sum(axis=0), numbers


def edges(xp: Any, turn: int, colour: Any) -> State:
    grey = 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]
    grey = (grey[:-2] + 2 * grey[1:-1] + grey[2:]) / 4
    grey = (grey[:, :-2] + 2 * grey[:, 1:-1] + grey[:, 2:]) / 4
    across, down = grey[:, 2:] - grey[:, :-2], grey[2:] - grey[:-2]
    gx = across[:-2] + 2 * across[1:-1] + across[2:]
    gy = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
    size = xp.sqrt(gx**2 + gy**2)
    return (size / size.max(),)


def network(xp: Any, turn: int, x: Any, y: Any, w1: Any, b1: Any, w2: Any, b2: Any) -> State:
    hidden = xp.tanh(x @ w1 + b1)
    error = (softmax(xp, hidden @ w2 + b2) - y) / len(x)
    back = (error @ w2.T) * (1 - hidden**2)
    w1, b1 = w1 - 0.05 * (x.T @ back), b1 - 0.05 * back.sum(axis=0)
    return x, y, w1, b1, w2 - 0.05 * (hidden.T @ error), b2 - 0.05 * error.sum(axis=0)


def knapsack(xp: Any, turn: int, best: Any) -> State:
    weight, value = 17 + 37 * turn, 5 + turn * 7 % 23
    return (xp.put(best, np.s_[weight:], xp.maximum(best[weight:], best[:-weight] + value)),)


def mandelbrot(xp: Any, turn: int, cx: Any, cy: Any, x: Any, y: Any, count: Any) -> State:
    inside = x * x + y * y <= 4
    x, y = xp.where(inside, x * x - y * y + cx, x), xp.where(inside, 2 * x * y + cy, y)
    return cx, cy, x, y, count + inside


def life(xp: Any, turn: int, cells: Any) -> State:
    rows = cells + xp.roll(cells, 1, 0) + xp.roll(cells, -1, 0)
    around = rows + xp.roll(rows, 1, 1) + xp.roll(rows, -1, 1)
    return (xp.where(around == 3, xp.ones_like(cells), cells * (around == 4)),)


@dataclass(frozen=True)
class Program:
    name: str
    step: Function
    count: int
    start: Callable[[int], State]
    unrolls: bool = False  # its step's shapes depend on the turn


def _grids(count: int, side: int) -> State:
    return tuple(noise(side, side, seed=seed) for seed in range(count))


def _network(n: int) -> State:
    labels = np.eye(10, dtype=np.float32)[np.arange(64 * n) % 10]
    weights = (noise(*shape) / 20 - 0.025 for shape in [(784, 256), (256,), (256, 10), (10,)])
    return noise(64 * n, 784), labels, *weights


def _plane(side: int) -> State:
    cx, cy = np.meshgrid(*[np.linspace(-1.5, 1, side, dtype=np.float32)] * 2)
    return cx, cy, 0 * cx, 0 * cx, np.zeros(cx.shape, np.int32)


ZERO = np.zeros((), np.float32)
PROGRAMS = [
    Program("heat", heat, 20, lambda n: _grids(1, 512 * n)),
    Program("wave", wave, 20, lambda n: _grids(2, 256 * n)),
    Program("Poisson", poisson, 30, lambda n: (*_grids(2, 128 * n), ZERO)),
    Program("conjugate gradient", conjugate_gradient, 10, lambda n: _grids(1, 128 * n) * 3),
    Program(
        "lattice Boltzmann",
        lattice_boltzmann,
        10,
        lambda n: tuple(w + f / 99 for w, f in zip(WEIGHTS, _grids(9, 128 * n), strict=True)),
    ),
    Program("Gray-Scott", gray_scott, 50, lambda n: tuple(x / 2 for x in _grids(2, 256))),
    Program("N-body", n_body, 3, lambda n: (noise(256 * n, 3), noise(256 * n, 3), noise(256 * n))),
    Program("particles", particles, 10, lambda n: (noise(n << 17, 3), noise(n << 17, 3, seed=1))),
    Program("Asian option", asian_option, 32, lambda n: (noise(n << 17), noise(n << 17), ZERO)),
    Program("k-means", k_means, 3, lambda n: (noise(n << 14, 4), noise(16, 4), np.arange(16))),
    Program("edges", edges, 1, lambda n: (noise(3, 512 * n, 512 * n),)),
    Program("network", network, 10, _network),
    Program("knapsack", knapsack, 24, lambda n: (np.zeros(n << 17, np.int32),), unrolls=True),
    Program("Mandelbrot", mandelbrot, 30, lambda n: _plane(256 * n)),
    Program("life", life, 20, lambda n: ((noise(256 * n, 256 * n) < 0.3).astype(np.uint8),)),
]
