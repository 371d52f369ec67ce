"""Marks for NVIDIA's profilers. They do nothing: `warpsmith run --trace` gives a timeline."""

available = False


def Mark(message: str, id_color: int = -1) -> None:
    pass


def MarkC(message: str, color: int = 0) -> None:
    pass


def RangePop() -> None:
    pass


def RangeStart(message: str, color: int) -> int:
    return 0


def RangeEnd(range_id: int) -> None:
    pass


RangePush, RangePushC = Mark, MarkC
