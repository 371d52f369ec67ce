"""Whole programs that import pycuda, and its and CuPy's sources through NVRTC."""

import importlib.util
import json

import pytest
from compat_support import PEER

from support import BUILD, REQUIRED, ROOT, run_python

TUTORIAL = """
import pycuda.autoinit, numpy as np
import pycuda.driver as cuda
from pycuda import gpuarray
from pycuda.compiler import SourceModule
import warpsmith.compat.pycuda.driver
assert cuda is warpsmith.compat.pycuda.driver is pycuda.driver

a = np.arange(4, dtype=np.float32)
twice = SourceModule("__global__ void f(float *a) { a[threadIdx.x] *= 2; }").get_function("f")
twice(cuda.InOut(a), block=(4, 1, 1))
print(pycuda.autoinit.device.name(), gpuarray.sum(gpuarray.to_gpu(a) + 1))
"""

FAULT = """
import pycuda.autoinit, numpy as np
import pycuda.driver as cuda
from pycuda.compiler import SourceModule
source = '''__global__ void wild(float *a, long i) {
  a[i] = 1;
}'''
try:
    SourceModule(source).get_function("wild")(cuda.mem_alloc(64), INDEX, block=(1, 1, 1))
    cuda.Context.synchronize()
except cuda.LogicError as error:
    print(error)
"""

REIKNA = """
import numpy as np
from reikna import cluda
from reikna.algorithms import Reduce, Transpose, predicate_sum
from reikna.fft import FFT

thread = cluda.cuda_api().Thread.create()
a = np.random.default_rng(0).random((24, 64), np.float32)
x, z = thread.to_device(a), thread.to_device(a.astype(np.complex64))
program = thread.compile('''
KERNEL void square(GLOBAL_MEM float *y, GLOBAL_MEM float *x) {
  const SIZE_T i = get_global_id(0);
  y[i] = x[i] * x[i];
}''')
y = thread.empty_like(x)
program.square(y, x, global_size=a.size)
assert np.array_equal((y + x).get(), a * a + a) and type(y + x) is type(x)
assert np.array_equal(x[2:5].get(), a[2:5]) and np.array_equal(x.copy().get(), a)
for computation, argument, expected in [
    (Transpose(x), x, a.T),
    (Reduce(x, predicate_sum(a.dtype)), x, a.sum()),
    (FFT(z), z, np.fft.fft2(a)),
]:
    compiled = computation.compile(thread)
    out = thread.empty_like(compiled.parameter.output)
    compiled(out, argument)
    np.testing.assert_allclose(out.get(), expected, 1e-4, 1e-3)
"""

KERNEL_TUNER = """
import numpy as np
from kernel_tuner import run_kernel, tune_kernel

source = '''
__constant__ float scale[1];
texture<float, 2> table;
__global__ void add(float *c, float *a, int n) {
  int i = blockIdx.x * block_size_x + threadIdx.x;
  if (i < n) c[i] = a[i] * scale[0] + tex2D(table, 1, 0);
}'''
a = np.arange(1000, dtype=np.float32)
arguments = [np.zeros_like(a), a, np.int32(a.size)]
memory = {"cmem_args": {"scale": np.float32([2])}}
memory["texmem_args"] = {"table": np.float32([[0, 7]])}
results, _ = tune_kernel(
    "add", source, a.size, arguments, {"block_size_x": [32, 128]}, lang="PyCUDA",
    answer=[2 * a + 7, None, None], iterations=2, quiet=True, **memory,
)
assert len(results) == 2 and all(result["time"] > 0 for result in results)
c = run_kernel("add", source, a.size, arguments, {"block_size_x": 32}, lang="PyCUDA", **memory)[0]
assert np.array_equal(c, 2 * a + 7)
"""

