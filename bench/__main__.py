import argparse
import contextlib
import dataclasses
import functools
import importlib
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import warpsmith as ws

from . import turns
from .libraries import PEERS
from .progress import Progress
from .report import Result, print_cells, print_heading
from .rows import FAMILY, Variant
from .session import Session
from .suites.programs import summaries
from .workers import Workers

NAMES = [peer.name for peers in PEERS.values() for peer in peers]
SUITES = sorted(file.stem for file in (Path(__file__).parent / "suites").glob("[a-z]*.py"))
IS_WORKER = turns.VARIABLE in os.environ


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
    parser.add_argument(
        "--jobs", type=int, default=1, help="processes that prepare rows; one times at a time"
    )
    parser.add_argument("--json", type=Path, help="save the results here, after each row")
    parser.add_argument("--strict", action="store_true", help="exit with 1 if a target is missed")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    try:
        save([], arguments.json)
    except OSError as error:
        parser.error(f"cannot write {arguments.json}: {error.strerror}")
    arguments.device = arguments.device or ws.devices()
    arguments.without = NAMES if arguments.no_peers else arguments.without
    return arguments


@contextlib.contextmanager
def started_workers(arguments: argparse.Namespace) -> Iterator[Workers | None]:
    if arguments.jobs == 1:
        yield None
        return
    options = ["--rows", *arguments.rows, *["--family"] * arguments.family]
    options += ["--without", *arguments.without] if arguments.without else []
    options += [f"--log2-size={arguments.log2_size}"] if arguments.log2_size else []
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        workers = Workers(Path(folder), arguments.jobs, options)
        workers.add(arguments.device, arguments.suites, arguments.log2_size or 28)
        with workers.running():
            yield workers


def measured(arguments: argparse.Namespace, session: Session, suite: str) -> Iterator[Result]:
    def is_chosen(name: str) -> bool:
        is_wanted = any(part in name for part in arguments.rows)
        return is_wanted and turns.is_mine(f"{session.device} {suite} {name}")

    variants = [Variant(), *FAMILY * arguments.family]
    module = importlib.import_module(f"{__package__}.suites.{suite}")
    for result in module.results(session, is_chosen, variants):
        yield dataclasses.replace(result, card=session.device.name)


def results(
    arguments: argparse.Namespace, device: ws.Device, workers: Workers | None, progress: Progress
) -> Iterator[Result]:
    log2_size = arguments.log2_size or (28 if device.is_gpu else 24)
    print(f"\n{device}: {device.name}, 2^{log2_size} float32 or as many bytes\n")
    progress.text = f"{device}: loading the peers"
    if workers:
        run = functools.partial(workers.results, device)
    else:
        run = functools.partial(measured, arguments, Session(device, log2_size, arguments.without))
    print_heading()
    for number, suite in enumerate(arguments.suites, 1):
        progress.text = f"{device}: {suite}, suite {number} of {len(arguments.suites)}"
        own = []
        for result in run(suite):
            own.append(result)
            yield result
        if suite == "programs" and not IS_WORKER:
            yield from summaries(own, device)


def main() -> int:
    arguments, progress = parse_arguments(), Progress()
    done: list[Result] = []
    with progress.shown(), started_workers(arguments) as workers:
        for device in arguments.device:
            with device:
                for result in results(arguments, device, workers, progress):
                    result.hold_to_cuda(done)
                    done.append(result)
                    save(done, arguments.json)
                    print_cells(result.cells())
            device.trim()
    missed = sum(not result.is_met for result in done)
    print(f"\n{missed} of {sum(bool(result.against) for result in done)} targets missed")
    return int((arguments.strict and missed > 0) or bool(workers and workers.failures))


raise SystemExit(main())
