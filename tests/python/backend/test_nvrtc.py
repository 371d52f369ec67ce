"""The cuda back end without a GPU: the real NVRTC, over a test double of the driver.

Kernels compile but do not run, so these tests see no values. Each runs in its own process, which
calls one of the functions below.
"""

import contextlib
import json
import sys

import numpy as np
import pytest
from test_check_mode import OTHERS
from test_kernels import BAD_ARGUMENTS, CUDA, ONE, check_resolved_types
from test_modules import HEADERS, MINE, OVERLOADS, VARIABLES, WHERE_CUDA
from test_textures import CUDA as SAMPLE

import warpsmith as ws
from support import BINARY, BUILD, DTYPES, LAYOUTS, REQUIRED, ROOT, UNARY, run_python

FAKE = {"WARPSMITH_CUDA_DRIVER": BUILD / "libfake_cuda.so", "WARPSMITH_DEVICE": "cuda"}


def operations():
    for dtype in ("bool", "int8", "uint64", "float16", "float64", "complex64"):
        x = ws.empty(100, dtype)
        for name in [*UNARY, *BINARY]:
            with contextlib.suppress(TypeError):
                getattr(ws, name)(*[x] * (1 if name in UNARY else 2))
        ws.where(x, x, True)
        ws.arange(2, dtype=dtype)
    for dtype in DTYPES:
        ws.empty(100, dtype).astype("float16").astype(dtype)


def layouts():
    for dtype in ("uint8", "float32", "complex128"):
        for layout in LAYOUTS.values():
            ws.add(*layout(lambda *shape, dtype=dtype: ws.empty(shape, dtype)))
    ws.empty(41, "uint8")[1:].view("float32").fill(1)
    huge = ws.empty((2, 2**31), "uint8")
    huge + huge[0]


def sources():
    body = "y = max(abs(x), 1) + pow(x, 2) + sqrtf(x) + fma(x, x, 1) + isnan(x) + half(x)"
    for dtype in ("int64", "float16", "float64"):
        ws.Elementwise("T x", "T y", body, preamble="T half(T v) { return v / 2; }")(
            ws.empty(9, dtype)
        )
    ws.Elementwise("T z", "T y", "y = cmul(exp(z), abs(z))")(ws.empty(9, "complex64"))
    ws.Elementwise(
        "T x", "T y", "size_t i = x; y = t[i] * FLT_MAX", preamble="CONSTANT float t[] = {1, 2};"
    )(ws.empty(9))
    check_resolved_types()
    module, x = ws.Module(CUDA), ws.empty(1, "int32")
    module["plain"](x, 1, x, **ONE)
    module["scale<int, 3>"](x, 2, **ONE)
    module["set_five"](x, **ONE)
    kernel = ws.Module("__global__ void k(float *a, int n) {}")["k"]
    for arguments, error, words in BAD_ARGUMENTS:
        with pytest.raises(error, match=words):
            kernel(*arguments(ws.asarray(np.zeros((4, 4), "float32"))), **ONE)
    with pytest.raises(ws.CompileError, match=r"kernel\.cu\(2\).*nowhere"):
        ws.Module("__global__ void k() {\n nowhere; }", defines={"N": 1})


def modules():
    module, x = ws.Module(WHERE_CUDA), ws.empty(1, "int32")
    module["mark"](x, x, size=1001)
    module = ws.Module(VARIABLES)
    assert module.symbol("table").dtype == np.float32
    module["look_up<int>"](x, size=7, block=4)
    texture = ws.Texture(ws.empty((4, 4, 2), "float32"), channels=2)
    ws.Module(SAMPLE)["sample<float2, 2>"](None, None, texture, size=1001)
    ws.Module(HEADERS.replace('#include "mine.h"', MINE))["k"](None, 1, **ONE)
    ws.Module(OVERLOADS)["max"](x, 3, size=3, block=4)
    for path in (ROOT / "tests" / "kernels").iterdir():
        ws.Module(path.read_text())
    kernel = ws.Module(module.binary)["scale"]
    assert kernel.signature == "scale(8 bytes, 4 bytes)"
    kernel(x, 1.5, size=96)
    with pytest.raises(ValueError, match="whole cubin"):
        ws.Module(module.binary[:-100])


def rehearsal():
    """In check mode. The fake driver's memory holds what was uploaded."""
    module, x = ws.Module(OTHERS), ws.asarray([1, 2], "int32")
    texture = ws.Texture(np.int32([0, 100]))
    module["halo"](x[1:], texture, size=1)
    with pytest.raises(ws.KernelFault, match=r"kernel\.cu:5.*offset -4 of parameter 1"):
        module["halo"](x, texture, size=1)
    with pytest.warns(RuntimeWarning, match="without its source"):
        ws.Module(module.binary)["scale"](x, 1.5, size=1)


@pytest.fixture(scope="module")
def report():
    found = json.loads(
        run_python("-m", "warpsmith", "info", "--json", FAKE_CUDA_LACKS=10, **FAKE).stdout
    )
    if not found["backends"]["cuda"]["available"]:
        (pytest.fail if "nvrtc" in REQUIRED else pytest.skip)("NVRTC is not installed")
    return found


@pytest.mark.parametrize(
    ("name", "programs"), [("operations", 150), ("layouts", 35), ("sources", 7), ("modules", 9)]
)
def test_generated_cuda_compiles(report, name, programs):
    assert int(run_python(__file__, name, **FAKE).stdout) >= programs


def test_check_mode_rehearses_on_the_cpu(report):
    run_python(__file__, "rehearsal", WARPSMITH_CHECK=1, **FAKE)


def test_a_missing_attribute_is_left_out(report):
    attributes = report["devices"][0]["attributes"]
    assert "warp_size" not in attributes
    assert attributes["max_threads_per_block"] == 1024


if __name__ == "__main__":
    with ws.eager():
        globals()[sys.argv[1]]()
    print(sum(ws.cache_info()[:2]))
