"""Iterative solvers, as in scipy.sparse.linalg. A step does not wait for the device."""

from ._eigen import *  # noqa: F403
from ._least_squares import *  # noqa: F403
from ._norm import *  # noqa: F403
from ._operator import *  # noqa: F403
from ._solvers import *  # noqa: F403
