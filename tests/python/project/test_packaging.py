"""The installed C library, and the tables of vendors' entry points."""

import os
import re
import shutil
from pathlib import Path

import pytest

import warpsmith as ws
from support import BUILD, ROOT, run

PROGRAM = """
#include <stdio.h>
#include <warpsmith.h>
int main(void) {
  ws_device_t* device;
  if (ws_device_find("cpu", &device)) return 1;
  printf("%s %s", ws_version(), ws_device_kind(device));
  return 0;
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def test_pkg_config(prefix, tmp_path):
    if not shutil.which("pkg-config"):
        pytest.skip("pkg-config is not installed")
    folder = next(prefix.rglob("warpsmith.pc")).parent
    flags = run(
        "pkg-config", "--cflags", "--libs", "warpsmith", PKG_CONFIG_PATH=folder
    ).stdout.split()
    (tmp_path / "main.c").write_text(PROGRAM)
    run(
        "cc",
        "-std=c11",
        "-Wall",
        "-Wpedantic",
        "-Werror",
        tmp_path / "main.c",
        "-o",
        tmp_path / "main",
        *flags,
    )
    assert run(tmp_path / "main", LD_LIBRARY_PATH=folder.parent).stdout == f"{ws.__version__} cpu"


@pytest.mark.parametrize("target", ["warpsmith", "static"])
def test_cmake_package_from_cpp(prefix, tmp_path, target):
    (tmp_path / "main.cpp").write_text(PROGRAM)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(user CXX)\n"
        "find_package(warpsmith 0.1 REQUIRED)\n"
        f"add_executable(main main.cpp)\ntarget_link_libraries(main warpsmith::{target})\n"
    )
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    assert run(tmp_path / "build/main").stdout == f"{ws.__version__} cpu"


def test_the_library_exports_exactly_its_header():
    listing = run("nm", "-D", "--defined-only", BUILD / "libwarpsmith.so").stdout
    headers = "".join(path.read_text() for path in (ROOT / "include/warpsmith").iterdir())
    declared = re.findall(r"^WS_(?:STATUS_)?API [^(;]*\b(ws_\w+)\(", headers, re.MULTILINE)
    assert {line.split()[-1] for line in listing.splitlines()} == set(declared)


@pytest.mark.parametrize(("vendor", "header"), [("CUDA", "nvrtc.h"), ("OPENCL", "CL/cl.h")])
def test_tables_agree_with_the_vendors_headers(vendor, header):
    folders = [
        Path("/usr/include"),
        Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "include"),
    ]
    folder = next((folder for folder in folders if (folder / header).exists()), None)
    if not folder:
        pytest.skip(f"{header} is not installed")
    run(
        "c++",
        "-std=c++17",
        "-fsyntax-only",
        f"-DCHECK_{vendor}",
        f"-I{folder}",
        f"-I{ROOT}/src",
        ROOT / "tests/c/vendor_tables.cpp",
    )
