"""Marks for NVIDIA's profilers. They do nothing: `warpsmith run --trace` gives a timeline."""

available = False


def Mark(message: str, id_color: int = -1) -> None:
    """Does nothing."""


def MarkC(message: str, color: int = 0) -> None:
    """Does nothing."""


def RangePop() -> None:
    """Does nothing."""


def RangeStart(message: str, color: int) -> int:
    """Does nothing, and gives 0 for the range."""
    return 0


def RangeEnd(range_id: int) -> None:
    """Does nothing."""


RangePush, RangePushC = Mark, MarkC
