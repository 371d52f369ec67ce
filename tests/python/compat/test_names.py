"""The replacements have the real packages' names, less those that the list leaves out."""

import importlib
import re
from pathlib import Path

import pytest

TEXT = Path(__file__).with_name("peer_names.txt").read_text()
ENTRIES = re.findall(r"^([\w.:]+)\n((?:  .*\n)+)", TEXT, re.M)


def find(place):
    module, _, member = place.partition(":")
    try:
        found = importlib.import_module(f"warpsmith.compat.{module}")
    except ModuleNotFoundError:
        return None
    return getattr(found, member) if member else found


@pytest.mark.parametrize("package", ["pycuda", "pyopencl"])
def test_only_what_is_left_out_is_missing(package):
    entries = [(place, names.split()) for place, names in ENTRIES if place.startswith(package)]
    assert entries
    for place, names in entries:
        owner = find(place)
        missing = {name for name in (n.lstrip("-") for n in names) if not hasattr(owner, name)}
        assert missing == {name[1:] for name in names if name[0] == "-"}, place
