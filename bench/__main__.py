import argparse
import dataclasses
import importlib
import json
from collections.abc import Iterator
from pathlib import Path

import warpsmith as ws

from .libraries import PEERS
from .progress import Progress
from .report import Result, micros, print_cells, print_heading
from .rows import FAMILY, Variant
from .session import Session

NAMES = [peer.name for peers in PEERS.values() for peer in peers]
SUITES = sorted(file.stem for file in (Path(__file__).parent / "suites").glob("[a-z]*.py"))


def save(done: list[Result], path: Path | None) -> None:
    if path:
        path.write_text(json.dumps([dataclasses.asdict(result) for result in done], indent=1))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench", description="Measure Warpsmith against its targets."
    )
    parser.add_argument("--device", action="append", type=ws.Device, help="default: every device")
    parser.add_argument("--rows", nargs="+", default=[""], help="parts of rows' names, or small")
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=SUITES, help="default: all")
    parser.add_argument(
        "--family", action="store_true", help="add other dtypes, odd sizes and misaligned starts"
    )
    parser.add_argument("--no-peers", action="store_true", help="leave out the peers on GPUs")
    parser.add_argument(
        "--log2-size", type=int, choices=range(22, 31), help="default: 28 on a GPU, else 24"
    )
    parser.add_argument("--without", nargs="+", choices=NAMES, default=[], help="leave these out")
    parser.add_argument("--json", type=Path, help="save the results here, after each row")
    parser.add_argument("--strict", action="store_true", help="exit with 1 if a target is missed")
    arguments = parser.parse_args()
    try:
        save([], arguments.json)
    except OSError as error:
        parser.error(f"cannot write {arguments.json}: {error.strerror}")
    return arguments


def results(arguments: argparse.Namespace, progress: Progress) -> Iterator[Result]:
    def is_chosen(name: str) -> bool:
        return any(part in name for part in arguments.rows)

    cuda_seconds: dict[str, float] = {}
    variants = [Variant(), *FAMILY * arguments.family]
    for device in arguments.device or ws.devices():
        log2_size = arguments.log2_size or (28 if device.is_gpu else 24)
        print(f"\n{device}: {device.name}, 2^{log2_size} float32 or as many bytes\n")
        progress.text = f"{device}: loading the peers"
        with device:
            session = Session(device, log2_size, NAMES if arguments.no_peers else arguments.without)
            if device.kind == "cuda":
                limit = session.bandwidth
                print(*(f"{n} {micros(getattr(limit, n))}" for n in ("copy", "read", "fill")), "\n")
            print_heading()
            for number, name in enumerate(arguments.suites, 1):
                progress.text = f"{device}: {name}, suite {number} of {len(arguments.suites)}"
                suite = importlib.import_module(f"{__package__}.suites.{name}")
                yield from suite.results(session, is_chosen, variants, cuda_seconds)
        del session
        device.trim()


def main() -> int:
    arguments, done = parse_arguments(), []
    progress = Progress()
    with progress.shown():
        for result in results(arguments, progress):
            done.append(result)
            save(done, arguments.json)
            print_cells(result.cells())
    missed = sum(not result.is_met for result in done)
    print(f"\n{missed} of {sum(bool(result.against) for result in done)} targets missed")
    return int(arguments.strict and missed > 0)


raise SystemExit(main())
