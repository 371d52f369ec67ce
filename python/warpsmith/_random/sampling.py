"""The methods of Generator that draw from arrays, and those that draw vectors."""

from __future__ import annotations

import builtins
import math
import operator
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._base.checks import axis_index, stored, widest_float
from .._base.kinds import float_info, kind_of
from .._basics.creation import asarray, zeros_like
from .._shape.joining import concat, stack
from .parameters import Draw, as_items, device_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import ArrayLike

    from .._core import Array, Device, DeviceLike, Generator, Shape

__all__ = [
    "bytes",
    "choice",
    "dirichlet",
    "multinomial",
    "multivariate_hypergeometric",
    "multivariate_normal",
    "permuted",
]


def _shape(size: Shape | None) -> tuple[int, ...]:
    return _core.broadcast_shapes(() if size is None else size)


def _in_place_of(x: Any) -> Any:
    """An Array, or a NumPy array: a parameter is checked where it is."""
    return x if isinstance(x, _core.Array) else np.asarray(x)


def bytes(rng: Generator, /, length: int) -> builtins.bytes:
    """Random bytes, downloaded."""
    return rng.integers(256, size=length, dtype=np.uint8).tobytes()


def shuffle_list(rng: Generator, items: list[Any]) -> None:
    items[:] = [items[i] for i in rng.permutation(len(items)).tolist()]


def permuted(
    rng: Generator, /, x: ArrayLike, *, axis: int | None = None, out: Array | None = None
) -> Array:
    """Each line along an axis in a random order of its own. By default, all elements.

    The lines lie along `axis` of `x`. `out` receives the result.
    """
    x = x if isinstance(x, _core.Array) else asarray(x, device=device_of(rng, None, out))
    order = rng.key(x.shape, device=x.device).argsort(axis)
    result = _core.take_along_axis(x, order, axis, mode="clip").reshape(x.shape)
    return stored(result, out, "safe")


def _chances(given: Any, count: int, device: Device) -> Array:
    p = _in_place_of(given)
    if p.shape != (count,):
        raise ValueError(f"p must have a chance for each of {count} items, not shape {p.shape}")
    wide = widest_float(device)
    slack = math.sqrt(
        max(float_info(t).eps for t in (wide, p.dtype if kind_of(p.dtype) == "f" else wide))
    )
    if not (p >= 0).all() & (abs(p.sum(dtype=wide) - 1) <= slack):
        raise ValueError("the chances p must not be negative, and must add up to 1")
    return asarray(p, wide, device=device)


