"""ws.trace and `warpsmith run --trace`."""

import itertools
import json
import threading
import time

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import assert_same, make_kernel, run_python, run_script

SLOW = "float v = x[0]; for (int k = 0; k < n; k++) v = v * 0.999f + 1; x[0] = v"


def named(trace, kind, word=""):
    return [entry for entry in trace.entries if entry.kind == kind and word in entry.name]


def test_the_file_holds_compiles_copies_and_kernels(device, tmp_path, capsys):
    host = np.arange(1000, dtype=np.float32)
    with ws.trace(tmp_path / "a run é.json") as trace:
        kernel = make_kernel("GLOBAL float *x", "x[i] += 1", f"/* {tmp_path} */")
        x = ws.asarray(host)
        for _ in range(3):
            kernel(x, grid=10, block=100)
        square = x * x
        ws.evaluate()
        result = square.copy().get()
    np.testing.assert_array_equal(result, (host + 3) ** 2)

    events = json.loads((tmp_path / "a run é.json").read_text())["traceEvents"]
    spans = [event for event in events if event["ph"] == "X"]
    work = [span for span in spans if span["cat"] in ("kernel", "copy")]
    multiply = "warpsmith::elementwise(float32 multiply)"
    assert [span["name"] for span in work] == ["upload", *"kkk", multiply, "copy", "download"]
    assert work[0]["args"] == {"device": str(device), "bytes": 4000}
    assert work[1]["args"] == {"device": str(device), "grid": [10, 1, 1], "block": [100, 1, 1]}
    for earlier, later in itertools.pairwise(work):
        assert earlier["ts"] + earlier["dur"] <= later["ts"] + 1
    (compiled,) = [span for span in spans if (span["cat"], span["name"]) == ("compile", "k")]
    assert 0 <= compiled["ts"] < compiled["ts"] + compiled["dur"] <= work[1]["ts"]
    tracks = {(event["pid"], event["tid"]) for event in events if event["name"] == "thread_name"}
    assert tracks == {(span["pid"], span["tid"]) for span in spans}
    assert [span["dur"] for span in spans] == pytest.approx(
        [1e6 * entry.seconds for entry in trace.entries], abs=1e-3
    )

    assert capsys.readouterr().err == trace.table
    (row,) = [line.split() for line in trace.table.splitlines() if line.endswith(" k")]
    assert float(row[0]) == pytest.approx(sum(span["dur"] for span in work[1:4]) / 1e3, abs=1e-3)
    assert (row[2], row[-2]) == ("3", str(device))


def test_times_are_those_of_the_work_and_not_of_the_call(device):
    kernel, x = make_kernel("GLOBAL float *x, int n", SLOW), ws.zeros(1, ws.float32)
    kernel(x, 1, grid=1, block=1)
    start = time.perf_counter()
    with ws.trace(quiet=True) as trace, ws.timer() as timer:
        kernel(x, 20_000_000, grid=1, block=1)
    (entry,) = trace.entries
    assert 0.01 < entry.seconds <= timer.seconds + 1e-5
    assert 0 <= entry.start < time.perf_counter() - start - entry.seconds


def test_a_long_trace_stays_in_order_across_pauses(device):
    x = ws.zeros(1, ws.int32)
    with ws.eager():
        x += 1
    with ws.eager(), ws.trace(quiet=True) as trace:
        for pause in (1.1, 0):
            for _ in range(700):
                x += 1
            ws.synchronize()
            time.sleep(pause)
    starts = [entry.start for entry in named(trace, "kernel", "int32 add")]
    assert len(starts) == len(trace.entries) == 1400
    assert starts[700] - starts[699] >= 1.09
    assert x.item() == 1401


