"""Convolution and recursive filters, as in scipy.signal."""

from ._convolution import *  # noqa: F403
from ._recursive import *  # noqa: F403
