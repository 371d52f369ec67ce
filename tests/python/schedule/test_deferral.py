"""What plain code fuses, and that nothing but time and memory can tell."""

import gc
import os
import sys
import threading

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import assert_same, generator, run_python, run_script


def noise(*shape, dtype="float32"):
    return generator(shape).random(shape).astype(dtype)


def softmax(xp, x):
    e = xp.exp(x - x.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def layer_norm(xp, x, gain):
    return (x - x.mean(-1, keepdims=True)) / xp.sqrt(x.var(-1, keepdims=True, ddof=1) + 1e-5) * gain


def around(u):
    return u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]


def to_slice(xp, u, v):
    v[1:-1, 1:-1] += 0.25 * around(u)
    return v


def in_place(xp, u):
    u[1:-1, 1:-1] = u[1:-1, 1:-1] + 0.1 * around(u) - 0.4 * u[1:-1, 1:-1]
    return u


def forces(xp, x, mass):
    d = x[None] - x[:, None]
    return (d * (mass * ((d * d).sum(-1) + 0.1) ** -1.5)[..., None]).sum(1)


def leapfrog(xp, x, v):
    for _ in range(5):
        v -= 0.1 * x
        x += 0.1 * v
    return x, v


def recurrence(xp, x):
    for i in range(1, 7):
        x[i] = 0.5 * x[i - 1] + x[i]
    return x


def to_columns(xp, x):
    y = xp.empty_like(x)
    y[:, 1], y[:, 2], y[:, 0] = x[:, 0] * 2, x[:, 1] + x[:, 2], 1 - x[:, 2]
    return y


def series(xp, x):
    return sum(xp.exp(-k * x) / (x + k) for k in range(1, 6))


def creation(xp, x):
    total = xp.zeros(x.shape, "f4")
    total += xp.arange(x.shape[1], dtype="f4")[::-1] * xp.full(x.shape, 2, "f4")
    return (total + x).sum(1)


SNIPPET = ws.Elementwise("T a, T b", "T c", "c = a > b ? a : b")

# A function, the shapes of its arguments, and the steps that it takes.
CASES = {
    "chain": (lambda xp, a, b: xp.sqrt(a * a + b * b) * 0.5 + 1, [(999,)] * 2, 1),
    "views of a result": (lambda xp, a: (y := a * 2)[1:].T - y[:-1].T, [(30, 40)], 1),
    "reshape of a result": (lambda xp, a: (a + 1).reshape(20, 60)[::2] * 2, [(30, 40)], 1),
    "creation": (creation, [(30, 40)], 1),
    "snippet": (lambda xp, a: (SNIPPET if xp is ws else np.maximum)(a * 2, 1 - a) + 1, [(99,)], 1),
    "roll": (lambda xp, u: xp.roll(u, (1, -2), (0, 1)) + xp.roll(u, 3, 1) - u, [(20, 31)], 1),
    "roll and transpose": (lambda xp, u: xp.roll(u, 3, 1) + u.T, [(301, 301)], 1),
    "gather": (lambda xp, a: xp.take(a, (a * 99).astype("i4"), mode="clip") * 2, [(50,)], 1),
    "to a slice": (to_slice, [(523, 528)] * 2, 1),
    "three axes": (
        lambda xp, u: u[2:, 1:, 1:] - u[:-2, :-1, 1:] * u[1:-1, 1:, :-1],
        [(67,) * 3],
        1,
    ),
    "in place": (in_place, [(600, 450)], 1),
    "updates": (leapfrog, [(99,)] * 2, 1),
    "elements": (recurrence, [(7,)], 1),
    "shared inputs": (lambda xp, a, b: (a + b, a * b - 1), [(300_000,)] * 2, 1),
    "statistics": (lambda xp, x: (x.mean(), x.std(), x.max() - x.min()), [(50_000,)], 1),
    "statistics of columns": (lambda xp, x: (x.mean(0), (x * x).sum(0)), [(700, 50)], 1),
    "scan": (lambda xp, x: xp.cumsum(x * x + 1, 1) / (x + 1) > 30, [(9, 300)], 1),
    "long scan": (lambda xp, x: xp.cumsum(x > 0.5) * x[::-1], [(70_000,)], 1),
    "stack": (lambda xp, a, b: xp.stack([a, b, a * 2], -1), [(300_000,)] * 2, 1),
    "columns": (to_columns, [(300_001, 3)], 1),
    "long arithmetic": (series, [(9_000_001,)], 1),
    "dot": (lambda xp, a, b: (a + 1) @ b / a[0], [(99,)] * 2, 1),
    "short softmax": (softmax, [(130, 17)], 1),
    "long softmax": (softmax, [(130, 5000)], 1),
    "layer norm": (layer_norm, [(2, 70, 256), (256,)], 1),
    "nearest": (lambda xp, x, c: ((x[:, None] - c) ** 2).sum(-1).min(1), [(900, 8), (32, 8)], 1),
    "forces": (forces, [(300, 3), (300,)], 1),
    "a sort between": (lambda xp, a: (a * 2 + 1) * xp.sort(a + 1) - 1, [(99,)], 3),
}


