"""Where PyCUDA defines its classes. Programs name its exceptions by this module."""

from .driver import *  # noqa: F403
