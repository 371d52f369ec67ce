"""Dask and mpi4py, each with two real processes on this machine."""

import shutil
import sys

import numpy as np
import pytest

import warpsmith as ws
from support import (
    REQUIRED,
    assert_same,
    generator,
    kernel_source,
    need,
    run,
    run_python,
    run_script,
)

HOST = generator("dask").standard_normal((8, 6)).astype(np.float32)
EXPRESSIONS = [
    "x * 2 + x[0]",
    "x.sum(0)",
    "x.mean(1)",
    "x.std()",
    "np.nanmean(np.where(x > 1, np.nan, x), axis=0)",
    "x.argmin()",
    "x @ x.T",
    "np.tensordot(x, x, (0, 0))",
    "x[[1, 5, 2], ::-1]",
    "x.cumsum(0)",
    "np.concatenate([x, x]).reshape(-1)",
]


def check(result, expected):
    assert isinstance(result, ws.Array)
    np.testing.assert_allclose(result.get(), expected, 1e-5, 1e-6, strict=True)


@pytest.mark.slow
def test_chunks_stay_arrays():
    chunked = need("dask.array").from_array(HOST, chunks=(4, 3)).map_blocks(ws.asarray)
    need("warpsmith.dask")
    for expression in EXPRESSIONS:
        result = eval(expression, {"np": np, "x": chunked}).compute(scheduler="threads")
        check(result, eval(expression, {"np": np, "x": HOST}))
    assert need("dask.sizeof").sizeof(ws.empty(1000, ws.int16)) == 2000
    with pytest.raises(ValueError, match="a list such as"):
        need("warpsmith.dask").local_cluster("cpu")


@ws.fuse
def squared_length(x):
    return ws.sum(x * x, axis=1)


def on_a_cluster():
    """This is the main script here, so the workers cannot import its functions."""
    import dask.array
    import distributed

    import warpsmith.dask

    devices = [ws.devices()[0], ws.Device("cpu")]
    with (
        warpsmith.dask.local_cluster(devices) as cluster,
        distributed.Client(cluster) as client,
        ws.Device("cpu"),
    ):
        assert cluster.scheduler_address.startswith("tcp://127.0.0.1:")
        workers = [cluster.workers[number].worker_address for number in (0, 1)]

        def on(number, function, *arguments):
            return client.submit(function, *arguments, workers=[workers[number]], pure=False)

        # An array moves between workers, and each adds one of its own.
        first = on(0, ws.asarray, HOST)
        second = on(1, ws.add, on(1, ws.asarray, HOST), first)
        assert_same(on(0, ws.add, first, second).result(), HOST + (HOST + HOST))
        for number, device in enumerate(devices):
            for future in (first, second):
                assert on(number, lambda x: str(x.device), future).result() == str(device)

        def launch(kernel, x):
            y = x.copy()
            kernel(y, size=y.size)
            return y

        for number, device in enumerate(devices):
            source = kernel_source(device, "GLOBAL float *x", "x[i] += BY")
            kernel = ws.Module(source, defines={"BY": 3}, device=device)["k"]
            assert_same(on(number, launch, kernel, first).result(), HOST + 3)

        x = dask.array.from_array(HOST, chunks=(2, 6)).map_blocks(ws.asarray).persist()
        halve = ws.Elementwise("T x", "T y", "y = x / 2")
        lengths = x.map_blocks(halve).map_blocks(squared_length, drop_axis=1)
        check((lengths - x.mean()).compute(), ((HOST / 2) ** 2).sum(1) - HOST.mean())
    print("done")


@pytest.mark.slow
def test_a_cluster_with_a_worker_for_each_device():
    need("distributed")
    assert run_python(__file__, "on_a_cluster").stdout == "done\n"


# Lets it run in a container: as root, with no ssh, on few cores, and only on loopback.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_plm_rsh_agent": "false",
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


def with_mpi():
    from mpi4py import MPI

    world = MPI.COMM_WORLD
    assert world.size == 2
    other, x = 1 - world.rank, ws.asarray(HOST) + world.rank
    total, received = ws.empty_like(x), ws.zeros_like(x)
    world.Allreduce(x, total)
    assert_same(total, HOST + (HOST + 1))
    world.Sendrecv(x[:2], other, recvbuf=received[3:5], source=other)
    assert_same(received, np.pad(HOST[:2] + other, ((3, 3), (0, 0))))
    with pytest.raises(BufferError, match="contiguous"):
        world.Send(x[:, ::2], other)
    for device in ws.devices():
        theirs = world.sendrecv(x.to_device(device), other, source=other)
        assert_same(theirs, HOST + other)
        if device.kind == "opencl":
            with pytest.raises(BufferError, match="no address"):
                world.Recv(theirs, other)
    print("done")


def test_arrays_are_mpi4pys_buffers():
    need("mpi4py")
    if not shutil.which("mpiexec") and "packages" not in REQUIRED:
        pytest.skip("mpiexec is not installed")
    result = run(
        *["mpiexec", "-n", 2, sys.executable, "-m", "mpi4py", __file__, "with_mpi"],
        WARPSMITH_DEVICE="cpu",
        **OPEN_MPI,
    )
    assert result.stdout.count("done") == 2


if __name__ == "__main__":
    globals()[sys.argv[1]]()


def test_dask_needs_no_import_of_ours():
    need("dask.array")
    script = """
import dask.array
x = dask.array.arange(36.0, chunks=9).reshape(4, 9).map_blocks(ws.asarray)
print(type(x.mean().compute()).__name__, x.mean().compute(), x.var(0).compute()[0])
"""
    assert run_script(script).stdout.split() == ["Array", "17.5", "101.25"]
