"""The threshold example, on photographs."""

import sys

import numpy as np
import pytest
from skimage import data

from support import BUILD, ROOT, generator, run

PROGRAMS = {
    "c": [BUILD / "threshold"],
    "python": [sys.executable, ROOT / "examples/threshold/threshold.py"],
}


def with_dead_pixels(image):
    return np.where(generator().random(image.shape) < 0.02, np.nan, image)


IMAGES = {
    "camera": lambda: with_dead_pixels(data.camera().astype(np.float32)),
    "astronaut": data.astronaut,
    "coins in column-major float64": lambda: np.asfortranarray(
        with_dead_pixels(data.coins() / 1.7)
    ),
}


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("name", IMAGES)
def test_threshold_equals_numpy(device, program, name, tmp_path):
    image = IMAGES[name]()
    np.save(tmp_path / "in.npy", image)
    printed = run(
        *PROGRAMS[program], tmp_path / "in.npy", tmp_path / "out.npy", 100.5, device
    ).stdout
    for words in (f"device: {device}", "by expression:", "by kernel:"):
        assert words in printed
    expected = np.nan_to_num(image.astype(np.float32))
    expected[expected < 100.5] = 0
    assert 0 < np.count_nonzero(expected) < expected.size
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), expected, strict=True)


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_missing_image_is_one_line(program, tmp_path):
    result = run(
        *PROGRAMS[program], tmp_path / "in.npy", tmp_path / "out.npy", 1, "cpu", check=False
    )
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.startswith("threshold: ")
    assert f"'{tmp_path}/in.npy'" in line
    assert "No such file or directory" in line
