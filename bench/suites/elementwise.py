"""Launches and elementwise work."""

from collections.abc import Callable, Iterator

from ..report import Result
from ..rows import ROWS, Variant
from ..session import Session


def results(
    session: Session, is_chosen: Callable[[str], bool], variants: list[Variant]
) -> Iterator[Result]:
    if is_chosen("small"):
        yield from session.small_rows()
    rows = [row for row in ROWS if is_chosen(row.name)]
    for variant in variants:
        yield from (session.large_row(row, variant) for row in rows)