@pytest.mark.parametrize("name", CASES)
def test_what_fuses(device, name):
    function, shapes, steps = CASES[name]
    hosts = [noise(*shape) + np.float32(i / 9) for i, shape in enumerate(shapes)]
    arrays = [ws.asarray(host) for host in hosts]
    ws.evaluate()
    before = ws._core.step_count()
    actual = function(ws, *arrays)
    assert ws._core.step_count() == before
    ws.evaluate()
    assert ws._core.step_count() - before == steps
    expected = function(np, *hosts)
    for got, wanted in zip(
        *(r if type(r) is tuple else [r] for r in (actual, expected)), strict=True
    ):
        np.testing.assert_allclose(got.get(), wanted, 2e-4, 2e-5)


@pytest.mark.parametrize("dtype", ["int8", "float16", "float64", "complex64"])
def test_rows_of_other_dtypes(device, dtype):
    if not device.supports(dtype):
        pytest.skip("the device lacks it")
    host = (noise(130, 200) * 9).astype(dtype)

    def function(x):
        return x + x.argmax(-1, keepdims=True) - x.min(-1, keepdims=True) * (x > 8).any(-1)[:, None]

    assert_same(function(ws.asarray(host)), function(host))


@pytest.mark.parametrize("shape", [(3, 6199), (301, 8192), (301, 700)])
def test_rows_that_several_warps_share(device, shape):
    dtype = "float64" if device.supports("float64") else "float32"
    host = noise(*shape, dtype=dtype)

    def function(xp, x):
        return softmax(xp, x) * shape[1] + layer_norm(xp, x, 2) + x.argmax(-1, keepdims=True)

    actual = ws.fuse(function)(ws, ws.asarray(host)).get()
    np.testing.assert_allclose(actual, function(np, host), *[np.finfo(dtype).eps * 500] * 2)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_fused_draws_keep_their_bits(device, dtype):
    def draws():
        rng = ws.random.default_rng(3)
        a, b = rng.normal(1, 2, (9, 112), dtype=dtype), rng.uniform(-1, 3, 1009, dtype=dtype)
        return (a * 1).ravel() + b[1:] + rng.exponential(2, 1008, dtype=dtype)

    with ws.eager():
        expected = draws().get()
    assert_same(ws.fuse(draws)(), expected)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_numbers_as_exponents(device, dtype):
    host = np.array([0, -0.0, np.inf, -np.inf, np.nan, -2, 1e-30, 1e30, 0.3, 7], dtype)
    exponents = [2, 1, -1, 3, -2, -0.5, 1.5, -1.5, 0.3]
    x = ws.asarray(host)
    for got, exponent in zip([x**e for e in exponents], exponents, strict=True):
        with np.errstate(all="ignore"):
            assert_same(got, np.power(host, np.full_like(host, exponent)), 4)


@pytest.mark.parametrize("shape", [(3_200_000,), (1500, 1500), (150, 160, 170)])
def test_an_update_of_nearly_all_keeps_the_rest(device, shape):
    def update(u):
        inner, earlier = (slice(1, -1),) * u.ndim, (slice(None, -2),) * u.ndim
        for _ in range(2):
            u[inner] = u[inner] - u[earlier] * 0.5
        u[...] = u[::-1] * 2

    host = noise(*shape)
    u = ws.asarray(host)
    view = u[::7]
    update(u)
    update(host)
    assert_same(u, host)
    assert_same(view, host[::7])


