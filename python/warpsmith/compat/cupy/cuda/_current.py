"""The device and the streams that a thread has chosen.

CuPy sets them in any order, and Warpsmith keeps a stack. So at most one of ours is on that stack.
"""

import threading
from typing import Any

import warpsmith as ws


class _Current(threading.local):
    def __init__(self) -> None:
        self.device: ws.Device | None = None  # None leaves it to Warpsmith
        self.streams: dict[ws.Device, Any] = {}  # without those that are on their null stream
        self.recording: ws.Recording | None = None
        self._entered: ws.Device | ws.Stream | None = None
        self._saved: list[tuple[ws.Device | None, dict[ws.Device, Any]]] = []

    def choose(self, device: ws.Device | None, streams: dict[ws.Device, Any]) -> None:
        if self._entered is not None:
            self._entered.__exit__()
        self.device, self.streams = device, streams
        stream = streams.get(device or ws.default_device())
        self._entered = device if stream is None else stream._stream
        if self._entered is not None:
            self._entered.__enter__()

    def save(self) -> None:
        self._saved.append((self.device, self.streams))

    def restore(self) -> None:
        self.choose(*self._saved.pop())


current = _Current()
