"""Left out."""

from ._errors import left_out

left_out("gl", "OpenGL interoperability")()
