"""Filters, morphology, measurements and interpolation of N-D images, as in scipy.ndimage."""

from .._glossary import describe_arguments as _describe
from ._interpolation import *  # noqa: F403
from ._linear import *  # noqa: F403
from ._measurements import *  # noqa: F403
from ._morphology import *  # noqa: F403
from ._order import *  # noqa: F403

_describe(
    globals(),
    input="The image. A list or a NumPy array is uploaded.",
    output_shape="The result's shape. By default, that of `output` or of the image.",
    extra_arguments="Further positional arguments for the function.",
    extra_keywords="Further keyword arguments for the function.",
    weights="An array with an axis for each one that is filtered.",
    output="The result's dtype, or a device array to hold it, which may be the input.",
    mode='How the image continues past its edges: "reflect", "mirror", "nearest", "wrap", '
    '"constant", "grid-mirror", "grid-wrap" or "grid-constant".',
    cval="The value past the edges in the constant modes.",
    origin="How far the window is moved towards the start of each axis.",
    axis="The axis to work along.",
    axes="The axes to work along.",
    size="The extents of a window in which every element counts.",
    footprint="Bools, true for the elements of the window that count. It is read on the host.",
    structure="The neighbourhood as bools, or in grey morphology as heights, read on the host.",
    sigma="The Gaussian's standard deviation, in elements.",
    truncate="How many standard deviations the window reaches.",
    radius="How many elements the window reaches, instead of `truncate`.",
    order="That of the Gaussian's derivative, or of the B-splines, which is 0 to 3.",
    prefilter="False if the image already holds the result of `spline_filter`.",
    iterations="How many times to apply it.",
    mask="Only elements that are true here may change.",
    border_value="The value past the edges.",
    brute_force="Has no effect.",
    labels="A label for each element. By default all elements are one group.",
    index="The label or labels to measure. By default, all positive labels together.",
)