# Kernels compile there but do not run, so the tests' own comparisons fail.
THROUGH_NVRTC = """
import contextlib, pathlib, sys, tempfile
import test_pycuda_kernels as k, test_pycuda_snippets as s, test_pycuda_textures as t
s.same = lambda *arguments: None
k.kernel("mixed")
t.module(t.SOURCE).get_texref("plane")
for name in dir(s):
    if name.startswith("test_"):
        with contextlib.suppress(AssertionError):
            getattr(s, name)()
with contextlib.suppress(AssertionError), tempfile.TemporaryDirectory() as folder:
    k.test_options_headers_and_complex_numbers(pathlib.Path(folder))

import test_pycuda_helpers as h
h.same = s.same
h.compiler.SourceModule(h.Text()), h.compiler.compile(h.Text())
h.test_the_portable_macros(), h.test_reduction_kernels()
h.test_elementwise_kernels_that_a_library_launches()
h.test_a_linear_combination_with_a_factor_on_the_device()
points = h.curandom.Sobol64RandomNumberGenerator(h.gpuarray.zeros((2, 64), "i8"))
points.gen_normal(4, "f4"), points.gen_poisson(4, "u4", 3)

import test_cupy_kernels as c
c.same = s.same
for name, test in vars(c).items():
    if name.startswith("test_"):
        test(*[None] * test.__code__.co_argcount)
"""


def run(tmp_path, device, script, *options):
    (tmp_path / "script.py").write_text(script)
    return run_python(
        "-m", "warpsmith", "run", "--device", device, *options, tmp_path / "script.py"
    )


def test_a_script_runs_unchanged(tmp_path, cuda_device):
    result = run(tmp_path, cuda_device, TUTORIAL)
    assert (result.stdout, result.stderr) == (f"{cuda_device.name} 16.0\n", "")


def test_nothing_is_replaced_until_install():
    script = """
import importlib.util, sys, warpsmith
assert not any("compat" in name for name in sys.modules if name.startswith("warpsmith"))
import warpsmith.compat
spec = importlib.util.find_spec("pycuda")
assert spec is None or "compat" not in spec.origin
warpsmith.compat.install(), warpsmith.compat.install()
import pycuda._driver, pycuda.driver
assert "compat" in pycuda.__file__ and pycuda._driver.Error is pycuda.driver.Error
assert importlib.util.find_spec("pycuda.nothing") is None
"""
    run_python("-c", script)


def test_a_fault_is_the_packages_own_exception(tmp_path, cuda_device):
    result = run(tmp_path, cuda_device, FAULT.replace("INDEX", "np.int64(2**42)"))
    assert "wild" in result.stdout
    assert not result.stderr


def test_check_mode_gives_the_line(tmp_path, cuda_device):
    report = run(tmp_path, cuda_device, FAULT.replace("INDEX", "16"), "--check").stdout
    assert "wild" in report
    assert "kernel.cu:2" in report
    assert "2 | a[i] = 1;" in report


@pytest.mark.parametrize("library", ["reikna", "kernel_tuner"])
def test_libraries(tmp_path, cuda_device, library):
    if not importlib.util.find_spec(library):
        pytest.skip(f"{library} is not installed")
    run(tmp_path, cuda_device, REIKNA if library == "reikna" else KERNEL_TUNER)


@pytest.mark.skipif(PEER, reason="the real package does not run on the driver's double")
@pytest.mark.slow
def test_nvrtc_takes_the_headers_and_snippets():
    fake = {"WARPSMITH_CUDA_DRIVER": BUILD / "libfake_cuda.so", "WARPSMITH_DEVICE": "cuda"}
    report = json.loads(run_python("-m", "warpsmith", "info", "--json", **fake).stdout)
    if not report["backends"]["cuda"]["available"] and "nvrtc" not in REQUIRED:
        pytest.skip("NVRTC is not installed")
    script = f"import sys; sys.path.insert(0, {str(ROOT / 'tests/python')!r})\n{THROUGH_NVRTC}"
    run_python("-c", script, **fake)
