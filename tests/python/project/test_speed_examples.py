"""The gram and random_speed examples, at small sizes."""

import runpy
from xml.etree import ElementTree

from support import ROOT, run_python

GRAM = ROOT / "examples/gram/gram.py"
RANDOM_SPEED = ROOT / "examples/random_speed/random_speed.py"


def test_gram(device):
    printed = run_python(GRAM, "--shape", 60, 7, 10, device).stdout
    assert "(60, 7, 10) gives (7, 60, 60)" in printed
    assert "every frame agrees" in printed


def test_a_bad_shape_is_one_line():
    result = run_python(GRAM, "--shape", -1, 7, 10, "cpu", check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("gram: ")
    assert result.stderr.count("\n") == 1


def test_random_speed(device, tmp_path):
    plot = tmp_path / "plot.svg"
    lines = run_python(RANDOM_SPEED, "--plot", plot, "--last-power", 12, device).stdout.splitlines()
    assert [line.split()[0] for line in lines[2:5]] == ["1,024", "2,048", "4,096"]
    assert "wins" in lines[5]
    curves = ElementTree.parse(plot).findall("{*}polyline")
    assert [len(curve.get("points").split()) for curve in curves] == [3, 3]


def test_a_win_counts_only_if_it_lasts():
    first_win, numpys = runpy.run_path(str(RANDOM_SPEED))["first_win"], [2, 2, 2, 2]
    assert first_win(range(10, 14), [1, 3, 1, 1], numpys) == 12
    assert first_win(range(10, 14), [1, 1, 1, 1], numpys) == 10
    assert first_win(range(10, 14), [1, 1, 1, 3], numpys) is None
