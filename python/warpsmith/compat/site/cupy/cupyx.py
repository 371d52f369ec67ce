"""Becomes Warpsmith's replacement for CuPy when it is imported."""

from warpsmith.compat._aliases import load

load(__name__)
