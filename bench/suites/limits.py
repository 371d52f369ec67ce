"""The rates from which the floors on CUDA follow."""

from collections.abc import Callable, Iterator

from ..report import Result
from ..rows import Variant
from ..session import Session


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    for limit in ("copy", "read", "fill") if session.device.kind == "cuda" else ():
        if is_chosen(name := f"limit: {limit}"):
            yield Result(str(session.device), name, getattr(session.bandwidth, limit))
