"""warpsmith.fft against numpy.fft in long double."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import warpsmith as ws
from support import assert_same, generator, need, need_dtype, random, run_script
from warpsmith import fft


def slow(*lengths):
    return [pytest.param(length, marks=pytest.mark.slow_on_pocl) for length in lengths]


def error(actual, exact):
    return np.linalg.norm((actual - exact).ravel()) / np.linalg.norm(exact.ravel())


def check(name, host, *arguments, view=lambda x: x, **options):
    """The error is within twice NumPy's in the same precision. Returns the result."""
    x, peer = ws.asarray(host), getattr(np.fft, name)
    expected = peer(view(host), *arguments, **options)
    need_dtype(x.device, expected.dtype)
    wide = view(host).astype(np.result_type(view(host), np.longdouble))
    exact = peer(wide, *arguments, **options)
    actual = getattr(fft, name)(view(x), *arguments, **options).get()
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    # Where NumPy has nothing to divide by, it computes float32 in float64. "ortho" always divides.
    scaled = {**options, "norm": "ortho"}
    theirs = error(peer(view(host), *arguments, **scaled), peer(wide, *arguments, **scaled))
    assert error(actual, exact) <= 2 * theirs
    np.testing.assert_array_equal(x.get(), host)
    return actual


@pytest.mark.parametrize("length", [1, 16, 360, 53, 24_576, *slow(2, 47, 77, 1024, 1009, 10_007)])
def test_lengths(device, length):
    check("fft", random(generator(length), (5, length), "complex64"))


@pytest.mark.parametrize("length", [64, *slow(101, 15_000)])
def test_double_precision(device, length):
    check("ifft", random(generator(length), (3, length), "complex128"))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.slow
