"""warpsmith.scipy's signal, fft and linalg against SciPy."""

import itertools

import numpy as np
import pytest
from scipy_support import assert_close, comparer

import warpsmith as ws
from support import generator, need
from warpsmith.scipy import fft, linalg, signal
from warpsmith.scipy.signal._recursive import filter_in_pieces

host_signal, host_fft, host_linalg = (need(f"scipy.{name}") for name in ("signal", "fft", "linalg"))
MODES = ["full", "same", "valid"]


def numbers(*shape, dtype="float64"):
    values = generator(shape).normal(0, 9, (2, *shape))
    return (values[0] + 1j * values[1] if "complex" in dtype else values[0]).astype(dtype)


@pytest.mark.parametrize("dtype", ["int32", "float64", "complex128"])
def test_direct_convolution(device, dtype):
    compare, a, b = (
        comparer(signal, host_signal),
        numbers(12, 30, dtype=dtype),
        numbers(4, 3, dtype=dtype),
    )
    for name, mode in itertools.product(["convolve", "correlate"], MODES):
        compare(name, a, b, mode)
        compare(name, b, a, mode)
        compare(f"{name}2d", a, b, mode, "symm")
        compare(f"{name}2d", a, b, mode, fillvalue=2)
    compare("convolve", a[0], b[0])


@pytest.mark.slow_on_pocl
def test_convolution_by_transforms(device):
    compare, a, b = comparer(signal, host_signal), numbers(7, 12), numbers(2, 5)
    for mode in MODES:
        compare("fftconvolve", a, b, mode)
        compare("fftconvolve", b, a, mode)
        compare("fftconvolve", a[:1], b + 1j, mode, axes=1)
    compare("convolve", a.astype(int), b.astype(int), method="fft")


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_recursive_filters(device, dtype):
    x, (b, a), sos = (
        numbers(3, 50, 2, dtype=dtype),
        host_signal.butter(4, 0.3),
        host_signal.butter(5, 0.2, output="sos"),
    )
    zi, states = numbers(3, 4, 2), numbers(3, 3, 2, 2)
    for call in [
        lambda s, x: (s.lfilter(b, 2 * a, x, 1), s.lfilter(b, 3, x, 1), s.sosfilt(sos, x[0, :, 0])),
        lambda s, x: s.lfilter(b, a, x, 1, zi),
        lambda s, x: s.lfilter(b, 1, x, 1, zi),
        lambda s, x: s.sosfilt(sos, x, 1, states),
    ]:
        for pair in zip(call(signal, ws.asarray(x)), call(host_signal, x), strict=True):
            assert_close(*pair)
    with pytest.raises(ValueError, match="zi"):
        signal.lfilter(b, a, x, 0, zi)


@pytest.mark.parametrize("length", [4096, 70_001])
def test_long_lines_in_pieces(device, length):
    x, sos, zi = (
        numbers(2, length, 3),
        host_signal.butter(2, 0.002, output="sos"),
        numbers(1, 2, 2, 3),
    )
    y, last = host_signal.sosfilt(sos, x, 1, zi)
    ours = filter_in_pieces(*map(ws.asarray, (x, sos.reshape(1, 2, 3), zi[0])))
    for actual in ours[0], signal.sosfilt(sos, x, 1, zi)[0]:
        assert_close(actual, y, 1e-10)
    assert_close(ours[1], last[0], 1e-9)


@pytest.mark.parametrize("kind", [1, 2, 3, 4])
@pytest.mark.slow_on_pocl
def test_cosine_and_sine_transforms(device, kind):
    compare, x = comparer(fft, host_fft), numbers(5, 8)
    for name, norm in itertools.product(["dct", "idct", "dst", "idst"], [None, "ortho", "forward"]):
        compare(name, x, kind, norm=norm)
    compare("dctn", x, kind, s=(5, 9))
    compare("idst", x + 1j, kind, axis=0)


@pytest.mark.slow_on_pocl
def test_fourier_transforms(device):
    compare, x = comparer(fft, host_fft), numbers(5, 8)
    for name in "fft", "rfft2", "ifftn", "hfftn", "ihfft2":
        compare(name, x, norm="forward", workers=2)
    for n, real in itertools.product([0, 1, 13, 97, 1021, 93059], [False, True]):
        assert fft.next_fast_len(n, real) == host_fft.next_fast_len(n, real)
        assert fft.prev_fast_len(n, real) == host_fft.prev_fast_len(n, real)
    with fft.set_workers(2):
        assert fft.get_workers() == 2


@pytest.mark.parametrize("shape", [(5, 3), (3, 5), (2, 40, 7), (300, 150)])
@pytest.mark.slow_on_pocl
def test_lu_of_matrices_that_are_not_square(device, shape):
    a = numbers(*shape)
    for pair in zip(linalg.lu_factor(a), host_linalg.lu_factor(a), strict=True):
        assert_close(*pair, 1e-11)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.slow_on_pocl
def test_dense_solvers(device, dtype):
    a, b = numbers(6, 6, dtype=dtype), numbers(6, 2)
    factors, positive = linalg.lu_factor(a), a @ a.conj().T
    for pair in zip(factors, host_linalg.lu_factor(a), strict=True):
        assert_close(*pair)
    for trans, matrix in enumerate([a, a.T, a.conj().T]):
        assert_close(linalg.lu_solve(factors, b, trans), np.linalg.solve(matrix, b), 1e-11)
        comparer(linalg, host_linalg)(
            "solve_triangular", a, b[:, 0], trans, trans == 1, tolerance=1e-11
        )
    for lower in False, True:
        comparer(linalg, host_linalg)("cholesky", positive, lower, tolerance=1e-11)
        assert_close(
            linalg.cho_solve(linalg.cho_factor(positive, lower), b),
            np.linalg.solve(positive, b),
            1e-10,
        )
    batch = numbers(3, 6, 6, dtype=dtype)
    assert_close(linalg.lu_solve(linalg.lu_factor(batch), b), np.linalg.solve(batch, b), 1e-10)
    with pytest.raises(linalg.LinAlgError):
        linalg.cho_factor(-positive)
    with pytest.warns(linalg.LinAlgWarning):
        linalg.lu_factor(0 * a)
