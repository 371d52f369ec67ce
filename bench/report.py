"""The table of results."""

from dataclasses import dataclass, field


@dataclass
class Result:
    device: str
    row: str
    seconds: float
    against: str = ""  # what the target refers to; empty where there is none
    reference: float = 0
    factor: float = 1  # the target is factor * reference + margin
    margin: float = 0
    peers: dict[str, float | str] = field(default_factory=dict)  # a time, or why there is none
    card: str = ""  # the device's name
    times_cuda: float = 0  # on OpenCL, the target against our time on CUDA, if the card has one

    def hold_to_cuda(self, done: list["Result"]) -> None:
        """Applies `times_cuda`, if the same row on the same card is among those done on CUDA."""
        for other in done if self.times_cuda and self.device.startswith("opencl") else []:
            if other.device.startswith("cuda") and (other.card, other.row) == (self.card, self.row):
                self.against, self.reference = "cuda", other.seconds
                self.factor, self.margin = self.times_cuda, 0

    @property
    def is_met(self) -> bool:
        return not self.against or self.seconds <= self.factor * self.reference + self.margin

    def cells(self) -> list[str]:
        ratio = target = ""
        if self.against and self.margin:
            ratio = f"{self.against} {1e6 * (self.seconds - self.reference):+.2f}"
            target = f"+{1e6 * self.margin:.1f}"
        elif self.against:
            ratio, target = (
                f"{self.seconds / self.reference:.3f} x {self.against}",
                f"{self.factor:.3f}".removesuffix("0"),
            )
        peers = ", ".join(
            f"{name} {time if isinstance(time, str) else micros(time)}"
            for name, time in self.peers.items()
        )
        return [
            self.row,
            micros(self.seconds),
            ratio,
            target + " MISSED" * (not self.is_met),
            peers,
        ]


def micros(seconds: float) -> str:
    return f"{1e6 * seconds:,.{2 if seconds < 1e-4 else 0}f}"


def print_cells(cells: list[str]) -> None:
    widths = (30, 8, 20, 11, 0)
    print(
        "| " + " | ".join(cell.ljust(w) for cell, w in zip(cells, widths, strict=True)) + " |",
        flush=True,
    )


def print_heading() -> None:
    print_cells(["Work", "us", "Ratio", "Target", "Peers, us"])
    print_cells(["---"] * 5)
