"""Events, timers, the order of streams, pinned memory and transfers."""

import functools
import time

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, generator, make_kernel, random
from warpsmith import _core


@functools.cache
def spinner(device):
    """Gives a function that copies an element after keeping the device busy for some seconds."""
    body = "unsigned n = 1; for (int k = 0; k < steps; k++) n = n * n + k;"
    body += " to[i] = from[i + (n == 7 && steps < 0)] + (n == 7)"
    with device:
        kernel = make_kernel("GLOBAL int *to, GLOBAL const int *from, int steps", body)
        x, steps = ws.zeros(1, ws.int32), 5_000_000
        times = []
        for _ in range(3):
            with ws.timer() as timer:
                kernel(x, x, steps, grid=1, block=1)
            times.append(timer.seconds)
    return lambda to, source, seconds: kernel(
        to, source, round(steps * seconds / min(times)), grid=1, block=1
    )


def ones():
    return ws.ones(1, ws.int32)


def test_the_timer_agrees_with_the_wall_clock(device):
    spin, x = spinner(device), ones()
    ws.synchronize()
    start = time.perf_counter()
    with ws.timer() as timer:
        with pytest.raises(ValueError, match="still running"):
            _ = timer.seconds
        with ws.Stream():
            spin(x, x, 0.1)
    seconds = timer.seconds
    assert 0.01 < seconds <= 1.01 * (time.perf_counter() - start)
    time.sleep(0.01)
    assert timer.seconds == seconds
    with pytest.raises(ValueError, match="has not started"):
        _ = ws.timer().seconds


def test_events(device):
    spin, x, stream, never = spinner(device), ones(), ws.Stream(), ws.Event()
    with stream:
        start = ws.Event().record()
        spin(x, x, 0.2)
    end = ws.Event().record(stream)
    assert stream.done == end.done == (device.kind == "cpu")
    end.synchronize()
    assert start.done
    assert end.done
    assert end.seconds_since(start) == pytest.approx(-start.seconds_since(end))
    assert end.seconds_since(start) > 0.02
    assert never.done
    never.synchronize()
    stream.wait(never)
    with pytest.raises(ValueError, match="no time"):
        end.seconds_since(never)
    with pytest.raises(TypeError, match="Event or a Stream"):
        stream.wait(None)
    with pytest.raises(TypeError, match="Stream or None"):
        end.record(device)


def test_a_wait_covers_the_events_of_idle_streams(device):
    streams = [ws.Stream() for _ in range(20)]
    for _ in range(10):
        events = [ws.Event().record(stream) for stream in streams]
        ws.synchronize()
        assert all(event.done for event in events[::-1])


def test_polling_a_stream_ends(device):
    spin, x, deadline = spinner(device), ones(), time.perf_counter() + 60
    with ws.Stream() as stream:
        spin(x, x, 0.05)
        end = ws.Event().record()
    while not stream.done:
        assert time.perf_counter() < deadline
        time.sleep(0.002)
    assert end.done


@pytest.mark.parametrize("other", ws.devices(), ids=str)
def test_a_stream_waits_for_another(device, other):
    spin, x, first, second = spinner(device), ones(), ws.Stream(), ws.Stream(other)
    with first:
        spin(x, x, 0.05)
        event = ws.Event().record()
    second.wait(first)
    second.synchronize()
    assert event.done


def test_independent_work_overlaps(device):
    if not device.is_gpu:
        pytest.skip("only a GPU is sure to have room for two kernels")
    spin, x, y, slow, quick = spinner(device), ones(), ones(), ws.Stream(), ws.Stream()
    host = ws.pinned_empty(1, np.int32)
    with slow:
        spin(x, x, 0.3)
        busy = ws.Event().record()
    with quick:
        y.get_async(host)
    quick.synchronize()
    assert not busy.done
    assert host[0] == 1


