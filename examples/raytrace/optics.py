"""The optical bench, in millimetres. It lies in the x-y plane, and light enters along x."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

GLASS = 1.5168  # N-BK7, for yellow light
REFRACTS, REFLECTS, ABSORBS, DETECTS = range(4)


class Surface(NamedTuple):
    """A cap of a sphere or a disc, perhaps with a hole, around an axis through its vertex."""

    x: float
    y: float
    axis_x: float
    axis_y: float
    radius: float
    kind: float
    hole: float = 0
    curvature: float = 0  # positive where the centre lies ahead
    ratio: float = 1  # the refractive index behind it, over that ahead


def _axis(degrees: float) -> tuple[float, float]:
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))


def flat(kind: int, x: float, y: float, degrees: float, radius: float, hole: float = 0) -> Surface:
    return Surface(x, y, *_axis(degrees), radius, kind, hole)


def lens(
    x: float, y: float, degrees: float, radius: float, thickness: float, front: float, back: float
) -> list[Surface]:
    """`front` and `back` are curvatures."""
    ax, ay = _axis(degrees)
    return [
        Surface(x, y, ax, ay, radius, REFRACTS, 0, front, 1 / GLASS),
        Surface(x + thickness * ax, y + thickness * ay, ax, ay, radius, REFRACTS, 0, back, GLASS),
    ]


def bench(front: float, back: float) -> list[Surface]:
    """A folded relay, with a side arm. The curvatures are those of the last lens."""
    return [
        flat(ABSORBS, 10, 0, 0, 20, hole=11),
        *lens(25, 0, 0, 14, 5, 1 / 60, -1 / 360),
        flat(REFLECTS, 70, 0, -45, 14),
        flat(ABSORBS, 70, 55, 90, 14, hole=3),  # a pinhole at the first focus
        *lens(70, 152, 90, 14, 5, 1 / 360, -1 / 60),
        flat(REFLECTS, 70, 180, 135, 20),
        flat(ABSORBS, 95, 180, 0, 20, hole=9.5),
        *lens(120, 180, 0, 13, 6, front, back),
        flat(DETECTS, 200, 180, 0, 12),
        # A small mirror sends the beam's edge through a lens of its own, into a dump.
        flat(REFLECTS, 17, -9.5, 45, 2.5),
        *lens(17, -30, -90, 6, 3, 1 / 25, -1 / 25),
        flat(ABSORBS, 17, -55, 90, 8),
    ]


def beam(count: int, radius: float = 12) -> NDArray[np.float64]:
    """Parallel rays, spread evenly over a disc. A row has a position, a direction and a number."""
    number = np.arange(count)
    spiral = radius * np.sqrt((number + 0.5) / count) * np.exp(2.399963229728653j * number)
    zeros = np.zeros(count)
    return np.stack([zeros, spiral.real, spiral.imag, zeros + 1, zeros, zeros, number], axis=1)


def fan(count: int, radius: float = 12) -> NDArray[np.float64]:
    """The same, in the bench's plane."""
    rays = beam(count)
    rays[:, 1], rays[:, 2] = np.linspace(-radius, radius, count), 0
    return rays
