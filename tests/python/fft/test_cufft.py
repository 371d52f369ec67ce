"""The transforms that cuFFT takes, and the same ones without it."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from test_fft import check

import warpsmith as ws
from support import ROOT, generator, random, run, run_script
from warpsmith import fft

SHAPE = (210, 20_000)


def takers(work):
    with ws.trace(quiet=True) as trace:
        work()
    return {entry.name for entry in trace.entries}


@pytest.fixture
def host(device):
    if device.kind != "cuda" or "cuFFT" not in takers(lambda: fft.fft(ws.ones(SHAPE, "complex64"))):
        pytest.skip("it needs cuFFT")
    return random(generator(), SHAPE, "complex64")


def test_values(host):
    check("fft", host)
    check("ifft", host, norm="forward")
    check("rfft", host.real.ravel()[: 2**22].reshape(2, -1))


def test_what_it_leaves_to_our_kernels(host):
    x = ws.asarray(host)
    assert "cuFFT" not in takers(lambda: (fft.ifft(x), fft.fft(x[::-1]), fft.fft(x[:1])))


def test_pending_work_changes_no_bit(host):
    x = ws.asarray(host)
    with ws.eager():
        apart = fft.fft(x * 2) + 1
    assert (fft.fft(x * 2) + 1 == apart).all()


def test_plans_are_counted_bounded_and_trimmed(device, host):
    x = ws.zeros((280, SHAPE[1]), "complex64")
    ws.evaluate()
    device.trim()
    before = device.memory().used
    for rows in range(SHAPE[0], 280):
        fft.fft(x[:rows])
    ws.synchronize()
    assert 0 < device.memory().used - before <= 64 * 2**21
    device.trim()
    assert device.memory().used == before


def test_a_recording_keeps_its_plan(device, host):
    x = ws.asarray(host)
    fft.clear_plans()
    with ws.record() as recording:
        y = fft.fft(x)
    device.trim()
    x *= 2
    recording.replay()
    assert (y == fft.fft(x)).all()


def test_threads_and_streams_share_a_plan(device, host):
    x = ws.asarray(host)
    expected = fft.fft(x)

    def work(number):
        with device, ws.Stream():
            if number == 5:
                fft.clear_plans()
            return bool((fft.fft(x * 2**number) == expected * 2**number).all())

    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(work, range(12)))


def test_without_it(device, host):
    script = f"""
with ws.trace(quiet=True) as trace:
    y = ws.fft.fft(ws.ones({SHAPE}, "complex64"))
assert "cuFFT" not in [entry.name for entry in trace.entries]
assert y[:, 0].sum() == {host.size} and abs(y[:, 1:]).max() < 0.01
"""
    run_script(script, WARPSMITH_DEVICE=device, WARPSMITH_CUFFT="none")


def test_the_tables_agree_with_its_header():
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include")
    if not (toolkit / "cufftXt.h").exists():
        pytest.skip("cufftXt.h is not installed")
    flags = ["-std=c++17", "-fsyntax-only", f"-I{toolkit}", f"-I{ROOT}/src"]
    run("c++", *flags, ROOT / "tests/c/cufft_tables.cpp")
