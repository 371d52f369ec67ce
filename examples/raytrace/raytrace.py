"""Shape one lens of an optical bench for the smallest spot, and draw the result."""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import optics
from drawing import View, draw
from numpy.typing import NDArray
from tracer import spot_radius, trace

import warpsmith as ws

Point = NDArray[np.float64]
START = np.array([0.018, -0.01])  # the difference of the lens's curvatures, and their sum


def bench(point: Point) -> list[optics.Surface]:
    power, bending = point.tolist()
    return optics.bench((bending + power) / 2, (bending - power) / 2)


def minimise(cost: Callable[[Point], float], steps: int) -> Iterator[tuple[float, Point]]:
    """Nelder and Mead's simplex method. Gives the best so far after each step."""

    def tried(point: Point) -> tuple[float, Point]:
        return cost(point), point

    simplex = [tried(START + step) for step in np.array([[0, 0], [0.004, 0], [0, 0.012]])]
    for _ in range(steps):
        best, middle, worst = sorted(simplex, key=lambda corner: corner[0])
        centre = (best[1] + middle[1]) / 2
        new = tried(2 * centre - worst[1])
        if new[0] < best[0]:
            new = min(new, tried(3 * centre - 2 * worst[1]), key=lambda corner: corner[0])
        elif new[0] >= middle[0]:
            new = tried((centre + worst[1]) / 2)
            if new[0] >= worst[0]:
                middle, new = tried(centre), tried((best[1] + worst[1]) / 2)
        simplex = [best, middle, new]
        yield min(simplex, key=lambda corner: corner[0])


def view(title: str, rays: ws.Array, point: Point) -> View:
    stages, surfaces = [optics.fan(25)], bench(point)
    trace(ws, ws.asarray(stages[0]), surfaces, lambda seen: stages.append(seen.get()))
    points = np.concatenate(stages)
    paths = [points[points[:, 6] == number, :2] for number in stages[0][:, 6]]
    detected = trace(ws, rays, surfaces)
    title += f": radius {1000 * spot_radius(ws, detected):.1f} \N{MICRO SIGN}m"
    return View(title, surfaces, paths, detected[:, 1:3].get())


def timed(xp: Any, rays: Any, point: Point, repeats: int) -> tuple[float, float]:
    start = time.perf_counter()
    radii = [spot_radius(xp, trace(xp, rays, bench(point))) for _ in range(repeats)]
    return radii[0], (time.perf_counter() - start) / repeats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, help="the SVG file to write")
    parser.add_argument("--rays", type=int, default=100_000)
    parser.add_argument("--steps", type=int, default=30)
    arguments = parser.parse_args()
    if arguments.rays < 100:
        parser.error("--rays must be at least 100")

    host = optics.beam(arguments.rays)
    rays, point = ws.asarray(host), START
    print(f"{len(host):,} rays on {rays.device} ({rays.device.name})")
    before, start = view("Before", rays, point), time.perf_counter()
    progress = minimise(lambda p: spot_radius(ws, trace(ws, rays, bench(p))), arguments.steps)
    for step, (radius, best) in enumerate(progress, 1):
        point = best
        print(f"step {step:2}: spot radius {1000 * radius:8.2f} um", flush=True)
    print(f"optimised in {time.perf_counter() - start:.2f} s")
    arguments.picture.write_text(draw([before, view("After", rays, point)]), encoding="utf-8")

    radius, seconds = timed(ws, rays, point, 5)
    with np.errstate(all="ignore"):  # rays that miss give NaN, which the tracer then drops
        numpy_radius, numpy_seconds = timed(np, host, point, 1)
    if not np.isclose(radius, numpy_radius, rtol=1e-6, atol=0):
        raise SystemExit(f"the radius is {radius}, but NumPy finds {numpy_radius}")
    print(
        f"one trace takes {1000 * seconds:.2f} ms; NumPy agrees, and takes "
        f"{numpy_seconds / seconds:.0f} times as long"
    )


if __name__ == "__main__":
    main()