def test_a_replay_and_another_thread_see_an_update_in_place(device):
    host = noise(9999)
    x, y = ws.asarray(host), ws.asarray(host)
    with ws.record() as recording:
        x += 1

    def write_first():
        for _ in range(300):
            with ws.eager():
                y[0] += 1

    thread = threading.Thread(target=write_first)
    y[0] = 0
    thread.start()
    for _ in range(100):
        y[1:] = y[:0:-1] * 1
        ws.evaluate()
    thread.join()
    x[...] = x[::-1] * 2
    recording.replay()
    assert_same(x, host[::-1] * 2 + 1)
    host[0] = 300
    assert_same(y, host)


def kernels(work):
    with ws.trace(quiet=True) as trace:
        work()
    return [entry.name for entry in trace.entries if entry.kind == "kernel"]


def test_a_trace_names_the_operations_and_eager_has_them_apart(device):
    x = ws.asarray(noise(9))
    assert kernels(lambda: ws.exp(x * 2 - 1)) == [
        "warpsmith::elementwise(float32 multiply subtract exp)"
    ]
    with ws.eager():
        assert len(kernels(lambda: ws.exp(x * 2 - 1))) == 3
    script = "x = ws.ones(3) * 2 + 1; print(ws._core.step_count())"
    assert run_script(script, WARPSMITH_EAGER=1, WARPSMITH_DEVICE=device).stdout == "3\n"


def test_repeated_and_dropped_work_is_still_done(device):
    x, out = ws.asarray(noise(9)), ws.empty(9, "f4")
    assert len(kernels(lambda: [(x * 2 + 1) is None for _ in range(700)])) == 700
    assert len(kernels(lambda: [ws.add(x, x, out=out) for _ in range(5)])) == 5


def test_shared_memory_is_never_deferred():
    host = np.ones(4, np.float32)
    x = ws.from_dlpack(host)
    y = x * 2
    x += 1
    assert list(host) == [2] * 4
    host[:] = 7
    assert_same(y + 1, np.full(4, 3, np.float32))


def test_a_kernel_sees_a_pending_write_to_a_constant(device):
    if device.kind == "opencl":
        pytest.skip("OpenCL C has no such variables")
    module = ws.Module("__constant__ int c[2]; __global__ void k(int *x) { *x = c[1]; }")
    c, x = module.symbol("c", ws.int32), ws.zeros(1, ws.int32)
    for value in range(4):
        c[...] = value
        module["k"](x, size=1)
        module["k"](x, grid=1, block=1)
        assert x.item() == value


