"""Left out."""

from ._errors import left_out

left_out("sparse", "sparse matrices")()
