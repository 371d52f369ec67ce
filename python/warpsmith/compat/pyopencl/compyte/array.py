"""The arithmetic of layouts."""

from ..._strides import *  # noqa: F403
