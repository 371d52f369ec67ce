"""Installing and freezing, each into a clean environment outside the checkout.

These download packages, and so run only where "packages" are required. NVIDIA's are a gigabyte
each, and are left to `make test-install`.
"""

import os
import shutil
import tarfile
import zipfile

import numpy as np
import pytest
from test_nvrtc import FAKE

import warpsmith as ws
from support import REQUIRED, ROOT, run, run_python

pytestmark = pytest.mark.skipif(
    "packages" not in REQUIRED, reason="it needs a package index; make test-install runs it"
)

CLEAN = {"PYTHONPATH": None, "CMAKE_BUILD_PARALLEL_LEVEL": os.cpu_count()}
THRESHOLD = ROOT / "examples/threshold/threshold.py"

# Native, or with an argument in PyCUDA's style.
SCRIPT = """
import sys
import numpy as np
import warpsmith as ws
import warpsmith.compat

if len(sys.argv) == 1:
    x = ws.fuse(lambda x: x * x)(ws.arange(3))
    ws.Module("__global__ void k(long long *x) { x[threadIdx.x] += 1; }")["k"](x, size=3)
    print(np.sum(x).item(), x)
else:
    warpsmith.compat.install()
    import pycuda.autoinit
    from pycuda import compiler, gpuarray

    x = gpuarray.to_gpu(np.complex64([1j, 2]))
    source = "#include <pycuda-complex.hpp>\\n"
    source += "__global__ void k(pycuda::complex<float> *x) { x[0] *= x[0]; }"
    compiler.SourceModule(source).get_function("k")(x, block=(1, 1, 1))
    print((2 * x).get().real)
"""

# Under the driver's double nothing runs, but all is compiled.
HEADERS = """
import re
import warpsmith as ws

ws.Module('''#include <cuda_fp16.h>
#include <cuda_bf16.h>
#include <cooperative_groups.h>
#include <mma.h>
#include <cuda/std/type_traits>
#include <cub/block/block_reduce.cuh>
__global__ void k(__half *x) { *x = __float2half(cuda::std::is_same<int, int>::value); }''')["k"]
x = ws.ones((1024, 1024), ws.float32)
ws.sort(ws.sum(ws.sin(x), axis=0))
with ws.record():  # loads cuBLAS, which could not start on the double
    x @ x
print(*{line.split()[-1] for line in open("/proc/self/maps") if re.search("nvrtc|cublas", line)})
"""


def install(folder, *arguments):
    """Installs into a new, empty environment, and gives the folder of its programs."""
    run_python("-m", "venv", "--without-pip", folder)
    pip = ["-m", "pip", "--python", folder / "bin/python", "install", "--quiet", "--no-compile"]
    run_python(*pip, *arguments, **CLEAN)
    return folder / "bin"


def check_the_main_job(programs, folder):
    image = np.float32([[1, np.nan], [5, 3]])
    np.save(folder / "in.npy", image)
    for device in ws.devices():
        files = folder / "in.npy", folder / f"{device.kind}.npy"
        run(programs / "warpsmith", "run", THRESHOLD, *files, 2, device, **CLEAN)
        np.testing.assert_array_equal(np.load(files[1]), [[0, 0], [5, 3]])


def freeze(programs, script, folder):
    """Gives the program, in a place where it was not built."""
    (folder / "app.py").write_text(script)
    places = [f"--{kind}path={folder / kind}" for kind in ("dist", "work", "spec")]
    run(programs / "pyinstaller", *places, folder / "app.py", **CLEAN)
    moved = shutil.move(folder / "dist/app", folder / "elsewhere")
    drivers = ("libcuda.", "libnvidia-", "libOpenCL", "libpocl")
    assert not [path for path in moved.rglob("*") if path.name.startswith(drivers)]
    return moved / "app"


def build_wheel(folder):
    """By way of an sdist."""
    code = "import os, sys; from scikit_build_core import build; os.chdir(sys.argv[1])\n"
    run_python("-c", f"{code}build.build_sdist(sys.argv[2])", ROOT, folder)
    (sdist,) = folder.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        assert not [name for name in archive.getnames() if name.endswith((".so", ".o"))]
    run_python("-m", "pip", "wheel", "--no-deps", "--no-cache-dir", "-w", folder, sdist, **CLEAN)
    (wheel,) = folder.glob(f"warpsmith-{ws.__version__}-*.whl")
    return wheel


@pytest.mark.slow
def test_an_sdist_gives_a_wheel_that_installs_and_freezes(tmp_path):
    wheel = build_wheel(tmp_path)
    assert wheel.stat().st_size < 5e6
    with zipfile.ZipFile(wheel) as archive:
        assert {"warpsmith/py.typed", "warpsmith/_core.pyi"} <= set(archive.namelist())
        assert sum(name.endswith(".so") for name in archive.namelist()) == 1
    programs = install(tmp_path / "environment", wheel, "pyinstaller")
    check_the_main_job(programs, tmp_path)

    (tmp_path / "typed.py").write_text("import warpsmith as ws\nname: str = ws.ones(3).ndim\n")
    options = ["--python-executable", programs / "python", f"--cache-dir={tmp_path / 'mypy'}"]
    checked = run_python("-m", "mypy", *options, tmp_path / "typed.py", check=False, **CLEAN)
    assert 'expression has type "int"' in checked.stdout

    app = freeze(programs, SCRIPT, tmp_path)
    shutil.rmtree(tmp_path / "environment")
    assert run(app, **CLEAN).stdout == "8 [1 2 5]\n"
    assert run(app, "pycuda", **CLEAN).stdout == "[-2.  4.]\n"


@pytest.mark.slow
def test_pip_installs_from_git(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    quickly = "--config-settings=cmake.build-type=Debug"
    programs = install(tmp_path / "environment", "--no-cache-dir", quickly, f"git+{ROOT.as_uri()}")
    check_the_main_job(programs, tmp_path)


@pytest.mark.skipif("extras" not in REQUIRED, reason="it is large; make test-install runs it")
@pytest.mark.parametrize("major", [12, 13])
def test_an_extra_needs_only_the_driver(tmp_path, major):
    probe = f"import ctypes; ctypes.CDLL('libnvrtc.so.{major}')"
    if not run_python("-c", probe, check=False, LD_LIBRARY_PATH=None).returncode:
        pytest.skip(f"the system's own NVRTC {major} would be found first")
    wheel = build_wheel(tmp_path)
    programs = install(tmp_path / "environment", f"{wheel}[cuda{major}]", "pyinstaller")
    app = freeze(programs, HEADERS, tmp_path)
    bare = {**CLEAN, **FAKE, "FAKE_CUDA_VERSION": 1000 * major + 90, "PATH": tmp_path / "none"}
    bare |= {"CUDA_HOME": None, "LD_LIBRARY_PATH": None, "WARPSMITH_CACHE_SIZE": 0}
    for command in ([programs / "python", "-c", HEADERS], [app]):
        loaded = run(*command, **bare).stdout.split()
        assert any("libnvrtc.so" in path for path in loaded)
        assert any("libcublas.so" in path for path in loaded)
        assert all(path.startswith(str(tmp_path)) for path in loaded)
    shutil.rmtree(tmp_path)