def _distinct(rng: Generator, count: int, wanted: int, shuffles: bool, device: Device) -> Array:
    """So many different integers below count. If it `shuffles`, it permutes them all."""
    if count <= max(64 * wanted, 1 << 16):
        if shuffles:
            return rng.permutation(count, device=device)[:wanted].copy()
        keys = rng.key(count, device=device)
        chosen = _core.partition(keys, [wanted - 1], True)[:wanted]
        # A partition's order depends on the device.
        return _core.sort_by_key(keys.take(chosen, mode="clip"), chosen)[1]
    while True:  # repeats are rare, so this seldom takes a second pass
        drawn = rng.integers(count, size=wanted + wanted // 16 + 8, device=device)
        firsts = _core.unique(drawn, True)[1]
        if firsts.size >= wanted:
            return drawn.take(_core.sort(firsts)[:wanted])


def choice(
    rng: Generator,
    /,
    a: ArrayLike,
    size: Shape | None = None,
    replace: bool = True,
    p: ArrayLike | None = None,
    axis: int = 0,
    shuffle: bool = True,
    *,
    device: DeviceLike = None,
) -> Any:
    """Slices of an array along an axis, or integers below a number, with equal chances or p.

    Without `replace` no item comes twice, and then `shuffle=False` saves sorting the items that are
    not picked. Text and other objects cannot be on a device: they are picked from on the host.

    `size` is the shape of the sample.
    """
    place, shape = device_of(rng, device, a, p), _shape(size)
    items = as_items(a, place) if np.iterable(a) else None
    count = operator.index(a) if items is None else items.shape[axis_index(axis, items.ndim)]  # type: ignore[arg-type]
    wanted = math.prod(shape)
    if wanted and (count < 1 or (count < wanted and not replace)):
        raise ValueError(
            f"cannot choose {wanted} from {count} items" + " without replacement" * (not replace)
        )
    chances = None if p is None else _chances(p, count, place)
    if not wanted:
        picks = _core.empty(np.int64, place, None, shape)
    elif chances is None:
        picks = (
            rng.integers(count, size=shape, device=place)
            if replace
            else _distinct(rng, count, wanted, shuffle, place)
        )
    elif replace:
        # Only possible items take part, since rounding can leave a step in the sums at any place.
        possible = _core.flatnonzero(chances)
        sums = chances.take(possible, mode="clip").cumsum()
        drawn = rng.random(shape, sums.dtype, device=place) * sums[-1]
        picks = possible.take(sums.searchsorted(drawn, "right"), mode="clip")
    else:
        if _core.count_nonzero(chances) < wanted:
            raise ValueError(f"fewer than {wanted} items have a chance above 0")
        arrivals = rng.standard_exponential(count, chances.dtype, device=place) / chances
        picks = arrivals.argsort()[:wanted].copy()
    picks = _core.as_result(picks.reshape(shape))
    if isinstance(items, np.ndarray):
        return items.take(picks.get(), axis)
    return picks if items is None else items.take(picks, axis, mode="clip")


def dirichlet(
    rng: Generator, /, alpha: ArrayLike, size: Shape | None = None, **options: Any
) -> Array:
    """Vectors of shares that add up to 1, along a new last axis.

    `alpha` has a positive weight for each share. `size` is the shape of the other axes.
    """
    given = _in_place_of(alpha)
    if given.ndim != 1:
        raise ValueError(f"alpha must be a vector, not of shape {given.shape}")
    draw = Draw(rng, (*_shape(size), len(given)), options, alpha=given)
    shapes = draw.not_negative("alpha")
    # The gamma numbers of a small alpha underflow, and their logarithms do not.
    logarithms = _core.log(draw.gamma(shapes + 1)) + _core.log(draw.inner()) / shapes
    shares = _core.exp(logarithms - logarithms.max(-1, keepdims=True, initial=-math.inf))
    return draw.give(shares / shares.sum(-1, keepdims=True))


def _dealt(total: Array, weights: Array, split: Callable[[Array, Array, Array], Array]) -> Array:
    """Deals counts among the last axis of weights, by splitting them in two again and again."""
    length = weights.shape[-1]
    if length == 1:
        return total[..., None].copy()
    if length % 2:
        weights = concat((weights, zeros_like(weights[..., :1])), -1)
    left, right = weights[..., ::2], weights[..., 1::2]
    pairs = _dealt(total, left + right, split)
    first = split(pairs, left, right)
    return stack((first, pairs - first), -1).reshape(*total.shape, weights.shape[-1])[..., :length]


def multinomial(
    rng: Generator,
    /,
    n: ArrayLike,
    pvals: ArrayLike,
    size: Shape | None = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """How often each outcome occurs in n trials. The last outcome has the chance that is left.

    `pvals` holds the chances. `size` is the shape of the other axes, and `device` is where the
    counts are drawn.
    """
    p, options = _in_place_of(pvals), {"device": device_of(rng, device, n, pvals)}
    if not p.ndim or not p.shape[-1]:
        raise ValueError(f"pvals needs a last axis of outcomes, not shape {p.shape}")
    draw = Draw(rng, size, options, "iu", n=n, pvals=p[..., 0])
    slack = max(1e-12, 4 * float_info(p.dtype).eps if kind_of(p.dtype) == "f" else 0)
    if not ((p >= 0) & (p <= 1)).all() & (p[..., :-1].sum(-1) <= 1 + slack).all():
        raise ValueError("pvals must be from 0 to 1, and must not add up to more than 1")
    chances = asarray(p, draw.wide, device=draw.device, copy=True)
    rest = 1 - chances[..., :-1].sum(-1)
    chances[..., -1] = _core.where(rest > np.finfo(draw.wide).eps, rest, 0)

    def split(counts: Array, left: Array, right: Array) -> Array:
        return Draw(rng, counts.shape, options).sample(
            "binomial", np.int64, counts, left / (left + right)
        )

    return _dealt(
        _core.broadcast_to(draw.not_negative("n", np.int64), draw.shape), chances, split
    ).copy()


def multivariate_hypergeometric(
    rng: Generator,
    /,
    colors: ArrayLike,
    nsample: int,
    size: Shape | None = None,
    method: str = "marginals",
    *,
    device: DeviceLike = None,
) -> Array:
    """How many of each colour are among nsample items, drawn from so many of each.

    `size` is the shape of the other axes, and `device` is where the counts are drawn. `method`
    changes no result.
    """
    given, options = _in_place_of(colors), {"device": device_of(rng, device, colors)}
    if method not in ("marginals", "count"):
        raise ValueError(f"method must be 'marginals' or 'count', not {method!r}")
    if given.ndim != 1 or not given.size or not 0 <= operator.index(nsample) <= given.sum():
        raise ValueError(f"colors must be a vector of counts from which {nsample} can be drawn")
    stock = Draw(rng, None, options, "iu", colors=given).not_negative("colors", np.int64)

    def split(counts: Array, left: Array, right: Array) -> Array:
        return Draw(rng, counts.shape, options).sample(
            "hypergeometric", np.int64, left, right, counts
        )

    return _dealt(
        _core.full(np.int64, stock.device, None, _shape(size), nsample), stock, split
    ).copy()


def multivariate_normal(
    rng: Generator,
    /,
    mean: ArrayLike,
    cov: ArrayLike,
    size: Shape | None = None,
    check_valid: str = "warn",
    tol: float = 1e-8,
    *,
    method: str = "svd",
    **options: Any,
) -> Array:
    """Normal vectors with that mean and covariance, along a new last axis.

    `size` is the shape of the other axes. `method` is the factorisation of `cov`: "svd", "eigh" or
    "cholesky". `check_valid` is "warn", "raise" or "ignore", for a `cov` that is not positive
    semidefinite within `tol`.
    """
    centre, matrix = _in_place_of(mean), _in_place_of(cov)
    if centre.ndim != 1 or matrix.shape != centre.shape * 2:
        raise ValueError(
            f"a mean of shape {centre.shape} does not fit a covariance of shape {matrix.shape}"
        )
    if method not in ("svd", "eigh", "cholesky") or check_valid not in ("warn", "raise", "ignore"):
        raise ValueError(f"there is no method {method!r} with check_valid={check_valid!r}")
    draw = Draw(
        rng, (*_shape(size), len(centre)), options, mean=centre, cov=matrix[..., :1, :].sum(0)
    )
    matrix = matrix.astype(draw.wide)
    # NumPy hands a matrix that is on a device to warpsmith.linalg.
    if method == "cholesky":
        factor = np.linalg.cholesky(matrix)
    else:
        variances, directions = np.linalg.eigh(matrix)
        factor = directions * np.sqrt(abs(variances))
    tol = max(tol, 64 * float(np.finfo(draw.wide).eps))
    if check_valid != "ignore" and not np.allclose(factor @ factor.T, matrix, tol, tol):
        problem = "the covariance is not symmetric and positive semidefinite"
        if check_valid == "raise":
            raise ValueError(problem)
        warnings.warn(problem, RuntimeWarning, stacklevel=2)
    return draw.give(
        draw.normal() @ asarray(factor.T, draw.real, device=draw.device) + draw.get("mean")
    )
