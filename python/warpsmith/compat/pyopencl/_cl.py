"""Where PyOpenCL defines its classes, and so where libraries look for them."""

from . import *  # noqa: F403
