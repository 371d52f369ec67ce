"""Devices, the report on them, their memory, and streams."""

import json
import pickle
import threading

import numpy as np
import pytest

import warpsmith as ws
from support import BUILD, assert_same, make_kernel, run_python, run_script

FAKE = {"WARPSMITH_CUDA_DRIVER": BUILD / "libfake_cuda.so", "WARPSMITH_DEVICE": None}
NO_OPENCL = {"WARPSMITH_OPENCL": "/nowhere/libOpenCL.so"}


def test_a_device_describes_itself(device):
    assert (
        ws.default_device()
        is device
        is ws.Device(str(device))
        is pickle.loads(pickle.dumps(device))
    )
    assert str(device).startswith(device.kind)
    assert device.name
    assert device.attributes["total_memory"] == device.memory().total > 0
    assert len(device.attributes) > (40 if device.kind != "cpu" else 3)


def test_bad_names():
    for name in ("gpu", "cuda:", "cpu:x", "cuda:-1", ""):
        with pytest.raises(ValueError, match="names no device"):
            ws.Device(name)
    with pytest.raises(ws.DeviceUnavailable, match="the last one of its kind is 'cpu'"):
        ws.Device("cpu:1")


def test_the_default_is_per_thread(device):
    seen = []
    thread = threading.Thread(target=lambda: seen.append(str(ws.default_device())))
    thread.start()
    thread.join()
    assert seen == run_script("print(ws.default_device())").stdout.split()


def test_the_environment_chooses_the_default(device):
    assert run_script("print(ws.ones(1).device)", WARPSMITH_DEVICE=device).stdout == f"{device}\n"


def test_importing_and_the_cpu_load_no_driver():
    maps = run_script("ws.ones(3, device='cpu') + 1; print(open('/proc/self/maps').read())").stdout
    assert "_core" in maps
    assert not any(name in maps for name in ("libcuda", "libnvrtc", "libOpenCL"))


def test_the_report_explains_missing_back_ends():
    missing = {"WARPSMITH_CUDA_DRIVER": "/nowhere/libcuda.so", **NO_OPENCL}
    text = run_python("-m", "warpsmith", "info", **missing).stdout
    for words in ("cuda: unavailable", "/nowhere/libcuda.so", "No such file", "pocl-opencl-icd"):
        assert words in text
    report = json.loads(run_python("-m", "warpsmith", "info", "--json", **missing).stdout)
    assert [device["id"] for device in report["devices"]] == ["cpu"]
    assert "/nowhere/libOpenCL.so" in report["backends"]["opencl"]["log"]
    error = run_script("ws.Device('cuda')", check=False, **missing).stderr
    assert "DeviceUnavailable" in error
    assert "Install NVIDIA's driver" in error


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"WARPSMITH_NVRTC": "/nowhere/libnvrtc.so"}, "pip install nvidia-cuda-nvrtc"),
        ({"FAKE_CUDA_INIT": 803}, "cuInit failed with CUDA_ERROR_FAKE (803)"),
        ({"FAKE_CUDA_VERSION": 11040}, "libnvrtc.so.11.2"),
    ],
)
def test_an_unusable_gpu_gives_one_warning(fault, words):
    result = run_script("ws.empty(1); print(ws.empty(1).device)", **FAKE, **NO_OPENCL, **fault)
    assert result.stdout == "cpu\n"
    assert result.stderr.count("RuntimeWarning: a GPU is present but cannot be used") == 1
    assert words in result.stderr


def test_the_cpu_without_a_compiler():
    script = "x = ws.asarray([1, 2], device='cpu'); print(x[::-1].get()); x + x"
    result = run_script(script, check=False, WARPSMITH_CXX="/nowhere/c++")
    assert result.stdout == "[2 1]\n"
    assert "DeviceUnavailable" in result.stderr
    assert "g++" in result.stderr


def test_the_pool_reuses_and_trims(device):
    device.trim()
    before = device.memory().used
    x = ws.empty(1 << 20, ws.uint8)
    assert device.memory()[:2] == (before + (1 << 20), 0)
    del x
    assert device.memory()[:2] == (before, 1 << 20)
    ws.empty((1 << 20) - 1000, ws.uint8)
    assert device.memory()[:2] == (before, 1 << 20)
    device.trim()
    assert device.memory()[:2] == (before, 0)


def test_the_memory_limit(device):
    device.memory_limit = device.memory().used + (100 << 20)
    try:
        ws.empty(60 << 20, ws.uint8)
        kept = ws.ones(80 << 20, ws.uint8)
        with pytest.raises(MemoryError, match=rf"{30 << 20} bytes on {device}.*memory limit"):
            ws.empty(30 << 20, ws.uint8)
        assert kept[-1].item() == 1
    finally:
        device.memory_limit = None
    assert device.memory_limit is None
    with pytest.raises(MemoryError):
        ws.empty(1 << 50, ws.uint8)


def slow_copy():
    """A kernel that reads its input only after a while."""
    body = "unsigned n = 1; for (int k = 0; k < 10000000; k++) n = n * n + k;"
    body += " to[i] = from[i + (n == 7)]"
    return make_kernel("GLOBAL int *to, GLOBAL const int *from", body)


def test_streams_order_work_on_one_array(device):
    copy, (first, second) = slow_copy(), (ws.Stream(), ws.Stream())
    x, y = ws.ones(2, ws.int32), ws.zeros(2, ws.int32)
    y + y
    with first:
        copy(y, x, grid=1, block=1)
    with second:
        doubled = y + y  # reads what the first stream writes
    with first:
        copy(y[1:], x, grid=1, block=1)
    with second:
        x.fill(9)  # overwrites what the first stream reads
    assert_same(doubled, np.int32([2, 0]))
    assert_same(y, np.int32([1, 1]))


def test_memory_that_another_stream_reads_is_not_overwritten(device):
    x, y = ws.ones(2, ws.int32), ws.zeros(1, ws.int32)
    copy = slow_copy()
    with ws.Stream() as stream:
        copy(y, x, grid=1, block=1)
    del x
    fresh = [ws.full(2, 9, ws.int32) for _ in range(20)]
    stream.synchronize()
    assert (y.item(), fresh[0][0].item()) == (1, 9)


@pytest.mark.parametrize("other", ws.devices(), ids=str)
def test_a_stream_brings_its_device(device, other):
    with ws.Stream(other):
        assert ws.empty(1).device is other
    assert ws.default_device() is device


def test_leaving_is_quiet(device):
    script = "s = ws.Stream(); x = ws.ones(9); f = ws.Elementwise('T x', 'T y', 'y = x'); y = f(x)"
    assert run_script(script, WARPSMITH_DEVICE=device).stderr == ""
