"""What other threads and Ctrl-C can do during a wait."""

import functools
import signal
import threading
import time

import numpy as np
import pytest
from test_streams import ones, spinner

import warpsmith as ws


def test_other_threads_run_during_a_wait(device):
    spin, x, ticks, stop = spinner(device), ones(), [], threading.Event()

    def tick():
        while not stop.wait(0.002):
            ticks.append(time.perf_counter())

    thread = threading.Thread(target=tick)
    thread.start()
    start = time.perf_counter()
    spin(x, x, 0.3)
    ws.synchronize()
    end = time.perf_counter()
    stop.set()
    thread.join()
    assert any(0.3 < (moment - start) / (end - start) < 0.7 for moment in ticks)


def check_interrupted(function, *arguments):
    """Calls it with a signal on the way that does what Ctrl-C does."""

    def call():
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        function(*arguments)

    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


def many(work):
    return lambda: [work() is None for _ in range(3000)]


def replays(x):
    with ws.record() as steps:
        x += 0
    return many(steps.replay)


# Each takes an array, and gives a call that has to wait for it.
WAITS = {
    "synchronize": lambda x: ws.synchronize,
    "get": lambda x: x.get,
    "a queue of kernels": lambda x: many(lambda: x + x),
    "a queue of copies": lambda x: many(x.copy),
    "a queue of downloads": lambda x: many(
        functools.partial(x.get_async, ws.pinned_empty(1, np.int32))
    ),
    "a queue of events": lambda x: many(ws.Event().record),
    "a queue of replays": replays,
}


@pytest.mark.parametrize("wait", WAITS)
def test_ctrl_c_interrupts_a_wait(device, wait):
    if device.kind == "cpu":
        pytest.skip("its work is done when the call returns")
    spin, x, y = spinner(device), ones(), ws.zeros(1, ws.int32)
    call = WAITS[wait](y)
    call()  # so that nothing is left to compile
    call()
    ws.synchronize()
    spin(y, x, 0.5)
    end = ws.Event().record()
    check_interrupted(call)
    assert not end.done
    assert y.item() >= 1


def test_ctrl_c_interrupts_a_replay(device):
    x = ones()
    with ws.record() as steps:
        x += 1
        x -= 1
    check_interrupted(steps.replay, 10**12)
    assert x.item() == 1