def test_replays_streams_threads_and_names(device):
    halve = ws.Elementwise("T x", "T y", "y = x / 2", name="halve it")
    x = ws.ones(8, ws.float32)
    with ws.record() as steps, ws.eager():
        x += x
        halve(x, out=x)

    def elsewhere():
        with ws.Stream(device):
            steps.replay(times=5)

    with ws.trace(quiet=True) as outer:
        steps.replay()
        with ws.trace(quiet=True) as inner:
            thread = threading.Thread(target=elsewhere)
            thread.start()
            thread.join()
        x += x
    assert (len(inner.entries), len(outer.entries)) == (10, 13)
    halves = named(outer, "kernel", "(float32 halve_it)")
    assert [entry.thread == halves[0].thread for entry in halves] == [True] + 5 * [False]
    assert len({entry.stream for entry in halves}) == (1 if device.kind == "cpu" else 2)
    assert_same(x, np.full(8, 2, np.float32))


def test_a_fused_reduction_names_its_work():
    x, distance = ws.ones(9, device="cpu"), ws.fuse(lambda x: ws.max(ws.abs(x - 1)))
    with ws.trace(quiet=True) as trace:
        distance(x)
    (kernel,) = named(trace, "kernel")
    assert kernel.name == "warpsmith::reduce(float64 subtract abs max)"


def test_misuse_and_exceptions(tmp_path):
    with pytest.raises(FileNotFoundError, match="cannot write a trace"):
        ws.trace(tmp_path / "no" / "run.json")
    with pytest.raises(IsADirectoryError):
        ws.trace(tmp_path)
    assert ws.trace(ws.eye(2, dtype="int32")) == 2
    trace = ws.trace(tmp_path / "run.json", quiet=True)
    with pytest.raises(ValueError, match="not started"):
        trace.save(tmp_path / "other.json")
    with pytest.raises(ValueError, match="still running"), trace:
        trace.save(tmp_path / "other.json")
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]
    assert json.loads((tmp_path / "run.json").read_text())["traceEvents"] == []
    with pytest.raises(ValueError, match="runs once"), trace:
        pass


def test_the_command_traces_a_script_that_forks_and_exits(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os, sys, warpsmith as ws\n"
        "os.chdir('/')\n"
        "print((ws.asarray([1, 2]) + 1).tolist(), flush=True)\n"
        "if not os.fork(): sys.exit(ws.asarray([5]).item())\n"
        "print(os.waitstatus_to_exitcode(os.wait()[1]))\n"
        "sys.exit(3)\n"
    )
    command = ["-m", "warpsmith", "run", "--device", "cpu", "--trace"]
    result = run_python(*command, tmp_path / "run.json", tmp_path / "script.py", check=False)
    assert (result.returncode, result.stdout) == (3, "[2, 3]\n5\n")
    assert result.stderr.count("warpsmith::elementwise(int64 add)") == 1
    events = json.loads((tmp_path / "run.json").read_text())["traceEvents"]
    assert [event["name"] for event in events if event.get("cat") == "copy"] == [
        "upload",
        "download",
    ]
    (tmp_path / "bad.py").write_text("1 / 0")
    result = run_python(*command, tmp_path / "bad.json", tmp_path / "bad.py", check=False)
    assert (result.returncode, result.stderr.count("File "), (tmp_path / "bad.json").exists()) == (
        1,
        1,
        True,
    )
    result = run_python(*command, tmp_path / "no/run.json", tmp_path / "script.py", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "cannot write a trace" in result.stderr


@pytest.mark.usefixtures("report")
def test_cuda_events_and_graphs_on_the_drivers_double():
    """Each of the double's launches takes a millisecond, and one of 13 threads faults."""
    script = """
k = ws.Module("__global__ void k(float *x) {}")["k"]
x = ws.empty(1, ws.float32)
with ws.record() as steps:
    k(x, grid=1, block=1)
    k(x, grid=1, block=2)
with ws.trace(quiet=True) as trace:
    steps.replay(times=2000)
assert [e.block[0] for e in trace.entries] == 2000 * [1, 2]
assert {round(e.seconds, 6) for e in trace.entries} == {1e-3}
assert round(trace.entries[-1].start - trace.entries[0].start, 6) == 3.999
try:
    with ws.trace() as trace:
        k(x, grid=1, block=13)
except ws.KernelFault as fault:
    print(fault)
"""
    result = run_script(script, **FAKE, FAKE_CUDA_FAULT=700)
    assert "synchronisation: k." in result.stdout
    assert "Left out: 1 " in result.stderr
