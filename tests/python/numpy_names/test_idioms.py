"""NumPy code gives NumPy's results after `import warpsmith as np`."""

import pytest
from idioms import IDIOMS, check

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
