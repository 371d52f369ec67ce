"""Random programs give the same values deferred, eager and in NumPy.

Their values are small whole numbers, so that no order of summing changes a bit.
"""

import contextlib
import os
import random
import threading

import numpy as np
import pytest

import warpsmith as ws
import warpsmith.fft

SEEDS = range(int(os.getenv("WARPSMITH_TEST_PROGRAMS") or 6))
SHAPES = [(6, 8), (8, 8), (8,), (3, 6, 8), (130, 8), ()]
CUDA = """extern "C" __global__ void flip(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 3 - x[i];
}"""
OPENCL = """__kernel void flip(__global float *x, int n) {
  int i = get_global_id(0);
  if (i < n) x[i] = 3 - x[i];
}"""
DIFFERENCE = ws.Elementwise("T a, T b", "T c", "c = a - b")


class Program:
    """The same seed makes the same calls, whichever library they go to."""

    def __init__(self, xp, seed, flip=None):
        self.xp, self.random, self.flip, self.seen = xp, random.Random(seed), flip, []
        numbers = np.random.default_rng(seed)
        self.arrays = [xp.asarray(numbers.integers(-4, 5, s).astype("f4")) for s in SHAPES]
        self.streams = [ws.Stream() if xp is ws else contextlib.nullcontext() for _ in range(2)]

    def pick(self):
        return self.random.choice(self.arrays[-5:] if self.random.random() < 0.7 else self.arrays)

    def like(self, x):
        """Something that broadcasts to x."""
        for _ in range(12):
            y = self.view() if self.random.random() < 0.5 else self.pick()
            with contextlib.suppress(ValueError):
                if np.broadcast_shapes(x.shape, y.shape) == x.shape:
                    return y
        return x

    def view(self):
        x, kind = self.pick(), self.random.randrange(6)
        if not x.ndim:
            return x
        cuts = [slice(None), slice(1, None), slice(None, -1), slice(None, None, -1)]
        cuts += [slice(None, None, 2), 0]
        key = [self.random.choice(cuts if n > 1 else cuts[:1]) for n in x.shape]
        return x.T if kind == 0 else x[..., None, :] if kind == 1 and x.ndim < 3 else x[*key, ...]

    def tame(self, x):
        return self.xp.fmod(x, 5)

    def value(self):
        xp, x, kind = self.xp, self.pick(), self.random.randrange(19)
        y, axis = self.like(x), self.random.randrange(max(x.ndim, 1))
        if kind < 3:
            return self.tame(self.random.choice([xp.add, xp.multiply, xp.maximum])(x, y))
        if kind == 3:
            return xp.where(x > y, -x, y).astype("i2").astype("f4")
        if kind == 4:
            return self.tame(DIFFERENCE(x, y) if xp is ws else x - y)
        if kind == 5:
            return self.tame(xp.arange(x.size, dtype="f4").reshape(x.shape) + xp.ones_like(x))
        if kind == 6 or not x.ndim:
            return x.copy()
        if kind == 7:
            return xp.roll(-x if axis else x, self.random.choice([1, -1]), axis) - 1
        if kind == 8:
            return self.tame(self.random.choice([xp.sum, xp.max])(x * y, axis))
        if kind == 9:
            return self.tame(x - (x + y).min(-1, keepdims=True) + x.sum(-1, keepdims=True))
        if kind == 10:
            return self.tame(x.sum() - x.max() + abs(x).argmax(axis).astype("f4"))
        if kind == 11:
            return self.tame(xp.cumsum(x + y, axis))
        if kind == 12:
            return xp.take(x.ravel(), (y * 7).astype("i4"), mode="wrap") + 0
        if kind == 13:
            return xp.sort(-x, axis)
        if kind == 14 and x.ndim == 2:
            return self.tame(x @ (x[0] + 1))
        if kind > 15:
            return self.transform(x, y, axis, kind - 16)
        return (-x).reshape(-1)[: x.shape[-1]].copy()

    def transform(self, x, y, axis, kind):
        """Cyclic convolutions, and transforms of four points, are whole numbers once rounded."""
        xp, fft, n = self.xp, self.xp.fft, x.shape[axis]
        if kind == 0:
            z = fft.fft(x - y, 4, axis)
            return self.tame(xp.rint(z.real + 2 * z.imag))
        y = xp.broadcast_to(y, x.shape)
        if kind == 1:
            z = fft.fft(x, axis=axis)
            z *= fft.fft(y, axis=axis)
            return self.tame(xp.rint(fft.ifft(z, axis=axis).real))
        z = fft.irfft(fft.rfft(x + 1, axis=axis) * fft.rfft(y, axis=axis), n, axis)
        x[...] = self.tame(xp.rint(z) + x)
        return x

    def update(self):
        x = self.view()
        y, kind = self.like(x), self.random.randrange(4)
        if kind == 0:
            x[...] = y
        elif kind == 1:
            x[...] = self.tame(y * 2 - self.like(x))
        elif kind == 2:
            x += y
            self.xp.fmod(x, 5, out=x)
        else:
            x[...] = self.random.randrange(5)

    def launch(self):
        x = self.xp.array(-self.pick(), order="C", ndmin=1)
        if self.xp is ws:
            self.flip(x, x.size, size=x.size)
        else:
            x[...] = 3 - x
        self.arrays.append(x)

    def replay(self):
        x = self.pick()
        y = self.like(x)
        with ws.record() if self.xp is ws else contextlib.nullcontext() as recording:
            x[...] = self.tame(x * 2 + y)
        if recording:
            recording.replay()

    def exchange(self):
        x = self.pick()
        self.arrays.append(ws.from_dlpack(x) if self.xp is ws and x.device.kind == "cpu" else x)

    def step(self):
        chance = self.random.random()
        if chance < 0.42:
            self.arrays.append(self.xp.asarray(self.value())[...].copy())
        elif chance < 0.50:
            self.arrays.append(self.view())
        elif chance < 0.72:
            self.update()
        elif chance < 0.88:
            if len(self.arrays) > len(SHAPES):
                del self.arrays[self.random.randrange(len(SHAPES), len(self.arrays))]
        elif chance < 0.91:
            self.look(self.pick())
        elif chance < 0.94:
            with self.random.choice(self.streams):
                self.step()
        elif chance < 0.96:
            thread = threading.Thread(target=self.step_on, args=[ws.default_device()])
            thread.start()
            thread.join()
        else:
            self.random.choice([self.launch, self.replay, self.exchange])()

    def step_on(self, device):
        with device:
            self.step()

    def look(self, x):
        self.seen.append(x.get() if self.xp is ws else x.copy())

    def run(self, steps):
        for _ in range(steps):
            self.step()
        for x in self.arrays:
            self.look(x)
        return self.seen


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_random_program(device, seed):
    flip = ws.Module(OPENCL if device.kind == "opencl" else CUDA)["flip"]
    expected = Program(np, seed).run(40)
    with ws.eager():
        runs = [Program(ws, seed, flip).run(40)]
    runs += [Program(ws, seed, flip).run(40) for _ in range(2)]  # small work fuses the second time
    for seen in runs:
        assert len(seen) == len(expected)
        for got, wanted in zip(seen, expected, strict=True):
            np.testing.assert_array_equal(got, wanted, strict=True)
