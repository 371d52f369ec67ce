"""What the tests share."""

import importlib
import os
import re
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest

import warpsmith as ws

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("WARPSMITH_BUILD", ROOT / "build"))
REQUIRED = set(filter(None, os.environ.get("WARPSMITH_TEST_REQUIRE", "").split(",")))

# Test files borrow from each other, also in the processes that they start.
FOLDERS = sorted({str(file.parent) for file in (ROOT / "tests/python").rglob("*.py")})

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = ["bool", *INTEGERS, "float16", "float32", "float64", "complex64", "complex128"]

UNARY = ["negative", "positive", "abs", "square", "sqrt", "bitwise_invert", "logical_not"]
UNARY += ["isnan", "isinf", "isfinite"]
COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
BINARY = ["add", "subtract", "multiply", "divide", "floor_divide", "remainder", "pow"]
BINARY += ["maximum", "minimum", "bitwise_left_shift", "bitwise_right_shift", *COMPARISONS]
BINARY += [f"{kind}_{op}" for kind in ("bitwise", "logical") for op in ("and", "or", "xor")]

# Each takes a function that makes an array of a shape, and gives the two inputs and the output of
# an addition. Together they reach every path of the elementwise planner.
LAYOUTS = {
    "contiguous": lambda new: (new(5003), new(5003), new(5003)),
    "shifted inputs": lambda new: (new(5003)[1:-2], new(5003)[3:], new(5000)),
    "shifted output": lambda new: (new(5003)[3:], new(5000), new(5003)[3:]),
    "reversed and stepped": lambda new: (new(3000)[::-1], new(6000)[::2], new(9000)[::-3]),
    "row": lambda new: (new(70, 64), new(64), new(70, 64)),
    "odd row": lambda new: (new(70, 61), new(61), new(70, 61)),
    "short row and column": lambda new: (new(3), new(1500, 1), new(1500, 3)),
    "inner window": lambda new: (new(70, 67)[1:, 2:], new(69, 65), new(71, 67)[1:-1, 1:-1]),
    "aligned window": lambda new: (new(50, 96)[:, 32:], new(), new(50, 80)[:, :64]),
    "transposed": lambda new: (new(144, 272), new(272, 144).T, new(144, 272)),
    "odd transposed": lambda new: (new(131, 67).T, new(131, 67)[::-1].T, new(67, 131)),
    "wide odd transposed": lambda new: (new(133, 255), new(255, 133).T, new(133, 255)),
    "shifted transposed": lambda new: (new(259, 70)[1:, 3:].T, new(258), new(67, 272)[:, 14:]),
    "padded transposed": lambda new: (new(80, 48)[:, :37].T, new(80), new(37, 80)),
    "channels first": lambda new: (new(96, 80, 3).transpose(2, 0, 1), new(), new(3, 96, 80)),
    "odd channels first": lambda new: (new(2111, 5).T, new(5, 1), new(5, 2111)),
    "channels last": lambda new: (new(3, 40, 50).transpose(1, 2, 0), new(3), new(40, 50, 3)),
    "three orders": lambda new: (
        new(48, 35, 32).T,
        new(32, 48, 35).transpose(0, 2, 1),
        new(32, 35, 48),
    ),
    "column-major output": lambda new: (new(40, 96), new(96, 40).T, new(96, 40).T),
}


def generator(*key):
    """A generator whose seed follows from the test's parameters."""
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def random(rng, shape, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind in "iu":
        return np.asarray(
            rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, True)
        )
    values = 8 * rng.standard_normal(shape)
    return np.asarray(
        values + 8j * rng.standard_normal(shape) if dtype.kind == "c" else values, dtype
    )


def special(dtype):
    """Values at which arithmetic tends to go wrong."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        values = [0, 1, 2, 3, 7, 8, 63, 64, info.max - 1, info.max, -1, -2, -7, info.min]
        return np.array([value for value in values if value >= info.min], dtype)
    if dtype.kind == "c":
        return np.array([0, 1, -1, 1j, -2j, 2, 1 + 1j, 1 - 2j, complex(np.nan, 1)], dtype)
    info = np.finfo(dtype)
    tiny = [info.smallest_normal, info.smallest_subnormal]
    return np.array([0, -0.0, 1, -1, 2, 0.1, -2.5, np.inf, -np.inf, np.nan, info.max, *tiny], dtype)


def need_dtype(device, dtype):
    if not device.supports(dtype):
        pytest.skip("NumPy's result is float64; test_without_float64.py has ours")


def assert_same(actual, expected, ulps=0):
    """The shape, dtype and values are NumPy's; exactly so, and in the sign of zero, by default."""
    assert isinstance(actual, ws.Array)
    host, expected = actual.get(), np.asarray(expected)
    need_dtype(actual.device, expected.dtype)
    assert (host.shape, host.dtype) == (expected.shape, expected.dtype)
    if ulps and host.dtype.kind in "fc":
        info = np.finfo(host.dtype)
        with np.errstate(all="ignore"):
            np.testing.assert_allclose(host, expected, ulps * info.eps, info.smallest_normal)
        return
    np.testing.assert_array_equal(host, expected)
    if host.dtype.kind == "f":
        np.testing.assert_array_equal(np.signbit(host[host == 0]), np.signbit(expected[host == 0]))


def blocks(page, language):
    """The code of a page of the manual."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def need(name):
    """Imports a package, or skips the test. Where "packages" are required, it fails instead."""
    return importlib.import_module(name) if "packages" in REQUIRED else pytest.importorskip(name)


def run(*command, check=True, **environment):
    """Run a program, with environment variables added or, where None, removed."""
    merged = {**os.environ, **environment}
    result = subprocess.run(
        [str(part) for part in command],
        env={name: str(value) for name, value in merged.items() if value is not None},
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def run_python(*arguments, **options):
    return run(sys.executable, *arguments, **options)


def run_script(script, **options):
    return run_python("-c", f"import numpy as np, warpsmith as ws\n{script}", **options)


def kernel_source(device, parameters, body, prefix=""):
    """A kernel k in the device's language, in which i is the thread's index.

    The body is on line 2. GLOBAL stands before a pointer's type.
    """
    if device.kind == "opencl":
        head, index, space = "kernel void", "get_global_id(0)", "global "
    else:
        head, index, space = "__global__ void", "blockIdx.x * blockDim.x + threadIdx.x", ""
    source = f"{prefix} {head} k({parameters}) {{ int i = {index};\n{body};\n}}"
    return source.replace("GLOBAL ", space)


def make_kernel(parameters, body, prefix="", **options):
    return ws.Module(kernel_source(ws.default_device(), parameters, body, prefix), **options)["k"]
