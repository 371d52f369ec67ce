"""What must not lose or damage data: overruns, overlaps, failed calls and early reads."""

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, make_kernel, run_script


def test_running_a_block_past_the_end_is_harmless(device):
    if device.is_gpu:
        pytest.skip("a GPU's allocations lie side by side")
    kernel = make_kernel("GLOBAL float4 *a", "a[i].x = a[i].w = -1")
    for size in (1, 25, 5000, 1 << 17):
        arrays = [ws.zeros((size, 4), ws.float32) for _ in range(20)]
        for array in arrays[::2]:
            kernel(array, grid=size // 256 + 1, block=256)
        assert all(x[:, 0].sum().item() == -size for x in arrays[::2])
        assert not any(x.any() for x in arrays[1::2])
    device.trim()


def test_a_stray_write_on_the_cpu_never_reaches_the_heap():
    script = """
kernel = ws.Module("__global__ void k(char *a, long at) { a[at + threadIdx.x] = 85; }")["k"]
heap = [bytearray(size) for size in (64, 4096, 1 << 17, 1 << 22) for _ in range(20)]
for size in (100, 1 << 22):
    x = ws.zeros(size, "int8")
    for at in range(-(1 << 20), 1 << 20, 1 << 10):
        try:
            kernel(x, at + size * (at >= 0), size=1024)
        except ws.KernelFault:
            pass
assert not any(any(block) for block in heap)
"""
    run_script(script, WARPSMITH_DEVICE="cpu")


@pytest.mark.parametrize("size", [4, 3_000_001])
def test_transfers_over_the_arrays_own_memory(size):
    for write in (
        lambda x, host: x.__setitem__(..., host[::-1]),
        lambda x, host: x.set(host[::-1]),
        lambda x, host: x.get(out=host[::-1]),
    ):
        host = np.arange(size, dtype="int32")
        write(ws.from_dlpack(host), host)
        np.testing.assert_array_equal(host, np.arange(size)[::-1])
    pinned = ws.pinned_empty(size, "int32", device="cpu")
    pinned[:] = np.arange(size)
    ws.from_dlpack(pinned)[1:].set_async(pinned[:-1])
    np.testing.assert_array_equal(pinned[1:], np.arange(size - 1))


@pytest.mark.parametrize("size", [3, 100_000])
def test_a_bad_position_leaves_the_array_as_it_was(device, size):
    x, positions = ws.zeros(size, ws.int32), ws.arange(size)
    positions[size // 2] = size + 4
    for write in (
        lambda: x.__setitem__(positions, 1),
        lambda: x.__setitem__(positions, positions),
        lambda: ws.put_along_axis(x, positions, 1, 0),
        lambda: ws.take(x + 1, positions, out=x),
    ):
        with pytest.raises(IndexError, match=f"index {size + 4} is out"):
            write()
        assert not x.any()
    with ws.record() as steps:
        x[positions] = 1
    steps.replay()
    with pytest.raises(IndexError):
        ws.synchronize()
    assert not x.any()


def test_a_recorded_array_has_no_values_before_a_replay(device):
    x = ws.arange(4)
    with ws.record() as steps:
        y = x + 1
    with ws.record() as later:
        z = y * 2
    reads = [y.get, y[1:].sum, lambda: y + 1, lambda: y[0], y.copy, later.replay]
    reads.append(lambda: y.to_device("cpu").get())
    if device.kind != "opencl":
        with pytest.raises(BufferError, match="replayed"):
            y.__dlpack__()
    for read in reads:
        with pytest.raises(ValueError, match="replayed"):
            read()
    steps.replay()
    later.replay()
    assert_same(z, [2, 4, 6, 8])


def test_a_replay_keeps_what_was_put_in_its_empty_array(device):
    x = ws.arange(4)
    with ws.record() as steps:
        x += x + 1
        given = ws.empty(4, ws.int64)
        result = given * 2
    given.set([5, 6, 7, 8])
    steps.replay()
    assert_same(result, [10, 12, 14, 16])


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, p: rng.normal(0, p, dtype="float32"),
        lambda rng, p: rng.exponential(p, dtype="float32"),
        lambda rng, p: rng.uniform(0, p, dtype="float32"),
        lambda rng, p: rng.integers(0, p),
        lambda rng, p: rng.poisson(p),
    ],
)
def test_a_replay_reports_a_bad_random_parameter(device, draw):
    parameter = ws.asarray([1, 2], ws.int32)
    with ws.record() as steps:
        draw(ws.random.default_rng(0), parameter)
    steps.replay()
    ws.synchronize()
    parameter[1] = -1
    steps.replay()
    with pytest.raises(ValueError, match="in a replay"):
        ws.synchronize()


def test_a_save_follows_links_to_a_new_file(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "x.npy").symlink_to("data/next.npy")
    (tmp_path / "data/next.npy").symlink_to("new.npy")
    ws.save(tmp_path / "x.npy", ws.arange(3))
    assert (tmp_path / "x.npy").is_symlink()
    assert np.load(tmp_path / "data/new.npy").tolist() == [0, 1, 2]
    (tmp_path / "loop.npy").symlink_to("loop.npy")
    with pytest.raises(OSError, match="symbolic links"):
        ws.save(tmp_path / "loop.npy", ws.arange(3))
