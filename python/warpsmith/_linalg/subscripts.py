"""Einstein's notation, as pure arithmetic: what subscripts mean, and in which order to multiply."""

from __future__ import annotations

import functools
import itertools
import math
import operator
import string
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

# A label is a letter's place here. The axes of an ellipsis count down from -1, from the right.
_LETTERS = string.ascii_uppercase + string.ascii_lowercase
# Up to this many operands, every order is tried.
_EXHAUSTIVE = 6

Labels = tuple[int, ...]
Path = tuple[tuple[int, ...], ...]


class Sum(NamedTuple):
    inputs: tuple[Labels, ...]
    output: Labels
    extents: dict[int, int]

    def size(self, labels: Iterable[int]) -> int:
        return math.prod(self.extents[label] for label in labels)


def _spelled(sublist: Iterable[Any]) -> str:
    numbers = [item if item is Ellipsis else operator.index(item) for item in sublist]
    if any(item is not Ellipsis and not 0 <= item < len(_LETTERS) for item in numbers):
        raise ValueError(f"einsum's subscripts are numbers from 0 to 51, not {numbers}")
    return "".join("..." if item is Ellipsis else _LETTERS[item] for item in numbers)


def split_arguments(arguments: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """The subscripts as text, and the operands, from either way of calling einsum."""
    if len(arguments) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    if isinstance(arguments[0], str):
        return arguments[0], arguments[1:]
    text = ",".join(map(_spelled, arguments[1::2]))
    if len(arguments) % 2:
        return f"{text}->{_spelled(arguments[-1])}", arguments[:-1:2]
    return text, arguments[::2]


def _labels(term: str, dotted: int) -> Labels:
    before, dots, after = term.partition("...")
    if not set(before + after) <= set(_LETTERS):
        raise ValueError(f"einsum's subscripts are letters and at most one '...', not {term!r}")
    middle = range(-dotted, 0) if dots else ()
    return (*map(_LETTERS.index, before), *middle, *map(_LETTERS.index, after))


def name_of(label: int) -> str:
    return _LETTERS[label] if label >= 0 else "."


def _extents(inputs: Sequence[Labels], shapes: Sequence[tuple[int, ...]]) -> dict[int, int]:
    """An axis of extent one stretches to match other operands, but not its own."""
    extents: dict[int, int] = {}
    for labels, shape in zip(inputs, shapes, strict=True):
        own = dict(zip(labels, shape, strict=True))
        for label, extent in zip(labels, shape, strict=True):
            known = extents.get(label, 1)
            if own[label] != extent or (known != extent and 1 not in (known, extent)):
                name = repr(name_of(label)) if label >= 0 else "'...'"
                raise ValueError(f"einsum: the extents of {name} differ in shapes {list(shapes)}")
            extents[label] = known if extent == 1 else extent
    return extents


@functools.lru_cache(256)
def parse(text: str, shapes: tuple[tuple[int, ...], ...]) -> Sum:
    left, arrow, right = text.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(shapes):
        raise ValueError(f"einsum: {text!r} names {len(terms)} operands, but got {len(shapes)}")
    inputs = []
    for term, shape in zip(terms, shapes, strict=True):
        inputs.append(_labels(term, len(shape) - len(term) + 3))
        if len(inputs[-1]) != len(shape):
            raise ValueError(f"einsum: the subscripts {term!r} do not fit shape {shape}")
    used = [label for labels in inputs for label in labels]
    dotted = -min([0, *used])
    if not arrow:
        kept = sorted(label for label in set(used) if label < 0 or used.count(label) == 1)
        return Sum(tuple(inputs), tuple(kept), _extents(inputs, shapes))
    output = _labels(right, dotted)
    if dotted and "..." not in right:
        raise ValueError(f"einsum: the output of {text!r} needs '...' for the axes that it covers")
    if len(set(output)) < len(output) or not set(output) <= set(used):
        raise ValueError(f"einsum: the output of {text!r} repeats a letter, or has a new one")
    return Sum(tuple(inputs), output, _extents(inputs, shapes))


Terms = tuple[frozenset[int], ...]


def contract(whole: Sum, terms: Terms, chosen: Sequence[int]) -> tuple[int, Terms]:
    """The multiplications that join some terms, and the terms after that. The new one is last."""
    rest = tuple(term for place, term in enumerate(terms) if place not in chosen)
    joined = frozenset[int]().union(*(terms[place] for place in chosen))
    return whole.size(joined), (*rest, joined & frozenset(whole.output).union(*rest))


@functools.lru_cache(256)
def best_path(text: str, shapes: tuple[tuple[int, ...], ...]) -> Path:
    """Pairs of places in a list of operands, from which each pair leaves and its product enters."""
    whole = parse(text, shapes)

    def growth(terms: Terms, pair: tuple[int, int]) -> tuple[bool, int, int]:
        cost, after = contract(whole, terms, pair)
        a, b = (terms[place] for place in pair)
        return not a & b, whole.size(after[-1]) - whole.size(a) - whole.size(b), cost

    @functools.cache
    def search(terms: Terms) -> tuple[int, Path]:
        options = []
        for pair in itertools.combinations(range(len(terms)), 2):
            cost, after = contract(whole, terms, pair)
            later, path = search(after)
            options.append((cost + whole.size(after[-1]) + later, (pair, *path)))
        return min(options, default=(0, ()))

    # What only one operand has is summed before any product.
    terms: Terms = tuple(map(frozenset, whole.inputs))
    terms = tuple(contract(whole, terms, [place])[1][-1] for place in range(len(terms)))
    greedy = []
    while len(terms) > _EXHAUSTIVE:
        pairs = itertools.combinations(range(len(terms)), 2)
        greedy.append(min(pairs, key=functools.partial(growth, terms)))
        terms = contract(whole, terms, greedy[-1])[1]
    return (*greedy, *search(terms)[1]) or ((0,),)
