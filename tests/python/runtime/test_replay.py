"""Recording and replay, against plain loops."""

import gc
import re
import sys
import threading

import numpy as np
import pytest

import warpsmith as ws
from support import BUILD, ROOT, assert_same, generator, make_kernel, random, run


def test_work_is_captured_and_not_run(device):
    x, y = ws.arange(5, dtype=ws.int32), ws.zeros(5, ws.int32)
    with ws.record() as steps:
        y += x
    assert_same(y, np.zeros(5, np.int32))
    steps.replay(times=0)
    steps.replay(3)
    x.set([1, 1, 1, 1, 1])
    steps.replay()
    assert_same(y, 3 * np.arange(5, dtype=np.int32) + 1)


@pytest.mark.parametrize("times", [1, 7, 300])
def test_replay_gives_what_a_plain_loop_gives(device, times):
    """Kernels, operators, copies, reductions with scratch, overlapping views and uploads."""
    mix = make_kernel("GLOBAL unsigned *x, unsigned v", "x[i] = x[i] * 5 + v")
    host = random(generator(), (40, 40), np.uint32)

    def step(xp, x, big, total):
        if xp is ws:
            mix(x, 9, grid=50, block=32)
        else:
            x[...] = x * 5 + 9
        x += x.T * 3 + x
        x[0] = x[1]
        x += xp.asarray(host[0])
        big += x[0, 0]
        total += xp.sum(big, dtype=np.uint32)

    expected = host.copy(), np.ones(200_000, np.uint32), np.zeros((), np.uint32)
    arrays = [ws.asarray(array) for array in expected]
    with ws.record() as steps:
        step(ws, *arrays)
    steps.replay(times)
    for _ in range(times):
        step(np, *expected)
    for array, values in zip(arrays, expected, strict=True):
        assert_same(array, values)


def test_a_new_array_is_computed_again_and_does_not_accumulate(device):
    x = y = ws.ones(4, ws.int32)
    with ws.record() as steps:
        y = y + x
    steps.replay(5)
    assert_same(y, np.full(4, 2, np.int32))


def test_a_recording_owns_its_memory_and_kernels(device):
    gc.collect()
    device.trim()  # which frees the tables of earlier transforms
    before = device.memory().used
    x, y = ws.full(1000, 2, ws.int32), ws.zeros(1000, ws.int32)
    add = make_kernel("GLOBAL int *to, GLOBAL const int *from", "to[i] += from[i]")
    with ws.record() as steps:
        add(y, x + x + x, grid=125, block=8)
    del x, add
    others = [ws.full(1000, 7, ws.int32) for _ in range(8)]
    device.trim()
    steps.replay(2)
    del steps
    assert_same(y, np.full(1000, 12, np.int32))
    assert all(np.all(other.get() == 7) for other in others)
    del y, others
    assert device.memory().used == before


def test_a_long_recording_reuses_its_temporaries(device):
    x, dropped = ws.zeros(1 << 14, ws.int32), ws.ones(1 << 14, ws.int32)
    before = device.memory().used
    with ws.record() as steps:
        x += dropped
        del dropped  # an input, which no temporary may overwrite
        kept = x + x
        for _ in range(100):
            x[...] = (x + x) - x + 1
    assert device.memory().used - before <= 4 * x.nbytes
    steps.replay(2)
    assert (x[-1].item(), kept[-1].item()) == (202, 204)


def test_numbers_and_uploads_are_kept_by_value(device):
    host, x = np.arange(12, dtype=np.int32).reshape(3, 4), ws.zeros((4, 3), ws.int32)
    expected = host.T + 1
    with ws.record() as steps:
        x.set(host.T)
        x += 1
    host[...] = 0
    steps.replay(3)
    assert_same(x, expected)


def test_asynchronous_copies_see_the_host_anew(device):
    source, result = ws.pinned_empty(6, np.int32), ws.pinned_empty(6, np.int32)
    x = ws.empty(6, ws.int32)
    with ws.record() as steps:
        x.set_async(source)
        (x + x).get_async(result)
    for value in (1, 5):
        source[...] = value
        steps.replay()
        ws.synchronize()
        assert result.tolist() == [2 * value] * 6


def test_a_replay_can_be_recorded(device):
    x = ws.zeros(3, ws.int32)
    with ws.record() as outer:
        with ws.record() as inner:
            x += 1
        inner.replay(4)
        x += x
    del inner
    outer.replay(2)
    assert_same(x, np.full(3, 24, np.int32))


def test_replays_are_ordered_across_streams_and_threads(device):
    x = ws.zeros(5000, ws.int32)
    with ws.record() as steps:
        x[...] = (x + 2) - 1

    def replay():
        with ws.Stream(device):
            for _ in range(10):
                steps.replay(5)

    threads = [threading.Thread(target=replay) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_same(x, np.full(5000, 200, np.int32))


def test_other_threads_are_not_recorded(device):
    x = ws.zeros(1, ws.int32)
    with ws.record():
        thread = threading.Thread(target=x.fill, args=(4,))
        thread.start()
        thread.join()
    assert x.item() == 4


@pytest.mark.parametrize("read", [ws.Array.get, ws.Array.item, bool, np.asarray])
def test_reading_back_is_refused(device, read):
    x = ws.ones(1)
    with pytest.raises(ValueError, match="while recording"), ws.record() as steps:
        read(x)
    with pytest.raises(ValueError, match="incomplete"):
        steps.replay()
    assert x.item() == 1


def test_misuse(device):
    with pytest.raises(ValueError, match="nothing has been recorded"):
        ws.record().replay()
    with ws.record() as steps:
        with pytest.raises(ValueError, match="has not ended"):
            steps.replay()
        with pytest.raises(ValueError, match="cannot be recorded"):
            ws.Event().record()
    steps.replay(10**18)  # it is empty
    with pytest.raises(ValueError, match="-1 times"):
        steps.replay(-1)
    with pytest.raises(TypeError):
        steps.replay(1.5)
    with pytest.raises(ValueError, match="made once"), steps:
        pass


def test_a_recording_has_one_device():
    if len(ws.devices()) < 2:
        pytest.skip("there is only one device")
    x, y = (ws.ones(2, ws.int32, device=device) for device in (ws.devices()[0], "cpu"))
    with ws.record():
        x += 1
        with pytest.raises(ValueError, match="one for each device"):
            y += 1
        with pytest.raises(ValueError, match="move the array before recording"):
            y.to_device(x.device)


@pytest.mark.parametrize(
    "program",
    [[BUILD / "launch_rate"], [sys.executable, ROOT / "examples/launch_rate/launch_rate.py"]],
    ids=["c", "python"],
)
def test_the_example(device, program):
    expected = 0
    for _ in range(5000):
        expected = (3 * expected + 1) % 2**32
    assert re.findall(r"result (\d+)", run(*program, device).stdout) == [str(expected)] * 2
