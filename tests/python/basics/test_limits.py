"""The limits of docs/guarantees.md: what is within them works, and what is beyond is refused.

tests/c/test_limits.c has those of sources and graphs, and counts how costs grow.
"""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401, the fixture skips where there is no NVRTC

import warpsmith as ws
from support import assert_same, generator, make_kernel, run_script


def test_the_most_axes(device):
    shape = (1,) * 52 + (2,) * 12
    host = np.arange(4096, dtype="int32").reshape(shape)
    order = generator().permutation(64).tolist()
    x, y = ws.asarray(host).transpose(order), host.transpose(order)
    assert_same(x + ws.asarray(y.copy()), y + y)
    for rank in (65, 1_000_000):
        with pytest.raises(ValueError, match=f"at most 64 dimensions, not {rank}"):
            ws.empty((1,) * rank)
    with pytest.raises(IndexError, match="more than 64"):
        x[None]


def kernel_of(count):
    numbers = ", ".join(f"char a{i}" for i in range(1, count))
    return make_kernel(f"GLOBAL int *x, {numbers}", f"*x = a{count - 1}")


def test_the_most_parameters(device):
    x, kernel = ws.empty((), "int32"), kernel_of(255)
    kernel(x, *[1] * 253, 7, grid=1, block=1)
    assert x.item() == 7
    with pytest.raises(TypeError, match="too many"):
        kernel(*[1] * 100_000, grid=1, block=1)
    with pytest.raises(ValueError, match="256 parameters; the limit is 255"):
        kernel_of(256)


def test_more_parameters_than_the_compiler_can_describe():
    with ws.Device("cpu"), pytest.raises(ValueError, match="1100 parameters; the limit is 255"):
        kernel_of(1100)


def add_all(count):
    names = [f"a{i}" for i in range(count)]
    return ws.Elementwise(", ".join(f"T {name}" for name in names), "T y", "y = " + "+".join(names))


def test_the_most_operands_of_a_snippet(device):
    x = ws.asarray(np.int32([1, 2]))
    if device.attributes.get("max_parameter_size") == 1024:
        assert_same(add_all(40)(*[x] * 40), np.int32([40, 80]))
        with pytest.raises(ValueError, match=r"48 arrays need \d+ bytes.*allows 1024; use fewer"):
            add_all(47)(*[x] * 47)
    else:
        assert_same(add_all(47)(*[x] * 47), np.int32([47, 94]))
    with pytest.raises(ValueError, match="at most 48 parameters"):
        add_all(48)


def test_a_snippet_that_is_too_long():
    with pytest.raises(ValueError, match="the preamble has 67108865 bytes"):
        ws.Elementwise("T x", "T y", "y = x", preamble=" " * ((64 << 20) + 1))


def test_a_recording_that_would_be_too_long():
    x = ws.asarray([1], device="cpu")
    with ws.record() as step:
        x.copy()
    with ws.record(), pytest.raises(ValueError, match=f"at most {1 << 22} commands"):
        step.replay(10**12)


def test_the_largest_records():
    def nest(dtype, levels):
        return nest([("a", dtype)], levels - 1) if levels else dtype

    def flat(count):
        return [(f"f{i}", "u1") for i in range(count)]

    for make, most in (
        (flat, 4096),
        (lambda levels: nest("u1", levels), 32),
        (lambda size: [("a", "u1", size)], 1 << 20),
    ):
        assert ws.empty(1, make(most), device="cpu").dtype == np.dtype(make(most))
        with pytest.raises(ValueError, match=str(most)):
            ws.empty(1, make(most + 1), device="cpu")


# Arrays, numbers and views each make a chain, which is traced, run and freed on the small stack.
CHAIN = """
import threading
def chain(x, k):
    y = x
    for _ in range(10_000):
        x, k = x[:], k + 1
    for _ in range(10_000):
        y = y + x
    return y * k
def work():
    x = ws.asarray(np.int32([[1, 2]]))
    print(ws.fuse(chain)(x, 1).tolist() == chain(x.get(), 1).tolist())
    x[[0], [1]], x.sum(0), ws.unique_all(x) if x.device.kind == "cpu" else None
threading.stack_size(256 << 10)
threading.Thread(target=work).start()"""


@pytest.mark.slow_on_pocl
def test_a_long_chain_on_a_small_stack(device):
    result = run_script(CHAIN, WARPSMITH_DEVICE=device)
    assert (result.stdout, result.stderr) == ("True\n", "")


WIDE_STATES = """
import threading, numpy as np, warpsmith as ws
def spreads(a, b, c):
    return [(a[:, 1:] * b[:, 1:] - c[:, 1:] * k).var(0) for k in range(6)]
def work(width):
    hosts = np.random.default_rng(0).random((3, 500, width))
    ws.evaluate(*(results := spreads(*ws.asarray(hosts))))
    print(np.allclose(ws.stack(results).get(), spreads(*hosts)))
threading.stack_size(256 << 10)
for width in 4, 600:
    (thread := threading.Thread(target=work, args=[width])).start()
    thread.join()"""


def test_six_reductions_on_a_small_stack():
    result = run_script(WIDE_STATES, WARPSMITH_DEVICE="cpu")
    assert (result.stdout, result.stderr) == ("True\nTrue\n", "")


@pytest.mark.usefixtures("report")
def test_nvrtc_compiles_a_long_chain_on_a_small_stack():
    assert run_script(CHAIN, **FAKE).stderr == ""


def test_a_compilers_log_reaches_a_thread_with_a_small_stack(device):
    with ThreadPoolExecutor(1) as pool:
        usual = threading.stack_size(256 << 10)
        future = pool.submit(device.__enter__)
        threading.stack_size(usual)
        future.result()
        with pytest.raises(ws.CompileError, match="undeclared_name"):
            pool.submit(make_kernel, "int x", "undeclared_name").result()
