"""Seeing where the time goes."""

from __future__ import annotations

import errno
import os
import sys
from typing import TYPE_CHECKING, NamedTuple, Self

from .. import _core

if TYPE_CHECKING:
    from .._core import Device, _Path

__all__ = ["Trace", "trace"]


class TraceEntry(NamedTuple):
    """One kernel, copy, compile or load. Times are in seconds since the trace started."""

    kind: str
    name: str
    device: Device
    stream: int | None
    thread: int
    start: float
    seconds: float
    bytes: int
    grid: tuple[int, ...]
    block: tuple[int, ...]


def _writable(path: _Path) -> str:
    """The path from the root. A bad one is refused now, and not after the work."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise TypeError(
            f"trace takes the path of a file to write, not {type(path).__name__}; "
            "the sum of a diagonal is x.trace()"
        )
    whole = os.path.abspath(os.fsdecode(path))
    folder = os.path.dirname(whole)
    if os.path.isdir(whole):
        problem = errno.EISDIR
    elif not os.path.isdir(folder):
        problem = errno.ENOENT
    elif not os.access(whole if os.path.exists(whole) else folder, os.W_OK):
        problem = errno.EACCES
    else:
        return whole
    raise OSError(problem, f"cannot write a trace: {os.strerror(problem)}", whole)


class Trace:
    """A log of the kernels, copies and compiles in a with statement. trace() makes one.

    At the statement's end, it writes a timeline to `path`, if there is one, and prints a table to
    stderr unless `quiet`. Read it after that.

    >>> x = ws.ones(1000, ws.float32)
    >>> with ws.trace(quiet=True) as trace:
    ...     host = (x * x + 1).get()
    >>> sum(entry.kind == "kernel" for entry in trace.entries)
    1
    """

    def __init__(self, path: _Path | None = None, *, quiet: bool = False) -> None:
        self._path = None if path is None else _writable(path)
        self._is_quiet = quiet
        self._log: _core.TraceLog | None = None

    def __enter__(self) -> Self:
        if self._log:
            raise ValueError("a trace runs once; call trace() for another")
        self._process = os.getpid()
        self._log = _core.TraceLog()
        return self

    def __exit__(self, kind: object, *exception: object) -> None:
        try:
            self._started().stop()
        except Exception:
            if kind is None or kind is SystemExit:  # else it would bury the first failure
                raise
        finally:
            if os.getpid() == self._process:  # a forked child leaves its parent's file alone
                self._report()

    def _report(self) -> None:
        if not self._is_quiet:
            print(self.table, end="", file=sys.stderr)
        if self._path is not None:
            self.save(self._path)

    def _started(self) -> _core.TraceLog:
        if not self._log:
            raise ValueError("the trace has not started; write 'with trace() as t:'")
        return self._log

    @property
    def entries(self) -> list[TraceEntry]:
        """A named tuple for each kernel, copy, compile and load, in the order of their starts.

        Its fields are `kind`, `name`, `device`, `stream`, `thread`, `start`, `seconds`, `bytes`,
        `grid` and `block`. Times are in seconds since the trace started.
        """
        return [TraceEntry(*entry) for entry in self._started().entries()]

    @property
    def table(self) -> str:
        """A table, as text, of the calls and time of each kernel and copy, longest first."""
        return self._started().table()

    def save(self, path: _Path) -> None:
        """Write the timeline to `path` in Chrome's trace format, which Perfetto opens."""
        self._started().save(path)


def trace(path: _Path | None = None, *, quiet: bool = False) -> Trace:
    """In a with statement, times every compile, copy and kernel, of all threads and devices.

    At its end it writes the file, if one is named, and prints a table to stderr unless quiet.
    """
    return Trace(path, quiet=quiet)
