"""What happens when a real GPU's memory runs out.

These starve every other user of the card, so they run only with WARPSMITH_TEST_SOAK=1, and alone.
"""

import contextlib
import os

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, make_kernel

pytestmark = pytest.mark.skipif(
    not os.environ.get("WARPSMITH_TEST_SOAK") or "PYTEST_XDIST_WORKER" in os.environ,
    reason="it takes a whole GPU; make test-soak runs it",
)


@pytest.fixture(params=[device for device in ws.devices() if device.is_gpu], ids=str)
def gpu(request):
    with request.param as device:
        yield device
        device.trim()


def take_everything(gpu):
    arrays, left = [], gpu.memory().total
    for size in (1 << 30, 1 << 25, 1 << 20):
        with contextlib.suppress(MemoryError):
            while left >= size:
                arrays.append(ws.zeros(size, ws.uint8))  # OpenCL finds memory at the first use
                left -= size
    ws.synchronize()
    return arrays


def test_arrays_keep_their_values(gpu):
    kept = ws.arange(1000)
    arrays = take_everything(gpu)
    with pytest.raises(MemoryError, match=r"\d+ bytes are used, 0 cached, and \d+ allowed"):
        arrays.append(ws.zeros(1 << 30, ws.uint8))
    assert_same(kept, np.arange(1000))
    del arrays
    assert ws.ones(3 << 30, ws.uint8)[-1].item() == 1


def an_array():
    assert ws.ones(3 << 30, ws.uint8)[-1].item() == 1


def a_program():
    if ws.default_device().kind == "cuda":
        body, prefix = "table[*x] = 7; *x = table[0]", "__device__ int table[1 << 26];"
    else:
        body, prefix = "*x = table[*x]", "constant int table[1 << 13] = {7};"
    x = ws.asarray(np.int32([0]))
    make_kernel("GLOBAL int *x", body, prefix)(x, grid=1, block=1)
    assert x.item() == 7


def a_kernel_with_a_large_stack():
    body = "int own[2048]; for (int k = 0; k < 2048; k++) own[k] = k + *x; *x = own[*x]"
    x = ws.asarray(np.int32([4]))
    make_kernel("GLOBAL volatile int *x", body)(x, grid=1, block=1)
    assert x.item() == 8


def streams_and_events():
    events = [ws.Event().record(stream) for stream in [ws.Stream() for _ in range(100)]]
    ws.synchronize()
    assert all(event.done for event in events)


def a_replay():
    x = ws.zeros(1, ws.int32)
    with ws.record() as steps:
        for _ in range(5000):
            x += 1
    steps.replay(2)
    assert x.item() == 10_000


def a_texture():
    host = np.ones((4096, 4096), np.float32)
    assert_same(ws.Texture(host).to_array(), host)


def a_matrix_product():
    x = ws.ones((1024, 1024), ws.float32)
    assert_same(x @ x, np.full((1024, 1024), 1024, np.float32))


NEEDS = [an_array, a_program, a_kernel_with_a_large_stack, streams_and_events, a_replay]
NEEDS += [a_texture, a_matrix_product]


@pytest.mark.parametrize("need", NEEDS)
def test_the_cache_gives_way(gpu, need):
    take_everything(gpu)
    assert gpu.memory().cached > 0.8 * gpu.memory().total
    need()