def test_errors_where_numpy_needs_no_convolution(dtype):
    """It takes a prime directly if that is small, or small beside the length. We convolve."""
    with ws.Device("cpu"):
        for length in 37, 47, 53, 59, 61, 83, 106, 53 * 512:
            host = random(generator(length), (1 + 4000 // length, length), dtype)
            check("irfft", check("rfft", host), length)
            check("fft", host + 1j * host[::-1, ::-1])


def test_three_passes():
    with ws.Device("cpu"):
        check("rfft", random(generator(), 2**22 + 2**20, "float32"))


@pytest.mark.parametrize("length", [16, 15, *slow(14, 53, 49_152, 3**10)])
def test_real_signals(device, length):
    rng = generator(length)
    for name in "rfft", "ihfft":
        check(name, random(rng, (3, length), "float32"))
    # The imaginary parts at the ends must be ignored.
    for name in "irfft", "hfft":
        check(name, random(rng, (3, length // 2 + 1), "complex64"), length)


@pytest.mark.slow_on_pocl
@pytest.mark.parametrize("norm", [None, "ortho", "forward"])
def test_padding_and_cutting(device, norm):
    for extent in 5, 40:
        host = random(generator(extent), (3, extent), "complex64")
        for name in "fft", "ifft", "irfft":
            check(name, host, 16, norm=norm)
        check("rfft", host.real.copy(), 16, norm=norm)
        check("irfft", host, 211, norm=norm)


VIEWS = {
    "transposed": lambda x: x.T,
    "reversed": lambda x: x[::-1, 1:, ::-1],
    "many axes": lambda x: x.reshape(4, 4, 4, 4, 16)[::2, ::2, ::3, ::3],
    "repeated": lambda x: np.broadcast_to(x[0, 0], (16, 16)),
}


@pytest.mark.parametrize("view", VIEWS)
def test_views(device, view):
    check("fft", random(generator(), (16, 16, 16), "complex64"), view=VIEWS[view])


@pytest.mark.parametrize("length", slow(53, 4096, 8192))
def test_columns(device, length):
    check("fft", random(generator(length), (2, length, 9), "complex64"), axis=1)


def test_several_axes(device):
    host = random(generator(), (16, 16, 16), "complex64")
    for name in "fftn", "ifftn", "fft2", "ifft2":
        check(name, host)
    check("fftn", host[:9, :, :7].copy(), (16, 16), (2, 0))
    check("rfftn", host.real.copy())
    check("irfftn", host[..., :9].copy())
    check("irfft2", host, (-1, 15))
    check("rfft", host.real.copy(), axis=0)
    check("irfft", host, 16, axis=0)
    check("rfft", host.real.copy().ravel(), 16, view=lambda x: x[1:])


@pytest.mark.slow_on_pocl
def test_elements_that_are_not_aligned(device):
    host = random(generator(), 3 * 128 + 4, "uint8") % 64
    check("fft", host, view=lambda x: x[1:-3].view("complex64").reshape(3, 16))


def test_dtypes_and_host_data(device):
    assert fft.fft(ws.ones(16, "float16")).dtype == np.complex64
    check("fft", np.arange(64))
    np.testing.assert_allclose(fft.rfft([True] * 64).get(), [64] + [0] * 32)


def test_out_may_be_the_input(device):
    host = random(generator(), (5, 16), "complex64")
    x = ws.asarray(host)
    assert fft.fft(x, out=x) is x
    np.testing.assert_allclose(x.get(), np.fft.fft(host), 1e-4, 1e-4)


def test_empty_arrays(device):
    assert fft.fft(ws.zeros((0, 4), "float32")).shape == (0, 4)
    assert_same(fft.fft(ws.zeros((2, 0), "float32"), 3), np.zeros((2, 3), "complex64"))


def test_bad_input(device):
    x = ws.zeros((4, 1), "complex64")
    for kind, match, call in [
        (ValueError, "at least one point", lambda: fft.fft(x, 0)),
        (ValueError, "points, not 0", lambda: fft.irfft(x)),
        (ValueError, "points, not", lambda: fft.fft(x, 2**40)),
        (ValueError, "norm must be", lambda: fft.fft(x, norm="both")),
        (ValueError, "2 axes", lambda: fft.fft2(x, (4,))),
        (ValueError, "out has shape", lambda: fft.fft(x[:0], out=x)),
        (ValueError, "positive integer", lambda: fft.fftfreq(2.5)),
        (TypeError, "real signals", lambda: fft.rfft(x)),
        (np.exceptions.AxisError, "axis", lambda: fft.fft(x, axis=2)),
    ]:
        with pytest.raises(kind, match=match):
            call()


def test_frequencies_and_shifts(device):
    for n in 1, 8, 9:
        assert_same(fft.fftfreq(n, 0.1), np.fft.fftfreq(n, 0.1))
        assert_same(fft.rfftfreq(n, 0.1), np.fft.rfftfreq(n, 0.1))
    host = np.arange(20).reshape(4, 5)
    for axes in None, 1, (0,):
        assert_same(fft.fftshift(ws.asarray(host), axes), np.fft.fftshift(host, axes))
        assert_same(fft.ifftshift(ws.asarray(host), axes), np.fft.ifftshift(host, axes))


def test_a_plan_made_in_a_recording_serves_outside_it_and_outlives_the_cache(device):
    host = random(generator(), (5, 53), "complex64")
    x = ws.asarray(host)
    fft.clear_plans()
    with ws.record() as recording:
        y = fft.fft(x)
    check("fft", host)
    fft.clear_plans(device)
    x *= 2
    recording.replay()
    np.testing.assert_allclose(y.get(), np.fft.fft(2 * host), 1e-4, 1e-3)


@pytest.mark.parametrize("is_asked", [True, False])
def test_a_trim_or_a_lack_of_memory_frees_the_plans(is_asked):
    script = f"""
device, x = ws.default_device(), ws.ones(1009, dtype="complex64")
ws.synchronize()
before = device.memory().used
assert abs(ws.fft.fft(x).get()[0] - 1009) < 0.1
assert device.memory().used > before
if {is_asked}:
    device.trim()
else:
    device.memory_limit = before + 2**20
    ws.empty(2**20, dtype="uint8").fill(1)
    ws.synchronize()
assert device.memory().used == before
assert abs(ws.fft.fft(x).get()[0] - 1009) < 0.1
"""
    run_script(script, WARPSMITH_DEVICE="cpu")


def test_a_pending_transform_outlives_its_plan(device):
    host = random(generator(), (5, 53), "complex64")
    y = fft.fft(ws.asarray(host))
    fft.clear_plans()
    np.testing.assert_allclose(y.get(), np.fft.fft(host), 1e-4, 1e-3)


def test_dask_reaches_our_transforms():
    array, host = need("dask.array"), random(generator(), (6, 20), "float64")
    chunks = array.from_array(ws.asarray(host, device="cpu"), (2, 20), asarray=False)
    for name in "fft", "rfft", "ifft", "irfft", "hfft":
        result = getattr(array.fft, name)(chunks).compute()
        assert isinstance(result, ws.Array)
        np.testing.assert_allclose(result.get(), getattr(np.fft, name)(host), 0, 1e-12)
    stack = chunks.reshape(6, 4, 5)
    result = array.fft.fftshift(array.fft.fft2(stack), (1, 2)).compute()
    assert isinstance(result, ws.Array)
    expected = np.fft.fftshift(np.fft.fft2(host.reshape(6, 4, 5)), (1, 2))
    np.testing.assert_allclose(result.get(), expected, 0, 1e-12)


def test_threads_share_plans_while_the_cache_turns_over():
    def work(length):
        with ws.Device("cpu"):
            check("fft", random(generator(length), (2, length), "complex64"))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [*range(100, 180)] * 2))
