"""The replacements in child processes, in metadata, and in an environment."""

import importlib
import os
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support import run, run_python

VERSIONS = "import importlib.metadata as m; print(*map(m.version, ['pycuda', 'pyopencl', 'cupy']))"
CHILDREN = """
import multiprocessing, subprocess, sys

def total():
    import cupy, cupyx, pycuda.driver, pyopencl.array
    return int(cupy.arange(4).sum())

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(total), flush=True)
    subprocess.run([sys.executable, "-c", "import pycuda.driver as d; print(d.__name__)"])
"""


def warpsmith_run(*words, **options):
    return run_python("-m", "warpsmith", "run", "--device", "cpu", *words, **options)


def test_children_have_the_replacements(tmp_path):
    (tmp_path / "parent.py").write_text(CHILDREN)
    assert warpsmith_run(tmp_path / "parent.py").stdout == "6\nwarpsmith.compat.pycuda.driver\n"


def test_code_runs_as_main_with_its_arguments():
    code = "import sys, __main__; x = 3; print(__name__, __main__.x, sys.argv)"
    assert warpsmith_run("-c", code, "--a", "b").stdout == "__main__ 3 ['-c', '--a', 'b']\n"


def test_cupys_modules_have_warpsmiths_functions():
    code = """import warpsmith.scipy.ndimage as own, cupy, cupyx.scipy.ndimage
from cupy.fft import fft
from cupyx.jit import rawkernel
from cupyx.scipy.sparse.linalg import cg
assert cupyx.scipy.ndimage.label is own.label and fft is __import__("warpsmith").fft.fft
assert cupyx.scipy.get_array_module(cupy.ones(1)) is cupyx.scipy
print(cupy.get_array_module(cupy.ones(1)).__name__)"""
    assert warpsmith_run("-c", code).stdout == "cupy\n"


def test_the_metadata_has_the_versions():
    pycuda, pyopencl, cupy = (
        importlib.import_module(f"warpsmith.compat.{name}")
        for name in ("pycuda", "pyopencl", "cupy")
    )
    expected = [pycuda.VERSION_TEXT, pyopencl.VERSION_TEXT, cupy.__version__]
    assert warpsmith_run("-c", VERSIONS).stdout.split() == expected


def test_a_package_can_be_kept(tmp_path):
    (tmp_path / "cupy.py").write_text("print('real')")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    code = "import pycuda, cupy"
    assert warpsmith_run("--keep", "cupy", "-c", code, PYTHONPATH=path).stdout == "real\n"
    assert warpsmith_run("-c", code, PYTHONPATH=path).stdout == ""


@pytest.fixture
def environment(tmp_path):
    """The interpreter and the packages' folder of one that has only NumPy and Warpsmith."""
    venv.create(tmp_path)
    folders = {"base": tmp_path, "platbase": tmp_path}
    packages = Path(sysconfig.get_path("purelib", "venv", folders))
    for name in ("numpy", "warpsmith"):
        folder = Path(importlib.import_module(name).__file__).parent
        for part in (folder, *folder.parent.glob(f"{name}.libs")):
            (packages / part.name).symlink_to(part)
    python = os.path.join(sysconfig.get_path("scripts", "venv", folders), "python")
    return lambda *words, **options: run(python, *words, PYTHONPATH=None, **options), packages


@pytest.mark.skipif(sys.platform == "win32", reason="it makes symbolic links")
def test_replace_and_undo(environment):
    python, packages = environment
    before = set(packages.iterdir())
    for _ in range(2):
        python("-m", "warpsmith", "replace", "pycuda", "cupy")
    code = "import cupyx, cupy.cuda.runtime, pycuda.driver, importlib.metadata as m"
    assert python("-c", f"{code}; print(m.version('pycuda'))").stdout == "2025.1\n"
    assert "pyopencl" in python("-c", "import pycuda, pyopencl", check=False).stderr
    python("-m", "warpsmith", "replace", "--undo", "pycuda", "cupy")
    assert set(packages.iterdir()) - {packages / "__pycache__"} == before

    (packages / "cupy.py").write_text("real = True")
    refused = python("-m", "warpsmith", "replace", "pycuda", "cupy", check=False)
    assert refused.returncode == 1
    assert "the real cupy is installed" in refused.stderr
    python("-m", "warpsmith", "replace", "--undo", "cupy")
    assert set(packages.iterdir()) - {packages / "__pycache__"} == before | {packages / "cupy.py"}


def test_check_mode_quotes_a_cupy_kernels_own_line():
    code = """import cupy
x = cupy.zeros(4)
cupy.ElementwiseKernel("raw T x", "T y", "T one = 1;\\ny = x[i + 4];")(x, x + 1).get()"""
    assert "2 | y = x[i + 4];" in warpsmith_run("--check", "-c", code, check=False).stderr
