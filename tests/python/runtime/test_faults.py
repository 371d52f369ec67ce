"""A GPU's faults, forks, and the cuda back end's host side over the driver's test double.

A fault lasts as long as its process, so most of these tests start one to call a function below.
"""

import ctypes
import os
import signal
import sys

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401, the fixture skips where there is no NVRTC
from test_streams import INTEROP, check_transfers
from test_waits import check_interrupted

import warpsmith as ws
from support import kernel_source, run_python, run_script

GPUS = [device for device in ws.devices() if device.is_gpu] if __name__ != "__main__" else []
WAITS = {
    "synchronize": lambda x: ws.synchronize(),
    "get": lambda x: x.get(),
    "large get": lambda x: ws.empty(8 << 20, ws.uint8).get(),
    "event": lambda x: ws.Event().record().synchronize(),
}


def run_quietly(*arguments, **environment):
    result = run_python(__file__, *arguments, **environment)
    assert result.stderr == ""
    return result.stdout


def named_kernel(name, body):
    source = kernel_source(ws.default_device(), "GLOBAL int *x, long far", body)
    return ws.Module(source.replace(" k(", f" {name}("))[name]


def fault(wait, how):
    """Prints the one KernelFault."""
    global kept
    signal.alarm(60)
    device, x, on_cpu = ws.default_device(), ws.zeros(13, ws.int32), ws.ones(1, device="cpu")
    earlier, sound = named_kernel("earlier", "x[i] = 1"), named_kernel("sound", "x[i] = 2")
    wild = named_kernel("wild", "x[i + far] = 3")
    with ws.record() as steps:
        sound(x, 0, grid=1, block=1)
        wild(x, 1 << 40, grid=1, block=13)
    kept = x, steps, ws.Stream(), ws.Event().record(), ws.pinned_empty(9)
    earlier(x, 0, grid=1, block=1)
    ws.synchronize()
    if how == "replay":
        steps.replay()
    else:
        sound(x, 0, grid=1, block=1)
        wild(x, 1 << 40, grid=1, block=13)
    with pytest.raises(ws.KernelFault) as caught:
        WAITS[wait](x)
    print(caught.value)
    for call in (x.get, x.copy, steps.replay, ws.Stream, device.synchronize, lambda: ws.empty(1)):
        with pytest.raises(ws.DeviceUnavailable, match=f"{device} was lost.*wild"):
            call()
    device.trim()
    ws.synchronize()
    assert (on_cpu + on_cpu).item() == 2


def check_fault(message, error):
    assert error in message
    assert "synchronisation: sound, wild." in message
    assert "--check" in message


@pytest.mark.usefixtures("report")
@pytest.mark.parametrize(
    ("wait", "how", "code"),
    [
        ("synchronize", "launch", 700),
        ("get", "replay", 702),
        ("large get", "launch", 719),
        ("event", "launch", 710),
        ("synchronize", "replay", 226),
    ],
)
def test_a_fault_or_a_timeout_in_the_double(wait, how, code):
    check_fault(run_quietly("fault", wait, how, FAKE_CUDA_FAULT=code, **FAKE), f"({code})")


@pytest.mark.parametrize(("wait", "how"), [("synchronize", "launch"), ("get", "replay")])
@pytest.mark.parametrize("gpu", GPUS, ids=str)
def test_a_fault_on_a_gpu(gpu, wait, how):
    if gpu.kind == "opencl" and "NVIDIA" not in gpu.name:
        pytest.skip("other drivers may end the process, or let the write pass")
    error = "CUDA_ERROR_ILLEGAL_ADDRESS" if gpu.kind == "cuda" else "failed with"
    check_fault(run_quietly("fault", wait, how, WARPSMITH_DEVICE=gpu), error)


def staging():
    check_transfers()


def interop():
    for check in INTEROP:
        check()


def graph():
    """The double runs a graph's copies, and gives each of its launches a millisecond."""
    source, result = ws.pinned_empty(8, np.int32), ws.pinned_empty(8, np.int32)
    x, kernel = ws.empty(8, ws.int32), named_kernel("sound", "x[i] = 2")
    with ws.record() as steps:
        x.set_async(source)
        kernel(x, 0, grid=1, block=1)
        x.copy().get_async(result)
    for times in (1, 128, 300):
        source[...] = times
        with ws.timer() as timer:
            steps.replay(times)
        assert timer.seconds == pytest.approx(1e-3 * times)
        assert result.tolist() == [times] * 8


