"""Left out."""

from .._left_out import left_out

left_out("pycuda.gl", "OpenGL interoperability")()
