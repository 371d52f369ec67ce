"""The sorting rows and their targets."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import warpsmith as ws

from .. import vendor
from ..libraries import Call, Library
from ..report import Result
from ..rows import FAMILY_ALLOWANCE, Variant
from ..session import SPARE, Session

CUB_TARGET, BY_KEY_TARGET, OPENCL_TARGET, NUMPY_TARGET = 1.1, 0.85, 2, 1.5
BY_KEY = "sort rows of 4 floats by key"
STEP = 4099  # between the elements that a check looks at


@dataclass(frozen=True)
class Row:
    name: str
    length: int = 0  # of each row; 0 for one long one


ROWS = [Row("sort int32"), *(Row(f"sort rows of {n}", n) for n in (4, 100, 4096, 100_000))]


@functools.cache
def host_keys(count: int, dtype: str) -> NDArray[Any]:
    """Random bits, as many as in `count` int32 and a few more. The mask keeps floats finite."""
    if dtype == "int32":
        return np.random.default_rng(2).bit_generator.random_raw(count // 2 + SPARE).view(dtype)
    mask = np.uint32(0xBFFFBFFF if np.dtype(dtype).kind == "f" else 0xFFFFFFFF)
    return (host_keys(count, "int32").view(np.uint32) & mask).view(dtype)


def key_count(session: Session) -> int:
    return session.size // 4 if session.device.is_gpu else session.size


def judge(session: Session, result: Result, variant: Variant) -> Result:
    """As many bytes of any dtype, in rows of any length, are held to CUB's time for int32."""
    kind, allowance = session.device.kind, FAMILY_ALLOWANCE if variant.name else 1
    if kind == "cpu":
        result.against, result.reference = "NumPy", float(result.peers["NumPy"])
        result.factor = NUMPY_TARGET
    elif kind == "cuda":
        peers = [seconds for seconds in result.peers.values() if isinstance(seconds, float)]
        if result.row == BY_KEY and peers:
            result.against, result.reference, result.factor = "best peer", min(peers), BY_KEY_TARGET
        elif result.row != BY_KEY and (cub := vendor.seconds("sort", key_count(session))):
            result.against, result.reference, result.factor = "CUB", cub, CUB_TARGET
    result.factor *= allowance
    result.times_cuda = OPENCL_TARGET * allowance
    return result


def sort_row(session: Session, row: Row, variant: Variant) -> Result:
    dtype = "int32" if variant.dtype == "float32" and variant.name != "float32" else variant.dtype
    flat = host_keys(key_count(session), dtype)
    size = 4 * key_count(session) // flat.itemsize
    shape = (size // row.length, row.length) if row.length else (size,)
    host = variant.cut(flat, *shape)

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        def check(y: Any) -> bool:
            y = y.values if library.name == "PyTorch" else y
            if row.length:
                return all(
                    np.array_equal(library.download(y[i]), np.sort(host[i])) for i in (0, -1)
                )
            sample, middle = library.download(y[::STEP]), library.download(y[size // 2])
            below, up_to = np.count_nonzero(host < middle), np.count_nonzero(host <= middle)
            return bool(np.all(sample[:-1] <= sample[1:]) and below <= size // 2 < up_to)

        return library.bind(
            lambda _, a: (variant.cut(a, *shape),),
            lambda _, x: library.xp.sort(x),
            library.upload(flat),
        ), check

    has_peers = session.device.kind == "cpu" or (
        session.device.kind == "cuda" and not variant.name and not row.length
    )
    name = ", ".join(filter(None, [row.name, variant.name]))
    return session.compare(name, trial, session.peers * has_peers, None)


def by_key_row(session: Session) -> Result:
    count = key_count(session)
    host = host_keys(count, "int32")[:count]

    def work(library: Library, keys: Any, rows: Any) -> tuple[Any, ...]:
        if library.xp is ws:
            return ws.sort_by_key(keys, rows)
        order = library.xp.argsort(keys, **({} if library.name == "CuPy" else {"stable": True}))
        return keys[order], rows[order]

    def trial(library: Library) -> tuple[Call, Callable[[Any], bool]]:
        def check(y: Any) -> bool:
            keys, rows = (library.download(part[::STEP]) for part in y)
            expected = keys.astype(np.float32)[:, None] * factors
            return bool(np.all(keys[:-1] <= keys[1:])) and np.array_equal(rows, expected)

        factors = np.array([1, 2, 4, 8], np.float32)
        keys = library.upload(host)
        rows = library.upload(host.astype(np.float32))[:, None] * library.upload(factors)
        return library.bind(lambda _, *arrays: arrays, work, keys, rows), check

    return session.compare(BY_KEY, trial, session.peers * (session.device.kind != "opencl"), None)


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    """The family takes only the long row."""
    family = [*variants, *[Variant("float32")] * (len(variants) > 1)]
    for row in ROWS:
        for variant in family[: 1 if row.length else None] * is_chosen(row.name):
            yield judge(session, sort_row(session, row, variant), variant)
    if is_chosen(BY_KEY):
        yield judge(session, by_key_row(session), Variant())
