"""Programs in the styles of NumPy's users print the same after `import warpsmith as np`."""

import re
from pathlib import Path

import numpy as np
import pytest

import warpsmith as ws
from support import need_dtype

_PARTS = re.split(
    r"^#### (\w+)\n", Path(__file__).with_name("programs.txt").read_text(), flags=re.M
)
PROGRAMS = dict(zip(_PARTS[1::2], _PARTS[2::2], strict=True))


class Downloading:
    """Warpsmith's random numbers as NumPy's arrays, so that both runs draw the same."""

    def __init__(self, source):
        self.source = source

    def __getattr__(self, name):
        def draw(*arguments, **options):
            found = getattr(self.source, name)(*arguments, **options)
            if isinstance(found, ws.random.Generator | ws.random.RandomState):
                return Downloading(found)
            return found.get()[()] if isinstance(found, ws.Array) else found

        return draw


class NumPy:
    random = Downloading(ws.random)

    def __getattr__(self, name):
        return getattr(np, name)


@pytest.mark.slow_on_pocl
@pytest.mark.filterwarnings("ignore:Setting the shape:DeprecationWarning")
@pytest.mark.parametrize("name", PROGRAMS)
def test_program(device, name, capsys):
    need_dtype(device, "float64")
    exec(PROGRAMS[name], {"np": NumPy()})
    expected = capsys.readouterr().out
    exec(PROGRAMS[name], {"np": ws})
    assert capsys.readouterr().out == expected != ""
