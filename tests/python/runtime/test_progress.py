"""A person at a terminal sees that long work is going on, and nothing of that stays."""

import contextlib
import os
import re
import shutil
import sys

import pytest

from support import ROOT, run_python

pty = pytest.importorskip("pty")

BUILD = """
import warpsmith as ws
print("building...", end="", flush=True)
try:
    ws.Module(SOURCE, device="cpu")
except ws.CompileError:
    print(" failed")
else:
    print(" done")
"""
CHECK = """
import time, warpsmith as ws
spin = ws.Module('''__global__ void spin(int *x, int n) {
  for (int i = 0; i < n; i++) atomicAdd(x, 1);
}''')["spin"]
x, start = ws.zeros(1, ws.int32), None
while start is None or time.monotonic() < start + 1.5:
    spin(x, 200_000, size=1)
    start = start or time.monotonic()
print("done")
"""


def at_terminal(*arguments, **environment):
    """All that a Python process sends to its terminal."""
    # login_tty gives the child a session with that terminal, in whose foreground it is.
    start = "import os, sys; os.login_tty(0); os.execv(sys.executable, sys.argv[1:])"
    ours, theirs = pty.openpty()
    child = os.posix_spawn(
        sys.executable,
        [sys.executable, "-c", start, sys.executable, *map(str, arguments)],
        {**os.environ, "TERM": "xterm", **environment},
        file_actions=[(os.POSIX_SPAWN_DUP2, theirs, 0)],
    )
    os.close(theirs)
    sent = b""
    with open(ours, "rb", 0) as terminal, contextlib.suppress(OSError):  # EIO, at the end
        while more := terminal.read(4096):
            sent += more
    assert os.waitpid(child, 0)[1] == 0, sent
    return sent.decode()


def screen(sent):
    """The lines that a terminal is left with."""
    lines, column, saved = [""], 0, 0
    for token in re.findall(r"\033\[\?7[lh]|\033\[K|\033[78]|.", sent, re.DOTALL):
        if token == "\n":
            lines.append("")
        elif token in ("\r", "\0338"):
            column = saved if token == "\0338" else 0
        elif token == "\0337":
            saved = column
        elif token == "\033[K":
            lines[-1] = lines[-1][:column]
        elif len(token) == 1:
            lines[-1] = lines[-1][:column] + token + lines[-1][column + 1 :]
            column += 1
    return lines


@pytest.fixture
def slow(tmp_path):
    """The environment of a process whose compiler takes over a second."""
    compiler = tmp_path / "c++"
    compiler.write_text(
        f'#!/bin/sh\ncase "$*" in *-std=*) sleep 1.2;; esac\nexec {shutil.which("c++")} "$@"\n'
    )
    compiler.chmod(0o755)
    return {"WARPSMITH_CXX": str(compiler), "WARPSMITH_CACHE_DIR": str(tmp_path / "cache")}


def building(source="__global__ void k() {}"):
    return "-c", BUILD.replace("SOURCE", repr(source))


def test_a_long_compile_is_shown_and_a_cached_one_is_not(slow):
    sent = at_terminal(*building(), **slow)
    assert "warpsmith: compiling kernel 1 (1 s)" in sent
    assert screen(sent) == ["building... done", ""]
    assert at_terminal(*building(), **slow) == "building... done\r\n"


def test_a_compile_that_fails_leaves_nothing(slow):
    sent = at_terminal(*building("__global__ void k() { wrong; }"), **slow)
    assert "compiling" in sent
    assert screen(sent) == ["building... failed", ""]


def test_a_pipe_gets_nothing(slow):
    assert run_python(*building(), **slow, TERM="xterm").stderr == ""


@pytest.mark.parametrize("setting", [{"WARPSMITH_PROGRESS": "0"}, {"TERM": "dumb"}], ids=str)
def test_it_can_be_turned_off(slow, setting):
    assert at_terminal(*building(), **slow, **setting) == "building... done\r\n"


def test_check_mode_names_its_kernel():
    sent = at_terminal("-m", "warpsmith", "run", "--device", "cpu", "--check", "-c", CHECK)
    assert re.search(r"warpsmith: checking spin, launch \d+", sent)
    assert screen(sent) == ["done", ""]


def test_the_benchmark_names_its_suite():
    script = f"""
import runpy, sys, time
sys.path.insert(0, {str(ROOT)!r})
import bench.timing
bench.timing.measure = lambda *batches: time.sleep(0.6) or [1.0] * len(batches)
runpy.run_module("bench", run_name="__main__")
"""
    options = ["--device", "cpu", "--suites", "elementwise", "--rows", "small", "--log2-size", "22"]
    sent = at_terminal("-c", script, *options)
    assert "cpu: elementwise, suite 1 of 1" in sent
    left = [line for line in screen(sent) if line]
    assert [line[0] for line in left[1:-1]] == ["|"] * 4, left
    assert left[-1].endswith("targets missed")
