"""Importing this enters the default device's primary context."""

from .driver import Context, Device
from .tools import make_default_context


def _enter(device: Device) -> Context:
    primary = device.retain_primary_context()
    primary.push()
    return primary


context = make_default_context(_enter)
device = context.get_device()
