"""Every family of kernel, with compilers other than the default devices' own.

.ci/run installs them below the folder that WARPSMITH_TEST_TOOLS names.
"""

import json
import os
import shutil
from pathlib import Path

import pytest

from support import BUILD, REQUIRED, run_python, run_script

TOOLS = Path(os.environ.get("WARPSMITH_TEST_TOOLS", BUILD / "tools"))
FAMILIES = Path(__file__).parents[1] / "kernel_families.py"
FAKE = {"WARPSMITH_CUDA_DRIVER": BUILD / "libfake_cuda.so", "WARPSMITH_DEVICE": "cuda"}
NVRTC_11 = "cuda11/lib/libnvrtc.so.11.2"
NVRTC_12 = "cuda12/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"


def tool(path):
    if not (TOOLS / path).exists():
        (pytest.fail if "compilers" in REQUIRED else pytest.skip)(f"{path} is not in {TOOLS}")
    return TOOLS / path


def report(**environment):
    return json.loads(run_python("-m", "warpsmith", "info", "--json", **environment).stdout)


def check_families(name, **environment):
    environment = {
        "WARPSMITH_DEVICE": "opencl",
        "WARPSMITH_CLBLAST": "none",
        "OCL_ICD_FILENAMES": None,
        **environment,
    }
    assert name in run_script("print(ws.default_device().attributes)", **environment).stdout
    assert int(run_python(FAMILIES, "check", **environment).stdout) > 80


@pytest.mark.slow
def test_intels_opencl():
    libraries = tool("intel/lib")
    check_families(
        "Intel(R) OpenCL",
        OCL_ICD_VENDORS=tool("intel/etc/OpenCL/vendors"),
        LD_PRELOAD=libraries / "libstdc++.so.6",
    )


def test_a_new_gcc_keeps_the_test_of_an_infinite_operand():
    script = """
body = "r = 2; if (y >= 1) { float q = x / y; if (!(q < 1)) r = x < 0; }"
x, y = ws.asarray([-ws.inf, 1, 4], "f4"), ws.asarray([ws.inf, 2, 2], "f4")
print(ws.Elementwise("float32 x, float32 y", "int32 r", body)(x, y))
source = "__global__ void k(float *xs, float *ys, int *rs) { int i = threadIdx.x, r;"
source += "float x = xs[i], y = ys[i];" + body + "rs[i] = r; }"
ws.Module(source)["k"](x, y, r := ws.empty(3, "i4"), size=3)
print(r)
"""
    result = run_script(script, WARPSMITH_DEVICE="cpu", WARPSMITH_CXX=tool("gcc/bin/g++"))
    assert result.stdout == "[1 2 0]\n" * 2


@pytest.mark.parametrize(
    ("nvrtc", "architecture"), [(NVRTC_11, 86), (NVRTC_12, 52), (NVRTC_12, 75), (NVRTC_12, 120)]
)
@pytest.mark.slow
def test_nvrtc_compiles_for_other_gpus(nvrtc, architecture):
    environment = {
        **FAKE,
        "WARPSMITH_NVRTC": tool(nvrtc),
        "FAKE_CUDA_ARCHITECTURE": architecture,
        "WARPSMITH_CUBLAS": "none",
    }
    assert int(run_python(FAMILIES, "compile", **environment).stdout) > 80
    script = """
source = "#include <curand_kernel.h>\\n#include <cuda_fp16.h>\\n"
source += "template <class T> __global__ void k(T *x) {"
source += "curandState s; curand_init(1, 2, 0, &s); *x = curand(&s); }"
ws.Module(source)["k<float>"](ws.empty(1, "f4"), size=1)
"""
    run_script(script, **environment)


@pytest.mark.parametrize(("architecture", "most"), [(52, 48), (75, 64), (120, 99)])
def test_each_gpu_has_its_own_shared_memory(architecture, most):
    script = f"""
import pytest
source = "__global__ void k(float *x) {{ __shared__ float s[256];"
source += "s[threadIdx.x] = *x; __syncthreads(); *x = s[9]; }}"
kernel, x = ws.Module(source)["k"], ws.empty(1, "f4")
assert kernel.shared_bytes >= 1024
kernel(x, size=256, shared={most} * 1024 - kernel.shared_bytes)
with pytest.raises(ValueError, match="shared"):
    kernel(x, size=256, shared={most} * 1024)
"""
    run_script(script, **FAKE, WARPSMITH_NVRTC=tool(NVRTC_12), FAKE_CUDA_ARCHITECTURE=architecture)


def test_an_old_gpu_gets_the_toolkit_that_knows_it():
    if "NVRTC 13" not in report(**FAKE)["backends"]["cuda"]["log"]:
        pytest.skip("NVRTC 13 is not installed")
    old = {**FAKE, "FAKE_CUDA_ARCHITECTURE": 61}
    alone = report(**old)["backends"]["cuda"]
    assert alone["available"] or "nvidia-cuda-nvrtc-cu12" in alone["remedy"]
    both = {**old, "PYTHONPATH": f"{tool('cuda12')}:{os.environ.get('PYTHONPATH', '')}"}
    assert "NVRTC 12" in report(**both)["backends"]["cuda"]["log"]
    assert "so.13" not in run_script("ws.ones(3) + 1; print(ws.blas_library())", **both).stdout


@pytest.mark.parametrize("has_loader", [True, False])
def test_pocl_from_pip_is_listed(tmp_path, has_loader):
    environment = {"PYTHONPATH": f"{tool('pocl')}:{os.environ.get('PYTHONPATH', '')}"}
    environment |= {"OCL_ICD_VENDORS": tmp_path, "OCL_ICD_FILENAMES": None}
    if not has_loader:  # the first files of these names that are found do not load
        for name in ("libOpenCL.so.1", "libOpenCL.so"):
            shutil.copy(BUILD / "libbench_native.so", tmp_path / name)
        environment["LD_LIBRARY_PATH"] = tmp_path
    script = """
x = ws.asarray([11, 12, 13], device="opencl")
print(x.device.attributes["platform_version"])
try:
    print(x.sum())
except ws.CompileError as error:
    print(error)
"""
    version, result = run_script(script, **environment).stdout.split("\n", 1)
    assert version.startswith("OpenCL 3.0 PoCL 3.0")
    if "unknown target CPU" in result:
        pytest.skip("it is listed, but its LLVM is older than this processor, and compiles nothing")
    assert result == "36\n"
