"""Discrete Fourier transforms, as in numpy.fft.

No transform changes its input. float16, float32 and complex64 are transformed in single precision,
and other dtypes in double. `norm` says which direction is divided by the length: "backward", the
default, or "forward"; "ortho" divides both by its square root.
"""

from ._fft.transforms import (
    clear_plans,
    fft,
    fft2,
    fftfreq,
    fftn,
    fftshift,
    hfft,
    ifft,
    ifft2,
    ifftn,
    ifftshift,
    ihfft,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftfreq,
    rfftn,
)

__all__ = ["clear_plans", "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifft2"]
__all__ += ["ifftn", "ifftshift", "ihfft", "irfft", "irfft2", "irfftn", "rfft", "rfft2"]
__all__ += ["rfftfreq", "rfftn"]
