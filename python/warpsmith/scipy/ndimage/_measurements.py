"""Connected components, and measurements of the elements that share a label."""

import functools
from typing import Any

import numpy as np

import warpsmith as ws

from ... import _scipy
from ..._base.checks import widest_float
from .._arguments import on_device, on_host
from ._window import deliver

__all__ = ["center_of_mass", "extrema", "find_objects", "histogram", "label", "maximum"]
__all__ += ["maximum_position", "mean", "median", "minimum", "minimum_position"]
__all__ += ["standard_deviation", "sum", "sum_labels", "variance"]


def label(input: Any, structure: Any = None, output: Any = None) -> Any:
    """Numbers the groups of connected nonzero elements from 1. Gives the labels, and how many."""
    image = on_device(input)
    shape = (3,) * image.ndim
    links = (
        abs(np.indices(shape) - 1).sum(0) <= 1 if structure is None else on_host(structure, bool)
    )
    if links.shape != shape:
        raise ValueError(f"structure must have shape {shape}, not {links.shape}")
    if image.ndim:
        labels, total = _scipy.label(image, links.tobytes())
    else:
        labels = total = (image != 0).astype(np.int32)
    count, result = int(total), deliver(labels, output)
    if result.dtype.kind in "iu" and count > np.iinfo(result.dtype).max:
        raise ValueError(f"there are {count} groups, which {result.dtype} cannot number")
    return count if isinstance(output, ws.Array) else (result, count)


class _Groups:
    """The elements that have each of the labels in `index`."""

    def __init__(self, input: Any, labels: Any, index: Any) -> None:
        image = on_device(input, labels)
        if labels is None:
            marks, wanted = ws.ones_like(image, dtype=bool), on_device(True, image)
        else:
            image, marks = ws.broadcast_arrays(image, on_device(labels, image))
            marks, wanted = (
                (marks > 0, on_device(True, image))
                if index is None
                else (marks, on_device(index, image))
            )
        self.shape, self.values, self.index_shape = image.shape, image.ravel(), wanted.shape
        self.real, self.count = widest_float(image.device), wanted.size
        marks, wanted = marks.ravel(), wanted.ravel()
        ascending = ws.sort(wanted)
        # A group's number is its label's first place in ascending order. The rest share one more.
        self.places = ws.searchsorted(ascending, wanted)
        self.numbers = ws.searchsorted(ascending, marks)
        if self.count:
            is_wanted = ws.take(ascending, self.numbers, mode="clip") == marks
            self.numbers = ws.where(is_wanted, self.numbers, self.count)

    def result(self, by_number: ws.Array) -> ws.Array:
        return ws.take(by_number, self.places, mode="clip").reshape(self.index_shape)[()]

    def total(self, values: ws.Array) -> ws.Array:
        if values.dtype.kind == "c":
            return self.total(values.real) + 1j * self.total(values.imag)
        return ws.bincount(self.numbers, values.astype(self.real), minlength=self.count + 1)

    @functools.cached_property
    def sizes(self) -> ws.Array:
        return ws.bincount(self.numbers, minlength=self.count + 1)

    def means(self) -> ws.Array:
        return self.total(self.values) / self.sizes

    @functools.cached_property
    def order(self) -> ws.Array:
        return ws.lexsort((self.values, self.numbers))

    def position(self, rank: Any) -> ws.Array:
        """Where each group's element of that rank is in the flat image; 0 for an empty group."""
        if not self.values.size:
            raise ValueError(f"an image of shape {self.shape} has no elements to choose from")
        found = ws.take(self.order, ws.cumsum(self.sizes) - self.sizes + rank, mode="clip")
        return ws.where(self.sizes > 0, found, 0)

    def value(self, rank: Any) -> ws.Array:
        found = ws.take(self.values, self.position(rank), mode="clip")
        return self.result(ws.where(self.sizes > 0, found, ws.zeros_like(found)))

    def tuples(self, columns: Any) -> Any:
        rows = [
            tuple(row)
            for row in ws.stack([self.result(c).reshape(-1) for c in columns], axis=1).tolist()
        ]
        return rows if self.index_shape else rows[0]

    def first_place_of(self, rank: Any) -> Any:
        """The coordinates of each group's first element that equals the one of that rank."""
        values = ws.take(self.values, self.position(rank), mode="clip")
        smaller = self.total(self.values < ws.take(values, self.numbers, mode="clip"))
        return self.tuples(ws.unravel_index(self.position(smaller.astype(np.int64)), self.shape))


def sum_labels(input: Any, labels: Any = None, index: Any = None) -> ws.Array:
    """The sum of the elements with each label in `index`; by default, of all that have a label."""
    groups = _Groups(input, labels, index)
    if not groups.index_shape:
        return ws.sum(groups.values, where=groups.numbers == 0)
    return groups.result(groups.total(groups.values))


