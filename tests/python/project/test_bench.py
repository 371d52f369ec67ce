"""The benchmark's saved results. Its figures are not tested."""

import json

from support import ROOT, run_python


def bench(path, prelude=""):
    script = f"""
import os, runpy, sys
sys.path.insert(0, {str(ROOT)!r})
import bench.report
{prelude}
runpy.run_module("bench", run_name="__main__")
"""
    options = ["--device", "cpu", "--suites", "elementwise", "--log2-size", "22"]
    return run_python("-c", script, *options, "--json", path, check=False)


def test_a_run_that_dies_keeps_the_rows_it_measured(tmp_path):
    path = tmp_path / "rows.json"
    result = bench(path, "bench.report.Result.cells = lambda self: os._exit(3)")
    assert result.returncode == 3, result.stderr
    (row,) = json.loads(path.read_text())
    assert row["seconds"] > 0


def test_a_path_that_cannot_be_written_is_refused_before_measuring(tmp_path):
    path = tmp_path / "absent" / "rows.json"
    result = bench(path)
    assert result.returncode == 2
    assert f"cannot write {path}" in result.stderr
    assert not result.stdout
