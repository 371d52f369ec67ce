"""Memory and events that two processes share, and managed memory on the driver's double.

No test here allocates managed memory on a GPU.
"""

import multiprocessing
import sys

import numpy as np
import pytest
from compat_support import PEER

import warpsmith as ws
from support import BUILD, run_python

pytestmark = pytest.mark.skipif(PEER, reason="these run the replacement in processes of their own")

FAKE = {"WARPSMITH_CUDA_DRIVER": BUILD / "libfake_cuda.so", "WARPSMITH_DEVICE": "cuda"}
VALUES = np.arange(1000, dtype=np.int32)
SLOW = """__global__ void slow(int *x) {
  for (const long long start = clock64(); clock64() - start < 200000000;) continue;
  x[threadIdx.x] *= 3;
}"""


def load():
    from warpsmith.compat.pycuda import compiler, driver, gpuarray

    return driver, gpuarray, compiler, driver.Context.get_device().name() == "Fake GPU"


def borrower(pipe):
    cuda, gpuarray, _, is_fake = load()
    memory_handle, event_handle = pipe.recv()
    memory, ready = cuda.IPCMemoryHandle(memory_handle), cuda.Event.from_ipc_handle(event_handle)
    stream, x = cuda.Stream(), gpuarray.GPUArray(VALUES.shape, np.int32, gpudata=memory)
    pipe.send("open")
    pipe.recv()
    stream.wait_for_event(ready)
    seen = x.get(stream=stream)
    assert ready.synchronize().query()
    if is_fake:
        x.set(seen + 1)
    else:
        x += 1
    memory.close()
    with pytest.raises(cuda.LogicError, match="freed"):
        int(memory)
    pipe.send(seen)


def lender():
    cuda, gpuarray, compiler, is_fake = load()
    spawn, neighbour = multiprocessing.get_context("spawn"), gpuarray.to_gpu(-VALUES)
    pipe, other = spawn.Pipe()
    child = spawn.Process(target=borrower, args=(other,), daemon=True)
    child.start()
    other.close()
    x, stream = gpuarray.to_gpu(VALUES), cuda.Stream()
    ready = cuda.Event(cuda.event_flags.INTERPROCESS | cuda.event_flags.DISABLE_TIMING)
    pipe.send((cuda.mem_get_ipc_handle(x.gpudata), ready.ipc_handle()))
    assert pipe.recv() == "open"
    if is_fake:  # its kernels do nothing
        x.set(3 * VALUES)
    else:
        compiler.SourceModule(SLOW).get_function("slow")(x, block=(1000, 1, 1), stream=stream)
    ready.record(stream)
    pipe.send("recorded")
    np.testing.assert_array_equal(pipe.recv(), 3 * VALUES)
    np.testing.assert_array_equal(x.get(), 3 * VALUES + 1)
    np.testing.assert_array_equal(neighbour.get(), -VALUES)
    for refused in (
        lambda: cuda.IPCMemoryHandle(cuda.mem_get_ipc_handle(x.gpudata)),
        lambda: cuda.IPCMemoryHandle(b"short"),
        lambda: cuda.mem_get_ipc_handle(8),
        lambda: cuda.Event(cuda.event_flags.INTERPROCESS),
        lambda: cuda.Event().ipc_handle(),
        lambda: ready.time_since(ready),
    ):
        with pytest.raises(cuda.LogicError):
            refused()


def managed():
    cuda, gpuarray, _, is_fake = load()
    assert is_fake
    flags = cuda.mem_attach_flags
    host = cuda.managed_zeros(VALUES.shape, np.int32, mem_flags=flags.HOST)
    host.base.attach(flags.SINGLE, stream := cuda.Stream())
    print("stream", stream.handle)
    host += VALUES
    x = gpuarray.GPUArray(host.shape, host.dtype, gpudata=int(host.base))
    del host
    np.testing.assert_array_equal(x.get(), VALUES)
    with pytest.raises(cuda.LogicError, match="mem_attach_flags"):
        cuda.managed_empty(1, np.int32, mem_flags=flags.SINGLE)


def on_the_double(name, **settings):
    if "Fake GPU" not in run_python("-m", "warpsmith", "info", **FAKE).stdout:
        pytest.skip("NVRTC is not installed")
    return run_python(__file__, name, FAKE_CUDA_LOGS=1, **FAKE, **settings).stdout.splitlines()


def test_two_processes_share_memory_and_an_event(cuda_device):
    if cuda_device.kind == "cuda":
        run_python(__file__, "lender", WARPSMITH_DEVICE=cuda_device)
        return
    cuda = load()[0]
    with ws.Device("cpu"), pytest.raises(cuda.LogicError, match="needs a cuda device"):
        cuda.mem_get_ipc_handle(cuda.mem_alloc(8))


@pytest.mark.skipif(
    sys.platform == "win32", reason="the double shares memory only through POSIX's files"
)
def test_two_processes_on_the_double(tmp_path):
    log = on_the_double("lender", FAKE_CUDA_SHARES=tmp_path)
    assert {"record", "wait"} <= {line.split()[0] for line in log}


def test_managed_memory_is_the_drivers():
    log = on_the_double("managed")
    stream = next(line for line in log if line.startswith("stream")).split()[1]
    assert {"manage 2", f"attach {stream}"} <= set(log)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
