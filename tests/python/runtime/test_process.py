"""Threads that share everything, and what they make of a fork, an exit and a full host.

Most of these tests start a process to call a function below.
"""

import itertools
import os
import re
import resource
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401, the fixture skips where there is no NVRTC

import warpsmith as ws
from support import assert_same, make_kernel, run_python


def run_quietly(function, **environment):
    result = run_python(
        __file__, function.__name__, PYTHONWARNINGS="ignore::DeprecationWarning", **environment
    )
    assert result.stderr == ""


@pytest.fixture
def eager_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("eager_switches")
def test_eight_threads_share_one_of_everything(device):
    host = np.arange(64, dtype="int32")
    x, stream, event = ws.asarray(host), ws.Stream(), ws.Event()
    kernel = make_kernel("GLOBAL int *x", "x[i] += 5")
    fused = ws.fuse(lambda x, k: x * (k + 1))
    snippet = ws.Elementwise("T x", "T y", "y = x + 3")
    texture, rng, alone = (
        ws.Texture(x.reshape(4, 4, 4), channels=4),
        *(ws.random.default_rng(1) for _ in "ab"),
    )
    with ws.record() as steps:
        ws.sum(x)

    def work(k):
        with stream if k % 2 else device:
            y = fused(x, k)
            kernel(y, grid=1, block=64)
            steps.replay()
            event.record().synchronize()
            assert_same(snippet(y), host * (k + 1) + 8)
            assert_same(texture.to_array().ravel(), host)
            return rng.random().item()

    with ThreadPoolExecutor(8) as pool:
        drawn = sorted(pool.map(work, range(200)))
    assert drawn == sorted(alone.random().item() for _ in range(200))


def keep_doing(work):
    def repeat():
        for count in itertools.count():
            work(count)
            has_begun.set()

    has_begun = threading.Event()
    threading.Thread(target=repeat, daemon=True).start()
    assert has_begun.wait(100)


def read_while_another_thread_launches():
    signal.alarm(100)
    x, busy = ws.asarray([7]), ws.zeros(4000, ws.int32)
    keep_doing(lambda _: ws.add(busy, busy, busy))
    assert [x.item() for _ in range(3)] == [7] * 3


def test_a_thread_that_keeps_a_stream_busy_starves_no_reader(device):
    run_quietly(read_while_another_thread_launches, WARPSMITH_DEVICE=device)


def compile_anew(count):
    make_kernel("GLOBAL int *x", f"*x = {count}")


def leave_while_compiling():
    signal.alarm(100)
    keep_doing(compile_anew)
    time.sleep(0.02)


def test_a_daemon_thread_may_be_compiling_at_the_exit(device, tmp_path):
    run_quietly(
        leave_while_compiling, WARPSMITH_DEVICE=device, WARPSMITH_CACHE_SIZE=0, TMPDIR=tmp_path
    )
    assert not list(tmp_path.glob("warpsmith-*"))


@pytest.mark.usefixtures("report")
def test_a_daemon_thread_may_be_in_nvrtc_at_the_exit():
    for _ in range(3):
        run_quietly(leave_while_compiling, WARPSMITH_CACHE_SIZE=0, **FAKE)


def leave_while_waiting():
    x = ws.empty(1, ws.int32)
    make_kernel("GLOBAL int *x", "*x = 1")(x, grid=1, block=1)
    threading.Thread(target=x.get, daemon=True).start()
    time.sleep(0.1)
    signal.alarm(8)  # less than the exit would wait for the thread


@pytest.mark.usefixtures("report")
def test_the_exit_ends_a_daemon_threads_wait():
    run_quietly(leave_while_waiting, FAKE_CUDA_HANGS=1, **FAKE)


def fork_among_threads():
    """The other threads hold the recording's lock nearly always, and the library's at times."""
    x, own = ws.zeros(1 << 20, ws.int32), ws.ones(3, ws.int32)
    with ws.record() as steps:
        x += x
    ws.fuse(lambda x: x + x)(own)
    keep_doing(lambda _: steps.replay(50))
    keep_doing(lambda _: ws.fuse(lambda x: x + x)(own))
    keep_doing(compile_anew)
    for _ in range(30):
        if child := os.fork():
            assert os.waitpid(child, 0)[1] == 0
            continue
        signal.alarm(60)
        steps.replay()
        os._exit(ws.fuse(lambda x: x + x)(own).tolist() != [2, 2, 2])


def test_the_cpu_works_in_a_child_whatever_other_threads_did():
    run_quietly(fork_among_threads, WARPSMITH_DEVICE="cpu", WARPSMITH_CACHE_SIZE=0)


def virtual_bytes():
    return int(re.search(r"VmSize:\s*(\d+)", Path("/proc/self/status").read_text())[1]) << 10


def fill_the_host():
    size = 200 << 20
    kept, large = ws.asarray([1, 2]), ws.empty(size // 2, ws.uint8)
    resource.setrlimit(resource.RLIMIT_AS, (virtual_bytes() + size + size // 4, -1))
    for ask in (
        large.get,
        lambda: ws.pinned_empty(size // 2, np.uint8),
        lambda: ws.empty(size // 2, ws.uint8),
    ):
        ws.empty(size, ws.uint8)
        assert ws.default_device().memory().cached == size
        ask()
    with pytest.raises(
        MemoryError, match=rf"{2 * size} bytes.*\d+ bytes are used, 0 cached, and \d+ allowed"
    ):
        ws.empty(2 * size, ws.uint8)
    assert kept.tolist() == [1, 2]


def test_a_full_host_takes_the_cache_back():
    run_quietly(fill_the_host, WARPSMITH_DEVICE="cpu", WARPSMITH_NUM_THREADS=1)


def test_an_array_beyond_what_opencl_promises(opencl_device):
    most = opencl_device.attributes["max_mem_alloc_size"]
    with pytest.raises(MemoryError, match=f"in one piece, where the driver promises {most}"):
        ws.empty(1 << 50, ws.uint8)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
