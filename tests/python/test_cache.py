"""The compile cache, in memory and on the disk."""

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
