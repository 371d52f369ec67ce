"""Filters, morphology, measurements and interpolation of N-D images, as in scipy.ndimage."""

from ._interpolation import *  # noqa: F403
from ._linear import *  # noqa: F403
from ._measurements import *  # noqa: F403
from ._morphology import *  # noqa: F403
from ._order import *  # noqa: F403
