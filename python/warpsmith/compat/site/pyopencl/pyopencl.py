"""Becomes Warpsmith's replacement for PyOpenCL when it is imported."""

from warpsmith.compat._aliases import load

load(__name__)
