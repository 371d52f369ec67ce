"""Many mixed operations on varying shapes leave the host's and the device's memory flat."""

import os
from pathlib import Path

import numpy as np

import warpsmith as ws
from support import generator

# A round is more than twenty operations, so make test-soak does a million.
ROUNDS = 50_000 if os.environ.get("WARPSMITH_TEST_SOAK") else 700
TRIPLE = ws.fuse(lambda x: x + x + x)
# Each round does one of these to an array of ones.
EXTRAS = [
    lambda x: x.sum().item() == x.size,
    lambda x: ws.cumsum(x)[-1].item() == x.size,
    lambda x: ws.sort(x[:200])[0].item() == 1,
    lambda x: x[x > 0].size == x.size,
    lambda x: TRIPLE(x)[0].item() == 3,
    lambda x: ws.random.default_rng(x.size).random(x.size)[0].item() < 1,
    lambda x: np.from_dlpack(x, device="cpu")[0] == 1,
]


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def do_round(length, stream, pinned):
    x = ws.asarray(np.ones(length, np.int32))
    assert EXTRAS[length % len(EXTRAS)](x)
    with stream, ws.timer():
        y = (x + x - x)[1:].copy()
    with ws.record() as steps:
        y += y + y
        y[:4].get_async(pinned)
    steps.replay(2)
    stream.wait(ws.Event().record())
    assert y[-1].item() == pinned[0] == 9


def test_memory_stays_flat(device):
    rng, pinned = generator(), ws.pinned_empty(4, np.int32)

    def soak(rounds):
        for length in rng.integers(5, 20_000, rounds):
            do_round(length, ws.Stream(), pinned)
        return resident_bytes(), *device.memory()[:2]

    host_before, used_before, cached_before = soak(300)
    host, used, cached = soak(ROUNDS)
    assert used == used_before
    assert cached - cached_before < 4 << 20
    assert host - host_before < 16 << 20