sum = sum_labels


def mean(input: Any, labels: Any = None, index: Any = None) -> ws.Array:
    """The mean of the elements with each label."""
    groups = _Groups(input, labels, index)
    return groups.result(groups.means())


def variance(input: Any, labels: Any = None, index: Any = None) -> ws.Array:
    """The variance of the elements with each label."""
    groups = _Groups(input, labels, index)
    errors = abs(groups.values - ws.take(groups.means(), groups.numbers, mode="clip"))
    return groups.result(groups.total(errors * errors) / groups.sizes)


def standard_deviation(input: Any, labels: Any = None, index: Any = None) -> ws.Array:
    """The standard deviation of the elements with each label."""
    return ws.sqrt(variance(input, labels, index))


def minimum(input: Any, labels: Any = None, index: Any = None) -> ws.Array:
    """The least element with each label, or 0 where there is none."""
    return _Groups(input, labels, index).value(0)


def maximum(input: Any, labels: Any = None, index: Any = None) -> ws.Array:
    """The greatest element with each label, or 0 where there is none."""
    groups = _Groups(input, labels, index)
    return groups.value(groups.sizes - 1)


def median(input: Any, labels: Any = None, index: Any = None) -> ws.Array:
    """The median of the elements with each label, or 0 where there is none."""
    groups = _Groups(input, labels, index)
    dtype = groups.values.dtype if groups.values.dtype.kind == "f" else groups.real
    return (
        groups.value((groups.sizes - 1) // 2).astype(dtype) + groups.value(groups.sizes // 2)
    ) / 2


def minimum_position(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The coordinates of the first least element with each label, as tuples."""
    return _Groups(input, labels, index).first_place_of(0)


def maximum_position(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The coordinates of the first greatest element with each label, as tuples."""
    groups = _Groups(input, labels, index)
    return groups.first_place_of(groups.sizes - 1)


def extrema(input: Any, labels: Any = None, index: Any = None) -> tuple[Any, ...]:
    """The minima and the maxima, and then their positions."""
    groups = _Groups(input, labels, index)
    last = groups.sizes - 1
    return (
        groups.value(0),
        groups.value(last),
        groups.first_place_of(0),
        groups.first_place_of(last),
    )


def _coordinates(shape: tuple[int, ...], flat: ws.Array) -> list[ws.Array]:
    return [flat // int(np.prod(shape[axis + 1 :])) % extent for axis, extent in enumerate(shape)]


def center_of_mass(input: Any, labels: Any = None, index: Any = None) -> Any:
    """The mean coordinates of the elements with each label, weighted by their values, as tuples."""
    groups = _Groups(input, labels, index)
    masses = groups.values.astype(groups.real)
    total, flat = groups.total(masses), ws.arange(masses.size, device=masses.device)
    return groups.tuples(groups.total(masses * x) / total for x in _coordinates(groups.shape, flat))


def histogram(
    input: Any, min: float, max: float, bins: int, labels: Any = None, index: Any = None
) -> ws.Array:
    """How many elements with each label fall in each of the even bins, which are the last axis."""
    groups = _Groups(input, labels, index)
    edges, values = on_device(np.linspace(min, max, bins + 1), groups.values), groups.values
    found = ws.minimum(ws.searchsorted(edges, values, side="right"), bins) - 1
    rows = ws.where((found >= 0) & (values <= edges[-1]), groups.numbers, groups.count)
    counts = ws.bincount(rows * bins + ws.maximum(found, 0), minlength=(groups.count + 1) * bins)
    return counts.reshape(-1, bins)[groups.places].reshape((*groups.index_shape, bins))


def find_objects(input: Any, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """The slices that enclose each label from 1 on, or None for one that is missing.

    The list ends at `max_label`, by default the greatest label. It waits for the device.
    """
    labels = on_device(input)
    if labels.dtype.kind not in "biu":
        raise TypeError(f"labels must be integers, not {labels.dtype}")
    count = max_label if max_label >= 1 else int(labels.max())
    flat = ws.flatnonzero((labels > 0) & (labels.astype(np.int64) <= count))
    if not flat.size:
        return [None] * count
    marks, index = labels.ravel()[flat], ws.arange(1, count + 1, device=labels.device)
    ends = []
    for x in _coordinates(labels.shape, flat):
        groups = _Groups(x + 1, marks, index)
        ends.append(ws.stack([groups.value(0) - 1, groups.value(groups.sizes - 1)], axis=1))
    return [
        tuple(slice(*pair) for pair in box) if box[0][1] else None
        for box in ws.stack(ends, axis=1).tolist()
    ]
