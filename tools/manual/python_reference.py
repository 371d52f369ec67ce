"""The reference of the Python package, from its docstrings."""

import inspect
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

import warpsmith as ws

from . import names
from .pages import Page, escaped, fenced, first_sentence

# The top module gets a page for each of the packages that supply its names.
_TOPICS = {
    "_basics": ("Creation, dtypes and files", "Making and converting arrays, and saving them."),
    "_elementwise": ("Elementwise functions", "Arithmetic, mathematics, comparisons and logic."),
    "_shape": ("Shapes and joining", "Views, and joining, splitting and padding."),
    "_index": ("Indexing", "Reading and writing by position or by mask."),
    "_reduce": ("Reductions and statistics", "Sums, extremes, quantiles and polynomials."),
    "_scan": ("Scans", "Running sums and products, and scans of your own."),
    "_sort": ("Sorting and counting", "Sorts, searches, sets and histograms."),
    "_linalg": ("Products", "Matrix products and einsum."),
    "_module": ("Kernels", "Snippets, modules and textures."),
    "_runtime": ("Devices and streams", "Devices, streams, events, recordings, traces and errors."),
    "_schedule": ("Fusion", "Saying when deferred work runs."),
    "_records": ("Records and pickles", "Record and vector dtypes, and what pickles call."),
    "_interop": ("Other libraries", "Sharing memory."),
}
_PLACED = {"Elementwise": "_module", "CompileError": "_runtime", "DeviceUnavailable": "_runtime"}
_PLACED |= {"Error": "_runtime", "KernelFault": "_runtime", "ufunc": "_elementwise"}
_PLACED |= dict.fromkeys(["corrcoef", "cov", "interp", "trapezoid"], "_reduce")
_PLACED |= {
    "nancumprod": "_scan",
    "nancumsum": "_scan",
    "select": "_elementwise",
    "cross": "_linalg",
}


def _topic(name: str) -> str:
    supplying = (
        path.split(".")[1]
        for path, module in list(sys.modules.items())
        if path.startswith("warpsmith._") and name in vars(module).get("__all__", ())
    )
    return _PLACED.get(name) or next((t for t in supplying if t in _TOPICS), "_basics")


def _signature(name: str, value: Any) -> str | None:
    """Without annotations, whose aliases mean nothing to a reader."""
    try:
        found = inspect.signature(value)
    except (TypeError, ValueError):
        return None
    kept = [p.replace(annotation=p.empty) for p in found.parameters.values()]
    is_method = "." in name and inspect.isroutine(value) and not inspect.ismethod(value)
    kept = kept[1:] if is_method and not hasattr(value, "__self__") else kept
    text = re.sub(r"<class '([\w.]+)'>", r"\1", f"{name}{inspect.Signature(kept)}")
    return textwrap.fill(text, 96, subsequent_indent="    ", break_on_hyphens=False)


def _paragraphs(text: str, links: dict[str, str]) -> Iterator[str]:
    def link(match: re.Match[str]) -> str:
        place = links.get(match[1].replace("\\", ""))
        return f"[{match[0]}]({place})" if place else match[0]

    for paragraph in text.split("\n\n"):
        if paragraph.lstrip().startswith(">>> "):
            yield fenced(textwrap.dedent(paragraph), "pycon")
        elif paragraph.startswith(" "):
            yield fenced(textwrap.dedent(paragraph), "python")
        else:
            yield re.sub(r"(?<![`.\w])warpsmith\.((?:\w|\\_)+)", link, escaped(paragraph))


def _entry(name: str, value: object, links: dict[str, str]) -> Iterator[str]:
    yield f"{'#' * (2 + name.count('.'))} {escaped(name)}"
    text = inspect.cleandoc(value.__doc__ or "")
    if isinstance(value, ws.ufunc):  # its docstring starts with its signature
        text = text.partition("\n\n")[2]
    if signature := _signature(name, value):
        yield fenced(signature, "python")
    yield from _paragraphs(text, links)
    for member, each in names.members(value).items() if isinstance(value, type) else ():
        yield from _entry(f"{name}.{member}", each, links)


def _own_name(value: object, contents: dict[str, object]) -> str:
    """Of the names that one object has, that under which it is described."""
    same = [name for name, each in contents.items() if each is value]
    return next((name for name in same if name == getattr(value, "__name__", None)), same[0])


def _page(path: str, title: str, about: str, contents: dict[str, object], links: Any) -> Page:
    parts = [f"# {title}", *_paragraphs(about, links)]
    others = defaultdict(list)
    for name, value in contents.items():
        if not names.is_defined_here(value):
            is_numpys = any(getattr(home, name, ...) is value for home in (np, np.exceptions))
            others["The same as in NumPy" if is_numpys else "Constants and types"].append(name)
        elif (own := _own_name(value, contents)) == name:
            parts += _entry(name, value, links)
        else:
            parts += [f"## {escaped(name)}", f"Another name for [{escaped(own)}](#{own.lower()})."]
    for heading, listed in others.items():
        parts += [f"## {heading}", " ".join(f"`{name}`" for name in listed)]
    return Page(f"reference/python/{path}.md", title, first_sentence(about), "\n\n".join(parts))


def pages() -> Iterator[Page]:
    top = names.contents(ws)
    topics = {name: "array" if top[name] is ws.Array else _topic(name) for name in top}
    links = {
        name: f"{topic.lstrip('_')}.md#{name.lower()}"
        for name, topic in topics.items()
        if names.is_defined_here(top[name])
    }
    array = {"array": ("The array", "The class of arrays, with its methods and properties.")}
    for topic, (title, about) in (array | _TOPICS).items():
        contents = {name: top[name] for name in top if topics[name] == topic}
        yield _page(topic.lstrip("_"), title, about, contents, links)
    for module in names.modules():
        if module is not ws and (contents := names.contents(module)):
            about = inspect.cleandoc(module.__doc__ or "")
            yield _page(module.__name__, module.__name__, about, contents, links)
