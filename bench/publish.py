"""Fills the tables of docs/performance.md from saved runs: `python -m bench.publish *.json`.

A comment before each table gives a kind of device, and then regular expressions for the names of
its rows, with semicolons between them. The word "missed" stands for every row that misses its
target and is in no earlier table.
"""

import argparse
import json
import re
from pathlib import Path

from .chart import DOCS, draw
from .report import Result

TABLE = re.compile(r"^(<!-- (\w+): (.+) -->\n\n)(?:[|\d].*\n)+(?:\n\|.*\n(?:\|.*\n)*)?", re.M)
VARIANT = re.compile(r", (uint8|float\d+|complex64|odd sizes|misaligned)$")


def _natural(result: Result) -> list[int | str]:
    parts = re.split(r"(\d[\d,]*)", result.row.lower())
    return [int(part.replace(",", "")) if at % 2 else part for at, part in enumerate(parts)]


def _cells(result: Result) -> list[str]:
    name, time, ratio, target, peers = result.cells()
    name = name.removeprefix("program: ").removeprefix("mixed: ")
    ratio = re.sub(r" \+", " + ", ratio).replace(" -", " \N{MINUS SIGN} ")
    ratio = ratio.replace(" x ", " \N{MULTIPLICATION SIGN} ").replace(" us ", " µs ")
    shown = f"`{name}`" if re.search(r"[*\[]", name) else name
    return [shown, time, ratio, target.replace("MISSED", "**missed**"), peers]


def _table(heading: list[str], rows: list[list[str]]) -> str:
    columns = [column for column in zip(heading, *rows, strict=True) if any(column[1:])]
    lines = [f"| {' | '.join(cells)} |\n" for cells in zip(*columns, strict=True)]
    return "".join([lines[0], "|---" * len(columns) + "|\n", *lines[1:]])


class Tables:
    def __init__(self, results: list[Result]) -> None:
        self._results: dict[str, dict[str, Result]] = {}
        self._shown: set[tuple[str, str]] = set()
        for result in sorted(results, key=_natural):
            self._results.setdefault(result.device.split(":")[0], {})[result.row] = result

    def _on_opencl(self, result: Result) -> str:
        other = self._results.get("opencl", {}).get(result.row)
        if not other:
            return ""
        ratio = f"{other.seconds / result.seconds:.2f}"
        if other.against != "cuda":
            return ratio
        self._shown.add(("opencl", result.row))
        return ratio if other.is_met else f"{ratio} **missed**"

    def _missed(self, kind: str) -> str:
        judged = [result for result in self._results[kind].values() if result.against]
        missed = [result for result in judged if not result.is_met]
        rows = [_cells(result)[:4] for result in missed if (kind, result.row) not in self._shown]
        count = f"{len(judged) - len(missed)} of the {len(judged)} targets on `{kind}` are met."
        if not rows:
            return f"{count}\n"
        table = _table(["Work", "µs", "Ratio", "Target"], rows)
        return f"{count} These miss, beside those marked above:\n\n{table}"

    def _chosen(self, kind: str, patterns: str) -> str:
        rows = []
        for pattern in patterns.split("; "):
            names = [n for n in self._results[kind] if re.fullmatch(pattern, n)]
            if not names:
                raise ValueError(f"no row on {kind} matches {pattern}")
            for name in names:
                if not VARIANT.search(name) and (kind, name) not in self._shown:
                    self._shown.add((kind, name))
                    result = self._results[kind][name]
                    rows.append(_cells(result))
                    rows[-1][4:4] = [self._on_opencl(result)] if kind == "cuda" else []
        more = ["OpenCL"] * (kind == "cuda")
        return _table(["Work", "µs", "Ratio", "Target", *more, "Peers, µs"], rows)

    def fill(self, page: str) -> str:
        """The tables of a device that has no results stay as they are."""

        def filled(match: re.Match[str]) -> str:
            comment, kind, patterns = match.groups()
            if kind not in self._results:
                return match[0]
            is_missed = patterns == "missed"
            return comment + (self._missed(kind) if is_missed else self._chosen(kind, patterns))

        return TABLE.sub(filled, page)


def main() -> None:
    parser = argparse.ArgumentParser(description="Put saved results into docs/performance.md.")
    parser.add_argument("runs", nargs="+", type=Path, help="files that --json wrote")
    runs = parser.parse_args().runs
    tables = Tables([Result(**row) for run in runs for row in json.loads(run.read_bytes())])
    page = tables.fill((DOCS / "performance.md").read_text("utf-8"))
    (DOCS / "performance.md").write_text(page, "utf-8")
    (DOCS / "performance.svg").write_text(draw(page), "utf-8")


if __name__ == "__main__":
    main()
