"""A non-sequential ray tracer: each ray goes on to whichever surface it meets first.

`xp` is warpsmith or NumPy. With Warpsmith, each of the two long functions is one kernel.
"""

from collections.abc import Callable
from typing import Any

from optics import DETECTS, REFLECTS, REFRACTS, Surface

import warpsmith as ws

BOUNCES = 10
NEAR = 1e-6  # a ray does not meet the surface that it is leaving


def _columns(table: Any, count: int) -> list[Any]:
    return [table[..., i] for i in range(count)]


def _distances(xp: Any, rays: Any, surfaces: Any) -> Any:
    """How far each ray goes to meet its surface; infinitely far if it does not."""
    x, y, z, dx, dy, dz = _columns(rays, 6)
    vx, vy, ax, ay, radius, _, hole, curvature = _columns(surfaces, 8)
    x, y = x - vx, y - vy
    # The surface holds the points p, from its vertex, with curvature * p.p = 2 * p.axis.
    b = ax * dx + ay * dy - curvature * (x * dx + y * dy + z * dz)
    c = curvature * (x * x + y * y + z * z) - 2 * (ax * x + ay * y)
    q = b + xp.copysign(xp.sqrt(b * b - curvature * c), b)
    nearest = xp.inf
    for t in (c / q, q / curvature):
        px, py, pz = x + t * dx, y + t * dy, z + t * dz
        off_axis = (ax * py - ay * px) ** 2 + pz**2
        on_cap = curvature * (ax * px + ay * py) < 1
        meets = (t > NEAR) & on_cap & (off_axis <= radius**2) & (off_axis >= hole**2)
        nearest = xp.minimum(nearest, xp.where(meets, t, xp.inf))
    return nearest


def _first_met(xp: Any, rays: Any, surfaces: Any) -> Any:
    return xp.argmin(_distances(xp, rays[:, None], surfaces), axis=1)


def _bounce(xp: Any, rays: Any, surfaces: Any) -> tuple[Any, Any]:
    """Moves each ray to its surface, and turns it. Says which go on, and which are detected."""
    x, y, z, dx, dy, dz = _columns(rays, 6)
    vx, vy, ax, ay, _, kind, _, curvature, ratio = _columns(surfaces, 9)
    t = _distances(xp, rays, surfaces)
    meets = t < xp.inf
    t = xp.where(meets, t, 0)
    x, y, z = x + t * dx, y + t * dy, z + t * dz
    nx, ny, nz = ax - curvature * (x - vx), ay - curvature * (y - vy), -curvature * z
    cosine = dx * nx + dy * ny + dz * nz
    ratio = xp.where(cosine > 0, ratio, 1 / ratio)
    refracted = 1 - ratio**2 * (1 - cosine**2)  # the new cosine, squared
    reflects = (kind == REFLECTS) | (refracted < 0)
    keep = xp.where(reflects, 1, ratio)
    push = xp.where(reflects, -cosine, xp.copysign(xp.sqrt(refracted), cosine)) - keep * cosine
    turned = keep * dx + push * nx, keep * dy + push * ny, keep * dz + push * nz
    for column, values in enumerate((x, y, z, *turned)):
        rays[:, column] = values
    return meets & ((kind == REFRACTS) | (kind == REFLECTS)), meets & (kind == DETECTS)


_FUSED = ws.fuse(_first_met), ws.fuse(_bounce)


def trace(
    xp: Any, rays: Any, surfaces: list[Surface], watch: Callable[[Any], object] | None = None
) -> Any:
    """The rays that reach a detector, there. `watch` sees the rays after each bounce."""
    first_met, bounce = _FUSED if xp is ws else (_first_met, _bounce)
    rays, table, detected = rays.copy(), xp.asarray(surfaces, dtype=rays.dtype), [rays[:0]]
    for _ in range(BOUNCES):
        goes_on, arrives = bounce(xp, rays, table[first_met(xp, rays, table)])
        if watch:
            watch(rays)
        detected.append(rays[arrives])
        rays = rays[goes_on]
        if not len(rays):
            break
    return xp.concat(detected)


def spot_radius(xp: Any, detected: Any) -> float:
    """The root-mean-square distance from the spot's centre."""
    return float(xp.sqrt(xp.sum(xp.var(detected[:, :3], axis=0)))) if len(detected) else xp.inf
