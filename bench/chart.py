"""Draws docs/performance.svg from the GPU's tables in docs/performance.md."""

import math
import re
from html import escape
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
COLOURS = {"CuPy": "#009e73", "PyTorch": "#d55e00", "JAX": "#0072b2"}
TICKS = [0.5, 1, 2, 5, 10, 20, 50]
LEFT, WIDTH, TOP, STEP = 250, 520, 76, 20


def read_rows(page: str) -> list[tuple[str, dict[str, float]]]:
    """Each row that has peers, with their times as multiples of ours."""
    rows = []
    for line in page.partition("\n## CPU\n")[0].splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        peers = (
            "".join(cells[2:][-1:]).replace("torch.compile", "PyTorch").replace("jax.jit", "JAX")
        )
        times = re.findall(rf"({'|'.join(COLOURS)}) ([\d,.]*\d)", peers)
        if times:
            ours = float(cells[1].replace(",", ""))
            ratios = {peer: float(time.replace(",", "")) / ours for peer, time in times}
            rows.append((re.sub(r"[`\\]", "", cells[0]), ratios))
    return rows


def _place(ratio: float) -> float:
    shown = min(max(ratio, TICKS[0]), TICKS[-1])
    return round(LEFT + 20 + WIDTH * math.log(shown / TICKS[0], TICKS[-1] / TICKS[0]), 1)


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}"/>'


def _dot(x: float, y: float, peer: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="5" fill="{COLOURS[peer]}" fill-opacity="0.75"/>'


def draw(page: str) -> str:
    rows = read_rows(page)
    right, bottom = LEFT + WIDTH + 80, TOP + STEP * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{right}" height="{bottom}" '
        'font-family="sans-serif" font-size="12">',
        f'<rect width="{right}" height="{bottom}" fill="white"/>',
        _text(LEFT + 15, 18, "Each peer's time as a multiple of Warpsmith's. Right is slower."),
    ]
    for number, peer in enumerate(COLOURS):
        x = LEFT + 20 + 90 * number
        parts += [_dot(x, 34, peer), _text(x + 9, 38, peer)]
    for tick in TICKS:
        parts.append(
            _line(_place(tick), 64, _place(tick), bottom, "black" if tick == 1 else "#ddd")
        )
        parts.append(_text(_place(tick), 59, "Warpsmith" if tick == 1 else f"{tick}", "middle"))
    for number, (name, ratios) in enumerate(rows):
        y = TOP + STEP * number
        parts += [_text(LEFT, y + 4, name, "end"), _line(LEFT + 8, y, right - 60, y, "#eee")]
        parts += [_dot(_place(ratio), y, peer) for peer, ratio in ratios.items()]
        if beyond := [ratio for ratio in ratios.values() if ratio > TICKS[-1]]:
            label = f"{min(beyond):.0f}{'+' * (len(beyond) > 1)}"
            parts.append(_text(_place(TICKS[-1]) + 9, y + 4, label))
        if (least := min(ratios.values())) < TICKS[0]:
            parts.append(_text(_place(least) + 9, y + 4, f"{least:.2f}"))
    return "\n".join([*parts, "</svg>\n"])
