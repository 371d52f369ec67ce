"""Time uniform float32 random numbers on a device and in NumPy, for 2^10 to 2^24 elements.

It prints the times, plots them as SVG, and names the size from which the device wins. The device's
numbers stay on the device.
"""

import argparse
import functools
import html
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import warpsmith as ws

FIRST_POWER = 10
BATCH_SECONDS = 0.01
WIDTH, HEIGHT, MARGIN = 720, 440, 64
COLOURS = ("#0072b2", "#d55e00")


def seconds_per_call(draw: Callable[[], object]) -> float:
    """The best of three batches, each long enough to time, and each waited for."""

    def batch(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            draw()
        ws.synchronize()
        return (time.perf_counter() - start) / count

    batch(1)  # the first call compiles
    count = math.ceil(BATCH_SECONDS / batch(2))
    return min(batch(count) for _ in range(3))


def first_win(powers: range, ours: list[float], numpys: list[float]) -> int | None:
    """The least power from which the device is faster at every size."""
    losses = [p for p, own, other in zip(powers, ours, numpys, strict=True) if own >= other]
    first = losses[-1] + 1 if losses else powers[0]
    return first if first in powers else None


def plot(powers: range, series: dict[str, list[float]], title: str) -> str:
    """Microseconds against size, both on logarithmic axes."""
    logs = [math.log10(1e6 * seconds) for times in series.values() for seconds in times]
    low, high = math.floor(min(logs)), math.floor(max(logs)) + 1

    def x(power: int) -> float:
        return MARGIN + (power - powers[0]) / (len(powers) - 1) * (WIDTH - 2 * MARGIN)

    def y(log: float) -> float:
        return HEIGHT - MARGIN - (log - low) / (high - low) * (HEIGHT - 2 * MARGIN)

    def text(left: float, top: float, words: str, anchor: str, colour: str = "black") -> str:
        place = f'x="{left:.0f}" y="{top:.0f}" text-anchor="{anchor}"'
        return f'<text {place} fill="{colour}">{html.escape(words)}</text>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(WIDTH / 2, MARGIN / 3, title, "middle"),
        text(WIDTH / 2, HEIGHT - MARGIN / 3, "elements", "middle"),
        text(MARGIN / 4, MARGIN - 16, "microseconds per call", "start"),
        *(text(x(power), HEIGHT - MARGIN + 18, f"2^{power}", "middle") for power in powers),
    ]
    for log in range(low, high + 1):
        parts.append(f'<path d="M{MARGIN} {y(log):.0f}H{WIDTH - MARGIN}" stroke="#ddd"/>')
        parts.append(text(MARGIN - 6, y(log) + 4, f"{10.0**log:,.10g}", "end"))
    for i, (name, times) in enumerate(series.items()):
        points = " ".join(
            f"{x(power):.1f},{y(math.log10(1e6 * seconds)):.1f}"
            for power, seconds in zip(powers, times, strict=True)
        )
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{COLOURS[i]}" stroke-width="2"/>'
        )
        parts.append(text(MARGIN + 12, MARGIN + 20 + 16 * i, name, "start", COLOURS[i]))
    return "\n".join([*parts, "</svg>\n"])


def run(device: ws.Device, powers: range, target: Path) -> None:
    print(f"device: {device} ({device.name})")
    print(f"{'elements':>12} {'device, us':>12} {'NumPy, us':>12} {'speed-up':>9}")
    draws = ws.random.default_rng(0, device=device).random, np.random.default_rng(0).random
    ours: list[float] = []
    numpys: list[float] = []
    for power in powers:
        own, other = (seconds_per_call(functools.partial(d, 2**power, np.float32)) for d in draws)
        print(f"{2**power:>12,} {1e6 * own:>12.1f} {1e6 * other:>12.1f} {other / own:>9.2f}")
        ours.append(own)
        numpys.append(other)
    first = first_win(powers, ours, numpys)
    verdict = (
        f"the device wins from {2**first:,} elements"
        if first
        else f"NumPy still wins at {2 ** powers[-1]:,} elements"
    )
    print(verdict)
    series = {f"{device} ({device.name})": ours, "NumPy": numpys}
    target.write_text(plot(powers, series, f"Uniform float32: {verdict}"), encoding="utf-8")
    print(f"wrote {target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, default="random_speed.svg", help="the file to write")
    parser.add_argument(
        "--last-power", type=int, choices=range(FIRST_POWER + 1, 31), default=24, metavar="P"
    )
    parser.add_argument("device", nargs="?", help="default: the best one")
    arguments = parser.parse_args()
    try:
        powers = range(FIRST_POWER, arguments.last_power + 1)
        run(ws.Device(arguments.device), powers, arguments.plot)
    except (ws.Error, MemoryError, OSError, ValueError) as error:
        sys.exit(f"random_speed: {error}")


if __name__ == "__main__":
    main()
