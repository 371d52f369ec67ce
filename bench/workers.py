"""`--jobs`: processes prepare rows side by side, and each stops the others while it times."""

import contextlib
import json
import math
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import warpsmith as ws

from . import turns
from .report import Result

# For each suite that is slow or large: the workers that share its rows, and the GiB of a GPU that
# one needs with its peers at 2^28 elements. They start in this order, and then the other suites.
NEEDS = {
    "programs": (3, 4),
    "reductions": (2, 16),
    "linalg": (2, 8),
    "plain": (2, 10),
    "scipy": (2, 8),
    "scans": (1, 24),
    "products": (1, 20),
    "elementwise": (1, 18),
    "sorting": (1, 16),
    "fusion": (1, 16),
    "pycuda": (1, 10),
    "pyopencl": (1, 10),
}
USUAL_NEEDS = (1, 6)
# OpenCL's peer is small, so it takes this share of the memory.
OPENCL_SHARE = 0.65


@dataclass
class Worker:
    device: ws.Device
    suite: str
    gibibytes: float
    path: Path  # of its results
    process: subprocess.Popen[bytes] | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def signal(self, number: signal.Signals) -> None:
        if self.process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)


class Workers:
    def __init__(self, folder: Path, jobs: int, options: list[str]) -> None:
        """Every worker gets the command's `options`."""
        self._folder, self._jobs, self._options = folder, jobs, options
        self._all: list[Worker] = []
        self._running: list[Worker] = []
        self._room = math.inf
        self._said: set[str] = set()
        self.failures = 0

    def add(self, devices: list[ws.Device], suites: list[str], log2_size: int) -> None:
        for suite in [*filter(suites.__contains__, NEEDS), *(s for s in suites if s not in NEEDS)]:
            count, size = NEEDS.get(suite, USUAL_NEEDS)
            for device in devices * min(count, self._jobs):
                share = {"cuda": 1, "opencl": OPENCL_SHARE, "cpu": 0}[device.kind] * device.is_gpu
                path = self._folder / f"{suite}-{len(self._all)}.json"
                self._all.append(Worker(device, suite, size * share * 2 ** (log2_size - 28), path))
        self._room = min((d.memory()[2] / 2**30 for d in devices if d.is_gpu), default=math.inf)

    def _start(self, worker: Worker) -> None:
        own = ["--device", str(worker.device), "--suites", worker.suite, "--json", str(worker.path)]
        with worker.path.with_suffix(".log").open("w") as log:
            worker.process = subprocess.Popen(
                [sys.executable, "-m", __package__, *self._options, *own],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=Path(__file__).parents[1],
                # torch.compile would start a process for each core, in every worker.
                env={"TORCHINDUCTOR_COMPILE_THREADS": "1"}
                | os.environ
                | {turns.VARIABLE: str(self._folder)},
                process_group=0,
            )
        self._running.append(worker)

    def _tend(self) -> None:
        for worker in self._all:
            if worker in self._running and worker.process and worker.process.poll() is not None:
                self._running.remove(worker)
                worker.ended.set()
        for worker in self._all:
            needed = worker.gibibytes + sum(other.gibibytes for other in self._running)
            fits = len(self._running) < self._jobs and needed <= self._room
            if not worker.process and (fits or not self._running):
                self._start(worker)

    def _give_turn(self, line: socket.socket) -> None:
        """It lasts until the other end closes the line, or dies."""
        group = line.recv(32).decode()
        others = [w for w in self._running if w.process and str(w.process.pid) != group]
        for worker in others:
            worker.signal(signal.SIGSTOP)
        with contextlib.suppress(ConnectionError):
            line.sendall(b".")
            line.recv(1)
        for worker in others:
            worker.signal(signal.SIGCONT)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Leaving this ends the workers that remain."""
        stop = threading.Event()

        def serve() -> None:
            while not stop.is_set():
                self._tend()
                with contextlib.suppress(TimeoutError), server.accept()[0] as line:
                    self._give_turn(line)

        address = str(self._folder / turns.SOCKET)
        with socket.create_server(address, family=socket.AF_UNIX) as server:
            server.settimeout(0.1)
            thread = threading.Thread(target=serve)
            thread.start()
            try:
                yield
            finally:
                stop.set()
                while thread.is_alive():  # it may be in a turn, or about to start one more
                    self._kill()
                    thread.join(0.1)
                self._kill()

    def _kill(self) -> None:
        for worker in list(self._running):
            worker.signal(signal.SIGKILL)
            if worker.process:
                worker.process.wait()

    def results(self, device: ws.Device, suite: str) -> Iterator[Result]:
        """Waits for them. A worker that fails still gives the rows that it measured."""
        for worker in self._all:
            if (worker.device, worker.suite) == (device, suite):
                worker.ended.wait()
                if worker.path.exists():
                    yield from (Result(**row) for row in json.loads(worker.path.read_text()))
                log = worker.path.with_suffix(".log").read_text(errors="replace")
                for line in log.splitlines():
                    if " is left out: " in line and line not in self._said:
                        self._said.add(line)
                        print(line)
                if worker.process and worker.process.returncode:
                    self.failures += 1
                    print(f"{suite} failed on {device}:\n{log[-2000:]}", file=sys.stderr)
