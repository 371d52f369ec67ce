"""The benchmark's saved results, and its workers. Its figures are not tested."""

import json
import sys

import pytest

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


@pytest.fixture
def in_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_workers_measure_each_row_once(tmp_path, in_checkout):
    path = tmp_path / "rows.json"
    options = ["--device", "cpu", "--log2-size", "22", "--jobs", "2", "--suites", "reductions"]
    run_python("-m", "bench", *options, "--rows", "sum(", "var(", "--json", path)
    rows = sorted(row["row"] for row in json.loads(path.read_text()))
    assert rows == ["sum(a)", "sum(x), 1,024 elements", "var(a)"]


# Stands in for a worker. One of them counts in a file, and the other watches that in its turn.
WORKER = """
import os, sys, time
from pathlib import Path
from bench import turns
count = Path({count!r})
if turns.is_mine("counting"):
    with count.open("ab", 0) as file:
        while not count.with_name("seen").exists():
            file.write(b".")
            time.sleep(0.001)
    sys.exit()
while not count.exists():
    time.sleep(0.01)
with turns.turn():
    time.sleep(0.2)
    before = count.stat().st_size
    time.sleep(0.2)
    count.with_name("seen").write_text(str(count.stat().st_size - before))
    os._exit(3)
"""


def test_a_turn_stops_the_others_until_its_worker_dies(tmp_path, in_checkout):
    stand_in = tmp_path / "python"
    stand_in.write_text(f"#!{sys.executable}\n" + WORKER.format(count=str(tmp_path / "count")))
    stand_in.chmod(0o755)
    script = f"""
import os, runpy, sys
sys.executable = {str(stand_in)!r}
os.environ["PYTHONPATH"] += os.pathsep + os.getcwd()
runpy.run_module("bench", run_name="__main__")
"""
    options = ["--device", "cpu", "--jobs", "2", "--suites", "reductions"]
    result = run_python("-c", script, *options, check=False)
    assert (tmp_path / "seen").read_text() == "0"
    assert result.returncode == 1
    assert result.stderr.count("reductions failed on cpu") == 1


def test_publishing_fills_each_table_and_keeps_every_miss_in_sight(in_checkout):
    from bench.publish import Tables
    from bench.report import Result

    results = [
        Result("cuda:0", "rows of 1,024", 3e-3, "floor", 2e-3, 1.1, peers={"CuPy": 6e-3}),
        Result("cuda:0", "rows of 16", 2e-3, "floor", 2e-3, 1.1),
        Result("cuda:0", "rows of 16, uint8", 4e-3, "floor", 2e-3, 1.4),
        Result("opencl:0", "rows of 16", 4e-3, "cuda", 2e-3, 1.2),
    ]
    others = "<!-- cpu: a -->\n\n| kept |\n"
    page = f"<!-- cuda: rows.* -->\n\n| old |\n\nText\n<!-- cuda: missed -->\n\n|\n\n{others}"
    filled = Tables(results).fill(page)
    assert filled.replace("\N{MULTIPLICATION SIGN}", "x").splitlines()[2:16] == [
        "| Work | µs | Ratio | Target | OpenCL | Peers, µs |",
        "|---|---|---|---|---|---|",
        "| rows of 16 | 2,000 | 1.000 x floor | 1.10 | 2.00 **missed** |  |",
        "| rows of 1,024 | 3,000 | 1.500 x floor | 1.10 **missed** |  | CuPy 6,000 |",
        "",
        "Text",
        "<!-- cuda: missed -->",
        "",
        "1 of the 3 targets on `cuda` are met. These miss, beside those marked above:",
        "",
        "| Work | µs | Ratio | Target |",
        "|---|---|---|---|",
        "| rows of 16, uint8 | 4,000 | 2.000 x floor | 1.40 **missed** |",
        "",
    ]
    assert filled.endswith(others)
    assert Tables(results).fill(filled) == filled
    with pytest.raises(ValueError, match="no row on cuda matches columns"):
        Tables(results).fill(page.replace("rows", "columns"))
