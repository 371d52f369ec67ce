"""What differs between operating systems. Under Wine, these also run for Windows."""

import ctypes
import importlib.util
import json
import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import BUILD, ROOT, assert_same, make_kernel, run_python, run_script

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="it is about DLLs")
NO_OTHERS = {"WARPSMITH_OPENCL": "absent", "WARPSMITH_DEVICE": "cpu"}


def test_long_is_as_wide_as_the_systems_own(cuda_device):
    source = """#include <limits.h>
    __global__ void widths(long long *out, long x) {
      out[0] = sizeof(long), out[1] = LONG_MAX, out[2] = x, out[3] = __mulhi(1 << 30, 8);
    }"""
    out, size = ws.zeros(4, "int64"), ctypes.sizeof(ctypes.c_long)
    ws.Module(source)["widths"](out, -7, size=1)
    assert out.get().tolist() == [size, 2 ** (8 * size - 1) - 1, -7, 2]


def test_built_in_kernels_keep_64_bits(device):
    host = np.array([3, 2**40 + 1, -(2**62), 2**40], "int64")
    x = ws.asarray(host)
    assert_same(x // 3, host // 3)
    assert (int(x.argmax()), int(x.argmin())) == (1, 2)
    reals = np.linspace(-30, 30, 99)
    assert_same(ws.exp(ws.asarray(reals)), np.exp(reals), 4)
    assert_same(ws.log(ws.asarray(reals + 31)), np.log(reals + 31), 4)
    assert 0.99e12 < int(ws.random.default_rng(1).poisson(1e12, 1)[0]) < 1.01e12


def test_vectors_of_64_bits_in_records_and_snippets(device):
    dtype = np.dtype([("v", ws.long2), ("w", ws.ulong4)])
    host = np.array([((1, -(2**40)), (1, 2, 3, 2**63))], dtype)
    x = ws.asarray(host)
    mix = ws.Elementwise("T p", "long2 q", "q = make_long2(p.v.y, p.w.w >> 1)")
    assert mix(x).tolist() == [(-(2**40), 2**62)]
    add = make_kernel("GLOBAL both *p", "p->v.x += p->v.y", ws.c_declaration(dtype, "both"))
    add(x, grid=1, block=1)
    assert x["v"].tolist() == [(1 - 2**40, -(2**40))]


def test_a_lapack_and_a_blas_are_found():
    a = np.random.default_rng(0).random((200, 200)) + 9 * np.eye(200)
    with ws.Device("cpu"):
        assert ws.lapack_library()
        assert ws.blas_library()
        x = ws.asarray(a)
        np.testing.assert_allclose((ws.linalg.inv(x) @ x).get(), np.eye(200), atol=1e-12)
        np.testing.assert_allclose(ws.linalg.svdvals(x).get(), np.linalg.svdvals(a))


def test_paths_with_spaces_and_other_letters(tmp_path):
    folder = tmp_path / "naïve 鍵 dir"
    folder.mkdir()
    (folder / "seven.h").write_text("#define SEVEN 7\n")
    script = """import os
here = os.environ["TMP"]
source = '#include "seven.h"\\n__global__ void k(int *x) { *x = SEVEN; }'
x = ws.zeros(1, "int32")
ws.Module(source, options=["-I" + here])["k"](x, size=1)
ws.save(os.path.join(here, "é.npy"), x)
print(np.load(os.path.join(here, "é.npy"))[0], ws.cache_info().disk_hits > 0)"""
    places = {"TMP": folder, "TMPDIR": folder, "WARPSMITH_CACHE_DIR": folder / "caché"}
    outputs = [run_script(script, **places, **NO_OTHERS).stdout for _ in range(2)]
    assert outputs == ["7 False\n", "7 True\n"]


def test_a_missing_compiler_names_the_extra():
    result = run_script("print(ws.arange(3))", check=False, WARPSMITH_CXX="absent", **NO_OTHERS)
    assert "warpsmith[cpu]" in result.stderr


@pytest.mark.skipif(not importlib.util.find_spec("ziglang"), reason="needs the cpu extra")
def test_the_extra_alone_compiles():
    script = """source = '''__global__ void k(float *x) {
  extern __shared__ float s[];
  s[threadIdx.x] = sinf(threadIdx.x);
  __syncthreads();
  x[threadIdx.x] = s[63 - threadIdx.x];
}'''
x = ws.zeros(64, "float32")
ws.Module(source)["k"](x, grid=1, block=64, shared=256)
np.testing.assert_allclose((x * 2).get(), 2 * np.sin(np.arange(64))[::-1], 1e-5)
print(x.device.attributes["compiler"])"""
    nothing = {"CXX": None, "WARPSMITH_CXX": None}
    if sys.platform == "linux":  # elsewhere, the extra comes before PATH
        nothing["PATH"] = "absent"
    assert "ziglang" in run_script(script, **nothing, **NO_OTHERS).stdout


@pytest.mark.usefixtures("report")
def test_the_display_drivers_timeout_is_explained():
    script = "ws.Module('__global__ void k() {}')['k'](grid=1, block=13); ws.synchronize()"
    result = run_script(script, check=False, FAKE_CUDA_FAULT=702, **FAKE)
    assert "The display driver stops a kernel" in result.stderr


def test_ctrl_c_interrupts_a_replay():
    script = """import signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
x = ws.zeros(1000)
with ws.record() as steps:
    x += 1
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
try:
    steps.replay(10**9)
except KeyboardInterrupt:
    print(0 < x[0].item() < 10**9)"""
    assert run_script(script, **NO_OTHERS).stdout == "True\n"


def test_only_one_folder_asks_which_system_it_is():
    files = [
        file for top in ("src", "include", "python/src") for file in (ROOT / top).rglob("*.[ch]")
    ]
    asks = re.compile(rb"\b(_WIN32|_WIN64|__APPLE__|__linux__|__MINGW\w+)\b")
    found = [file for file in files if asks.search(file.read_bytes())]
    assert found
    assert all(file.is_relative_to(ROOT / "src/base/os") for file in found)


def cuda_log(driver, **environment):
    command = "-m", "warpsmith", "info", "--json"
    output = run_python(*command, WARPSMITH_CUDA_DRIVER=driver, **environment).stdout
    return json.dumps(json.loads(output)["backends"]["cuda"])


@on_windows
def test_info_explains_a_dll_that_does_not_load(tmp_path):
    content = (BUILD / "libfake_cuda.so").read_bytes()
    needy = tmp_path / "needy.dll"
    needy.write_bytes(content.replace(b"KERNEL32.dll", b"NOWHERE1.dll"))
    assert "needs DLLs that do not load: NOWHERE1.dll;" in cuda_log(needy)
    machine = int.from_bytes(content[60:64], "little") + 4
    narrow = tmp_path / "narrow.dll"
    narrow.write_bytes(content[:machine] + b"\x4c\x01" + content[machine + 2 :])
    assert "32-bit" in cuda_log(narrow)


@on_windows
def test_a_dll_may_need_one_of_another_package(tmp_path):
    folder = tmp_path / "nvidia/cublas/bin"
    folder.mkdir(parents=True)
    shutil.copy(Path(os.environ["SYSTEMROOT"], "System32/kernel32.dll"), folder / "NOWHERE1.dll")
    content = (BUILD / "libfake_cuda.so").read_bytes()
    needy = tmp_path / "needy.dll"
    needy.write_bytes(content.replace(b"KERNEL32.dll", b"NOWHERE1.dll"))
    assert "loaded" in cuda_log(needy, PYTHONPATH=tmp_path)


@on_windows
def test_no_dll_comes_from_the_working_folder(tmp_path, monkeypatch):
    shutil.copy(BUILD / "libfake_cuda.so", tmp_path / "planted.dll")
    monkeypatch.chdir(tmp_path)
    assert "no such file" in cuda_log("planted.dll")
    assert "loaded" in cuda_log(Path.cwd() / "planted.dll")