@pytest.mark.parametrize("seed", range(3))
def test_random_work_on_many_streams_keeps_its_order(device, seed):
    """The arrays are long enough for the host to get ahead of a GPU."""
    rng, size = generator("streams", seed), 1 << (22 if device.is_gpu else 10)
    # Every element of an array is the same, so one number stands for it.
    expected = list(np.arange(1, 6, dtype=np.uint32)[:, None])
    arrays = [ws.full(size, value[0]) for value in expected]
    streams, pinned = [ws.Stream() for _ in range(6)], ws.pinned_empty(size, np.uint32)
    pinned.fill(77)

    def work(xp, held, kind, i, j):
        if kind == 0:
            held[i] = held[i] + held[j] + held[j]
        elif kind == 1:
            held[i] += held[j]
        elif kind == 2:
            held[i][...] = held[j] + held[i]
        elif kind == 3:
            held[i] = held[j].copy()
        elif xp is np:
            held[i] += held[j] + held[j] if kind == 4 else 77 + held[j]
        elif kind == 4:
            with ws.record() as steps:
                held[i] += held[j]
            steps.replay(2)
        else:
            uploaded = ws.empty_like(held[j])
            uploaded.set_async(pinned)
            held[i] += uploaded + held[j]

    for _ in range(400):
        step = rng.integers(6), *rng.choice(len(arrays), 2, replace=False)
        work(np, expected, *step)
        with streams[rng.integers(len(streams))]:
            work(ws, arrays, *step)
    for array, value in zip(arrays, expected, strict=True):
        assert np.all(array.get() == value)


def check_other_libraries_streams():
    device, x = ws.default_device(), ws.asarray(np.zeros(3, np.int32))
    owner, host = ws.Stream(), ws.pinned_empty(3, np.int32)
    streams = [_core.stream_of_kind(device, kind) for kind in range(3)]
    if device.kind == "cuda":
        streams.append(ws.Stream.from_handle(owner.handle))
        assert [stream.handle for stream in streams[2:]] == [1, owner.handle]
    else:
        with pytest.raises(ValueError, match="only a cuda device"):
            ws.Stream.from_handle(owner.handle)
    while streams:
        x.set(len(streams))
        with streams[-1]:
            x.get_async(host)
        streams.pop().synchronize()
        assert host[0] == len(streams) + 1
    ws.synchronize()


def check_pinning_in_place():
    device, host, x = ws.default_device(), np.zeros(5000, np.int32), ws.asarray(np.int32([7, 8]))
    pin = functools.partial(_core.register_pinned, host.ctypes.data, host.nbytes, device)
    if device.kind == "opencl":
        with pytest.raises(ValueError, match="cannot pin existing"):
            pin()
        return
    for _ in range(2):
        pin()
        with pytest.raises(ValueError, match="pinned already"):
            pin()
        x.get_async(host[-2:])
        _core.unregister_pinned(host.ctypes.data)
        assert host[-1] == 8
    with pytest.raises(ValueError, match="pinned_empty"):
        x.get_async(host[-2:])


def check_driver_figures():
    device, stack_bytes = ws.default_device(), 0
    assert 0 < _core.available_memory(device) <= device.memory().total
    if device.kind == "cuda":
        _core.set_limit(device, stack_bytes, 1024)
        assert _core.get_limit(device, stack_bytes) == 1024
    with pytest.raises(ValueError, match="limit"):
        _core.set_limit(device, 99, 1)


INTEROP = [check_other_libraries_streams, check_pinning_in_place, check_driver_figures]


@pytest.mark.parametrize("check", INTEROP)
def test_working_with_the_driver(device, check):
    check()


def test_pinned_arrays(device):
    host = ws.pinned_empty((3, 4), "int16", order="F")
    assert (type(host), host.dtype, host.strides) == (np.ndarray, np.int16, (2, 6))
    assert ws.pinned_empty(0).dtype == np.float64
    host[...] = np.arange(12).reshape(3, 4)
    view = host[1:]
    del host
    assert_same(ws.asarray(view), np.arange(4, 12, dtype=np.int16).reshape(2, 4))
    with pytest.raises(ValueError, match="negative"):
        ws.pinned_empty(-1)
    with pytest.raises(TypeError, match="Python objects"):
        ws.pinned_empty(1, object)
    with pytest.raises(MemoryError, match="cannot pin"):
        ws.pinned_empty(1 << 50)


