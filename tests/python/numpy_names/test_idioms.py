"""NumPy code gives NumPy's results after `import warpsmith as np`."""

import numpy as np
import pytest
from idioms import IDIOMS, check

import warpsmith as ws
from support import need_dtype

LINES = {
    f"{topic} {number}": line.strip()
    for topic, text in IDIOMS.items()
    for number, line in enumerate(text.strip().splitlines())
}


@pytest.mark.slow_on_pocl
@pytest.mark.parametrize("name", LINES)
def test_idiom(device, name):
    need_dtype(device, "float64")
    check(LINES[name])


def test_cross_takes_vectors_in_a_plane(device):
    """Newer NumPy refuses them, so it gets them with a third element of zero."""
    a = np.arange(12, dtype="int32").reshape(3, 4) ** 2
    plane, flat = np.int32([5, -2]), np.int32([5, -2, 0])
    expected = np.cross(a.T * np.int32([1, 1, 0]), flat)[:, 2]
    np.testing.assert_array_equal(ws.cross(ws.asarray(a.T[:, :2]), plane).get(), expected)
    expected = np.cross(a, flat, 0, axisc=0)
    np.testing.assert_array_equal(ws.cross(ws.asarray(a), plane, 0, axisc=0).get(), expected)
