"""The source keeps to its layers, which docs/architecture.md describes."""

import ast
import graphlib
import re

from support import ROOT

# Each may include those before it.
LAYERS = ["base", "layout", "backend", "runtime", "module", "graph", "ops", "schedule", "array"]
LAYERS += ["interop", "compat"]


def includes(root):
    """The headers that each file below a folder includes from there."""
    return {
        file.relative_to(root).as_posix(): [
            name
            for name in re.findall(r'^#include "(.*)"', file.read_text(), re.M)
            if (root / name).exists()
        ]
        for file in root.rglob("*.[ch]")
    }


SOURCES = includes(ROOT / "src")


def layer(name):
    return LAYERS.index(name.split("/")[0])


def test_a_layer_uses_only_those_before_it():
    assert not [(f, h) for f, names in SOURCES.items() for h in names if layer(h) > layer(f)]


def test_only_the_runtime_sees_storage():
    users = {file for file, names in SOURCES.items() if "runtime/memory/storage.h" in names}
    assert users
    assert all(file.startswith("runtime/") and file.endswith(".c") for file in users)


def test_no_back_end_is_named_above_the_back_ends():
    name = re.compile(r"\bws_(cuda|opencl|cpu)_(backend|code)\b|backend/(cuda|opencl|cpu)/")
    allowed = ("backend/", "interop/", "compat/", "runtime/device/device.c")
    files = [file for file in SOURCES if not file.startswith(allowed)]
    assert not [file for file in files if name.search((ROOT / "src" / file).read_text())]


def test_no_folder_is_crowded():
    folders = {file.parent for top in ("src", "python") for file in (ROOT / top).rglob("*.c")}
    assert not [folder for folder in folders if len(list(folder.glob("*.c"))) > 20]
    packages = [file.parent for file in (ROOT / "python").rglob("__init__.py")]
    assert not [folder for folder in packages if len(list(folder.glob("*.py"))) > 22]


def test_headers_form_no_circle():
    for graph in SOURCES, includes(ROOT / "python/src"), includes(ROOT / "include"):
        assert list(graphlib.TopologicalSorter(graph).static_order())


def imports(file):
    """The package's files that a file imports when it is itself imported."""
    for node in ast.parse(file.read_text()).body:
        if isinstance(node, ast.ImportFrom) and node.level:
            base = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for place in (base, *(base / alias.name for alias in node.names)):
                if place.with_suffix(".py").exists():
                    yield place.with_suffix(".py")


def test_imports_form_no_circle():
    graph = {file: set(imports(file)) for file in (ROOT / "python/warpsmith").rglob("*.py")}
    assert list(graphlib.TopologicalSorter(graph).static_order())
