"""Graphs, which are recordings."""

import contextlib
from typing import Any

import warpsmith as ws

from ..._left_out import left_out


class Graph:
    """What Stream.end_capture returns."""

    def __init__(self, recording: ws.Recording) -> None:
        self._recording = recording

    def launch(self, stream: Any = None) -> None:
        with stream or contextlib.nullcontext():
            self._recording.replay()

    def upload(self, stream: Any = None) -> None:
        """Does nothing: the first launch prepares it."""

    debug_dot_str = left_out("cupy.cuda.Graph.debug_dot_str", "drawings of graphs")