@pytest.mark.parametrize("order", "CF")
def test_asynchronous_copies(device, order):
    values = random(generator(), (30, 50), np.int32)
    source = ws.pinned_empty((2, 30, 50), np.int32)[1]
    result = ws.pinned_empty((30, 50), np.int32, order=order)
    source[...] = values
    x = ws.zeros((30, 100), ws.int32)[:, ::2]
    with ws.Stream():
        x.set_async(source)
    with ws.Stream() as stream:
        assert x.get_async(result) is result
    stream.synchronize()
    np.testing.assert_array_equal(result, values)


def test_freed_pinned_memory_is_pooled(device):
    device.trim()
    address = ws.pinned_empty(100_000, np.uint8).ctypes.data
    assert _core.held_pinned_blocks(device) == 1
    too_small, too_large = ws.pinned_empty(70_000, np.uint8), ws.pinned_empty(100_001, np.uint8)
    assert address not in (too_small.ctypes.data, too_large.ctypes.data)
    assert ws.pinned_empty(90_000, np.uint8).ctypes.data == address
    many = [ws.pinned_empty(1, np.uint8) for _ in range(300)]
    del many
    assert _core.held_pinned_blocks(device) == 256
    device.trim()
    assert _core.held_pinned_blocks(device) == 0


def test_a_queued_copy_keeps_its_pinned_memory(device):
    spin, x, y = spinner(device), ones(), ws.empty(1 << 20, ws.int32)
    host = ws.pinned_empty(1 << 20, np.int32)
    host.fill(7)
    spin(x, x, 0.05)
    y.set_async(host)
    del host
    ws.pinned_empty(1 << 20, np.int32).fill(9)
    assert np.all(y.get() == 7)


def test_what_cannot_be_copied_asynchronously(device):
    x, pinned = ws.zeros(4, ws.int32), ws.pinned_empty(8, np.int32)
    for copy in (x.set_async, x.get_async):
        with pytest.raises(ValueError, match="pinned_empty"):
            copy(np.zeros(4, np.int32))
        with pytest.raises(ValueError, match="contiguous"):
            copy(pinned[::2])
        with pytest.raises(ValueError, match=r"shape \(8,\)"):
            copy(pinned)
        with pytest.raises(TypeError, match="of int32, not one of float32"):
            copy(pinned[:4].view(np.float32))
    with pytest.raises(ValueError, match="read-only"):
        ws.broadcast_to(x[0], (4,)).set_async(pinned[:4])


def check_transfers():
    """Sizes on each side of those at which staging changes its way."""
    data = random(generator(), 35 << 20, np.uint8)
    for size in (1, 256 << 10, (256 << 10) + 1, (1 << 20) + 3, (9 << 20) - 1, data.size - 5):
        host = data[5 : 5 + size].copy()
        x = ws.empty(size + 3, ws.uint8)[3:]
        x.set(host)
        host[...] = 0  # it is ours again
        assert np.array_equal(x.get(), data[5 : 5 + size])


def test_transfers_of_any_size(device):
    check_transfers()


def test_many_small_uploads_behind_a_busy_stream(device):
    spin, x, host = spinner(device), ones(), np.zeros(10, np.int32)
    arrays = [ws.empty(10, ws.int32) for _ in range(60)]
    spin(x, x, 0.1)
    for i, array in enumerate(arrays):
        host[...] = i
        array.set(host)
    assert [array.get()[-1] for array in arrays] == list(range(60))


@pytest.mark.parametrize("other", ws.devices(), ids=str)
def test_copies_between_devices(device, other):
    host = random(generator(), (2100, 2100), np.int32)
    x = ws.asarray(host)
    for view in (np.s_[:], np.s_[5:9], np.s_[:50:2, ::-3], np.s_[:0]):
        moved = x[view].to_device(other)
        assert moved.device is other
        assert np.array_equal(moved.get(), host[view])