def hang():
    x = ws.empty(1, ws.int32)
    endless = named_kernel("endless", "x[i] = 2")
    endless(x, 0, grid=1, block=1)
    for wait in WAITS.values():
        check_interrupted(wait, x)


@pytest.mark.usefixtures("report")
@pytest.mark.parametrize("name", ["staging", "interop", "graph", "hang"])
def test_the_host_side_of_cuda(name):
    run_quietly(name, WARPSMITH_NUM_THREADS=5, FAKE_CUDA_HANGS=int(name == "hang"), **FAKE)


@pytest.mark.usefixtures("report")
def test_a_driver_that_lacks_entry_points(tmp_path):
    def lacking(symbol):
        code = FAKE["WARPSMITH_CUDA_DRIVER"].read_bytes()
        (tmp_path / "libcuda.so").write_bytes(code.replace(symbol, symbol.upper()))
        return {**FAKE, "WARPSMITH_CUDA_DRIVER": tmp_path / "libcuda.so"}

    run_quietly("graph", **lacking(b"cuGraphInstantiateWithFlags"))  # replays from the list
    error = run_script("ws.empty(1)", check=False, **lacking(b"cuDeviceGetName")).stderr
    assert "DeviceUnavailable" in error
    assert "has no cuDeviceGetName" in error


def numbers():
    """DLPack counts the GPU that was left out, and has no stream 0."""
    x, streams = ws.empty(3), []
    assert (str(x.device), x.__dlpack_device__()) == ("cuda:0", (2, 1))

    class Producer:
        __dlpack_device__ = x.__dlpack_device__

        def __dlpack__(self, *, stream, **options):
            streams.append(stream)
            return x.__dlpack__(stream=stream, **options)

    with ws.Stream.from_handle(0):
        assert ws.from_dlpack(Producer()).device is x.device
    assert streams == [1]
    with pytest.raises(ws.DeviceUnavailable, match="CUDA's device 0"):
        x.__dlpack__(dl_device=(2, 0))


@pytest.mark.usefixtures("report")
def test_dlpack_numbers_devices_and_streams_as_cuda_does():
    run_quietly("numbers", FAKE_CUDA_OLD_GPUS=1, **FAKE)


def test_an_empty_tensor_has_no_data(device):
    get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    for length in (0, 1):
        capsule = ws.empty(5)[2 : 2 + length].__dlpack__()
        assert bool(ctypes.c_void_p.from_address(get_pointer(capsule, b"dltensor"))) == bool(length)


def fork():
    device, x, on_cpu = ws.default_device(), ws.ones(9), ws.ones(1 << 22, device="cpu")
    with ws.record() as steps:
        x += x
    steps.replay()
    kept = [x, steps, ws.Event().record(), ws.pinned_empty(9), named_kernel("sound", "x[i] = 2")]
    on_cpu + on_cpu
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
        x.get()
        return
    signal.alarm(60)
    assert (on_cpu + on_cpu)[-1].item() == 2
    for call in (x.get, x.copy, steps.replay, ws.Stream, device.synchronize, lambda: ws.empty(1)):
        if device.kind == "cpu":
            call()
            continue
        with pytest.raises(ws.DeviceUnavailable, match="spawn"):
            call()
    ws.synchronize()
    del kept, x, steps, call
    device.trim()
    os._exit(0)


def test_a_forked_child(device):
    run_quietly("fork", WARPSMITH_DEVICE=device, PYTHONWARNINGS="ignore::DeprecationWarning")


@pytest.mark.usefixtures("report")
def test_a_forked_child_of_the_double():
    run_quietly("fork", PYTHONWARNINGS="ignore::DeprecationWarning", **FAKE)


def test_a_script_that_raises_leaves_only_its_traceback(device):
    script = """
s, x, host = ws.Stream(), ws.ones(9), ws.pinned_empty(9)
s.__enter__()
x.get_async(host)
steps = ws.record().__enter__()
x += x
raise KeyError('mine')"""
    result = run_script(script, check=False, WARPSMITH_DEVICE=device)
    assert result.returncode == 1
    assert result.stderr.startswith("Traceback")
    assert result.stderr.endswith("KeyError: 'mine'\n")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
