"""The replacements have the real packages' names and parameters, less what the manual lists."""

import fnmatch
import functools
import importlib
import inspect
import re
from pathlib import Path

import pytest

from support import ROOT

TEXT = Path(__file__).with_name("peer_names.txt").read_text()
ENTRIES = re.findall(r"^([\w.:]+)\n((?:  .*\n)+)", TEXT, re.M)
PACKAGES = pytest.mark.parametrize("package", ["pycuda", "pyopencl"])


def find(place):
    module, _, member = place.partition(":")
    try:
        found = importlib.import_module(f"warpsmith.compat.{module}")
    except ModuleNotFoundError:
        return None
    return getattr(found, member, None) if member else found


def names_of(package):
    """Each name in full, what holds it here, and its parameters or None."""
    for place, words in ENTRIES:
        if place.startswith(package) and ((owner := find(place)) or ":" not in place):
            for name, brackets, inside in re.findall(r"(\w+)(\((.*?)\))?", words):
                parameters = list(filter(None, inside.split(","))) if brackets else None
                yield f"{place.replace(':', '.')}.{name}", owner, name, parameters


@functools.cache
def instance_attributes(kind):
    """Those that its methods set, and those that it asks the driver for."""
    names = {name.lower() for name in dir(getattr(kind, "_info", None))}
    for base in kind.__mro__:
        names |= set(vars(base).get("__annotations__", ()))
        for method in filter(inspect.isfunction, vars(base).values()):
            names |= set(method.__code__.co_names) if method.__name__ == "__init__" else set()
    return names


def has(owner, name):
    return hasattr(owner, name) or (inspect.isclass(owner) and name in instance_attributes(owner))


@PACKAGES
def test_only_what_the_manual_lists_is_missing(package):
    section = (ROOT / "docs/replacements.md").read_text().partition("## Names that are absent")[2]
    rows = re.findall(rf"^\| `({package}[\w.]*)` \|(.*?)\|", section, re.M)
    patterns = [f"{place}.{name}" for place, names in rows for name in re.findall("`(.*?)`", names)]
    there = {full: has(owner, name) for full, owner, name, _ in names_of(package)}
    assert len(there) > 500
    listed = {pattern: fnmatch.filter(there, pattern) for pattern in patterns}
    assert [pattern for pattern, names in listed.items() if not names] == []
    assert {name for name in there if not there[name]} == set().union(*listed.values())


def accepts(signature, parameters):
    """Whether it takes the shortest call, and the longest one by position and by name."""
    end = parameters.index("*") if "*" in parameters else len(parameters)
    names = [name.rstrip("=") for name in parameters if name != "*"]
    required = [name for name in parameters if name != "*" and not name.endswith("=")]
    try:
        for given in (required, names):
            placed = signature.bind(
                *(n for n in given if n in names[:end]), **{n: n for n in given if n in names[end:]}
            )
            unnamed = max((k + 1 for k, name in enumerate(given) if name == "_"), default=0)
            signature.bind(*given[:unnamed], **{name: name for name in given[unnamed:]})
            if any(isinstance(v, str) and v not in ("_", k) for k, v in placed.arguments.items()):
                return False
    except TypeError:
        return False
    return True


@PACKAGES
def test_every_call_of_the_real_package_fits(package):
    unfit, count = [], 0
    for full, owner, name, parameters in names_of(package):
        function = getattr(owner, name, None)
        if parameters is None or not callable(function):
            continue
        if name == "__call__" and not inspect.isfunction(function):
            function = owner._call  # where C leaves a call with keywords
        try:
            is_unbound = (
                inspect.isclass(owner)
                and inspect.isfunction(function)
                and not isinstance(inspect.getattr_static(owner, name), staticmethod)
            )
            signature = inspect.signature(
                functools.partial(function, None) if is_unbound else function
            )
        except ValueError:  # it is written in C
            continue
        count += 1
        if not accepts(signature, parameters):
            unfit.append(
                f"{full}({', '.join(parameters)}) is here ({', '.join(signature.parameters)})"
            )
    assert count > 200
    assert not unfit, "\n".join(unfit)
