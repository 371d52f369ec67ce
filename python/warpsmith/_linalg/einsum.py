"""einsum, as views, sums and matrix products."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import _core
from .._base.checks import roomy, stored
from .operands import arrays
from .subscripts import best_path, contract, name_of, parse, split_arguments

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from numpy.typing import DTypeLike

    from .._core import Array
    from .subscripts import Path


class _Term(NamedTuple):
    """An array, and a different label for each of its axes."""

    array: Array
    labels: list[int]

    def laid_out(self, labels: Sequence[int]) -> Array:
        """A view with these axes. Those that it lacks have extent one."""
        own = [self.labels.index(label) for label in labels if label in self.labels]
        view = self.array if own == sorted(own) else self.array.transpose(own)
        if len(own) == len(labels):
            return view
        return view[tuple(slice(None) if label in self.labels else None for label in labels)]

    def extent(self, label: int) -> int:
        return self.array.shape[self.labels.index(label)]

    def in_memory_order(self, labels: Collection[int]) -> list[int]:
        return sorted(labels, key=lambda label: -abs(self.array.strides[self.labels.index(label)]))


def _term(array: Array, labels: Sequence[int], extents: dict[int, int]) -> _Term:
    """Takes the diagonals of repeated labels, and drops the axes that stretch."""
    own = list(labels)
    for label in dict.fromkeys(labels):
        while own.count(label) > 1:
            first = own.index(label)
            second = own.index(label, first + 1)
            array = _core.diagonal(array, 0, first, second)
            del own[second], own[first]
            own.append(label)
    fits = [extent == extents[label] for label, extent in zip(own, array.shape, strict=True)]
    if not all(fits):
        array = array[(*(slice(None) if kept else 0 for kept in fits), ...)]
    return _Term(array, [label for label, kept in zip(own, fits, strict=True) if kept])


def _summed(term: _Term, needed: Collection[int], dtype: np.dtype[Any]) -> _Term:
    axes = tuple(axis for axis, label in enumerate(term.labels) if label not in needed)
    if not axes:
        return term
    total = term.array.any(axes) if dtype.kind == "b" else term.array.sum(axes, roomy(dtype))
    return _Term(total, [label for label in term.labels if label in needed])


def _product(a: _Term, b: _Term, needed: Collection[int], output: Sequence[int]) -> _Term:
    """Sums over the labels that are not needed, each of which both terms have."""

    def rank(label: int) -> int:
        return output.index(label) if label in output else len(output)

    inner = [label for label in a.labels if label not in needed]
    rows = [label for label in a.labels if label not in b.labels]
    columns = [label for label in b.labels if label not in a.labels]
    batch = sorted((label for label in a.labels if label in b.labels and label in needed), key=rank)
    if not inner or not (rows or columns):
        labels = [*sorted(batch + rows + columns, key=rank), *inner]
        product = _Term(a.laid_out(labels) * b.laid_out(labels), labels)
        return _summed(product, needed, product.array.dtype)
    if rows and columns and min(map(rank, columns)) < min(map(rank, rows)):
        a, b, rows, columns = b, a, columns, rows
    # Axes that follow each other in memory merge without a copy.
    inner = (a if a.array.size >= b.array.size else b).in_memory_order(inner)
    rows, columns = a.in_memory_order(rows), b.in_memory_order(columns)
    lead, length = [a.extent(label) for label in batch], math.prod(map(a.extent, inner))
    heights, widths = [*map(a.extent, rows)], [*map(b.extent, columns)]
    left = a.laid_out(batch + rows + inner).reshape(*lead, math.prod(heights), length)
    right = b.laid_out(batch + inner + columns).reshape(*lead, length, math.prod(widths))
    return _Term((left @ right).reshape(lead + heights + widths), batch + rows + columns)


def _path(optimize: Any, text: str, operands: Sequence[Array]) -> Path:
    if not isinstance(optimize, list | tuple) or not optimize or optimize[0] != "einsum_path":
        method = optimize[0] if isinstance(optimize, list | tuple) and optimize else optimize
        if method not in (None, False, True, "greedy", "optimal"):
            raise ValueError(f'optimize is a bool, "greedy", "optimal" or a path, not {optimize!r}')
        return best_path(text, tuple(x.shape for x in operands))
    path, count = tuple(map(tuple, optimize[1:])), len(operands)
    for step in path:
        is_valid = step and len(set(step) & set(range(count))) == len(step)
        count = count - len(step) + 1 if is_valid else 0
    if count != 1:
        raise ValueError(f"the path {list(path)} does not join {len(operands)} operands into one")
    return path


def einsum(
    *operands: Any,
    out: Array | None = None,
    dtype: DTypeLike | None = None,
    order: str = "K",
    casting: Any = "safe",
    optimize: Any = False,
) -> Array:
    """A sum of products in Einstein's notation, such as einsum("bij,bjk->bik", a, b).

    The operands are always multiplied in a good order, unless `optimize` gives a path. With one
    operand and no sum, the result is a view.
    """
    text, given = split_arguments(operands)
    inputs = arrays(*given)
    whole = parse(text, tuple(x.shape for x in inputs))
    letter: Any = str(order or "K").upper()
    if letter not in ("C", "F", "A", "K"):
        raise ValueError(f"order must be 'C', 'F', 'A' or 'K', not {order!r}")
    if dtype is None:
        dtype = _core.result_type(*inputs, *([] if out is None else [out]))
    common = np.dtype(dtype)
    terms = [
        _term(x.astype(common, casting=casting, copy=False), labels, whole.extents)
        for x, labels in zip(inputs, whole.inputs, strict=True)
    ]

    def needed(*others: _Term) -> set[int]:
        return set(whole.output).union(*(term.labels for term in (*terms, *others)))

    for step in _path(optimize, text, inputs):
        joining = [terms[place] for place in step]
        terms = [term for place, term in enumerate(terms) if place not in step]
        a = joining.pop(0)
        while joining:
            b = joining.pop(0)
            a = _summed(a, needed(b, *joining), common)
            b = _summed(b, needed(a, *joining), common)
            a = _product(a, b, needed(*joining), whole.output)
        terms.append(a)
    result = _summed(terms[0], whole.output, common).laid_out(whole.output)
    if letter == "A":
        letter = "F" if all(x.flags.f_contiguous for x in inputs) else "C"
    return stored(result.astype(common, order=letter, copy=False), out, casting)


def einsum_path(*operands: Any, optimize: Any = "greedy") -> tuple[list[Any], str]:
    """The order in which einsum multiplies, as `optimize` takes it, and a description."""
    text, given = split_arguments(operands)
    inputs = arrays(*given)
    whole, path = parse(text, tuple(x.shape for x in inputs)), _path(optimize, text, inputs)
    terms = tuple(map(frozenset, whole.inputs))
    lines = [f"{text}: {whole.size(whole.extents):,} terms if it were summed at once"]
    for step in path:
        cost, after = contract(whole, terms, step)
        names = ["".join(map(name_of, sorted(t))) for t in (*(terms[i] for i in step), after[-1])]
        lines.append(f"  {','.join(names[:-1])}->{names[-1]}: {cost:,} terms")
        terms = after
    return ["einsum_path", *path], "\n".join(lines)
