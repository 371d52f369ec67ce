"""What the workers of `--jobs` share. In a run of one process, none of this does anything."""

import contextlib
import fcntl
import json
import os
import socket
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

# Names the folder of a parallel run, for its workers and their children.
VARIABLE = "WARPSMITH_BENCH_FOLDER"
SOCKET = "turns"
# A launch that takes longer than this has waited for another process's work.
QUIET_SECONDS = 5e-4
PATIENCE_SECONDS = 5

# Launches that many kernels and waits for them, where the device is a GPU.
probe: Callable[[int], float] | None = None


def _wait_for_quiet() -> None:
    """The GPU goes on with what a stopped process had queued."""
    quiet, deadline = 0, time.monotonic() + PATIENCE_SECONDS
    while probe and quiet < 3 and time.monotonic() < deadline:
        time.sleep(0.001)
        quiet = quiet + 1 if probe(1) < QUIET_SECONDS else 0


@contextlib.contextmanager
def turn() -> Iterator[None]:
    """Within this, the other workers are stopped."""
    folder = os.environ.pop(VARIABLE, None)  # so that nothing within asks again
    if not folder:
        yield
        return
    try:
        with socket.socket(socket.AF_UNIX) as line:
            line.connect(f"{folder}/{SOCKET}")
            line.sendall(str(os.getpgrp()).encode())
            line.recv(1)
            _wait_for_quiet()
            yield
    finally:
        os.environ[VARIABLE] = folder


def once(name: str, compute: Callable[[], Any]) -> Any:
    """What the first worker to ask computed. It passes through JSON."""
    if VARIABLE not in os.environ:
        return compute()
    with Path(os.environ[VARIABLE], quote(name, "")).open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not os.fstat(file.fileno()).st_size:
            json.dump(compute(), file)
        file.seek(0)
        return json.load(file)


def is_mine(name: str) -> bool:
    """Whether this worker was the first to ask."""
    return bool(once(name, os.getpid) == os.getpid())
