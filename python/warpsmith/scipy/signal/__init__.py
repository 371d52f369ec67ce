"""Convolution and recursive filters, as in scipy.signal."""

from .._glossary import describe_arguments as _describe
from ._convolution import *  # noqa: F403
from ._recursive import *  # noqa: F403

_describe(
    globals(),
    mode='"full", "same" for the shape of in1, or "valid" for where both overlap fully.',
    method='"direct", "fft" or "auto". See `choose_conv_method`.',
    boundary='"fill", "wrap" or "symm".',
    fillvalue='The value past the edges with "fill".',
    axis="The axis of x to filter along.",
    zi="The state to start in. With it, the result is the output and the last state.",
)
