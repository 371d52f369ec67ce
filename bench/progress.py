"""A line on the terminal that says what the benchmark is measuring."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any, TextIO


class Progress:
    """The line is drawn once a second, which is too seldom to move a median."""

    def __init__(self) -> None:
        self.text = "starting"
        self._terminal, self._lock = sys.stderr, threading.RLock()
        self._is_shown = self._is_amid_line = False

    def _erase(self) -> None:
        if self._is_shown:
            print("\r\033[K", end="", file=self._terminal, flush=True)
            self._is_shown = False

    def write(self, stream: TextIO, text: str) -> int:
        """Other output takes the line's place."""
        with self._lock:
            self._erase()
            self._is_amid_line = not text.endswith("\n") if text else self._is_amid_line
            count = stream.write(text)
            stream.flush()
            return count

    def _tick(self, stop: threading.Event) -> None:
        start = time.monotonic()
        while not stop.wait(1):
            minutes, seconds = divmod(int(time.monotonic() - start), 60)
            with self._lock:
                if not self._is_amid_line:
                    # Without wrapping, a narrow terminal keeps it on one row.
                    line = f"\r\033[?7l[{minutes}:{seconds:02}] {self.text} \033[K\033[?7h"
                    print(line, end="", file=self._terminal, flush=True)
                    self._is_shown = True

    @contextlib.contextmanager
    def shown(self) -> Iterator[None]:
        is_wanted = os.getenv("WARPSMITH_PROGRESS") != "0" and os.getenv("TERM") != "dumb"
        if not (is_wanted and self._terminal.isatty()):
            yield
            return
        stop = threading.Event()
        ticker = threading.Thread(target=self._tick, args=[stop])
        out: Any = _Interleaved(sys.stdout, self)
        err: Any = _Interleaved(sys.stderr, self)
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            ticker.start()
            try:
                yield
            finally:
                stop.set()
                ticker.join()
                self._erase()


class _Interleaved:
    def __init__(self, stream: TextIO, progress: Progress) -> None:
        self._stream, self._progress = stream, progress

    def write(self, text: str) -> int:
        return self._progress.write(self._stream, text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
