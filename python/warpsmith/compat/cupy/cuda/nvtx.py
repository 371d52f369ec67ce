"""Marks for NVIDIA's profilers. They do nothing: `warpsmith run --trace` gives a timeline."""

available = False


def Mark(message: str, id_color: int = -1) -> None:
    pass


def RangePop() -> None:
    pass


MarkC = RangePush = RangePushC = Mark