def test_threads_update_their_own_parts_of_one_array(device):
    x = ws.zeros((4, 9), "int32") + 1

    def work(row):
        for _ in range(600):
            x[row] += row

    threads = [threading.Thread(target=work, args=[row]) for row in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert x.get()[:, 0].tolist() == [1, 601, 1201, 1801]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_reads_what_was_pending():
    script = """
import os
y = ws.arange(5) * 2
if not (child := os.fork()):
    os._exit(int(y.sum()))
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), int(y.max()))"""
    assert run_script(script, WARPSMITH_DEVICE="cpu", PYTHONWARNINGS="ignore").stdout == "20 8\n"


@pytest.fixture
def limit(device):
    def allow(extra):
        gc.collect()
        device.memory_limit = device.memory().used + extra

    yield allow
    device.memory_limit = None


def test_a_late_lack_of_memory_loses_no_array(device, limit):
    x, other = ws.asarray(noise(1 << 20)), ws.asarray(noise(9))
    limit(1 << 20)
    y = x * 2
    x += 1
    small = other + 1
    assert_same(small, noise(9) + 1)
    for array in (y, x):
        with pytest.raises(MemoryError):
            array.get()
    device.memory_limit = None
    assert_same(y, noise(1 << 20) * 2)
    assert_same(x, noise(1 << 20) + 1)


def test_a_result_that_cannot_be_stored_can_be_dropped(device, limit):
    x = ws.asarray(noise(1 << 20))
    limit(1 << 20)
    y = x * 2
    with pytest.raises(MemoryError):
        ws.synchronize()
    del y
    ws.synchronize()
    np.testing.assert_allclose((x * 2).sum().item(), noise(1 << 20).sum() * 2, 1e-5)


@pytest.mark.skipif(os.name != "posix", reason="the compiler is a shell script")
def test_work_that_fails_to_compile_stops_nothing_else(tmp_path):
    compiler, broken = tmp_path / "c++", tmp_path / "broken"
    compiler.write_text(f'#!/bin/sh\ntest -e "{broken}" && exit 1\nexec c++ "$@"\n')
    compiler.chmod(0o700)
    script = f"""
import pathlib, pytest
x, broken = ws.asarray([1, 2, 3]), pathlib.Path({str(broken)!r})
print(x + x)
broken.touch()
y = x * x
for _ in range(2):
    print(x + x)
    with pytest.raises(ws.CompileError):
        y.get()
broken.unlink()
print(y)"""
    done = run_script(
        script,
        WARPSMITH_DEVICE="cpu",
        WARPSMITH_CXX=compiler,
        WARPSMITH_CACHE_DIR=tmp_path / "cache",
    )
    assert done.stdout == "[2 4 6]\n" * 3 + "[1 4 9]\n"


@pytest.mark.skipif(os.name != "posix", reason="the compiler is a shell script")
def test_the_kernels_of_a_list_compile_side_by_side(tmp_path):
    """After the first, each compile waits until another has begun, and fails if none does."""
    compiler, begun = tmp_path / "c++", tmp_path / "begun"
    compiler.write_text(f"""#!/bin/sh
test -e "{begun}" || exec c++ "$@"
echo >> "{begun}"
for tenth in $(seq 300); do
    test $(wc -l < "{begun}") = 2 || exec c++ "$@"
    sleep 0.1
done
echo alone >> "{begun}"
exit 1
""")
    compiler.chmod(0o700)
    script = f"""
import pathlib
x = ws.asarray([1, 3, 2])
print(x + x)
pathlib.Path({str(begun)!r}).touch()
results = x.sum(), x[1:].max(), ws.cumsum(x[:2])
ws.evaluate()
print(*results)"""
    done = run_script(
        script,
        WARPSMITH_DEVICE="cpu",
        WARPSMITH_NUM_THREADS="2",
        WARPSMITH_CXX=compiler,
        WARPSMITH_CACHE_DIR=tmp_path / "cache",
    )
    assert done.stdout == "[2 6 4]\n6 3 [1 4]\n"
    assert begun.read_text() == "\n" * 3


def test_it_needs_no_more_memory_than_eager_calls(device, limit):
    host = noise(1 << 18)
    arrays, weight = [ws.asarray(host) for _ in range(8)], ws.asarray(host)
    limit(int(2.2 * host.nbytes))
    for i in range(8):
        arrays[i] = arrays[i] * weight
    for _ in range(8):
        arrays[0] = arrays[0] + ws.asarray(host)
    ws.synchronize()
    assert_same(arrays[7], host * host)


def test_a_long_loop_settles_into_a_few_kernels():
    script = """
import resource
u, total = ws.ones(64), ws.zeros(())
def loop(count):
    global total
    for i in range(count):
        u[1:-1] = (u[2:] + u[:-2]) * 0.5
        u[0] = i % 3
        total = total + u[i % 64]
    ws.synchronize()
    return sum(ws.cache_info()[:2]), resource.getrusage(0).ru_maxrss
first, later = loop(20_000), loop(100_000)
print(later[0], later[1] - first[1])"""
    built, grown = map(int, run_script(script, WARPSMITH_DEVICE="cpu").stdout.split())
    assert built < 25
    assert grown < 4096


def test_a_repeating_loop_keeps_its_values(device):
    def loop(xp, u):
        for i in range(400):
            u[1:-1] = (u[2:] + u[:-2]) * 0.5 + i % 7
            u[:8] = u[8:16].copy()
            u = u / u.max()
        return u

    assert_same(loop(ws, ws.asarray(noise(300))), loop(np, noise(300)))


@pytest.mark.slow
def test_generated_cuda_compiles(report):  # noqa: F811
    assert int(run_python(__file__, **FAKE).stdout) >= len(CASES)


if __name__ == "__main__":
    for function, shapes, _ in CASES.values():
        ws.fuse(function)(ws, *(ws.empty(shape, "f4") for shape in shapes))
    ws.evaluate((ws.random.default_rng(0).normal(size=99) * 2).sum())
    sys.stdout.write(str(sum(ws.cache_info()[:2])))
