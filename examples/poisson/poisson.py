"""Solves Poisson's equation for three charges in a grounded box, and draws the potential.

python examples/poisson/poisson.py potential.png [side]
"""

import sys

from skimage.io import imsave

import warpsmith as ws
from warpsmith.scipy import sparse
from warpsmith.scipy.sparse.linalg import cg

CHARGES = [(0.3, 0.3, 1.0), (0.65, 0.45, -1.3), (0.4, 0.75, 0.8)]  # x, y and strength


def solve(side: int) -> ws.Array:
    step = 1 / (side + 1)
    x = ws.arange(1, side + 1) * step
    density = ws.zeros((side, side))
    for across, down, strength in CHARGES:
        density += strength * ws.exp(-((x - across) ** 2 + (x[:, None] - down) ** 2) / 0.002)
    line = sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    laplacian, b = sparse.kronsum(line, line) / step**2, density.ravel()
    potential, info = cg(laplacian, b, rtol=1e-6)
    if info:
        raise SystemExit(f"no convergence in {info} steps")
    residual = ws.linalg.norm(b - laplacian @ potential) / ws.linalg.norm(b)
    print(f"{b.size} unknowns on {b.device}, relative residual {residual:.1e}")
    return potential.reshape(side, side)


def draw(potential: ws.Array) -> ws.Array:
    """Bands of red above zero, and of blue below."""
    level = ws.round(12 * potential / abs(potential).max()) / 12
    colours = [1 + ws.minimum(level, 0), 1 - abs(level), 1 - ws.maximum(level, 0)]
    return (255 * ws.stack(colours, axis=-1)).astype(ws.uint8)


def main(path: str = "potential.png", side: str = "300") -> None:
    imsave(path, draw(solve(int(side))).get())


if __name__ == "__main__":
    main(*sys.argv[1:])
