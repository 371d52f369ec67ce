"""The bench, its rays and their spot, as SVG."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from optics import Surface

COLOURS = ["#2a78d6", "#666666", "#111111", "#1a9850"]  # by kind of surface
WIDTH, HEIGHT = 460, 560  # of a panel
SPOT_DOTS = 1500


class View(NamedTuple):
    title: str
    surfaces: list[Surface]
    paths: list[NDArray[np.float64]]  # of x and y
    spot: NDArray[np.float64]  # positions on the detector


def _line(points: Iterable[Iterable[float]], colour: str, width: float) -> str:
    text = " ".join(f"{20 + 2 * x:.1f},{440 - 2 * y:.1f}" for x, y in points)
    return f'<polyline points="{text}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def _outline(s: Surface) -> Iterator[str]:
    for side in (-1, 1):
        h = side * np.linspace(s.hole, s.radius, 12)
        sag = s.curvature * h**2 / (1 + np.sqrt(np.maximum(1 - (s.curvature * h) ** 2, 0)))
        x, y = s.x + sag * s.axis_x - h * s.axis_y, s.y + sag * s.axis_y + h * s.axis_x
        yield _line(zip(x, y, strict=True), COLOURS[int(s.kind)], 2)


def _panel(view: View) -> Iterator[str]:
    yield f'<text x="20" y="24" font-size="16">{view.title}</text>'
    yield from (_line(path, "#e34948", 0.5) for path in view.paths)
    for surface in view.surfaces:
        yield from _outline(surface)
    dots = view.spot[:: max(len(view.spot) // SPOT_DOTS, 1)] - view.spot.mean(axis=0)
    reach = np.abs(dots).max()
    yield '<rect x="230" y="220" width="200" height="200" fill="none" stroke="#999999"/>'
    yield f'<text x="230" y="440" font-size="13">The spot: {2 * reach:.3g} mm across</text>'
    for y, z in dots * 95 / reach:
        yield f'<circle cx="{330 + y:.1f}" cy="{320 - z:.1f}" r="0.8" fill="#e34948"/>'


def draw(views: list[View]) -> str:
    panels = "".join(
        f'<g transform="translate({i * WIDTH})">{"".join(_panel(view))}</g>'
        for i, view in enumerate(views)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH * len(views)}" height="{HEIGHT}" '
        f'font-family="sans-serif"><rect width="100%" height="100%" fill="white"/>{panels}</svg>\n'
    )
