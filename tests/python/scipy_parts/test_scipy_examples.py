"""The examples that use warpsmith.scipy."""

from skimage import io

from support import ROOT, run_python


def test_the_coins_are_counted(tmp_path):
    printed = run_python(ROOT / "examples/segment/segment.py", tmp_path / "coins.png").stdout
    assert printed.startswith("24 coins")
    assert io.imread(tmp_path / "coins.png").shape == (303, 384, 3)


def test_the_potential_is_found(tmp_path):
    printed = run_python(ROOT / "examples/poisson/poisson.py", tmp_path / "box.png", 40).stdout
    assert float(printed.split()[-1]) <= 1e-6
    assert io.imread(tmp_path / "box.png").shape == (40, 40, 3)
