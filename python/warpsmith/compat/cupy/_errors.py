"""What a singular matrix does. Each thread has its own setting."""

import contextlib
import contextvars
from collections.abc import Iterator

from .._left_out import refuse

_KINDS = ("divide", "over", "under", "invalid")
linalg = contextvars.ContextVar("linalg", default="ignore")


def geterr() -> dict[str, str | None]:
    """The current settings."""
    return {**dict.fromkeys(_KINDS), "linalg": linalg.get()}


def seterr(**settings: str | None) -> dict[str, str | None]:
    """Set `linalg` to "ignore" or "raise", and return the settings from before."""
    before = geterr()
    for kind, value in settings.items():
        if kind not in before:
            raise TypeError(f"{kind} is no kind of error; the kinds are {', '.join(before)}")
        if value is not None and (kind in _KINDS or value not in ("ignore", "raise")):
            refuse(f"cupyx.seterr({kind}={value!r})", "any setting but linalg='ignore' or 'raise'")
    linalg.set(settings.get("linalg") or linalg.get())
    return before


@contextlib.contextmanager
def errstate(**settings: str | None) -> Iterator[None]:
    """The settings of seterr, for a block."""
    before = seterr(**settings)
    try:
        yield
    finally:
        seterr(**before)
