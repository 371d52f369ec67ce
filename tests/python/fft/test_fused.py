"""Transforms share kernels with the work around them, and no bit of a result can tell."""

import numpy as np
import pytest

import warpsmith as ws
from support import generator, need_dtype, random


def filtered(xp, x, h):
    return xp.fft.ifft(xp.fft.fft(x) * h)


def filtered_reals(xp, x, h):
    n = x.shape[-1]
    return xp.fft.irfft(xp.fft.rfft(x) * h[: n // 2 + 1], n)


def power(xp, x, window):
    return abs(xp.fft.fft(x * window)) ** 2


def parts(xp, x, window):
    spectrum = xp.fft.rfft((x - 1) * window, norm="ortho")
    return spectrum.real**2 - spectrum.imag


def padded(xp, x, h):
    return xp.fft.irfft(xp.fft.rfft(x.astype("float32") / 2, 2 * len(h) - 2) * h) + 1


def convolved(xp, x, h):
    n = x.shape[-1]
    return xp.fft.irfft(xp.fft.rfft(x, 2 * len(h) - 2) * h)[:, :n] * x


def low_half(xp, x, h):
    return abs(xp.fft.rfft(x)[:, : len(h)] * h)


def resampled(xp, x, h):
    return xp.fft.ifft(xp.fft.fft(x)[:, : len(h)] * h)


def cut_and_kept(xp, x, h):
    spectrum = xp.fft.fft(x)
    return spectrum, spectrum[:, : len(h)] * h


def kept(xp, x, h):
    spectrum = xp.fft.fft(x)
    return spectrum, xp.fft.ifft(spectrum * h)


def updated(xp, x, h):
    spectrum = xp.fft.fft(x)
    spectrum *= h
    x += xp.fft.ifft(spectrum)
    return x


def columns(xp, x, h):
    return xp.fft.ifft(xp.fft.fft(x, axis=0) * h[:, None], axis=0).real * 2


def split_steps(xp, x, h):
    for _ in range(2):
        x = xp.fft.ifft(h * xp.fft.fft(x * xp.arange(len(h), dtype="float32")))
    return x


def two_spectra(xp, x, y):
    return xp.fft.ifft(xp.fft.fft(x) * xp.fft.fft(y).conj())


def read_twice(xp, x, h):
    spectrum = xp.fft.fft(x)
    return xp.fft.ifft(spectrum * h) + spectrum


def mirrored(xp, x, h):
    spectrum = xp.fft.fft(x)
    return spectrum[:, ::-1] * spectrum * h


def shifted_in_place(xp, x, h):
    x[1:] = xp.fft.fft(x[:-1] * h)
    return x


def overwritten(xp, x, h):
    spectrum = xp.fft.fft(x)
    x[0] *= h
    return spectrum * x


def case(program, kernels, *operands, is_slow=True):
    name = f"{program.__name__} {operands[0][-1]}"
    return pytest.param(
        program, kernels, operands, id=name, marks=[pytest.mark.slow_on_pocl] * is_slow
    )


CASES = [
    case(filtered, 1, ("F", 5, 64), ("F", 64), is_slow=False),
    case(filtered, 1, ("F", 3, 4096), ("F", 4096)),
    case(filtered, 1, ("D", 3, 360), ("D", 360)),
    case(filtered, 1, ("F", 3, 101), ("F", 101)),
    case(filtered_reals, 1, ("f", 5, 64), ("F", 64), is_slow=False),
    case(filtered_reals, 1, ("f", 5, 45), ("F", 45)),
    case(power, 1, ("F", 2, 3, 64), ("f", 3, 64)),
    case(power, 2, ("F", 2, 2**15), ("f", 2**15)),
    case(parts, 1, ("f", 5, 64), ("f", 64)),
    case(padded, 1, ("h", 5, 21), ("F", 33)),
    case(convolved, 1, ("f", 5, 101), ("F", 129)),
    case(low_half, 1, ("f", 5, 256), ("f", 77)),
    case(low_half, 2, ("f", 2, 49_152), ("f", 9999)),
    case(resampled, 1, ("F", 5, 64), ("F", 13)),
    case(cut_and_kept, 2, ("F", 5, 64), ("F", 13)),
    case(kept, 1, ("F", 5, 64), ("F", 64)),
    case(updated, 1, ("F", 5, 64), ("F", 64)),
    case(columns, 1, ("F", 64, 19), ("F", 64)),
    case(split_steps, 1, ("F", 5, 64), ("F", 64)),
    case(two_spectra, 2, ("F", 5, 64), ("F", 64)),
    case(read_twice, 2, ("F", 5, 64), ("F", 64)),
    case(mirrored, 2, ("F", 5, 64), ("F", 64)),
    case(shifted_in_place, 2, ("F", 300, 64), ("F", 64)),
    case(overwritten, 3, ("F", 5, 64), ("F", 64)),
]


def listed(results):
    return results if isinstance(results, tuple) else (results,)


@pytest.mark.parametrize(("program", "kernels", "operands"), CASES)
def test_program(device, program, kernels, operands):
    need_dtype(device, np.dtype(operands[0][0]))
    hosts = [random(generator(shape), shape, np.dtype(code).name) for code, *shape in operands]
    expected = listed(program(np, *[host.copy() for host in hosts]))
    with ws.eager():
        apart = listed(program(ws, *[ws.array(host) for host in hosts]))
    arrays = [ws.array(host) for host in hosts]
    ws.synchronize()
    with ws.trace(quiet=True) as trace:
        fused = listed(program(ws, *arrays))
        ws.evaluate()
    assert sum(entry.kind == "kernel" for entry in trace.entries) == kernels
    for together, alone, wanted in zip(fused, apart, expected, strict=True):
        assert together.get().tobytes() == alone.get().tobytes()
        assert together.dtype == wanted.dtype
        bound = 20 * np.finfo(wanted.dtype).eps * abs(wanted).max()
        np.testing.assert_allclose(together.get(), wanted, 0, bound)
