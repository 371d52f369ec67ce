"""The package's rarer names, which are imported on first use, and NumPy's that are left out."""

from __future__ import annotations

import importlib
import sys
from typing import Any

import numpy as np

from .kinds import as_dtype

_SUBPACKAGES = (
    "emath",
    "exceptions",
    "fft",
    "lib",
    "polynomial",
    "random",
    "scipy",
    "testing",
    "typing",
)
# The likelier ones come first.
_TOPICS = (
    "_index.positions", "_index.editing", "_basics.grids", "_shape.padding", "_basics.settings",
    "_basics.files", "_sort.histograms", "_sort.selection", "_sort.sets", "_reduce.calculus",
    "_reduce.signals", "_reduce.polynomials", "_shape.rearranging", "_basics.conversion",
    "_elementwise.mapping", "_elementwise.bits", "_index.flat", "_index.iteration",
)  # fmt: skip

_REMEDIES = {
    "ma": "mark missing values as NaN and use nanmean and its kin, or give where= to a reduction",
    "matrix asmatrix bmat": "use arrays of two dimensions, with @ and block",
    "nested_iters": "use whole-array operations, or nditer",
    "memmap": "open it with NumPy, and upload slices with asarray",
    "longdouble clongdouble float128 complex256": "the widest dtypes are float64 and complex128",
    "frompyfunc": "write the function as an Elementwise snippet, or use vectorize",
    "rec recarray record": "use an array of a structured dtype, and x['field']",
    "row_stack": "use vstack",
    "str_ bytes_ object_ char strings datetime64 timedelta64": "devices hold only numbers and "
    "records; keep such data in NumPy",
}
_ON_THE_HOST = "to compute it on the host, download the array with get() and call NumPy's"


def missing(module: str, name: str, theirs: object, remedy: str = _ON_THE_HOST) -> AttributeError:
    """The error for a name that one of our modules lacks. `theirs` is NumPy's like module."""
    if name.startswith("_") or name not in dir(theirs):
        return AttributeError(f"module {module!r} has no attribute {name!r}")
    return AttributeError(f"{module} leaves out NumPy's {name}; {remedy}")


def _load(topic: str) -> dict[str, Any]:
    module = importlib.import_module(f"warpsmith.{topic}")
    found = {name: getattr(module, name) for name in module.__all__}
    for name, value in found.items():
        vars(sys.modules["warpsmith"]).setdefault(name, value)
    return found


def find(name: str) -> Any:
    """The package's __getattr__."""
    if name in _SUBPACKAGES:
        return importlib.import_module(f"warpsmith.{name}")
    if name == "bfloat16":
        try:
            return as_dtype(name).type
        except ImportError as error:
            raise AttributeError(str(error)) from None
    if name == "__all__":
        return [each for each in names() if each[0] != "_" and each not in ("scipy", "typing")]
    for topic in () if name.startswith("_") else _TOPICS:
        if name in (found := _load(topic)):
            return found[name]
    remedy = next((text for key, text in _REMEDIES.items() if name in key.split()), _ON_THE_HOST)
    raise missing("warpsmith", name, np, remedy)


def names() -> list[str]:
    """The package's __dir__."""
    from importlib.util import find_spec

    for topic in _TOPICS:
        _load(topic)
    present = (name for name in _SUBPACKAGES if find_spec(f"warpsmith.{name}"))
    return sorted({*vars(sys.modules["warpsmith"]), *present})
