"""The compile cache, in memory and on the disk."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import warpsmith as ws
from support import assert_same, make_kernel, run_python, run_script

SCRIPT = "print((ws.asarray([1, 2]) * 21).get(), *ws.cache_info()[:2])"


def test_a_second_process_loads_from_the_disk(device, tmp_path):
    def counts():
        return run_script(SCRIPT, WARPSMITH_DEVICE=device, WARPSMITH_CACHE_DIR=tmp_path).stdout

    assert counts() == "[21 42] 1 0\n"
    assert counts() == "[21 42] 0 1\n"
    (entry,) = tmp_path.iterdir()
    whole = entry.read_bytes()
    for damaged in (b"", whole[:-100], whole[:-100] + bytes(b ^ 1 for b in whole[-100:])):
        entry.write_bytes(damaged)
        assert counts() == "[21 42] 1 0\n"
    tmp_path.chmod(0o777)
    result = run_script(SCRIPT, WARPSMITH_DEVICE=device, WARPSMITH_CACHE_DIR=tmp_path)
    assert result.stdout == "[21 42] 1 0\n"
    assert result.stderr.count("chmod go-w") == 1


def test_a_cached_module_keeps_its_signature(device):
    make_kernel("GLOBAL short *cached, float by", "cached[i] *= by")
    before = ws.cache_info()
    kernel = make_kernel("GLOBAL short *cached, float by", "cached[i] *= by")
    assert ws.cache_info() == before
    x = ws.asarray([4], ws.int16)
    kernel(x, 2.5, grid=1, block=1)
    assert_same(x, np.int16([10]))


def test_a_changed_header_is_compiled_again(device, tmp_path):
    (tmp_path / "outer.h").write_text('#include "inner.h"\n')
    x = ws.zeros(1, ws.int32)
    for value in (1, 2):
        (tmp_path / "inner.h").write_text(f"#define VALUE {value}\n")
        kernel = make_kernel(
            "GLOBAL int *x", "*x = VALUE", '#include "outer.h"\n', options=[f"-I{tmp_path}"]
        )
        kernel(x, grid=1, block=1)
        assert x.item() == value


def test_a_cache_that_cannot_be_written_is_no_obstacle(tmp_path):
    (tmp_path / "file").touch()
    result = run_script(
        SCRIPT, WARPSMITH_DEVICE="cpu", WARPSMITH_CACHE_DIR=tmp_path / "file" / "cache"
    )
    assert (result.stdout, result.stderr) == ("[21 42] 1 0\n", "")


def test_clearing_removes_only_entries(tmp_path):
    run_script(SCRIPT, WARPSMITH_DEVICE="cpu", WARPSMITH_CACHE_DIR=tmp_path)
    (tmp_path / "notes.txt").touch()
    command = ("-m", "warpsmith", "cache")
    assert f"{tmp_path}: 1 entries" in run_python(*command, WARPSMITH_CACHE_DIR=tmp_path).stdout
    run_python(*command, "--clear", WARPSMITH_CACHE_DIR=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


# Compiles a kernel for each argument, and prints the counts.
KERNELS = """
import sys, warpsmith as ws
for word in sys.argv[1:]:
    assert ws.Elementwise("T x", "T y", f"y = x + {word}")(ws.asarray(1)).item() == 1 + int(word)
print(*ws.cache_info()[:2])"""


def compile_in(folder, *numbers, **environment):
    """The compiles and the disk hits of a new process."""
    result = run_python(
        "-c", KERNELS, *numbers, WARPSMITH_DEVICE="cpu", WARPSMITH_CACHE_DIR=folder, **environment
    )
    assert not result.stderr
    return tuple(int(count) for count in result.stdout.split())


def test_eight_processes_fill_one_empty_cache(device, tmp_path):
    folder = tmp_path / "not" / "yet; made $HOME"

    def run_one(_=None):
        result = run_script(SCRIPT, WARPSMITH_DEVICE=device, WARPSMITH_CACHE_DIR=folder)
        return result.stdout + result.stderr

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(run_one, range(8))) <= {"[21 42] 1 0\n", "[21 42] 0 1\n"}
    assert run_one() == "[21 42] 0 1\n"
    (entry,) = folder.iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, entry)] == [0o700, 0o600]


def test_a_read_only_folder_is_still_read(tmp_path):
    compile_in(tmp_path, 1)
    tmp_path.chmod(0o500)
    try:
        assert compile_in(tmp_path, 1, 2) == (1, 1)
    finally:
        tmp_path.chmod(0o700)


def test_an_entry_that_cannot_be_trusted_is_replaced(tmp_path):
    folder, other = tmp_path / "cache", tmp_path / "other"
    compile_in(folder, 1)
    (entry,) = folder.iterdir()
    whole = entry.read_bytes()
    other.write_text("not ours")
    for spoil in (
        lambda: entry.chmod(0o666),
        lambda: entry.write_bytes(whole.replace(b"WSCACHE1", b"WSCACHE2")),
        lambda: (entry.unlink(), os.mkfifo(entry)),
        lambda: (entry.unlink(), entry.symlink_to(other)),
    ):
        spoil()
        assert compile_in(folder, 1) == (1, 0)
        assert entry.lstat().st_mode == stat.S_IFREG | 0o600
    assert other.read_text() == "not ours"


def test_a_changed_compiler_compiles_again(tmp_path):
    compiler = tmp_path / "my c++"
    for comment, expected in (("one", (1, 0)), (None, (0, 1)), ("another", (1, 0))):
        if comment:
            compiler.write_text(f'#!/bin/sh\n# {comment}\nexec c++ "$@"\n')
            compiler.chmod(0o700)
        assert compile_in(tmp_path / "cache", 1, WARPSMITH_CXX=compiler) == expected


def test_the_least_recently_used_entries_go_first(tmp_path):
    assert compile_in(tmp_path, 1, 2, 3) == (3, 0)
    limit = int(sum(path.stat().st_size for path in tmp_path.iterdir()) * 1.2)
    assert compile_in(tmp_path, 1, 4, WARPSMITH_CACHE_SIZE=limit) == (1, 1)
    assert compile_in(tmp_path, 1, 3, 4) == (0, 3)
    assert compile_in(tmp_path, *range(5, 10), WARPSMITH_CACHE_SIZE=f"{limit >> 10}K") == (5, 0)
    assert 0 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= limit


def test_a_size_of_zero_leaves_the_disk_alone(tmp_path):
    assert compile_in(tmp_path / "cache", 1, 1, WARPSMITH_CACHE_SIZE=0) == (1, 0)
    assert not list(tmp_path.iterdir())
    result = run_script(
        SCRIPT, WARPSMITH_DEVICE="cpu", WARPSMITH_CACHE_DIR=tmp_path, WARPSMITH_CACHE_SIZE="lots"
    )
    assert result.stdout == "[21 42] 1 0\n"
    assert "WARPSMITH_CACHE_SIZE is 'lots'" in result.stderr


def test_what_a_stopped_process_left_is_removed_in_time(tmp_path):
    old, fresh, foreign = (
        tmp_path / name for name in (".warpsmith-1-0.draft", ".warpsmith-2-0.draft", "notes.draft")
    )
    for path in (old, fresh, foreign):
        path.touch()
    for path in (old, foreign):
        os.utime(path, (0, 0))
    assert compile_in(tmp_path, 1) == (1, 0)
    assert [path.exists() for path in (old, fresh, foreign)] == [False, True, True]
